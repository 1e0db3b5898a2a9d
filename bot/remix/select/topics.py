"""Finds the messages about a topic: as typed first, then in its other forms."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.remix.select.anchors import Topic
from bot.remix.select.sourced_chain import list_rows
from bot.text.kinds import CONTENT_WORDS, FUNCTION_WORDS, TERMS, UNSPACED, Kind
from bot.text.lexer import WORDS, is_named_emoji, search_terms
from bot.text.spelling import Inflections, guess_language, list_near_spellings
from bot.text.tokens import Token, fold_word, join, word_parts

_SAMPLE_TOKENS = 5000
_SAMPLE_MESSAGES = 150
_MOST_FORMS = 40
_MOST_SUGGESTIONS = 3
_WORDS_WEIGHED = 10
_FAR_LIKELIER = 8
_COMMON_MESSAGES = 300
_SMALL_TALK = frozenset(
    """hello hey thanks thank please yes yeah okay not just very really all one get got think know tell say
    said want there here now also too only been being them him out off more much thing things something
    anything anyone someone everyone opinion thoughts good well lol""".split()  # noqa: SIM905
)


def tokenise_topic(text: str) -> list[Token]:
    """Split a topic into tokens, without the punctuation around them. A link or a key is no topic."""
    tokens = WORDS.phrase(text)
    searchable = [index for index, token in enumerate(tokens) if search_terms(token)]
    if not searchable or any(token.kind is Kind.GAP for token in tokens):
        return []
    return tokens[searchable[0] : searchable[-1] + 1]


def find_key_words(tokens: list[Token]) -> list[list[Token]]:
    """Find the words of a topic that count even when apart. In a script without spaces, one is several tokens."""
    words: list[list[Token]] = []
    for token in filter(search_terms, tokens):
        if words and not token.spaced and {token.kind, words[-1][-1].kind} & UNSPACED:
            words[-1].append(token)
        else:
            words.append([token])
    return [word for word in words if word[0].kind not in FUNCTION_WORDS] or words


def narrow_to_words(selection: Selection, tokens: list[Token]) -> Selection:
    """Narrow a selection to the messages that hold all of these words."""
    words = [token for token in tokens if search_terms(token)]
    terms = dict.fromkeys((term,) for token in words for term in search_terms(token))
    return replace(selection, terms=tuple(terms), codes=tuple(token.code for token in words))


def interpret_topic(
    view: View, selection: Selection, tokens: list[Token], rng: np.random.Generator
) -> Iterator[tuple[Topic, Selection]]:
    """Yield ways to take a topic, the most literal first, each with the messages that may hold it."""
    words = find_key_words(tokens)
    flat = [token for word in words for token in word]
    yield Topic(join(tokens), tuple((join(word),) for word in words)), narrow_to_words(selection, flat)
    if len(flat) > len(words) or any(token.kind is Kind.EMOJI and not is_named_emoji(token.text) for token in flat):
        return
    language = guess_language(np.frombuffer(view.tokens(selection, _SAMPLE_TOKENS, rng), dtype="<u4").tolist())
    parts = [part for token in flat for part in word_parts(fold_word(token.text))]
    families = [_find_inflections(view, part, language) for part in parts]
    related = replace(selection, terms=tuple(families))
    texts = view.messages(list_rows(view.first_tokens(related, _SAMPLE_MESSAGES), _SAMPLE_TOKENS)).values()
    seen = {fold_word(token.text): token.text for message in texts for token in WORDS.tokens(message.content)}
    # The word itself inside a compound, such as `grub` in `update-grub`, is closer than an inflection.
    for accepted in ([(part,) for part in parts], families):
        forms = tuple(
            tuple([text for folded, text in seen.items() if set(terms) & set(word_parts(folded))][:_MOST_FORMS])
            for terms in accepted
        )
        if all(forms) and not (accepted is families and _is_misspelt(view, selection, tokens, related)):
            yield Topic(join(tokens), forms), replace(selection, terms=tuple(accepted))


def suggest_spellings(view: View, selection: Selection, tokens: list[Token]) -> list[str]:
    """List near spellings of a one-word topic that this audience may see, the commonest first."""
    spellings = list_near_spellings(fold_word(tokens[0].text)) if len(tokens) == 1 and tokens[0].kind in TERMS else []
    spellings = [spelling for spelling in spellings if word_parts(spelling) == [spelling]]
    if not spellings:
        return []
    packed = view.first_tokens(replace(selection, terms=(tuple(spellings),)), 10 * _SAMPLE_MESSAGES)
    codes, counts = np.unique(np.frombuffer(packed, dtype="<u4"), return_counts=True)
    count_of = dict(zip(codes.tolist(), counts.tolist(), strict=True))
    found = {word: count_of.get(WORDS.phrase(word)[0].code, 0) for word in spellings} if packed else {}
    ranked = sorted((word for word in found if found[word]), key=found.__getitem__, reverse=True)
    return [word for word in ranked if not view.blocklist.blocks(word)][:_MOST_SUGGESTIONS]


def find_telling_words(view: View, selection: Selection, text: str) -> list[str]:
    """List a text's words that the history knows, the most telling first: rare, yet not said only once."""
    words = {fold_word(token.text): token for token in WORDS.tokens(text) if is_telling(token)}
    longest = sorted(words.values(), key=lambda token: -len(token.text))[:_WORDS_WEIGHED]
    counts = {token.text: view.count(narrow_to_words(selection, [token]), _COMMON_MESSAGES) for token in longest}
    return sorted((word for word in counts if counts[word]), key=lambda word: (counts[word] < 3, counts[word]))


def is_telling(token: Token) -> bool:
    """Whether a token says something about what its sentence is about."""
    return token.kind is Kind.GLYPH or (
        (token.kind is Kind.ODD or token.kind in CONTENT_WORDS)
        and len(token.text) > 2
        and fold_word(token.text) not in _SMALL_TALK
    )


def _is_misspelt(view: View, selection: Selection, tokens: list[Token], related: Selection) -> bool:
    """Whether some other word is far likelier than these inflections: `minning` is not a form of `mins`."""
    others = tuple(word for word in suggest_spellings(view, selection, tokens) if word not in related.terms[0])
    needed = _FAR_LIKELIER * view.count(related, _COMMON_MESSAGES)
    return bool(others) and view.count(replace(selection, terms=(others,)), needed) == needed


def _find_inflections(view: View, word: str, language: str) -> tuple[str, ...]:
    forms = Inflections(word, language)
    found = [term for prefix in forms.prefixes for term in view.terms_starting(prefix) if term in forms]
    return tuple(dict.fromkeys([word, *sorted(found, key=len)]))[: 5 * _MOST_FORMS]
