"""The critic's part. The sentences here are model-written."""

from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from bot.critic import JoinedText, Verdict
from bot.remix.generate.judge import Judge, write_plainly
from bot.remix.spec import RemixSpec
from tests.remix.generate.rig import History
from tests.remix.test_quality import HISTORY

DEMO = History(*(message["content"] for message in HISTORY))


class Fussy:
    """Stands in for the model: it finds one word unsound and one funny, and can be busy or not know the language."""

    def __init__(self, hated="\0", *, loved="\0", crudeness=-9, busy=False, reads=True):
        self.loved, self.crudeness = loved, crudeness
        self.hated, self.busy, self.reads, self.texts, self.budgets = hated, busy, reads, [], []

    def can_read(self, texts):
        return self.reads

    def score(self, texts, budget):
        self.texts += texts
        self.budgets.append(budget)
        return None if self.busy else [self._score(text.whole) for text in texts]

    def _score(self, text):
        return Verdict(-3 if self.hated in text else 3, 0 if self.loved in text else -3, self.crudeness, 0)


def test_what_the_critic_rejects_is_passed_over():
    assert sum(" the " in text for text in DEMO.texts(10, critic=Fussy())) >= 4
    assert not any(" the " in text for text in DEMO.texts(10, critic=Fussy(" the ")))


def test_humour_chooses_among_the_sound_but_excuses_nothing():
    def count(critic):
        return sum(" my " in text for text in DEMO.texts(10, critic=critic))

    assert count(Fussy(loved=" my ")) >= count(Fussy()) + 4
    assert count(Fussy(" my ", loved=" my ")) == 0


def test_crudeness_earns_no_credit_as_humour():
    assert DEMO.texts(5, critic=Fussy(loved=" my ", crudeness=20)) == DEMO.texts(5, critic=Fussy())


def test_a_sentence_that_was_used_lately_loses_to_a_duller_one():
    [sentence] = DEMO.remix().sentences
    offered = [sentence._replace(appeal=3, fresh=False), sentence._replace(appeal=0, fresh=True)]
    assert next(Judge(RemixSpec(critic=Fussy())).sift(iter(offered))).fresh


async def test_an_imitation_is_typed_in_the_way_that_only_its_person_types(demo, monkeypatch):
    texts = [text for message in HISTORY if " the " in (text := message["content"])][:300]
    await demo.add(*texts[::2], *(text.replace(" the ", " THE ") for text in texts[1::8]), author="zed")

    async def count():
        return sum([" THE " in (await demo.ask(f"!mimic zed seed:{seed}")) for seed in range(16)])

    unjudged = await count()
    status = SimpleNamespace(critic=Fussy())
    monkeypatch.setattr("bot.framework.services.remixing.get_critic", AsyncMock(return_value=status))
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
    assert len(set(map(id, critic.budgets))) == 1 and len(critic.texts) <= 600


def test_the_wildest_levels_are_not_judged():
    critic = Fussy()
    assert DEMO.remix(critic=critic, chaos=5).text and not critic.texts


def test_a_seed_gives_the_same_reply(critic):
    assert DEMO.texts(2, critic=critic) == DEMO.texts(2, critic=critic)
