import random

from msgspec.structs import replace

from benchmarks.support.corpus import make_messages
from benchmarks.support.histories import History, draw_cuts, draw_everyday_requests

_MESSAGES = make_messages(("ada", f"topic{'abcde'[number % 5]} said a few words") for number in range(400))
WHOLE = History("server", [replace(m, channel="casual" if int(m.id) % 2 else "work") for m in _MESSAGES])


def test_cuts_are_consecutive_casual_messages_apart_from_each_other_and_from_what_is_later():
    cuts = draw_cuts(WHOLE, ["casual"], 30, 3, random.Random(1))
    assert len({message.id for cut in cuts for message in cut.messages}) == 90
    for cut in cuts:
        numbers = [int(message.id) for message in cut.messages]
        assert numbers == list(range(numbers[0], numbers[0] + 60, 2))
        assert {message.channel for message in cut.messages} == {"casual"}
        assert int(cut.later[0].id) == numbers[-1] + 1


def test_a_corpus_without_enough_casual_messages_has_no_cuts():
    assert draw_cuts(WHOLE, ["casual"], 300, 1, random.Random(1)) == []


def test_everyday_requests_take_turns():
    requests = draw_everyday_requests(WHOLE, 4, random.Random(1))
    assert [request.line.split()[0] for request in requests] == ["!ramble", "!tellme", "!mimic", "!ramble"]
