import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.archive.archive import Archives
from bot.config import Config
from bot.records import ChannelKind
from tests.commands.reading import behind, stored, words
from tests.support.at_terminal import Operator

_PROSE = (
    "The tide rises when the moon pulls on the open sea.",
    "Sailors have long known that the moon pulls on the water in every harbour.",
    "A spring tide comes when the sun pulls on the open sea as well.",
)


async def test_a_title_in_any_case_uses_only_those_writeups(demo):
    for line in ("!tellme about [The Goose]", "!tellme [the  GOOSE]?"):
        reply, sources = await behind(demo, line)
        assert {(message.channel, message.kind) for message in sources} == {("The Goose", ChannelKind.DOCUMENT)}
        assert not reply.note
    _, sources = await behind(demo, "!tellme about the goose")
    assert {message.kind for message in sources} == {ChannelKind.CHAT}


async def test_a_title_falls_back_to_the_channel_and_says_so(demo):
    reply, sources = await behind(demo, "!tellme about [noding]")
    assert {message.channel for message in sources} == {"noding"} and "channel" in reply.note
    assert "Without the brackets" in await demo.refused("!tellme about [No Such Thing]")


async def test_process_writes_paragraphs_from_their_writeups(demo):
    await demo.terminal.speak_as("wren")
    for line in ("!process my writeups", "!process", "!process writeups", "!process @wren", "!process wren’s writeups"):
        reply, sources = await behind(demo, line + " seed:1")
        assert {(message.author, message.kind) for message in sources} == {("wren", ChannelKind.DOCUMENT)}
        assert "\n\n" in reply.text and not reply.note


async def test_process_falls_back_to_long_messages_then_to_any(demo):
    chat = [message.content for message in await stored(demo) if message.kind == ChannelKind.CHAT]
    long = [" ".join(chat[start : start + 3]) for start in range(0, 150, 3)]
    short = [text for text in chat[150:] if len(text.split()) < 12]
    await demo.add(*long, *short, author="zed", channel="attic", id=None)
    reply = await demo.say("!process zed seed:1")
    assert "from long messages" in reply.note
    assert set(words(reply.text)) <= set(words(" ".join(long)))
    await demo.add(*short, author="yan", channel="cellar", id=None)
    assert "ordinary ones" in (await demo.say("!process yan seed:1")).note


@pytest.fixture
async def with_wiki(tmp_path):
    asked = []

    async def api(request):
        asked.append(title := request.query["page"])
        if title == "Broken":
            return web.Response(status=503)
        page = {"parse": {"title": "Tide", "text": "".join(f"<p>{sentence}</p>" for sentence in _PROSE)}}
        return web.json_response(page if title.lower() == "tide" else {"error": {"code": "missingtitle"}})

    app = web.Application()
    app.router.add_get("/w/api.php", api)
    async with TestServer(app, host="127.0.0.1") as server:
        config = Config(data_dir=str(tmp_path / "data"), wiki_url=str(server.make_url("/w/api.php")))
        async with Archives(config) as archives:
            yield Operator(archives[1]), asked


async def test_an_unknown_title_is_fetched_from_the_wiki_and_credited(with_wiki):
    operator, _ = with_wiki
    reply = await operator.say("!tellme about [tide] seed:1")
    assert reply.ok and set(words(reply.text)) <= set(words(" ".join(_PROSE)))
    assert "/w/index.php?title=Tide>" in reply.note
    assert not await stored(operator)
    assert "no writeup" in await operator.refused("!tellme about [Nothing]")
    assert "503" in await operator.refused("!tellme about [Broken]")
    await operator.ask("!block tide")
    await operator.refused("!tellme about [tide]")


async def test_a_writeup_of_that_title_spares_the_wiki(with_wiki):
    operator, asked = with_wiki
    await operator.add(*_PROSE, channel="Tide", kind=ChannelKind.DOCUMENT)
    await operator.ask("!tellme about [tide]")
    assert not asked
