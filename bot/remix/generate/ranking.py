"""Weighs everything that makes one walk a better reply than another."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from bot.chain.index import CODE_MIXER, Codes, Positions
from bot.chain.limits import Limits
from bot.chain.score.appeal import ends_vividly, rate_appeal
from bot.chain.score.clauses import PHASE, Phase
from bot.chain.score.freshness import RecentUse
from bot.chain.score.likeness import Likeness
from bot.chain.score.soundness import rate_soundness
from bot.chain.score.splices import Flags, Scores, Splices
from bot.chain.walk import Anchors, Walks
from bot.remix.chaos import LEVELS
from bot.remix.select.anchors import keep_typical
from bot.remix.select.chain_set import ChainSet
from bot.remix.select.sourced_chain import SourcedChain
from bot.remix.spec import RemixSpec

_SOUNDNESS = 8.5
_LIKENESS = 2.6
_CARE_IN_IMITATIONS, _FUN_IN_IMITATIONS = 1.05, 0.4  # likeness takes the place of some fun, and of no soundness
_FUN_WITH_CRITIC = 1.5  # it catches the broken ones, so the chain can offer bolder ones
_EMOJI_AVOIDED = 0.3  # of imitations
_BLEND = 4.0
_TOPIC_AS_SUBJECT = 0.7
_LENGTH_MISS = 3.0  # for each factor of e
_REUSED_TOKEN, _REUSED_ENDING, _REPEATED_JOIN = 0.5, 2.0, 20.0
_SAME_CONVERSATION = 0.8
_VIVID_ENDING, _SHARED_PAIR = 2.0, 0.8  # stand in for appeal and soundness on the shortlist

_CONVERSATION_ROWS = 12  # messages stored this close together are taken to belong together
_LEVELLED, _MOST_LEVELLED = 5, 1.5  # walks, and the most that the best of them gives up
_EARLY_TOKENS = 3
_PROMISING_SOUNDNESS = np.log(0.65)
_MOST_FRESH_REUSE = 2.5  # tokens
_USUAL_WORDS = (8, 10, 12, 14)  # stand in for a history too small to have a length of its own
_SHORTEST_FOLLOWED, _LONGEST_AIM = 6, 22
_SAMPLED_SENTENCES = 300


class Aim(NamedTuple):
    """What one search hopes for. It is drawn afresh each time, so that replies differ in form."""

    words: Scores  # a range of lengths that are all as good
    joins: int


class Ratings(NamedTuple):
    """A row for each walk."""

    total: Scores  # minus infinity if it breaks a limit
    soundness: Scores  # the log of its chance of being sound
    appeal: Scores  # the rest of the total
    fresh: Flags  # little of it was used lately
    promising: Flags  # fresh, and likely to be sound


class Ranker:
    """Rates walks for one request."""

    def __init__(self, chains: ChainSet, spec: RemixSpec, rng: np.random.Generator) -> None:
        self._chains, self._spec, self._rng = chains, spec, rng
        self._chaos = LEVELS[spec.chaos]
        self._fun = self._chaos.fun * (_FUN_IN_IMITATIONS if chains.voice else 1)
        self._care = self._chaos.care * (_CARE_IN_IMITATIONS if chains.voice else 1)
        if spec.critic and self._chaos.judged:
            self._fun *= _FUN_WITH_CRITIC
        self._recent = RecentUse(spec.recent)

    def draw_aim(self, limits: Limits, wanted: int) -> Aim:
        """Draw a length like one of the history's own sentences', and a number of joins."""
        lengths = self._rng.choice(self._lengths, size=min(wanted, 4)).clip(limits.min_words + 1, limits.max_words)
        chances = self._chaos.joins or {1: 1}
        joins = int(self._rng.choice(list(chances), p=list(chances.values())))
        fewest = min(3 * joins + 4, limits.max_words)  # each stretch needs a few words
        return Aim(np.maximum([lengths.min(), lengths.max()], fewest), joins)

    def narrow_anchors(self, sourced: SourcedChain, anchors: Anchors) -> Anchors:
        """Start an imitation where its person is most themselves. A topic or a start needs every anchor that it has."""
        if sourced.is_split or anchors.on_topic or anchors.opening or not self._likeness:
            return anchors
        return keep_typical(anchors, sourced.chain, self._likeness, self._rng)

    def shortlist(self, sourced: SourcedChain, walks: Walks, limits: Limits, aim: Aim, most: int) -> Walks:
        """Keep the distinct walks that look best by what is cheap to tell, since a full rating is not."""
        lengths = walks.stops - walks.starts
        total = lengths.sum(axis=1)
        lengths[:, 1:] += 1  # a run includes what both sources share
        walks = walks.only((total >= limits.min_words) & (lengths.max(axis=1, initial=0) <= limits.run_share * total))
        mixers = np.arange(1, walks.starts.shape[1] + 1) * 0x1F123BB5159A55E5
        identity = ((walks.starts * 0x2545F491 + walks.stops) * mixers).sum(axis=1)
        walks = walks.only(np.unique(identity, return_index=True)[1])
        if len(walks.starts) <= most:
            return walks
        words = (walks.stops - walks.starts).sum(axis=1) / sourced.tokens_per_word
        guesses = self._fun * _VIVID_ENDING * ends_vividly(sourced.chain, walks) - _LENGTH_MISS * _miss_length(
            words, aim
        )
        guesses += _LIKENESS * self._rate_likeness(sourced, walks) + _SHARED_PAIR * _count_shared_pairs(sourced, walks)
        return walks.only(np.argpartition(-guesses - self._rng.random(len(words)), most)[:most])

    def rate(self, sourced: SourcedChain, walks: Walks, anchors: Anchors, limits: Limits, aim: Aim) -> Ratings:
        """Rate walks that all have the same number of joins."""
        splices = Splices(sourced.chain, walks, limits)
        rows, offsets = sourced.find_places(walks.starts)
        sizes = walks.stops - walks.starts
        uses = self._recent.count_uses(rows, offsets, offsets + sizes)
        reuse = uses.sum(axis=1)
        soundness = rate_soundness(splices)
        appeal = (
            self._fun * (rate_appeal(splices) - _SAME_CONVERSATION * _count_near_joins(rows))
            + _TOPIC_AS_SUBJECT * _has_as_subject(splices, anchors)
            + _LIKENESS * self._rate_likeness(sourced, walks)
            + _BLEND * self._changes_voice(sourced, walks)
            - _LENGTH_MISS * _miss_length(splices.words, aim)
            - self._chaos.insistence * (splices.sides.shape[-1] != aim.joins)
        )
        if limits.form and not sourced.is_split:
            appeal = appeal + limits.form(splices.codes)
        total = np.where(splices.keep_limits(), _SOUNDNESS * self._care * soundness + appeal, -np.inf)
        likely = self._chaos.care * soundness > _PROMISING_SOUNDNESS * splices.sides.shape[-1]
        staleness = (
            _REUSED_TOKEN * reuse
            + _REUSED_ENDING * np.minimum(uses / sizes, 1)[:, -1]  # a punch line is short, and works once
            + _REPEATED_JOIN * self._recent.repeats_join(rows)
        )
        fresh = reuse < _MOST_FRESH_REUSE
        return Ratings(
            _level_the_top(_drop_copies(total, splices.codes)) - staleness,
            soundness,
            appeal - staleness,
            fresh,
            fresh & likely,
        )

    def _rate_likeness(self, sourced: SourcedChain, walks: Walks) -> Scores | float:
        if sourced.is_split or not self._likeness:
            return 0
        return self._likeness.rate_walks(sourced.chain, walks)

    @cached_property
    def _likeness(self) -> Likeness | None:
        """The voice's likeness, for some replies turned against its emoji, or a favourite one would end nearly all."""
        if not (voice := self._chains.voice):
            return None
        return voice.likeness.against_emoji() if self._rng.random() < _EMOJI_AVOIDED else voice.likeness

    def _changes_voice(self, sourced: SourcedChain, walks: Walks) -> Flags | bool:
        """Tell whether a walk passes from one voice to another. A blend's parts take the voices in turn."""
        if len(self._spec.people) < 2:
            return False
        voices = sourced.edges.searchsorted(walks.starts, "right") % len(self._spec.people)
        return np.asarray((voices[:, 1:] != voices[:, :-1]).any(axis=1))

    @cached_property
    def _lengths(self) -> Scores:
        """The lengths of some of the selection's sentences, less those that are too short to remix."""
        sourced = self._chains.narrow
        boundaries = sourced.chain.boundaries
        step = len(boundaries) // _SAMPLED_SENTENCES + 1
        words = (boundaries[1::step] - boundaries[:-1:step] - 1) / sourced.tokens_per_word
        return np.append(np.minimum(words[words >= _SHORTEST_FOLLOWED], _LONGEST_AIM), _USUAL_WORDS)


