"""What the critic reads, and what it says."""

from typing import NamedTuple


class JoinedText(NamedTuple):
    """A text in parts: the stretches of a remix, or a prompt and its answer."""

    whole: str
    joins: tuple[int, ...] = ()  # the character at which each part but the first begins


class Verdict(NamedTuple):
    """The log-odds of each thing that a reader might say of a text."""

    soundness: float  # it parses as one utterance
    humour: float  # it raises a smile
    sensitivity: float  # it is about sex, violence, or people of some gender, race or faith
    relevance: float  # its second part answers its first
