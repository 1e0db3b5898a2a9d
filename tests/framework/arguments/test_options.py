from datetime import UTC, datetime

import pytest

from bot.commands.catalogue import COMMANDS
from bot.framework.arguments.options import OPTIONS, take_options
from bot.framework.arguments.parsing import parse_line
from tests.commands.reading import behind, stored, words


def moment(*day):
    return datetime(*day, tzinfo=UTC).timestamp() * 1000


async def middle_day(demo):
    times = sorted(message.sent_at for message in await stored(demo) if message.channel == "general")
    return datetime.fromtimestamp(times[len(times) // 2] / 1000, UTC).date()


async def test_from_and_in_choose_the_sources(demo):
    for seed in range(3):
        _, sources = await behind(demo, f"!ramble from:@dex seed:{seed}")
        assert {message.author for message in sources} == {"dex"}
        _, sources = await behind(demo, f"!ramble in:#noding seed:{seed}")
        assert {message.channel for message in sources} == {"noding"}
        _, sources = await behind(demo, f"!ramble in:noding IN: general paragraphs:2 seed:{seed}")
        assert {message.channel for message in sources} <= {"noding", "general"}
    assert "`!status`" in await demo.refused("!ramble in:#nowhere")


async def test_after_and_before_leave_out_the_day_itself(demo):
    day = await middle_day(demo)
    midnight = moment(day.year, day.month, day.day)
    _, later = await behind(demo, f"!ramble after:{day} paragraphs:3 seed:1")
    _, earlier = await behind(demo, f"!ramble before:{day} paragraphs:3 seed:1")
    assert min(message.sent_at for message in later) >= midnight + 86_400_000
    assert max(message.sent_at for message in earlier) < midnight
    assert "that period" in await demo.refused("!ramble after:2026 before:2020")


@pytest.mark.parametrize(
    ("text", "zone", "expected"),
    [
        ("after:2024", "UTC", (2025, 1, 1)),
        ("after:2024-02", "UTC", (2024, 3, 1)),
        ("after:2024/2/28", "UTC", (2024, 2, 29)),
        ("before:2024-12", "UTC", (2024, 12, 1)),
        ("before:2024-07-02", "Europe/Berlin", (2024, 7, 1, 22)),
    ],
)
def test_a_date_is_a_period_in_the_servers_zone(text, zone, expected):
    assert set(parse_line(f"ramble {text}", COMMANDS).options.resolve_period_ms(zone)) == {None, moment(*expected)}


async def test_every_run_as_long_as_the_order_was_really_said(demo):
    history = " ".join(" ".join(words(message.content)) for message in await stored(demo))
    for order in (1, 2, 3):
        said = words(await demo.ask(f"!ramble order:{order} seed:1"))
        assert all(" ".join(said[at : at + order]) in history for at in range(len(said) - order))
    reply = await demo.say("!ramble order:4 seed:1")
    assert reply.ok or "too little text" in reply.text


async def test_start_opens_the_reply(demo):
    for line in ('!ramble start:"The goose"', "!ramble start:“the goose”", '!mimic juniper start:"the goose"'):
        assert words(await demo.ask(line + " seed:1"))[:2] == ["the", "goose"]
    assert words(await demo.ask("!ramble start:I order:3 seed:1"))[0] == "i"


async def test_only_strict_no_starts_from_mid_sentence(demo):
    assert "strict:no" in await demo.refused('!ramble start:"of the"')
    assert words(await demo.ask('!ramble start:"of the" strict:no seed:1'))[:2] == ["of", "the"]


async def test_words_is_a_ceiling(demo):
    for line, most in [("!ramble", 8), ("!mimic otto dex", 24), ("!process wren", 40), ("!poem", 20)]:
        assert all(len(text.split()) <= most for text in await demo.many(f"{line} words:{most}", 3)), line


async def test_paragraphs_are_set_apart_by_blank_lines(demo):
    for line in ("!ramble paragraphs:3", "!tellme about goose paragraph:3", "!poem paragraphs:3"):
        assert len((await demo.ask(line + " seed:1")).split("\n\n")) == 3, line


async def test_each_unit_writes_something_of_its_own(demo):
    made = {await demo.ask(f"!mimic otto unit:{unit} seed:1") for unit in ("word", "subword", "letter")}
    assert len(made) == 3


async def test_tts_is_only_for_those_who_may(demo, guild):
    assert (await demo.say("!ramble tts:yes")).tts
    assert not (await demo.say("!ramble tts:no")).tts
    assert "Text-to-Speech" in (await guild.say("ramble tts:yes")).text


async def test_all_the_options_together(demo):
    reply, sources = await behind(
        demo,
        '!tellme about goose from:juniper in:general in:garden in:noding after:2020 before:2100 order:2 start:"the" '
        "strict:no words:60 paragraphs:2 unit:word tts:yes seed:3",
    )
    said = words(reply.text)
    assert said[0] == "the" and "goose" in said and len(reply.text.split()) <= 60
    assert reply.tts and reply.text.count("\n\n") == 1
    assert {message.author for message in sources} == {"juniper"}


async def test_a_wrong_option_is_refused_with_what_it_takes(operator):
    for text, advice in {
        "count:3": "It takes `words:`",
        "order:two": "whole number",
        "unit:byte": "`word`, `subword` or `letter`",
        'start:"never closed': "not closed",
        "after:31/03/2024": "year first",
        "after:2023-02-29": "real date",
        "words:": "needs a value",
    }.items():
        assert advice in await operator.refused(f"!ramble {text}"), text


def test_a_title_and_other_colons_are_not_options():
    text, options = take_options("about [Notes in: the margin] 12:30 words:9", OPTIONS)
    assert (text, options) == ("about [Notes in: the margin] 12:30", [("words", "9")])


async def test_options_that_together_select_nothing_are_refused(demo):
    for unit in ("word", "subword", "letter"):
        assert "too little text" in await demo.refused(f"!mimic otto in:potions unit:{unit}")


async def test_words_takes_a_range(demo):
    for low, high in ((8, 12), (40, 50)):
        assert all(low <= len(text.split()) <= high for text in await demo.many(f"!ramble words:{low}-{high}", 5))
    assert "1 to 2,000" in await demo.refused("!ramble words:0-9")
