"""Turns messages and interactions into requests, and has their replies delivered."""

import random
import time
from dataclasses import replace
from typing import Any

import discord
from msgspec import structs

from bot.archive.tables import post_sources
from bot.archive.tables.post_sources import PostSources
from bot.client.context import ChannelContext
from bot.client.messages import build_request, identify_asker, parse_command, parse_talk, read_again
from bot.client.output.again import decode_again
from bot.client.output.delivery import Delivery
from bot.client.output.guard import Guard, Outdated
from bot.client.output.posts import SOURCES_BUTTON_ID, Post
from bot.client.output.removers import may_remove
from bot.client.output.responder import Responder
from bot.client.slash import MIMIC_MENU, SOURCES_MENU
from bot.commands.catalogue import COMMANDS
from bot.framework.arguments.parsing import Invocation, parse_fields
from bot.framework.autocomplete import suggest
from bot.framework.cooldown import Cooldown, Use, Wait
from bot.framework.declaration import Access, Declaration
from bot.framework.dispatch import dispatch, why_not_served
from bot.framework.reply import Reply, Visibility, refuse
from bot.framework.request import Request
from bot.remix.answer.prompt import is_open_talk

_CHATTER = 0  # stands in for a user, to space out the bot's own interruptions


class Handlers:
    """Takes a command from any of Discord's ways in, through the cooldown and `dispatch`, to its delivery."""

    def __init__(self, rng: random.Random) -> None:
        self.delivery = Delivery()
        self._cooldown = Cooldown()
        self._rng = rng

    async def answer_command(self, context: ChannelContext, message: discord.Message) -> bool:
        """Answer a message if it is a command, and say whether it was."""
        if invocation := await parse_command(context, message):
            await self._answer_message(context, message, build_request(context, message, invocation))
        return invocation is not None

    async def answer_talk(self, context: ChannelContext, message: discord.Message) -> None:
        """Answer someone who has mentioned the bot or replied to it. A reply to a quiz may be a guess."""
        replied_to = message.reference.message_id if message.reference else None
        guess = context.session.memory.quizzes.parse_reply(replied_to, message.content)
        request = build_request(context, message, guess or await parse_talk(context, message))
        if not why_not_served(request):
            await self._answer_message(context, message, request)

    def decide_to_chime_in(self, chance: float) -> bool:
        return chance > 0 and self._rng.random() < chance

    async def chime_in(self, context: ChannelContext, message: discord.Message) -> None:
        """Answer a message unprompted, or keep quiet if there is nothing apt to say."""
        if not is_open_talk(message.content):
            return
        request = build_request(context, message, structs.replace(await parse_talk(context, message), unprompted=True))
        if context.channel_info.bot_cannot_post or self._count_use(request, _CHATTER):
            return
        if (reply := await self._dispatch(request, _CHATTER)).ok:
            await self.delivery.post(context, reply, message.author.id, "chiming in", message)

    async def answer_interaction(self, context: ChannelContext, interaction: discord.Interaction) -> None:
        """Answer a slash command, its autocomplete, a menu command or a button."""
        data: dict[str, Any] = dict(interaction.data or {})
        if interaction.type is discord.InteractionType.component:
            await self._press(context, interaction, data["custom_id"])
        elif data.get("name") == MIMIC_MENU:
            await self._run(context, interaction, Invocation("mimic", {"user": f"<@{data['target_id']}>"}))
        elif data.get("name") == SOURCES_MENU:
            await self._show_sources(context, interaction, data["target_id"])
        elif command := COMMANDS.get(data.get("name", "")):
            given = data.get("options", [])
            if interaction.type is discord.InteractionType.application_command:
                fields = {one["name"]: one["value"] for one in given}
                await self._run(context, interaction, parse_fields(command, fields, COMMANDS))
            elif interaction.type is discord.InteractionType.autocomplete:
                await _autocomplete(context, interaction, command, next(one for one in given if one.get("focused")))

    async def _answer_message(self, context: ChannelContext, message: discord.Message, request: Request) -> None:
        wait = self._count_use(request, message.author.id)
        if wait and not wait.first:
            return
        reply = await self._dispatch(request, message.author.id, wait)
        try:
            await self.delivery.answer_message(context, message, reply, COMMANDS[request.invocation.name].top_name)
        finally:
            if reply.after:
                reply.after()
        if reply.follow_up:
            await self.delivery.answer_message(context, message, await reply.follow_up(), request.invocation.name)

    async def _press(self, context: ChannelContext, interaction: discord.Interaction, custom_id: str) -> None:
        pressable = self.delivery.post_builder.pressable.get(custom_id)
        if (allowed := may_remove(custom_id, interaction.user.id)) is not None:
            await _remove(context, interaction, allowed)
        elif custom_id == SOURCES_BUTTON_ID and interaction.message:
            await self._show_sources(context, interaction, interaction.message.id)
        elif again := decode_again(custom_id):
            await self._repeat(context, interaction, custom_id, again)
        elif pressable is None:
            await self._retire_button(interaction, custom_id, "That button has expired. Give the command again.")
        elif pressable.only_for not in (None, interaction.user.id):
            await turn_away(interaction, "That button is for the person who asked.")
        else:
            once = custom_id if pressable.only_for else None  # a confirmation counts once
            await self._run(context, interaction, pressable.invocation, uses_up=once)

    async def _show_sources(self, context: ChannelContext, interaction: discord.Interaction, post_id: int) -> None:
        await self._run(context, interaction, Invocation("sources", {"post": str(post_id)}), privately=True)

    async def _repeat(
        self, context: ChannelContext, interaction: discord.Interaction, custom_id: str, again: Invocation | int
    ) -> None:
        """Run an Again button's command, which may have to be read from the message that first gave it."""
        if isinstance(again, Invocation):
            await self._run(context, interaction, again)
            return
        if invocation := await read_again(context, again):
            await self._run(context, interaction, invocation, message_id=again)
        else:
            await self._retire_button(
                interaction, custom_id, "The message that asked for this is gone or out of my reach."
            )

    async def _run(
        self,
        context: ChannelContext,
        interaction: discord.Interaction,
        invocation: Invocation,
        *,
        uses_up: str | None = None,
        privately: bool = False,
        message_id: int | None = None,
    ) -> None:
        request = build_request(context, interaction, invocation)
        wait = self._count_use(request, interaction.user.id)
        if uses_up and not wait:
            del self.delivery.post_builder.pressable[uses_up]
            await self._drop_button(interaction, uses_up)
        responder = Responder(interaction)
        # Drawing a plot and posting by webhook take time too, so delivery is inside.
        async with responder.deferring_if_slow(privately=privately or COMMANDS[invocation.name].private):
            reply = await self._dispatch(request, interaction.user.id, wait)
            if privately:
                reply = replace(reply, visibility=Visibility.PRIVATE)
            try:
                await self.delivery.answer_interaction(context, responder, reply, message_id)
            finally:
                if reply.after:
                    reply.after()
        if reply.follow_up:
            await self.delivery.answer_interaction(context, responder, await reply.follow_up())

    async def _dispatch(self, request: Request, user_id: int, wait: Wait | None = None) -> Reply:
        """Answer a request that was counted for this user. A remix that is refused does not spend the cooldown."""
        if wait:
            return refuse(f"Slow down a little: try again in {wait.seconds} s.")
        reply = await dispatch(request, COMMANDS)
        if not reply.ok and COMMANDS[request.invocation.name].access is Access.REMIX:
            self._cooldown.refund((request.guild_id, user_id), request.cooldown_seconds, time.monotonic())
        return reply

    async def _retire_button(self, interaction: discord.Interaction, custom_id: str, reason: str) -> None:
        await self._drop_button(interaction, custom_id)
        await turn_away(interaction, reason)

    async def _drop_button(self, interaction: discord.Interaction, custom_id: str) -> None:
        """Answer a press by taking the button, and any that have expired, off its post. Follow-ups may come."""
        if interaction.message:
            view = discord.ui.View.from_message(interaction.message, timeout=None)
            for item in view.children:
                own_id = getattr(item, "custom_id", None) or ""
                if own_id == custom_id or self.delivery.post_builder.has_expired(own_id):
                    view.remove_item(item)
            view.stop()
            await interaction.response.edit_message(view=view)

    def _count_use(self, request: Request, user_id: int) -> Wait | None:
        """Count a command against its asker's cooldown. Managing is never held up."""
        command, who = COMMANDS[request.invocation.name], (request.guild_id, user_id)
        if request.asker.may_manage(command):
            return None
        if command.access is Access.REMIX:
            return self._cooldown.count(who, Use.REMIX, request.cooldown_seconds, time.monotonic())
        # A server's own cooldown is for remixes alone, so that it cannot hold up `forget me`.
        return self._cooldown.count(who, Use.OTHER, request.config.cooldown_seconds, time.monotonic())


