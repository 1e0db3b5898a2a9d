"""Slurs, which the bot does not say unless a server allows them. Swearing is not listed.

Words that are mostly innocent in some language, such as the Spanish for black, are left to `!block`.
"""

import re

# Whole words in normal form, so without accents. Disguises are undone before these apply.
_SLUR = re.compile(
    r"""\ (
    # Race, origin and religion
      n(?:ii?)?gg(?:ee?rr?|aa?h?|uh|r)[sz]? | nigg(?:er|a(?!rd))\w+ | niglets? | nignogs? | negroids?
    | (?:sand|house|field)nigg(?:er|a)s? | wiggers? | coons? | darkies? | jigaboos? | pickaninn(?:y|ies)
    | golliwogs? | wogs? | porch\ ?monk(?:ey|eys|ies) | jungle\ ?bunn(?:y|ies) | spear\ ?chuckers?
    | chink(?:s|y|ies)? | gooks? | ching\ ?chongs? | zipperheads? | japs | pakis? | pajeets?
    | (?:rag|towel)heads? | camel\ ?jockeys? | muzzies | spics? | wetbacks? | beaners? | dagos | dagoes
    | kikes? | kykes? | heebs? | yids | gypp?os? | pikeys? | injuns? | squaws? | polacks?
    # Sexuality and gender
    | fags? | fagg(?:y|ier|iest|ing|ed) | f(?:aa?)?gg(?:oo?|i|e)?tt?(?:s|z|ry|y)? | fagg[oi]t\w+ | (?:new|old|gay)fags?
    | dykes? | dykey | bulldykes? | lesbo | poofters? | trann(?:y|ys|ie|ies) | troons | shemales?
    # Disability
    | retard(?:s|ed)? | (?:fuck|lib)tards? | mongoloids?
    # Other languages
    | neeker\w+ | hinttar\w+ | negers? | negern | schwuchteln? | kanaken? | maricon(?:es)? | sudacas?
    | bougnoules? | youpins? | frocio | пид[оа]р\w* | ниггер\w* | черножоп\w+ | жид(?:ы|ов|ам|ами)?
    )\b""",
    re.VERBOSE,
)
# These count inside a longer word too.
_INSIDE = re.compile(r"nigger(?<!\bsnigger)[sz]?\b|faggot")
# Some have an innocent sense too, which one of these words in the same text gives away.
_INNOCENT_BESIDE = {
    "chink": "armor armour light curtain curtains glasses",
    "coon": "maine hound cat cats kitten",
    "dyke": "van offa dam river flood sea",
    "fag": "er og et jeg ikke ett hvilke hvilket mit mitt mine skolen packet smoke",  # a school subject; a cigarette
    "kike": "wa ya el que con es y",  # Swahili; a Spanish nickname
    "lesbo": "ja oli ei olen",  # Finnish
    "paki": "ang ng mo po ko ako akong naman sa na ja ei oli",  # Tagalog, Estonian, Finnish
    "retard": "en de du le les des un est je suis mon ton avec pour sans",  # French
    "spic": "span",
    "squaw": "valley",
    "tranny": "fluid clutch gearbox engine",
}
_INNOCENT = {slur: frozenset(words.split()) for slur, words in _INNOCENT_BESIDE.items()}


def has_slur(words: list[str]) -> bool:
    """Whether these words, which are in normal form, hold a slur."""
    text = f" {' '.join(words)}"
    senses = (_INNOCENT.get(slur.removesuffix("s"), frozenset()) for slur in _SLUR.findall(text))
    return any(innocent.isdisjoint(words) for innocent in senses) or _INSIDE.search(text) is not None
