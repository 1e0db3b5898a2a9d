"""Check that brackets, quotes and markdown are balanced."""

import re

from benchmarks.support.words import CODE

_CLOSER_OF = {"(": ")", "[": "]", "{": "}", "“": "”", "«": "»", "（": "）", "「": "」"}
_ESCAPED = re.compile(r"\\[*_~|`]")
_EMOTICON = re.compile(
    r"""
      [:;=] ['’]? [-^o]? (?: \)+ | \(+ ) (?![\w"$])       # :)  ;-(  :)))
    | (?<!\S) [:;=] -? [\[\]{}] (?!\w)                    # :]
    | (?<!\S) (?: [()] -? [:;=] | [8B] -\) ) (?!\S)       # (:  8-)
    """,
    re.VERBOSE,
)
_ALWAYS_PAIRED = ('"', "**", "~~", "||")
# These also end words (users', nick_, lib*), so only one that opens a span needs a partner.
_SPAN_OPENER = re.compile(r"""(?<![^\s(\["])(['‘*]|__?)(?=[^\W_])(?!(?:em|til|cause|tis|\d\ds?)\b)""")


def is_balanced(text: str) -> bool:
    """Tell whether everything that the text opens is closed, emoticons and code aside."""
    text = _EMOTICON.sub(" ", CODE.sub("code", _ESCAPED.sub("", text)))
    return (
        "`" not in text
        and all(text.count(mark) % 2 == 0 for mark in _ALWAYS_PAIRED)
        and _brackets_nest(text)
        and _spans_close(text)
    )


def _brackets_nest(text: str) -> bool:
    awaited = []
    for character in text:
        if character in _CLOSER_OF:
            awaited.append(_CLOSER_OF[character])
        elif character in _CLOSER_OF.values() and (not awaited or awaited.pop() != character):
            return False
    return not awaited


def _spans_close(text: str) -> bool:
    position = 0
    while opener := _SPAN_OPENER.search(text, position):
        mark = re.escape(opener[1].replace("‘", "’"))
        closer = re.compile(rf"(?<=\S){mark}(?!\w)").search(text, opener.end())
        if not closer:
            return False
        position = closer.end()
    return True
