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

from msgspec.structs import replace

from bot.archive.tables import people
from bot.archive.write.identity import Entry, prepare
from bot.records import Message
from bot.text.lexer import cache_more_words, derive_all

_BATCH = 8000
_BATCH_CHARS = 2_000_000
_REPEAT_WINDOW = 100_000  # identical messages share a time, so they stand close together

Identified = list[tuple[Message, str, str]]


def prepare_batches(messages: Iterable[Message], file_number: Callable[[], int]) -> Iterator[list[Entry]]:
    """Yield the messages in batches, each with its ID, tokens and terms."""
    batches = _split_into_batches(_identify(messages, file_number))
    first, second = next(batches, []), next(batches, None)
    if second is None:
        yield _make_entries(first, derive_all(_list_texts(first)))
        return
    spawning = multiprocessing.get_context("spawn")  # forking is unsafe beside threads
    with ProcessPoolExecutor(1, spawning, initializer=_set_up_tokeniser) as tokeniser:
        waiting: list[tuple[Identified, Future[list[tuple[bytes, str]]]]] = []
        for batch in chain([second], batches):
            waiting.append((batch, tokeniser.submit(derive_all, _list_texts(batch))))
            if first:  # done here while the other process starts
                yield _make_entries(first, derive_all(_list_texts(first)))
                first = []
            if len(waiting) > 2:
                done, derived = waiting.pop(0)
                yield _make_entries(done, derived.result())
        yield from (_make_entries(done, derived.result()) for done, derived in waiting)


def _set_up_tokeniser() -> None:
    """Tune the process, leave Ctrl-C to its parent, and have it end with the parent even if that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()  # tokenising makes no cycles
    cache_more_words()

    def exit_after_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    threading.Thread(target=exit_after_parent, daemon=True).start()


def _list_texts(batch: Identified) -> list[str]:
    return [message.content for message, _, _ in batch]


def _make_entries(batch: Identified, derived: list[tuple[bytes, str]]) -> list[Entry]:
    entries = []
    for (message, source_id, earlier_id), tokens in zip(batch, derived, strict=True):
        entry = prepare(message, source_id, *tokens)
        if message.earlier_reading:
            entry = replace(entry, earlier=prepare(message.earlier_reading, earlier_id, *tokens))
        entries.append(entry)
    return entries


def _identify(messages: Iterable[Message], file_number: Callable[[], int]) -> Iterator[tuple[Message, str, str]]:
    """Yield each message with its ID, and that of its earlier reading."""
    repeats: dict[int, int] = {}
    current_file = file_number()

    def make_id(message: Message) -> str:
        """Make an ID from what a message says and how often its file has said so before."""
        nonlocal current_file, repeats
        if file_number() != current_file:
            current_file, repeats = file_number(), {}
        elif len(repeats) >= 2 * _REPEAT_WINDOW:
            repeats = dict(islice(repeats.items(), _REPEAT_WINDOW, None))
        key = people.digest(f"{message.sent_at}\0{message.channel}\0{message.author}\0{message.content}")
        repeats[key] = repeats.get(key, 0) + 1
        return f"{-key:x}-{repeats[key]}"

    for message in messages:
        earlier = message.earlier_reading
        earlier_id = "" if earlier is None else make_id(earlier) if earlier.id is None else earlier.id
        yield message, make_id(message) if message.id is None else message.id, earlier_id


def _split_into_batches(messages: Iterator[tuple[Message, str, str]]) -> Iterator[Identified]:
    batch, size = [], 0
    for identified in messages:
        batch.append(identified)
        size += len(identified[0].content)
        if len(batch) == _BATCH or size > _BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
