"""What to ask about: topics and users, drawn at random by how many messages they have."""

import random
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from benchmarks.support.corpus import Message
from benchmarks.support.words import split_words, strip_code_and_links

FEWEST_USER_WORDS = 150
# After `!mimic`, these are not read as names.
_KEYWORDS = {"me", "on", "off", "about"}

Kind = Literal["topic", "user", "ramble"]


@dataclass(frozen=True)
class Request:
    """A request for a remix on a topic, of a user or of anything, which any system can be given."""

    kind: Kind
    subject: str = ""
    paragraphs: int = 0

    @property
    def topic(self) -> str | None:
        """The word that the reply must contain, if any."""
        return self.subject if self.kind == "topic" else None

    @property
    def line(self) -> str:
        """The request as a ramblebot command."""
        if self.kind == "ramble":
            return "!ramble"
        if self.paragraphs:
            return f"!process {self.subject} paragraphs:{self.paragraphs}"
        return f"!tellme about {self.subject}" if self.topic else f"!mimic {self.subject}"


Replier = Callable[[Request], str | None]


@dataclass(frozen=True)
class CountRange:
    """The topics, or the users, that have between `fewest` and `most` messages."""

    kind: Kind
    fewest: int
    most: int | None = None

    def __contains__(self, messages: int) -> bool:
        return self.fewest <= messages and (self.most is None or messages <= self.most)

    def __str__(self) -> str:
        span = f"{self.fewest:,}-{self.most:,}" if self.most else f"{self.fewest:,} or more"
        return f"{'Topic in' if self.kind == 'topic' else 'User with'} {span} messages"


class MessageCounts:
    """Counts the messages of each user, and of each word of letters outside code and links."""

    def __init__(self, messages: Iterable[Message], split: Callable[[str], list[str]] = split_words) -> None:
        topics, users, user_words = Counter[str](), Counter[str](), Counter[str]()
        for message in messages:
            said = split(strip_code_and_links(message.content))
            topics.update(set(said))
            users[message.author] += 1
            user_words[message.author] += len(said)
        self.by_kind: dict[Kind, dict[str, int]] = {
            "topic": {word: count for word, count in topics.items() if not any(map(str.isdigit, word))},
            "user": {
                user: count
                for user, count in users.items()
                if user_words[user] >= FEWEST_USER_WORDS and user.casefold() not in _KEYWORDS
            },
        }

    def draw_distinct(self, count_range: CountRange, most: int, rng: random.Random) -> list[Request]:
        """Draw requests with no subject twice, so there may be fewer than asked for."""
        pool = sorted(subject for subject, count in self.by_kind[count_range.kind].items() if count in count_range)
        return [Request(count_range.kind, subject) for subject in rng.sample(pool, min(most, len(pool)))]

    def draw(self, count_range: CountRange, count: int, rng: random.Random) -> list[Request]:
        """Draw `count` requests. Subjects come round again where the range has too few."""
        return (self.draw_distinct(count_range, count, rng) * count)[:count]
