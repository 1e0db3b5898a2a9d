"""Lexers for units smaller than a word: subwords and letters."""

import io
from collections import Counter
from collections.abc import Callable, Iterable

import regex

from bot.text.kinds import CONTENT_WORDS, WHOLE_WORDS, Category, Kind
from bot.text.lexer import Lexer
from bot.text.tokens import Token, split_chunk

_TRAINING_WORDS = 2500
_VOCABULARY = 700
_GRAPHEME = regex.compile(r"\X")


def letter_lexer() -> Lexer:
    """Make a lexer that splits plain words into their letters."""
    return _make_piece_lexer(_GRAPHEME.findall, WHOLE_WORDS)


def subword_lexer(texts: Iterable[str]) -> Lexer:
    """Train a SentencePiece unigram model on these texts. It lives only as long as the lexer."""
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
        model_type="unigram",
        vocab_size=_VOCABULARY + len(set("".join(counts))),
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",
        add_dummy_prefix=False,
        num_sub_iterations=1,
        shrinking_factor=0.5,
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
    def split(chunk: str) -> list[Token]:
        tokens: list[Token] = []
        for token in split_chunk(chunk):
            if token.kind in splittable:
                first, *rest = pieces(token.text)
                tokens += [Token(first, Kind.WORD, token.spaced), *(Token(p, Kind.PIECE) for p in rest)]
            else:
                tokens.append(token)
        return tokens

    return Lexer(split)
