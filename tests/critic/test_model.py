"""The real model. The sentences are model-written."""

import random

import numpy as np
import pytest

from bot.critic import TimeBudget

SENTENCES = [
    "I left my keys in the car again and now I am locked out",
    "I left my keys in the fridge",
    "does anyone want to play something tonight?",
    "my cat knocked the plant off the shelf and looked proud of it",
]


def score(critic, *texts):
    return critic.score(texts, TimeBudget(600))


@pytest.mark.parametrize(
    ("start", "sound", "broken"),
    [
        ("if you want to come along", " just let me know", " is the best one so far"),
        ("the thing that I like about", " this game is the music", " to go to the shop later"),
        ("she told me that the", " train was late again", " and then we left early"),
    ],
)
def test_a_sound_join_is_likelier_than_a_broken_one(critic, start, sound, broken):
    good, bad = (scores.slice_from(len(start)).mean() for scores in score(critic, start + sound, start + broken))
    assert good > bad


def test_a_sentence_that_stops_short_is_unlikely_to_end(critic):
    whole, cut = score(critic, "We went to the beach.", "We went to the")
    assert whole.log_probs[-1] > cut.log_probs[-1] + 2


def test_a_texts_scores_do_not_depend_on_the_others(critic):
    rng, words = random.Random(1), " ".join(SENTENCES).split()
    texts = [*SENTENCES, SENTENCES[0], *(" ".join(rng.choices(words, k=rng.randint(1, 24))) for _ in range(18))]
    for text, together in zip(texts, score(critic, *texts), strict=True):
        np.testing.assert_array_equal(together.log_probs, score(critic, text)[0].log_probs)


def test_offsets_count_characters_and_end_with_the_line_break(critic):
    plain, emoji = score(critic, "Hi there", "é🦆 there")
    assert plain.offsets.tolist() == [0, 2, 8]
    assert emoji.offsets[-2:].tolist() == [2, 8]
    assert len(emoji.slice_from(2)) == 2


@pytest.mark.parametrize(
    "text", ["", " ", "<|endoftext|>", "\0", "\ud83e", "日本語", "antidisestablishment " * 2000], ids=range(7)
)
def test_any_text_gets_probabilities(critic, text):
    (scores,) = score(critic, text)
    assert 0 < len(scores.log_probs) == len(scores.offsets) <= 192
    assert np.isfinite(scores.log_probs).all()
    assert (scores.log_probs <= 0).all()


def test_no_texts_get_no_scores(critic):
    assert score(critic) == []


def test_work_stops_when_the_budget_ends(critic):
    assert critic.score([f"{number} {SENTENCES[0]}" for number in range(500)], TimeBudget(0.001)) is None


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
