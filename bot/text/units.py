"""Lexers for units smaller than a word: subwords and letters."""

import io
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import accumulate, chain, pairwise

import regex

from bot.text.kinds import CONTENT_WORDS, WHOLE_WORDS, Category, Kind
from bot.text.lexer import WORDS, Lexer
from bot.text.tokens import Token, code_of, fold_word

_TRAINING_WORDS = 2500
_VOCABULARY = 700
_WORD, _PIECE = Kind.WORD, Kind.PIECE  # looking a member up on its enum is slow
_GRAPHEME = regex.compile(r"\X")

Cutter = Callable[[list[str]], Iterable[list[str]]]  # gives the pieces of each word; many at once are quicker


class PieceLexer(Lexer):
    """Splits the words of some kinds into pieces. They are cut when folded, so all spellings of one split alike."""

    def __init__(self, cut_all: Cutter, splittable: Category) -> None:
        def split(token: Token) -> list[Token]:
            if token.kind not in splittable:
                return [token]
            first, *rest = _cut_as_typed(token.text, *cut_all([fold_word(token.text)]))
            return [Token(first, _WORD, token.spaced), *[Token(piece, _PIECE) for piece in rest]]

        super().__init__(lambda chunk: [piece for token in WORDS.phrase(chunk) for piece in split(token)])
        self._cut_all, self._splittable = cut_all, splittable

    def map_to_pieces(self, texts: Iterable[str]) -> dict[int, list[int]]:
        """Map the code of each word in these texts to its pieces' codes, which is far quicker than packing them."""
        tokens = dict.fromkeys(chain.from_iterable(map(WORDS.phrase, texts)))
        words = {
            code_of(folded := fold_word(word), kind): (word, folded)
            for word, kind, _ in tokens
            if kind in self._splittable
        }
        cuts = self._cut_all([folded for _, folded in words.values()])
        encode_piece = cache(partial(code_of, kind=_PIECE))
        pieces = {}
        for (code, (word, folded)), cut in zip(words.items(), cuts, strict=True):
            first, *rest = cut if len(folded) == len(word) else map(fold_word, _cut_as_typed(word, cut))
            pieces[code] = [code_of(first, _WORD), *map(encode_piece, rest)]
        return pieces


def make_letter_lexer() -> PieceLexer:
    """Make a lexer that splits plain words into their letters."""
    return PieceLexer(lambda words: map(_GRAPHEME.findall, words), WHOLE_WORDS)


def train_subword_lexer(texts: Iterable[str]) -> PieceLexer:
    """Train a SentencePiece model on these texts. It lives only as long as the lexer."""
    import sentencepiece

    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(word for word in fold_word(text).split() if len(word) <= 40)
        if len(counts) >= _TRAINING_WORDS:
            break
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*counts, "a"]),  # training refuses an empty list
        model_writer=model,
        model_type="bpe",  # it trains in a quarter of the time of "unigram", and cuts words as well
        vocab_size=_VOCABULARY + len(set("".join(counts))),
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",
        add_dummy_prefix=False,
        num_threads=1,
        minloglevel=2,
    )
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return PieceLexer(partial(processor.encode, out_type=str, num_threads=1), CONTENT_WORDS)


def _cut_as_typed(word: str, folded_pieces: list[str]) -> list[str]:
    """Cut a word where its folded form is cut. What folding drops stays with the letter before it."""
    ends = [*accumulate(len(fold_word(letter)) for letter in word)]
    stops = [bisect_right(ends, stop) for stop in accumulate(map(len, folded_pieces))]
    return [word[start:stop] for start, stop in pairwise([0, *stops[:-1], len(word)]) if start < stop]
