"""Prepares an import's messages for storing, a batch at a time.

Tokenising is half of the work, and threads cannot share it, so past the first batch another process does it.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice

from bot.archive.tables import people
from bot.archive.write import store
from bot.records import Message
from bot.text.lexer import derive_all

_BATCH = 8000
_BATCH_CHARS = 2_000_000
_REPEAT_WINDOW = 100_000  # identical messages share a time, so they stand close together

Identified = list[tuple[Message, str]]


def prepared(messages: Iterable[Message], file_number: Callable[[], int]) -> Iterator[list[store.Entry]]:
    batches = _batches(_identified(messages, file_number))
    first, second = next(batches, []), next(batches, None)
    if second is None:
        yield _entries(first, derive_all(_texts(first)))
        return
    spawning = multiprocessing.get_context("spawn")  # forking is unsafe beside threads
    with ProcessPoolExecutor(1, spawning, initializer=_follow_parent) as tokeniser:
        waiting: list[tuple[Identified, Future[list[tuple[bytes, str]]]]] = []
        for batch in chain([second], batches):
            waiting.append((batch, tokeniser.submit(derive_all, _texts(batch))))
            if first:  # done here while the other process starts
                yield _entries(first, derive_all(_texts(first)))
                first = []
            if len(waiting) > 2:
                done, derived = waiting.pop(0)
                yield _entries(done, derived.result())
        yield from (_entries(done, derived.result()) for done, derived in waiting)


def _follow_parent() -> None:
    """Leaves Ctrl-C to the parent, and ends with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()  # tokenising makes no cycles

    def exit_after_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    threading.Thread(target=exit_after_parent, daemon=True).start()


def _texts(batch: Identified) -> list[str]:
    return [message.content for message, _ in batch]


def _entries(batch: Identified, derived: list[tuple[bytes, str]]) -> list[store.Entry]:
    return [store.prepare(*identified, *tokens) for identified, tokens in zip(batch, derived, strict=True)]


def _identified(messages: Iterable[Message], file_number: Callable[[], int]) -> Iterator[tuple[Message, str]]:
    """A message without an ID gets one from what it says and how often its file has said so before."""
    repeats: dict[int, int] = {}
    current_file = file_number()
    for message in messages:
        source_id = message.id
        if source_id is None:
            if file_number() != current_file:
                current_file, repeats = file_number(), {}
            elif len(repeats) >= 2 * _REPEAT_WINDOW:
                repeats = dict(islice(repeats.items(), _REPEAT_WINDOW, None))
            key = people.digest(f"{message.sent_at}\0{message.channel}\0{message.author}\0{message.content}")
            repeats[key] = repeats.get(key, 0) + 1
            source_id = f"{-key:x}-{repeats[key]}"
        yield message, source_id


def _batches(messages: Iterator[tuple[Message, str]]) -> Iterator[Identified]:
    batch, size = [], 0
    for identified in messages:
        batch.append(identified)
        size += len(identified[0].content)
        if len(batch) == _BATCH or size > _BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
