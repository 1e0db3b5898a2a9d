"""What is stored, and what is not."""

from simcord.backend import serializers
from simcord.enums import MessageType

from tests.client.simulated import sentences


async def test_nothing_is_logged_before_learn(fresh):
    assert not await fresh.say(fresh.ada, "The kettle is on.")
    assert "!learn" in (await fresh.say(fresh.ada, "!ramble")).text
    assert "Manage Server" in (await fresh.say(fresh.ada, "!learn here")).text
    assert await fresh.stored() == []


async def test_learn_announces_the_opt_out_and_reports_in_one_message(fresh):
    lines = [f"Message number {number}." for number in range(250)]
    fresh.fill(fresh.general, fresh.ada, lines)
    fresh.fill(fresh.channel("other"), fresh.ada, ["Not this one."])
    announcement, progress = await fresh.manage("!learn here")
    assert fresh.general.mention in announcement.content
    assert "!forget me" in announcement.content
    assert progress.content.startswith("Done")
    assert progress.content.endswith(" messages in 1 channel or thread.")
    assert sorted(await fresh.stored()) == sorted(lines)


async def test_learn_a_channel_and_a_category(fresh):
    garden = fresh.guild.create_category("Garden")
    shed, named = fresh.channel("shed", category=garden), fresh.channel("named")
    for channel in (shed, named, fresh.general):
        fresh.fill(channel, fresh.ada, [channel.name])
    await fresh.manage(f"!learn {named.mention}")
    assert await fresh.stored() == ["named"]
    await fresh.manage("!learn garden")
    await fresh.say(fresh.ada, "a ticket", fresh.channel("ticket", category=garden))
    assert sorted(await fresh.stored()) == ["named", "shed"]


async def test_learn_all_takes_what_is_open_now_or_later(fresh):
    staff = fresh.channel("staff", only=fresh.role("Staff"))
    private = fresh.thread(fresh.general, "aside", private=True)
    for channel in (fresh.general, staff, private):
        fresh.fill(channel, fresh.ada, [channel.name])
    await fresh.manage("!learn all")
    await fresh.say(fresh.ada, "later", fresh.channel("later"))
    fresh.fill(staff, fresh.ada, ["staff again"], live=True)
    await fresh.say(fresh.ada, "aside again", private)
    assert sorted(await fresh.stored()) == ["general", "later"]


async def test_learn_all_for_a_role(fresh):
    verified = fresh.role("Verified")
    fresh.backend.add_member_role(fresh.guild.id, fresh.manager.id, verified.id)
    for channel in (fresh.channel("lounge", only=verified), fresh.channel("staff", only=fresh.role("Staff"))):
        fresh.fill(channel, fresh.ada, [channel.name])
    await fresh.manage(f"!learn all {verified.mention}")
    assert await fresh.stored() == ["lounge"]


async def test_pause_keeps_and_unlearn_erases_and_both_outrank_all(fresh):
    await fresh.manage("!learn all")
    await fresh.say(fresh.ada, "before")
    await fresh.manage("!pause here")
    await fresh.manage("!learn all")
    await fresh.say(fresh.ada, "during")
    assert await fresh.stored() == ["before"]
    question = await fresh.manage("!unlearn here")
    assert await fresh.stored() == ["before"]
    await fresh.press(fresh.manager, question, "Erase")
    await fresh.say(fresh.ada, "after")
    assert await fresh.stored() == []


async def test_threads_forum_posts_and_voice_chat_are_backfilled_and_followed(fresh):
    forum, voice = fresh.guild.create_forum_channel("forum"), fresh.guild.create_voice_channel("voice")
    places = [fresh.thread(fresh.general, "thread"), fresh.thread(forum, "post"), voice]
    closed = [fresh.thread(fresh.general, "old thread"), fresh.thread(forum, "old post")]
    for place in places + closed:
        fresh.fill(place, fresh.ada, [f"past in {place.name}"])
    for thread in closed:
        fresh.close_thread(thread)
    await fresh.manage("!learn all")
    expected = [f"past in {place.name}" for place in places + closed]
    for place in [*places, fresh.thread(forum, "new post")]:
        await fresh.say(fresh.ada, f"live in {place.name}", place)
        expected.append(f"live in {place.name}")
    assert sorted(await fresh.stored()) == sorted(expected)


async def test_only_what_people_say_to_each_other_is_stored(fresh):
    robot = fresh.guild.add_member(fresh.env.create_user("robot", bot=True))
    webhook = fresh.guild.create_webhook(fresh.general)

    async def noise():
        await robot.send(fresh.general, "a bot")
        await webhook.send("a webhook")
        await fresh.ada.send_dm("a DM")
        fresh.guild.create_system_message(fresh.general, MessageType.NEW_MEMBER, author=fresh.ada)
        for command in ("!status", f"{fresh.mention} help", f"{fresh.mention} how are you"):
            await fresh.ada.send(fresh.general, command)
        await fresh.ada.send(fresh.general, "a person")

    await noise()
    await fresh.manage("!learn here")
    await noise()
    assert await fresh.stored() == ["a person", "a person"]


async def test_edits_deletes_and_bulk_deletes_are_followed(fresh):
    past = fresh.fill(fresh.general, fresh.ada, ["raid one", "raid two"])
    await fresh.manage("!learn here")
    edited, deleted = [await fresh.ada.send(fresh.general, text) for text in ("tpyo", "oops")]
    await fresh.ada.edit(edited, "typo")
    await fresh.ada.delete(deleted)
    fresh.backend.bulk_delete_messages(fresh.general.id, [message.id for message in past])
    await fresh.env.settle()
    assert await fresh.stored() == ["typo"]


async def test_a_paused_channel_follows_edits_without_taking_anything_new(fresh):
    await fresh.manage("!learn here")
    kept = await fresh.ada.send(fresh.general, "my secret")
    await fresh.manage("!pause here")
    unlogged = await fresh.ada.send(fresh.general, "unlogged")
    await fresh.ada.edit(kept, "never mind")
    await fresh.ada.edit(unlogged, "still unlogged")
    assert await fresh.stored() == ["never mind"]


async def test_deleted_channels_and_threads_are_erased(fresh):
    doomed = fresh.channel("doomed")
    inner, outer = fresh.thread(doomed, "inner"), fresh.thread(fresh.general, "outer")
    for place in (fresh.general, doomed, inner, outer):
        fresh.fill(place, fresh.ada, [place.name])
    fresh.close_thread(inner)
    await fresh.manage("!learn all")
    assert len(await fresh.stored()) == 4
    for place in (doomed, outer):
        fresh.backend.delete_channel(place.id)
    await fresh.env.settle()
    assert await fresh.stored() == ["general"]


async def test_a_message_can_be_remixed_the_moment_it_arrives(server):
    server.fill(server.general, server.ada, sentences("trombone", 1), live=True)
    answer = await server.say(server.bob, "!tellme about trombone")
    assert answer.is_remix
    assert "trombone" in answer.text


async def test_the_greeting_is_said_once(fresh):
    guild = fresh.backend.get_guild(fresh.guild.id)

    payload = serializers.guild_create_payload(fresh.backend, guild)

    async def rejoin():
        fresh.backend.emit("GUILD_DELETE", {"id": str(guild.id)})
        await fresh.env.settle()
        fresh.backend.emit("GUILD_CREATE", {key: value for key, value in payload.items() if key != "unavailable"})

    await fresh.posted(rejoin())
    await fresh.posted(rejoin())
    (greeting,) = fresh.backend.messages[fresh.general.id].values()
    assert "!learn here" in greeting.content
