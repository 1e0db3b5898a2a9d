"""Measure remixes in languages with sparse words, and search in one without spaces."""

import random
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import regex

from benchmarks.quality.rules import LONGEST_RUN, RuleChecker
from benchmarks.speed.subword_walk import measure_subword_rates
from benchmarks.support.bots import WITHOUT_CRITIC, open_bots
from benchmarks.support.corpus import Message, make_messages, open_bytes, read_messages
from benchmarks.support.histories import History
from benchmarks.support.report import format_median_and_p95, format_ms, format_share, print_progress, print_table
from benchmarks.support.subjects import CountRange, MessageCounts
from benchmarks.support.terminal import Answer, open_chat
from benchmarks.support.workspace import Workspace

TOPICS = CountRange("topic", 5, 200)
SUMMARY = ("Answered", "New", "Real words", "First in ms", "Median / p95 in ms")
# The usual pattern would cut a Malayalam word at every vowel sign and joiner.
_WHOLE_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*")
_LETTER = regex.compile(r"\p{L}")
_KANJI = regex.compile(r"\p{Unified_Ideograph}")


def split_whole_words(text: str) -> list[str]:
    """Split text into lower-case words that keep their vowel signs."""
    return [word.casefold() for word in _WHOLE_WORD.findall(text)]


def read_lines_as_messages(path: Path) -> Iterator[Message]:
    """Read a text file as one person's messages, a line each."""
    with open_bytes(path) as lines:
        yield from make_messages(("writer", line.decode().strip()) for line in lines if line.strip())


def run(options: Namespace) -> None:
    """Print the tables for Malayalam, Finnish and Japanese."""
    print_table(
        "Sparse words (targets: 95% new, 90% real words)",
        ["Language", "Request", *SUMMARY],
        [row for language in ("malayalam", "finnish") for row in _measure_sparse_language(language, options)],
    )
    print_table(
        "Subword walk, in tokens a second (target: 100,000)",
        ["Language", "As the bot walks", "A draw for every token"],
        [_measure_walk(language, options) for language in ("malayalam", "finnish")],
    )
    print_table(
        "One-character topics in Japanese",
        ["Topic", "Requests", "Found", "Median / p95 in ms"],
        _measure_japanese(options),
    )
    if options.critic_dir:
        print_table(
            "The same request and `seed:`, without the critic and with it",
            ["Language", "System", "Identical", *SUMMARY],
            [row for language in ("malayalam", "finnish", "japanese") for row in _compare_bots(language, options)],
        )


def _open_workspace(language: str, options: Namespace) -> Workspace:
    print_progress(language)
    text = options.texts / f"{language}.txt.gz"
    return Workspace(options.scratch, text, fresh=options.fresh, messages=read_lines_as_messages)


def _measure_sparse_language(language: str, options: Namespace) -> Iterator[list[str]]:
    workspace, rng = _open_workspace(language, options), random.Random(options.seed)
    messages = list(read_messages(workspace.build_history()))
    counts = MessageCounts(messages, split_whole_words)
    checker = RuleChecker((message.content for message in messages), split_whole_words)
    for option in ("", " unit:subword"):
        requests = {
            "!ramble": ["!ramble"] * options.requests,
            "!tellme about TOPIC": [request.line for request in counts.draw(TOPICS, options.requests, rng)],
        }
        for label, lines in requests.items():
            # A process for each row, so that its first time includes any tokeniser that has to be trained.
            with open_chat(workspace.build_archive()) as ours:
                answers = [ours.ask(line + option) for line in lines]
            if answers:
                yield [language.title(), f"`{label}{option}`", *_summarise(answers, checker, split_whole_words)]


def _compare_bots(language: str, options: Namespace) -> Iterator[list[str]]:
    """Show whether the critic stands aside. Its replies are no worse if they are identical to those without it."""
    history = History(language, list(read_lines_as_messages(options.texts / f"{language}.txt.gz")))
    split_topics, split, longest_run = split_whole_words, split_whole_words, LONGEST_RUN
    if language == "japanese":  # It has no spaces, so characters count as words, and only a run's share is limited.
        split_topics, split, longest_run = _KANJI.findall, _LETTER.findall, sys.maxsize
    checker = RuleChecker((message.content for message in history.messages), split, longest_run)
    topics = MessageCounts(history.messages, split_topics).draw(TOPICS, options.requests, random.Random(options.seed))
    lines = ["!ramble"] * options.requests + [request.line for request in topics]
    with open_bots(history, options) as bots:
        answers = {
            name: [bot.ask(f"{line} seed:{seed}") for seed, line in enumerate(lines, options.seed)]
            for name, bot in bots.items()
        }
    for name, own in answers.items():
        identical = (one.text == plain.text for one, plain in zip(own, answers[WITHOUT_CRITIC], strict=True))
        yield [language.title(), name, format_share(identical), *_summarise(own, checker, split)]


def _measure_walk(language: str, options: Namespace) -> list[str]:
    texts = [message.content for message in read_messages(_open_workspace(language, options).build_history())]
    return [language.title(), *(f"{rate:,.0f}" for rate in measure_subword_rates(texts, options.seed))]


def _summarise(answers: Sequence[Answer], checker: RuleChecker, split: Callable[[str], list[str]]) -> list[str]:
    """Return a row's figures. A refusal counts as not new."""
    return [
        format_share(answer.ok for answer in answers),
        format_share(answer.ok and not checker.find_copying(answer.text) for answer in answers),
        format_share(checker.contains([word]) for answer in answers if answer.ok for word in split(answer.text)),
        format_ms(answers[0].seconds),
        format_median_and_p95([answer.seconds for answer in answers]),
    ]


def _measure_japanese(options: Namespace) -> Iterator[list[object]]:
    workspace, rng = _open_workspace("japanese", options), random.Random(options.seed)
    counts = MessageCounts(read_messages(workspace.build_history()), _KANJI.findall)
    with open_chat(workspace.build_archive()) as ours:
        for count_range in (CountRange("topic", 1, 5), CountRange("topic", 6)):
            answers = {r.subject: ours.ask(r.line) for r in counts.draw_distinct(count_range, options.requests, rng)}
            found = format_share(answer.ok and kanji in answer.text for kanji, answer in answers.items())
            yield [count_range, len(answers), found, format_median_and_p95([a.seconds for a in answers.values()])]
