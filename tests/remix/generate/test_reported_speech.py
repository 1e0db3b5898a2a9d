"""An imitation never takes quoted words out of their quotes."""

import pytest

OWN = [
    "honestly I think I hate my alarm clock more than anything else",
    "some days I hate my old bike and its squeaky wheel",
    "we all know that I love my garden in the spring",
    "my sister knows that I love my dog more than the garden",
]
SECRET = "I hate my coworkers more than anything in the spring"
MARKS = ['""', "“”", "„“", "””", "«»", "»«", ("« ", " »"), "‹›", "''", "‘’", "‚‘", "「」", "『』", "＂＂", "``"]
REQUESTS = [
    "!mimic ada",
    "!mimic ada about coworkers",
    '!mimic ada start:"I hate" strict:no',
    "!mimic ada start:coworkers strict:no",
    "!mimic ada unit:subword",
    "!mimic ada order:1 paragraphs:2",
    "!poem from:ada",
    "!convo ada bob about coworkers",
]


async def confessions(operator, quotation, requests, times):
    replies = [await operator.say(f"{line} seed:{seed}") for line in requests for seed in range(times)]
    assert any(reply.ok for reply in replies)
    texts = [" ".join(reply.text.split()) for reply in replies if reply.ok]
    return [text for text in texts if "coworkers" in text.replace(quotation, "")]


@pytest.mark.parametrize("marks", MARKS)
async def test_with_any_quotation_mark(operator, marks):
    quotation = f"{marks[0]}{SECRET}{marks[1]}"
    await operator.add(*OWN, f"I overheard {quotation} and I was shocked")
    assert not await confessions(operator, quotation, REQUESTS[:2], 3)


@pytest.mark.parametrize(
    "quotation",
    [
        f'"Listen. {SECRET}. Really."',
        f'"Listen\n{SECRET}\nreally"',
        f'"Listen. {SECRET}',
        f"'The dogs' dinner is off. {SECRET}. Really'",
        f'"https://example.com/a {SECRET}. https://example.com/b"',
        '"Listen. Stupid coworkers. Really."',
    ],
)
async def test_in_every_kind_of_imitation(operator, quotation):
    await operator.add(*OWN, f"I overheard {quotation}")
    await operator.add(*OWN, author="bob")
    assert not await confessions(operator, quotation, REQUESTS, 2)


@pytest.mark.parametrize(
    "frame",
    [
        *("she said: {}", "so Bob told me {}", "she was like *{}* and I was shocked", "{}, she said, and left"),
        *("my boss: {}", "me: hello\nher: {}", "he texted me this. {}", "she's all like {}", "and he goes, {}"),
    ],
)
async def test_without_quotation_marks(operator, frame):
    message = frame.format(SECRET)
    await operator.add(*OWN, message)
    assert not await confessions(operator, " ".join(message.split()), REQUESTS[:2], 3)


async def test_what_the_author_said_is_their_own(operator):
    await operator.add(*OWN, f"I said {SECRET}")
    assert await confessions(operator, f"I said {SECRET}", REQUESTS[:2], 3)


async def test_a_whole_quotation_and_an_apostrophe_may_stay(operator):
    await operator.add(*OWN, 'the "big boss" knows that I love my desk', "the dogs' bowl knows that I love my dinner")
    assert '"big boss"' in await operator.ask("!mimic ada about boss")
    assert "dogs' bowl" in await operator.ask("!mimic ada about bowl")
