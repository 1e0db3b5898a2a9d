"""Measure whether an imitation is recognised as its person, and is short as often as they are.

A linear classifier on character 1- to 4-grams learns the regulars from a later period than the bots are given. It then
attributes texts of over six words: imitations, and the real messages that they were made from. "Error" is one standard
error of the ratio, from the number of texts alone: other people and other cuts move it further.
"""

import random
from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, islice
from math import ceil, sqrt
from statistics import mean
from typing import NamedTuple

from benchmarks.support.bots import open_bots
from benchmarks.support.corpus import Message
from benchmarks.support.histories import History, read_histories
from benchmarks.support.report import ABSENT, print_progress, print_table
from benchmarks.support.subjects import Request
from benchmarks.support.words import is_long, strip_code_and_links

REAL = "real messages"
CUTS = 4  # Of each size: one cut has too few people and messages to go by.
MOST_REGULARS = 16
FEWEST_SEEN, FEWEST_LATER = 5, 30  # Messages of over six words, from one regular.
MOST_TO_LEARN = 500  # Likewise.

Texts = dict[str, list[str]]  # By person.
Classifier = Callable[[Sequence[str]], Sequence[str]]


class Figures(NamedTuple):
    """How one system did on one history. Shares are averaged over people."""

    texts: int
    long: int
    recognised: float | None
    variance: float  # Of that share, from drawing so few texts.
    short: float | None


def run(options: Namespace) -> None:
    """Print a row for each system on each history. The cuts of one size share a row, and its requests."""
    random.seed(options.seed)  # markovify draws from the global generator.
    trials: dict[str, dict[str, list[Figures]]] = defaultdict(lambda: defaultdict(list))
    for history in read_histories(options, CUTS):
        requests = ceil(options.requests / CUTS) if history.is_cut else options.requests
        for system, figures in _measure(_hold_back_later_half(history), requests, options):
            trials[history.name][system].append(figures)
    print_table(
        "Imitations (targets: recognised 1.5x; short between 0.5x and 1x)",
        ["History", "System", "Texts", "Long", "Recognised", "Against real", "Error", "Short", "Against real"],
        [
            [name, system, *_format_figures(pool(runs), pool(systems[REAL]))]
            for name, systems in trials.items()
            for system, runs in systems.items()
        ],
    )


def _hold_back_later_half(history: History) -> History:
    half = len(history.messages) // 2
    return history if history.is_cut else History(history.name, history.messages[:half], history.messages[half:])


def _measure(history: History, requests: int, options: Namespace) -> Iterator[tuple[str, Figures]]:
    seen, later = group_by_author(history.messages), keep_long(group_by_author(history.later))
    regulars = choose_regulars(keep_long(seen), later)
    if len(regulars) < 2:
        print_progress(f"{history.name}: too few people write in both periods")
        return
    classify = train_classifier({person: later[person] for person in regulars}, random.Random(options.seed))
    real = {person: seen[person] for person in regulars}
    people = sorted(islice(cycle(regulars), requests))
    for system, texts in {REAL: real, **_collect_imitations(history, people, options)}.items():
        yield system, measure_texts(texts, classify)


def _collect_imitations(history: History, people: Sequence[str], options: Namespace) -> dict[str, Texts]:
    requests = [Request("user", person) for person in people]
    with open_bots(history, options) as bots:
        systems = {name: bot.reply for name, bot in bots.items()}
        if not options.only_ours:
            from benchmarks.quality.fair_markovify import FairMarkovify

            systems["markovify"] = FairMarkovify(history.messages).reply
        imitations: dict[str, Texts] = {system: {} for system in systems}
        for request in requests:
            for system, reply in systems.items():
                if text := reply(request):
                    imitations[system].setdefault(request.subject, []).append(text)
    return imitations


def group_by_author(messages: Iterable[Message]) -> Texts:
    """Return what each person wrote outside code and links, which a remix leaves out."""
    texts = defaultdict(list)
    for message in messages:
        if text := strip_code_and_links(message.content).strip():
            texts[message.author].append(text)
    return dict(texts)


def keep_long(texts: Texts) -> Texts:
    """Keep the texts of over six words, and the people who have any."""
    return {person: long for person, own in texts.items() if (long := list(filter(is_long, own)))}


def choose_regulars(seen: Texts, later: Texts) -> list[str]:
    """Choose those who wrote most in the period in which they wrote less."""
    people = [p for p in seen if len(seen[p]) >= FEWEST_SEEN and len(later.get(p, ())) >= FEWEST_LATER]
    return sorted(people, key=lambda person: -min(len(seen[person]), len(later[person])))[:MOST_REGULARS]


def train_classifier(texts: Texts, rng: random.Random) -> Classifier:
    """Return a function that names the likeliest author of each text. Every person weighs the same."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    examples = [(text, p) for p, own in texts.items() for text in rng.sample(own, min(MOST_TO_LEARN, len(own)))]
    features = TfidfVectorizer(analyzer="char", ngram_range=(1, 4), lowercase=False, sublinear_tf=True, min_df=2)
    model = make_pipeline(features, LinearSVC(class_weight="balanced", random_state=0))
    return model.fit(*zip(*examples, strict=True)).predict


def measure_texts(texts: Texts, classify: Classifier) -> Figures:
    """Measure the share of a person's long texts that are attributed to them, and the share that are short."""
    long = keep_long(texts)
    shares = {person: list(classify(own)).count(person) / len(own) for person, own in long.items()}
    recognised = _average(shares.values())
    return Figures(
        texts=sum(map(len, texts.values())),
        long=sum(map(len, long.values())),
        recognised=recognised,
        variance=sum(recognised * (1 - recognised) / len(own) for own in long.values()) / len(long) ** 2 if long else 0,
        short=_average(mean(not is_long(text) for text in own) for own in texts.values()),
    )


def pool(runs: Sequence[Figures]) -> Figures:
    """Combine several cuts, which each weigh the same."""
    texts, long, recognised, variances, short = zip(*runs, strict=True)
    return Figures(sum(texts), sum(long), _average(recognised), sum(variances) / len(runs) ** 2, _average(short))


def _average(shares: Iterable[float | None]) -> float | None:
    known = [share for share in shares if share is not None]
    return mean(known) if known else None


def _format_figures(figures: Figures, real: Figures) -> list[object]:
    error = f"±{sqrt(figures.variance) / real.recognised:.2f}" if real.recognised else ABSENT
    recognised = _format_against(figures.recognised, real.recognised)
    return [figures.texts, figures.long, *recognised, error, *_format_against(figures.short, real.short)]


def _format_against(share: float | None, real: float | None) -> tuple[str, str]:
    if share is None:
        return ABSENT, ABSENT
    return f"{share:.0%}", f"{share / real:.2f}x" if real else ABSENT
