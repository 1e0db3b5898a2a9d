"""Lexers for units smaller than a word: subwords and letters."""

import io
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

import regex

from bot.text.kinds import CONTENT_WORDS, WHOLE_WORDS, Category, Kind
from bot.text.lexer import WORDS, Lexer
from bot.text.tokens import Token

_TRAINING_WORDS = 2500
_VOCABULARY = 700
_GRAPHEME = regex.compile(r"\X")


def make_letter_lexer() -> Lexer:
    """Make a lexer that splits plain words into their letters."""
    return _make_piece_lexer(_GRAPHEME.findall, WHOLE_WORDS)


def train_subword_lexer(texts: Iterable[str]) -> Lexer:
    """Train a SentencePiece model on these texts. It lives only as long as the lexer."""
    import sentencepiece

    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(word for word in text.lower().split() if len(word) <= 40)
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

    def pieces(word: str) -> list[str]:
        # Cut the word as typed where its lower-case form is cut.
        parts, start = [], 0
        for piece in processor.encode(word.lower(), out_type=str)[:-1]:
            parts.append(word[start : start + len(piece)])
            start += len(piece)
        return [part for part in (*parts, word[start:]) if part]

    return _make_piece_lexer(pieces, CONTENT_WORDS)


def _make_piece_lexer(pieces: Callable[[str], list[str]], splittable: Category) -> Lexer:
    @cache
    def split(token: Token) -> list[Token]:
        if token.kind not in splittable:
            return [token]
        first, *rest = pieces(token.text)
        return [Token(first, Kind.WORD, token.spaced), *[Token(piece, Kind.PIECE) for piece in rest]]

    return Lexer(lambda chunk: [piece for token in WORDS.phrase(chunk) for piece in split(token)])
