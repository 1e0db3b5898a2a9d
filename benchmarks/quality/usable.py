"""Measure how often each system's reply is usable, why it is not, and how much replies vary."""

import random
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.quality.replies import REAL, SYSTEMS, Reply, save_replies
from benchmarks.quality.rules import FEWEST_WORDS, MOST_WORDS, Fault, RuleChecker
from benchmarks.support.corpus import Message, get_corpus_name, read_messages
from benchmarks.support.report import ABSENT, format_share, print_progress, print_table
from benchmarks.support.subjects import CountRange, MessageCounts, Replier, Request
from benchmarks.support.terminal import Chat, open_chat
from benchmarks.support.words import split_words, strip_code_and_links
from benchmarks.support.workspace import Workspace

USABLE_TARGETS = {
    CountRange("topic", 1, 5): "95%",
    CountRange("topic", 20, 200): "98%",
    CountRange("topic", 300): "98%",
    CountRange("user", 20, 60): "95%",
    CountRange("user", 300): "98%",
}
VARIETY_RANGES = (CountRange("topic", 20, 200), CountRange("topic", 300))
VARIETY_REQUESTS, VARIETY_TARGET = 50, 48
REAL_MESSAGES = 300


@dataclass(frozen=True)
class Comparison:
    """Puts the same requests to every system, and judges what comes back."""

    corpus: str
    checker: RuleChecker
    ours: Chat

    def ask(self, row: str, requests: Sequence[Request], peers: dict[str, Replier]) -> Iterator[Reply]:
        """Yield every system's reply to each request, with its faults."""
        print_progress(f"{self.corpus}: {row}")
        for number, request in enumerate(requests):
            outcomes = {system: (reply(request), None) for system, reply in peers.items()}
            answer = self.ours.ask(request.line)
            outcomes["ramblebot"] = (answer.text, None) if answer.ok else (None, answer.text)
            for system, (text, refusal) in outcomes.items():
                faults = self.checker.find_faults(text, request.topic)
                yield Reply(self.corpus, row, number, system, request.line, text, faults, refusal)


def run(options: Namespace) -> None:
    """Print the tables for each corpus, and save the replies if asked to."""
    random.seed(options.seed)  # The peers draw from the global generator.
    replies: list[Reply] = []
    for corpus in options.corpora:
        replies += _measure(corpus, options)
        if options.replies:
            save_replies(options.replies, replies)


def _measure(corpus: Path, options: Namespace) -> list[Reply]:
    name, rng = get_corpus_name(corpus), random.Random(options.seed)
    messages = list(read_messages(corpus))
    counts, checker = MessageCounts(messages), RuleChecker(message.content for message in messages)
    workspace = Workspace(options.scratch, corpus, fresh=options.fresh)
    replies, repeats = [], []
    with open_chat(workspace.build_archive()) as ours:
        comparison = Comparison(name, checker, ours)
        peers = {kind: {} if options.only_ours else workspace.build_peers(kind) for kind in ("topic", "user")}
        for count_range in USABLE_TARGETS:
            replies += comparison.ask(
                str(count_range), counts.draw(count_range, options.requests, rng), peers[count_range.kind]
            )
        for count_range in VARIETY_RANGES:
            requests = counts.draw(count_range, 1, rng) * VARIETY_REQUESTS
            repeats += comparison.ask(f"Variety: {count_range}", requests, peers[count_range.kind])
    _print_usable(name, replies)
    _print_faults(name, replies)
    _print_variety(name, repeats)
    return [*replies, *repeats, *_sample_real_messages(name, messages, rng)]


def _select(replies: Sequence[Reply], row: str, system: str) -> list[Reply]:
    return [reply for reply in replies if (reply.row, reply.system) == (row, system)]


def _print_usable(name: str, replies: Sequence[Reply]) -> None:
    rows = []
    for count_range, target in USABLE_TARGETS.items():
        asked = [reply.request for reply in _select(replies, str(count_range), "ramblebot")]
        usable = [format_share(not r.faults for r in _select(replies, str(count_range), system)) for system in SYSTEMS]
        rows.append([count_range, len(asked), len(set(asked)), *usable, target])
    print_table(f"Usable replies: {name}", ["Row", "Requests", "Subjects", *SYSTEMS, "Target"], rows)


def _print_faults(name: str, replies: Sequence[Reply]) -> None:
    rows = []
    for system in SYSTEMS:
        for count_range in USABLE_TARGETS:
            if cell := _select(replies, str(count_range), system):
                counts = Counter(fault for reply in cell for fault in reply.faults)
                rows.append([system, count_range, *(counts[fault] for fault in Fault)])
    print_table(f"Causes of failure (a reply may have several): {name}", ["System", "Row", *Fault], rows)


def _print_variety(name: str, repeats: Sequence[Reply]) -> None:
    rows = []
    for row, request in {reply.row: reply.request for reply in repeats}.items():
        cells = [_select(repeats, row, system) for system in SYSTEMS]
        different = [len({r.text for r in cell if r.text}) if cell else ABSENT for cell in cells]
        rows.append([row, f"`{request}`", *different, VARIETY_TARGET])
    title = f"Different replies in {VARIETY_REQUESTS} requests: {name}"
    print_table(title, ["Row", "Request", *SYSTEMS, "Target"], rows)


def _sample_real_messages(name: str, messages: Sequence[Message], rng: random.Random) -> list[Reply]:
    """The reference for fluency: messages of a usable length, without code or links."""
    plain = (message.content for message in messages if strip_code_and_links(message.content) == message.content)
    pool = [text for text in plain if FEWEST_WORDS <= len(split_words(text)) <= MOST_WORDS]
    drawn = rng.sample(pool, min(REAL_MESSAGES, len(pool)))
    return [Reply(name, "Real messages", number, REAL, "", text) for number, text in enumerate(drawn)]
