"""Turns a candidate back into text, and makes the checks that need text."""

from collections.abc import Iterable
from functools import cached_property

from bot.chain.index import Chain
from bot.chain.limits import WORDS_PER_TOKEN, Limits
from bot.chain.novelty import find_long_runs, holds_any
from bot.remix.generate.search import Candidate
from bot.remix.result import Sentence, Span, Stretch
from bot.remix.select.chain_set import ChainSet
from bot.remix.select.sourced_chain import Passage
from bot.remix.spec import RemixSpec
from bot.text.balance import is_balanced
from bot.text.blocking.blocklist import Blocklist
from bot.text.filters.secrets import contains_secret
from bot.text.kinds import SPOKEN, UNSPACED, Kind
from bot.text.lexer import WORDS
from bot.text.quotations import cuts_into, find_quoted_span
from bot.text.spelling import DEFAULT_LANGUAGE, guess_language
from bot.text.tokens import Token, fold_word, join, word_parts

_LOOP_WORDS, _LOOP_GLYPHS = 3, 6
_LANGUAGE_SAMPLE = 2000  # tokens


class Speller:
    """Spells the candidates of one request."""

    def __init__(self, chains: ChainSet, spec: RemixSpec, blocklist: Blocklist) -> None:
        self._chains, self._spec, self._blocklist = chains, spec, blocklist

    @cached_property
    def _language(self) -> str:
        if not self._blocklist.has_entries:  # only their forms depend on it
            return DEFAULT_LANGUAGE
        return guess_language(self._chains.narrow.chain.codes[:_LANGUAGE_SAMPLE].tolist())

    def spell(self, candidate: Candidate, limits: Limits) -> Sentence | None:
        """Spell a candidate, or return None if its sources have changed or its text may not be said."""
        sourced = candidate.sourced
        passages = sourced.read_passages(candidate.starts)
        lengths = (candidate.stops - candidate.starts).tolist()
        if not passages or (_cuts_out_a_middle(passages) and sourced.has_several_messages()):
            return None
        if not (pieces := self._copy_stretches(passages, lengths)):
            return None
        words = sum(map(count_words, pieces))
        if not (limits.min_words <= words <= limits.max_words and is_balanced(pieces)):
            return None
        # A chain of subwords holds only a sample, so it is the whole words that are looked up.
        tokens = [token for token in WORDS.phrase(join(pieces)) if token.text] if sourced.is_split else pieces
        chain = self._chains.wide.chain if sourced.is_split else sourced.chain
        if _loops(tokens) or _is_in_chain(tokens, chain, limits):
            return None
        if _is_in_sources(pieces, (passage.tokens for passage in passages), limits):
            return None
        tokens = [self._name_mention(token) for token in tokens]
        text = join(tokens)
        if self.blocks(text) or contains_secret(text):
            return None
        return Sentence(
            tokens=tokens,
            text=text,
            words=words,
            phrases=candidate.list_phrases(),
            stretches=[*map(_trace_stretch, passages, lengths)],
            spans=[*map(_find_span, passages, lengths)],
            messages=[passage.message for passage in passages],
            soundness=candidate.soundness,
            appeal=candidate.appeal,
            fresh=candidate.fresh,
        )

    def blocks(self, text: str) -> bool:
        """Whether the server has blocked anything in this text, in any form that its language gives."""
        return self._blocklist.blocks(text, self._language)

    def _copy_stretches(self, passages: list[Passage], lengths: list[int]) -> list[Token] | None:
        tokens: list[Token] = []
        dropped: list[Token] = []  # what would have come next
        for passage, length in zip(passages, lengths, strict=True):
            start, stop = passage.offset, passage.offset + length
            if tokens and not (
                _are_same(tokens[-1:], passage.tokens[start - 1 : start])
                or _are_same(dropped, passage.tokens[start : start + 1])  # where a walk stepped backwards
            ):
                return None  # two words that merely share a code
            if self._spec.people and cuts_into(find_quoted_span(passage.message.content, passage.tokens), start, stop):
                return None  # reported speech would become the person's own
            tokens += passage.tokens[start:stop]
            dropped = passage.tokens[stop : stop + 1]
        return tokens

    def _name_mention(self, token: Token) -> Token:
        return token._replace(text=self._spec.name_of(token.text)) if token.kind is Kind.MENTION else token


def count_words(token: Token) -> float:
    """Count the words that a token stands for: two for `apt-get`, and a fraction for a glyph."""
    if token.kind is Kind.PIECE or token.kind in UNSPACED:
        return float(WORDS_PER_TOKEN[token.kind])
    return 1 if token.text.isalpha() else len(word_parts(token.text))


def _are_same(tokens: list[Token], others: list[Token]) -> bool:
    return [fold_word(token.text) for token in tokens] == [fold_word(token.text) for token in others]


def _cuts_out_a_middle(passages: list[Passage]) -> bool:
    """Whether all the stretches come from one message, or from copies of it."""
    return len(passages) > 1 and len({passage.message.content for passage in passages}) == 1


def _trace_stretch(passage: Passage, length: int) -> Stretch:
    start, stop = (len(join(passage.tokens[:end])) for end in (passage.offset, passage.offset + length))
    return Stretch(passage.row, start, stop)


def _find_span(passage: Passage, length: int) -> Span:
    """Place a stretch among its message's whole tokens, whatever unit it was walked in."""
    ends = (passage.offset, passage.offset + length)
    return Span(passage.row, *(sum(token.kind is not Kind.PIECE for token in passage.tokens[:end]) for end in ends))


def _loops(tokens: list[Token]) -> bool:
    """Whether the walk has gone round a loop, as in "to the dog to the dog"."""
    length = _LOOP_GLYPHS if any(token.kind in UNSPACED for token in tokens) else _LOOP_WORDS
    words = [fold_word(token.text) for token in tokens]
    phrases = list(zip(*(words[offset:] for offset in range(length)), strict=False))
    return len(set(phrases)) < len(phrases)


def _is_in_chain(tokens: list[Token], chain: Chain, limits: Limits) -> bool:
    """Whether too long a run of the tokens stands in some message of the chain."""
    return holds_any(chain, [token.code for token in tokens], find_long_runs([*map(count_words, tokens)], limits))


def _is_in_sources(tokens: list[Token], sources: Iterable[list[Token]], limits: Limits) -> bool:
    """Whether too long a run stands in their own sources, where different punctuation does not make it new."""
    words = [token for token in tokens if token.kind in SPOKEN]
    said = "\n".join(map(_strip_marks, sources))
    return any(_strip_marks(words[run]) in said for run in find_long_runs([*map(count_words, words)], limits))


def _strip_marks(tokens: list[Token]) -> str:
    return "".join([token.text for token in tokens if token.kind in SPOKEN]).casefold()
