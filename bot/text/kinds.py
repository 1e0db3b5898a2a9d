"""What a token is. The kind rides in the low bits of its 32-bit code, under a hash of its text.

The English classes are hints for choosing joins. Other languages work without them.
"""

from enum import IntEnum

KIND_BITS = 5
KIND_MASK = (1 << KIND_BITS) - 1


class Kind(IntEnum):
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
_FUNCTION_WORDS = {word: kind for kind, words in _CLASSES.items() for word in words.split()}


def word_kind(folded: str) -> Kind:
    if kind := _FUNCTION_WORDS.get(folded):
        return kind
    if len(folded) > 4:
        if folded.endswith("ing") and not folded.endswith("thing"):
            return Kind.GERUND
        if folded.endswith("ed") and not folded.endswith("eed"):
            return Kind.PAST
    return Kind.WORD
