"""Writeups in plain text, Markdown and HTML, read as one message a paragraph."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from bot.importers.context import Context
from bot.importers.documents import paragraphs
from bot.importers.files.source import HEAD_CHARS, MAX_RECORD_CHARS, TOO_LONG, Source
from bot.records import ChannelKind, Message

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)\n(\w[\w-]* ?[:=].*?)\n\1\n", re.DOTALL)
_TITLE_FIELD = re.compile(r"^title ?[:=] *(.+)", re.IGNORECASE | re.MULTILINE)
# CommonMark has no footnotes, and would read one as a link.
_FOOTNOTE_MARK = re.compile(r"\[\^[^\s\[\]<>]{1,50}\]")
_FOOTNOTE = re.compile(rf"^ {{0,3}}{_FOOTNOTE_MARK.pattern}:.*(?:\n(?!```|~~~|#) *+\S.*)*+", re.MULTILINE)
_TEXT_TITLE = re.compile(r"\s*(?:Title: *(.{1,200})\n|(\S.{0,199})\n(?:={3,}|-{3,}) *\n)")


def read_text(source: Source, context: Context) -> Iterator[Message]:
    """Read plain text, of any length."""
    _refuse_chat(source, context, source.head)
    titled = _TEXT_TITLE.match(source.head)
    lines = islice(source.read_lines(), titled[0].count("\n") if titled else 0, None)
    title = (titled[1] or titled[2]).strip() if titled else None
    return _make_messages(source, context, title, paragraphs.from_lines(lines))


def read_markdown(source: Source, context: Context) -> Iterator[Message]:
    """Read Markdown, by way of the HTML that it stands for."""
    from markdown_it import MarkdownIt

    text, title = _read_whole(source), None
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        if field := _TITLE_FIELD.search(front[2]):
            title = field[1].strip().strip("\"'")
    _refuse_chat(source, context, text)
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(_FOOTNOTE.sub("", text))
    return _read_html(source, context, _FOOTNOTE_MARK.sub("", html), title, line_lists=True)


def read_page(source: Source, context: Context) -> Iterator[Message]:
    """Read an HTML page."""
    return _read_html(source, context, _read_whole(source), None, line_lists=False)


def _read_html(source: Source, context: Context, html: str, title: str | None, line_lists: bool) -> Iterator[Message]:
    from bot.importers.documents.html_text import TooDeep, read_html

    try:
        page = read_html(html, line_lists=line_lists)
    except TooDeep as error:
        raise source.error("", error) from error
    _refuse_chat(source, context, "\n".join(page.paragraphs))
    return _make_messages(source, context, title or page.title, page.paragraphs)


def _read_whole(source: Source) -> str:
    whole = ""
    for block in source.read_blocks():
        if len(whole := whole + block) > MAX_RECORD_CHARS:
            raise source.error("", f"the document {TOO_LONG}. Split it, or save it as plain text")
    return whole


def _refuse_chat(source: Source, context: Context, text: str) -> None:
    from bot.importers.chat.logs.unknown import looks_like_chat
    from bot.importers.chat.logs.user_pattern import EXAMPLE

    if not context.options.prose and looks_like_chat(text[:HEAD_CHARS]):
        cause = "this looks like a chat log in an unknown layout. Export it as JSON, or describe its lines, as in "
        raise source.error("", f"{cause}--pattern '{EXAMPLE}'. If it is no chat, add --prose")


def _make_messages(source: Source, context: Context, title: str | None, found: Iterable[str]) -> Iterator[Message]:
    title = title or source.path.stem
    for index, piece in enumerate(paragraphs.split_paragraphs(found), 1):
        yield Message(
            id=f"{title}#{index}",
            channel=title,
            kind=ChannelKind.DOCUMENT,
            author=context.author,
            content=piece,
        )
