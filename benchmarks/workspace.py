"""Builds what a corpus needs before anything is timed, and keeps it for later runs."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.corpus import Message, name_of, read_messages, write_messages
from benchmarks.report import progress
from benchmarks.subjects import Kind, Replier
from benchmarks.terminal import import_history


@contextmanager
def temporary_folder(parent: Path) -> Iterator[Path]:
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        yield Path(folder)


class Workspace:
    """One history's files. `messages` gives the history, where it is derived from the source file."""

    def __init__(
        self,
        scratch: Path,
        source: Path,
        *,
        fresh: bool,
        variant: str = "whole",
        messages: Callable[[Path], Iterable[Message]] = read_messages,
    ) -> None:
        with source.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:8]
        self._folder = scratch.resolve() / f"{name_of(source)}-{digest}-{variant}"
        self._messages = lambda: messages(source)
        self._fresh = fresh
        self._built: set[str] = set()

    def _cached(self, name: str, build: Callable[[Path], object]) -> Path:
        kept = self._folder / name
        if not kept.exists() or (self._fresh and name not in self._built):
            progress(f"building {self._folder.name}/{name}")
            # Built aside and then moved, so that an interrupted build is never taken for a whole one.
            with temporary_folder(self._folder) as aside:
                build(aside / name)
                if kept.is_dir():
                    shutil.rmtree(kept)
                (aside / name).replace(kept)
            self._built.add(name)
        return kept

    def history(self) -> Path:
        return self._cached("history.jsonl", lambda path: write_messages(path, self._messages()))

    def archive(self) -> Path:
        return self._cached("ramblebot", lambda path: import_history(self.history(), path))

    def markovify_index(self) -> Path:
        from benchmarks.peers import index_for_markovify

        return self._cached("markovify.db", lambda path: index_for_markovify(self._messages(), path))

    def peers(self, kind: Kind) -> dict[str, Replier]:
        """The peers that can answer this kind of request. Only these need markovify and cobe installed."""
        from benchmarks.peers import Cobe, Markovify, teach_cobe

        peers: dict[str, Replier] = {"markovify": Markovify(self.markovify_index()).reply}
        if kind == "topic":
            brain = self._cached("cobe.brain", lambda path: teach_cobe(self._messages(), path))
            peers["cobe"] = Cobe(brain).reply
        return peers
