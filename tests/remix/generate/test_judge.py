"""The critic's part. The sentences here are model-written."""

from types import SimpleNamespace
from unittest.mock import AsyncMock

import numpy as np
import pytest

from bot.critic import JoinedText, Verdict
from bot.remix.generate.judge import Judge, write_plainly
from bot.remix.spec import RemixSpec
from tests.remix.generate.rig import History
from tests.remix.test_quality import HISTORY

DEMO = History(*(message["content"] for message in HISTORY))


class Fussy:
    """Stands in for the model: it hates one word and loves one, and can be busy or not know the language."""

    def __init__(self, hated="\0", *, loved="\0", sensitivity=-9, busy=False, reads=True):
        self.loved, self.sensitivity = loved, sensitivity
        self.hated, self.busy, self.reads, self.texts, self.budgets = hated, busy, reads, [], []

    def can_read(self, texts):
        return self.reads

    def score(self, texts, budget):
        self.texts += texts
        self.budgets.append(budget)
        return None if self.busy else [self._score(text.whole) for text in texts]

    def _score(self, text):
        odds = -3 if self.hated in text else 3
        return Verdict(odds, 0 if self.loved in text else -3, self.sensitivity, odds)


def make_judge():
    """Make a judge that leaves nothing to chance, as one with a memory of recent replies does."""
    return Judge(RemixSpec(critic=Fussy(), recent=[(1, 0, 1)]), np.random.default_rng(0))


def use_critic(monkeypatch, critic):
    status = SimpleNamespace(critic=critic)
    monkeypatch.setattr("bot.framework.services.remixing.get_critic", AsyncMock(return_value=status))
    return critic


def test_what_the_critic_rejects_is_passed_over():
    assert sum(" the " in text for text in DEMO.texts(10, critic=Fussy())) >= 4
    assert not any(" the " in text for text in DEMO.texts(10, critic=Fussy(" the ")))


def test_humour_chooses_among_the_sound_but_excuses_nothing():
    def count(critic):
        return sum(" my " in text for text in DEMO.texts(10, critic=critic))

    assert count(Fussy(loved=" my ")) >= count(Fussy()) + 4
    assert count(Fussy(" my ", loved=" my ")) == 0


def test_a_sensitive_subject_earns_no_credit_as_humour():
    assert DEMO.texts(5, critic=Fussy(loved=" my ", sensitivity=20)) == DEMO.texts(5, critic=Fussy())


def test_a_sentence_that_was_used_lately_loses_to_a_duller_one():
    [sentence] = DEMO.remix().sentences
    offered = [sentence._replace(appeal=3, fresh=False), sentence._replace(appeal=0, fresh=True)]
    assert next(make_judge().sift(iter(offered))).fresh


async def test_an_imitation_is_typed_in_the_way_that_only_its_person_types(demo, monkeypatch):
    texts = [text for message in HISTORY if " the " in (text := message["content"])][:300]
    await demo.add(*texts[::2], *(text.replace(" the ", " THE ") for text in texts[1::8]), author="zed")

    async def count():
        return sum([" THE " in (await demo.ask(f"!mimic zed seed:{seed}")) for seed in range(16)])

    unjudged = await count()
    use_critic(monkeypatch, Fussy())
    assert await count() >= unjudged + 4


def test_the_critic_is_shown_the_join_and_neither_emoji_nor_mentions():
    history = History("Yesterday 🦆 I left my keys in the car", "We had dinner in the kitchen of <@12> and friends")
    made = (history.remix(seed, order=2).sentences[0] for seed in range(20))
    sentence = next(one for one in made if one.text.startswith("Yesterday"))
    start = "Yesterday I left my keys in the"
    assert write_plainly(sentence) == JoinedText(f"{start} kitchen of Sam and friends", (len(start),))


def test_appeal_chooses_among_the_sound():
    [sentence] = DEMO.remix().sentences
    offered = [sentence._replace(appeal=appeal, soundness=0) for appeal in (1, 3, 2)]
    assert [one.appeal for one in make_judge().sift(iter(offered))] == [3, 2, 1]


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
    critic = use_critic(monkeypatch, Fussy())
    await demo.ask(f"!{line} seed:1")
    assert critic.texts


async def test_it_chooses_between_answers(operator, monkeypatch):
    await operator.add("anytime", "no worries", "the bus is late")
    for hated, other in (("time", "no worries"), ("worries", "anytime")):
        use_critic(monkeypatch, Fussy(hated))
        assert set(await operator.many("!talk thank you", 6)) == {other}


async def test_a_remark_that_is_no_answer_is_left_out(demo, monkeypatch):
    use_critic(monkeypatch, Fussy())
    assert all("goose" in reply for reply in await demo.many("!talk did you paint the goose purple?", 3))
    critic = use_critic(monkeypatch, Fussy())
    critic.score = lambda texts, budget: [Verdict(3, 0, -9, 3 - 3 * text.whole.count("goose")) for text in texts]
    assert not any("goose" in reply for reply in await demo.many("!talk did you paint the goose purple?", 3))


def test_the_chain_breaks_a_tie_in_soundness():
    [sentence] = DEMO.remix().sentences
    offered = [sentence._replace(soundness=-2, appeal=1), sentence._replace(soundness=-0.1, appeal=0)]
    assert next(make_judge().sift(iter(offered))).appeal == 0


def test_seeds_give_different_replies_from_a_small_history():
    small = History(*(message["content"] for message in HISTORY[:80]))
    assert len(set(small.texts(12, critic=Fussy(loved="goose")))) >= 8


def test_the_reading_is_shared_among_the_sentences_of_a_long_reply():
    critic = Fussy()
    assert len(DEMO.remix(critic=critic, min_words=100).sentences) - 2 <= len(critic.budgets)
    assert sum(len(text.whole.split()) for text in critic.texts) < 3400


def test_a_busy_critic_leaves_the_reply_unjudged():
    critic = Fussy(busy=True)
    assert DEMO.remix(critic=critic).text and len(critic.budgets) == 1


def test_a_language_that_it_cannot_read_is_remixed_as_without_it():
    critic = Fussy(reads=False)
    assert DEMO.texts(3, critic=critic) == DEMO.texts(3) and not critic.texts


def test_a_long_reply_has_one_budget_and_a_bounded_number_of_readings():
    critic = Fussy("")
    assert len(DEMO.remix(critic=critic, paragraphs=10).sentences) >= 30
    assert len(set(map(id, critic.budgets))) == 1 and len(critic.texts) <= 600


def test_the_wildest_levels_are_not_judged():
    critic = Fussy()
    assert DEMO.remix(critic=critic, chaos=5).text and not critic.texts


def test_a_seed_gives_the_same_reply(critic):
    assert DEMO.texts(2, critic=critic) == DEMO.texts(2, critic=critic)
