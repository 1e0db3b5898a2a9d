"""Twitch chat, as Chatterino, TwitchDownloader and justlog write it."""

import re
from functools import partial

from bot.importers import markup
from bot.importers.chat.logs.reader import Entry, Layout, parse_single_line
from bot.importers.context import NOTICE, drop_copy_mark

# Chatterino puts a name in another script before the login. A program's log has its level where the name would be.
_SAID = r"(?:[^\x00-\x7f]\S*\s)?(?!(?:INFO|DEBUG|WARN(?:ING)?|ERROR):)(?P<author>[\w.\[\]-]{1,40}):\s"
_DAY = r"\d{4}-\d\d?-\d\d?"
_STAMP = rf"(?P<time>(?:{_DAY}\s)?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s[A-Z]{{3,4}})?)"
_LINE = re.compile(rf"(?:\[{_STAMP}\]\s++(?:{_SAID})?)?(?P<text>.*)")
_WHATSAPP_STAMP = re.compile(rf"\[{_DAY}\s[\d:.]+\]")  # a date with no zone, which only Chatterino's heading can claim
_JUSTLOG_LINE = re.compile(
    rf"(?:\[(?P<time>{_DAY}\s\d\d:\d\d:\d\d)\]\s#(?P<channel>[a-z0-9_]{{3,25}})\s(?:{_SAID})?)?(?P<text>.*)"
)
_NAMED_WITH_COLON = re.compile(r"[^:]{1,30}: ")
# What Twitch writes under a viewer's name in a recording's chat. The viewer may add words of their own.
_SUBSCRIPTION = re.compile(
    r" (?:subscribed (?:with|at) (?:Twitch )?(?:Prime|Tier \d)\.(?: They've subscribed for [^!]+!)?"
    r"|watched \d+ consecutive streams[^!]*!|(?:is gifting \d+|gifted (?:a|\d+ months of)) Tier \d.*) ?"
)
_MOST_MISFITS = 0.1  # for each line that fits


def _fits(pattern: re.Pattern[str], lines: list[str]) -> bool:
    """Whether almost all lines have a time, and almost all that look like messages are read as such."""
    if pattern is _LINE and lines[0].startswith("# Start logging at "):
        return True
    if pattern is _LINE and any(map(_WHATSAPP_STAMP.match, lines)):
        return False
    entries = [entry for line in lines if not line.startswith("#") and (entry := parse_single_line(pattern, line))]
    misfits = sum(not one.author and bool(not one.time or _NAMED_WITH_COLON.match(one.text)) for one in entries)
    said = [entry for entry in entries if entry.author]
    return bool(said) and misfits <= _MOST_MISFITS * len(said) and not _is_timetable(said)


def _is_timetable(entries: list[Entry]) -> bool:
    """Whether the lines are like `[09:00] Welcome: coffee`: whole minutes, and headings that never come back."""
    headings = {one.author for one in entries if str(one.author).istitle() and str(one.time).count(":") == 1}
    return len(headings) == len(entries)


def _finish(entry: Entry) -> None:
    name, space, rest = entry.text.partition(" ")
    if name.lower() == str(entry.author).lower() and (notice := _SUBSCRIPTION.match(space + rest)):
        entry.text = entry.text[len(name) + notice.end() :]
        entry.skipped = "" if entry.text else NOTICE


def _finish_justlog(entry: Entry) -> None:
    # 0.1.0 took these logs for WhatsApp's.
    entry.earlier = {"author": f"#{entry.channel} {entry.author}", "content": markup.double_marks(entry.text.strip())}
    _finish(entry)


LAYOUT = Layout("Twitch log", partial(parse_single_line, _LINE), partial(_fits, _LINE), _finish)
JUSTLOG = Layout(
    "Twitch log",
    partial(parse_single_line, _JUSTLOG_LINE),
    partial(_fits, _JUSTLOG_LINE),
    _finish_justlog,
    name_channel=lambda source: drop_copy_mark(source.path.stem),
)
