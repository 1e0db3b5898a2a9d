"""Posts an imitation by webhook, under its subject's avatar and a name that says what it is."""

import re
from contextlib import suppress

import discord
from cachetools import LRUCache

from bot.client.context import ChannelContext
from bot.client.output.posts import Post
from bot.client.session import GuildSession
from bot.errors import Refusal
from bot.records import Person
from bot.text.display import format_name

_HoldsWebhooks = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel

_WEBHOOK_NAME = "ramblebot"
_FORBIDDEN_IN_NAMES = re.compile(r"(?<=c)(?=lyde)|(?<=d)(?=iscord)", re.IGNORECASE)


class Personas:
    """Posts through one webhook a channel, which it finds or makes when first needed."""

    def __init__(self) -> None:
        self._webhooks: LRUCache[int, discord.Webhook] = LRUCache(1000)

    async def post(self, context: ChannelContext, subject: Person, post: Post) -> int | None:
        """Post as a member. Return the message's ID, or None where it has to be an ordinary reply."""
        thread = context.channel if isinstance(context.channel, discord.Thread) else None
        channel = thread.parent if thread else context.channel
        if not isinstance(channel, _HoldsWebhooks):
            return None
        if not channel.permissions_for(channel.guild.me).manage_webhooks:
            return None
        name = format_name(subject.name, context.session.archive.settings.blocklist).replace("\\", "")
        try:
            sent = await (await self._fetch_webhook(channel)).send(
                username=f"{_FORBIDDEN_IN_NAMES.sub('·', name)} (imitation)",
                avatar_url=await _fetch_avatar_url(context.session, subject.id) or discord.utils.MISSING,
                thread=thread or discord.utils.MISSING,
                wait=True,
                **post.arguments(),
            )
        except discord.HTTPException:
            self._webhooks.pop(channel.id, None)  # it may have been deleted
            return None
        return int(sent.id)

    async def _fetch_webhook(self, channel: _HoldsWebhooks) -> discord.Webhook:
        if channel.id not in self._webhooks:
            own = [hook for hook in await channel.webhooks() if hook.token and hook.user == channel.guild.me]
            self._webhooks[channel.id] = own[0] if own else await channel.create_webhook(name=_WEBHOOK_NAME)
        return self._webhooks[channel.id]


async def _fetch_avatar_url(session: GuildSession, user_id: int | None) -> str | None:
    if user_id and user_id not in session.members:
        with suppress(Refusal):
            await session.is_member(user_id)
    seen = session.members.get(user_id or 0)
    return seen.avatar_url if seen else None