async def turn_away(interaction: discord.Interaction, reason: str) -> None:
    """Tell the asker alone why nothing can be done."""
    if interaction.type is discord.InteractionType.autocomplete:
        await interaction.response.autocomplete([])
    else:
        await Responder(interaction).send(Post(reason), private=True)


async def _autocomplete(
    context: ChannelContext, interaction: discord.Interaction, command: Declaration, focused: dict[str, Any]
) -> None:
    request = build_request(context, interaction, Invocation(command.name))
    parameter = next(one for one in command.parameters if one.name == focused["name"])
    found = {} if why_not_served(request) else await suggest(request, parameter, focused["value"])
    choices = [discord.app_commands.Choice(name=label, value=value) for label, value in found.items()]
    try:
        async with Guard(context, request.read_set).sending():
            await interaction.response.autocomplete(choices)
    except Outdated:
        await interaction.response.autocomplete([])


async def _remove(context: ChannelContext, interaction: discord.Interaction, is_in_it: bool) -> None:
    """Delete a post. Its sources are forgotten too, or `sources` would say its words again."""
    if not (is_in_it or identify_asker(context, interaction).manager or interaction.permissions.manage_messages):
        reason = "Only the person who asked for this, someone whose words it uses or a moderator can remove it."
        await turn_away(interaction, reason)
        return
    archive, memory, channel_id = context.session.archive, context.session.memory, context.channel_info.id
    post_id = interaction.message.id if interaction.message else 0
    memory.quizzes.call_off(memory.quizzes.find_posted(post_id))
    await interaction.response.defer()
    stretches = (await archive.read(post_sources.find, post_id)).stretches
    archive.submit(PostSources(post_id, False, ()))
    if set(stretches) & set(memory.last_trace.get(channel_id, ())):
        del memory.last_trace[channel_id]
    await interaction.delete_original_response()
