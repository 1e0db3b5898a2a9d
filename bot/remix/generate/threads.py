"""Lets all the paragraphs of a reply grow from one search, which is far quicker than a search for each."""

from collections.abc import Container

import numpy as np

from bot.chain.walk import Anchors
from bot.remix.generate.search import Candidate
from bot.remix.result import Sentence
from bot.remix.select.anchors import locate_words
from bot.remix.select.sourced_chain import SourcedChain
from bot.text.tokens import Token

_ANCHORS_PER_WORD = 200


class Threads:
    """Paragraphs that each lack some sentences. Where one has a word, its sentences have to hold that."""

    def __init__(self, lacking: dict[int, int], words: dict[int, Token]) -> None:
        self.lacking = lacking  # by paragraph
        self._words = words
        self._codes = {paragraph: word.code for paragraph, word in words.items()}

    def locate(self, sourced: SourcedChain) -> Anchors:
        """Anchor on the words that are still needed, on a rare one as often as on a common one."""
        spans = [np.zeros((2, 0), dtype=np.int64)]
        for paragraph in self.lacking:
            starts, stops, *_ = locate_words(self._words[paragraph].text)(sourced)
            if len(starts):
                picks = np.arange(_ANCHORS_PER_WORD) * len(starts) // _ANCHORS_PER_WORD
                spans.append(np.stack([starts[picks], stops[picks]]))
        starts, stops = np.concatenate(spans, axis=1)
        return Anchors(starts, stops)

    def needs(self, candidate: Candidate) -> bool:
        """Whether a candidate is worth spelling. One in subwords shows its words only then."""
        return candidate.sourced.is_split or self._match(candidate.list_codes()) is not None

    def find_paragraph(self, sentence: Sentence) -> int | None:
        """Find the first paragraph that can use a sentence."""
        return self._match([token.code for token in sentence.tokens])

    def count_in(self, paragraph: int) -> None:
        """Note that a paragraph has gained a sentence."""
        self.lacking[paragraph] -= 1
        if not self.lacking[paragraph]:
            del self.lacking[paragraph]

    def _match(self, codes: Container[int]) -> int | None:
        return next((one for one in self.lacking if one not in self._codes or self._codes[one] in codes), None)
