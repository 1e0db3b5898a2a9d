"""One pass over the files of an import."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from msgspec.structs import replace

from bot.importers import formats
from bot.importers.context import BLANK, OVERSIZED, Context
from bot.importers.files import containers
from bot.importers.files.containers import FoundFile
from bot.importers.files.source import Source, make_error
from bot.importers.options import ReadOptions
from bot.records import MAX_MESSAGE_CHARS, Message

_DAMAGE = (EOFError, UnicodeError, NotImplementedError, RecursionError, zipfile.BadZipFile, zlib.error)
_STRAY_BYTES = "with stray bytes, stored as \ufffd"
_OPENING_MESSAGES = 100  # by which a chat is known under another name


class Reading:
    """Iterating gives every typed message; the counters say what was passed over on the way."""

    def __init__(self, paths: Sequence[Path], options: ReadOptions) -> None:
        self._context = Context(options)
        self._codec = options.find_codec()
        self._pattern = None
        if options.pattern is not None:
            from bot.importers.chat.logs.user_pattern import make_layout

            self._pattern = make_layout(options.pattern)
        self._files = {}
        for path in paths:
            with _naming_in_errors(path):
                self._files[path] = containers.list_disk_files(path)
        self.total_bytes = sum(file.size for files in self._files.values() for file in files)
        self.file_number = 0
        self.formats: Counter[str] = Counter()
        self.skipped = self._context.skipped
        self.ignored_files: list[str] = []
        # Given a chat's first messages and its file's name, finds the channel under which they are already stored.
        self.find_stored_name: Callable[[list[Message], str], str | None] = lambda opening, file_name: None
        self._has_stray_bytes = False  # in the file that is being read
        self._names_by_opening: dict[int, str] = {}
        self._progress: tuple[int, FoundFile | None] = (0, None)  # one value, as another thread may poll it

    @property
    def bytes_read(self) -> int:
        done, file = self._progress
        return min(done + (int(file.source.position * file.stored_share) if file else 0), self.total_bytes)

    def __iter__(self) -> Iterator[Message]:
        done = 0
        for given, list_disk_files in self._files.items():
            before = self.formats.total()
            for disk_file in list_disk_files:
                with _naming_in_errors(disk_file.path):
                    for file in containers.open_files(disk_file, self._codec):
                        self._progress = (self.bytes_read, file)
                        self.file_number += 1
                        with _naming_in_errors(file.source.label):
                            if found := self._choose_format(file):
                                yield from self._read_file(file.source, found)
                done += disk_file.size
                self._progress = (done, None)
            if self.formats.total() == before:
                raise make_error(given, "this holds no chat export or document that ramblebot knows")

    def _choose_format(self, file: FoundFile) -> formats.Format | None:
        """Recognise a file's format, or note that the file is passed over."""
        source = file.source
        found = formats.recognise(source, self._pattern, file.named)
        if isinstance(found, formats.Unknown):
            if file.named or (found.is_export and not file.attached):
                raise source.error("", found.cause)
        elif file.named or not found.is_document or (formats.is_named_as_document(source) and not file.attached):
            return found
        self.ignored_files.append(source.label)
        return None

    def _read_file(self, source: Source, found: formats.Format) -> Iterator[Message]:
        context = self._context
        context.remark, context.changeable_name = "", None
        self._has_stray_bytes = False
        messages = self._keep_typed(found.read(source, context))
        opening = list(islice(messages, _OPENING_MESSAGES))
        messages = chain(opening, messages)
        if opening and not found.is_document:
            name, stored_name = opening[0].channel, self._find_first_name(opening, source)
            if stored_name != name:
                messages = (_rename(one, stored_name) if one.channel == name else one for one in messages)
        yield from messages
        # A legacy encoding is a guess, so the summary shows it.
        name = found.name if source.encoding.lower().startswith("utf") else f"{found.name} ({source.encoding})"
        remarks = filter(None, (context.remark, _STRAY_BYTES if self._has_stray_bytes else ""))
        self.formats[f"{name} {', and '.join(remarks)}".rstrip()] += 1

    def _keep_typed(self, messages: Iterator[Message]) -> Iterator[Message]:
        for message in messages:
            content = message.content
            if not content or content.isspace():
                self.skipped[BLANK] += 1
            elif len(content) > MAX_MESSAGE_CHARS:
                self.skipped[OVERSIZED] += 1
            else:
                if "\ufffd" in content:
                    self._has_stray_bytes = True
                yield message

    def _find_first_name(self, opening: list[Message], source: Source) -> str:
        """Find the name under which this chat was first imported, so that a renamed copy adds nothing."""
        name = opening[0].channel
        opening = [message for message in opening if message.channel == name]
        if name != self._context.changeable_name or opening[0].channel_id:
            return name
        key = hash(tuple((message.sent_at, message.author, message.content) for message in opening))
        return self._names_by_opening.setdefault(key, self.find_stored_name(opening, source.path.stem) or name)


def _rename(message: Message, channel: str) -> Message:
    earlier = message.earlier_reading
    return replace(message, channel=channel, earlier_reading=earlier and replace(earlier, channel=channel))


@contextmanager
def _naming_in_errors(file: Path | str) -> Iterator[None]:
    try:
        yield
    except (OSError, *_DAMAGE) as error:
        cause = getattr(error, "strerror", None) or f"the file is damaged or cut short ({error})"
        raise make_error(file, cause) from error
