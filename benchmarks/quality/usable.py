"""Measure how often each system's reply is usable, and why it is not. `rules` says what usable means."""

import random
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec

from benchmarks.quality.rules import Fault, RuleChecker
from benchmarks.support.bots import open_bots
from benchmarks.support.histories import History, read_histories
from benchmarks.support.report import format_share, print_table
from benchmarks.support.subjects import CountRange, MessageCounts, Replier, Request

RAMBLE, RAMBLE_TARGET = "Ramble", "98%"
TARGETS = {
    CountRange("topic", 1, 5): "95%",
    CountRange("topic", 20, 200): "98%",
    CountRange("topic", 300): "98%",
    CountRange("user", 20, 60): "95%",
    CountRange("user", 300): "98%",
}


@dataclass(frozen=True)
class JudgedReply:
    """One system's reply to one request, and the rules that it breaks."""

    history: str
    row: str
    system: str
    request: str
    text: str | None
    faults: Sequence[Fault]


def run(options: Namespace) -> None:
    """Print the tables for each history, and save the replies if asked to."""
    random.seed(options.seed)  # markovify draws from the global generator.
    replies: list[JudgedReply] = []
    for history in read_histories(options):
        judged = list(_ask_everyone(history, options))
        _print_usable(history.name, judged)
        _print_faults(history.name, judged)
        replies += judged
        if options.replies:
            options.replies.write_bytes(msgspec.json.Encoder().encode_lines(replies))


def _ask_everyone(history: History, options: Namespace) -> Iterator[JudgedReply]:
    counts, rng = MessageCounts(history.messages), random.Random(options.seed)
    checker = RuleChecker(message.content for message in history.messages)
    rows = {str(count_range): counts.draw(count_range, options.requests, rng) for count_range in TARGETS}
    rows[RAMBLE] = [Request("ramble")] * options.requests
    systems = {} if options.only_ours else _build_peers(history, checker)
    with open_bots(history, options) as bots:
        systems |= {name: bot.reply for name, bot in bots.items()}
        for row, requests in rows.items():
            for request in requests:
                for system, reply in systems.items():
                    text = reply(request)
                    faults = checker.find_faults(text, request.topic)
                    yield JudgedReply(history.name, row, system, request.line, text, faults)


def _build_peers(history: History, checker: RuleChecker) -> dict[str, Replier]:
    """Return markovify told the length and the topic, and markovify allowed to filter by every rule, as we do."""
    from benchmarks.quality.fair_markovify import FairMarkovify

    peer = FairMarkovify(history.messages)

    def reply_by_every_rule(request: Request) -> str | None:
        return peer.reply(request, lambda text: not checker.find_faults(text, request.topic))

    return {"markovify": peer.reply, "markovify, every rule": reply_by_every_rule}


def _print_usable(name: str, replies: Sequence[JudgedReply]) -> None:
    systems = list(dict.fromkeys(reply.system for reply in replies))
    rows = []
    for row, target in {**TARGETS, RAMBLE: RAMBLE_TARGET}.items():
        if asked := [reply for reply in replies if reply.row == str(row)]:
            usable = (format_share(not r.faults for r in asked if r.system == system) for system in systems)
            rows.append([row, len(asked) // len(systems), len({r.request for r in asked}), *usable, target])
    print_table(f"Usable replies: {name}", ["Row", "Requests", "Subjects", *systems, "Target"], rows)


def _print_faults(name: str, replies: Sequence[JudgedReply]) -> None:
    counts = Counter((reply.system, fault) for reply in replies for fault in reply.faults)
    systems = dict.fromkeys(reply.system for reply in replies)
    rows = ([system, *(counts[system, fault] for fault in Fault)] for system in systems)
    print_table(f"Causes of failure (a reply may have several): {name}", ["System", *Fault], rows)
