"""Chat in layouts that no reader knows, and prose that comes close to it. All is model-written."""

import pytest

from bot.errors import UnreadableFile
from tests.importers.samples import read_all

TEXTS = ["the heron is back on the pond", "it ate the big goldfish", "somebody put a net over it", "tomorrow maybe"]
LAYOUTS = [
    "Do., 14. März 2024, 20:0{n}:01 - {name}: {text}",
    "{name} (20:0{n}): {text}",
    "(8:0{n}:09 PM) {name}: {text}",
    "[{name}] [오후 8:0{n}] {text}",
    "2024년 3월 14일 오후 8:0{n}, {name} : {text}",
    "{name} [2024-03-14 20:0{n}]: {text}",
    "{name} — Today at 8:0{n} PM\n{text}",
    "{name} — 03/14/2024 8:0{n} PM\n{text}\nand a second line\nand a third",
    "{name}, [14.03.2024 20:0{n}]\n{text}\n",
    "{name}  8:0{n} PM\n{text}\n",
    "{name}\n  8:0{n} PM\n{text}\n",
    "Mar 14, 2024  8:0{n}:09 PM\n{name}\n{text}\n",
    "2024-03-14 20:0{n}:09 {name}(1234)\n{text}\n",
    "20:0{n}:09 From {name} to Everyone:\n\t{text}",
    "171044640{n} {name}: {text}",
    "2024-03-14 | {name} | {text}",
    "[20.0{n}] {name} Smith: {text}",
    "[20:0{n}] {name} Smith: {text}",
    "[20:0{n}, 14/03/2024] {name}: {text}",
    "{name}\t2024-03-14T20:0{n}:00Z\t{text}",
    "**{name}** _(2024-03-14 20:0{n})_\n\n{text}\n",
    "From: {name}\nDate: Thu, 14 Mar 2024 20:0{n}:09 +0100\nSubject: pond\n\n{text}\n",
    "{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{name}: {text}\n",
    "jeu. 14 mars 2024 à 20h0{n} - {name} : {text}",
    "to 14. maalisk. 2024 klo 20.0{n}.09 - {name}: {text}",
    "2024年3月14日(木) 20時0{n}分 {name}：{text}",
    "الخميس، ١٤ مارس ٢٠٢٤، ٢٠:٠٥:٠٩ - {name}: {text}",
    "{name} — heute um 20:0{n} Uhr\n{text}",
    "{name} • {n}h ago\n{text}",
    "Mar 14, 2024 - {name}: {text}",
    "{name}: {text} (20:0{n})",
    "{name},2024-03-14 20:0{n},{text}",
    "00:00:1{n}.123,00:00:1{n}.999\n{name}: {text}\n",
    "\x1b[34m{name}\x1b[0m (\x1b[2m20:0{n}\x1b[0m): {text}",
    "2024031420000{n} {name}: {text}",
    "{name}\n20.0{n}.09\n{text}\n",
    "{name}\n{text}\nMar 14\n",
    "{text}\n  -- {name}, 14 de marzo de 2024 a las 20:0{n}\n",
    "From: {name}\nSent: Yesterday at 20:0{n}\n\n{text}\n",
    "time=20:0{n} user={name} text={text}",
    "[2024-03-14_20-0{n}-09] [Server thread/INFO]: <{name}> {text}",
    "{n}pm {name}: {text}",
    "[20:0{n}.09] {name} Smith: {text}",
    # These come close to IRC's and WhatsApp's layouts.
    '<20:0{n}:09> "{name}": {text}',
    "00:1{n}:09\t{name}:\t{text}",
    "[3/14/2024 8:0{n} PM] {name}\n{text}\n",
    "[2024-03-14 20:0{n}:09] [general] {name}: {text}",
    "[14.3.2024, 20:0{n}] <<< {name}: {text}",
]
PARAGRAPH = "We walked down to the water and waited for the light to change, which took much of the morning. " * 5
PROSE = [
    "".join(f"{name}: {text}\n" for name, text in zip(["WREN", "Tobin"] * 2, TEXTS, strict=True)),
    "".join(f"2024-03-1{n}\n{('Rain', 'Sun')[n % 2]}\n{text}.\n\n" for n, text in enumerate(TEXTS * 2)),
    "".join(f"{('Saturday', 'Sunday')[n % 2]}, March {n + 1}, 21:30\n\n{PARAGRAPH}\n\n" for n in range(8)),
    "".join(f"Author: {n % 2} <a@example.org>\nDate:   Thu Mar 14 20:0{n}:09 2024\n\n  Mend it\n\n" for n in range(6)),
    "The train left at 10:30, and Ann said: never again.\nWe came home at 18:05.",
    "2024-03-14\nRain\nThe heron is back.\n\n2024-03-15\nRain\nVersion 1.2.3 is out.",
    "Doors open at 19:30\nThe show starts at 20:00",
    "".join(f"Monday {day} March 2024, 21:30\n\n{PARAGRAPH}\n\n" for day in range(1, 9)),
    "".join(f"12:{verse} And he said: let there be a pond.\n" for verse in range(1, 30)),
    f"{PARAGRAPH}\n\nShe wrote:\n\n20:00 wren: it is back\n20:01 tobin: oh no\n\n{PARAGRAPH * 3}",
    '"Hello", she said.\n[Exit, pursued by a heron.]',
    "[[Pond]] is a page. x = {a} is a set.",
    "pond (1.1) stable\n\n  * Add a net.\n\n -- Wren <wren@example.org>  Thu, 14 Mar 2024 20:00:09 +0100\n\n" * 4,
    "pond (1.1) stable\n" + "  * Add a net.\n" * 6 + "  * Thanks to Wren\n    <wren@example.org> for the rope.\n",
    "2024-03-14 Fixed: the net\n2024-03-13 Added: a net\n" * 3,
    "2024-03-14 v1.2: a net\n2024-03-13 v1.1: a pond\n",
    "".join(f"2024-03-1{n} 12:26  Wren Hale <wren@example.org>\n\n\t* Add a net.\n\n" for n in range(4)),
    "Side A\n\n1. Heron Blues (3:45)\n2. Goldfish (4:10)\n3. The Net (2:58)\n",
    "Monday: 9:00 - 17:00\nTuesday: 9:00 - 17:00\n",
    "Date: 14 March 2024\nStart: 19:30\nEnd: 21:00\nPresent: Wren, Tobin\n",
    "INT. KITCHEN - 6:30 AM\n\nWREN\nUp.\n\nEXT. POND - 6:40 AM\n\nTOBIN\nNo.\n\n" * 2,
    "".join(f"March 1{day}, 2024, 9:30 pm\n\nDear diary\nIt rained all day long.\n\n" for day in range(4)),
    "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}.\n\n" for n, text in enumerate(TEXTS)),
    "Woke up at 6am\nAnd I sing\nIt's 2am, baby\nWhere did you go\nIt's 2am, darling\nI want to know\n\n" * 3,
    "".join(f"[00:1{n}.50] {text}\n" for n, text in enumerate(TEXTS)),
    "Pie\nPrep: 0:15\nCook: 1:30\nTotal: 1:45\n2 eggs\nBake until brown.\n\n" * 4,
    "Pie\nPrep time: 1h30\nCooking time: 2h15\n2 eggs\nBake until brown.\n\n" * 4,
    "".join(f"March {n + 1}, 1944 - {('London', 'Paris')[n % 2]} - {text}.\n" for n, text in enumerate(TEXTS)),
    "".join(f"{('London', 'Bath')[n % 2]}, 1{n} March 1813\n\n{PARAGRAPH}\n\n" for n in range(6)),
    "question: Is it deep?\nanswer: Not very.\n" * 4,
    "feat: add a net\nfix: mend the net\n" * 4,
    "GUARD1: Who goes there?\nGUARD2: A heron.\n" * 4,
]


