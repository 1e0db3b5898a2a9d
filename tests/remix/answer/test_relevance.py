import pytest

from bot.critic import TimeBudget
from bot.remix.answer.prompt import parse_prompt
from bot.remix.answer.relevance import rate_relevance
from bot.text.lexer import WORDS


@pytest.mark.parametrize(
    ("prompt", "answer", "others"),
    [
        ("thank you", "you're welcome", ["about ten dollars", "the driver needs a reboot"]),
        ("where is the cat?", "in the kitchen", ["about ten dollars", "and then it says"]),
        ("are you coming?", "maybe later", ["in the config file", "which is why the"]),
    ],
)
def test_the_critic_prefers_what_reads_as_an_answer(critic, prompt, answer, others):
    lines = [*map(WORDS.tokens, [answer, *others])]
    odds = rate_relevance(critic, parse_prompt(prompt), lines, TimeBudget(60))
    assert odds[0] > max(0, *odds[1:])


def test_it_has_no_say_without_time_or_in_another_language(critic):
    assert rate_relevance(critic, parse_prompt("thank you"), [WORDS.tokens("any time")], TimeBudget(0)) is None
    assert rate_relevance(critic, parse_prompt("onko sauna lämmin?"), [WORDS.tokens("kohta")], TimeBudget(60)) is None


def test_it_has_no_say_on_a_bare_emoji(critic):
    lines = [WORDS.tokens("😂"), WORDS.tokens("any time")]
    assert rate_relevance(critic, parse_prompt("thank you"), lines, TimeBudget(60))[0] == 0
