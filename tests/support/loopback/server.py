"""The pieces put together behind one port."""

from aiohttp import web

from tests.support.loopback.chat import Chat
from tests.support.loopback.interactions import Interactions
from tests.support.loopback.posting import Posting
from tests.support.loopback.reading import Reading
from tests.support.loopback.traffic import PREFIX, Traffic
from tests.support.loopback.webhooks import Webhooks


async def _unserved(call):
    raise NotImplementedError(f"{call.method} {call.path}")


class Discord(Chat):
    """Serves while in `async with`. Leaving raises if the bot needed something that is not served."""

    def __init__(self, *, token="loopback-token", content_intent=True, shards=1):
        super().__init__(token, content_intent)
        self.shards = shards  # the number that /gateway/bot recommends
        self.traffic = Traffic(self)
        self.interactions = Interactions(self)
        self.webhooks = Webhooks(self, self.interactions)
        self.slash, self.click = self.interactions.slash, self.interactions.click
        self.autocomplete = self.interactions.autocomplete

    async def __aenter__(self):
        app = web.Application(client_max_size=25 << 20)
        app.router.add_get("/", self.gateway.handle)
        for part in (Reading(self), Posting(self), self.interactions, self.webhooks):
            app.add_routes(self.traffic.route(*entry) for entry in part.routes.items())
        app.add_routes([self.traffic.route("* /{path:.*}", _unserved)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        port = self._runner.addresses[0][1]
        self.api_url = f"http://127.0.0.1:{port}{PREFIX}"
        self.gateway_url = self.gateway.url = f"ws://127.0.0.1:{port}/"
        return self

    async def __aexit__(self, *exception):
        self.gateway.drop()
        await self._runner.cleanup()
        if self.traffic.bugs:
            raise ExceptionGroup("The stand-in could not serve these requests", self.traffic.bugs)
