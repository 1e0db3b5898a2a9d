import asyncio

from bot.archive.wiper import Wiper
from tests.support.loopback import until


async def test_requests_share_a_wipe_unless_it_has_begun():
    begun, finish = [], asyncio.Event()

    async def wipe():
        begun.append(True)
        await finish.wait()

    wiper = Wiper(wipe)
    first = {wiper.plan(10).done for _ in range(5)}
    await until(lambda: begun)
    second = {wiper.plan(10).done for _ in range(5)}
    finish.set()
    await asyncio.gather(*first, *second)
    assert (len(first), len(second), len(begun)) == (1, 1, 2)


async def test_a_wipe_is_put_off_in_a_large_archive_and_just_after_another():
    begun = []
    small, large = (Wiper(lambda: asyncio.to_thread(begun.append, True)) for _ in range(2))
    first = small.plan(50_000)
    assert first.is_quick
    await first.done
    assert not small.plan(50_000).is_quick and not large.plan(1_000_000).is_quick
    await asyncio.sleep(0.05)
    small.cancel()
    large.cancel()
    assert len(begun) == 1


async def test_a_huge_archive_is_wiped_at_once_but_not_twice_running():
    begun = []
    wiper = Wiper(lambda: asyncio.to_thread(begun.append, True))
    await asyncio.wait_for(wiper.plan(100_000_000).done, 5)
    wiper.plan(100_000_000)
    await asyncio.sleep(0.05)
    wiper.cancel()
    assert len(begun) == 1
