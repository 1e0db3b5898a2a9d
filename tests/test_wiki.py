import asyncio
import socket

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot import wiki
from bot.errors import Refusal, SetupError
from bot.wiki import Wiki, WikiPage

HTML = """<div class="mw-parser-output"><div class="hatnote">For the band, see elsewhere.</div>
<table class="infobox"><tr><td>Height</td></tr></table>
<p>A <b>tide</b> rises.<sup class="reference"><a href="#n">[1]</a></sup></p>
<h2>Causes<span class="mw-editsection">[edit]</span></h2><p>The moon pulls.</p>
<ol class="references"><li>A book.</li></ol></div>"""
PAGE = {"parse": {"title": "Tide (sea)", "pageid": 1, "text": HTML}}


@pytest.fixture
async def serve():
    servers = []

    async def start(handler, path="/w/api.php"):
        app = web.Application()
        app.router.add_get(path, handler)
        servers.append(server := TestServer(app, host="127.0.0.1"))
        await server.start_server()
        return f"http://127.0.0.1:{server.port}"

    yield start
    for server in servers:
        await server.close()


def replying(body, requests=None):
    async def handler(request):
        if requests is not None:
            requests.append(request)
        return web.json_response(body)

    return handler


@pytest.mark.parametrize("suffix", ["", "/", "/w", "/wiki/Main_Page", "/w/api.php", "/w/index.php?title=A"])
async def test_a_page_gives_its_prose_and_link(serve, suffix):
    base = await serve(replying(PAGE))
    assert await Wiki(base + suffix).page("tide") == WikiPage(
        "Tide (sea)", f"{base}/w/index.php?title=Tide_%28sea%29", ("A tide rises.", "The moon pulls.")
    )


async def test_the_title_stays_text_and_the_older_reply_is_read(serve):
    requests = []
    base = await serve(replying({"parse": {"title": "T", "text": {"*": "<p>Old.</p>"}}}, requests))
    title = "../a&action=edit#b+c %20é"
    assert (await Wiki(base, "ops@example.org").page(title)).paragraphs == ("Old.",)
    [request] = requests
    assert (request.query.getall("action"), request.query["page"]) == (["parse"], title)
    assert request.headers["User-Agent"].startswith("ramblebot (ops@example.org; ")


@pytest.mark.parametrize("code", ["missingtitle", "invalidtitle"])
async def test_a_missing_page_is_none(serve, code):
    assert await Wiki(await serve(replying({"error": {"code": code, "info": "No."}}))).page("x") is None


@pytest.mark.parametrize(
    ("respond", "complaint"),
    [
        (lambda: web.Response(text="<html>Log in</html>"), "not from MediaWiki"),
        (lambda: web.json_response({"parse": 3}), "not from MediaWiki"),
        (lambda: web.json_response({"error": {"code": "readapidenied"}}), "would not show"),
        (lambda: web.json_response({"parse": {"title": "T", "text": "<div>" * 20_000}}), "nested more"),
        (lambda: web.Response(status=503), "HTTP error 503"),
        (lambda: web.Response(status=302, headers={"Location": "/w/api.php"}), "too many times"),
    ],
)
async def test_a_bad_reply_is_a_refusal(serve, respond, complaint):
    async def handler(request):
        return respond()

    with pytest.raises(Refusal, match=complaint):
        await Wiki(await serve(handler)).page("x")


async def test_the_size_limit_applies_after_decompression(serve):
    async def handler(request):
        response = web.Response(body=bytes(wiki.MAX_REPLY_BYTES + 1), zlib_executor_size=2**30)
        response.enable_compression()
        return response

    with pytest.raises(Refusal, match="over the limit"):
        await Wiki(await serve(handler)).page("x")


async def test_a_slow_wiki_times_out(serve, monkeypatch):
    monkeypatch.setattr(wiki, "TIMEOUT_SECONDS", 0.05)
    release = asyncio.Event()

    async def handler(request):
        await release.wait()
        return web.Response()

    with pytest.raises(Refusal, match="did not answer"):
        await Wiki(await serve(handler)).page("x")
    release.set()


async def test_redirects_are_followed_only_on_the_same_host(serve):
    requests = []
    elsewhere = await serve(replying(PAGE, requests))

    async def handler(request):
        if "page" not in request.query:
            return web.json_response(PAGE)
        raise web.HTTPFound(f"{elsewhere}/w/api.php" if request.query["page"] == "away" else "/w/api.php")

    site = Wiki(await serve(handler))
    assert (await site.page("near")).title == "Tide (sea)"
    with pytest.raises(Refusal, match="another host"):
        await site.page("away")
    assert not requests


async def test_an_unreachable_wiki_is_a_refusal():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(Refusal, match="could not be reached"):
            await Wiki(f"http://127.0.0.1:{reserved.getsockname()[1]}").page("x")


@pytest.mark.parametrize("url", ["", "wiki", "file:///wiki", "http://["])
def test_the_address_must_be_a_web_address(url):
    with pytest.raises(SetupError, match="wiki_url"):
        Wiki(url)
