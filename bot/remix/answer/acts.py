"""Dialogue acts: what an English message does, such as thanking, and how an answer to that usually opens.

A history of a few hundred messages seldom holds one like the prompt, so it cannot show what answers it. These hints
only choose among the history's own lines. A message in another language has no act, and is answered without them.
"""

import re
from enum import Enum, auto
from typing import NamedTuple

from bot.remix.answer.sentences import Words, list_terms
from bot.text.kinds import WORDLIKE
from bot.text.lexer import WORDS
from bot.text.tokens import Token, fold

_FILLER = r"(?:(?:so|and|but|ok|okay|oh|well|hey|hi|lol|haha|btw|guys|bot|um|hmm) )*"
_AUXILIARY = r"(?:am|is|are|was|were|do|does|did|can|could|will|would|should|shall|has|have|had|ca|wo)(?:n'?t)?"
_YOU = r"(?:you|u|ya|y'all)"
_UNSURE = """no idea, no clue, not sure, i'm not sure, im not sure, dunno, i dunno, idk, i don't know, i dont know,
    don't know, dont know, who knows, good question, depends, it depends, hard to say, i have no idea"""
_YES = "yes, yeah, yep, yup, yea, ya, sure, of course, definitely, absolutely"
_AGREED = "true, very true, so true, agreed, i agree, exactly, indeed, fair enough, good point, i know, right"
_NEUTRAL, _CHEERFUL = "ok, okay, hmm, hm, oh, ah, wow, really, 🤔", "cool, 👍, 😂, 🙂, 😄, :), :D"
_LAUGHTER = "lol, haha, hahaha, hehe, lmao, rofl"


class Demand(Enum):
    """What an act asks of its answer."""

    FORMULA = auto()  # it is about nothing, so one of the openings is all that it needs
    REACTION = auto()  # an opening does well, and better with something on its subject
    CONTENT = auto()  # an opening only dodges it


class Act(NamedTuple):
    """Something that a message does, and the openings of its answers."""

    cue: re.Pattern[str]  # searched for in the message's folded words
    openings: dict[Words, list[Token]]
    demand: Demand
    last_resorts: dict[Words, list[Token]]  # whole lines that answer it after a fashion


def _parse_openings(*lists: str) -> dict[Words, list[Token]]:
    return {list_terms(tokens): tokens for tokens in map(WORDS.phrase, ",".join(lists).split(","))}


def _define(cue: str, *openings: str, demand: Demand = Demand.REACTION, is_sad: bool = False) -> Act:
    last_resorts = _parse_openings(_NEUTRAL) if is_sad else _parse_openings(_NEUTRAL, _LAUGHTER, _CHEERFUL)
    return Act(re.compile(rf"\b(?:{cue})(?!\w)"), _parse_openings(*openings), demand, last_resorts)


