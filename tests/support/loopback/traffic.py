"""What every REST request passes through: the log, injected faults, the token check and JSON."""

import asyncio
import re
from contextlib import contextmanager
from dataclasses import dataclass, field

import msgspec
from aiohttp import web

PREFIX = "/api/v10"
# With no such headers, discord.py sends one request at a time.
_HEADERS = {
    "X-RateLimit-Limit": "1000",
    "X-RateLimit-Remaining": "999",
    "X-RateLimit-Reset-After": "1",
    "Via": "1.1 loopback",  # discord.py takes a 429 without it for a ban
}


class ApiError(Exception):
    def __init__(self, status, code, message, **fields):
        self.status = status
        self.body = {"code": code, "message": message, **fields}


def found(thing, code, name):
    if thing is None:
        raise ApiError(404, code, f"Unknown {name}")
    return thing


def require(permitted):
    if not permitted:
        raise ApiError(403, 50013, "Missing Permissions")


def check_form(valid, problem):
    if not valid:
        raise ApiError(400, 50035, f"Invalid Form Body: {problem}")


@dataclass
class Call:
    """One request: the argument of a route, and an entry in the log."""

    method: str
    path: str
    query: dict
    params: dict
    body: dict | list = field(default_factory=dict)
    files: dict = field(default_factory=dict, repr=False)
    status: int | None = None

    def matches(self, pattern):
        return re.search(pattern, f"{self.method} {self.path}") is not None

    def number(self, name, default=None):
        value = self.params.get(name, self.query.get(name))
        return default if value is None else int(value)


@dataclass
class Fault:
    pattern: str
    error: ApiError
    times: int
    applied: bool


@dataclass
class Hold:
    pattern: str
    skip: int
    reached: bool = False
    released: asyncio.Event = field(default_factory=asyncio.Event)


class Traffic:
    def __init__(self, world):
        self._world = world
        self._faults = []
        self._holds = []
        self.canned = {}  # by pattern: the JSON to answer with instead
        self.log = []
        self.bugs = []  # crashes of the stand-in itself, and routes it lacks

    def fail(self, pattern, status, *, times=1, code=0, retry_after=0.05, applied=False):
        """Fail the next requests whose "METHOD /path" matches. If `applied`, they take effect first."""
        fields = {"retry_after": retry_after, "global": False} if status == 429 else {}
        self._faults.append(Fault(pattern, ApiError(status, code, "Injected", **fields), times, applied))

    @contextmanager
    def holding(self, pattern, *, skip=0):
        """Work out the answers to matching requests, after the first `skip`, but send them only on leaving."""
        hold = Hold(pattern, skip)
        self._holds.append(hold)
        try:
            yield hold
        finally:
            self._holds.remove(hold)
            hold.released.set()

    def calls(self, pattern=""):
        return [call for call in self.log if call.matches(pattern)]

    def route(self, signature, action):
        """`action` takes a Call and returns JSON, or None for 204."""
        method, path = signature.split()

        async def handle(request):
            call = await _read(request)
            self.log.append(call)
            try:
                # Webhooks and interactions carry their own token in the path.
                if "token" not in call.params and (request.headers.get("Authorization") != f"Bot {self._world.token}"):
                    raise ApiError(401, 0, "401: Unauthorized")
                body = await self._perform(call, action)
                call.status = 204 if body is None else 200
            except ApiError as error:
                body, call.status = error.body, error.status
            except Exception as bug:
                self.bugs.append(bug)
                body, call.status = {"code": 0, "message": repr(bug)}, 501
            await self._delay(call)
            if body is None:
                return web.Response(status=204, headers=_HEADERS)
            # discord.py needs this exact content type, with no charset.
            encoded = msgspec.json.encode(body)
            return web.Response(body=encoded, status=call.status, headers=_HEADERS, content_type="application/json")

        return web.route(method, PREFIX + path, handle)

    async def _delay(self, call):
        for hold in [hold for hold in self._holds if call.matches(hold.pattern)]:
            hold.skip -= 1
            if hold.skip < 0:
                hold.reached = True
                await hold.released.wait()

    async def _perform(self, call, action):
        for pattern, body in self.canned.items():
            if call.matches(pattern):
                return body
        fault = next((fault for fault in self._faults if fault.times and call.matches(fault.pattern)), None)
        if fault is None:
            return await action(call)
        fault.times -= 1
        if fault.applied:
            await action(call)
        raise ApiError(fault.error.status, **fault.error.body)


async def _read(request):
    call = Call(request.method, request.path.removeprefix(PREFIX), dict(request.query), dict(request.match_info))
    if request.content_type == "multipart/form-data":
        async for part in await request.multipart():
            if part.name == "payload_json":
                call.body = msgspec.json.decode(await part.read())
            else:
                call.files[part.filename] = bytes(await part.read())
    elif raw := await request.read():
        call.body = msgspec.json.decode(raw)
    return call