def write_chat(layout):
    lines = (layout.format(n=n, name=("wren", "Tobin")[n % 2], text=text) for n, text in enumerate(TEXTS))
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_unknown_chat_is_refused(read, layout, name):
    with pytest.raises(UnreadableFile, match=r"looks like a chat log.*--pattern"):
        read("The pond club\n\n" + write_chat(layout), name)


def test_so_is_one_in_a_page_or_a_folder(read, save):
    with pytest.raises(UnreadableFile, match="looks like a chat log"):
        read("<html>" + write_chat("<div>{name}</div><div>{text}</div><div>Mar 14, 2024 8:0{n}:09 pm</div>"))
    with pytest.raises(UnreadableFile, match="looks like a chat log"):
        read_all(save(write_chat(LAYOUTS[0]), "notes/a.txt").parent)


@pytest.mark.parametrize(
    "data",
    [
        'var messages = [{"from": "wren"}];',
        "// saved\nexport const chat = {\n  from: 'wren'\n}",
        'callback({"messages": []})',
        "[{'from': 'wren'}]",
        '[["wren", "hello"]]',
        '<smses count="1">\n<sms address="1" body="hi"/></smses>',
    ],
)
def test_data_is_refused(read, data):
    with pytest.raises(UnreadableFile, match=r"data or a script|XML"):
        read(data, "a.txt")


@pytest.mark.parametrize("text", PROSE, ids=range(len(PROSE)))
def test_prose_with_times_in_it_is_still_prose(read, text):
    assert read(text, "a.txt")[0].kind == "document"


def test_a_timetable_is_not_taken_for_twitchs_chat(read):
    assert read("[09:00] Welcome: coffee\n[10:00] Keynote: on ponds\n", prose=True)[0].kind == "document"


def test_the_operator_has_the_last_word(read):
    assert read(write_chat(LAYOUTS[1]), prose=True)[0].kind == "document"


@pytest.mark.parametrize("layout", ["14/03/2024, 20:0{n} - {name}: {text}", "[20:0{n}:00] {name}: {text}"])
def test_colour_codes_around_a_known_layout_change_nothing(read, layout):
    assert read(write_chat(f"\x1b[1;32m{layout}\x1b[0m")) == read(write_chat(layout))


def test_one_speaker_is_enough_where_each_line_is_labelled(read):
    with pytest.raises(UnreadableFile, match="looks like a chat log"):
        read(write_chat("wren (20:0{n}): {text}"))


def test_accounts_that_take_turns_need_no_times(read):
    with pytest.raises(UnreadableFile, match="looks like a chat log"):
        read(write_chat("{name}: {text}"))
