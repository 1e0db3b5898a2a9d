"""Parses a typed line, or a slash command's fields, into an `Invocation`. Nothing is parsed again after that."""

import re
from collections.abc import Mapping

import regex
from msgspec import Struct, field

from bot.errors import Refusal
from bot.framework.arguments.options import OPTIONS, Options, parse_options, take_options, take_outer_options
from bot.framework.arguments.splitting import split_at_keywords, split_confirm
from bot.framework.declaration import Declaration, Declarations, Suggest
from bot.records import well_formed

MAX_COMMAND_CHARS = 4000

_QUOTES = str.maketrans("“”„‘’", '"""\'\'')
# Matched from the end: a forward search would try every start, in time that grows with the square of the text.
_COURTESY = regex.compile(r"(?ri)(?:(?:^|(?<!about)(?<!abt),? )(?:please|pls|plz|thanks|thx|for me)[.!]*)+$")
_NAME = re.compile(r"(tell me|opt[ -](?:in|out)|[a-z]+)(?:[?,:]? |[?？!.]*$)", re.IGNORECASE)


class Invocation(Struct, frozen=True, omit_defaults=True):
    """A command and its arguments, however they were given: typed, by slash command, by button or by schedule."""

    name: str
    values: dict[str, str] = field(default_factory=dict)  # by parameter
    options: Options = Options()
    confirmed: bool = False
    unprompted: bool = False  # nobody asked, so it had better be refused than answered badly
    doubtful: bool = False  # it may have been meant as chat, so the asker is asked first
    mistake: str = ""  # why the arguments are unusable; it is told under the same rules as any other reply


def strip_prefix(content: str, prefix: str) -> str | None:
    """Return what follows the prefix, or None if the content does not start with it."""
    content = content.lstrip()
    return content[len(prefix) :] if prefix and content[: len(prefix)].lower() == prefix.lower() else None


def strip_question_mark(text: str) -> str:
    return text.rstrip("?？ ")


def strip_courtesy(text: str) -> str:
    """Take a final `please` or the like off a name or a topic, unless it is the topic."""
    courtesy = _COURTESY.match(text)
    return text[: courtesy.start()] if courtesy else text


def find_command(line: str, commands: Declarations) -> tuple[Declaration, str] | None:
    """Find the command that a line without its prefix names, and the text after the name."""
    line = _normalise(line)
    match = _NAME.match(line)
    name, text = (re.sub("[ -]", "", match[1].lower()), line[match.end() :]) if match else ("", "")
    for command in commands.values():
        if name == command.name or name in command.aliases:
            return command, f"{command.aliases.get(name, '')} {text}".strip()
    return None


def parse_line(line: str, commands: Declarations) -> Invocation | None:
    """Parse a line without its prefix. Case, spare spaces, curly quotes and a final `?` make no difference."""
    if not (found := find_command(line, commands)):
        return None
    command, text = found
    try:
        _check_length(text)
        take = take_outer_options if command.free_text else take_options
        text, options = take(_trim(command, text), command.options)
    except Refusal as mistake:
        return Invocation(command.name, mistake=str(mistake))
    text, confirmed = split_confirm(_trim(command, text)) if command.takes_confirm else (_trim(command, text), False)
    if any(isinstance(parameter.suggest, Suggest) for parameter in command.parameters):
        text = strip_courtesy(text)
    values = command.split(text) if command.split else split_at_keywords(text, command.parameters)
    return _build(command, [*values.items(), *options], confirmed, commands)


def parse_fields(command: Declaration, fields: Mapping[str, object], commands: Declarations) -> Invocation:
    """Parse a slash command. Each value stays in its own field, whatever it looks like."""
    given, confirmed = [], False
    for name, value in fields.items():
        text = _normalise(str(value))
        if name not in command.options:
            text = _trim(command, text)
            text, has_confirm = split_confirm(text) if command.takes_confirm else (text, False)
            confirmed |= has_confirm
        given.append((name, text))
    return _build(command, given, confirmed, commands)


def _build(command: Declaration, given: list[tuple[str, str]], confirmed: bool, commands: Declarations) -> Invocation:
    """Sort named texts into values and options, and choose the subcommand that they call for, if any."""
    values = {name: text for name, text in given if text and name not in command.options}
    try:
        _check_length("".join(values.values()))
        options = parse_options((OPTIONS[name], text) for name, text in given if name in command.options)
    except Refusal as mistake:
        return Invocation(command.name, mistake=str(mistake))
    if command.parameters and list(values) == [command.parameters[0].name]:
        (text,) = values.values()
        for other in commands.values():
            if other.pattern and other.top_name == command.name and (match := other.pattern.fullmatch(text)):
                return Invocation(other.name, match.groupdict(""), options)
    return Invocation(command.name, values, options, confirmed)


def _normalise(text: str) -> str:
    return " ".join(well_formed(text).translate(_QUOTES).split())


def _trim(command: Declaration, text: str) -> str:
    return text if command.literal else strip_question_mark(text)


def _check_length(text: str) -> None:
    if len(text) > MAX_COMMAND_CHARS:
        raise Refusal(f"A command can have at most {MAX_COMMAND_CHARS:,} characters.")
