"""Writes other platforms' formatting as Discord's."""

import re

_CODE_OR_STYLE = re.compile(
    r"```.+?```|`[^`\n]+`|https?://\S+|(?<![\w*~])([*~])(?=\S)([^*~\n]+)(?<=\S)\1(?![\w*~])", re.DOTALL
)
_WORDS_OF_LINE = re.compile(r"\S(?:.*\S)?")
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")

# Stands where code was taken out. The tokeniser reads a code block as a cut, and joins no words across it.
OMISSION = "```…```"


def drop_colours(text: str) -> str:
    """Drop the colour codes of a log that was saved from a terminal."""
    return _COLOUR.sub("", text) if "\x1b" in text else text


def spoiler(text: str) -> str:
    """Hide text. Its own bars are replaced, as they could close the spoiler early."""
    return "||" + text.replace("|", "¦") + "||" if text.strip() else text


def inline_code(text: str) -> str:
    if "\n" in text or "``" in text:
        return code_block(text)
    if "`" in text:
        return f"`` {text} ``"
    return f"`{text}`" if text.strip() else text


def code_block(text: str) -> str:
    return "```\n" + text.strip("\n").replace("```", "`\u200b`\u200b`") + "\n```" if text.strip() else text


def styled(mark: str, text: str) -> str:
    """Put a mark around the words of each line, since Discord's have to touch them."""
    return _WORDS_OF_LINE.sub(lambda words: mark + words[0] + mark, text)


def quote(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.strip("\n").split("\n")) if text.strip() else text


def double_marks(text: str) -> str:
    """Double the marks of *bold* and ~struck~, which Slack and WhatsApp write with one."""
    return _CODE_OR_STYLE.sub(r"\1\g<0>\1", text) if "*" in text or "~" in text else text
