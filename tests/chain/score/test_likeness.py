import numpy as np

from bot.chain.score.likeness import Likeness
from bot.text.lexer import WORDS
from tests.chain.score.splicing import chain_of, splice

OWN = ["honestly the bus is late again lol", "honestly I want the day off lol"] * 20
OTHERS = ["The bus is late again.", "I want the day off."] * 60


def rate(head, tail):
    splices = splice(head, tail)
    return Likeness(chain_of(*OWN).codes, chain_of(*OWN, *OTHERS).codes).rate_walks(splices.chain, splices.walks)


def test_a_persons_own_words_and_endings_rate_higher():
    plain = rate("I want the | day off", "the | bus")
    assert rate("honestly I want the | day off", "the | bus lol") > plain > rate("I want the | day off", "the | bus.")


def test_a_place_is_rated_by_its_own_sentence_alone():
    likeness = Likeness(chain_of(*OWN).codes, chain_of(*OWN, *OTHERS).codes)
    chain = chain_of("the bus", "honestly lol the bus", "the bus")
    before, among_habits, after = likeness.rate_places(
        chain, np.flatnonzero(chain.codes == WORDS.phrase("bus")[0].code)
    )
    assert among_habits > before == after
