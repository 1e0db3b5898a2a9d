"""Picks records out of a JSON file of any size. Paths are ijson's: `messages.item` is each entry of `messages`."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from bot.importers.files.source import MAX_RECORD_CHARS, TOO_LONG, Source

T = TypeVar("T")
Events = Iterator[tuple[str, str, Any]]  # path, kind of event, value

_MAX_DEPTH = 1000
_ESCAPED_PAIR_CHARS = 12
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPES = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)
_LONG_DIGITS = re.compile(b"([0-9]{100})([0-9]+)")
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_DEPTH_CHANGE = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


def mend_surrogates(json: str) -> str:
    """Replace each escaped half of a surrogate pair, left by a program that cut an emoji in two."""
    return _ESCAPES.sub(lambda found: found[1] or "\ufffd", json) if _SURROGATE.search(json) else json


def list_paths(head: str) -> tuple[set[str], bool]:
    """List the keys near the start of a JSON text by their paths, and tell whether it parses so far."""
    import ijson

    events = ijson.sendable_list()
    parser = ijson.parse_coro(events, multiple_values=True)
    sound = True
    try:
        parser.send(_encode("[".join(head.split("[")[:_MAX_DEPTH])))
    except (ijson.JSONError, ValueError):
        sound = False
    paths = {f"{path}.{value}".lstrip(".") for path, event, value in events if event == "map_key"}
    with suppress(ijson.JSONError, ValueError):
        parser.close()
    return paths, sound


def read_items(
    source: Source, path: str, kind: type[T], watch: Callable[[Events], Events] | None = None
) -> Iterator[tuple[str, T]]:
    """Yield each value at a path with its place, checked against a type. `watch` sees all that the parser does."""
    import ijson

    feed, place = _Feed(source), ""
    try:
        for number, value in enumerate(ijson.items(watch(ijson.parse(feed)) if watch else feed, path), 1):
            feed.unused_chars = feed.depth = 0
            place = f"entry {number}" if path.endswith("item") else f"key {path}"
            yield place, msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise source.error(place, error) from error
    except (ijson.JSONError, ArithmeticError) as error:
        check(source)
        raise source.error("", "broken JSON") from error


def read_first(source: Source, path: str, kind: type[T]) -> T:
    """Read the first value at a path."""
    for _, value in read_items(source, path, kind):
        return value
    raise source.error("", f"the key {path} is missing")


def read_opening(source: Source, path: str) -> object:
    """Read the value at a path if it stands near the start, so that a file without one is not searched."""
    return read_first(source, path, object) if path in list_paths(source.head)[0] else None


def check(source: Source) -> None:
    """Raise UnreadableFile at the first fault. The parser reports no position, so it is fed a line at a time."""
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events)
    number, depth, ended = 0, 0, True
    try:
        for block in source.read_blocks():
            for piece in re.findall(".*\n|.+", block):
                number, ended = number + ended, piece.endswith("\n")
                parser.send(_encode(piece))
                for event, _ in events:
                    if (depth := depth + _DEPTH_CHANGE.get(event, 0)) > _MAX_DEPTH:
                        raise source.error(f"line {number}", "the JSON is nested too deeply")
                events.clear()
        parser.close()
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        cause = str(error).splitlines()[0].replace("premature EOF", "the file is cut short")
        raise source.error(f"line {number}", f"broken JSON ({cause.rstrip('.')})") from error
    finally:
        with suppress(ijson.JSONError, ValueError):
            parser.close()


class _Feed:
    """Gives ijson UTF-8, whatever the file's encoding, and bounds the memory that one record can take."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._blocks = source.read_blocks()
        self._checked = False
        self.unused_chars = self.depth = 0  # since the last record

    def read(self, size: int) -> bytes:
        blocks = [self._take() if size else ""]
        while "\\" in blocks[-1][-_ESCAPED_PAIR_CHARS:]:  # so that a surrogate pair is seen whole
            blocks.append(self._take())
        return _encode("".join(blocks))

    def _take(self) -> str:
        block = next(self._blocks, "")
        self.unused_chars += len(block)
        if self.unused_chars > MAX_RECORD_CHARS:
            raise self._source.error(f"near byte {self._source.position}", f"a JSON record {TOO_LONG}")
        # ijson's memory grows with the square of the depth. Typed brackets count here too, so this only suspects.
        self.depth += sum(map(block.count, "[{")) - sum(map(block.count, "]}"))
        if self.depth > _MAX_DEPTH and not self._checked:
            self._checked = True
            check(self._source)
        return block


def _encode(json: str) -> bytes:
    data = mend_surrogates(json).encode()
    # ijson's C parser crashes on an integer of thousands of digits. Escaping them changes nothing
    # inside a string, and outside one it makes an ordinary syntax error.
    if b"0" * 100 in data.translate(_DIGITS_TO_ZERO):  # far quicker than the pattern
        return _LONG_DIGITS.sub(lambda found: found[1] + b"".join(b"\\u%04x" % digit for digit in found[2]), data)
    return data
