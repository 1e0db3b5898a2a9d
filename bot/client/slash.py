"""The slash commands, as Discord wants them described, from the commands' declarations."""

import logging
from collections.abc import Iterable
from typing import Any

import discord

from bot.framework.arguments.options import OPTIONS, Option
from bot.framework.declaration import Access, Command, Slot

MIMIC_MENU = "Mimic"
# In servers that the bot has joined: by default, people could also take the commands elsewhere with them.
_IN_SERVERS = {"contexts": [0], "integration_types": [0]}
_TEXT, _INTEGER = discord.AppCommandOptionType.string.value, discord.AppCommandOptionType.integer.value
_COMPARED = (
    *("type", "name", "description", "options", "default_member_permissions", *_IN_SERVERS),
    *("required", "autocomplete", "choices", "value", "min_value", "max_value"),
)

log = logging.getLogger(__name__)


def described(commands: Iterable[Command]) -> list[dict[str, Any]]:
    menu = {"type": discord.AppCommandType.user.value, "name": MIMIC_MENU, **_IN_SERVERS}
    return [*map(_command, commands), menu]


async def sync(client: discord.Client, commands: Iterable[Command]) -> None:
    """Only when they differ: Discord allows few changes a day."""
    wanted, application = described(commands), client.application_id or 0
    try:
        if _essence(await client.http.get_global_commands(application)) == _essence(wanted):
            return
    except discord.HTTPException as error:
        log.warning("Could not list the slash commands (HTTP %d), so they are sent again.", error.status)
    try:
        await client.http.bulk_upsert_global_commands(application, wanted)
    except discord.HTTPException as error:
        log.warning("Discord refused the slash commands (HTTP %d). Typed commands still work.", error.status)


def _command(command: Command) -> dict[str, Any]:
    managers = str(discord.Permissions(manage_guild=True).value)
    return {
        "type": discord.AppCommandType.chat_input.value,
        "name": command.name,
        "description": command.summary,
        "options": [*map(_slot, command.slots), *(_option(OPTIONS[name]) for name in command.options)],
        "default_member_permissions": managers if command.access is Access.MANAGER else None,
        **_IN_SERVERS,
    }


def _slot(slot: Slot) -> dict[str, Any]:
    details = {"required": slot.required, "autocomplete": bool(slot.suggest)}
    return {"type": _TEXT, "name": slot.name, "description": slot.description, **details}


def _option(option: Option) -> dict[str, Any]:
    common = {"type": _TEXT, "name": option.name, "description": option.description}
    if option.numbers:
        return common | {"type": _INTEGER, "min_value": option.numbers[0], "max_value": option.numbers[-1]}
    return common | {"choices": [{"name": str(choice), "value": str(choice)} for choice in option.choices]}


def _essence(commands: Iterable[Any]) -> list[Any]:
    """Without what Discord adds, such as IDs, and what it leaves out, which is every empty value."""

    def stripped(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: stripped(value[key]) for key in _COMPARED if value.get(key)}
        return [*map(stripped, value)] if isinstance(value, list) else value

    return sorted(map(stripped, commands), key=lambda command: command["name"])
