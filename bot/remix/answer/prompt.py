"""The message that is being answered."""

from typing import NamedTuple

import numpy as np

from bot.chain.score.lexicon import Role, find_roles, is_vivid
from bot.remix.answer.acts import Act, Demand, find_act
from bot.remix.answer.sentences import Words, find_address, list_terms, split_sentences
from bot.remix.select.topics import is_telling
from bot.text.kinds import Kind
from bot.text.lexer import WORDS, search_terms
from bot.text.mentions import split_leading_mention
from bot.text.tokens import Token, fold, join

_MOST_TOKENS = 40
_MOST_RITUAL_WORDS = 4  # "good morning to you" is not about mornings


class Prompt(NamedTuple):
    """A message, as far as its answer depends on it."""

    tokens: list[Token]  # without mentions, and only the end of a long one
    words: Words  # all that it has, by which its stored copy is known
    act: Act | None

    @property
    def text(self) -> str:
        return join(token for token in self.tokens if token.kind is not Kind.EMOJI)

    @property
    def demand(self) -> Demand:
        return self.act.demand if self.act else Demand.CONTENT

    def list_subjects(self) -> list[Token]:
        """List the words that it may be about: telling ones that are no common verb or adjective."""
        if self.demand is Demand.FORMULA and len(self.words) <= _MOST_RITUAL_WORDS:
            return []
        codes = np.array([token.code for token in self.tokens], dtype=np.uint32)
        fitting = (find_roles(codes) == int(Role.NOUN)) | is_vivid(codes)
        words = [token for token, fits in zip(self.tokens, fitting, strict=True) if fits and is_telling(token)]
        # What shows its act, as "awful" does, is a feeling about something else.
        return [word for word in words if not (self.act and self.act.cue.fullmatch(fold(word.text)))]


def parse_prompt(text: str) -> Prompt:
    """Read a message. Its act is that of its last question or, if it asks none, of its last sentence that has one."""
    whole = WORDS.tokens(text)
    tokens = [token for token in whole[find_address(whole) :] if token.kind is not Kind.MENTION][-_MOST_TOKENS:]
    sentences = [tokens[span] for span in split_sentences(tokens)]
    questions = [sentence for sentence in sentences if sentence[-1].kind is Kind.QUESTION]
    act = next(filter(None, map(find_act, reversed(questions or sentences))), None)
    return Prompt(tokens, list_terms(whole), act)


def is_open_talk(text: str) -> bool:
    """Whether a message says something to the channel: it is no command, bare link or word to one person or bot."""
    return split_leading_mention(text)[0] is None and any(map(search_terms, WORDS.tokens(text)))
