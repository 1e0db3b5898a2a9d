"""Fetches a page's prose from the one MediaWiki that the operator named."""

import asyncio
from dataclasses import dataclass
from http import HTTPStatus

import aiohttp
import msgspec
from yarl import URL

from bot.errors import Refusal, SetupError
from bot.importers.documents.paragraphs import split_paragraphs
from bot.records import well_formed

TIMEOUT_SECONDS = 10.0
MAX_REPLY_BYTES = 4 * 2**20

_MAX_REDIRECTS = 3
_MAX_TITLE_BYTES = 255  # MediaWiki's own limit
_NO_SUCH_PAGE = {"missingtitle", "invalidtitle", "pagecannotexist"}
_REDIRECTS = {301, 302, 303, 307, 308}
_PURPOSE = "self-hosted Discord bot; fetches one page at a member's request"
_QUERY = {
    "action": "parse",
    "prop": "text",
    "redirects": "1",
    "disableeditsection": "1",
    "format": "json",
    "formatversion": "2",
}


@dataclass(frozen=True)
class WikiPage:
    title: str
    url: str
    paragraphs: tuple[str, ...]


class _Parsed(msgspec.Struct):
    title: str
    text: str | dict[str, str]  # a wiki older than format version 2 sends {"*": html}


class _Error(msgspec.Struct):
    code: str


class _Reply(msgspec.Struct):
    parse: _Parsed | None = None
    error: _Error | None = None


class Wiki:
    """A client of one MediaWiki's API."""

    def __init__(self, url: str, contact: str = "") -> None:
        """`url` is the address of api.php, or of the wiki itself. Wikimedia throttles clients without a `contact`."""
        self._headers = {"User-Agent": f"ramblebot ({'; '.join(filter(None, [contact.strip(), _PURPOSE]))})"}
        self._list_endpoints = _list_endpoints(url)

    async def page(self, title: str) -> WikiPage | None:
        """Fetch a page's prose, or return None if there is no such page."""
        title = well_formed(title).strip()
        if not 0 < len(title.encode()) <= _MAX_TITLE_BYTES:
            return None
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS), aiohttp.ClientSession(headers=self._headers) as session:
                endpoint, reply = await self._ask(session, title)
        except TimeoutError as error:
            raise Refusal(f"The wiki did not answer in {TIMEOUT_SECONDS:g} seconds. Try again later.") from error
        except (aiohttp.ClientError, ValueError) as error:
            raise Refusal("The wiki could not be reached, or its reply was broken. Try again later.") from error
        if reply.parse:
            return await asyncio.to_thread(_parse_page, endpoint, reply.parse)
        if reply.error and reply.error.code in _NO_SUCH_PAGE:
            return None
        raise Refusal("The wiki would not show that page. It may be private or busy.")

    async def _ask(self, session: aiohttp.ClientSession, title: str) -> tuple[URL, _Reply]:
        for endpoint in self._list_endpoints:
            body = await _get(session, endpoint.with_query({**_QUERY, "page": title}))
            reply = await asyncio.to_thread(_decode, body)
            if reply.parse or reply.error:
                self._list_endpoints = [endpoint]
                return endpoint, reply
        raise Refusal("The wiki's reply was not from MediaWiki's API. The operator should check wiki_url.")


def _list_endpoints(address: str) -> list[URL]:
    """List where api.php may be, likeliest first, all on the named host."""
    try:
        url = URL(address.strip()).with_query(None).with_fragment(None)
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise SetupError("wiki_url must be a web address, such as https://wiki.example.org/w/api.php.")
    if url.name == "api.php":
        return [url]
    base = url.path.partition("/index.php")[0].rstrip("/")
    root = f"{base}/".partition("/wiki/")[0].rstrip("/")
    paths = dict.fromkeys([f"{base}/api.php", f"{root}/w/api.php", f"{root}/api.php"])
    return [url.with_path(path) for path in paths]


async def _get(session: aiohttp.ClientSession, url: URL) -> bytes:
    for _ in range(_MAX_REDIRECTS + 1):
        async with session.get(url, allow_redirects=False) as response:
            if response.status not in _REDIRECTS:
                return await _read_body(response)
            target = url.join(URL(response.headers.get("Location", "")))
        upgraded = (url.scheme, url.port, target.scheme, target.port) == ("http", 80, "https", 443)
        if target.host != url.host or not (upgraded or (target.scheme, target.port) == (url.scheme, url.port)):
            raise Refusal("The wiki redirected to another host, which I will not contact. Check wiki_url.")
        url = target
    raise Refusal("The wiki redirected too many times. The operator should check wiki_url.")


async def _read_body(response: aiohttp.ClientResponse) -> bytes:
    if response.status == HTTPStatus.NOT_FOUND:
        return b""
    if response.status != HTTPStatus.OK:
        raise Refusal(f"The wiki answered with HTTP error {response.status}. Try again later.")
    body = bytearray()
    async for chunk in response.content.iter_chunked(2**16):
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            raise Refusal(f"That wiki page is over the limit of {MAX_REPLY_BYTES >> 20} MiB. Try another.")
    return bytes(body)


def _decode(body: bytes) -> _Reply:
    try:
        return msgspec.json.decode(body, type=_Reply)
    except (msgspec.DecodeError, RecursionError):
        return _Reply()


def _parse_page(endpoint: URL, parsed: _Parsed) -> WikiPage:
    from bot.importers.documents.html_text import TooDeep, read_html

    html = parsed.text if isinstance(parsed.text, str) else parsed.text.get("*", "")
    link = endpoint.with_user(None).with_name("index.php").with_query(title=parsed.title.replace(" ", "_"))
    try:
        prose = read_html(html).paragraphs
    except TooDeep as error:
        raise Refusal(f"That wiki page cannot be read: {error}.") from error
    found = split_paragraphs(prose)
    # A bare bracket would end a Markdown link early.
    return WikiPage(parsed.title, str(link).replace("(", "%28").replace(")", "%29"), tuple(found))
