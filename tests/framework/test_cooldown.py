from bot.framework.cooldown import Cooldown, Wait
from bot.framework.declaration import Access


def test_one_remix_a_period_with_one_warning():
    cooldown = Cooldown(3)
    waits = [cooldown.wait_for("ada", Access.REMIX, False, now) for now in (0, 0.5, 2.5, 3, 4)]
    assert waits == [None, Wait(3, first=True), Wait(1, first=False), None, Wait(2, first=True)]
    assert cooldown.wait_for("bob", Access.REMIX, False, 4) is None


def test_other_commands_have_their_own_burst_of_six():
    cooldown = Cooldown(3)
    cooldown.wait_for("ada", Access.REMIX, False, 0)
    waits = [cooldown.wait_for("ada", Access.ESSENTIAL, False, 0) for _ in range(7)]
    assert waits == [*[None] * 6, Wait(3, first=True)]


def test_managing_is_never_held_up_but_a_managers_remixes_are():
    cooldown = Cooldown(3)
    assert not any(cooldown.wait_for("ada", Access.MANAGER, True, 0) for _ in range(20))
    assert any(cooldown.wait_for("ada", Access.REMIX, True, 0) for _ in range(2))
    assert any(cooldown.wait_for("bob", Access.MANAGER, False, 0) for _ in range(20))


def test_zero_turns_it_off():
    cooldown = Cooldown(0)
    assert not any(cooldown.wait_for("ada", Access.REMIX, False, 0) for _ in range(20))
