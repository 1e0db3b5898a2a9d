"""The REST routes that look things up."""

from datetime import datetime

from discord import ChannelType

from tests.support.loopback import payloads
from tests.support.loopback.traffic import ApiError, check_form, found, require


def _check_access(world, guild, visible=True):
    if not visible or (guild and guild.id not in world.guilds):
        raise ApiError(403, 50001, "Missing Access")
    if guild and not guild.available:
        raise ApiError(503, 0, "Service Unavailable")


def visible_channel(world, call):
    channel = found(world.channels.get(call.number("channel")), 10003, "Channel")
    _check_access(world, channel.guild, channel.permissions(world.bot).view_channel)
    return channel


def find_message(channel, call):
    return found(channel.history.get(call.number("message")), 10008, "Message")


class Reading:
    def __init__(self, world):
        self._world = world
        self.routes = {
            "GET /users/@me": self._me,
            "GET /users/@me/guilds": self._own_guilds,
            "GET /users/{user}": self._user,
            "GET /oauth2/applications/@me": self._application,
            "GET /applications/@me": self._application,
            "GET /gateway/bot": self._gateway,
            "GET /guilds/{guild}/channels": self._channels,
            "GET /guilds/{guild}/threads/active": self._active_threads,
            "GET /guilds/{guild}/members/search": self._search_members,
            "GET /guilds/{guild}/members/{user}": self._member,
            "GET /guilds/{guild}/bans": self._bans,
            "GET /guilds/{guild}/bans/{user}": self._ban,
            "GET /guilds/{guild}/audit-logs": self._audit_log,
            "GET /channels/{channel}": self._channel,
            "GET /channels/{channel}/messages": self._history,
            "GET /channels/{channel}/messages/{message}": self._message,
            "GET /channels/{channel}/threads/archived/{kind}": self._archived,
            "GET /channels/{channel}/users/@me/threads/archived/private": self._archived,
        }

    async def _me(self, call):
        return payloads.user(self._world.bot)

    async def _own_guilds(self, call):
        guilds = (guild for id, guild in sorted(self._world.guilds.items()) if id > call.number("after", 0))
        listed = [{"id": str(one.id), "name": one.name, "approximate_member_count": len(one.members)} for one in guilds]
        return listed[: call.number("limit", 200)]

    async def _user(self, call):
        return payloads.user(found(self._world.users.get(call.number("user")), 10013, "User"))

    async def _application(self, call):
        bot = self._world.bot
        return {
            "id": str(bot.id),
            "name": bot.name,
            "description": "",
            "icon": None,
            "bot_public": self._world.public_bot,
            "bot_require_code_grant": False,
            "owner": payloads.user(bot),
            "verify_key": "",
            "flags": self._world.application_flags,
        }

    async def _gateway(self, call):
        gateway = self._world.gateway
        remaining = 1000 - len(gateway.identifies)
        limit = {"total": 1000, "remaining": remaining, "reset_after": 86_400_000, "max_concurrency": 1}
        return {"url": gateway.url, "shards": self._world.shards, "session_start_limit": limit}

    async def _channels(self, call):
        bot = self._world.bot
        channels = (each for each in self._guild(call).channels if not each.is_thread)
        return [payloads.channel(each, bot) for each in channels if each.permissions(bot).view_channel]

    async def _active_threads(self, call):
        return {"threads": payloads.active_threads(self._guild(call), self._world.bot), "members": []}

    async def _search_members(self, call):
        guild, start = self._guild(call), call.query["query"].lower()
        users = [user for user in guild.members if user.name.lower().startswith(start)]
        return [payloads.member(guild, user) for user in users[: call.number("limit", 1)]]

    async def _member(self, call):
        guild, user = self._guild(call), self._world.users.get(call.number("user"))
        return payloads.member(guild, found(user if user in guild.members else None, 10007, "Member"))

    async def _bans(self, call):
        bans = [ban for id, ban in sorted(self._ban_list(call).items()) if id > call.number("after", 0)]
        return bans[: call.number("limit", 1000)]

    async def _ban(self, call):
        return found(self._ban_list(call).get(call.number("user")), 10026, "Ban")

    async def _audit_log(self, call):
        guild = self._guild(call)
        require(guild.permissions(self._world.bot).view_audit_log)
        entries = [
            entry
            for entry in reversed(guild.audit_log)
            if entry["action_type"] == call.number("action_type") and int(entry["id"]) < call.number("before", 1 << 63)
        ]
        return {"audit_log_entries": entries[: call.number("limit", 50)], "users": []}

    async def _channel(self, call):
        return payloads.channel(visible_channel(self._world, call), self._world.bot)

    async def _history(self, call):
        channel, limit = visible_channel(self._world, call), call.number("limit", 50)
        check_form(1 <= limit <= 100, "limit must be from 1 to 100")
        if "around" in call.query:
            raise NotImplementedError("history around a message")
        if not self._can_read(channel):
            return []
        page = channel.history.page(limit, call.number("before"), call.number("after"))
        return [payloads.message(message, self._world.users) for message in page]

    async def _message(self, call):
        channel = visible_channel(self._world, call)
        _check_access(self._world, channel.guild, self._can_read(channel))
        return payloads.message(find_message(channel, call), self._world.users)

    async def _archived(self, call):
        parent, bot = visible_channel(self._world, call), self._world.bot
        kind, granted = call.params.get("kind", "joined"), parent.permissions(bot)
        require(granted.read_message_history and (kind != "private" or granted.manage_threads))
        wanted = ChannelType.public_thread if kind == "public" else ChannelType.private_thread
        archived = (each for each in parent.guild.channels if each.parent is parent and each.archived_at)
        threads = [each for each in archived if each.type is wanted and each.permissions(bot).view_channel]
        if kind == "joined":
            keys, read_cursor = {each: each.id for each in threads if bot in each.invited}, int
        else:
            keys, read_cursor = {each: each.archived_at for each in threads}, datetime.fromisoformat
        before, limit = call.query.get("before"), call.number("limit", 50)
        older = [each for each, key in keys.items() if not before or key < read_cursor(before)]
        page = [payloads.channel(each, bot) for each in sorted(older, key=keys.get, reverse=True)[:limit]]
        return {"threads": page, "members": [], "has_more": len(older) > limit}

    def _guild(self, call):
        guild = found(self._world.guilds.get(call.number("guild")), 10004, "Guild")
        _check_access(self._world, guild)
        return guild

    def _ban_list(self, call):
        guild = self._guild(call)
        require(guild.permissions(self._world.bot).ban_members)
        return {user.id: {"user": payloads.user(user), "reason": None} for user in guild.bans}

    def _can_read(self, channel):
        granted = channel.permissions(self._world.bot)
        return granted.read_message_history and (granted.connect or channel.type is not ChannelType.voice)
