"""Lexers for units smaller than a word: subwords and letters."""

import io
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

import regex

from bot.text.kinds import CONTENT_WORDS, WHOLE_WORDS, Category, Kind
from bot.text.lexer import WORDS, Lexer
from bot.text.tokens import Token, code_of, fold_word

_TRAINING_WORDS = 2500
_VOCABULARY = 700
_WORD, _PIECE = Kind.WORD, Kind.PIECE  # looking a member up on its enum is slow
_GRAPHEME = regex.compile(r"\X")


class PieceLexer(Lexer):
    """Splits the words of some kinds into pieces."""

    def __init__(self, cut: Callable[[str], list[str]], splittable: Category) -> None:
        def split(token: Token) -> list[Token]:
            if token.kind not in splittable:
                return [token]
            first, *rest = cut(token.text)
            return [Token(first, _WORD, token.spaced), *[Token(piece, _PIECE) for piece in rest]]

        super().__init__(lambda chunk: [piece for token in WORDS.phrase(chunk) for piece in split(token)])
        self._cut, self._splittable = cut, splittable

    def map_to_pieces(self, texts: Iterable[str]) -> dict[int, list[int]]:
        """Map the code of each word in these texts to its pieces' codes, which is far quicker than packing them."""
        chunks = dict.fromkeys(" ".join(texts).split())
        words = {token.code: token.text for token in WORDS.phrase(" ".join(chunks)) if token.kind in self._splittable}
        encode = cache(lambda piece, kind: code_of(fold_word(piece), kind))
        return {
            code: [encode(piece, _PIECE if index else _WORD) for index, piece in enumerate(self._cut(word))]
            for code, word in words.items()
        }


def make_letter_lexer() -> PieceLexer:
    """Make a lexer that splits plain words into their letters."""
    return PieceLexer(_GRAPHEME.findall, WHOLE_WORDS)


def train_subword_lexer(texts: Iterable[str]) -> PieceLexer:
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

    def cut(word: str) -> list[str]:
        # Cut the word as typed where its lower-case form is cut.
        parts, start = [], 0
        for piece in processor.encode(word.lower(), out_type=str)[:-1]:
            parts.append(word[start : start + len(piece)])
            start += len(piece)
        return [*filter(None, (*parts, word[start:]))]

    return PieceLexer(cut, CONTENT_WORDS)
