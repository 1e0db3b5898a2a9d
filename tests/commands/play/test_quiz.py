import asyncio
import json
import re

import pytest

from tests.client.simulated import sentences
from tests.commands.reading import stored, words


async def test_the_answer_is_who_wrote_the_sources_which_are_hidden_until_then(demo):
    for seed in range(3):
        question = await demo.say(f"!quiz who seed:{seed}")
        assert not question.sources and len(question.buttons) == 5
        await demo.refused("!sources")
        answer = re.search(r"\*\*(\w+)\*\*", await demo.ask("!quiz reveal"))[1]
        assert answer in [button.label for button in question.buttons]
        assert set(re.findall(r"” — (\w+),", await demo.ask("!sources"))) == {answer}


async def test_real_means_that_someone_said_it(demo):
    history = "\n".join(" ".join(words(message.content)) for message in await stored(demo))
    answers = []
    for seed in range(8):
        line = await demo.ask(f"!quiz real seed:{seed}")
        answers.append("**Real**" in await demo.ask("!quiz reveal"))
        assert answers[-1] == (" ".join(words(line)) in history)
    assert set(answers) == {True, False}


async def test_one_guess_each_and_the_reveal_names_who_was_right(demo):
    await demo.ask("!quiz real seed:1")
    assert "1 to 2" in await demo.refused("!quiz 3")
    for name, guess in (("otto", 1), ("wren", 2)):
        await demo.terminal.speak_as(name)
        await demo.ask(f"!quiz {guess}")
        assert "had your guess" in await demo.refused(f"!quiz {3 - guess}")
    result = await demo.ask("!quiz reveal")
    assert f"1 of 2 got it: {'otto' if '**Real**' in result else 'wren'}." in result
    assert "over" in await demo.refused("!quiz 1")


@pytest.fixture
async def pair(operator, guild):
    """In #general, ada (21) speaks only of the kettle and bob (22) only of the ladder."""
    await operator.add(*sentences("kettle"), author="ada", author_id=21, channel_id=11)
    await operator.add(*sentences("ladder"), author="bob", author_id=22, channel_id=11)
    return guild


def right_and_wrong(question):
    return ("ada", "bob") if "kettle" in question.text else ("bob", "ada")


async def play(guild, outcomes, channel=11):
    """Play a round in which each of these users guesses rightly or wrongly, and return the reveal."""
    right, wrong = right_and_wrong(await guild.say("quiz quote", channel))
    for user, is_right in outcomes.items():
        assert (await guild.say(f"quiz guess {right if is_right else wrong}", channel, user)).ok
    return (await guild.say("quiz reveal", channel)).text


async def test_a_quote_is_its_authors_own_sentence_names_no_choice_and_is_not_asked_twice(demo):
    messages, lines = await stored(demo), []
    for _ in range(8):
        question = await demo.say("!quiz quote")
        answer = re.search(r"\*\*(\w+)\*\*", await demo.ask("!quiz reveal"))[1]
        line = " ".join(words(question.text))
        assert {one.author for one in messages if line in " ".join(words(one.content))} == {answer}
        assert not {button.label for button in question.buttons[:4]} & set(words(question.text))
        lines.append(line)
    assert len(set(lines)) == len(lines)


async def test_the_wrong_answers_are_those_who_talk_alike(operator):
    for author, opening in {"ada": "So", "bob": "Well"}.items():
        await operator.add(*(f"{opening} {line}" for line in sentences("kettle")), author=author)
    for author in ("cy", "dee", "eve", "flo"):
        await operator.add(*(f"Wir essen {author}brot heute {n} mal im Garten." for n in range(9)), author=author)
    questions = [await operator.say(f"!quiz quote seed:{seed}") for seed in range(12)]
    choices = [{button.label for button in one.buttons} for one in questions if "kettle" in one.text]
    assert choices and all({"ada", "bob"} <= labels for labels in choices)


@pytest.mark.parametrize(
    ("reply", "choice"),
    [
        *[(text, "ada") for text in ("ADA!!", "it's ada", "that has to be Ada lol", "ada 😂", "<@21> for sure")],
        *[(text, None) for text in ("not ada", "it isn't ada", "ada or bob", "who is ada?", "canada", "yes", "🤔")],
        ("ada was telling me about this only last week", None),
    ],
)
async def test_a_short_remark_that_names_one_choice_is_a_guess(pair, reply, choice):
    await pair.say("quiz quote")
    (round_,) = pair.state.memory.quizzes.list_open(11)
    assert round_.find_choice(reply) == (choice and round_.choices.index(choice))


