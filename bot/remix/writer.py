"""Writes sentences: walks candidates, widens the search while they are few, and spells the best."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from bot.chain.index import Positions
from bot.chain.score import Limits, Scores, score
from bot.chain.walk import Shape, Walks, walk
from bot.remix.anchors import Locate
from bot.remix.brief import Brief, Phrase, Sentence, Stretch, Unit
from bot.remix.corpus import Corpus, checksum
from bot.remix.material import Material
from bot.remix.vetting import is_in_chain, is_in_sources, stutters, words_in
from bot.text.balance import is_balanced
from bot.text.blocklist import Blocklist
from bot.text.kinds import Kind
from bot.text.lexer import WORDS
from bot.text.quotations import cuts_into, quoted_span
from bot.text.secrets import contains_secret
from bot.text.tokens import Token, fold, join, word_parts

_ONE_JOIN = (Shape(0, 1), Shape(1, 0))
_TWO_JOINS = (Shape(1, 1), Shape(0, 2), Shape(2, 0))
_MANY_JOINS = (Shape(2, 2), Shape(0, 4))
_WALKS = 500  # for each shape
_PLENTY_TOKENS = 20_000  # from here on the fetch takes the time, and a few dozen candidates hold a good one
_SCORED = 200
_MOST_SPELT = 400  # for one call, so that a hopeless request ends soon
_PHRASE_WORDS = 3.5  # sentences of one reply that share a phrase this long sound like an echo
_MOST_ECHO = 0.25
_BLEND_BONUS = 4.0
_LEVELLED = 20
_TEMPERATURE = 0.25  # of the noise that lets any good candidate win


class _Search(NamedTuple):
    if_fewer_than: int  # candidates
    corpus: Callable[[], Corpus | None]
    order: int
    shapes: tuple[Shape, ...]
    penalty: float = 0
    effort: int = 4
    shortest: int = 1  # stretch, in tokens


class _Candidate(NamedTuple):
    score: float
    corpus: Corpus
    starts: Positions
    stops: Positions

    def phrases(self) -> frozenset[Phrase]:
        stretches = map(slice, self.starts.tolist(), self.stops.tolist())
        codes = [code for stretch in stretches for code in self.corpus.chain.codes[stretch].tolist()]
        length = min(round(_PHRASE_WORDS * self.corpus.tokens_per_word), len(codes))
        return frozenset(zip(*(codes[offset:] for offset in range(length)), strict=False))


class Writer:
    def __init__(self, material: Material, brief: Brief, blocklist: Blocklist, rng: np.random.Generator) -> None:
        self.material = material
        self._brief = brief
        self._blocklist = blocklist
        self._rng = rng
        self._used: set[Phrase] = set()  # in the sentences kept so far

    def sentences(self, locate: Locate, limits: Limits, wanted: int = 1) -> Iterator[Sentence]:
        """New sentences, the best first. Those that were said lately, or echo one already kept, come last."""
        limits = replace(limits, banned=self._blocklist.codes, coin_words=self._brief.unit is Unit.LETTER)
        stale: list[_Candidate] = []
        for candidate in islice(self._candidates(locate, limits, wanted), _MOST_SPELT):
            if self._used and not self._used.isdisjoint(candidate.phrases()):
                stale.append(candidate)
            elif sentence := self._spell(candidate, limits):
                if sentence.digest in self._brief.recent:
                    stale.append(candidate)
                else:
                    yield sentence
        for candidate in stale:
            phrases = candidate.phrases()
            if len(phrases & self._used) <= _MOST_ECHO * len(phrases) and (sentence := self._spell(candidate, limits)):
                yield sentence

    def quotes(self, locate: Locate, min_words: int, max_words: int, *, bare: bool = False) -> Iterator[Sentence]:
        """Sentences as they were said or, if `bare`, just their anchors. They pass every check but being new."""
        corpus = self.material.wide
        anchors = locate(corpus)
        picks = self._rng.permutation(len(anchors.starts))[:_SCORED]
        starts, stops = anchors.starts[picks], anchors.stops[picks]
        if not bare:
            starts, stops = corpus.chain.sentence_of(starts)
        limits = Limits(min_words, max_words, run_words=max_words, run_share=1)
        for start, stop in dict.fromkeys(zip(starts.tolist(), stops.tolist(), strict=True)):
            if sentence := self._spell(_Candidate(0, corpus, np.array([start]), np.array([stop])), limits):
                yield sentence

    def keep(self, sentence: Sentence) -> Sentence:
        self._used |= sentence.phrases
        return sentence

    def _candidates(self, locate: Locate, limits: Limits, wanted: int) -> Iterator[_Candidate]:
        pool: list[_Candidate] = []
        for search in self._searches():
            while len(pool) >= search.if_fewer_than:
                yield pool.pop()
            if corpus := search.corpus():
                pool += self._search(corpus, search, locate, limits, wanted)
                pool.sort(key=lambda candidate: candidate.score)
        yield from reversed(pool)

    def _searches(self) -> list[_Search]:
        brief, material = self._brief, self.material
        order = brief.order or (3 if brief.unit is Unit.LETTER else 2)

        def widest() -> Corpus:
            return material.wide if brief.unit in (None, Unit.WORD) else material.split_into(brief.unit)

        def subwords() -> Corpus | None:
            return material.split_into(Unit.SUBWORD) if not brief.unit and material.wide.is_sparse else None

        enough = 25 if len(material.narrow.chain.codes) > _PLENTY_TOKENS else 80
        searches = [
            _Search(1, lambda: material.narrow, order, _ONE_JOIN, effort=1, shortest=5),
            _Search(enough, lambda: material.narrow, order, _ONE_JOIN),
            _Search(min(enough, 50), widest, order, _ONE_JOIN, penalty=0.5),
            _Search(15, widest, order, _TWO_JOINS, penalty=0.5),
            _Search(5, subwords, order, _ONE_JOIN + _TWO_JOINS[:1], penalty=1),
            _Search(8, widest, 1, _ONE_JOIN, penalty=0.5),
            _Search(3, widest, 1, _TWO_JOINS, penalty=0.5),
            _Search(1, widest, order, _MANY_JOINS, effort=8),
        ]
        in_words = brief.unit in (None, Unit.WORD)
        return [search for search in searches[0 if in_words else 2 :] if search.order == order or not brief.order]

    def _search(self, corpus: Corpus, search: _Search, locate: Locate, limits: Limits, wanted: int) -> list[_Candidate]:
        anchors = locate(corpus)
        if not len(anchors.starts):
            return []
        effort = max(search.effort, min(wanted // 4, 10))
        reach = int(min(limits.run_words, limits.max_words) * corpus.tokens_per_word) + 3
        lengths = range(search.shortest if limits.max_words >= 4 * search.shortest else 1, reach + 1)
        by_length: dict[int, list[Walks]] = {}
        for shape in search.shapes:
            if not (anchors.opening and shape.before):
                walks = walk(corpus.chain, anchors, shape, search.order, lengths, _WALKS * effort, self._rng)
                by_length.setdefault(sum(shape), []).append(walks)
        found = []
        for group in by_length.values():
            walks = _promising(Walks(*map(np.concatenate, zip(*group, strict=True))), limits, _SCORED * effort)
            if len(walks.starts):
                scores = score(corpus.chain, walks, limits) - search.penalty + self._blend_bonus(corpus, walks)
                scores = _level_at_the_top(scores) + self._rng.gumbel(scale=_TEMPERATURE, size=len(scores))
                best = np.flatnonzero(np.isfinite(scores))
                found += [
                    _Candidate(value, corpus, *rows)
                    for value, *rows in zip(scores[best].tolist(), *walks.only(best), strict=True)
                ]
        return found

    def _blend_bonus(self, corpus: Corpus, walks: Walks) -> Scores | float:
        """For passing from one voice to another. A blend's parts take the voices in turn."""
        if len(self._brief.people) < 2:
            return 0
        voices = corpus.edges.searchsorted(walks.starts, "right") % len(self._brief.people)
        return np.asarray(_BLEND_BONUS * (voices[:, 1:] != voices[:, :-1]).any(axis=1))

    def _spell(self, candidate: _Candidate, limits: Limits) -> Sentence | None:
        """The candidate as text, if it passes the checks that need text."""
        corpus, tokens, stretches = candidate.corpus, [], []
        passages = corpus.passages(candidate.starts)
        before: list[Token] = []
        for passage, length in zip(passages, (candidate.stops - candidate.starts).tolist(), strict=True):
            start, stop = passage.offset, passage.offset + length
            if before and fold(before[-1].text) != fold(passage.tokens[start - 1].text):
                return None  # two words that merely share a code
            if self._brief.people and cuts_into(quoted_span(passage.message.content, passage.tokens), start, stop):
                return None  # reported speech would become the person's own
            before = passage.tokens[start:stop]
            tokens += before
            extent = (len(join(passage.tokens[:end])) for end in (start, stop))
            stretches.append(Stretch(passage.row, checksum(passage.message.content), *extent))
        words = sum(map(words_in, tokens))
        if not (limits.min_words <= words <= limits.max_words and is_balanced(tokens)):
            return None
        # A chain of pieces holds only a sample, so it is the words that are looked up.
        whole = tokens if corpus.lexer is WORDS else [token for token in WORDS.phrase(join(tokens)) if token.text]
        chain = corpus.chain if corpus.lexer is WORDS else self.material.wide.chain
        if stutters(whole) or is_in_chain(whole, chain, limits):
            return None
        if is_in_sources(tokens, (passage.tokens for passage in passages), limits):
            return None
        tokens = [self._shown(token) for token in whole]
        text = join(tokens)
        if self._blocklist.blocks(text) or contains_secret(text):
            return None
        digest = checksum(" ".join(word_parts(fold(text))))
        return Sentence(
            tokens, text, words, digest, candidate.phrases(), stretches, [passage.message for passage in passages]
        )

    def _shown(self, token: Token) -> Token:
        return token._replace(text=self._brief.name_of(token.text)) if token.kind is Kind.MENTION else token


def _level_at_the_top(scores: Scores) -> Scores:
    """Gives the best few the same chance, or a history's one best sentence would win nearly every time."""
    ranked = np.sort(scores[np.isfinite(scores)])
    return np.minimum(scores, ranked[-min(len(ranked) // 5 + 1, _LEVELLED)]) if len(ranked) else scores


def _promising(walks: Walks, limits: Limits, most: int) -> Walks:
    """Distinct walks that no one stretch dominates, which is cheap to tell before scoring."""
    lengths = walks.stops - walks.starts
    total = lengths.sum(axis=1)
    walks = walks.only((total >= limits.min_words) & (lengths.max(axis=1, initial=0) <= limits.run_share * total))
    mixers = np.arange(1, walks.starts.shape[1] + 1) * 0x1F123BB5159A55E5
    identity = ((walks.starts * 0x2545F491 + walks.stops) * mixers).sum(axis=1)
    return walks.only(np.unique(identity, return_index=True)[1][:most])
