"""Finds the dots that end no sentence in languages other than English: `z. B.`, `3. Mai`, `Sra.`.

The same dots do end English sentences, as in "I have 3. Take one", so only the whole message can tell. In doubt a
dot is taken to go on: that merely makes a sentence longer, where the opposite mistake leaves two fragments.
"""

import re

from sentencex import segment

# Follows a dot that may belong to its word, so that a chunk can still be split, and cached, without its neighbours.
MAY_GO_ON = "\x02"

# Danish is left out, as asking for it takes ten times as long as all of these.
_LANGUAGES = ("de", "es", "fr", "it", "pt", "nl", "fi", "sv", "pl", "cs", "ru", "uk", "el", "tr")
# The library takes these for abbreviations, but in chat they are mostly whole words.
_WORDS = frozenset("all am bien da do es go ha in it ja mal man me mi no not ok on se si so te to".split())  # noqa: SIM905
_INNER_DOT = re.compile(r"\.(?<=\w\.)(?= +\S)")
_ALWAYS_SHORT = re.compile(
    r"""\d{1,3} | \d\d?\.\d\d?                    # an ordinal, or a day and month
    | [^\W\d_] | (?:[^\W\d_]{1,3}\.)+[^\W\d_]{1,3}  # an initial, or several parts
    | [b-df-hj-np-tvwxz]{2,5} | [^\W\d_]+str      # no vowel, or a German street
    | inkl | e[xk]s?kl | osv | doç | örn | ym | yms | godz | profa | напр | им  # which the library lacks
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Common words that no other language of Europe uses much.
_ENGLISH = frozenset(
    """the and you your that this with have it its it's i'm not but they what just can from if or are there be
    don't yes yeah thanks how why when there's about would been some more""".split()  # noqa: SIM905
)
_MOST_WORDS_PER_ENGLISH = 25
_LONGEST_LISTED = 6


def mark_inner_dots(text: str) -> str:
    """Put MAY_GO_ON after each dot between two words, unless the text is English."""
    words = text.lower().split()
    if len(_ENGLISH.intersection(words)) * _MOST_WORDS_PER_ENGLISH >= min(len(words), 2 * _MOST_WORDS_PER_ENGLISH):
        return text
    return _INNER_DOT.sub(f".{MAY_GO_ON}", text)


def is_abbreviation(word: str) -> bool:
    """Whether a word, given without its dot, is an abbreviation or an ordinal in some language."""
    if _ALWAYS_SHORT.fullmatch(word):
        return True
    if len(word) > _LONGEST_LISTED or not word.isalpha() or word.lower() in _WORDS:
        return False
    # The library does not show its lists, so it is asked whether it would end a sentence here.
    return any(len(segment(language, f"x {word}. X")) == 1 for language in _LANGUAGES)
