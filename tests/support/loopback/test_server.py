import asyncio
import io
import signal
from contextlib import asynccontextmanager

import discord as dpy
import pytest

from tests.support.loopback import BotProcess, Discord, until
from tests.support.loopback.plain_client import PlainClient


@pytest.fixture
async def discord():
    async with Discord() as discord:
        yield discord


@pytest.fixture
def guild(discord):
    return discord.add_guild()


@pytest.fixture
def general(discord, guild):
    return discord.add_channel(guild, "general")


@pytest.fixture
def ada(discord, guild):
    return discord.add_member(guild, "ada")


@pytest.fixture
def connect(discord, monkeypatch):
    @asynccontextmanager
    async def connect(token=discord.token, **options):
        async with PlainClient(discord.api_url, discord.gateway_url, monkeypatch.setattr, **options) as client:
            running = asyncio.create_task(client.start(token))
            await until(lambda: client.is_ready() or running.done())
            if running.done():
                running.result()
            yield client
        await running

    return connect


@pytest.fixture
async def client(connect, general, ada):
    async with connect() as client:
        yield client


async def error_code(request):
    with pytest.raises(dpy.HTTPException) as failure:
        await request
    return failure.value.code


async def test_a_wrong_token_and_a_missing_intent_are_turned_away(discord, connect):
    with pytest.raises(dpy.LoginFailure):
        await connect("wrong").__aenter__()
    discord.content_intent = False
    with pytest.raises(dpy.PrivilegedIntentsRequired):
        await connect().__aenter__()


async def test_a_thousand_servers_are_split_between_shards(discord, connect):
    discord.shards = 2
    guilds = [discord.add_guild() for _ in range(1000)]
    async with connect() as client:
        assert (len(client.guilds), len(client.shards)) == (1000, 2)
    async with connect(shard_count=2, shard_ids=[1]) as client:
        assert {guild.id for guild in client.guilds} == {guild.id for guild in guilds[1::2]}
    assert discord.gateway.heartbeats >= 3


@pytest.mark.parametrize("fault", ["drop", "ask_to_reconnect"])
async def test_a_resumed_session_misses_and_doubles_nothing(discord, client, general, ada, fault):
    for number in range(300):
        if number == 150:
            getattr(discord.gateway, fault)()
        await discord.say(general, ada, str(number))
    await until(lambda: len(client.heard) >= 300)
    assert [int(message.content) for message in client.heard] == list(range(300))
    assert (discord.gateway.resumes, len(discord.gateway.identifies)) == (1, 1)


async def test_an_invalid_session_loses_events_but_not_history(discord, client, general, ada):
    discord.gateway.invalidate()
    await discord.say(general, ada, "missed")
    await until(lambda: discord.gateway.live)
    await discord.say(general, ada, "heard")
    await until(lambda: client.heard)
    assert [message.content for message in client.heard] == ["heard"]
    assert [message.content async for message in client.heard[0].channel.history()] == ["heard", "missed"]


async def test_a_long_history_pages_both_ways_with_its_edits_and_deletes(discord, client, general, ada):
    discord.fill(general, 5_000_000, lambda number: (ada, str(number)))
    second, first = general.history.page(2, after=0)
    await discord.edit(first, "edited")
    await discord.delete(second)
    await discord.say(general, ada, "live")
    channel = client.get_channel(general.id)
    oldest = [message.content async for message in channel.history(limit=250, oldest_first=True)]
    assert oldest == ["edited", *map(str, range(2, 251))]
    newest = [message.content async for message in channel.history(limit=250)]
    assert newest == ["live", *map(str, range(4_999_999, 4_999_750, -1))]
    discord.overwrite(general, discord.bot, read_message_history=False)
    assert [message async for message in channel.history()] == []


async def test_edits_and_deletes_arrive_as_events(discord, client, general, ada):
    said = [await discord.say(general, ada, f"hello {ada.mention}") for _ in range(3)]
    events = [client.wait_for(f"raw_{name}", timeout=5) for name in ("message_edit", "message_delete")]
    bulk = client.wait_for("raw_bulk_message_delete", timeout=5)
    await discord.edit(said[0], "changed")
    await discord.delete(said[0])
    await discord.delete(*said[1:])
    edit, delete = await asyncio.gather(*events)
    assert (edit.message.content, delete.message_id) == ("changed", said[0].id)
    assert (await bulk).message_ids == {said[1].id, said[2].id}
    assert client.heard[1].mentions == [client.heard[1].author]


async def test_roles_overwrites_and_hidden_channels(discord, client, guild, general, ada):
    staff = discord.add_role(guild, "Staff")
    discord.add_member(guild, ada, staff)
    mods = discord.add_channel(guild, "mods", "voice", only=[staff], nsfw=True)
    seen = await until(lambda: client.get_channel(mods.id))
    assert seen.nsfw and seen.permissions_for(await seen.guild.fetch_member(ada.id)).view_channel
    assert not seen.permissions_for(seen.guild.default_role).view_channel
    discord.overwrite(mods, guild.bot_role)
    await discord.say(mods, ada, "secret")
    await discord.say(general, ada, "open")
    assert [message.content for message in await until(lambda: client.heard)] == ["open"]
    assert seen.name == "___hidden___"
    assert await error_code(client.fetch_channel(mods.id)) == 50001
    discord.add_member(guild, discord.bot, staff)
    await until(lambda: seen.name == "mods")
    discord.delete_channel(mods)
    assert await error_code(client.fetch_channel(mods.id)) == 10003


