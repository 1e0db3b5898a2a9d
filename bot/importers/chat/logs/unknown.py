"""Tells an unknown chat log from prose. Stored as a document, chat would have no authors to forget or opt out.

Chat repeats a header that holds a time and a name. The name may follow the time, lead it, or have its own line:

    Thu, Mar 14, 2024, 20:00:09 - wren: hello        wren (20:00): hello        14 Mar 2024 8:00 PM
                                                                                wren

So do track lists, minutes and scripture, but only in chat do names take turns.
"""

import re
from collections import Counter

from bot.importers.dates import MONTH, NUMERIC_DATE, SPELT_DATE
from bot.importers.day_periods import PERIOD
from bot.importers.markup import drop_colours

_CLOCK = (
    r"(?<![\d:])\d\d?(?:[:：h時时]\d\d(?:[:分]\d\d(?:[.,]\d+)?|分)?(?!\d)|\s?(?i:[ap]m)\b|\ ?[a-z]{1,7}\ ago\b)"
    r"|\b1\d{9}(?:\d{3}|\.\d+)?\b|\b\d{8}T\d{6}"  # Unix time, and ISO 8601 without marks
    rf"|(?:{NUMERIC_DATE}|\b\d{{4}})(?:\W{{1,3}}| klo? | kl\. )\d\d?\.\d\d(?:\.\d\d)?\b|(?<=[\[(])\d\d?\.\d\d(?=[\])])"
)
_DATE = rf"\b(?:(?=[\d.-]*(?:\d{{4}}|/))(?>{NUMERIC_DATE})|{SPELT_DATE})"
_STAMP = re.compile(
    rf"(?:(?P<clock>{_CLOCK})|{_DATE}(?!.{{0,12}}\d[:.h]\d\d))(?:\s?{PERIOD}(?!\w)| Uhr)?"
    rf"(?: ?(?:[A-Z]{{3,4}}\b(?!:)|Z|[+-]\d\d:?\d\d))?(?:,? {NUMERIC_DATE})?"
)
_HAS_DAY = re.compile(rf"{NUMERIC_DATE}|(?<!\d)(?:(?:19|20)\d\d|1\d{{9}})")
_NAME = r"(?![\w.]*\d\.\d|-*>)((?:[^\s:>\]|]{1,30} ){0,4}[^\s:>\]|]{1,30})"  # no version, no arrow
_NAME_AFTER = re.compile(rf"[\W_]{{1,8}}?{_NAME} ?(?:[:>\]|](?:\s|$|\*)|[\t：])")
_LABEL_END = re.compile(rf"{_NAME_AFTER.pattern}|[\])]: \S")  # after a time, where a message follows on its line
_NAME_ALONE = re.compile(r"\W*((?:[^\s:]{1,30} ){0,2}\S{0,29}[^\s.!?,:])(?::(?: .*)?)?")
_ENDS_HEADER = re.compile(r"[\W_]*$|[\])*_]|:\s|\s[-–—|]\s|\t|(?:,| --> )\d\d:")
_DATE_WORD = re.compile(
    rf"\b(?:{MONTH}[a-z]*|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*|\d+(?:st|nd|rd|th)|at|of|on)\b|[\W\d_年月日년월일]"
    r"|(?:上午|下午|午前|午後|오전|오후)\s?$"
)
_LEADS_TO_TIME = re.compile(r"[a-z](?<!day) [a-z]{1,6} $")  # as in "we met at", but not "Today at"
# What has a header's shape in other writing: a scene, a span of time, and a change log's signatures and labels.
_NO_HEADER = re.compile(
    r"(?:INT|EXT)\.|.{0,30}\d:\d\d(?: - | ?– ?)\d\d?:\d\d|(?!.*:(?:\s|$)).*?<[^\s<@]++@"
    r"|.{0,30}\b(?i:add(?:ed)?|fix(?:ed|es)?|changed|removed|released?|version)\b[^\s:]*:"
)
_VERSE = re.compile(r"^\D{0,30}\d+:\d\b", re.MULTILINE)  # no clock writes 1:1
_LONGEST_NAME_WORDS = 5
# Where headers are sparser than this, or each has more text, it takes names that recur.
_DENSE_LINES, _DENSE_CHARS = 3, 300
_SPARSE_LINES, _SPARSE_CHARS = 12, 1000


