"""The prose of an HTML page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from bot.importers import markup
from bot.importers.documents import paragraphs

MAX_DEPTH = 10_000

_NESTING_TAG = re.compile(r"<(/?)(?:div|span|section|article|blockquote|center|[uod]l|[bi])[\s>]", re.IGNORECASE)
_NOT_PROSE = (
    "script, style, noscript, template, pre, code, table, nav, footer, aside, figure, button, select, "
    "textarea, svg, math, iframe, object, video, audio, rt, rp, [hidden], "
    # MediaWiki's furniture
    ".reference, .references, .mw-editsection, .hatnote, .navbox, .toc, .thumb, .gallery, .noprint, "
    ".mwe-math-element, .redirectMsg, .shortdescription"
)
_PART_OF_SENTENCE = "code, math, .mwe-math-element"
_TITLES = ("head > title", "h1", "body > h2:first-child")
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {
    *("p", "div", "section", "article", "main", "header", "blockquote", "center", "address", "details"),
    *("summary", "hr", "ul", "ol", "dl"),
}
_ITEMS = {"li", "dt", "dd"}
_SPOILERS = "tg-spoiler, .spoiler, .tg-spoiler, .md-spoiler-text, [data-mx-spoiler]"

# The parser removes NUL from text, so these marks cannot be part of it.
_PARAGRAPH, _ITEM, _LINE = "\0p", "\0i", "\0l"
_BLANK_LINE = re.compile(rf"{_LINE}\s*{_LINE}")
_WORD_CHARACTER = re.compile(r"\w")
_SPACE_BEFORE_STOP = re.compile(r" ([.,])(?= |$)")


class TooDeep(ValueError):
    """No real page nests like this."""


@dataclass(frozen=True)
class Page:
    title: str | None
    paragraphs: tuple[str, ...]


def read_html(html: str, *, line_lists: bool = False) -> Page:
    """Find a page's title and prose. With `line_lists`, a paragraph of one word a line keeps its lines."""
    depths = accumulate(-1 if tag[1] else 1 for tag in _NESTING_TAG.finditer(html))
    if max(depths, default=0) > MAX_DEPTH:  # parsing takes time in the square of the depth
        raise TooDeep(f"the HTML is nested more than {MAX_DEPTH:,} deep")
    tree = LexborHTMLParser(html)
    titles = (" ".join(node.text().split()) for place in _TITLES for node in tree.css(place))
    title = next(filter(None, titles), None)
    if tree.body is None:
        return Page(title, ())
    dropped = {node.mem_id for node in tree.css(_NOT_PROSE)}
    omitted = {node.mem_id for node in tree.css(_PART_OF_SENTENCE)}
    spoilers = {node.mem_id for node in tree.css(_SPOILERS)}
    marked = _BLANK_LINE.sub(_PARAGRAPH, "".join(_marked_text(tree.body, dropped, omitted, spoilers)))
    found = (_paragraph(block, line_lists) for block in marked.split(_PARAGRAPH))
    return Page(title, tuple(filter(None, found)))


def _marked_text(body: LexborNode, dropped: set[int], omitted: set[int], spoilers: set[int]) -> Iterator[str]:
    pending: list[LexborNode | str] = [body]  # a stack, since pages nest deeper than Python recurses
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            yield node
        elif node.tag == "-text":
            yield node.text()
        elif node.tag in _HEADINGS or (node.tag in ("pre", "table") and node.mem_id in dropped):
            yield _PARAGRAPH
        elif node.tag == "br":
            yield _LINE
        elif node.mem_id in omitted:
            yield markup.OMISSION
        elif node.mem_id in dropped:
            continue
        elif node.mem_id in spoilers:
            yield markup.spoiler(node.text())
        else:
            mark = _PARAGRAPH if node.tag in _BLOCKS else _ITEM if node.tag in _ITEMS else ""
            pending += [mark, *reversed(list(node.iter(include_text=True))), mark]


def _has_prose(line: str) -> bool:
    return bool(_WORD_CHARACTER.search(line) if markup.OMISSION in line else line)


def _paragraph(block: str, line_lists: bool) -> str:
    items = []
    for item in block.split(_ITEM):
        if line_lists and paragraphs.is_list(item.strip().split("\n")):
            item = item.replace("\n", _LINE)
        item = paragraphs.mend_hyphens(item)
        lines = [_SPACE_BEFORE_STOP.sub(r"\1", " ".join(line.split())) for line in item.split(_LINE)]
        if lines := list(filter(_has_prose, lines)):
            items.append(paragraphs.rejoin(lines))
    return "\n".join(items)
