"""Measure whether an imitation is recognised as its person, and is short as often as they are.

A linear classifier on character 1- to 4-grams learns the regulars from a later period than the bots are given. It then
attributes texts of over six words: imitations, and the real messages that they were made from.
"""

import random
from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, islice
from statistics import mean

from benchmarks.support.bots import open_bots
from benchmarks.support.corpus import Message
from benchmarks.support.histories import History, read_histories
from benchmarks.support.report import ABSENT, print_progress, print_table
from benchmarks.support.subjects import Request
from benchmarks.support.words import is_long, strip_code_and_links

MOST_REGULARS = 16
FEWEST_SEEN, FEWEST_LATER = 5, 30  # Messages of over six words, from one regular.
MOST_TO_LEARN = 500  # Likewise.

Texts = dict[str, list[str]]  # By person.
Classifier = Callable[[Sequence[str]], Sequence[str]]


def run(options: Namespace) -> None:
    """Print a row for each system on each history."""
    random.seed(options.seed)  # markovify draws from the global generator.
    print_table(
        "Imitations (targets: recognised 1.5x; short between 0.5x and 1x)",
        ["History", "Regulars", "System", "Texts", "Long", "Recognised", "Against real", "Short", "Against real"],
        [row for history in read_histories(options) for row in _measure(_hold_back_later_half(history), options)],
    )


def _hold_back_later_half(history: History) -> History:
    half = len(history.messages) // 2
    return history if history.is_cut else History(history.name, history.messages[:half], history.messages[half:])


def _measure(history: History, options: Namespace) -> Iterator[list[object]]:
    seen, later = group_by_author(history.messages), keep_long(group_by_author(history.later))
    regulars = choose_regulars(keep_long(seen), later)
    if len(regulars) < 2:
        print_progress(f"{history.name}: too few people write in both periods")
        return
    classify = train_classifier({person: later[person] for person in regulars}, random.Random(options.seed))
    real = {person: seen[person] for person in regulars}
    real_recognised, real_short = measure_recognition(real, classify), measure_short_share(real)
    for system, texts in {"real messages": real, **_collect_imitations(history, regulars, options)}.items():
        yield [
            *(history.name, len(regulars), system),
            *(sum(map(len, kept.values())) for kept in (texts, keep_long(texts))),
            *_format_against(measure_recognition(texts, classify), real_recognised),
            *_format_against(measure_short_share(texts), real_short),
        ]


def _collect_imitations(history: History, regulars: Sequence[str], options: Namespace) -> dict[str, Texts]:
    requests = [Request("user", person) for person in sorted(islice(cycle(regulars), options.requests))]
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


def measure_recognition(texts: Texts, classify: Classifier) -> float | None:
    """Return the share of a person's long texts that are attributed to them, averaged over people."""
    shares = [list(classify(own)).count(person) / len(own) for person, own in keep_long(texts).items()]
    return mean(shares) if shares else None


def measure_short_share(texts: Texts) -> float | None:
    """Return the share of a person's texts that have six words or fewer, averaged over people."""
    return mean(mean(not is_long(text) for text in own) for own in texts.values()) if texts else None


def _format_against(share: float | None, real: float | None) -> tuple[str, str]:
    if share is None:
        return ABSENT, ABSENT
    return f"{share:.0%}", f"{share / real:.2f}x" if real else ABSENT
