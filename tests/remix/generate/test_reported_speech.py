"""An imitation never takes quoted words out of their quotes."""

import pytest

OWN = [
    "honestly I think I hate my alarm clock more than anything else",
    "some days I hate my old bike and its squeaky wheel",
    "we all know that I love my garden in the spring",
    "my sister says that I love my dog more than the garden",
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
    await operator.add(*OWN, f"she said {quotation} and I was shocked")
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
    await operator.add(*OWN, f"she said {quotation}")
    await operator.add(*OWN, author="bob")
    assert not await confessions(operator, quotation, REQUESTS, 2)


async def test_a_whole_quotation_and_an_apostrophe_may_stay(operator):
    await operator.add(*OWN, 'the "big boss" says that I love my desk', "the dogs' bowl says that I love my dinner")
    assert '"big boss"' in await operator.ask("!mimic ada about boss")
    assert "dogs' bowl" in await operator.ask("!mimic ada about bowl")
