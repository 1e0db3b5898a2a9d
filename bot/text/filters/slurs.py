"""Slurs, which the bot does not say unless a server allows them. Swearing is not listed.

Words that are mostly innocent in some language, such as the Spanish for black, are left to `!block`.
"""

import re

# Whole words in normal form, so without accents. Disguises are undone before these apply.
_SLUR = re.compile(
    r"""\ (?:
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
# Some have an innocent sense in a set phrase. A telling word elsewhere is no excuse: the chain could supply it.
_INNOCENT = re.compile(
    r"""\b(?:
      maine\ coons? | chinks?\ (?:of\ light|in\ \w+\ armou?r) | (?:van|offa\ s)\ dyke | spic\ (?:and|n)\ span
    | squaw\ valley | tranny\ fluid
    | (?:en|de|du|le|un|mon|ton)\ retards? | (?:et|ett|mitt?|mine|bedste|beste|hvilke|hvilket)\ fag | [wy]a\ kike
    )\b""",  # the last line is French, Danish and Norwegian, and Swahili
    re.VERBOSE,
)


def has_slur(words: list[str]) -> bool:
    """Whether these words, which are in normal form, hold a slur."""
    text = f" {' '.join(words)}"
    return bool(_INSIDE.search(text) or (_SLUR.search(text) and _SLUR.search(_INNOCENT.sub("-", text))))
