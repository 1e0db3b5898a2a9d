"""Remixes in languages with sparse words, and search in one without spaces."""

import random
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

import regex

from benchmarks.corpus import Message, as_messages, open_bytes, read_messages
from benchmarks.judge import Judge
from benchmarks.report import median_and_p95, milliseconds, print_table, progress, share
from benchmarks.subjects import Band, Census
from benchmarks.terminal import Answer, chat
from benchmarks.walking import subword_rates
from benchmarks.workspace import Workspace

TOPICS = Band("topic", 5, 200)
# The judge's usual pattern would cut a Malayalam word at every vowel sign and joiner.
_WHOLE_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*")
_KANJI = regex.compile(r"\p{Unified_Ideograph}")


def whole_words(text: str) -> list[str]:
    return [word.casefold() for word in _WHOLE_WORD.findall(text)]


def lines_as_messages(path: Path) -> Iterator[Message]:
    with open_bytes(path) as lines:
        yield from as_messages(("writer", line.decode().strip()) for line in lines if line.strip())


def run(options: Namespace) -> None:
    print_table(
        "Sparse words (targets: 95% new, 90% real words)",
        ["Language", "Request", "Answered", "New", "Real words", "First in ms", "Median / p95 in ms"],
        [row for language in ("malayalam", "finnish") for row in _sparse_rows(language, options)],
    )
    print_table(
        "Subword walk, in tokens a second (target: 100,000)",
        ["Language", "As the bot walks", "A draw for every token"],
        [_walk_row(language, options) for language in ("malayalam", "finnish")],
    )
    print_table(
        "One-character topics in Japanese",
        ["Topic", "Requests", "Found", "Median / p95 in ms"],
        _japanese_rows(options),
    )


def _workspace(language: str, options: Namespace) -> Workspace:
    progress(language)
    text = options.texts / f"{language}.txt.gz"
    return Workspace(options.scratch, text, fresh=options.fresh, messages=lines_as_messages)


def _sparse_rows(language: str, options: Namespace) -> Iterator[list[str]]:
    workspace, rng = _workspace(language, options), random.Random(options.seed)
    messages = list(read_messages(workspace.history()))
    census = Census(messages, whole_words)
    judge = Judge((message.content for message in messages), whole_words)
    for option in ("", " unit:subword"):
        requests = {
            "!ramble": ["!ramble"] * options.requests,
            "!tellme about TOPIC": [request.line for request in census.draw(TOPICS, options.requests, rng)],
        }
        for label, lines in requests.items():
            # A process for each row, so that its first time includes any tokeniser that has to be trained.
            with chat(workspace.archive()) as ours:
                answers = [ours.ask(line + option) for line in lines]
            if answers:
                yield [language.title(), f"`{label}{option}`", *_figures(answers, judge)]


def _walk_row(language: str, options: Namespace) -> list[str]:
    texts = [message.content for message in read_messages(_workspace(language, options).history())]
    return [language.title(), *(f"{rate:,.0f}" for rate in subword_rates(texts, options.seed))]


def _figures(answers: Sequence[Answer], judge: Judge) -> list[str]:
    """A refusal counts as not new."""
    return [
        share(answer.ok for answer in answers),
        share(answer.ok and not judge.copying(answer.text) for answer in answers),
        share(judge.holds([word]) for answer in answers if answer.ok for word in whole_words(answer.text)),
        milliseconds(answers[0].seconds),
        median_and_p95([answer.seconds for answer in answers]),
    ]


def _japanese_rows(options: Namespace) -> Iterator[list[object]]:
    workspace, rng = _workspace("japanese", options), random.Random(options.seed)
    census = Census(read_messages(workspace.history()), _KANJI.findall)
    with chat(workspace.archive()) as ours:
        for band in (Band("topic", 1, 5), Band("topic", 6)):
            answers = {r.subject: ours.ask(r.line) for r in census.distinct(band, options.requests, rng)}
            found = share(answer.ok and kanji in answer.text for kanji, answer in answers.items())
            yield [band, len(answers), found, median_and_p95([a.seconds for a in answers.values()])]
