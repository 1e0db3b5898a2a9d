"""Split text as the benchmarks count it, with nothing taken from the bot's tokeniser."""

import re

SHORT_WORDS = 6  # A text of this many words or fewer is short.

_WORD = re.compile(r"[^\W_]+")
_SENTENCE_END = re.compile(r"[\r\n]|(?<=[.!?]) ")
CODE = re.compile(r"```.*?```|``[^`]+``|`[^`]+`", re.DOTALL)
_LINK = re.compile(r"\b(?:[a-z]{2,8}://|www\.)\S+", re.IGNORECASE)


def split_words(text: str) -> list[str]:
    """Split text into lower-case runs of letters and digits."""
    return [word.casefold() for word in _WORD.findall(text)]


def is_long(text: str) -> bool:
    """Tell whether a text has more than six words."""
    return len(split_words(text)) > SHORT_WORDS


def split_sentences(text: str) -> list[str]:
    """Split text at line breaks and after closing punctuation."""
    return _SENTENCE_END.split(text)


def strip_code_and_links(text: str) -> str:
    """Return the text outside code and links."""
    return _LINK.sub(" ", CODE.sub(" ", text))
