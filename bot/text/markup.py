"""Reduces a message to the prose in it: no spoilers, code blocks, quotations, logs or commands."""

import re

from bot.text.filters.secrets import GAP, cut_phone_numbers, cut_phrased_secrets

LINE_BREAK = "\x01"

_COMMAND = re.compile(
    r"""\s*(?:
    (?:!!?|;;?|[?.%&=]|[a-zA-Z]{1,2}!)[^\W\d_] | \$[a-z] | /[a-zA-Z][\w-]*+(?:\s|$)
    | [-+~>](?:p|play|[^\W\d_]++(?:\s++\S++){0,3}\s*+$)(?!\S)   # these also begin ordinary sentences
    )""",
    re.VERBOSE,
)
_SPOILER = re.compile(r"\|\|.+?\|\|", re.DOTALL)
_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_LONG_QUOTE = re.compile(r"^ {0,3}>>> .*", re.DOTALL | re.MULTILINE)
_MASKED_LINK = re.compile(r"\[([^\[\]\n]{1,200})\]\(<?\w{1,12}://[^\s)]*+\)")
_SLASH_MENTION = re.compile(r"<(/[\w -]{1,100}):\d{1,20}>|<id:[\w-]{1,20}>")
_NOT_PROSE = re.compile(
    r"""\s*+(?:
    >(?:\s|[^\W_]{2})                                         # quotation
    | [-=_*~\#+─━—]{3}[-=_*~\#+─━—\s]*+$ | [-=]{4}            # rule
    | \[?(?:\d{4}[-/]\d\d[-/]\d\d[T\ ]|[A-Z][a-z]{2}\ +\d+\ )?\d\d:\d\d:\d\d
    | \[\d\d?:\d\d[^\]]{0,6}\] | \[\s*+\d++\.\d{3,}+\]
    | \d{4}-\d\d-\d\d[T\ ]\d\d:\d\d(?:\S|\s++(?:[<\[|*-]|[A-Z]{4}|(?:\S++\ ){0,2}\S*:\s))(?<![,.?!])  # not a plan
    | \[?(?:ERROR|WARN|WARNING|INFO|DEBUG|TRACE|FATAL)[\]:] | [EW]:\s
    | Traceback\ \( | File\ "[^"]*+",\ line | at\ [\w.$<>]++\ ?\([^\s)]*:\d
    | [\w.]+(?:Error|Exception): | \$\ \w | [\w.-]++@[\w.-]++:\S*[$\#]
    | [{}] | \[\s*+[{"] | "[\w -]++"\s?:                      # JSON
    )""",
    re.VERBOSE,
)
_LINE_MARKER = re.compile(r"\s*+(?:\#{1,3}|-\#|[-*•]|\d{1,2}[.)]|\[[^\[\]]{1,40}#\d{4}\]:?)\s+")  # or a bridge's tag
# Most lines start with a plain word, which none of the patterns above accepts.
_PLAIN_START = re.compile(r"(?!at |File |Traceback )[A-Za-z][a-z']*+(?:[,:]? [^\d ]|$)(?<!^[EW]: .)")


def is_command(text: str) -> bool:
    """Whether a message is addressed to a bot, by any of the usual prefixes."""
    return _COMMAND.match(text) is not None


def prose(text: str) -> str:
    """Reduce a message to its prose, with GAP where something was cut and a spaced LINE_BREAK between lines."""
    plain = _PLAIN_START.match(text)
    if not plain and is_command(text):
        return ""
    if "||" in text:
        text = _cut_spoilers(text)
    if "```" in text:
        text = _CODE_BLOCK.sub(f" {GAP} ", text)
    if "](" in text:
        text = _MASKED_LINK.sub(r"\1", text)
    if "<" in text:
        text = _SLASH_MENTION.sub(r"\1", text)
    text = cut_phrased_secrets(text)
    if "\n" in text or not plain:
        lines = _LONG_QUOTE.sub("", text).split("\n")
        return f" {LINE_BREAK} ".join(map(_prose_line, lines))
    return cut_phone_numbers(text)


def _cut_spoilers(text: str) -> str:
    if text.count("||") % 2 == 0 and not any(mark in text for mark in ("`", "\\", "|||", "://")):
        return _SPOILER.sub(f" {GAP} ", text)
    # Code, escapes, links and odd bars change which bars pair up, so trust none of the inner ones.
    return f"{text[: text.index('||')]} {GAP} {text[text.rindex('||') + 2 :]}"


def _prose_line(line: str) -> str:
    if _NOT_PROSE.match(line):
        return ""
    line = cut_phone_numbers(line)
    marker = _LINE_MARKER.match(line)
    return line[marker.end() :] if marker else line
