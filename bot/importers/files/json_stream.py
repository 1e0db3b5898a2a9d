"""Picks records out of a JSON file of any size."""

import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

import msgspec

from bot.importers.files.source import MAX_RECORD_CHARS, TOO_LONG, Source

T = TypeVar("T")
_Events = Iterator[tuple[str, Any]]

_BLOCK_CHARS = 2**16
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPES = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)
_PAIR_CHARS = 12
_LONG_DIGITS = re.compile("([0-9][0-9]{99})([0-9]+)")


def mend_surrogates(json: str) -> str:
    """Replaces each escaped half of a surrogate pair, left by a program that cut an emoji in two."""
    return _ESCAPES.sub(lambda found: found[1] or "\ufffd", json) if _SURROGATE.search(json) else json


def _for_parser(json: str) -> bytes:
    # ijson's C parser crashes on an integer of thousands of digits. Escaping them changes nothing
    # inside a string, and outside one it makes an ordinary syntax error.
    json = _LONG_DIGITS.sub(lambda found: "\\u003".join([found[1], *found[2]]), json)
    return mend_surrogates(json).encode()


def key_paths(head: str) -> tuple[set[str], bool]:
    """The paths near the start of a JSON text, such as `messages.item.id`, and whether it parses so far."""
    import ijson

    events = ijson.sendable_list()
    parser = ijson.parse_coro(events, multiple_values=True)
    sound = True
    try:
        # Few enough brackets that a path cannot grow long.
        parser.send(_for_parser("[".join(head.split("[")[:200])))
    except (ijson.JSONError, ValueError):
        sound = False
    paths = {f"{path}.{value}".lstrip(".") for path, event, value in events if event == "map_key"}
    with suppress(ijson.JSONError, ValueError):
        parser.close()
    return paths, sound


def records(source: Source, types: Mapping[str, Any]) -> Iterator[tuple[str, str, Any]]:
    """Each value at one of the paths, as (path, place, value), checked against that path's type."""
    import ijson

    counts = dict.fromkeys(types, 0)
    place = ""
    with source.text() as text:
        feed = _Feed(source, text)
        events = ijson.basic_parse(feed, buf_size=8 * _BLOCK_CHARS)
        try:
            for event, value in events:
                for path, found in _walk("", event, value, events, types):
                    feed.unused_chars = 0
                    counts[path] += 1
                    place = f"entry {counts[path]}" if path.endswith("item") else f"key {path}"
                    yield path, place, msgspec.convert(found, types[path])
        except msgspec.ValidationError as error:
            raise source.error(place, error) from error
        except RecursionError as error:
            raise source.error(place and f"after {place}", "the JSON is nested too deeply") from error
        except (ijson.JSONError, ArithmeticError) as error:
            cause = str(error).splitlines()[0].replace("premature EOF", "the file is cut short")
            raise source.error(f"line {_broken_line(source)}", f"broken JSON ({cause.rstrip('.')})") from error


def items(source: Source, path: str, kind: type[T]) -> Iterator[tuple[str, T]]:
    return ((place, value) for _, place, value in records(source, {path: kind}))


def first(source: Source, path: str, kind: type[T]) -> T:
    for _, value in islice(items(source, path, kind), 1):
        return value
    raise source.error("", f"the key {path} is missing")


def check(source: Source) -> None:
    """Raises UnreadableFile at the first fault in the JSON."""
    list(records(source, {}))


class _Feed:
    """Gives ijson UTF-8, whatever the file's encoding, and bounds what one record can hold."""

    def __init__(self, source: Source, text: io.TextIOWrapper) -> None:
        self._source = source
        self._text = text
        self.unused_chars = 0

    def read(self, size: int) -> bytes:
        parts = [self._take(min(size, _BLOCK_CHARS))]
        # End between escapes, so that a surrogate pair is seen whole.
        while "\\" in parts[-1][-_PAIR_CHARS:]:
            parts.append(self._take(2**12))
        return _for_parser("".join(parts))

    def _take(self, size: int) -> str:
        text = self._text.read(size)
        self.unused_chars += len(text)
        if self.unused_chars > MAX_RECORD_CHARS:
            raise self._source.error(f"near byte {self._source.position}", f"a JSON record {TOO_LONG}")
        return text


def _walk(path: str, event: str, value: Any, events: _Events, wanted: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    prefix = path and f"{path}."
    if path in wanted:
        yield path, _build(event, value, events)
    elif event == "start_map":
        for _, key in iter(events.__next__, ("end_map", None)):
            yield from _walk(prefix + key[:80], *next(events), events, wanted)
    elif event == "start_array":
        for child in iter(events.__next__, ("end_array", None)):
            yield from _walk(prefix + "item", *child, events, wanted)


def _build(event: str, value: Any, events: _Events) -> Any:
    if event == "start_map":
        return {key: _build(*next(events), events) for _, key in iter(events.__next__, ("end_map", None))}
    if event == "start_array":
        return [_build(*child, events) for child in iter(events.__next__, ("end_array", None))]
    return value


def _broken_line(source: Source) -> int:
    """The parser reports no position, so a broken file is fed to it again, a line at a time."""
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events)
    number, ended = 0, True
    with source.text() as text, suppress(ijson.JSONError, ValueError, ArithmeticError):
        while piece := text.readline(_BLOCK_CHARS):
            number, ended = number + ended, piece.endswith("\n")
            parser.send(_for_parser(piece))
            events.clear()
        parser.close()
    return number
