"""Words and sentences as the judge sees them, with nothing taken from the bot's tokeniser."""

import re

_WORD = re.compile(r"[^\W_]+")
_SENTENCE_END = re.compile(r"[\r\n]|(?<=[.!?]) ")
CODE = re.compile(r"```.*?```|``[^`]+``|`[^`]+`", re.DOTALL)
_LINK = re.compile(r"\b(?:[a-z]{2,8}://|www\.)\S+", re.IGNORECASE)


def words(text: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(text)]


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def prose(text: str) -> str:
    """The text outside code and links."""
    return _LINK.sub(" ", CODE.sub(" ", text))
