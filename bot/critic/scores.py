"""What the critic says about a text."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class TokenScores:
    """The natural-log probability of each of a text's tokens, given the tokens before it.

    `offsets` holds the index of each token's first character. A word's token starts at the space before the word.
    The last token is the line break that closes the text, at `len(text)`. "Hi there" has the offsets 0, 2 and 8.
    """

    offsets: NDArray[np.int64]
    log_probs: NDArray[np.float32]

    def slice_from(self, offset: int) -> NDArray[np.float32]:
        """Return the log-probabilities of the tokens that start at this character or later."""
        return self.log_probs[np.searchsorted(self.offsets, offset) :]
