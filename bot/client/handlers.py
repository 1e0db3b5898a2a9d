"""Turns messages and interactions into requests, and has their replies delivered."""

import random
import time
from typing import Any

import discord

from bot.client.context import ChannelContext
from bot.client.convert import asker_of
from bot.client.output.delivery import Delivery
from bot.client.output.guard import Guard, Outdated
from bot.client.output.posts import Post
from bot.client.output.removers import may_remove
from bot.client.output.responder import Responder
from bot.client.slash import MIMIC_MENU
from bot.framework.arguments.parsing import Parsed, parse
from bot.framework.autocomplete import suggest
from bot.framework.cooldown import Cooldown, Wait
from bot.framework.declaration import Command
from bot.framework.dispatch import dispatch, why_not_served
from bot.framework.reply import Reply, refusal
from bot.framework.request import Request
from bot.records import time_of

_CHATTER = 0  # stands in for a user, to space out the bot's own interruptions


class Answering:
    def __init__(self, cooldown_seconds: float, rng: random.Random) -> None:
        self.delivery = Delivery()
        self._cooldown = Cooldown(cooldown_seconds)
        self._rng = rng

    async def command(self, scene: ChannelContext, message: discord.Message, parsed: Parsed) -> None:
        request = _request_for(scene, message)
        wait = self._wait(request, parsed, message.author.id)
        if wait and not wait.first:
            return
        reply = _slow_down(wait) if wait else await dispatch(request, parsed)
        try:
            await self.delivery.answer_message(scene, message, reply, parsed.command.name)
        finally:
            if reply.after:
                reply.after()

    async def talk(self, scene: ChannelContext, message: discord.Message) -> None:
        """Someone has mentioned the bot or replied to it."""
        parsed = _talk(scene, message)
        if not why_not_served(_request_for(scene, message), parsed):
            await self.command(scene, message, parsed)

    def feels_like_chiming_in(self, chance: float, quiet_until: float) -> bool:
        return chance > 0 and quiet_until < time.time() and self._rng.random() < chance

    async def chime_in(self, scene: ChannelContext, message: discord.Message) -> None:
        request, parsed = _request_for(scene, message), _talk(scene, message)
        if scene.place.bot_cannot_post or self._wait(request, parsed, _CHATTER):
            return
        if (reply := await dispatch(request, parsed)).ok:
            await self.delivery.post(scene, reply, message.author.id, "chiming in", message)

    async def interaction(self, scene: ChannelContext, interaction: discord.Interaction) -> None:
        data: dict[str, Any] = dict(interaction.data or {})
        server = scene.station.server
        request = Request(server, scene, asker_of(interaction.user, interaction.permissions), time_of(interaction.id))
        if interaction.type is discord.InteractionType.component:
            await self._press(scene, interaction, request, data["custom_id"])
        elif data.get("name") == MIMIC_MENU:
            await self._run(scene, interaction, request, f"mimic <@{data['target_id']}>")
        elif command := server.commands.get(data.get("name", "")):
            given = data.get("options", [])
            if interaction.type is discord.InteractionType.application_command:
                await self._run(scene, interaction, request, command.line({one["name"]: one["value"] for one in given}))
            elif interaction.type is discord.InteractionType.autocomplete:
                focused = next(one for one in given if one.get("focused"))
                await _autocomplete(scene, interaction, request, command, focused)

    async def _press(
        self, scene: ChannelContext, interaction: discord.Interaction, request: Request, custom_id: str
    ) -> None:
        user_id, pressable = interaction.user.id, self.delivery.composer.pressable.get(custom_id)
        if (allowed := may_remove(custom_id, user_id)) is not None:
            if allowed or request.asker.manager or interaction.permissions.manage_messages:
                await _remove(scene, interaction)
                return
            problem = "Only the person who asked for this, someone whose words it uses or a moderator can remove it."
        elif pressable is None:
            problem = "That button has expired. Give the command again."
        elif pressable.only_for not in (None, user_id):
            problem = "That button is for the person who asked."
        else:
            once = custom_id if pressable.only_for else None  # a confirmation counts once
            await self._run(scene, interaction, request, pressable.command, uses_up=once)
            return
        await Responder(interaction).send(Post(problem), private=True)

    async def _run(
        self,
        scene: ChannelContext,
        interaction: discord.Interaction,
        request: Request,
        line: str,
        uses_up: str | None = None,
    ) -> None:
        parsed = parse(line, request.server.commands)
        assert parsed, "lines are built from declarations"
        wait = self._wait(request, parsed, interaction.user.id)
        if uses_up and not wait:
            del self.delivery.composer.pressable[uses_up]
        responder = Responder(interaction)
        # Drawing a plot and posting by webhook take time too, so delivery is inside.
        async with responder.deferring_if_slow(privately=parsed.command.private):
            reply = _slow_down(wait) if wait else await dispatch(request, parsed)
            try:
                await self.delivery.answer_interaction(scene, responder, reply)
            finally:
                if reply.after:
                    reply.after()

    def _wait(self, request: Request, parsed: Parsed, user_id: int) -> Wait | None:
        who = (request.archive.guild_id, user_id)
        return self._cooldown.wait_for(who, parsed.command.access, request.asker.manager, time.monotonic())


async def turn_away(interaction: discord.Interaction, reason: str) -> None:
    """Tell the asker alone why nothing can be done."""
    if interaction.type is discord.InteractionType.autocomplete:
        await interaction.response.autocomplete([])
    else:
        await Responder(interaction).send(Post(reason), private=True)


async def _autocomplete(
    scene: ChannelContext, interaction: discord.Interaction, request: Request, command: Command, focused: dict[str, Any]
) -> None:
    slot = next(slot for slot in command.slots if slot.name == focused["name"])
    found = {} if why_not_served(request, Parsed(command, "")) else await suggest(request, slot, focused["value"])
    choices = [discord.app_commands.Choice(name=label, value=value) for label, value in found.items()]
    try:
        async with Guard(scene, request.read_set).sending():
            await interaction.response.autocomplete(choices)
    except Outdated:
        await interaction.response.autocomplete([])


async def _remove(scene: ChannelContext, interaction: discord.Interaction) -> None:
    """Its sources are forgotten too, or `sources` would say its words again."""
    memory = scene.station.server.memory
    trace = memory.posted_traces.pop(interaction.message.id if interaction.message else 0, None)
    if trace and memory.last_trace.get(scene.key) == trace:
        del memory.last_trace[scene.key]
    await interaction.response.defer()
    await interaction.delete_original_response()


def _request_for(scene: ChannelContext, message: discord.Message) -> Request:
    author = message.author
    permissions = (
        scene.channel.permissions_for(author) if isinstance(author, discord.Member) else discord.Permissions.none()
    )
    replied_to = message.reference.message_id if message.reference else None
    return Request(scene.station.server, scene, asker_of(author, permissions), time_of(message.id), replied_to)


def _talk(scene: ChannelContext, message: discord.Message) -> Parsed:
    return Parsed(scene.station.server.commands["talk"], message.content)


def _slow_down(wait: Wait) -> Reply:
    return refusal(f"Slow down a little: try again in {wait.seconds} s.")
