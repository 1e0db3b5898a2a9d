"""`!help`, and the command reference in the docs, both from the declarations."""

from bot.errors import Refusal
from bot.framework.arguments.options import OPTIONS, Option, format_option_names
from bot.framework.arguments.parsing import find_command
from bot.framework.command import Command
from bot.framework.declaration import Access, Declarations, Parameter, Suggest, list_top_level
from bot.framework.reply import Reply
from bot.framework.request import Request

_GROUPS = {
    "Remixes": (Access.REMIX, Access.MEMBER),
    "Your data and help": (Access.ESSENTIAL,),
    "Managers": (Access.MANAGER,),
}
_TO_TRY = {
    "mimic me": "An imitation of you, or of anyone you name",
    "tellme about coffee": "A remix of any topic",
    "ramble": "A remix of anything at all",
    "convo @a @b": "A made-up exchange",
    "quiz": "Guess who, or real or remix",
}


async def help_(request: Request) -> Reply:
    """Explain a command or the options, or list the commands that the asker may give."""
    commands, typed = request.commands, request.format_command
    name = request.strip_prefix(request.get("command")).lower()
    name = "" if name == "me" else name
    options = [one for one in OPTIONS.values() if name.rstrip(":") in ("options", one.name)]
    if options and name not in commands:
        return Reply("\n".join(f"{one.format_example()} — {_describe(one)}" for one in options))
    if found := find_command(name, commands):
        command, _ = found
        lines = [
            f"**{command.summary}**",
            *(f"{typed(use)} — {result}" for use, result in command.usage.items()),
        ]
        if command.aliases:
            lines.append(f"Also {' and '.join(map(typed, command.aliases))}.")
        if command.options:
            lines.append(f"Options: {format_option_names(command.options)}; see {typed('help options')}.")
        return Reply("\n".join(lines))
    if name:
        raise Refusal(f"I have no such command. {typed('help')} lists them.")
    lines = ["I remix what this server has said. **Try these:**"]
    lines += [f"{typed(example)} — {result}" for example, result in _TO_TRY.items()]
    tried = {example.split()[0] for example in _TO_TRY}
    for title, kinds in _GROUPS.items():
        group = [one for one in list_top_level(commands) if one.access in kinds and one.name not in tried]
        if listed := [one for one in group if one.access is not Access.MANAGER or request.asker.may_manage(one)]:
            lines += [f"**{title}:**", *(f"{typed(one.name)} — {one.summary}" for one in listed)]
    note = f"{typed('help mimic')} gives examples for one command, and {typed('help options')} the options."
    return Reply("\n".join(lines), note=note)


def write_reference(commands: Declarations) -> str:
    """Write the generated part of docs/commands.md."""
    lines: list[str] = []
    for title, kinds in _GROUPS.items():
        lines += ["", f"## {title}"]
        for command in (command for command in list_top_level(commands) if command.access in kinds):
            lines += ["", f"### {command.name}", "", f"{command.summary}.", ""]
            lines += [f"- `!{use}`: {result}" for use, result in command.usage.items()]
            if command.aliases:
                lines += ["", f"Also {' and '.join(f'`!{alias}`' for alias in command.aliases)}."]
            if command.for_moderators:
                lines += ["", "Manage Messages is enough."]
            if command.options:
                lines += ["", f"Options: {format_option_names(command.options)}"]
    lines += ["", "## Options", "", "| Example | Meaning |", "|---|---|"]
    lines += [f"| {option.format_example()} | {_describe(option)} |" for option in OPTIONS.values()]
    return "\n".join(lines) + "\n"


def _describe(option: Option) -> str:
    if option.numbers:
        return f"{option.description} ({option.numbers[0]} to {option.numbers[-1]:,})"
    return f"{option.description} ({', '.join(option.choices)})" if option.choices else option.description


COMMANDS = (
    Command(
        "help",
        "How to use the bot",
        {
            "help": "The list of commands",
            "help mimic": "Examples for one; `help options` explains the options",
        },
        help_,
        access=Access.ESSENTIAL,
        parameters=(Parameter("command", "The command to explain", suggest=Suggest.COMMANDS),),
    ),
)
