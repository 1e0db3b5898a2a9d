"""The state of a server's quiz rounds. It is changed on the event loop only, and holds no message text."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import regex
from cachetools import LRUCache

from bot.archive.tables.people import PersonKey
from bot.framework.arguments.parsing import Invocation
from bot.framework.formatting import strip_markdown
from bot.games.questions import Question
from bot.records import Person
from bot.remix.result import Stretch
from bot.text.kinds import FUNCTION_WORDS, word_kind
from bot.text.mentions import MentionKind, parse_id
from bot.text.tokens import fold

_MOST_KEPT = 200
_LONGEST_REMARK = 6  # words, as in "that has to be Ada lol"
_WORD = regex.compile(r"<@!?\d+>|\w+")
_DENIAL = regex.compile(r"\b(?:not|no|never|nah|cannot|who|why|how|what|(?:is|ai|ca|do|was)nt)\b|n['’]t\b")
_REAL_OR_REMIX = (("yes", "y", "yeah", "yep", "true"), ("no", "n", "nah", "nope", "false", "fake", "bot"))


class Pick(NamedTuple):
    """What a player has guessed."""

    player: Person
    choice: int
    at_ms: int


@dataclass(eq=False)
class Round:
    """One question, and the guesses so far."""

    question: Question
    choices: list[str]  # as they are shown
    trace: tuple[Stretch, ...]
    channel_id: int
    starter: Person
    started_by: Invocation
    closes_at_seconds: float  # Unix time
    number: int = 0
    post_id: int | None = None
    is_open: bool = True
    picks: dict[PersonKey, Pick] = field(default_factory=dict)
    on_change: Callable[[], None] = lambda: None  # has its post updated
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)  # no guess comes in while it is being scored

    def watch(self, post_id: int, on_change: Callable[[], None]) -> None:
        """Note the round's post, which may be out of date already."""
        self.post_id, self.on_change = post_id, on_change
        if self.picks or not self.is_open:
            on_change()

    def find_choice(self, text: str) -> int | None:
        """Find the one choice that a text names: by number, or by mention or name, alone or in a short remark."""
        people, wanted = self.question.people, _simplify(text)
        names = [_simplify(strip_markdown(choice)) for choice in self.choices]
        words = _split_words(wanted)
        # A player has only one guess, so "not Ada" and a long reply are not taken for it.
        remark = words if len(words) <= _LONGEST_REMARK and not _DENIAL.search(wanted) else []
        mentioned = {parse_id(word, MentionKind.USER) for word in remark}
        name_words = [_split_words(name) for name in names]
        ways = (
            [wanted == str(number) for number in range(1, len(names) + 1)],
            [wanted == name for name in names],
            [bool(words) and words == own[: len(words)] for own in name_words],
            [] if people else [wanted in answers for answers in _REAL_OR_REMIX],
            [(person.id or 0) in mentioned for person in people],
            [any(map(_is_namelike, set(own[:1]).intersection(remark))) for own in name_words],
        )
        return next((matches.index(True) for matches in ways if sum(matches) == 1), None)


class Rounds:
    """A server's latest rounds, open and finished."""

    def __init__(self) -> None:
        self._by_number: LRUCache[int, Round] = LRUCache(_MOST_KEPT)
        self._numbers = count(1)

    def add(self, round_: Round) -> None:
        round_.number = next(self._numbers)
        self._by_number[round_.number] = round_

    def get(self, number: int) -> Round | None:
        return self._by_number.get(number)

    def find_posted(self, message_id: int | None) -> Round | None:
        return next((one for one in self._by_number.values() if message_id and one.post_id == message_id), None)

    def list_open(self, channel_id: int) -> list[Round]:
        """List a channel's open rounds, the latest first. Any whose post never went out come last."""
        found = [one for one in self._by_number.values() if one.is_open and one.channel_id == channel_id]
        return sorted(found, key=lambda one: (one.post_id is not None, one.number), reverse=True)

    def parse_reply(self, replied_to: int | None, text: str) -> Invocation | None:
        """Read a reply to a round's post as a guess, if it names one of the choices."""
        if (round_ := self.find_posted(replied_to)) and round_.find_choice(text) is not None:
            return Invocation("quiz guess", {"choice": text, "round": str(round_.number)})
        return None

    def call_off(self, round_: Round | None) -> None:
        """End a round without an answer or points."""
        if round_ and self._by_number.pop(round_.number, None):
            round_.is_open = False
            round_.on_change()

    def end_early(self) -> None:
        """Have every open round revealed now."""
        for round_ in self._by_number.values():
            if round_.is_open:
                round_.closes_at_seconds = 0
                round_.on_change()

    def clear(self) -> None:
        """Call every round off."""
        for round_ in list(self._by_number.values()):
            self.call_off(round_)


def _simplify(name: str) -> str:
    return " ".join(fold(name).strip(' @"?!.').split())


def _split_words(text: str) -> list[str]:
    return _WORD.findall(text)


def _is_namelike(word: str) -> bool:
    """Whether a word in a remark can be taken for a name, as the first of "The Doctor" cannot."""
    return word_kind(word) not in FUNCTION_WORDS