async def test_bans_outages_and_removal(discord, client, guild, ada):
    seen = client.get_guild(guild.id)
    assert await error_code(seen.fetch_ban(ada)) == 50013
    discord.edit_role(guild, guild.bot_role, ban_members=True)
    discord.ban(guild, ada)
    assert (await client.wait_for("member_ban", timeout=5))[1].id == ada.id
    assert [ban.user.id async for ban in seen.bans()] == [ada.id]
    assert await error_code(seen.fetch_member(ada.id)) == 10007
    for change, event in [
        (discord.start_outage, "guild_unavailable"),
        (discord.end_outage, "guild_available"),
        (discord.kick_bot, "guild_remove"),
        (discord.invite_bot, "guild_join"),
    ]:
        change(guild)
        assert (await client.wait_for(event, timeout=5)).id == guild.id


async def test_archived_threads_are_listed_and_wake_when_spoken_in(discord, client, guild, general, ada):
    forum = discord.add_channel(guild, "ideas", "forum")
    posts = [discord.add_thread(forum, str(number), archived=True) for number in range(130)]
    joined = discord.add_thread(general, "joined", private=True, archived=True)
    discord.add_thread(general, "closed", private=True, archived=True, invited=[ada])
    seen = await until(lambda: client.get_channel(forum.id))
    assert [each.id async for each in seen.archived_threads(limit=None)] == [each.id for each in posts[::-1]]
    private = client.get_channel(general.id).archived_threads(private=True, joined=True)
    assert [each.id async for each in private] == [joined.id]
    await discord.say(posts[0], ada, "awake")
    assert (await until(lambda: client.heard))[0].channel.parent_id == forum.id


async def test_posts_are_checked_recorded_and_sent_once(discord, client, general):
    channel = client.get_channel(general.id)
    sent = await channel.send("plot", file=dpy.File(io.BytesIO(b"png"), "plot.png"), nonce="once")
    assert (await channel.send("again", nonce="once")).id == sent.id
    await sent.edit(content="é" * 2000)
    post = await discord.next_post(general)
    assert (post.content, post.files) == ("é" * 2000, {"plot.png": b"png"})
    assert await error_code(channel.send("x" * 2001)) == 50035
    await sent.reply("answer")
    await sent.delete()
    assert (await discord.next_post(general)).reply_to.deleted
    discord.overwrite(general, discord.bot, send_messages=False)
    assert await error_code(channel.send("x")) == 50013


async def test_injected_faults_are_retried(discord, client, general):
    discord.traffic.fail("POST .*/messages", 429)
    discord.traffic.fail("POST .*/messages", 502, applied=True)
    discord.traffic.fail("GET /channels", 503)
    await client.get_channel(general.id).send("through")
    assert [call.status for call in discord.traffic.calls("POST")] == [429, 502, 200]
    assert [post.content for post in discord.posts] == ["through"]
    with pytest.raises(dpy.DiscordServerError):
        await client.fetch_channel(general.id)


async def test_direct_messages_and_webhooks(discord, client, guild, general, ada):
    user = await client.fetch_user(ada.id)
    await user.send("psst")
    assert (await discord.next_post(discord.dm(ada))).content == "psst"
    ada.dms_open = False
    assert await error_code(user.send("psst")) == 50007
    discord.edit_role(guild, guild.bot_role, manage_webhooks=True)
    thread = discord.add_thread(general, "aside")
    hook = await client.get_channel(general.id).create_webhook(name="persona")
    sent = await hook.send("hi", username="Ada (imitation)", thread=thread, wait=True)
    assert (sent.webhook_id, (await discord.next_post(thread)).author.name) == (hook.id, "Ada (imitation)")
    assert await error_code(hook.send("hi", username="discord fan")) == 50035
    discord.webhooks.by_token.clear()
    assert await error_code(hook.send("hi")) == 10015


async def test_slash_commands_autocomplete_and_buttons(discord, client, general, ada):
    class Confirm(dpy.ui.View):
        @dpy.ui.button(label="Yes")
        async def yes(self, interaction, button):
            await interaction.response.edit_message(content="confirmed", view=None)

    @client.tree.command(description="Greet someone")
    async def greet(interaction, who: dpy.Member, where: dpy.TextChannel, word: str = "hi"):
        await interaction.response.defer(ephemeral=True)
        await interaction.followup.send(f"{word} {who.name} in {where.name}", view=Confirm())
        await interaction.followup.send("public")

    @greet.autocomplete("word")
    async def complete(interaction, typed):
        return [dpy.app_commands.Choice(name="hello", value=f"{typed}llo")]

    await client.tree.sync()
    assert [command.name for command in await client.tree.fetch_commands()] == ["greet"]
    assert await discord.autocomplete(general, ada, "greet", who=ada, where=general, word="he") == ["hello"]
    reply = await (await discord.slash(general, ada, "greet", who=ada, where=general)).next_reply()
    assert (reply.content, reply.ephemeral) == ("hi ada in general", True)
    assert (await discord.next_post(general)).content == "public"
    await (await discord.click(reply, ada, "Yes")).next_reply()
    assert (reply.content, reply.buttons) == ("confirmed", {})


async def test_a_separate_process_is_started_and_stopped(discord, general, ada, tmp_path):
    echo = {"arguments": ("-m", "tests.support.loopback.plain_client"), "prefix": "> "}
    async with BotProcess(discord, tmp_path, **echo) as bot:
        assert (await discord.ask(general, ada, "hello")).content == "> hello"
        assert await bot.stop(signal.SIGKILL) == -signal.SIGKILL
    with pytest.raises(AssertionError, match="Improper token"):
        await BotProcess(discord, tmp_path, token="wrong", **echo).start()
