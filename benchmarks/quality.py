"""How often each system's reply is usable, why it is not, and how much replies vary."""

import random
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.corpus import Message, name_of, read_messages
from benchmarks.judge import FEWEST_WORDS, MOST_WORDS, Fault, Judge
from benchmarks.replies import REAL, SYSTEMS, Reply, save_replies
from benchmarks.report import ABSENT, print_table, progress, share
from benchmarks.subjects import Band, Census, Replier, Request
from benchmarks.terminal import Chat, chat
from benchmarks.words import prose, words
from benchmarks.workspace import Workspace

USABLE_TARGETS = {
    Band("topic", 1, 5): "95%",
    Band("topic", 20, 200): "98%",
    Band("topic", 300): "98%",
    Band("user", 20, 60): "95%",
    Band("user", 300): "98%",
}
VARIETY_BANDS = (Band("topic", 20, 200), Band("topic", 300))
VARIETY_REQUESTS, VARIETY_TARGET = 50, 48
REAL_MESSAGES = 300


@dataclass(frozen=True)
class Panel:
    """Puts the same requests to every system, and judges what comes back."""

    corpus: str
    judge: Judge
    ours: Chat

    def ask(self, row: str, requests: Sequence[Request], peers: dict[str, Replier]) -> Iterator[Reply]:
        progress(f"{self.corpus}: {row}")
        for number, request in enumerate(requests):
            outcomes = {system: (reply(request), None) for system, reply in peers.items()}
            answer = self.ours.ask(request.line)
            outcomes["ramblebot"] = (answer.text, None) if answer.ok else (None, answer.text)
            for system, (text, refusal) in outcomes.items():
                faults = self.judge.faults(text, request.topic)
                yield Reply(self.corpus, row, number, system, request.line, text, faults, refusal)


def run(options: Namespace) -> None:
    random.seed(options.seed)  # The peers draw from the global generator.
    replies: list[Reply] = []
    for corpus in options.corpora:
        replies += _measure(corpus, options)
        if options.replies:
            save_replies(options.replies, replies)


def _measure(corpus: Path, options: Namespace) -> list[Reply]:
    name, rng = name_of(corpus), random.Random(options.seed)
    messages = list(read_messages(corpus))
    census, judge = Census(messages), Judge(message.content for message in messages)
    workspace = Workspace(options.scratch, corpus, fresh=options.fresh)
    replies, repeats = [], []
    with chat(workspace.archive()) as ours:
        panel = Panel(name, judge, ours)
        peers = {kind: {} if options.only_ours else workspace.peers(kind) for kind in ("topic", "user")}
        for band in USABLE_TARGETS:
            replies += panel.ask(str(band), census.draw(band, options.requests, rng), peers[band.kind])
        for band in VARIETY_BANDS:
            requests = census.draw(band, 1, rng) * VARIETY_REQUESTS
            repeats += panel.ask(f"Variety: {band}", requests, peers[band.kind])
    _print_usable(name, replies)
    _print_faults(name, replies)
    _print_variety(name, repeats)
    return [*replies, *repeats, *_real_messages(name, messages, rng)]


def _cell(replies: Sequence[Reply], row: str, system: str) -> list[Reply]:
    return [reply for reply in replies if (reply.row, reply.system) == (row, system)]


def _print_usable(name: str, replies: Sequence[Reply]) -> None:
    rows = []
    for band, target in USABLE_TARGETS.items():
        asked = [reply.request for reply in _cell(replies, str(band), "ramblebot")]
        usable = [share(not r.faults for r in _cell(replies, str(band), system)) for system in SYSTEMS]
        rows.append([band, len(asked), len(set(asked)), *usable, target])
    print_table(f"Usable replies: {name}", ["Row", "Requests", "Subjects", *SYSTEMS, "Target"], rows)


def _print_faults(name: str, replies: Sequence[Reply]) -> None:
    rows = []
    for system in SYSTEMS:
        for band in USABLE_TARGETS:
            if cell := _cell(replies, str(band), system):
                counts = Counter(fault for reply in cell for fault in reply.faults)
                rows.append([system, band, *(counts[fault] for fault in Fault)])
    print_table(f"Causes of failure (a reply may have several): {name}", ["System", "Row", *Fault], rows)


def _print_variety(name: str, repeats: Sequence[Reply]) -> None:
    rows = []
    for row, request in {reply.row: reply.request for reply in repeats}.items():
        cells = [_cell(repeats, row, system) for system in SYSTEMS]
        different = [len({r.text for r in cell if r.text}) if cell else ABSENT for cell in cells]
        rows.append([row, f"`{request}`", *different, VARIETY_TARGET])
    title = f"Different replies in {VARIETY_REQUESTS} requests: {name}"
    print_table(title, ["Row", "Request", *SYSTEMS, "Target"], rows)


def _real_messages(name: str, messages: Sequence[Message], rng: random.Random) -> list[Reply]:
    """The reference for fluency: messages of a usable length, without code or links."""
    plain = (message.content for message in messages if prose(message.content) == message.content)
    pool = [text for text in plain if FEWEST_WORDS <= len(words(text)) <= MOST_WORDS]
    drawn = rng.sample(pool, min(REAL_MESSAGES, len(pool)))
    return [Reply(name, "Real messages", number, REAL, "", text) for number, text in enumerate(drawn)]
