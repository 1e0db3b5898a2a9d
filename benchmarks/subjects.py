"""What to ask about: topics and users, drawn at random by how many messages they have."""

import random
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from benchmarks.corpus import Message
from benchmarks.words import prose, words

FEWEST_USER_WORDS = 150
# After `!mimic`, these are not read as names.
_KEYWORDS = {"me", "on", "off", "about"}

Kind = Literal["topic", "user"]


@dataclass(frozen=True)
class Request:
    kind: Kind
    subject: str
    paragraphs: int = 0

    @property
    def topic(self) -> str | None:
        return self.subject if self.kind == "topic" else None

    @property
    def line(self) -> str:
        if self.paragraphs:
            return f"!process {self.subject} paragraphs:{self.paragraphs}"
        return f"!tellme about {self.subject}" if self.topic else f"!mimic {self.subject}"


Replier = Callable[[Request], str | None]


@dataclass(frozen=True)
class Band:
    kind: Kind
    fewest: int
    most: int | None = None

    def __contains__(self, messages: int) -> bool:
        return self.fewest <= messages and (self.most is None or messages <= self.most)

    def __str__(self) -> str:
        span = f"{self.fewest:,}-{self.most:,}" if self.most else f"{self.fewest:,} or more"
        return f"{'Topic in' if self.kind == 'topic' else 'User with'} {span} messages"


class Census:
    """Counts the messages of each user, and of each word of letters outside code and links."""

    def __init__(self, messages: Iterable[Message], split: Callable[[str], list[str]] = words) -> None:
        topics, users, user_words = Counter[str](), Counter[str](), Counter[str]()
        for message in messages:
            said = split(prose(message.content))
            topics.update(set(said))
            users[message.author] += 1
            user_words[message.author] += len(said)
        self.counts: dict[Kind, dict[str, int]] = {
            "topic": {word: count for word, count in topics.items() if not any(map(str.isdigit, word))},
            "user": {
                user: count
                for user, count in users.items()
                if user_words[user] >= FEWEST_USER_WORDS and user.casefold() not in _KEYWORDS
            },
        }

    def distinct(self, band: Band, most: int, rng: random.Random) -> list[Request]:
        """No subject twice, so there may be fewer than asked for."""
        pool = sorted(subject for subject, count in self.counts[band.kind].items() if count in band)
        return [Request(band.kind, subject) for subject in rng.sample(pool, min(most, len(pool)))]

    def draw(self, band: Band, count: int, rng: random.Random) -> list[Request]:
        """Subjects come round again where the band has too few."""
        return (self.distinct(band, count, rng) * count)[:count]
