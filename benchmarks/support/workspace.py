"""Build what a corpus needs before anything is timed, and keep it for later runs."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.support.corpus import Message, get_corpus_name, read_messages, write_messages
from benchmarks.support.report import print_progress
from benchmarks.support.subjects import Kind, Replier
from benchmarks.support.terminal import import_history


@contextmanager
def make_temporary_folder(parent: Path) -> Iterator[Path]:
    """Make a folder that is deleted when the block ends."""
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        yield Path(folder)


def build_whole(path: Path, build: Callable[[Path], object]) -> None:
    """Build a file or folder aside and then move it, so that an interrupted build is never taken for a whole one."""
    with make_temporary_folder(path.parent) as aside:
        build(aside / path.name)
        if path.is_dir():
            shutil.rmtree(path)
        (aside / path.name).replace(path)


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
        self._folder = scratch.resolve() / f"{get_corpus_name(source)}-{digest}-{variant}"
        self._messages = lambda: messages(source)
        self._fresh = fresh
        self._built: set[str] = set()

    def _build_once(self, name: str, build: Callable[[Path], object]) -> Path:
        kept = self._folder / name
        if not kept.exists() or (self._fresh and name not in self._built):
            print_progress(f"building {self._folder.name}/{name}")
            build_whole(kept, build)
            self._built.add(name)
        return kept

    def build_history(self) -> Path:
        """Return the history as JSON Lines."""
        return self._build_once("history.jsonl", lambda path: write_messages(path, self._messages()))

    def build_archive(self) -> Path:
        """Return a ramblebot data folder with the history imported."""
        return self._build_once("ramblebot", lambda path: import_history(self.build_history(), path))

    def build_markovify_index(self) -> Path:
        """Return the database from which markovify is fed."""
        from benchmarks.support.peers import index_for_markovify

        return self._build_once("markovify.db", lambda path: index_for_markovify(self._messages(), path))

    def build_peers(self, kind: Kind) -> dict[str, Replier]:
        """Return the peers that can answer this kind of request. Only these need markovify and cobe installed."""
        from benchmarks.support.peers import Cobe, Markovify, teach_cobe

        peers: dict[str, Replier] = {"markovify": Markovify(self.build_markovify_index()).reply}
        if kind == "topic":
            brain = self._build_once("cobe.brain", lambda path: teach_cobe(self._messages(), path))
            peers["cobe"] = Cobe(brain).reply
        return peers
