"""The words that a 12-hour clock puts beside a time."""

import re

_MORNING = (
    r"a\.?\s?m\.?|in the morning|midnight|vorm\.|vormittags|morgens|Mitternacht|de la (?:mañana|madrugada)"
    r"|da (?:manhã|madrugada)|du matin|di mattina|['’]s ochtends|утра|pagi|PG|ap\.|f\.?m\.?|dop\.|ÖÖ|π\.μ\.|SA"
    r"|ص|صباحًا|सुबह|上午|午前|凌晨|清晨|早上|오전|새벽|아침"
)
_MIDDAY = r"noon|mittags|del mediodía|meio-dia|дня|siang|ظهرًا|दोपहर|中午"
_AFTERNOON = (
    r"p\.?\s?m\.?|in the (?:afternoon|evening)|nachm\.|nachmittags|abends|d(?:e l)?a tarde|de l['’]après-midi|du soir"
    r"|del pomeriggio|di sera|['’]s (?:middags|avonds)|вечера|sore|PTG|ip\.|e\.?m\.?|odp\.|ÖS|μ\.μ\.|CH"
    r"|م|مساءً|शाम|下午|午後|傍晚|오후|저녁"
)
_NIGHT = r"at night|(?:['’]s )?nachts|de la noche|da noite|di notte|ночи|malam|ليلاً|रात|晚上|밤"

# Each period's words, and the earliest hour that they can mean.
_PERIODS = [
    (re.compile(words, re.IGNORECASE), earliest)
    for words, earliest in ((_MORNING, 0), (_MIDDAY, 9), (_AFTERNOON, 12), (_NIGHT, 18))
]

PERIOD = f"(?i:{'|'.join(words.pattern for words, _ in _PERIODS)})"


def to_24_hours(hour: int, period: str) -> int:
    """Convert an hour to the 24-hour clock: 11 at night is 23, and 2 at night is 2."""
    if period and hour <= 12:
        for words, earliest in _PERIODS:
            if words.fullmatch(period):
                return (earliest + (hour - earliest) % 12) % 24
    return hour