async def test_a_choice_can_follow_the_command_and_real_or_remix_takes_yes_and_no(pair):
    await pair.say("quiz me real")
    for user, (text, number) in enumerate({"yes": 1, "remix": 2, "fake": 2, "no": 2}.items(), 8):
        assert f"number {number}" in (await pair.say(f"quiz {text}", user=user)).text
    assert "Start with" in (await pair.say("quiz merge")).text


async def test_two_people_of_one_name_are_not_both_choices(operator, pair):
    await operator.add(*sentences("walrus"), author="Ada", author_id=23, channel_id=11)
    labels = [button.label.lower() for button in (await pair.say("quiz quote")).buttons]
    assert sorted(labels) == ["ada", "bob", "reveal"]


async def test_rounds_do_not_disturb_each_other(pair):
    first, second = await pair.say("quiz who", user=8, manager=False), await pair.say("quiz real", user=9)
    assert (await pair.say(first.buttons[0].invocation)).ok and (await pair.say("quiz 2")).ok
    assert f"**{right_and_wrong(first)[0]}**" in (await pair.say("quiz reveal", user=8, manager=False)).text
    assert "over" in (await pair.say(first.buttons[0].invocation, user=10)).text
    assert (await pair.say(second.buttons[0].invocation, user=10)).ok


async def test_only_the_starter_or_a_manager_reveals_before_the_time_is_up(pair):
    await pair.say("quiz real")
    await pair.say("quiz 1", user=8, manager=False)
    assert "Only its starter" in (await pair.say("quiz reveal", user=8, manager=False)).text
    assert (await pair.say("quiz reveal", user=9, manager=True)).ok
    await pair.say("quiz real")
    pair.state.memory.quizzes.list_open(11)[0].closes_at_seconds = 0
    assert (await pair.say("quiz reveal", user=8, manager=False)).ok


async def test_next_starts_one_round_of_the_same_kind_however_many_press_it(pair):
    await pair.say("quiz quote seed:1")
    (button,) = (await pair.say("quiz reveal")).buttons
    replies = await asyncio.gather(*(pair.say(button.invocation, user=user) for user in (8, 9)))
    (started,) = [reply for reply in replies if reply.ok]
    assert "really said" in started.label and "no points" not in started.note


async def test_points_and_streaks_outlast_a_restart(pair):
    await play(pair, {21: True, 22: True})
    assert "user21 (🔥 2 in a row)" in await play(pair, {21: True, 22: True})
    await play(pair, {21: True, 22: False, 23: False})
    pair.state.memory = type(pair.state.memory)()
    assert (await pair.say("quiz scores")).text.splitlines() == [
        "1\\. **ada**: 3 points from 3 guesses, 🔥 3 in a row",
        "2\\. **bob**: 2 points from 3 guesses, best streak 2",
        "3\\. <@23>: 0 points from 1 guess",
    ]


async def test_a_round_is_scored_once_and_never_with_a_seed(pair):
    for line in ("quiz quote", "quiz quote seed:1"):
        await pair.say(f"quiz guess {right_and_wrong(await pair.say(line))[0]}")
        await asyncio.gather(pair.say("quiz reveal"), pair.say("quiz reveal"))
    assert "1 point from 1 guess" in (await pair.say("quiz scores")).text


async def test_rounds_in_a_closed_channel_count_only_there(pair):
    await play(pair, {21: True}, channel=11)
    await play(pair, {21: True, 22: True}, channel=13)
    assert (await pair.say("quiz scores", channel=12)).text == "1\\. **ada**: 1 point from 1 guess"
    assert "2 points" in (await pair.say("quiz scores", channel=13)).text
    assert "2 in a row" in await play(pair, {21: True}, channel=11)


async def test_scores_are_in_mydata_go_with_forget_and_are_not_kept_afterwards(pair):
    await play(pair, {8: True, 9: True})
    data = await pair.say("mydata", user=8)
    assert "1 point from 1 guess" in data.text and json.loads(data.files[0].render())["correct"] is True
    await pair.say("forget me confirm", user=8)
    await play(pair, {8: True})
    assert not (await pair.say("mydata", user=8)).files
    scores = await pair.say("quiz scores", user=8)
    assert scores.text == "1\\. <@9>: 1 point from 1 guess" and "optin" in scores.note


async def test_someone_who_refuses_imitation_or_has_left_is_no_choice(operator, pair):
    await operator.add(*sentences("walrus"), author="gone", author_id=pair.DEPARTED, channel_id=11)
    assert "gone" not in (await pair.say("quiz quote")).note
    await pair.say("mimic off", user=22)
    assert "no longer use" in (await pair.say("quiz reveal")).text
    assert "at least two" in (await pair.say("quiz quote")).text
    assert "Did someone" in (await pair.say("quiz")).label
