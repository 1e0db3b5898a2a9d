"""Reads a command, or talk, out of a Discord message and the message that it replies to."""

import discord
from msgspec.structs import replace

from bot.archive.read.view import View
from bot.client.context import ChannelContext
from bot.client.convert import convert_asker, is_from_a_person
from bot.client.output.again import decode_again
from bot.commands.catalogue import COMMANDS
from bot.framework.arguments.parsing import Invocation, parse_fields
from bot.framework.arguments.repeating import build_again, format_as_argument
from bot.framework.declaration import Access
from bot.framework.request import Asker, Request
from bot.framework.resolve.subjects import has_left, why_not_imitate
from bot.records import Person, time_of

_THAT_AUTHOR = ("", "him", "her", "them", "this", "that")


def build_request(
    context: ChannelContext, source: discord.Message | discord.Interaction, invocation: Invocation
) -> Request:
    reference = source.reference if isinstance(source, discord.Message) else None
    asker = identify_asker(context, source)
    return Request(
        context.session, context, asker, invocation, time_of(source.id), reference.message_id if reference else None
    )


def identify_asker(context: ChannelContext, source: discord.Message | discord.Interaction) -> Asker:
    if isinstance(source, discord.Interaction):
        return convert_asker(source.user, source.permissions)
    author = source.author
    held = context.channel.permissions_for(author) if isinstance(author, discord.Member) else discord.Permissions()
    return convert_asker(author, held)


async def parse_command(context: ChannelContext, message: discord.Message) -> Invocation | None:
    """Parse a message as a command. In a reply, `mimic` and `again` are about the message that is replied to."""
    asker = identify_asker(context, message)
    invocation = context.session.parse_command(message.content, may_manage=asker.manager or asker.moderator)
    replied_to = message.reference.resolved if message.reference else None
    if not (invocation and isinstance(replied_to, discord.Message)):
        return invocation
    if (
        invocation.name == "mimic"
        and invocation.values.get("user", "").lower() in _THAT_AUTHOR
        and not invocation.options.people
    ):
        names = (replied_to.author.mention,) if is_from_a_person(replied_to) else await _find_voices(context, message)
        return replace(invocation, values=invocation.values | {"user": " ".join(names)}) if names else invocation
    if invocation == Invocation("again") and (again := _find_again(context, replied_to)):
        return (await read_again(context, again) if isinstance(again, int) else again) or invocation
    return invocation


async def parse_talk(context: ChannelContext, message: discord.Message) -> Invocation:
    """Parse a message as talk. A reply to an imitation is answered in that voice."""
    invocation = parse_fields(COMMANDS["talk"], {"message": message.content}, COMMANDS)
    voices = await _find_voices(context, message) if message.reference else ()
    return replace(invocation, options=replace(invocation.options, people=voices))


async def read_again(context: ChannelContext, message_id: int) -> Invocation | None:
    """Read the remix that an earlier message asked for, if the message is still there and still asks for one."""
    if not isinstance(context.channel, discord.abc.Messageable):
        return None
    try:
        message = await context.channel.fetch_message(message_id)
    except (discord.NotFound, discord.Forbidden):
        return None
    invocation = await parse_command(context, message) or await parse_talk(context, message)
    # Its author may have edited it into a command that whoever repeats it would never give.
    if (command := COMMANDS[invocation.name]).access is not Access.REMIX or invocation.mistake:
        return None
    return build_again(invocation, command, Person(message.author.display_name, message.author.id))


def _find_again(context: ChannelContext, post: discord.Message) -> Invocation | int | None:
    """Decode the Again button of one of the bot's own posts."""
    own_id = context.session.guild.me.id
    rows = (
        post.components
        if post.author.id == own_id or post.application_id == context.session.client.application_id
        else ()
    )
    custom_ids = (getattr(button, "custom_id", None) or "" for row in rows for button in getattr(row, "children", ()))
    return next(filter(None, map(decode_again, custom_ids)), None)


async def _find_voices(context: ChannelContext, message: discord.Message) -> tuple[str, ...]:
    """Name the subjects of the imitation that a message replies to, as far as they may still be imitated."""
    request = build_request(context, message, Invocation("talk"))

    def find(view: View) -> list[Person]:
        sources = view.post_sources(request.replied_to or 0)
        messages = view.messages(row for row, *_ in sources.stretches if sources.imitation)
        authors = {one.author_id or one.author: Person(one.author, one.author_id) for one in messages.values()}
        return [person for person in authors.values() if not why_not_imitate(request, view, person)]

    present = [person for person in await request.look_up(find) if not await has_left(request, person)]
    return tuple(map(format_as_argument, present))
