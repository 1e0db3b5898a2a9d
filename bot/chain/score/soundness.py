"""Estimates how likely a walk is to read as one sentence.

A join is safe where both of its sources are at the same point of a clause. Each term measures one thing, for each
join or for the whole walk, and their weighted sum is the log-odds that a join is sound. A walk is sound if all of its
joins are.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from bot.chain.limits import tabulate
from bot.chain.score.clauses import FAULT, NEXT_STATE, Fault
from bot.chain.score.lexicon import Role, any_of, group_roles
from bot.chain.score.splices import MOST_SHARED, Flags, Scores, Splices
from bot.text.kinds import FUNCTION_WORDS, SENTENCE_BREAKS, WORDLIKE, Kind

Term = Callable[[Splices], Any]  # an array of [walk, join], or of [walk]

_LINKS = (Role.COMMA, Role.AND, Role.BUT, Role.IF)
_SUBJECTS = (Role.SUBJECT, Role.SUBJECT_VERB)
_AUXILIARIES = (Role.BE, Role.HAVE, Role.MODAL)
_IS_SUBJECT = any_of(*_SUBJECTS, Role.PRONOUN)
_IS_VERB = any_of(*_AUXILIARIES, Role.SUBJECT_VERB, Role.VERB, Role.THINK, Role.GERUND, Role.PARTICIPLE)
_OPENS_NOUN_PHRASE = any_of(Role.DETERMINER, Role.DEMONSTRATIVE, Role.PRONOUN, Role.OBJECT, Role.ADJECTIVE)
_OPENS_CLAUSE = any_of(*_LINKS, Role.THINK)
_BOUNDS_CLAUSE = any_of(*_LINKS, Role.EDGE)
_LANDMARKS = group_roles((Role.EDGE, *_LINKS, Role.WH, Role.THAT, Role.TO, Role.INTERJECTION), _SUBJECTS, _AUXILIARIES)
_MOST_DEPTH_GAP = 6  # tokens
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
    | {Kind.EMOJI: 0.3, Kind.STOP: 0.2}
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
    return (_IS_VERB[splices.behind[0, ..., :MOST_SHARED]] & _mark_shared(splices)).any(axis=-1)


def fresh_clause(splices: Splices) -> Any:
    """Tell whether the shared tokens open a clause, as "but I" does, so that the ending stands on its own."""
    before = splices.behind[0, ..., :MOST_SHARED]
    return (_IS_SUBJECT[before[..., :-1]] & _OPENS_CLAUSE[before[..., 1:]] & _mark_shared(splices)[..., 1:]).any(-1)


def whole_ending(splices: Splices) -> Any:
    """Tell whether the ending's own sentence begins with the shared tokens, so that nothing of it is lost."""
    return SENTENCE_BREAKS.mask(splices.chain.kinds[splices.sides[1] - splices.shared_tokens - 1])


def same_clause_state(splices: Splices) -> Any:
    """Tell whether the sources agree on the part of the clause, the word that it wants, and any clause still owed."""
    return np.equal(*NEXT_STATE[splices.steps_at_joins])


def clause_depth_gap(splices: Splices) -> Any:
    """Count by how many tokens one source is further into its clause than the other."""
    depths = _BOUNDS_CLAUSE[splices.behind].argmax(axis=-1)
    return np.minimum(np.abs(depths[0] - depths[1]), _MOST_DEPTH_GAP)


def same_landmark_ahead(splices: Splices) -> Any:
    """Tell whether both sources head for the same thing: a subject, an auxiliary or the end of the clause."""
    groups = _LANDMARKS.take(splices.ahead).reshape(-1, splices.ahead.shape[-1])
    nearest = groups[np.arange(len(groups)), (groups > 0).argmax(axis=1)]
    return np.equal(*nearest.reshape(splices.sides.shape))


def mixed_uses_of_to(splices: Splices) -> Any:
    """Tell whether "to" leads to a noun phrase in one source only, as in "I need to | the moon"."""
    return (splices.behind[0, ..., 0] == int(Role.TO)) & np.not_equal(*_OPENS_NOUN_PHRASE[splices.ahead[..., 0]])


def after_comma(splices: Splices) -> Any:
    """Tell whether the join follows a comma, which says nothing of what may come next."""
    return splices.behind[0, ..., 0] == int(Role.COMMA)


def after_subject(splices: Splices) -> Any:
    """Tell whether the join follows a word like "I", which can only be a subject."""
    return splices.behind[0, ..., 0] == int(Role.SUBJECT)


def mixed_moods(splices: Splices) -> Any:
    """Tell whether only one source is a question. A statement that gains a question mark counts double."""
    stops = splices.chain.sentence_of(splices.sides - 1)[1]
    leaves_question, lands_in_question = splices.chain.kinds[stops - 1] == int(Kind.QUESTION)
    return (leaves_question != lands_in_question) * (1.0 + lands_in_question)


def stray_verbs(splices: Splices) -> Any:
    """Count the verbs that have no subject left to take, as in "I fed the dog is hungry"."""
    return (FAULT[splices.steps] == int(Fault.STRAY_VERB)).sum(axis=1)


def opens_with_pronoun(splices: Splices) -> Any:
    """Tell whether the sentence begins with a pronoun as its subject."""
    return _IS_SUBJECT[splices.roles[:, 0]]


def obscurity(splices: Splices) -> Any:
    """Average the rarity of the tokens."""
    return splices.rarity.sum(axis=1) / splices.ends[:, -1]


def length(splices: Splices) -> Any:
    """Count the words, each of which may depend on something that was cut away."""
    return splices.words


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
FITTED: dict[Term, float] = {
    one_token_shared: -0.53,
    three_tokens_shared: 0.43,
    verb_shared: 0.90,
    fresh_clause: 0.96,
    same_clause_state: 0.65,
    same_landmark_ahead: 0.47,
    clause_depth_gap: -0.15,
    after_subject: 0.51,
    stray_verbs: -0.89,
    opens_with_pronoun: 0.25,
}
BIAS = 1.2
# Where the critic and graders disagree, what is too rare to fit, and what holds in languages that it cannot read.
SET_BY_EAR: dict[Term, float] = {
    whole_ending: 0.35,
    mixed_moods: -0.5,
    mixed_uses_of_to: -1.0,
    after_comma: -0.6,
    obscurity: -0.2,
    length: -0.11,
    unfinished: -0.65,
    opening: 0.6,
    closing: 0.5,
    clutter: -0.35,
    cut_ends: -1.2,
    addressee: -0.6,
    last_shared: 0.7,
    same_next_kind: 0.15,
    broken_word: -1.2,
}


def _mark_shared(splices: Splices) -> Flags:
    return np.asarray(np.arange(MOST_SHARED) < splices.shared_tokens[..., None])
