"""Estimates how likely a walk is to read as one sentence.

A join is safe where both of its sources are at the same point of a clause. Each term measures one thing, for each
join or for the whole walk, and their weighted sum is the log-odds that a join is sound. A walk is sound if all of its
joins are.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.chain.limits import tabulate
from bot.chain.score.clauses import FAULT, OWES, PHASE, WANTS, Fault
from bot.chain.score.lexicon import Role, Roles, any_of, group_roles
from bot.chain.score.splices import MOST_SHARED, Flags, Scores, Splices
from bot.text.kinds import FUNCTION_WORDS, WORDLIKE, Kind

Term = Callable[[Splices], Any]  # an array of [walk, join], or of [walk]

_LINKS = (Role.COMMA, Role.AND, Role.BUT, Role.IF)
_CLAUSE_BREAKS = (Role.EDGE, *_LINKS, Role.WH, Role.THAT)
_SUBJECTS = (Role.SUBJECT, Role.SUBJECT_VERB)
_AUXILIARIES = (Role.BE, Role.HAVE, Role.MODAL)
_IS_LINK = any_of(*_LINKS)
_IS_SUBJECT = any_of(*_SUBJECTS, Role.PRONOUN)
_IS_VERB = any_of(*_AUXILIARIES, Role.SUBJECT_VERB, Role.VERB, Role.THINK, Role.GERUND, Role.PARTICIPLE)
_LANDMARKS_BEHIND = group_roles(
    (Role.EDGE,),
    (Role.COMMA,),
    (Role.AND, Role.BUT),
    (Role.IF, Role.WH, Role.THAT),
    (Role.SUBJECT,),
    (Role.TO,),
    (*_AUXILIARIES, Role.SUBJECT_VERB),
)
_LANDMARKS_AHEAD = group_roles((*_CLAUSE_BREAKS, Role.TO, Role.INTERJECTION), _SUBJECTS, _AUXILIARIES)
_GOVERNORS = group_roles(
    _CLAUSE_BREAKS,
    _SUBJECTS,
    (Role.VERB, Role.HAVE, Role.GERUND, Role.PARTICIPLE),
    *((role,) for role in (Role.BE, Role.MODAL, Role.THINK, Role.TO, Role.PREPOSITION)),
)
_WORD_CLASSES = group_roles(
    (Role.EDGE, *_LINKS),
    _SUBJECTS,
    (Role.NOUN, Role.ADJECTIVE),
    (Role.DETERMINER, Role.DEMONSTRATIVE, Role.PRONOUN, Role.OBJECT),
    (Role.VERB, Role.THINK, Role.HAVE),
    (Role.BE, Role.MODAL),
    (Role.GERUND, Role.PARTICIPLE),
    (Role.PREPOSITION, Role.PARTICLE),
    (Role.TO,),
)
_CLUTTER = tabulate(
    {Kind.ODD: 0.7, Kind.SYMBOL: 1, Kind.NUMBER: 0.4, Kind.MENTION: 0.6, Kind.COLON: 0.6, Kind.OPEN: 0.2}
    | {Kind.EMOJI: 0.1, Kind.CONJUNCTION: 0.15, Kind.SUBORDINATOR: 0.15}
)
_OPENING = tabulate(
    {kind: -3 for kind in Kind if kind not in WORDLIKE}
    | {Kind.OPEN: -0.5, Kind.CONJUNCTION: -0.8, Kind.PREPOSITION: -0.8, Kind.TO: -0.9, Kind.ODD: -0.5}
    | {Kind.SUBORDINATOR: -0.3, Kind.GERUND: -0.4, Kind.PAST: -0.4, Kind.KANA: -0.3, Kind.PIECE: -3}
)
_CLOSING = tabulate(
    dict.fromkeys(FUNCTION_WORDS, -2.5)
    | {Kind.SUBJECT: -0.3, Kind.PAUSE: -3, Kind.COLON: -3, Kind.SYMBOL: -1}
    | {Kind.EMOJI: 0.3, Kind.STOP: 0.4, Kind.QUESTION: 0.2}
)
_LAST_SHARED = tabulate({Kind.KANA: 0.3, Kind.GLYPH: -1, Kind.SYMBOL: -1, Kind.COLON: -1})
_RARE_AS_A_NAME = 3  # nats above the chain's mean


def rate_soundness(splices: Splices) -> Scores:
    """Estimate the log of the chance that each walk is sound."""
    of_joins, of_walks = np.full(splices.shared_tokens.shape, BIAS), np.zeros(len(splices.rows))
    for term, weight in (FITTED | SET_BY_EAR).items():
        values = weight * term(splices)
        total = of_joins if values.ndim == 2 else of_walks
        total += values
    return np.asarray(-np.logaddexp(0, -of_joins - of_walks[:, None]).sum(axis=1))


def one_token_shared(splices: Splices) -> Any:
    """Tell whether the sources agree on just one token."""
    return splices.shared_tokens == 1


def three_tokens_shared(splices: Splices) -> Any:
    """Tell whether the sources agree on three tokens or more."""
    return splices.shared_tokens >= 3


def verb_shared(splices: Splices) -> Any:
    """Tell whether the sources agree on a verb, so that what follows completes the same one."""
    return _is_shared(splices, _IS_VERB)


def link_shared(splices: Splices) -> Any:
    """Tell whether the sources agree on a conjunction or a comma, after which a clause starts afresh."""
    return _is_shared(splices, _IS_LINK)


def same_clause_state(splices: Splices) -> Any:
    """Count what the sources agree on: the part of the clause, the word that it wants, and any clause still owed."""
    return sum(np.equal(*table[splices.steps_at_joins]).astype(float) for table in (PHASE, WANTS, OWES))


def same_landmark_behind(splices: Splices) -> Any:
    """Tell whether the last subject, auxiliary or link before the join is of the same sort in both sources."""
    return _have_same_nearest(splices.behind, _LANDMARKS_BEHIND)


def same_landmark_ahead(splices: Splices) -> Any:
    """Tell whether both sources head for the same thing: a subject, an auxiliary or the end of the clause."""
    return _have_same_nearest(splices.ahead, _LANDMARKS_AHEAD)


def same_governor(splices: Splices) -> Any:
    """Tell whether the phrase that is cut hangs on the same sort of verb or preposition in both sources."""
    return _have_same_nearest(splices.behind, _GOVERNORS)


def same_next_class(splices: Splices) -> Any:
    """Tell whether both sources go on with the same class of word."""
    return np.equal(*_WORD_CLASSES[splices.ahead[..., 0]])


def mixed_moods(splices: Splices) -> Any:
    """Tell whether only one source is a question. A statement that gains a question mark counts double."""
    stops = splices.chain.sentence_of(splices.sides - 1)[1]
    leaves_question, lands_in_question = splices.chain.kinds[stops - 1] == int(Kind.QUESTION)
    return (leaves_question != lands_in_question) * (1.0 + lands_in_question)


def unmatched_wh_word(splices: Splices) -> Any:
    """Tell whether only one source has had a word like "what", which leaves a gap later in the clause."""
    return np.not_equal(*(splices.behind == int(Role.WH)).any(axis=-1))


def stray_verbs(splices: Splices) -> Any:
    """Count the verbs that have no subject left to take, as in "I fed the dog is hungry"."""
    return (FAULT[splices.steps] == int(Fault.STRAY_VERB)).sum(axis=1)


def opens_with_pronoun(splices: Splices) -> Any:
    """Tell whether the sentence begins with a pronoun as its subject."""
    return _IS_SUBJECT[splices.roles[:, 0]]


def obscurity(splices: Splices) -> Any:
    """Average the rarity of the tokens."""
    return splices.rarity.sum(axis=1) / splices.ends[:, -1]


def unfinished(splices: Splices) -> Any:
    """Tell whether the sentence ends with a clause still owed, as "if it rains" does."""
    return (FAULT[splices.steps] == int(Fault.UNFINISHED)).any(axis=1)


def opening(splices: Splices) -> Any:
    """Rate the first token as the start of a sentence."""
    return _OPENING[splices.kinds[:, 0]]


def closing(splices: Splices) -> Any:
    """Rate the last token as the end of a sentence."""
    return _CLOSING[splices.kinds[splices.rows, splices.ends[:, -1] - 1]]


def clutter(splices: Splices) -> Any:
    """Weigh the symbols, numbers and further clauses, which make a sentence hard to read."""
    return _CLUTTER[splices.kinds].sum(axis=1)


def cut_ends(splices: Splices) -> Any:
    """Count the ends of the sentence at which something, such as a link, was cut out."""
    outside = np.stack([splices.walks.starts[:, 0] - 1, splices.walks.stops[:, -1]])
    return (splices.chain.kinds[outside] == int(Kind.GAP)).sum(axis=0)


def addressee(splices: Splices) -> Any:
    """Tell whether the sentence opens with a rare word and a comma, which is likely a name."""
    return (splices.rarity[:, 0] > _RARE_AS_A_NAME) & (splices.kinds[:, 1] == int(Kind.PAUSE))


def last_shared(splices: Splices) -> Any:
    """Rate the token before the join, where it is no English word: Japanese joins best after its grammar."""
    return _LAST_SHARED[splices.chain.kinds[splices.sides[0] - 1]]


def same_next_kind(splices: Splices) -> Any:
    """Tell whether both sources go on with the same kind of token, which holds in any language."""
    return np.equal(*splices.chain.kinds[splices.sides])


def broken_word(splices: Splices) -> Any:
    """Tell whether the join is inside a word, unless new words are wanted."""
    return splices.joins_in_words & (not splices.limits.coin_words)


# Printed by `python -m benchmarks.quality.fit_score`.
BIAS = -1.0
FITTED: dict[Term, float] = {
    one_token_shared: -0.5,
    three_tokens_shared: 0.4,
    verb_shared: 0.2,
    link_shared: 0.1,
    same_clause_state: 0.2,
    same_landmark_behind: 0.2,
    same_landmark_ahead: 0.2,
    same_governor: 0.2,
    same_next_class: 0.2,
    mixed_moods: -0.45,
    unmatched_wh_word: -0.2,
    stray_verbs: -0.4,
    opens_with_pronoun: 0.2,
    obscurity: -0.8,
}
# What the critic cannot teach. It compares an ending with the same ending at home, so it misses the faults that
# a source had already, and it reads only English.
SET_BY_EAR: dict[Term, float] = {
    unfinished: -0.6,
    opening: 0.7,
    closing: 0.7,
    clutter: -0.6,
    cut_ends: -1.3,
    addressee: -0.6,
    last_shared: 0.7,
    same_next_kind: 0.2,
    broken_word: -1.2,
}


def _is_shared(splices: Splices, table: Flags) -> Any:
    shared = np.arange(MOST_SHARED) < splices.shared_tokens[..., None]
    return (table[splices.behind[0, ..., :MOST_SHARED]] & shared).any(axis=-1)


def _have_same_nearest(roles: Roles, table: NDArray[np.uint8]) -> Any:
    groups = table.take(roles).reshape(-1, roles.shape[-1])
    nearest = groups[np.arange(len(groups)), (groups > 0).argmax(axis=1)]
    return np.equal(*nearest.reshape(roles.shape[:-1]))
