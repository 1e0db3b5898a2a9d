"""The slash commands, as Discord wants them described, from the commands' declarations."""

import logging
from collections.abc import Iterable
from typing import Any

import discord

from bot.framework.arguments.options import OPTIONS, Option
from bot.framework.declaration import Access, Declaration, Parameter

MIMIC_MENU, SOURCES_MENU = "Mimic", "Sources"
# In servers that the bot has joined: by default, people could also take the commands elsewhere with them.
_IN_SERVERS = {"contexts": [0], "integration_types": [0]}
_TEXT, _INTEGER = discord.AppCommandOptionType.string.value, discord.AppCommandOptionType.integer.value
_COMPARED = (
    *("type", "name", "description", "options", "default_member_permissions", *_IN_SERVERS),
    *("required", "autocomplete", "choices", "value", "min_value", "max_value"),
)

log = logging.getLogger(__name__)


def describe_all(commands: Iterable[Declaration]) -> list[dict[str, Any]]:
    """Describe the slash commands, and the entries in the menus of a member and of a message."""
    menus = {MIMIC_MENU: discord.AppCommandType.user, SOURCES_MENU: discord.AppCommandType.message}
    entries = ({"type": kind.value, "name": name, **_IN_SERVERS} for name, kind in menus.items())
    return [*map(_describe_command, commands), *entries]


async def sync(client: discord.Client, commands: Iterable[Declaration]) -> None:
    """Register the commands, but only when they differ: Discord allows few changes a day."""
    wanted, application = describe_all(commands), client.application_id or 0
    try:
        if _strip_extras(await client.http.get_global_commands(application)) == _strip_extras(wanted):
            return
    except discord.HTTPException as error:
        log.warning("Could not list the slash commands (HTTP %d), so they are sent again.", error.status)
    try:
        await client.http.bulk_upsert_global_commands(application, wanted)
    except discord.HTTPException as error:
        log.warning("Discord refused the slash commands (HTTP %d). Typed commands still work.", error.status)


def _describe_command(command: Declaration) -> dict[str, Any]:
    managers = str(discord.Permissions(manage_guild=True).value)
    return {
        "type": discord.AppCommandType.chat_input.value,
        "name": command.name,
        "description": command.summary,
        "options": [
            *map(_describe_parameter, command.parameters),
            *(_describe_option(OPTIONS[name]) for name in command.options),
        ],
        # Discord can require all of several permissions, but not either of two.
        "default_member_permissions": managers
        if command.access is Access.MANAGER and not command.for_moderators
        else None,
        **_IN_SERVERS,
    }


def _describe_parameter(parameter: Parameter) -> dict[str, Any]:
    details = {"required": parameter.required, "autocomplete": bool(parameter.suggest)}
    return {"type": _TEXT, "name": parameter.name, "description": parameter.description, **details}


def _describe_option(option: Option) -> dict[str, Any]:
    common = {"type": _TEXT, "name": option.name, "description": option.description}
    if option.numbers and not option.takes_range:
        return common | {"type": _INTEGER, "min_value": option.numbers[0], "max_value": option.numbers[-1]}
    return common | {"choices": [{"name": str(choice), "value": str(choice)} for choice in option.choices]}


def _strip_extras(commands: Iterable[Any]) -> list[Any]:
    """Remove what Discord adds, such as IDs, and what it leaves out, which is every empty value."""

    def strip(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: strip(value[key]) for key in _COMPARED if value.get(key)}
        return [*map(strip, value)] if isinstance(value, list) else value

    return sorted(map(strip, commands), key=lambda command: command["name"])
