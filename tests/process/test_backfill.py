"""Reading history while things go wrong."""

import pytest

from tests.archive.on_disk import all_bytes
from tests.support.loopback import until


async def test_threads_archived_threads_and_forum_posts_are_read_but_private_places_are_not(rig, discord):
    forum = discord.add_channel(rig.guild, "forum", "forum")
    threads = [discord.add_thread(parent, "t", archived=old) for parent in (rig.general, forum) for old in (0, 1)]
    for channel in (rig.general, discord.add_channel(rig.guild, "voice", "voice"), *threads):
        rig.fill(100, channel)
    public = rig.said()
    rig.fill(5, discord.add_channel(rig.guild, "staff", only=[rig.ada]))
    rig.fill(5, discord.add_thread(rig.general, "private", private=True))
    async with rig.bot():
        await rig.say("before learning", threads[0])
        await rig.settle()
        assert not rig.path.exists()
        await rig.learn()
        await rig.settle()
    assert rig.stored() == sorted([*public, "before learning"])


async def test_a_backfill_resumes_where_it_stopped_and_catches_up(rig, discord):
    rig.fill(2450)
    with discord.traffic.holding(rig.pages, skip=20) as hold:
        async with rig.bot():
            await rig.command("!learn here")
            await until(lambda: hold.reached)
    for number in range(150):
        await rig.say(f"while it was off {number}")
    discord.traffic.log.clear()
    async with rig.bot():
        await rig.learned()
    assert rig.stored() == rig.said()
    assert len(discord.traffic.calls(rig.pages)) == 10 + 5  # the latest thousand, and what was left
    assert len(discord.posts) == 2  # the announcement, and one report across both runs


async def test_more_than_a_thousand_missed_messages_are_caught_up(rig):
    async with rig.bot():
        await rig.learn()
        await rig.say("seen live")
        await rig.settle()
    for number in range(1250):
        await rig.say(f"missed {number}")
    async with rig.bot():
        assert rig.stored() == rig.said()


@pytest.mark.parametrize(("status", "times"), [(429, 3), (500, 1), (503, 3)])
async def test_rate_limits_and_server_errors_only_delay_it(rig, discord, status, times):
    rig.fill(250)
    async with rig.bot():
        with discord.traffic.holding(rig.pages) as hold:
            await rig.command("!learn here")
            await until(lambda: hold.reached)
            discord.traffic.fail(rig.pages, status, times=times)
        await rig.learned()
    assert [call.status for call in discord.traffic.calls(rig.pages)].count(status) == times
    assert "could not" not in discord.posts[-1].content
    assert rig.stored() == rig.said()


async def test_a_delete_and_an_edit_overtake_the_page_that_holds_their_messages(rig, discord):
    deleted, edited = await rig.say("deleted"), await rig.say("unedited")
    async with rig.bot():
        with discord.traffic.holding(rig.pages) as hold:
            await rig.command("!learn here")
            await until(lambda: hold.reached)
            await discord.delete(deleted)
            await discord.edit(edited, "edited")
            await rig.say("new")
            await until(lambda: rig.stored() == ["edited", "new"])
        await rig.learned()
    assert rig.stored() == ["edited", "new"]


@pytest.mark.parametrize("command", ["!unlearn here confirm", "!forget {ada} confirm"])
async def test_a_page_on_its_way_does_not_undo_an_erasure(rig, discord, command):
    rig.fill(450)
    async with rig.bot():
        with discord.traffic.holding(rig.pages, skip=2) as hold:
            await rig.command("!learn here")
            await until(lambda: hold.reached)
            assert "erased" in await rig.command(command.format(ada=rig.ada.mention))
        await rig.settle()
    assert b"old message" not in all_bytes(rig.path)


async def test_unlearning_and_learning_within_one_page_starts_from_nothing(rig, discord):
    rig.fill(450)
    async with rig.bot():
        with discord.traffic.holding(rig.pages, skip=2) as hold:
            await rig.command("!learn here")
            await until(lambda: hold.reached)
            await rig.command("!unlearn here confirm")
            await rig.command("!learn here")
        await rig.is_caught_up()


async def test_a_page_on_its_way_does_not_bring_back_a_deleted_channel(rig, discord):
    doomed = discord.add_channel(rig.guild, "doomed")
    rig.fill(150, doomed)
    async with rig.bot():
        with discord.traffic.holding(f"GET /channels/{doomed.id}/messages$", skip=1) as hold:
            await rig.command("!learn all")
            await until(lambda: hold.reached and rig.stored())
            discord.delete_channel(doomed)
            await until(lambda: not rig.stored())
        await rig.settle()
    assert rig.stored() == []


async def test_a_permission_lost_before_its_event_arrives_does_not_end_the_backfill(rig, discord):
    rig.fill(350)
    async with rig.bot():
        with discord.traffic.holding(rig.pages) as hold:
            await rig.command("!learn here")
            await until(lambda: hold.reached)
            rig.guild.everyone.permissions.read_message_history = False
        await rig.learned()
        assert f"could not read {rig.general.mention}" in discord.posts[-1].content
        discord.edit_role(rig.guild, rig.guild.everyone, read_message_history=True)
        discord.overwrite(rig.general, rig.ada, attach_files=False)
        await rig.is_caught_up()


async def test_an_opt_out_holds_against_a_later_backfill_an_edit_and_a_restart(rig, discord):
    old = await rig.say("secret")
    async with rig.bot():
        await discord.ask(rig.general, rig.ada, "!forget me confirm")
        await rig.learn()
        await discord.edit(old, "secret, edited")
        await rig.say("another secret")
        await discord.say(rig.general, rig.guild.owner, "kept")
        await rig.settle()
    async with rig.bot():
        assert rig.stored() == ["kept"]


async def test_progress_counts_only_what_may_be_quoted_where_it_reports(rig, discord):
    staff = discord.add_channel(rig.guild, "staff", only=[])
    rig.fill(137, staff)
    async with rig.bot():
        await rig.command(f"!learn <#{staff.id}>")
        await rig.learned()
        assert len(rig.stored()) == 137
        assert "read 0 messages in 0 channels and threads (counting only" in discord.posts[-1].content
