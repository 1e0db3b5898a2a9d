"""A quiz round's post edits itself, on the real client."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.client.simulated import sentences
from tests.support.loopback import until


@pytest.fixture
async def stage(stage, monkeypatch):
    """Zelda has also spoken, of the walrus."""
    monkeypatch.setattr("bot.client.output.live.PAUSE_SECONDS", 0.01)
    stage.owner, stage.zelda = stage.guild.owner, stage.world.add_member(stage.guild, "zelda")
    stage.said = [await stage.world.say(stage.general, stage.zelda, line) for line in sentences("walrus")]
    return stage


def get_rounds(stage):
    return stage.client.registry._memories[stage.guild.id].quizzes


async def run_out_of_time(stage, post):
    round_ = await until(lambda: get_rounds(stage).find_posted(post.id))
    round_.closes_at_seconds = 0
    round_.on_change()


def find_author(post):
    return "zelda" if "walrus" in post.content else "discordia"


@pytest.mark.parametrize("by_slash", [False, True])
async def test_a_round_counts_its_guesses_is_revealed_in_place_and_offers_the_next(stage, by_slash):
    world = stage.world
    if by_slash:
        await world.slash(stage.general, stage.owner, "quiz", kind="quote")
    else:
        await world.say(stage.general, stage.owner, "!quiz quote")
    post = await world.next_post(stage.general)
    author, line = find_author(post), post.content.splitlines()[1]
    await until(lambda: get_rounds(stage).find_posted(post.id))
    assert "Nobody has guessed" in post.content
    await world.click(post, stage.owner, author)
    await until(lambda: "1 player has guessed" in post.content)
    await world.say(stage.general, stage.zelda, f"{author.title()}?", reply_to=post)
    assert "Your guess is in" in (await world.next_post(stage.general)).content
    await until(lambda: "2 players have guessed" in post.content)

    await world.click(post, stage.owner, "Reveal")
    await until(lambda: f"The answer is **{author}**. 2 of 2 got it" in post.content)
    assert line in post.content and "Next" in post.buttons and "Reveal" not in post.buttons
    assert stage.general.unread_posts.empty()
    await world.click(post, stage.zelda, "Next")
    assert "Who really said this?" in (await world.next_post(stage.general)).content


async def test_a_round_reveals_itself_in_time(stage, monkeypatch):
    monkeypatch.setattr("bot.commands.play.quiz.ROUND_SECONDS", 0.2)
    post = await stage.world.ask(stage.general, stage.owner, "!quiz quote")
    await until(lambda: "Nobody guessed." in post.content)
    assert find_author(post) in (await stage.world.ask(stage.general, stage.owner, "!sources")).content


async def test_a_scheduled_round_outlasts_a_new_session(stage):
    registry = stage.client.registry
    await stage.world.ask(stage.general, stage.owner, "!schedule hourly quiz quote")
    await registry.scheduler.fire(registry.archives[stage.guild.id], 1, datetime.now(UTC) + timedelta(hours=1))
    post = await stage.world.next_post(stage.general)
    await registry.leave([stage.guild.id])
    await registry.enter(stage.guild.id)
    await run_out_of_time(stage, post)
    await until(lambda: "The answer is" in post.content)
    assert "schedule 1" in post.content


@pytest.mark.parametrize("change", ["!mimic off", "!forget me confirm", "!block the"])
async def test_a_round_that_could_no_longer_be_set_loses_its_line_and_is_not_revealed(stage, change):
    post = await stage.world.ask(stage.general, stage.owner, "!quiz quote")
    round_, line = await until(lambda: get_rounds(stage).find_posted(post.id)), post.content.splitlines()[1]
    await stage.world.ask(stage.general, stage.owner if "block" in change else stage.zelda, change)
    round_.closes_at_seconds = 0
    round_.on_change()
    await until(lambda: "Start another" in post.content)
    assert line not in post.content and "answer" not in post.content and not post.buttons


async def test_a_removed_round_is_over(stage):
    post = await stage.world.ask(stage.general, stage.owner, "!quiz quote")
    await until(lambda: get_rounds(stage).find_posted(post.id))
    await stage.world.click(post, stage.owner, "Remove")
    await until(lambda: post.deleted)
    assert "over" in (await stage.world.ask(stage.general, stage.owner, "!quiz reveal")).content


async def test_a_reply_that_names_no_choice_is_talk(stage):
    post = await stage.world.ask(stage.general, stage.owner, "!quiz quote")
    await stage.world.say(stage.general, stage.owner, "what about the kettle", reply_to=post)
    assert "guess" not in (await stage.world.next_post(stage.general)).content


async def test_a_round_is_revealed_when_the_bot_stops(stage):
    await stage.world.slash(stage.general, stage.owner, "quiz", kind="quote")
    post = await stage.world.next_post(stage.general)
    await until(lambda: get_rounds(stage).find_posted(post.id))
    await stage.client.close()
    assert "The answer is" in post.content and "Next" in post.buttons
