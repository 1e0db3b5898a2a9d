"""Tells a command from chat, in what follows a mention of the bot.

Many commands are everyday words: `@bot help me pick a laptop`, `@bot names are hard`. So the text after the name is
rated. Mentions, quotes and the command's own keywords are clear, and a sentence is talk. A few bare words, as in
`block party`, will do for a command that only answers; one that changes something asks first.
"""

import re
from enum import IntEnum, auto

from msgspec.structs import replace

from bot.framework.arguments.options import OPTIONS
from bot.framework.arguments.parsing import Invocation, find_command, parse_line, strip_courtesy
from bot.framework.declaration import Access, Declaration, Declarations, Parameter, Suggest
from bot.text.kinds import FUNCTION_WORDS, word_kind

_MOST_BARE_WORDS = 5
_POLITE_OPENING = re.compile(r"\s*(?:(?:can|could|would|will) (?:you|u) )?(?:(?:please|pls),? )?", re.IGNORECASE)
_ASKS_FOR_HELP = re.compile(
    r"(?:what (?:can|do) (?:you|u) do|how do (?:you work|i use you)|(?:what are your )?commands|help me)[?!.\s]*",
    re.IGNORECASE,
)
_MARKED = re.compile(r"""<[@#][!&]?\d+>|[@#]\S+|"[^"]*"|\[.*\]|\S*\*\S*|nick:.+|\band\b|[,&]""", re.IGNORECASE)
_ONESELF = re.compile(r"(?:me|myself|my)(?: write-?ups?)?", re.IGNORECASE)
_POINTING = {"me", "them", "him", "us", "yourself", "everything", "all", "more", "now"}  # at nothing that is stored


class _Fit(IntEnum):
    SENTENCE = auto()
    BARE_WORDS = auto()
    CLEAR = auto()


def parse_addressed(line: str, commands: Declarations, may_manage: bool) -> Invocation | None:
    """Parse what follows a mention as a command, or return None if it is talk."""
    if _ASKS_FOR_HELP.fullmatch(line.strip()):
        return Invocation("help")
    request = _POLITE_OPENING.sub("", line, count=1)
    invocation, found = parse_line(request, commands), find_command(request, commands)
    if not (invocation and found):
        return None
    command, text = found
    if invocation.confirmed or invocation.mistake or invocation.name != command.name:
        return invocation
    fit = _rate(command, invocation, strip_courtesy(text.rstrip("?!. ")), commands)
    changes_something, is_question = command.access is Access.MANAGER or command.private, line.rstrip().endswith("?")
    if fit is _Fit.SENTENCE or not changes_something:
        return None if fit is _Fit.SENTENCE else invocation
    if fit is _Fit.BARE_WORDS and (is_question or not may_manage):
        return None
    is_doubtful = fit is _Fit.BARE_WORDS or is_question
    return replace(invocation, doubtful=is_doubtful and not command.takes_confirm)  # which asks anyway


def _rate(command: Declaration, invocation: Invocation, text: str, commands: Declarations) -> _Fit:
    """Rate a command by its worst value. After a suggested word, as in `set prefix`, anything may follow."""
    if command.any_words or command.free_text or not text:
        return _Fit.CLEAR
    if not command.parameters:
        return _Fit.SENTENCE
    suggested = command.parameters[0].suggest
    if isinstance(suggested, tuple) and text.lower().split()[0] in [value.split()[0] for value in suggested]:
        return _Fit.CLEAR
    given = [(one, invocation.values[one.name]) for one in command.parameters if one.name in invocation.values]
    return min((_rate_value(command, one, value, text, commands) for one, value in given), default=_Fit.CLEAR)


def _rate_value(command: Declaration, parameter: Parameter, value: str, text: str, commands: Declarations) -> _Fit:
    value = strip_courtesy(value.rstrip("?!. ")).lower()
    words, is_managing = _MARKED.sub(" ", value).split(), command.access is Access.MANAGER
    has_choices = isinstance(parameter.suggest, tuple) and bool(parameter.suggest)
    is_introduced = any(f" {keyword} " in f" {text.lower()} " for keyword in parameter.keywords)
    if not words or (has_choices and value[0].isdigit()):
        return _Fit.CLEAR
    if _ONESELF.fullmatch(value) and not is_managing:
        return _Fit.CLEAR if is_introduced or parameter.suggest is not Suggest.TOPICS else _Fit.SENTENCE
    if parameter.suggest is Suggest.COMMANDS:
        is_known = find_command(value.lstrip("!/"), commands) or value.rstrip(":") in ("options", *OPTIONS)
        return _Fit.CLEAR if is_known else _Fit.SENTENCE
    grammar = [word in _POINTING or word_kind(word) in FUNCTION_WORDS for word in words]
    if is_introduced and not is_managing:
        return _Fit.SENTENCE if all(grammar) else _Fit.CLEAR
    is_sentence = any(grammar) or len(words) > _MOST_BARE_WORDS or (has_choices and not is_managing)
    return _Fit.SENTENCE if is_sentence else _Fit.BARE_WORDS
