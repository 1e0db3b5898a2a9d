import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.importers.documents.paragraphs import MAX_PIECE_CHARS, from_lines, split_paragraphs
from bot.records import ChannelKind
from bot.text.filters.secrets import GAP
from bot.text.markup import prose


def texts(messages):
    return [message.content for message in messages]


@pytest.mark.parametrize(
    ("name", "content", "title"),
    [
        ("Tides.txt", "The sea rises.", "Tides"),
        ("a.txt", "Tides\n=====\n\nThe sea rises.", "Tides"),
        ("a.txt", "Title: Tides\n\nThe sea rises.", "Tides"),
        ("a.md", "# *Tides*\n\nThe sea rises.", "Tides"),
        ("a.md", "## Tides\n\nThe sea rises.", "Tides"),
        ("a.md", '---\ntitle: "Tides"\n---\n# Other\nThe sea rises.', "Tides"),
        ("Tides.md", "The sea rises.\n\n## Later", "Tides"),
        ("a.html", "<title> Tides </title><h1>Other</h1><p>The sea rises.", "Tides"),
    ],
)
def test_titles(read, name, content, title):
    [message] = read(content, name, author="Ann", channel="unused")
    assert (message.channel, message.author, message.content) == (title, "Ann", "The sea rises.")
    assert (message.kind, message.id) == (ChannelKind.DOCUMENT, f"{message.channel}#1")


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_wrapped_lines_are_rejoined_and_lists_are_not(read, name):
    content = "The ferry left before dawn with\nNora asleep on the upper\ndeck.\n\nash\nelm\nred oak\n"
    assert texts(read(content, name)) == [
        "The ferry left before dawn with Nora asleep on the upper deck.",
        "ash\nelm\nred oak",
    ]


def test_wrapped_japanese_gains_no_space():
    assert list(from_lines(["今日は、とても天気が", "よいので、出かけます。"])) == [
        "今日は、とても天気がよいので、出かけます。"
    ]


def test_html_keeps_only_prose(read):
    page = """<html><style>p {}</style><body><nav>Menu</nav><script>run()</script><!-- note -->
        <p>Salt &amp; <b>pep</b>per
        go well.<sup class="reference">[1]</sup></p><pre>code</pre><table><td>cell</table>
        <div>Use <code>ls</code> daily.<br><br>Then <span class="spoiler">he dies</span></div>
        <ul><li>ash<li>elm</ul>"""
    assert texts(read(page)) == ["Salt & pepper go well.", "Use ```…``` daily.", "Then ||he dies||", "ash\nelm"]


def test_markdown_loses_its_markup_code_and_tables(read):
    content = "A [link](https://a.example) is **here**.\n\n```\ncode\n```\n\n| name | text |\n|-|-|\n| a | b |\n"
    assert texts(read(content, "a.md")) == ["A link is here."]


def test_deep_html_is_read(read):
    assert texts(read("<html>" + "<span>" * 5000 + "Deep.")) == ["Deep."]


@pytest.mark.parametrize(("unit", "gap"), [("One short sentence ends here.", " "), ("birch", "\n")])
def test_long_text_is_cut_at_sentence_or_line_ends(read, unit, gap):
    whole = gap.join([unit] * 900)
    found = texts(read(whole))
    assert gap.join(found) == whole
    assert all(len(piece) <= MAX_PIECE_CHARS and piece.endswith(unit) for piece in found)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.text("ab.。 \n\t", max_size=8), st.integers(1, 600)), max_size=6))
def test_no_character_is_lost_and_no_piece_is_too_long(runs):
    text = "".join(run * times for run, times in runs)
    found = list(split_paragraphs(from_lines(text.split("\n"))))
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(0 < len(piece) <= MAX_PIECE_CHARS for piece in found)


@pytest.mark.parametrize(
    "content",
    [
        "the kettle is on the stove\nwe walked along the old canal\nmy bike has a flat tyre again",
        "Ann: is anyone about today\nBob: only me\nAnn: good",
        "ok\nI tried the other cable and it made no difference at all, sadly\nwhich port\nthe left one\nno idea then.",
        "The first thought ends here.\nThe second one ends here too.\nSo does the third.",
        "今日は、とても天気がよい\n散歩に、行こう\nそうだね、また明日",
    ],
)
def test_lines_that_were_not_wrapped_keep_their_ends(read, content):
    assert texts(read(content, "a.txt")) == [content]


@pytest.mark.parametrize(("width", "end"), [(30, "."), (72, ""), (120, ".")])
def test_any_width_of_wrap_is_undone(read, width, end):
    whole = "The tide came in over the flats. Nobody on the pier had noticed it, " * 6 + "and so we left" + end
    assert texts(read(textwrap.fill(whole, width), "a.txt")) == [whole]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize(
    ("split", "whole"),
    [("har-\nbour", "harbour"), ("well-\nlit", "well-lit"), ("out-of-\ntown", "out-of-town"), ("in-\nand", "in- and")],
)
def test_a_word_split_at_a_wrap_is_mended(read, name, split, whole):
    sentence = "All that evening we sat and looked at the {} boats."
    assert texts(read(sentence.format(split), name)) == [sentence.format(whole)]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.html", "<p>Set the <code>HOME</code> in it<p><code>ls</code>."), ("a.md", "Set the `HOME` in it\n\n`ls`")],
)
def test_inline_code_leaves_a_cut(read, name, content):
    [text] = texts(read(content, name))
    assert prose(text).split() == ["Set", "the", GAP, "in", "it"]


def test_markdown_loses_its_footnotes(read):
    content = "Tides[^1] turn.[^moon]\n\n[^1]: Almanac\n[^moon]: See the\nlast page.\n\nThey do."
    assert texts(read(content, "a.md")) == ["Tides turn.", "They do."]
