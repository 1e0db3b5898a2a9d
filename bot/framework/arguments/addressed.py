"""Tells a command from chat, in what follows a mention of the bot.

Many commands are everyday words: `@bot help me pick a laptop`, `@bot names are hard`. So the text after the name
has to fit. It does if it opens as an argument would: with a keyword, a suggested value, a mention, a number or a
quote. It does not if it reads as a sentence. A few bare words, as in `block party`, fit a command that only
answers; one that changes something asks first.
"""

import re

from msgspec.structs import replace

from bot.framework.arguments.parsing import Invocation, find_command, parse_line
from bot.framework.declaration import Access, Declaration, Declarations, Suggest
from bot.text.kinds import FUNCTION_WORDS, word_kind

_MOST_BARE_WORDS = 5
_POLITE_OPENING = re.compile(r"\s*(?:(?:can|could|would|will) (?:you|u) )?(?:(?:please|pls),? )?", re.IGNORECASE)
_ASKS_FOR_HELP = re.compile(
    r"(?:what (?:can|do) (?:you|u) do|how do (?:you work|i use you)|(?:what are your )?commands|help me)[?!.\s]*",
    re.IGNORECASE,
)
_LIKE_AN_ARGUMENT = re.compile(r"""[<@#\["\d]|\S*[*:]|(?:me|my|myself)\W*(?:$|please|pls|thanks|write|about)""", re.I)
_JOINTS = ("and", "me")
_NOT_NAMES = ("me", "them", "him", "us", "yourself", "everything", "all")


def parse_addressed(line: str, commands: Declarations, may_manage: bool) -> Invocation | None:
    """Parse what follows a mention as a command, or return None if it is talk."""
    if _ASKS_FOR_HELP.fullmatch(line.strip()):
        return Invocation("help")
    request = _POLITE_OPENING.sub("", line, count=1)
    invocation, found = parse_line(request, commands), find_command(request, commands)
    if not (invocation and found):
        return None
    command, text = found
    text = text.strip("?!. ")
    if invocation.confirmed or invocation.name != command.name or not text or _opens_as_an_argument(text, command):
        return invocation
    opening = [one for number, one in enumerate(command.parameters) if not (number and one.keywords)]
    if not opening or _reads_as_a_sentence(" ".join(invocation.values.get(one.name, "") for one in opening)):
        return None
    if command.access is not Access.MANAGER and not command.takes_confirm:
        return (
            None if isinstance(command.parameters[0].suggest, tuple) and command.parameters[0].suggest else invocation
        )
    if not may_manage or line.rstrip().endswith("?"):
        return None
    return replace(invocation, doubtful=not command.takes_confirm)  # or else it has a question of its own


def _opens_as_an_argument(text: str, command: Declaration) -> bool:
    if command.any_words or command.free_text:
        return True
    keywords = [keyword for parameter in command.parameters for keyword in parameter.keywords]
    suggested = command.parameters[0].suggest if command.parameters else ()
    values = [] if isinstance(suggested, Suggest) else [value.split()[0] for value in suggested]
    is_listed = any(f"{text.lower()} ".startswith(f"{opening} ") for opening in (*keywords, *values))
    return is_listed or bool(_LIKE_AN_ARGUMENT.match(text))


def _reads_as_a_sentence(text: str) -> bool:
    """Whether what precedes any keyword is too long, or has too much grammar in it, to be names or a topic."""
    words = text.lower().split()
    has_grammar = any(word not in _JOINTS and word_kind(word) in FUNCTION_WORDS for word in words)
    return (
        len(words) > _MOST_BARE_WORDS
        or has_grammar
        or (len(words) > 1 and words[0] in _NOT_NAMES and words[1] != "and")
    )
