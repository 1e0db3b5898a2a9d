"""What the bot says to newcomers: its greeting, its first ramble, and its answer to a DM."""

import time
from contextlib import suppress
from dataclasses import replace

import discord
from cachetools import TTLCache
from msgspec import structs

from bot.client.context import ChannelContext
from bot.client.convert import describe_channel
from bot.client.output.delivery import Delivery
from bot.client.session import GuildSession
from bot.commands.catalogue import COMMANDS
from bot.errors import Refusal
from bot.framework.arguments.parsing import Invocation
from bot.framework.context import Context
from bot.framework.dispatch import dispatch
from bot.framework.reply import Reply
from bot.framework.request import Asker, Request
from bot.records import Person

_DM_EVERY_SECONDS = 600


async def greet(session: GuildSession) -> None:
    """Say hello, once, in the first channel where the bot may."""
    candidates = filter(None, (session.guild.system_channel, *session.guild.text_channels))
    channel = next((one for one in candidates if not describe_channel(one).bot_cannot_post), None)
    if channel and not session.archive.settings.greeted:
        await session.archive.change_settings(lambda settings: structs.replace(settings, greeted=True))
        prefix = session.prefix or "/"
        await channel.send(
            f"Hello! I remix what a server has said. I log nothing until a manager says `{prefix}learn here` "
            f"or `{prefix}learn all`. `{prefix}help` lists my commands, and `{prefix}privacy` what I keep."
        )


async def post_first_ramble(session: GuildSession, delivery: Delivery, channel_id: int) -> None:
    """Follow a backfill with a ramble and what to try next, unless that has been done or there is nothing to say."""

    async def make(context: Context) -> Reply:
        nobody = Asker(Person(""), manager=True, present=False)
        request = Request(session, context, nobody, Invocation("ramble"), int(time.time() * 1000))
        mimic, chatter = request.format_command("mimic me"), request.format_command("chatter 2%")
        note = f"My first ramble. Try {mimic}; a manager can say {chatter} to let me chime in."
        return replace(await dispatch(request, COMMANDS), note=note, remake=make)

    if session.archive.settings.rambled:
        return
    with suppress(Refusal, discord.HTTPException):
        context = ChannelContext(session, await session.fetch_channel(channel_id))
        await delivery.post(context, await make(context), 0, "")
        await session.archive.change_settings(lambda settings: structs.replace(settings, rambled=True))


class DirectMessages:
    """Answers a DM with one line, and each person only now and then. The DM itself is not read."""

    def __init__(self) -> None:
        self._answered: TTLCache[int, None] = TTLCache(10_000, _DM_EVERY_SECONDS)

    async def answer(self, message: discord.Message) -> None:
        if message.author.id not in self._answered:
            self._answered[message.author.id] = None
            await message.channel.send(
                "I only work inside a server. Try `/help` there, or `/mydata` and `/forget` for your own data."
            )
