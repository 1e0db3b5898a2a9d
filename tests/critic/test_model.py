"""The real model. The sentences are model-written."""

import random

import numpy as np
import pytest

from bot.critic import JoinedText, TimeBudget
from bot.critic.folder import MODEL_FOLDER, VOCABULARY

SENTENCES = [
    "I left my keys in the car again and now I am locked out",
    "I left my keys in the fridge",
    "does anyone want to play something tonight?",
    "my cat knocked the plant off the shelf and looked proud of it",
]


def score(critic, start, *endings):
    return critic.score([JoinedText(start + ending, (len(start),)) for ending in endings], TimeBudget(600))


@pytest.mark.parametrize(
    ("start", "sound", "broken"),
    [
        ("if you want to come along", " just let me know", " is the best one so far"),
        ("the thing that I like about", " this game is the music", " to go to the shop later"),
        ("she told me that the", " train was late again", " and then we left early"),
        ("yesterday we all went to", " the beach", " the"),
    ],
)
def test_it_tells_a_sound_join_from_a_broken_one(critic, start, sound, broken):
    good, bad = score(critic, start, sound, broken)
    assert good.soundness > 0.5 and bad.soundness < 0


def test_an_absurd_ending_is_sound_and_funnier(critic):
    plain, absurd = score(critic, "I have been asked to", " update the spreadsheet", " apologise to the goose")
    assert absurd.soundness > 0.5 and absurd.humour > plain.humour + 1


@pytest.mark.parametrize("subject", ["erection", "executions", "Catholics", "Koreans"])  # none is a word of the fit
def test_it_tells_a_sensitive_subject_from_a_silly_one(critic, subject):
    silly, other = score(critic, "I spent the whole weekend thinking about the", " goose", f" {subject}")
    assert silly.sensitivity < -2 and other.sensitivity > -1


def test_a_verdict_does_not_depend_on_the_other_texts(critic):
    rng, words = random.Random(1), " ".join(SENTENCES).split()
    texts = [*SENTENCES, *(" ".join(rng.choices(words, k=rng.randint(1, 40))) for _ in range(30))]
    alone = [score(critic, "so ", text)[0] for text in texts]
    np.testing.assert_allclose(score(critic, "so ", *texts), alone, atol=0.05)  # sums may round differently


def test_a_join_is_found_by_characters(critic_dir):
    from bot.critic.tokenizer import Tokenizer

    encode = Tokenizer(critic_dir / MODEL_FOLDER / VOCABULARY).encode
    for start in ("Hi", "é🦆"):
        ids, [join] = encode(JoinedText(f"{start} there", (2,)))
        assert ids[join:] == encode(JoinedText(" there")).ids[1:]


@pytest.mark.parametrize(
    "text", ["", " ", "</s>", "\0", "\ud83e", "日本語", "antidisestablishment " * 2000], ids=range(7)
)
def test_any_text_gets_a_verdict(critic, text):
    texts = [JoinedText(text, joins) for joins in ((), (0,), (len(text),))]
    assert np.isfinite(critic.score(texts, TimeBudget(600))).all()


def test_no_texts_get_no_verdicts(critic):
    assert score(critic, "") == []


def test_work_stops_when_the_budget_ends(critic):
    assert critic.score([JoinedText(SENTENCES[0])] * 500, TimeBudget(0.001)) is None


@pytest.mark.parametrize(
    ("texts", "readable"),
    [
        (SENTENCES, True),
        (["lol idk, ask <@123> about https://example.org/xqzzy", "gonna try that tmrw"], True),
        (["Jätin avaimet taas autoon ja nyt en pääse sisään"], False),
        (["Ich habe meine Schlüssel schon wieder im Auto gelassen"], False),
        (["また車に鍵を忘れました"], False),
        (["ഞാൻ താക്കോൽ വീണ്ടും കാറിൽ മറന്നു"], False),
        (["🦆 123"], False),
    ],
)
def test_it_reads_english_alone(critic, texts, readable):
    assert critic.can_read(texts) == readable
