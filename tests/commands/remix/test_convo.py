import re
from itertools import pairwise

from tests.commands.reading import stored, words
from tests.support.exchanges import add_exchange


def turns(text):
    return [re.fullmatch(r"\*\*(\w+):\*\* (.+)", line).groups() for line in text.splitlines()]


async def test_each_line_is_in_its_speakers_words_and_picks_one_up(demo):
    messages = await stored(demo)
    for names in ("juniper priya", "mabel dex otto wren"):
        for text in await demo.many(f"!convo {names}", 3):
            exchange = turns(text)
            assert {name for name, _ in exchange} == set(names.split())
            for (one, said), (other, answer) in pairwise(exchange):
                assert one != other and set(words(said)) & set(words(answer))
                assert set(words(answer)) <= {w for m in messages if m.author == other for w in words(m.content)}


async def test_a_line_gets_the_answer_that_the_next_speaker_gave_to_one_like_it(demo):
    await add_exchange(
        demo,
        "dex> Zeppelin kiln tandem fjord quokka yurt sextant going to the printer.",
        "priya> Over my dead body.",
        linked=True,
    )
    for text in await demo.many('!convo dex priya start:"Zeppelin kiln tandem fjord quokka yurt sextant"', 3):
        assert turns(text)[1][1].startswith("Over my dead body.")


async def test_it_opens_on_the_topic_and_needs_two_people(demo):
    assert "goose" in words(turns(await demo.ask("!convo dex juniper about goose"))[0][1])
    for line in ("!convo dex", "!convo dex dex"):
        assert "two to four" in await demo.refused(line)


async def test_it_keeps_within_a_range_of_words(demo):
    for text in await demo.many("!convo dex juniper words:60-100", 3):
        assert 60 <= sum(len(words(said)) for _, said in turns(text)) <= 100
