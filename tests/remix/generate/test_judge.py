"""The critic's part. The sentences here are model-written."""

from types import SimpleNamespace
from unittest.mock import AsyncMock

import numpy as np
import pytest

from bot.critic import TimeBudget, TokenScores
from bot.remix.generate.judge import Judge, rate_reading
from bot.remix.generate.seams import read_seams
from bot.remix.spec import RemixSpec
from tests.remix.generate.rig import History
from tests.remix.test_quality import HISTORY

DEMO = History(*(message["content"] for message in HISTORY))


class Fussy:
    """Stands in for the model: it finds one word unreadable, and can be busy or not know the language."""

    def __init__(self, hated="\0", *, busy=False, reads=True):
        self.hated, self.busy, self.reads, self.texts, self.budgets = hated, busy, reads, [], []

    def can_read(self, texts):
        return self.reads

    def score(self, texts, budget):
        self.texts += texts
        self.budgets.append(budget)
        return None if self.busy else [self._score(text) for text in texts]

    def _score(self, text):
        offsets = np.array([0, *(at for at, character in enumerate(text) if character == " "), len(text)])
        return TokenScores(offsets, np.full(len(offsets), -9.0 if self.hated in text else -2.0, dtype=np.float32))


def test_what_the_critic_rejects_is_passed_over():
    assert sum(" the " in text for text in DEMO.texts(10, critic=Fussy())) >= 4
    assert not any(" the " in text for text in DEMO.texts(10, critic=Fussy(" the ")))


def test_it_stops_at_the_first_few_sound_sentences():
    pleased, displeased = Fussy(), Fussy("")
    assert DEMO.remix(critic=pleased).text and DEMO.remix(critic=displeased).text
    assert 3 * len(pleased.texts) < len(displeased.texts)


def test_appeal_chooses_among_the_sound():
    [sentence] = DEMO.remix().sentences
    offered = [sentence._replace(appeal=appeal, soundness=0) for appeal in (1, 3, 2)]
    assert [one.appeal for one in Judge(RemixSpec(critic=Fussy())).sift(iter(offered))] == [3, 2, 1]


@pytest.mark.parametrize(
    "line",
    [
        "ramble",
        "tellme about goose",
        "mimic otto about goose",
        "process otto",
        "poem",
        "convo otto mabel",
        "talk what about the goose?",
    ],
)
async def test_every_command_that_writes_prose_asks_it(demo, monkeypatch, line):
    status = SimpleNamespace(critic=Fussy())
    monkeypatch.setattr("bot.framework.services.remixing.get_critic", AsyncMock(return_value=status))
    await demo.ask(f"!{line} seed:1")
    assert status.critic.texts


def test_a_busy_critic_leaves_the_reply_unjudged():
    critic = Fussy(busy=True)
    assert DEMO.remix(critic=critic).text and len(critic.budgets) == 1


def test_a_language_that_it_cannot_read_is_remixed_as_without_it():
    critic = Fussy(reads=False)
    assert DEMO.texts(3, critic=critic) == DEMO.texts(3) and not critic.texts


def test_a_long_reply_has_one_budget_and_a_bounded_number_of_readings():
    critic = Fussy("")
    assert len(DEMO.remix(critic=critic, paragraphs=10).sentences) >= 30
    assert len(set(map(id, critic.budgets))) == 1 and len(critic.texts) <= 3 * 120


def test_the_wildest_levels_are_not_judged():
    critic = Fussy()
    assert DEMO.remix(critic=critic, chaos=5).text and not critic.texts


def test_a_seed_gives_the_same_reply(critic):
    assert DEMO.texts(2, critic=critic) == DEMO.texts(2, critic=critic)


def test_the_model_prefers_the_ending_that_fits(critic):
    def rate(other):
        history = History("Yesterday I left my keys in the car", other)
        made = (history.remix(seed, order=2).sentences[0] for seed in range(20))
        sentence = next(one for one in made if one.text.startswith("Yesterday"))
        return rate_reading(read_seams(critic, [sentence], TimeBudget(60))[0])

    assert rate("We had dinner in the kitchen of our house") > rate("The man in the hat are was angry too")
