"""Turns messages and interactions into requests, and has their replies delivered."""

import random
import time
from typing import Any

import discord
from msgspec.structs import replace

from bot.client.context import ChannelContext
from bot.client.convert import convert_asker
from bot.client.output.delivery import Delivery
from bot.client.output.guard import Guard, Outdated
from bot.client.output.posts import Post
from bot.client.output.removers import may_remove
from bot.client.output.responder import Responder
from bot.client.slash import MIMIC_MENU
from bot.commands.catalogue import COMMANDS
from bot.framework.arguments.parsing import Invocation, parse_fields
from bot.framework.autocomplete import suggest
from bot.framework.cooldown import Cooldown, Wait
from bot.framework.declaration import Declaration
from bot.framework.dispatch import dispatch, why_not_served
from bot.framework.reply import Reply, refuse
from bot.framework.request import Request
from bot.records import time_of
from bot.remix.answer.prompt import is_open_talk

_CHATTER = 0  # stands in for a user, to space out the bot's own interruptions


class Handlers:
    """Takes a command from any of Discord's ways in, through the cooldown and `dispatch`, to its delivery."""

    def __init__(self, cooldown_seconds: float, rng: random.Random) -> None:
        self.delivery = Delivery()
        self._cooldown = Cooldown(cooldown_seconds)
        self._rng = rng

    async def answer_command(self, context: ChannelContext, message: discord.Message, invocation: Invocation) -> None:
        """Answer a typed command."""
        request = _build_request(context, message, invocation)
        wait = self._count_use(request, message.author.id)
        if wait and not wait.first:
            return
        reply = _refuse_for_now(wait) if wait else await dispatch(request, COMMANDS)
        try:
            await self.delivery.answer_message(context, message, reply, COMMANDS[invocation.name].top_name)
        finally:
            if reply.after:
                reply.after()

    async def answer_talk(self, context: ChannelContext, message: discord.Message) -> None:
        """Answer someone who has mentioned the bot or replied to it. A reply to a quiz may be a guess."""
        replied_to = message.reference.message_id if message.reference else None
        invocation = context.session.memory.quizzes.parse_reply(replied_to, message.content) or _parse_talk(message)
        if not why_not_served(_build_request(context, message, invocation)):
            await self.answer_command(context, message, invocation)

    def decide_to_chime_in(self, chance: float) -> bool:
        return chance > 0 and self._rng.random() < chance

    async def chime_in(self, context: ChannelContext, message: discord.Message) -> None:
        """Answer a message unprompted, or keep quiet if there is nothing apt to say."""
        if not is_open_talk(message.content):
            return
        request = _build_request(context, message, replace(_parse_talk(message), unprompted=True))
        if context.channel_info.bot_cannot_post or self._count_use(request, _CHATTER):
            return
        if (reply := await dispatch(request, COMMANDS)).ok:
            await self.delivery.post(context, reply, message.author.id, "chiming in", message)

    async def answer_interaction(self, context: ChannelContext, interaction: discord.Interaction) -> None:
        """Answer a slash command, its autocomplete, a menu command or a button."""
        data: dict[str, Any] = dict(interaction.data or {})
        if interaction.type is discord.InteractionType.component:
            await self._press(context, interaction, data["custom_id"])
        elif data.get("name") == MIMIC_MENU:
            await self._run(context, interaction, Invocation("mimic", {"user": f"<@{data['target_id']}>"}))
        elif command := COMMANDS.get(data.get("name", "")):
            given = data.get("options", [])
            if interaction.type is discord.InteractionType.application_command:
                fields = {one["name"]: one["value"] for one in given}
                await self._run(context, interaction, parse_fields(command, fields, COMMANDS))
            elif interaction.type is discord.InteractionType.autocomplete:
                await _autocomplete(context, interaction, command, next(one for one in given if one.get("focused")))

    async def _press(self, context: ChannelContext, interaction: discord.Interaction, custom_id: str) -> None:
        user_id, pressable = interaction.user.id, self.delivery.post_builder.pressable.get(custom_id)
        if (allowed := may_remove(custom_id, user_id)) is not None:
            asker = convert_asker(interaction.user, interaction.permissions)
            if allowed or asker.manager or interaction.permissions.manage_messages:
                await _remove(context, interaction)
                return
            problem = "Only the person who asked for this, someone whose words it uses or a moderator can remove it."
        elif pressable is None:
            problem = "That button has expired. Give the command again."
        elif pressable.only_for not in (None, user_id):
            problem = "That button is for the person who asked."
        else:
            once = custom_id if pressable.only_for else None  # a confirmation counts once
            await self._run(context, interaction, pressable.invocation, uses_up=once)
            return
        await Responder(interaction).send(Post(problem), private=True)

    async def _run(
        self,
        context: ChannelContext,
        interaction: discord.Interaction,
        invocation: Invocation,
        uses_up: str | None = None,
    ) -> None:
        request = _build_request(context, interaction, invocation)
        wait = self._count_use(request, interaction.user.id)
        if uses_up and not wait:
            del self.delivery.post_builder.pressable[uses_up]
        responder = Responder(interaction)
        # Drawing a plot and posting by webhook take time too, so delivery is inside.
        async with responder.deferring_if_slow(privately=COMMANDS[invocation.name].private):
            reply = _refuse_for_now(wait) if wait else await dispatch(request, COMMANDS)
            try:
                await self.delivery.answer_interaction(context, responder, reply)
            finally:
                if reply.after:
                    reply.after()

    def _count_use(self, request: Request, user_id: int) -> Wait | None:
        access = COMMANDS[request.invocation.name].access
        return self._cooldown.wait_for((request.guild_id, user_id), access, request.asker.manager, time.monotonic())