# The first that matches counts.
_ACTS = (
    _define(
        rf"how (?:are|r|have) {_YOU}|how(?:'?s| is| was) (?:it going|life|every\w+|your \w+)|^{_YOU} (?:ok|okay|good)$",
        """good, fine, great, not bad, not too bad, pretty good, all good, very good, i'm good, im good, i'm fine,
        im fine, i am fine, doing well, doing good, so far so good, tired, busy""",
        demand=Demand.FORMULA,
    ),
    _define(
        rf"(?:what'?s|what is) (?:up|new|going on|happening)$|wh?assup|sup|wyd|what (?:are |r )?{_YOU} (?:doing|up to)",
        "not much, nothing, nothing much, not a lot, same old, waiting, working, trying, watching, just trying",
        demand=Demand.FORMULA,
    ),
    _define(
        "thanks|thank you|thank u|thx|ty|tysm|cheers|appreciate it",
        """np, no problem, no prob, no worries, you're welcome, your welcome, you are welcome, yw, anytime, my pleasure,
        sure, glad to, enjoy, of course, 👍""",
        demand=Demand.FORMULA,
    ),
    _define(
        "sorry|my bad|my fault|my mistake|oops|apolog\\w+",
        "np, no problem, no worries, all good, it's ok, its ok, that's ok, it's fine, that's fine, don't worry, ok",
        demand=Demand.FORMULA,
    ),
    _define(
        r"congrat\w+|grat[sz]|^(?:happy|merry) \w+|well done|good luck|welcome|(?:nice|good|great) (?:work|job|one|bot)"
        rf"|(?:love|miss) {_YOU}|(?:you're|youre|you are) (?:so |the )?(?:best|great|awesome|amazing|funny)",
        "thanks, thank you, thx, ty, cheers, you too, same to you, aw, aww",
        demand=Demand.FORMULA,
    ),
    _define(
        rf"bye|goodbye|good ?night|^night|gn|cya|see {_YOU}|gotta (?:go|run)|gtg|brb|afk|right back|to bed|i'?m off",
        "bye, cya, see you, see ya, take care, have fun, you too, good night, goodnight, gn, sleep well, cheers, 👋",
        demand=Demand.FORMULA,
    ),
    _define(
        rf"^{_FILLER}(?:is |are )?(?:any(?:one|body)|{_YOU}) (?:still )?(?:here|there|around|awake|online|alive)$",
        "yes, yeah, yep, yup, no, nope, hi, hello, hey, i'm here, i am here",
        demand=Demand.FORMULA,
    ),
    _define(rf"^{_FILLER}(?:why|how come)", "because, cause, cuz, coz, probably because, maybe because", _UNSURE),
    _define(rf"^{_FILLER}(?:when|how long|what time)", "soon, tomorrow, never, not yet, next week, in a few", _UNSURE),
    _define(rf"^{_FILLER}who(?:'?s)?", "me, not me, i do, i did, i am, nobody, no one", _UNSURE),
    _define(rf"^{_FILLER}how (?:much|many)", "a lot, too much, too many, not much, enough, none", _UNSURE),
    _define(rf"what do {_YOU} think|thoughts", "i think, i like, looks good, sounds good, not bad, imo", _UNSURE),
    _define(rf"^{_FILLER}(?:what|where|how|which)(?:'?s)?(?! an?\b)", _UNSURE, demand=Demand.CONTENT),
    _define(
        rf"^{_FILLER}(?:{_AUXILIARY} \w+|any|anyone|anybody|wanna)",
        _YES,
        "no, nope, nah, not yet, not really, maybe, probably, i think so, i don't think so, i hope so, i doubt it",
    ),
    _define(
        r"^(?:(?:good )?(?:morning|afternoon|evening)|hi+|hello+|he+y+|heya|hiya|yo|howdy|gm)(?: \w+){0,2}$",
        "hi, hello, hey, heya, hiya, yo, howdy, morning, good morning, gm",
        demand=Demand.FORMULA,
    ),
    _define(
        rf"shut up|stfu|go away|hate {_YOU}|{_YOU} suck|idiot|stupid bot|bad bot",
        "sorry, rude, ouch, no u, why, wow, calm down, be nice, make me",
        _LAUGHTER,
        demand=Demand.FORMULA,
    ),
    _define(
        "tired|exhausted|bored|hungry|starving|sleepy|freezing|hate|can'?t|need|confused|no idea|no sense",
        "same, same here, me too, i feel you, i know, me neither, welcome to, tell me about it, good luck",
    ),
    _define(
        r"sick|sad|awful|terrible|horrible|worst|sucks|broken?|crash\w*|lost|died|dead|fail\w*|stuck|hurts?|ugh|again"
        r"|(?:not|\w+n't|stopped) work\w*|keeps \w+ing|problem",
        "ouch, oh no, oof, rip, damn, that sucks, sorry to hear, yikes, ugh, not good, oh dear, uh oh, bummer",
        is_sad=True,
    ),
    _define(
        "finally|won|passed|fixed|finished|yay|woohoo|it works|got (?:a|the|my)|did it",
        "nice, congrats, congratulations, awesome, great, well done, good job, cool, sweet, yay, excellent",
    ),
    _define(r"lol|lmao|rofl|(?:ha){2,}h?|funny|hilarious", _LAUGHTER, "i know, ikr", demand=Demand.FORMULA),
    _define(
        r"^(?:i|i'?m|i'?ve|i'll|my|we|we're)(?! think)",
        "nice, cool, same, same here, me too, good luck, good for you, oh nice, have fun, why, i see, awesome",
        demand=Demand.CONTENT,
    ),
    _define(
        "the|this|that|that'?s|it|it'?s|you|you're|they|is|are|think",
        _AGREED,
        "yeah, yep, yup",
        _LAUGHTER,
        demand=Demand.CONTENT,
    ),
)
ANY_OPENINGS = frozenset(opening for act in _ACTS for opening in act.openings)


def find_act(tokens: list[Token]) -> Act | None:
    """Tell what a sentence does, if it is English and one of the usual things."""
    text = " ".join(fold(token.text) for token in tokens if token.kind in WORDLIKE)
    return next((act for act in _ACTS if act.cue.search(text)), None)
