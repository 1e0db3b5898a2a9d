import re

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
    assert f"Right: {'otto' if '**Real**' in result else 'wren'} (1 of 2)" in result
    assert "over" in await demo.refused("!quiz 1")


async def test_a_button_of_an_earlier_quiz_does_nothing_to_this_one(demo):
    earlier, current = await demo.say("!quiz"), await demo.say("!quiz")
    for button in earlier.buttons:
        assert "over" in (await demo.press(button)).text
    assert (await demo.press(current.buttons[0])).ok


async def test_a_bystander_has_to_guess_before_revealing(demo, guild):
    assert (await guild.say("quiz real")).ok
    assert not (await guild.say("quiz reveal", user=8, manager=False)).ok
    assert (await guild.say("quiz 1", user=8, manager=False)).ok
    assert (await guild.say("quiz reveal", user=8, manager=False)).ok
