import pytest

from bot.archive.importing import import_messages
from tests.archive.events import message
from tests.archive.on_disk import assert_whole, query


@pytest.mark.parametrize("crowded", [False, True])
async def test_importing_again_adds_only_what_differs(archive, monkeypatch, crowded):
    monkeypatch.setattr("bot.archive.write.identity._MOST_AT_THE_SAME_TIMES", 5 if crowded else 500)
    first = [message(0, "same", id=own_id, channel_id=None, sent_at=0) for own_id in ["a", "007", "7", *"12345", None]]
    assert (await import_messages(archive, first * 2, "log")).added == len(first) + 1  # no ID: said twice
    usual = {"id": "a", "channel_id": None, "sent_at": 0}
    others = [
        message(0, "same", **usual | one) for one in ({"id": "b"}, {"channel": "b"}, {"sent_at": 5}, {"author": 2})
    ]
    again = [*first, *others, message(0, "other", **usual)]
    assert (await import_messages(archive, again, "log")).added == len(others) + 1
    assert bool(query(archive.path, "SELECT 1 FROM sqlite_master WHERE name = 'originals_by_source_id'")) == crowded
    assert_whole(archive.path)
