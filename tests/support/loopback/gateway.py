"""The websocket side: identify, heartbeats, shards, and resuming with replay."""

import asyncio
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from uuid import uuid4

import msgspec
from aiohttp import WSMsgType, web
from discord import Intents

from tests.support.loopback import payloads

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, RECONNECT, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 7, 9, 10, 11
REQUEST_MEMBERS = 8
REPLAY_LIMIT = 20_000
UNSENT_LIMIT = 1_000


def _frame(op, data=None, **fields):
    return msgspec.json.encode({"op": op, "d": data, **fields}).decode()


@dataclass(eq=False)
class Connection:
    socket: web.WebSocketResponse
    transport: asyncio.Transport
    outbox: asyncio.Queue = field(default_factory=asyncio.Queue)

    def send(self, op, data=None):
        self.outbox.put_nowait(_frame(op, data))

    async def pump(self):
        with suppress(ConnectionError):
            while True:
                await self.socket.send_str(await self.outbox.get())


@dataclass(eq=False)
class Session:
    """Outlives its connection, collecting events, until it is resumed or invalidated."""

    shard: tuple[int, int]
    intents: Intents
    connection: Connection | None
    id: str = field(default_factory=lambda: uuid4().hex)
    sequence: int = 0
    recent: deque = field(default_factory=lambda: deque(maxlen=REPLAY_LIMIT))

    def serves(self, guild):
        return (guild.id >> 22 if guild else 0) % self.shard[1] == self.shard[0]

    def dispatch(self, event, data):
        self.sequence += 1
        self.recent.append(_frame(DISPATCH, data, t=event, s=self.sequence))
        if self.connection:
            self.connection.outbox.put_nowait(self.recent[-1])


class Gateway:
    def __init__(self, world):
        self._world = world
        self._connections = set()
        self.url = ""
        self.heartbeat_ms = 41_250
        self.sessions = {}
        self.identifies = []  # the payload of each IDENTIFY, accepted or not
        self.resumes = 0
        self.heartbeats = 0

    @property
    def live(self):
        return [session for session in self.sessions.values() if session.connection]

    def emit(self, guild, event, data, intent="guilds"):
        """Send an event to the sessions that serve this server and asked for the intent."""
        # Commands stay installed in a server that the bot is not in.
        if guild and event != "INTERACTION_CREATE" and not (guild.available and guild.id in self._world.guilds):
            return
        for session in self.sessions.values():
            if session.serves(guild) and (intent is None or getattr(session.intents, intent)):
                blank = intent == "guild_messages" and not session.intents.message_content
                session.dispatch(event, self._without_content(data) if blank else data)

    async def breathe(self):
        """Let events out, and hold a flood back to the pace at which the bot reads it."""
        await asyncio.sleep(0)
        while any(connection.outbox.qsize() > UNSENT_LIMIT for connection in self._connections):
            await asyncio.sleep(0.002)

    def drop(self):
        """Cut every connection as a network fault would. Clients then resume."""
        for connection in self._detach():
            connection.transport.abort()

    def ask_to_reconnect(self):
        """Clients resume at once, and what happens meanwhile is replayed."""
        for connection in self._detach():
            connection.send(RECONNECT)

    def invalidate(self):
        """Clients must identify again, and what happens meanwhile is lost to them."""
        for connection in self._detach():
            connection.send(INVALID_SESSION, False)
        self.sessions.clear()

    async def handle(self, request):
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        connection = Connection(socket, request.transport)
        self._connections.add(connection)
        pump = asyncio.create_task(connection.pump())
        connection.send(HELLO, {"heartbeat_interval": self.heartbeat_ms})
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT and (code := self._receive(connection, frame.json())):
                    await socket.close(code=code)
        finally:
            pump.cancel()
            self._connections.discard(connection)
            for session in self.live:
                if session.connection is connection:
                    session.connection = None
                    if socket.close_code in (1000, 1001):
                        del self.sessions[session.id]
        return socket

    def _detach(self):
        for session in self.sessions.values():
            session.connection = None
        return list(self._connections)

    def _receive(self, connection, frame):
        """Returns a close code if the client must go."""
        if frame["op"] == HEARTBEAT:
            self.heartbeats += 1
            connection.send(ACK)
        elif frame["op"] == IDENTIFY:
            return self._identify(connection, frame["d"])
        elif frame["op"] == RESUME:
            self._resume(connection, frame["d"])
        elif frame["op"] == REQUEST_MEMBERS:
            self._send_members(connection, frame["d"])
        return None

    def _send_members(self, connection, asked):
        """Without the members intent, only a look-up by ID or by the start of a name is answered."""
        guild, start = self._world.guilds[int(asked["guild_id"])], (asked.get("query") or "\0").lower()
        ids = set(map(int, asked.get("user_ids", ())))
        found = [user for user in guild.members if user.id in ids or user.name.lower().startswith(start)]
        members = [payloads.member(guild, user) for user in found[:100]]
        chunk = {"guild_id": str(guild.id), "members": members, "chunk_index": 0, "chunk_count": 1}
        for session in self.live:
            if session.connection is connection:
                session.dispatch("GUILD_MEMBERS_CHUNK", chunk | {"nonce": asked.get("nonce")})

    def _identify(self, connection, data):
        world = self._world
        self.identifies.append(data)
        session = Session(tuple(data.get("shard", (0, 1))), Intents._from_value(data["intents"]), connection)
        if data["token"] != world.token:
            return 4004
        if not 0 <= session.shard[0] < session.shard[1]:
            return 4010
        asked = session.intents
        if asked.members or asked.presences or (asked.message_content and not world.content_intent):
            return 4014
        self.sessions[session.id] = session
        guilds = [guild for guild in world.guilds.values() if session.serves(guild)]
        ready = {
            "v": 10,
            "user": payloads.user(world.bot),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": session.shard,
            "application": {"id": str(world.bot.id), "flags": world.application_flags},
        }
        session.dispatch("READY", ready)
        for guild in guilds:
            if guild.available:
                session.dispatch("GUILD_CREATE", payloads.guild(guild, world.bot) | {"unavailable": False})
        return None

    def _resume(self, connection, data):
        session = self.sessions.get(data["session_id"])
        missed = session.sequence - data["seq"] if session else 0
        if session is None or data["token"] != self._world.token or missed > len(session.recent):
            connection.send(INVALID_SESSION, False)
            return
        self.resumes += 1
        session.connection = connection
        for frame in list(session.recent)[len(session.recent) - missed :]:
            connection.outbox.put_nowait(frame)
        session.dispatch("RESUMED", {})

    def _without_content(self, data):
        if "content" not in data:
            return data
        involved = {who["id"] for who in (data["author"], *data["mentions"])}
        return data if str(self._world.bot.id) in involved else data | {"content": ""}
