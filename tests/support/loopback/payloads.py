"""The model as Discord's JSON."""

import re

from discord import ChannelType, Permissions
from discord.utils import snowflake_time

from tests.support.loopback.model import FOUNDED, User

_MENTION = re.compile(r"<@!?(\d+)>")


def _id(thing):
    return thing and str(thing.id)


def user(who):
    return {"id": _id(who), "username": who.name, "discriminator": "0", "avatar": None, "bot": who.bot}


def member(server, who):
    roles = [_id(held) for held in server.members[who]]
    timeout = {"communication_disabled_until": server.timeouts[who].isoformat()} if who in server.timeouts else {}
    return {"user": user(who), "roles": roles, "joined_at": FOUNDED.isoformat(), "flags": 0} | timeout


def role(held):
    payload = {"id": _id(held), "name": held.name, "permissions": str(held.permissions.value)}
    return payload | ({"managed": True, "tags": {"bot_id": _id(held.bot)}} if held.bot else {})


def _overwrite(target, allow, deny):
    kind = int(isinstance(target, User))
    return {"id": _id(target), "type": kind, "allow": str(allow.value), "deny": str(deny.value)}


def channel(place, viewer):
    last = place.history.last_id
    payload = {"id": _id(place), "type": place.type.value, "last_message_id": last and str(last)}
    if place.guild is None:
        return payload | {"recipients": [user(place.recipient)]}
    payload |= {"guild_id": _id(place.guild), "name": place.name, "parent_id": _id(place.parent)}
    if place.is_thread:
        metadata = {
            "archived": place.archived_at is not None,
            "archive_timestamp": (place.archived_at or snowflake_time(place.id)).isoformat(),
            "auto_archive_duration": 1440,
        }
        counts = {"message_count": 0, "member_count": len(place.invited)}
        return payload | counts | {"owner_id": _id(place.guild.owner), "thread_metadata": metadata}
    if place.type is ChannelType.voice:
        payload |= {"bitrate": 64_000, "user_limit": 0}
    if place.permissions(viewer).view_channel:
        payload |= {"flags": place.spoiler << 21}
        overwrites = [_overwrite(target, *rule.pair()) for target, rule in place.overwrites.items()]
    else:
        payload |= {"name": "___hidden___", "flags": 1 << 17}
        overwrites = [_overwrite(place.guild.everyone, Permissions.none(), Permissions(view_channel=True))]
    return payload | {"position": 0, "nsfw": place.nsfw, "permission_overwrites": overwrites}


def active_threads(server, viewer):
    active = (place for place in server.channels if place.is_thread and not place.archived_at)
    return [channel(thread, viewer) for thread in active if thread.permissions(viewer).view_channel]


def guild(server, viewer):
    return {
        "id": _id(server),
        "name": server.name,
        "owner_id": _id(server.owner),
        "member_count": len(server.members),
        "roles": [role(each) for each in server.roles],
        # Without the presences intent, Discord lists only the bot itself.
        "members": [member(server, viewer)],
        "channels": [channel(place, viewer) for place in server.channels if not place.is_thread],
        "threads": active_threads(server, viewer),
    }


def location(place):
    return {"channel_id": _id(place)} | ({"guild_id": _id(place.guild)} if place.guild else {})


def message(said, users, live=False):
    """Only the gateway (`live`) names the server and adds members; REST does not."""
    server = said.channel.guild

    def membership(who):
        return {"member": member(server, who)} if live and server and who in server.members else {}

    mentioned = filter(None, (users.get(int(each)) for each in dict.fromkeys(_MENTION.findall(said.content))))
    payload = {
        "id": _id(said),
        "channel_id": _id(said.channel),
        "type": 19 if said.reply_to else 0,
        "author": user(said.author),
        "content": said.content,
        "timestamp": snowflake_time(said.id).isoformat(),
        "edited_timestamp": said.edited_at and said.edited_at.isoformat(),
        "flags": said.flags,
        "tts": bool(said.sent.get("tts")),
        "pinned": False,
        "mention_everyone": False,
        "mentions": [user(who) | membership(who) for who in mentioned],
        "mention_roles": [],
        "attachments": [
            {"id": _id(said), "filename": name, "size": len(data), "url": "", "proxy_url": ""}
            for name, data in said.files.items()
        ],
        "embeds": said.sent.get("embeds") or [],
        "components": said.sent.get("components") or [],
    }
    if target := said.reply_to:
        payload["message_reference"] = location(target.channel) | {"message_id": _id(target)}
        if live:
            payload["referenced_message"] = None if target.deleted else message(target, users)
    return payload | (location(said.channel) if live else {}) | membership(said.author) | said.extra
