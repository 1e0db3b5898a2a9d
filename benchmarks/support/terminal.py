"""Drive the bot as an operator does: through its command line, on a data folder of its own."""

import json
import os
import select
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.support import memory
from benchmarks.support.errors import BenchmarkError
from benchmarks.support.paths import ROOT
from benchmarks.support.subjects import Request

TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class FinishedRun:
    """What a `ramblebot` command printed, and what it cost."""

    output: str
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class ImportResult:
    """How many messages an import added, and what it cost."""

    added: int
    per_second: float
    peak_bytes: int


@dataclass(frozen=True)
class Answer:
    """A reply from `ramblebot chat`, and how long it took."""

    ok: bool
    text: str
    seconds: float


def _start(data_dir: Path, *arguments: str, critic_dir: Path | None = None) -> subprocess.Popen[str]:
    # The operator's own settings and config.toml must not reach the run.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("RAMBLEBOT_")}
    environment["RAMBLEBOT_DATA_DIR"] = str(data_dir.resolve())
    environment |= {"RAMBLEBOT_CRITIC_DIR": str(critic_dir.resolve())} if critic_dir else {"RAMBLEBOT_CRITIC": "off"}
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(ROOT)]))
    return subprocess.Popen(
        [sys.executable, "-m", "bot", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env=environment,
        cwd=data_dir.parent,
    )


def run_bot(data_dir: Path, *arguments: str) -> FinishedRun:
    """Run a `ramblebot` command to its end."""
    started, peak = time.perf_counter(), 0
    with _start(data_dir, *arguments) as process:
        output = None
        while output is None:
            peak = max(peak, memory.read_peak(process.pid))
            with suppress(subprocess.TimeoutExpired):
                output, _ = process.communicate(timeout=0.02)
    if process.returncode:
        raise BenchmarkError(f"`ramblebot {' '.join(arguments)}` exited with {process.returncode}: {output}")
    return FinishedRun(output, time.perf_counter() - started, peak)


def import_history(history: Path, data_dir: Path) -> ImportResult:
    """Import a history. The rate counts the whole command, start-up included."""
    finished = run_bot(data_dir, "import", str(history.resolve()), "--json")
    added = json.loads(finished.output)["added"]
    if not added:
        raise BenchmarkError(f"{history} gave the bot no messages: {finished.output}")
    return ImportResult(added, added / finished.seconds, finished.peak_bytes)


class Chat:
    """One long-lived `ramblebot chat --json`, fed a line at a time."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process
        self.pid = process.pid

    def ask(self, line: str) -> Answer:
        """Send a line, and wait for its answer."""
        started = time.perf_counter()
        print(line, file=self._process.stdin, flush=True)
        if not select.select([self._process.stdout], [], [], TIMEOUT_SECONDS)[0]:
            raise BenchmarkError(f"the bot did not answer {line!r} in {TIMEOUT_SECONDS} s")
        output = self._process.stdout.readline()
        seconds = time.perf_counter() - started
        if not output:
            raise BenchmarkError(f"the bot exited at {line!r}; its own error is above")
        reply = json.loads(output)
        return Answer(reply["ok"], reply["text"], seconds)

    def reply(self, request: Request) -> str | None:
        """Return the reply to a request, or None if it is refused."""
        answer = self.ask(request.line)
        return answer.text if answer.ok else None


@contextmanager
def open_chat(data_dir: Path, *arguments: str, critic_dir: Path | None = None) -> Iterator[Chat]:
    """Run `ramblebot chat` for the length of the block, with the critic only if its folder is given."""
    with _start(data_dir, "chat", "--json", *arguments, critic_dir=critic_dir) as process:
        try:
            terminal = Chat(process)
            terminal.ask("!help")  # Start-up is not part of the first request's time.
            yield terminal
        except BaseException:
            process.kill()
            raise
        process.communicate()
