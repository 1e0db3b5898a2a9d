"""Tells a file's format from its first few thousand characters."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bot.importers.chat import (
    chat_exporter,
    discord_package,
    irc,
    jsonl,
    markov_discord,
    plain_csv,
    slack,
    telegram,
    whatsapp,
)
from bot.importers.context import Context
from bot.importers.documents import writeups
from bot.importers.files import json_stream, tables
from bot.importers.files.source import HEAD_CHARS, Source
from bot.records import Message


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[Source, Context], Iterator[Message]]
    is_document: bool = False


@dataclass(frozen=True)
class Unknown:
    cause: str
    is_export: bool = False  # a chat export that cannot be read: an error even inside a folder


_EMPTY = Format("empty file", lambda source, context: iter(()))
_JSON_LINES = Format("JSON Lines", jsonl.read)
_CHAT_EXPORTER = Format("DiscordChatExporter JSON", chat_exporter.read_json)
_SLACK = Format("Slack", slack.read)
_TELEGRAM = Format("Telegram", telegram.read)
_IRC = Format("IRC log", irc.read)
_PACKAGE = "Discord data package"
_HTML = Format("HTML document", writeups.read_page, is_document=True)
_MARKDOWN = Format("Markdown document", writeups.read_markdown, is_document=True)
_TEXT = Format("text document", writeups.read_text, is_document=True)

_JSON_SHAPES = (
    ({"guild", "channel.id"}, _CHAT_EXPORTER),
    ({"messages.item.author.name"}, _CHAT_EXPORTER),
    ({"content", "author"}, _JSON_LINES),
    ({"content", "channel"}, _JSON_LINES),
    ({"content", "timestamp"}, _JSON_LINES),
    ({"id", "channel", "author"}, _JSON_LINES),
    ({"personal_information"}, _TELEGRAM),
    ({"about", "contacts"}, _TELEGRAM),
    ({"chats.list"}, _TELEGRAM),
    ({"left_chats.list"}, _TELEGRAM),
    ({"type", "id", "messages"}, _TELEGRAM),
    ({"messages.item.type", "messages.item.date"}, _TELEGRAM),
    ({"item.ID", "item.Contents"}, Format(_PACKAGE, discord_package.read_json)),
    ({"item.ts", "item.type"}, _SLACK),
    ({"item.text", "item.user"}, _SLACK),
    ({"item.message"}, Format("markov-discord", markov_discord.read)),
)

_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*(?:"|\}|$)')
_NO_CONTENT = re.compile(r"\s*(?:\[\s*\]\s*)?")
_HTML_START = re.compile(
    r"\s*<(?:!doctype html|!--|\?xml[^>]*>\s*<(?:!doctype )?html|html|head|body|meta|title"
    r"|(?:p|div|h[1-6]|article|section|main|ul|ol|script|style)\b[^>]*>(?s:.*)</)",
    re.IGNORECASE,
)
_MARKDOWN_SIGN = re.compile(r"\A\s*(?:# \S|---\n\w+:)|^(?:```|## \S)", re.MULTILINE)
_EXPORT_FOR_READING = re.compile(
    r'class="?chatlog|\.chatlog__|<div class="history">|<title>Exported Data</title>|\A={20,}\nGuild: '
)
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_DATA_SUFFIXES = {".csv", ".tsv", *_JSON_SUFFIXES}
_MARKDOWN_SUFFIXES = {".md", ".markdown"}
_HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
DOCUMENT_SUFFIXES = {"", ".txt", ".text", *_MARKDOWN_SUFFIXES, *_HTML_SUFFIXES}


def recognise(source: Source) -> Format | Unknown:
    head, suffix = source.head, source.path.suffix.lower()
    if _is_binary(head):
        cause = "this is not a text file in a known encoding. Save it as text, or add --encoding"
        return Unknown(cause, is_export=suffix in _DATA_SUFFIXES)
    if len(head) < HEAD_CHARS and _NO_CONTENT.fullmatch(head):
        return _EMPTY
    if _JSON_START.match(head):
        return _json_format(source)
    if suffix in _MARKDOWN_SUFFIXES:
        return _MARKDOWN
    if _EXPORT_FOR_READING.search(head):
        return Unknown("this chat was exported as a page for reading. Export it as JSON", is_export=True)
    if _HTML_START.match(head):
        return _HTML
    if chat := _chat_format(head, suffix):
        return _irc_format(source) if chat is _IRC else chat
    return _json_format(source) if suffix in _JSON_SUFFIXES else _document_format(head, suffix)


def _is_binary(head: str) -> bool:
    # A stray NUL or bad byte is damage within a text; many are a picture or a program.
    return head.startswith(("%PDF-", "{\\rtf")) or head.count("\0") > 3 or head.count("\ufffd") * 10 > len(head)


def _irc_format(source: Source) -> Format | Unknown:
    guess = source.encoding
    source.rule_out_code_pages()
    if _is_binary(source.head):
        return Unknown(f"this log is not UTF-8. Name its encoding, perhaps with --encoding {guess}", is_export=True)
    return _IRC


def _json_format(source: Source) -> Format | Unknown:
    paths, sound = json_stream.key_paths(source.head)
    for keys, found in _JSON_SHAPES:
        if keys <= paths:
            return found
    if source.path.suffix.lower() in (".jsonl", ".ndjson"):
        return _JSON_LINES  # whose reader names the line and what it lacks
    if not sound or (len(source.head) < HEAD_CHARS and not source.head.rstrip().endswith(("}", "]"))):
        json_stream.check(source)
    return Unknown("this JSON is not a chat export that ramblebot knows")


def _chat_format(head: str, suffix: str) -> Format | None:
    header = tables.find_header(head)
    # Prose and chat can hold a line such as "name, text", so that counts only at the top or in a .csv.
    if header and (header.line == 1 or suffix in _DATA_SUFFIXES or not header.spaced):
        if chat_exporter.CSV_COLUMNS.issubset(header.columns):
            return Format("DiscordChatExporter CSV", chat_exporter.read_csv)
        if discord_package.CSV_COLUMNS.issubset(header.columns) and not header.pick(tables.AUTHOR_COLUMNS):
            return Format(_PACKAGE, discord_package.read_csv)
        return Format("CSV", plain_csv.read)
    if irc.recognises(head):
        return _IRC
    if whatsapp.recognises(head):
        return Format("WhatsApp", whatsapp.read)
    return None


def _document_format(head: str, suffix: str) -> Format | Unknown:
    if suffix in (".csv", ".tsv"):
        return Unknown("no header row names an author column and a text column, such as author,text")
    if suffix in _HTML_SUFFIXES:
        return _HTML
    lines = [line for line in head.split("\n") if line.strip()]
    stamps = [stamp for line in lines if (stamp := irc.STAMP.match(line))]
    # Chapter and verse look like a time, but no clock writes 1:1.
    if len(stamps) * 2 > len(lines) and not re.search(r"^\d+:\d\b", head, re.MULTILINE):
        cause = "this looks like a chat log, but its layout is unknown. Convert it to CSV or JSON Lines"
        return Unknown(cause, is_export=suffix in DOCUMENT_SUFFIXES)
    if head.lstrip().startswith("<?xml"):
        return Unknown("this XML is not a chat export or an HTML page")
    return _MARKDOWN if _MARKDOWN_SIGN.search(head) else _TEXT
