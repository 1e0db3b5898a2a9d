import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.importers.paragraphs import MAX_PIECE_CHARS, from_lines, pieces
from bot.records import ChannelKind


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
    assert texts(read(page)) == ["Salt & pepper go well.", "Use daily.", "Then ||he dies||", "ash\nelm"]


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


def test_a_spoiler_stays_hidden_across_a_cut():
    found = list(pieces("||" + "He dies. " * 600 + "Yes.||"))
    assert len(found) == 3
    assert all(piece[:2] == piece[-2:] == "||" and len(piece) <= MAX_PIECE_CHARS for piece in found)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.text("ab.。 \n\t", max_size=8), st.integers(1, 600)), max_size=6))
def test_no_character_is_lost_and_no_piece_is_too_long(runs):
    text = "".join(run * times for run, times in runs)
    found = [piece for paragraph in from_lines(text.split("\n")) for piece in pieces(paragraph)]
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(0 < len(piece) <= MAX_PIECE_CHARS for piece in found)
