"""Tells a file's format from its first few thousand characters."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.importers.chat import (
    chat_exporter,
    discord_package,
    element,
    jsonl,
    markov_discord,
    messenger,
    plain_csv,
    slack,
    telegram,
)
from bot.importers.context import Context
from bot.importers.documents import writeups
from bot.importers.files import json_stream, tables
from bot.importers.files.source import HEAD_CHARS, Source
from bot.importers.markup import drop_colours
from bot.records import Message

if TYPE_CHECKING:
    from bot.importers.chat.logs.reader import Layout


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[Source, Context], Iterator[Message]]
    is_document: bool = False


@dataclass(frozen=True)
class Unknown:
    """Why a file cannot be read."""

    cause: str
    is_export: bool = False  # a chat export that cannot be read: an error even inside a folder


_JSON_LINES = Format("JSON Lines", jsonl.read)
_META = Format("Messenger or Instagram", messenger.read)
_PACKAGE = "Discord data package"
_HTML = Format("HTML document", writeups.read_page, is_document=True)
_MARKDOWN = Format("Markdown document", writeups.read_markdown, is_document=True)
_TEXT = Format("text document", writeups.read_text, is_document=True)

# The sets of keys by which each kind of JSON is known. The first that fits wins.
_OWN_KEYS = ("content author", "content channel", "content timestamp", "id channel author")
_JSON_FORMATS = {
    Format("DiscordChatExporter JSON", chat_exporter.read_json): ("guild channel.id", "messages.item.author.name"),
    _JSON_LINES: _OWN_KEYS,
    Format("Telegram", telegram.read): (
        *("personal_information", "about contacts", "chats.list", "left_chats.list"),
        *("type id messages", "messages.item.type messages.item.date"),
    ),
    _META: ("messages.item.sender_name", "messages.item.senderName"),
    Format("Element", element.read): ("room_name messages", "messages.item.origin_server_ts"),
    Format(_PACKAGE, discord_package.read_json): ("item.ID item.Contents",),
    Format("Slack", slack.read): ("item.ts item.type", "item.text item.user"),
    Format("markov-discord", markov_discord.read): ("item.message",),
}
_JSON_ARRAY = Format("JSON array", jsonl.read_array)

_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*(?:"|\}|$)')
_NO_CONTENT = re.compile(r"\s*(?:\[\s*\]\s*)?")
_HTML_START = re.compile(
    r"\s*<(?:!doctype html|!--|\?xml[^>]*>\s*<(?:!doctype )?html|html|head|body|meta|title"
    r"|(?:p|div|h[1-6]|article|section|main|ul|ol|script|style)\b[^>]*>(?s:.*)</)",
    re.IGNORECASE,
)
_XML_START = re.compile(r'\s*(?:<\?xml|<[\w:]+[^<>]*>\s*<[\w:]+(?: [\w:]+="|><))')
_DATA_IN_SCRIPT = re.compile(
    r"""\s*+(?:(?://.*|/\*(?s:.*?)\*/|["']use\ strict["'];?)\s*+)*+
    (?:(?:[\w$.\[\]"'\ =]{1,100}[=(]["'`]?|export\ default)\s*+)?   # an assignment or a call
    (?:(?:\[\s*+)*+\{\s*+["']?[\w$]+["']?\s*: | (?:\[\s*+)++(?:"[^"\n]*"|'[^'\n]*'|\d{5,})\s*,)""",
    re.VERBOSE,
)
_MARKDOWN_SIGN = re.compile(r"\A\s*(?:# \S|---\n\w+:)|^(?:```|## \S)", re.MULTILINE)
_EXPORT_FOR_READING = re.compile(
    r'class="?(?:chatlog|mx_)|\.chatlog__|<div class="history">|<title>Exported Data</title>|\A={20,}\nGuild: '
    r'|class="(?:pam _3-95|_a6-g)'  # Meta's
)
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_DATA_SUFFIXES = {".csv", ".tsv", *_JSON_SUFFIXES}
_MARKDOWN_SUFFIXES = {".md", ".markdown"}
_HTML_SUFFIXES = {".html", ".htm", ".xhtml"}


def recognise(source: Source, pattern: "Layout | None", is_named: bool) -> Format | Unknown:
    """Tell a file's format. The operator's pattern comes first, and has to fit a file that they named."""
    head, suffix = source.head, source.path.suffix.lower()
    if _is_binary(head):
        cause = "this is not a text file in a known encoding. Save it as text, or add --encoding"
        return Unknown(cause, is_export=suffix in _DATA_SUFFIXES)
    if len(head) < HEAD_CHARS and _NO_CONTENT.fullmatch(head):
        return Unknown("the file is empty")
    lines = [line for line in drop_colours(head).split("\n") if line.strip()]
    if pattern and (is_named or suffix not in _DATA_SUFFIXES) and pattern.fits(lines):
        return Format(pattern.name, pattern.read)
    if pattern and is_named:
        return Unknown("--pattern matches the start of no line near the top of the file")
    if _JSON_START.match(head):
        return _recognise_json(source)
    if suffix in _MARKDOWN_SUFFIXES:
        return _MARKDOWN
    if _EXPORT_FOR_READING.search(head):
        return Unknown("this chat was exported as a page for reading. Export it as JSON", is_export=True)
    if _HTML_START.match(head):
        return _HTML
    return _recognise_table(head, suffix) or _recognise_log(lines) or _recognise_document(source, suffix)


def is_named_as_document(source: Source) -> bool:
    """Whether a file's extension lets it be a document even if the operator did not name it."""
    return source.path.suffix.lower() in {"", ".txt", ".text", *_MARKDOWN_SUFFIXES, *_HTML_SUFFIXES}


def _is_binary(head: str) -> bool:
    # A stray NUL or bad byte is damage within a text; many are a picture or a program.
    return head.startswith(("%PDF-", "{\\rtf")) or head.count("\0") > 3 or head.count("\ufffd") * 10 > len(head)


def _recognise_json(source: Source) -> Format | Unknown:
    paths, sound = json_stream.list_paths(source.head)
    for found, key_sets in _JSON_FORMATS.items():
        if any(paths.issuperset(keys.split()) for keys in key_sets):
            return found
    in_items = {path.removeprefix("item.") for path in paths}
    is_flat = not any(path.startswith(("author.", "content.", "channel.")) for path in in_items)
    if is_flat and any(in_items.issuperset(keys.split()) for keys in _OWN_KEYS):
        return _JSON_ARRAY
    if paths == {"participants", "participants.item.name"} and len(source.head) == HEAD_CHARS:
        return _META  # a group so large that its list of members fills the head
    if "comments.item.commenter" in paths:
        return Unknown("this is TwitchDownloader's JSON. Download the chat as text, with UTC times", is_export=True)
    if source.path.suffix.lower() in (".jsonl", ".ndjson"):
        return _JSON_LINES  # whose reader names the line and what it lacks
    if not sound or (len(source.head) < HEAD_CHARS and not source.head.rstrip().endswith(("}", "]"))):
        json_stream.check(source)
    return Unknown("this JSON is not a chat export that ramblebot knows")


def _recognise_table(head: str, suffix: str) -> Format | None:
    header = tables.find_header(head)
    # Prose and chat can hold a line such as "name, text", so that counts only at the top or in a .csv.
    if not header or (header.line > 1 and header.spaced and suffix not in _DATA_SUFFIXES):
        return None
    if chat_exporter.CSV_COLUMNS.issubset(header.columns):
        return Format("DiscordChatExporter CSV", chat_exporter.read_csv)
    if discord_package.CSV_COLUMNS.issubset(header.columns) and not header.pick(tables.AUTHOR_COLUMNS):
        return Format(_PACKAGE, discord_package.read_csv)
    return Format("CSV", plain_csv.read)


def _recognise_log(lines: list[str]) -> Format | None:
    from bot.importers.chat.logs import irc, line_app, twitch, whatsapp  # their patterns are slow to compile

    # A layout that could be taken for another comes before it.
    layouts = (irc.LAYOUT, line_app.LAYOUT, irc.WEECHAT, twitch.JUSTLOG, twitch.LAYOUT, *whatsapp.LAYOUTS)
    return next((Format(layout.name, layout.read) for layout in layouts if layout.fits(lines)), None)


def _recognise_document(source: Source, suffix: str) -> Format | Unknown:
    if suffix in _JSON_SUFFIXES:
        return _recognise_json(source)
    if suffix in (".csv", ".tsv"):
        return Unknown("no header row names an author column and a text column, such as author,text")
    if suffix in _HTML_SUFFIXES:
        return _HTML
    if _XML_START.match(source.head):
        return Unknown("this XML is not a chat export or an HTML page")
    if _DATA_IN_SCRIPT.match(source.head):
        return Unknown("this is data or a script, in no chat format that ramblebot knows. Convert it to JSON Lines")
    return _MARKDOWN if _MARKDOWN_SIGN.search(source.head) else _TEXT
