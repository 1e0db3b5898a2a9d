"""Twitch chat, as Chatterino, TwitchDownloader and justlog write it."""

import re
from functools import partial

from bot.importers import markup
from bot.importers.chat.logs.reader import Entry, Layout, parse_single_line, strip_end
from bot.importers.context import drop_copy_mark

# Chatterino puts a name in another script before the login. A program's log has its level where the name would be.
_SAID = r"(?:[^\x00-\x7f]\S*\s)?(?!(?:INFO|DEBUG|WARN(?:ING)?|ERROR):)(?P<author>[\w.\[\]-]{1,40}):\s"
_DAY = r"\d{4}-\d\d?-\d\d?"
# A date with no zone is left to WhatsApp, whose lines look the same.
_LINE = re.compile(
    rf"(?:\[(?P<time>\d\d?:\d\d(?::\d\d)?|{_DAY}\s\d\d:\d\d:\d\d\s[A-Z]{{3,4}})\]\s++(?:{_SAID})?)?(?P<text>.*)"
)
_JUSTLOG_LINE = re.compile(
    rf"(?:\[(?P<time>{_DAY}\s\d\d:\d\d:\d\d)\]\s#(?P<channel>[a-z0-9_]{{3,25}})\s(?:{_SAID})?)?(?P<text>.*)"
)
_NAMED_WITH_COLON = re.compile(r"[^:]{1,30}: ")
_MOST_MISFITS = 0.1  # for each line that fits


def _fits(pattern: re.Pattern[str], lines: list[str]) -> bool:
    """Whether almost all lines have a time, and almost all that look like messages are read as such."""
    if pattern is _LINE and lines[0].startswith("# Start logging at "):
        return True
    entries = [entry for line in lines if not line.startswith("#") and (entry := parse_single_line(pattern, line))]
    misfits = sum(not one.author and bool(not one.time or _NAMED_WITH_COLON.match(one.text)) for one in entries)
    said = sum(bool(entry.author) for entry in entries)
    return said > 0 and misfits <= _MOST_MISFITS * said


def _finish_justlog(entry: Entry) -> None:
    strip_end(entry)
    # 0.1.0 took these logs for WhatsApp's.
    entry.earlier = {"author": f"#{entry.channel} {entry.author}", "content": markup.double_marks(entry.text.strip())}


LAYOUT = Layout("Twitch log", partial(parse_single_line, _LINE), partial(_fits, _LINE), strip_end)
JUSTLOG = Layout(
    "Twitch log",
    partial(parse_single_line, _JUSTLOG_LINE),
    partial(_fits, _JUSTLOG_LINE),
    _finish_justlog,
    name_channel=lambda source: drop_copy_mark(source.path.stem),
)
