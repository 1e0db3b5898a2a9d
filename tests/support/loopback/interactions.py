"""Slash commands, autocomplete and buttons: syncing, invoking and the bot's first response."""

import asyncio
import time
from dataclasses import dataclass, field
from uuid import uuid4

from tests.support.loopback import payloads
from tests.support.loopback.model import EPHEMERAL, LOADING, Channel, Message, Role, User, snowflake
from tests.support.loopback.posting import post, revise
from tests.support.loopback.traffic import ApiError, check_form, found
from tests.support.loopback.waiting import PATIENCE, until

COMMAND, COMPONENT, AUTOCOMPLETE = 2, 3, 4
REPLY, DEFER, DEFER_UPDATE, UPDATE, CHOICES = 4, 5, 6, 7, 8


@dataclass(eq=False)
class Interaction:
    channel: Channel
    clicked: Message | None = None
    id: int = field(default_factory=snowflake)
    token: str = field(default_factory=lambda: uuid4().hex)
    started: float = field(default_factory=time.monotonic)
    callback: dict | None = None  # the bot's first response, as sent
    original: Message | None = None
    messages: dict[int, Message] = field(default_factory=dict)
    unread: asyncio.Queue = field(default_factory=asyncio.Queue, repr=False)

    async def next_reply(self, timeout=PATIENCE):
        """The next message that the bot posts or edits in answer; a deferral is not one."""
        return await asyncio.wait_for(self.unread.get(), timeout)

    def new_message(self, author, flags):
        extra = {"webhook_id": str(author.id), "application_id": str(author.id), "type": 20}
        message = Message(self.channel, author, flags=flags, extra=extra)
        self.messages[message.id] = message
        return message


class Interactions:
    def __init__(self, world):
        self._world = world
        self.deadline = 3.0
        self.by_token = {}
        self.commands = {}  # the synced commands, by server ID; None holds the global ones
        self.routes = {
            "GET /applications/{application}/commands": self._list,
            "PUT /applications/{application}/commands": self._sync,
            "GET /applications/{application}/guilds/{guild}/commands": self._list,
            "PUT /applications/{application}/guilds/{guild}/commands": self._sync,
            "POST /interactions/{interaction}/{token}/callback": self._callback,
        }

    async def slash(self, channel, user, command, /, **options):
        """Invoke a synced command. An option is text, a number, a User, a Role or a Channel."""
        data = await self._command_data(channel, command, options)
        return self._start(Interaction(channel), user, COMMAND, data)

    async def autocomplete(self, channel, user, command, /, **options):
        """The values suggested for the last option given."""
        data = await self._command_data(channel, command, options)
        data["options"][-1]["focused"] = True
        interaction = self._start(Interaction(channel), user, AUTOCOMPLETE, data)
        callback = await until(lambda: interaction.callback)
        return [choice["value"] for choice in callback["data"]["choices"]]

    async def click(self, message, user, label):
        data = {"custom_id": message.buttons[label], "component_type": 2}
        return self._start(Interaction(message.channel, message), user, COMPONENT, data)

    async def _command_data(self, channel, name, options):
        scopes = (channel.guild and channel.guild.id, None)
        synced = await until(lambda: [each for scope in scopes for each in self.commands.get(scope, ())])
        command = {each["name"]: each for each in synced}[name]
        declared = {option["name"]: option for option in command.get("options", ())}
        missing = [key for key, option in declared.items() if option.get("required") and key not in options]
        assert not missing, f"/{name} needs {missing}"
        given, resolved = [], {"users": {}, "members": {}, "roles": {}, "channels": {}}
        for key, value in options.items():
            if isinstance(value, User | Role | Channel):
                for kind, payload in self._resolve(channel, value).items():
                    resolved[kind][str(value.id)] = payload
                value = str(value.id)
            given.append({"name": key, "type": declared[key]["type"], "value": value})
        data = {"id": command["id"], "name": name, "type": 1, "options": given, "resolved": resolved}
        return data | ({"guild_id": command["guild_id"]} if "guild_id" in command else {})

    def _resolve(self, channel, thing):
        if isinstance(thing, Role):
            return {"roles": payloads.role(thing)}
        if isinstance(thing, Channel):
            return {"channels": payloads.channel(thing, self._world.bot) | {"permissions": "0"}}
        present = channel.guild and thing in channel.guild.members
        member = {"members": payloads.member(channel.guild, thing)} if present else {}
        return {"users": payloads.user(thing)} | member

    def _start(self, interaction, user, kind, data):
        world, channel = self._world, interaction.channel
        self.by_token[interaction.token] = interaction
        payload = payloads.location(channel) | {
            "id": str(interaction.id),
            "application_id": str(world.bot.id),
            "type": kind,
            "token": interaction.token,
            "version": 1,
            "data": data,
            "channel": payloads.channel(channel, user),
            "app_permissions": str(channel.permissions(world.bot).value),
            "attachment_size_limit": world.upload_limit,
        }
        if channel.guild:
            granted = {"permissions": str(channel.permissions(user).value)}
            payload["member"] = payloads.member(channel.guild, user) | granted
        else:
            payload["user"] = payloads.user(user)
        if interaction.clicked:
            payload["message"] = payloads.message(interaction.clicked, world.users)
        world.gateway.emit(channel.guild, "INTERACTION_CREATE", payload, intent=None)
        return interaction

    async def _list(self, call):
        return self.commands.get(call.number("guild"), [])

    async def _sync(self, call):
        check_form(len(call.body) <= 100, "at most 100 commands")
        for command in call.body:
            check_form(len(command.get("options", ())) <= 25, f"{command['name']} has over 25 options")
            for part in (command, *command.get("options", ())) if command.get("type", 1) == 1 else ():
                check_form(1 <= len(part["description"]) <= 100, f"description of {part['name']}")
        guild = call.number("guild")
        shared = {"application_id": str(self._world.bot.id)} | ({"guild_id": str(guild)} if guild else {})
        self.commands[guild] = [command | shared | {"id": str(snowflake())} for command in call.body]
        return self.commands[guild]

    async def _callback(self, call):
        world, interaction = self._world, self.by_token.get(call.params["token"])
        if interaction and interaction.callback:
            raise ApiError(400, 40060, "Interaction has already been acknowledged")
        timely = interaction and time.monotonic() - interaction.started <= self.deadline
        found(interaction if timely else None, 10062, "interaction")
        kind, data = call.body["type"], call.body.get("data") or {}
        message, private = interaction.clicked, data.get("flags", 0) & EPHEMERAL
        resource = {"type": kind}
        if kind == REPLY:
            message = interaction.new_message(world.bot, private)
            resource["message"] = post(world, message, data, call.files)
        elif kind == DEFER:
            message = interaction.new_message(world.bot, private | LOADING)
            world.publish(message)
            resource["message"] = payloads.message(message, world.users)
        elif kind == UPDATE:
            resource["message"] = revise(world, message, data, call.files)
        elif kind not in (DEFER_UPDATE, CHOICES):
            raise NotImplementedError(f"interaction callback type {kind}")
        interaction.callback, interaction.original = call.body, message
        if kind in (REPLY, UPDATE):
            interaction.unread.put_nowait(message)
        summary = {
            "id": str(interaction.id),
            "response_message_id": message and str(message.id),
            "response_message_loading": kind == DEFER,
            "response_message_ephemeral": bool(private),
        }
        return {"interaction": summary, "resource": resource}
