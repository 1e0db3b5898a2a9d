"""IRC logs of irssi, WeeChat, ZNC, Supybot, HexChat, mIRC and Eggdrop, and plain `<nick> text` lines."""

import re
from functools import partial

from bot.importers import markup
from bot.importers.chat.logs.calendar import IRC_NEW_DAY, MONTH_AND_DAY
from bot.importers.chat.logs.reader import Entry, Layout, parse_single_line
from bot.importers.context import ACTION
from bot.importers.dates import MONTH, NUMERIC_DATE

_STAMP = (
    rf"\ufeff?[\[(]?(?P<time>(?:(?:{NUMERIC_DATE}|\d{{4}} {MONTH} \d\d|{MONTH_AND_DAY}),?[ T]{{1,2}})?"
    r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?(?:Z| ?[+-]\d\d:?\d\d)?)[\])]?"
)
_MODE = "[~&@%+!]?"
_LINE = re.compile(
    rf"(?:{_STAMP})?+(?:\s{{0,20}}< {{0,20}}{_MODE}(?P<author>(?!\d+:\d)[^\s<>]{{1,64}}) ?>(?:\s|$))?(?P<text>.*)"
)
_WEECHAT_LINE = re.compile(rf"(?:(?:{_STAMP})(?:\t{_MODE}(?P<author>(?![-<=*\s])[^\t]{{1,64}})(?:\t|$))?)?(?P<text>.*)")
_ACTED = re.compile(r"\s+(?:\*[ \t]|Action: )")
_EVENT = re.compile(r"\s{0,20}(?:-!-|\*{3,4}|===|-->|<--|-[=@]-|--|=!=|-\S{1,80}-)[ \t]")
_NAMED_WITH_COLON = re.compile(r"[^:]{1,40}: ")

_COLOUR = r"\x03(?:\d\d?(?:,\d\d?)?)?"
_FORMATTING = re.compile(rf"{_COLOUR}|\x04[0-9a-fA-F]{{6}}|[\x01-\x08\x0e-\x1f]")
# Text in its background's colour is how IRC hides a spoiler.
_HIDDEN = re.compile(r"\x030?(\d\d?),0?\1(?!\d)([^\x03\x0f]*)")
_MONOSPACE = re.compile(r"\x11([^\x11\x0f]*)\x11?")


def _parse(pattern: re.Pattern[str], line: str) -> Entry | None:
    if not line.isprintable() and _FORMATTING.search(line):
        line = _HIDDEN.sub(lambda found: markup.spoiler(found[2]), line)
        line = _MONOSPACE.sub(lambda found: markup.inline_code(found[1]), line)
        line = _FORMATTING.sub("", line)
    entry = parse_single_line(pattern, line)
    if entry and entry.author is None and _ACTED.match(entry.text):
        entry.skipped = ACTION
    return entry


def _fits(pattern: re.Pattern[str], lines: list[str]) -> bool:
    """Whether half of the lines are IRC's, and some of them could be nothing else."""
    entries = [entry for line in lines if (entry := _parse(pattern, line))]
    said = sum(entry.author is not None and not entry.author.endswith(":") for entry in entries)
    others = [entry for entry in entries if entry.author is None]
    marked = [one for one in others if one.skipped or _EVENT.match(one.text) or IRC_NEW_DAY.match(one.text)]
    if not said:  # a day on which nobody spoke
        return len(marked) == len(entries) and any(one.time or IRC_NEW_DAY.match(one.text) for one in marked)
    # Without a time, an indented `* ` or `-- ` is as likely a change log's.
    marked = [one for one in marked if one.time or not one.text[:1].isspace() or said * 4 >= len(marked)]
    # Eggdrop does not mark its notices. A name and a colon is somebody's message in another layout.
    unmarked = [one for one in others if one.time and not _NAMED_WITH_COLON.match(one.text) and "\t" not in one.text]
    return (said + len({*map(id, marked + unmarked)})) * 2 >= len(entries)


LAYOUT, WEECHAT = (
    Layout("IRC log", partial(_parse, pattern), partial(_fits, pattern), mixes_encodings=True)
    for pattern in (_LINE, _WEECHAT_LINE)
)
