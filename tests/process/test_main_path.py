"""From `!learn` to scheduled posts, through `ramblebot run`."""

import asyncio
import json
import re

from tests.archive.on_disk import query
from tests.process.rig import Rig
from tests.support.loopback import until
from tests.support.loopback.process import ROOT
from tests.support.shared_data import DATA, needs_shared_data

DEMO = [json.loads(line) for line in (ROOT / "bot/demo/server.jsonl").read_text(encoding="utf-8").splitlines()]


def words(text):
    return set(re.findall(r"[a-z]+", text.lower()))


def fill_with_demo(rig):
    members = {name: rig.discord.add_member(rig.guild, name) for name in sorted({line["author"] for line in DEMO})}
    rig.discord.fill(rig.general, len(DEMO), lambda n: (members[DEMO[n]["author"]], DEMO[n]["content"]))
    return members


def posts_in(rig, channel):
    return [post for post in rig.discord.posts if post.channel is channel]


async def schedule_in_rambles(rig):
    rambles = rig.discord.add_channel(rig.guild, "rambles")
    await rig.discord.ask(rambles, rig.guild.owner, "!schedule every 1s")
    return rambles


async def next_skipped_firing(rig):
    def schedule():
        return json.loads(query(rig.path, "SELECT schedule FROM schedules")[0][0])

    last = schedule()["fired_at"]
    await until(lambda: (now := schedule())["fired_at"] != last and "Nobody had spoken" in now["skipped"])


async def speak_and_get_one_post(rig, rambles):
    earlier = len(posts_in(rig, rambles))
    await rig.say("Somebody is still talking about the telltale heron.")
    await until(lambda: len(posts_in(rig, rambles)) > earlier)
    await next_skipped_firing(rig)
    assert len(posts_in(rig, rambles)) == earlier + 1


async def test_learn_remix_schedule_and_restart(rig, discord):
    mabel = fill_with_demo(rig)["mabel"]
    async with rig.process(min_schedule_seconds=0) as bot:
        assert "forget me" in await rig.command("!learn here")
        await rig.learned()
        _, report, *_ = discord.posts
        assert report.edited_at and len(rig.stored()) == len(DEMO)

        assert "everything2" in (await rig.command("!tellme about everything2")).lower()
        mimic = await rig.command(f"!mimic {mabel.mention}")
        spoken = " ".join(line for line in mimic.splitlines() if "imitat" not in line.lower() and line[:2] != "-#")
        assert "imitat" in mimic.lower()
        assert set() < words(spoken) <= words(" ".join(line["content"] for line in DEMO if line["author"] == "mabel"))

        rambles = await schedule_in_rambles(rig)
        assert words((await discord.next_post(rambles)).content)
        await next_skipped_firing(rig)
        assert await bot.stop() == 0

        await asyncio.sleep(2)  # firings that are missed
        await bot.start()
        await next_skipped_firing(rig)
        assert len(posts_in(rig, rambles)) == 2
        await speak_and_get_one_post(rig, rambles)

    assert "scope=bot" in bot.output
    assert not re.search(f"Traceback|ERROR|telltale|everything2|{discord.token}", bot.output), bot.output
    assert all(file.stat().st_mode & 0o077 == 0 for file in rig.folder.iterdir())


async def test_two_shards_neither_double_nor_miss_a_post_and_keep_to_their_own_files(rig, discord):
    rigs = sorted([rig, Rig(discord, rig.folder)], key=lambda each: (each.guild.id >> 22) % 2)
    first, second = (each.process(shard_count=2, shard_ids=n, min_schedule_seconds=0) for n, each in enumerate(rigs))
    channels = {}

    async def set_up(each):
        each.discord.fill(each.general, 200, lambda n: (each.ada, DEMO[n]["content"]))
        await each.command("!learn here")
        await each.is_caught_up()
        channels[each] = await schedule_in_rambles(each)
        await next_skipped_firing(each)

    async with second:
        await set_up(rigs[1])
    untouched = rigs[1].path.read_bytes(), rigs[1].path.stat().st_mtime_ns
    async with first:
        await until(lambda: "is ready" in first.output)
        await set_up(rigs[0])
        assert (rigs[1].path.read_bytes(), rigs[1].path.stat().st_mtime_ns) == untouched
        async with second:
            for _ in range(2):
                await asyncio.gather(*(speak_and_get_one_post(each, channels[each]) for each in rigs))
    for each in rigs:
        assert len(posts_in(each, channels[each])) == 1 + 3  # the confirmation, and the rambles
        assert each.stored() == each.said()


@needs_shared_data
async def test_imported_corpora_give_topic_and_mimic_replies(rig):
    code, output = await rig.cli("import", *sorted((DATA / "chat").glob("*.jsonl.gz")), "--public")
    assert code == 0, output
    ((busiest,),) = query(rig.path, "SELECT name FROM authors WHERE person < 0 ORDER BY messages DESC LIMIT 1")
    async with rig.process():
        for topic in ("ubuntu", "discord"):
            assert topic in (await rig.command(f"!tellme about {topic}")).lower()
        await rig.command("!set departed on")
        assert "imitat" in (await rig.command(f"!mimic {busiest}")).lower()
