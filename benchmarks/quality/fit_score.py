"""Fit the weights of the chain's soundness terms to the critic's verdicts, and print them.

Random walks with one join are spelt and read by the critic. Logistic regression then predicts, from the terms alone,
which walks are in the better half. A term whose weight is within two standard errors of zero should be removed.
The terms that are set by ear are fitted alongside, so that no other takes their credit, and their weights thrown away.

    python -m benchmarks.quality.fit_score HISTORY.jsonl...
"""

import argparse
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict

from benchmarks.support.corpus import read_messages
from bot.chain.limits import Limits
from bot.chain.score.soundness import FITTED, SET_BY_EAR
from bot.chain.score.splices import Splices
from bot.chain.walk import Anchors, Walks, walk
from bot.config import load_config
from bot.critic import Critic, TimeBudget
from bot.critic.folder import MODEL_FOLDER
from bot.critic.loading import load_checked
from bot.records import Message
from bot.remix.generate.judge import write_plainly
from bot.remix.generate.search import Candidate
from bot.remix.generate.spelling import Speller
from bot.remix.select.chain_set import ChainSet
from bot.remix.select.sourced_chain import pack_messages
from bot.remix.spec import RemixSpec
from bot.text.blocking.blocklist import Blocklist
from bot.text.kinds import WORDLIKE

LIMITS = Limits(max_words=18)
SMALL_MESSAGES = 1500
TRIES_PER_WALK = 40
STRETCH = 1.4  # noisy verdicts shrink every weight; this about restores them on model-labelled walks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("histories", nargs="+", type=Path, help="JSON Lines")
    parser.add_argument("--messages", type=int, default=50_000, help="from the start of each; the rest is held out")
    parser.add_argument("--walks", type=int, default=1200, help="for each history, size and order")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    critic, rng = load_checked(load_config().critic_folder / MODEL_FOLDER), np.random.default_rng(arguments.seed)
    samples = []
    for path in arguments.histories:
        texts = [message.content for message in islice(read_messages(path), arguments.messages)]
        for cut in (texts, texts[-SMALL_MESSAGES:]):
            samples += judge_walks(critic, cut, arguments.walks, rng)
    print_fit(*map(np.concatenate, zip(*samples, strict=True)))


def judge_walks(
    critic: Critic, texts: list[str], count: int, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield, for each order, the terms of some random walks and the critic's ratings of them."""
    messages = {row: Message(channel="", author="", content=text) for row, text in enumerate(texts)}
    chains = ChainSet([pack_messages(messages)], lambda rows: {row: messages[row] for row in rows})
    chain, speller = chains.narrow.chain, Speller(chains, RemixSpec(), Blocklist(()))
    words = np.flatnonzero(WORDLIKE.mask(chain.kinds))
    for order in (1, 2):
        walks = walk(chain, Anchors(words, words + 1), 1, order, range(2, 18), TRIES_PER_WALK * count, rng)
        walks = walks.only(Splices(chain, walks, LIMITS).keep_limits())
        distinct = dict.fromkeys(zip(map(tuple, walks.starts), map(tuple, walks.stops), strict=True))
        spelt = ((one, speller.spell(Candidate(chains.narrow, *np.array(one)), LIMITS)) for one in distinct)
        kept, sentences = zip(*islice((pair for pair in spelt if pair[1]), count), strict=True)
        ratings = [one.soundness for one in critic.score([*map(write_plainly, sentences)], TimeBudget(600))]
        splices = Splices(chain, Walks(*np.array(kept).swapaxes(0, 1)), LIMITS)
        yield np.column_stack([term(splices) for term in FITTED | SET_BY_EAR]).astype(float), np.array(ratings)


def print_fit(terms: np.ndarray, ratings: np.ndarray) -> None:
    """Print the weights as Python, each with its distance from zero in standard errors."""
    better = ratings > np.median(ratings)
    model = LogisticRegression(max_iter=1000).fit(terms, better)
    chances = model.predict_proba(terms)[:, 1]
    inputs = np.column_stack([terms, np.ones(len(terms))])
    errors = np.sqrt(np.diag(np.linalg.pinv(inputs.T * (chances * (1 - chances)) @ inputs)))
    held_out = cross_val_predict(model, terms, better, method="decision_function")
    print(f"# {len(terms):,} walks; cross-validated AUC {roc_auc_score(better, held_out):.3f}")
    for term, weight, error in zip(FITTED, model.coef_[0], errors, strict=False):
        print(f"    {term.__name__}: {STRETCH * weight:.2f},  # {abs(weight) / error:.1f}")


if __name__ == "__main__":
    main()
