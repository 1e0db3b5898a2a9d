"""What a token is. The kind rides in the low bits of its 32-bit code, under a hash of its text.

The English classes are hints for choosing joins. Other languages work without them.
"""

from enum import IntEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

KIND_BITS = 5
KIND_MASK = (1 << KIND_BITS) - 1


class Kind(IntEnum):
    """The kinds of token, in an order that makes each category one range."""

    # Boundaries. No sentence crosses one.
    HEADER = 0  # starts a message, and holds its row number in place of a hash
    BREAK = 1
    GAP = 2  # something was cut out here, so the text on either side is a fragment
    # Marks.
    STOP = 3
    QUESTION = 4
    PAUSE = 5
    COLON = 6
    SYMBOL = 7
    OPEN = 8
    CLOSE = 9
    EMOJI = 10
    POSSESSIVE = 11
    # Words that floods vary from line to line.
    NUMBER = 12
    MENTION = 13
    ODD = 14  # paths, versions, identifiers
    # Other words.
    PIECE = 15  # continues a word, in a subword or letter chain
    GLYPH = 16  # one character of a script without spaces
    KANA = 17  # hiragana, which carries Japanese grammar
    WORD = 18
    GERUND = 19
    PAST = 20
    # English function words.
    DETERMINER = 21
    PREPOSITION = 22
    TO = 23
    SUBJECT = 24
    VERB = 25
    MODAL = 26
    NEGATED = 27
    SUBJECT_VERB = 28
    CONJUNCTION = 29
    SUBORDINATOR = 30


class Category(frozenset[Kind]):
    """Neighbouring kinds that are treated alike. Test one kind with `in`, and an array of them with `mask`.

    Only this class relies on the order of `Kind`: comparing a million kinds is far quicker than looking them up.
    """

    @classmethod
    def between(cls, first: Kind, last: Kind) -> "Category":
        return cls(kind for kind in Kind if first <= kind <= last)

    def __init__(self, kinds: object) -> None:
        self._first, self._last = int(min(self)), int(max(self))

    def mask(self, kinds: "NDArray[np.uint8]") -> "NDArray[np.bool_]":
        if self._first == Kind.HEADER:
            return kinds <= self._last
        if self._last == Kind.SUBORDINATOR:
            return kinds >= self._first
        return (kinds >= self._first) & (kinds <= self._last)


BOUNDARIES = Category.between(Kind.HEADER, Kind.GAP)
SENTENCE_BREAKS = Category.between(Kind.HEADER, Kind.BREAK)  # the boundaries at which nothing was cut out
SILENT = Category.between(Kind.HEADER, Kind.COLON)  # boundaries and punctuation
VISIBLE = Category.between(Kind.STOP, Kind.SUBORDINATOR)  # all but boundaries
PUNCTUATION = Category.between(Kind.STOP, Kind.COLON)
MARKS = Category.between(Kind.STOP, Kind.EMOJI)
SPOKEN = Category.between(Kind.POSSESSIVE, Kind.SUBORDINATOR)  # all but boundaries and marks
WORDLIKE = Category.between(Kind.NUMBER, Kind.SUBORDINATOR)  # all that may stand where a word does
JARGON = Category.between(Kind.NUMBER, Kind.ODD)  # numbers, mentions and identifiers
TERMS = Category.between(Kind.ODD, Kind.SUBORDINATOR)  # the wordlike, less numbers and mentions
PLAIN = Category.between(Kind.PIECE, Kind.SUBORDINATOR)  # made of letters alone
WHOLE_WORDS = Category.between(Kind.WORD, Kind.SUBORDINATOR)  # plain words of a script with spaces
UNSPACED = Category.between(Kind.GLYPH, Kind.KANA)
CONTENT = Category.between(Kind.GLYPH, Kind.PAST)
CONTENT_WORDS = Category.between(Kind.WORD, Kind.PAST)
FUNCTION_WORDS = Category.between(Kind.DETERMINER, Kind.SUBORDINATOR)

MARGIN = 16  # boundaries at each end of packed messages, so that a look to either side needs no bounds check
PADDING = int(Kind.BREAK).to_bytes(4, "little") * MARGIN

_CLASSES = {
    Kind.DETERMINER: "a an the my your his her its our their this these those some any every each another no",
    Kind.PREPOSITION: "of in on at for with from by about into onto over under than without through between "
    "against during via like",
    Kind.TO: "to",
    Kind.SUBJECT: "i you he she we they it u",
    Kind.VERB: "am is are was were has have had",
    Kind.MODAL: "do does did can could will would shall should may might must cannot dont doesnt didnt cant wont",
    Kind.NEGATED: "don't doesn't didn't can't couldn't won't wouldn't shouldn't isn't aren't wasn't weren't "
    "hasn't haven't hadn't ain't",
    Kind.SUBJECT_VERB: "i'm i've i'll i'd you're you've you'll you'd he's she's it's it'll we're we've we'll "
    "we'd they're they've they'll they'd that's there's here's what's who's where's how's let's",
    Kind.CONJUNCTION: "and but or so then nor",
    Kind.SUBORDINATOR: "that if because when while which who what where why how whether unless until since "
    "although though as",
}
_KIND_OF_WORD = {word: kind for kind, words in _CLASSES.items() for word in words.split()}


def word_kind(folded: str) -> Kind:
    """Classify a plain word, by the list of function words or else by its ending."""
    if kind := _KIND_OF_WORD.get(folded):
        return kind
    if len(folded) > 4:
        if folded.endswith("ing") and not folded.endswith("thing"):
            return Kind.GERUND
        if folded.endswith("ed") and not folded.endswith("eed"):
            return Kind.PAST
    return Kind.WORD