def looks_like_chat(text: str) -> bool:
    """Whether a text repeats a header of time and name, or most of its lines start with a time or are dated."""
    lines = [line.strip() for line in drop_colours(text).split("\n") if line.strip()]
    stamps = {n: found for n, line in enumerate(lines) if (found := _STAMP.search(line)) and not _NO_HEADER.match(line)}
    if len(_VERSE.findall(text)) * 10 > len(stamps):
        return False
    dated = {n for n, stamp in stamps.items() if stamp["clock"] and _HAS_DAY.search(lines[n], 0, stamp.end() + 12)}
    if len(dated) > 2 and len(dated) * 2 > len(lines) and len(text) <= len(dated) * _DENSE_CHARS:
        return True
    if sum(
        ":" in stamp[0] and not re.search(r"\w", lines[n][: stamp.start()]) for n, stamp in stamps.items()
    ) * 2 > len(lines):
        return True
    repeats = Counter(lines)
    names = {n: name for n, stamp in stamps.items() if (name := _find_name(stamp, lines, n, repeats))}
    labelled = {n for n in names if stamps[n]["clock"] and _LABEL_END.match(lines[n], stamps[n].end())}
    turns = sorted(Counter(names.values()).values(), reverse=True)
    speakers = len(turns)

    def fill_text(headers: int, most_lines: int, most_chars: int) -> bool:
        return len(lines) <= headers * most_lines and len(text) <= headers * most_chars

    take_turns = 1 < speakers <= len(names) * 2 / 3 and turns[1] * 4 >= min(turns[0], 8)
    if take_turns or (speakers < len(names) and len(labelled) > 1):
        return fill_text(len(names), _SPARSE_LINES, _SPARSE_CHARS)
    if len(labelled) * 2 > len(lines) and (dated or len(labelled) > 1):
        return True
    # One name by many times may be a diary's greeting, unless it shares their lines.
    sure = [n for n in dated & names.keys() if speakers > 1 or names[n] in lines[n]]
    return len(sure) > 1 and fill_text(len(sure), _DENSE_LINES * 2, _DENSE_CHARS)


def _find_name(stamp: re.Match[str], lines: list[str], index: int, repeats: Counter[str]) -> str:
    """Find the name that goes with a time, unless the time stands in a sentence."""
    lead, after = lines[index][: stamp.start()], lines[index][stamp.end() :]
    if stamp["clock"] and len(after) < 2 and (first := re.match(rf"{_NAME}: \D.* [\[(]$", lead)):
        return first[1]
    before = " ".join(_DATE_WORD.sub(" ", lead).split())
    if len(before.split()) > _LONGEST_NAME_WORDS or after.startswith("."):
        return ""
    if _LEADS_TO_TIME.search(lead) and after and not _HAS_DAY.search(lead):
        return ""
    if named := _NAME_AFTER.match(after):
        return named[1]
    if not stamp["clock"]:  # likelier a diary's heading
        return ""
    if not before and (word := re.match(r"\W+([^\W\d]\S*)", after)):
        return word[1]
    neighbours = [lines[near] for near in (index + 1, index - 1, index - 2) if 0 <= near < len(lines)]
    neighbours.sort(key=lambda line: -repeats[line])  # a short message may look like a name, but seldom recurs
    alone = next((found[1] for found in map(_NAME_ALONE.fullmatch, neighbours) if found), "")
    return (before or alone) if _ENDS_HEADER.match(after) else ""
