"""Imitations as caricatures. The messages here are model-written."""

from statistics import mean

from tests.remix.test_quality import HISTORY, words

CATCHPHRASES = ["big if true", "skill issue", "absolute cinema", "we ball", "goblin mode 😤", "rip bozo"]
LONG = [
    "I left my bike at the station and walked home in the rain",
    "we waited at the station for an hour with no coffee",
    "my sister sang in the rain until the neighbours complained",
]


async def test_someone_of_few_words_is_imitated_in_few_words_but_never_blandly(demo):
    await demo.add(*[*CATCHPHRASES, "ok", "yes", "lol", "@wren"] * 20, *LONG, author="zed")
    replies = await demo.many("!mimic zed", 100)
    short = [reply for reply in replies if len(words(reply)) <= 6]
    assert 50 <= len(short) < 100 and len(set(replies)) >= 12
    assert not {"ok", "yes", "lol", "wren"} & set(words(" ".join(replies)))
    assert {sum(phrase in reply for phrase in CATCHPHRASES) for reply in short} >= {1, 2}


async def test_catchphrases_alone_are_enough_and_take_turns(demo):
    await demo.add(*CATCHPHRASES * 3, author="zed")
    replies = [await demo.ask("!mimic zed") for _ in range(12)]
    assert all(phrase in " ".join(replies) for phrase in CATCHPHRASES)


async def test_a_short_message_said_once_is_not_repeated_whole(demo):
    await demo.add(*CATCHPHRASES, author="zed")
    assert "too little text" in await demo.refused("!mimic zed")


async def test_the_habits_that_set_someone_apart_are_exaggerated(demo):
    texts = [text for message in HISTORY if len(words(text := message["content"])) > 6][:240]
    habits = [text.rstrip(".?!") + " innit" if number % 4 == 0 else text for number, text in enumerate(texts)]
    await demo.add(*habits, author="zed")
    assert mean("innit" in reply for reply in await demo.many("!mimic zed")) > 0.5


async def test_so_are_their_capitals(demo):
    texts = [text for message in HISTORY if len(words(text := message["content"])) > 6][:240]
    await demo.add(*(text.upper() if number % 3 == 0 else text for number, text in enumerate(texts)), author="zed")
    assert mean(reply[:8].isupper() for reply in await demo.many("!mimic zed")) > 0.5


async def test_an_emoji_that_ends_their_short_lines_ends_some_long_imitations_too(demo):
    texts = [text for message in HISTORY if len(words(text := message["content"])) > 6][:120]
    await demo.add(
        *texts,
        *(f"{word} 🦆" for word in ["so", "eh", "hm", "oh", "ah", "ha", "yo", "um", "er", "oi"]),
        "wow 🦑",
        author="zed",
    )
    long = [reply for reply in await demo.many("!mimic zed", 60) if len(words(reply)) > 6]
    assert 0.1 < mean(reply.endswith(" 🦆") for reply in long) < 0.6
    assert not any("🦑" in reply for reply in long)


async def test_a_favourite_emoji_does_not_end_every_imitation(demo):
    texts = [text for message in HISTORY if len(words(text := message["content"])) > 6][:240]
    habits = [text.rstrip(".?!") + " 🦆" if number % 4 == 0 else text for number, text in enumerate(texts)]
    await demo.add(*habits, author="zed")
    assert 0.4 < mean("🦆" in reply for reply in await demo.many("!mimic zed", 120)) < 0.9
