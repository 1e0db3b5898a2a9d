"""What each level of `chaos:` means."""

from typing import NamedTuple


class Chaos(NamedTuple):
    """How wild a remix is."""

    joins: dict[int, float]  # the chance of aiming at each number; empty for a draw at every word
    insistence: float = 0  # what a candidate with another number of joins loses
    care: float = 1  # the weight of soundness
    fun: float = 1  # the weight of appeal
    judged: bool = True  # whether the critic has a say


LEVELS = {
    1: Chaos(joins={1: 1}, insistence=4, care=2, fun=0.3),
    2: Chaos(joins={1: 0.8, 2: 0.2}, insistence=1.2),
    3: Chaos(joins={2: 1}, insistence=8, care=0.7),
    4: Chaos(joins={3: 0.5, 4: 0.5}, insistence=8, care=0.3, judged=False),
    5: Chaos(joins={}, care=0, judged=False),
}
