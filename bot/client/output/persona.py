"""Posts an imitation by webhook, under its subject's avatar and a name that says what it is."""

import re
from contextlib import suppress

import discord

from bot.client.context import ChannelContext
from bot.client.output.posts import Post
from bot.client.session import Station
from bot.errors import Refusal
from bot.framework.memory import Latest
from bot.records import Person
from bot.text.display import shown_name

_HoldsWebhooks = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel

_WEBHOOK_NAME = "ramblebot"
_FORBIDDEN_IN_NAMES = re.compile(r"(?<=c)(?=lyde)|(?<=d)(?=iscord)", re.IGNORECASE)


class Personas:
    def __init__(self) -> None:
        self._webhooks: Latest[int, discord.Webhook] = Latest(1000)

    async def post(self, scene: ChannelContext, subject: Person, post: Post) -> int | None:
        """The message's ID, or None where it has to be an ordinary reply."""
        thread = scene.channel if isinstance(scene.channel, discord.Thread) else None
        channel = thread.parent if thread else scene.channel
        if not isinstance(channel, _HoldsWebhooks):
            return None
        if not channel.permissions_for(channel.guild.me).manage_webhooks:
            return None
        name = shown_name(subject.name, scene.station.archive.settings.blocklist).replace("\\", "")
        try:
            sent = await (await self._webhook(channel)).send(
                username=f"{_FORBIDDEN_IN_NAMES.sub('·', name)} (imitation)",
                avatar_url=await _avatar_of(scene.station, subject.id) or discord.utils.MISSING,
                thread=thread or discord.utils.MISSING,
                wait=True,
                **post.arguments(),
            )
        except discord.HTTPException:
            self._webhooks.pop(channel.id, None)  # it may have been deleted
            return None
        return int(sent.id)

    async def _webhook(self, channel: _HoldsWebhooks) -> discord.Webhook:
        if channel.id not in self._webhooks:
            own = [hook for hook in await channel.webhooks() if hook.token and hook.user == channel.guild.me]
            self._webhooks[channel.id] = own[0] if own else await channel.create_webhook(name=_WEBHOOK_NAME)
        return self._webhooks[channel.id]


async def _avatar_of(station: Station, user_id: int | None) -> str | None:
    if user_id and user_id not in station.members:
        with suppress(Refusal):
            await station.is_member(user_id)
    seen = station.members.get(user_id or 0)
    return seen.avatar_url if seen else None
