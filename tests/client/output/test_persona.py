"""Imitations by webhook. These use the loopback server, as simcord lets no webhook send a button."""

from itertools import pairwise

from tests.client.simulated import sentences
from tests.support.loopback import until


async def test_an_imitation_is_posted_under_a_name_that_says_so(stage):
    world, general, owner = stage.world, stage.general, stage.guild.owner
    for channel in (general, world.add_thread(general, "aside")):
        post = await world.ask(channel, owner, "!mimic discordia")
        assert post.author.name == "d·iscordia (imitation)"  # Discord refuses its own name
        assert post.sent["avatar_url"]
        assert post.sent["allowed_mentions"] == {"parse": []}
        assert "asked by owner" in post.content
    assert len(world.webhooks.by_token) == 1
    await world.click(post, stage.subject, "Remove")
    await until(lambda: post.deleted)

    interaction = await world.slash(general, owner, "mimic", user="discordia")
    post = await world.next_post(general)
    assert post.author is not world.bot
    assert (await interaction.next_reply()).ephemeral

    await world.say(general, owner, "what kettle?", reply_to=post)
    assert (await world.next_post(general)).author.name == post.author.name


async def test_without_its_webhook_or_the_permission_it_is_an_ordinary_reply(stage):
    async def is_persona():
        post = await stage.world.ask(stage.general, stage.guild.owner, "!mimic discordia")
        assert f"{post.author.name} {post.content}".count("imitation") == 1
        return post.author is not stage.world.bot

    assert await is_persona()
    stage.world.webhooks.by_token.clear()
    assert [await is_persona(), await is_persona()] == [False, True]
    stage.world.edit_role(stage.guild, stage.guild.bot_role, manage_webhooks=False)
    assert not await is_persona()


async def test_each_turn_of_a_convo_is_posted_as_its_speaker(stage):
    world, general, zelda = stage.world, stage.general, stage.world.add_member(stage.guild, "zelda")
    for line in sentences("walrus"):
        await world.say(general, zelda, line)
    posts = [await world.ask(general, stage.guild.owner, "!convo")]
    while "Again" not in posts[-1].buttons:
        posts.append(await world.next_post(general))
    assert {post.author.name for post in posts} == {"d·iscordia (imitation)", "zelda (imitation)"}
    assert all("Remove" in post.buttons and "**" not in post.content for post in posts)
    assert all(one.author.name != other.author.name for one, other in pairwise(posts))

    world.edit_role(stage.guild, stage.guild.bot_role, manage_webhooks=False)
    post = await world.ask(general, stage.guild.owner, "!convo")
    assert post.author is world.bot and "**zelda:**" in post.content