def _drop_copies(scores: Scores, codes: Codes) -> Scores:
    """Rule out all but the best of the walks that read the same, as those through copies of one message do."""
    best_first = np.argsort(-scores)
    digests = codes[best_first] @ (CODE_MIXER ** np.arange(codes.shape[1], dtype=np.uint64))
    kept = best_first[np.unique(digests, return_index=True)[1]]
    distinct = np.full(len(scores), -np.inf)
    distinct[kept] = scores[kept]
    return distinct


def _level_the_top(scores: Scores) -> Scores:
    """Give the best few the same chance, or a history's one best sentence would win nearly every time."""
    ranked = np.sort(scores[np.isfinite(scores)])[-_LEVELLED:]
    return np.minimum(scores, max(ranked[0], ranked[-1] - _MOST_LEVELLED)) if len(ranked) else scores


def _miss_length(words: Scores, aim: Aim) -> Scores:
    return np.asarray(np.abs(np.log(np.maximum(words, 1) / np.maximum(words.clip(*aim.words), 1))))


def _count_shared_pairs(sourced: SourcedChain, walks: Walks) -> Scores:
    """Count the tokens before each join, beyond the first and up to the third, on which both sources agree."""
    codes = sourced.chain.codes
    second, third = (codes[walks.stops[:, :-1] - back] == codes[walks.starts[:, 1:] - back] for back in (2, 3))
    return np.asarray(second.sum(axis=1) + (second & third).sum(axis=1))


def _count_near_joins(rows: Positions) -> Scores:
    """Count the joins within one conversation, which make no turn."""
    return np.asarray((np.abs(np.diff(rows, axis=1)) < _CONVERSATION_ROWS).sum(axis=1))


def _has_as_subject(splices: Splices, anchors: Anchors) -> Flags | bool:
    """Tell whether the topic comes at the start of a sentence or before the verb of a clause, and so is no aside."""
    if not anchors.on_topic:
        return False
    leading = PHASE[splices.steps] == int(Phase.SUBJECT)
    leading[:, :_EARLY_TOKENS] = True
    return np.asarray(((splices.codes == splices.chain.codes[anchors.starts[0]]) & leading).any(axis=1))