async def turn_away(interaction: discord.Interaction, reason: str) -> None:
    """Tell the asker alone why nothing can be done."""
    if interaction.type is discord.InteractionType.autocomplete:
        await interaction.response.autocomplete([])
    else:
        await Responder(interaction).send(Post(reason), private=True)


async def _autocomplete(
    context: ChannelContext, interaction: discord.Interaction, command: Declaration, focused: dict[str, Any]
) -> None:
    request = _build_request(context, interaction, Invocation(command.name))
    parameter = next(one for one in command.parameters if one.name == focused["name"])
    found = {} if why_not_served(request) else await suggest(request, parameter, focused["value"])
    choices = [discord.app_commands.Choice(name=label, value=value) for label, value in found.items()]
    try:
        async with Guard(context, request.read_set).sending():
            await interaction.response.autocomplete(choices)
    except Outdated:
        await interaction.response.autocomplete([])


async def _remove(context: ChannelContext, interaction: discord.Interaction) -> None:
    """Delete a post. Its sources are forgotten too, or `sources` would say its words again."""
    memory = context.session.memory
    trace = memory.posted_traces.pop(interaction.message.id if interaction.message else 0, None)
    if trace and memory.last_trace.get(context.channel_info.id) == trace:
        del memory.last_trace[context.channel_info.id]
    memory.quizzes.call_off(memory.quizzes.find_posted(interaction.message.id if interaction.message else None))
    await interaction.response.defer()
    await interaction.delete_original_response()


def _build_request(
    context: ChannelContext, source: discord.Message | discord.Interaction, invocation: Invocation
) -> Request:
    if isinstance(source, discord.Interaction):
        asker, replied_to = convert_asker(source.user, source.permissions), None
    else:
        author = source.author
        held = context.channel.permissions_for(author) if isinstance(author, discord.Member) else discord.Permissions()
        asker, replied_to = convert_asker(author, held), source.reference.message_id if source.reference else None
    return Request(context.session, context, asker, invocation, time_of(source.id), replied_to)


def _parse_talk(message: discord.Message) -> Invocation:
    return parse_fields(COMMANDS["talk"], {"message": message.content}, COMMANDS)


def _refuse_for_now(wait: Wait) -> Reply:
    return refuse(f"Slow down a little: try again in {wait.seconds} s.")
