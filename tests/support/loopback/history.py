"""One channel's messages. Generated ones are made on demand, so millions cost no memory."""

from bisect import bisect_left, bisect_right, insort
from heapq import merge
from itertools import islice


class History:
    def __init__(self):
        self._kept = {}
        self._ids = []
        self._generated = range(0)
        self._make = None
        self._deleted = set()

    def generate(self, ids, make):
        """Serve `make(position, id)` for each ID of the range."""
        assert not self._generated, "a channel can be filled once"
        self._generated, self._make = ids, make

    def keep(self, message):
        if message.id not in self._kept and message.id not in self._generated:
            insort(self._ids, message.id)
        self._kept[message.id] = message

    def remove(self, message_id):
        self._deleted.add(message_id)

    def get(self, message_id):
        if message_id in self._deleted:
            return None
        if message_id not in self._kept and message_id in self._generated:
            return self._make(self._generated.index(message_id), message_id)
        return self._kept.get(message_id)

    @property
    def last_id(self):
        """As on Discord, this may name a deleted message."""
        return max([*self._ids[-1:], *self._generated[-1:]], default=None)

    def page(self, limit=100, before=None, after=None):
        """The messages next to the cursor, newest first."""
        runs = (self._ids, self._generated)
        if after is None:
            ends = (len(run) if before is None else bisect_left(run, before) for run in runs)
            spans = [range(end - 1, -1, -1) for end in ends]
        else:
            spans = [range(bisect_right(run, after), len(run)) for run in runs]
        walks = (map(run.__getitem__, span) for run, span in zip(runs, spans, strict=True))
        ids = (each for each in merge(*walks, reverse=after is None) if each not in self._deleted)
        return [self.get(each) for each in sorted(islice(ids, limit), reverse=True)]
