import numpy as np
import pytest

from bot.framework.reply import Attachment, Reply
from bot.plots import style
from bot.plots.cloud import draw_cloud
from bot.plots.heatmap import draw_heat_map
from bot.terminal import as_text

pytestmark = pytest.mark.filterwarnings("error:Glyph")  # matplotlib's warning that it has drawn a box

PNG = b"\x89PNG"
EVEN = np.full((2, 2), 0.5)


@pytest.fixture(autouse=True)
def _only_the_bundled_font(monkeypatch):
    monkeypatch.setattr(style, "_list_families", list)


def test_a_symbol_without_a_font_is_dropped_and_a_letter_spoils_the_whole_text():
    assert [*map(style.make_drawable, ["ada 🫖", "Жанна", "山田 ada", "<:ok:12>"])] == ["ada", "Жанна", "", ":ok:"]


def test_names_are_drawn_as_typed_or_there_is_no_picture():
    assert draw_heat_map(["$\\frac{$ 🫖", "مريم"], EVEN, 0).startswith(PNG)
    assert not draw_heat_map(["ada", "山田"], EVEN, 0)


def test_a_cloud_needs_a_font_for_most_of_its_words():
    assert draw_cloud(["kettle", "w" * 200, "山田"]).startswith(PNG)
    assert not draw_cloud(["kettle", "珈琲", "山田"])


def test_another_installed_font_fills_in(monkeypatch):
    assert not style.make_drawable("𝐚𝐝𝐚")
    monkeypatch.setattr(style, "_list_families", lambda: ["STIXGeneral"])  # also comes with matplotlib
    assert draw_cloud(["𝐚𝐝𝐚"]).startswith(PNG)


def test_without_a_picture_the_text_stands_alone():
    assert as_text(Reply("珈琲", files=(Attachment("words.png", lambda: style.NO_PICTURE),))) == "珈琲"
