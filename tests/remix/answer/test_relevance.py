from bot.critic import TimeBudget
from bot.remix.answer.prompt import parse_prompt
from bot.remix.answer.relevance import rate_relevance
from bot.text.lexer import WORDS

LINES = [WORDS.tokens(text) for text in ("you're welcome", "in the kitchen", "about ten dollars")]


def test_the_critic_matches_answers_to_prompts(critic):
    for index, text in enumerate(["thank you", "where is the cat?", "how much was it?"]):
        assert rate_relevance(critic, parse_prompt(text), LINES, TimeBudget(60)).argmax() == index


def test_it_has_no_say_without_time_or_in_another_language(critic):
    assert rate_relevance(critic, parse_prompt("thank you"), LINES, TimeBudget(0)) is None
    assert rate_relevance(critic, parse_prompt("onko sauna lämmin?"), [WORDS.tokens("kohta")], TimeBudget(60)) is None
