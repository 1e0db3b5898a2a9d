"""The queue in front of the model, which is played here by one that waits until it is told to finish."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from bot.critic import Critic, TimeBudget
from bot.critic.critic import MAX_CALLERS

AMPLE_SECONDS = 60


class HeldModel:
    def __init__(self):
        self.started, self.finish = threading.Event(), threading.Event()
        self.calls = 0

    def score(self, texts, deadline):
        self.calls += 1
        self.started.set()
        assert self.finish.wait(AMPLE_SECONDS)
        return [1 / len(text) for text in texts]


@pytest.fixture
def model():
    return HeldModel()


def test_callers_beyond_the_queue_go_unjudged_without_waiting(model):
    critic = Critic(model)
    with ThreadPoolExecutor(MAX_CALLERS + 2) as threads:
        calls = [threads.submit(critic.score, ["a"], TimeBudget(AMPLE_SECONDS)) for _ in range(MAX_CALLERS + 2)]
        finished = as_completed(calls)
        assert [next(finished).result(), next(finished).result()] == [None, None]
        assert model.calls <= 1
        model.finish.set()
        assert [call.result() for call in finished] == [[1]] * MAX_CALLERS


def test_waiting_spends_the_budget_and_a_spent_one_buys_nothing(model):
    critic, budget = Critic(model), TimeBudget(0.01)
    with ThreadPoolExecutor(1) as threads:
        threads.submit(critic.score, ["a"], TimeBudget(AMPLE_SECONDS))
        model.started.wait()
        assert critic.score(["b"], budget) is None
        model.finish.set()
    assert critic.score(["b"], budget) is None
    assert model.calls == 1


def test_the_model_is_told_when_the_budget_ends(model):
    model.score = lambda texts, deadline: deadline
    before = time.monotonic()
    assert before + 5 <= Critic(model).score(["a"], TimeBudget(5)) <= time.monotonic() + 5


def test_a_fault_in_the_model_frees_its_place(model):
    critic = Critic(model)
    model.finish.set()
    for _ in range(MAX_CALLERS):
        with pytest.raises(ZeroDivisionError):
            critic.score([""], TimeBudget())
    assert critic.score(["a"], TimeBudget()) == [1]
