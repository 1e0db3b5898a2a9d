"""Reads a command, or talk, out of a Discord message and the message that it replies to."""

import discord
from msgspec.structs import replace

from bot.archive.read.view import View
from bot.client.context import ChannelContext
from bot.client.convert import convert_asker, is_from_a_person
from bot.commands.catalogue import COMMANDS
from bot.framework.arguments.parsing import Invocation, parse_fields
from bot.framework.request import Asker, Request
from bot.framework.resolve.subjects import why_not_imitate
from bot.records import Person, time_of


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


def parse_command(context: ChannelContext, message: discord.Message) -> Invocation | None:
    """Parse a message as a command. As a reply, a `mimic` that names nobody means the other message's author."""
    asker = identify_asker(context, message)
    invocation = context.session.parse_command(message.content, may_manage=asker.manager or asker.moderator)
    replied_to = message.reference.resolved if message.reference else None
    is_bare_mimic = (
        invocation and invocation.name == "mimic" and not (invocation.values.get("user") or invocation.options.people)
    )
    if invocation and is_bare_mimic and isinstance(replied_to, discord.Message) and is_from_a_person(replied_to):
        return replace(invocation, values=invocation.values | {"user": replied_to.author.mention})
    return invocation


async def parse_talk(context: ChannelContext, message: discord.Message) -> Invocation:
    """Parse a message as talk. A reply to an imitation is answered in that voice."""
    invocation = parse_fields(COMMANDS["talk"], {"message": message.content}, COMMANDS)
    request = build_request(context, message, invocation)

    def find_voices(view: View) -> tuple[str, ...]:
        sources = view.post_sources(request.replied_to or 0)
        messages = view.messages(row for row, *_ in sources.stretches if sources.imitation)
        authors = {one.author_id or one.author: Person(one.author, one.author_id) for one in messages.values()}
        allowed = (person for person in authors.values() if not why_not_imitate(request, view, person))
        return tuple(f"<@{person.id}>" if person.id else person.name for person in allowed)

    if not request.replied_to:
        return invocation
    return replace(invocation, options=replace(invocation.options, people=await request.look_up(find_voices)))
