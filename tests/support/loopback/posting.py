"""The REST routes by which the bot posts, edits and deletes, in channels and DMs."""

from datetime import UTC, datetime

from tests.support.loopback import payloads
from tests.support.loopback.model import EPHEMERAL, LOADING, Message
from tests.support.loopback.reading import find_message, visible_channel
from tests.support.loopback.traffic import ApiError, check_form, found, require


def _apply(world, message, body, files):
    if any(len(data) > world.upload_limit for data in files.values()):
        raise ApiError(413, 40005, "Request entity too large")
    content = body.get("content", message.content) or ""
    check_form(len(content) <= 2000, "content must be 2000 or fewer in length")
    sent = message.sent | body
    if not (content.strip() or files or message.files or sent.get("embeds") or sent.get("components")):
        raise ApiError(400, 50006, "Cannot send an empty message")
    message.content, message.sent, message.files = content, sent, message.files | files
    # Whether a message is ephemeral is settled when it is made.
    flags = body.get("flags", message.flags) & ~(EPHEMERAL | LOADING)
    message.flags = flags | message.flags & EPHEMERAL


def post(world, message, body, files):
    _apply(world, message, body, files)
    world.publish(message)
    world.record_post(message)
    return payloads.message(message, world.users)


def revise(world, message, body, files):
    placeholder = message.flags & LOADING
    _apply(world, message, {key: value for key, value in body.items() if key != "tts"}, files)  # an edit is silent
    if placeholder:
        world.record_post(message)
    else:
        message.edited_at = datetime.now(UTC)
    world.publish(message, "MESSAGE_UPDATE")
    return payloads.message(message, world.users)


class Posting:
    def __init__(self, world):
        self._world = world
        self._by_nonce = {}
        self.routes = {
            "POST /users/@me/channels": self._open_dm,
            "POST /channels/{channel}/typing": self._acknowledge,
            "PUT /channels/{channel}/messages/{message}/reactions/{emoji}/@me": self._acknowledge,
            "POST /channels/{channel}/messages": self._create,
            "PATCH /channels/{channel}/messages/{message}": self._edit,
            "DELETE /channels/{channel}/messages/{message}": self._delete,
        }

    async def _open_dm(self, call):
        user = found(self._world.users.get(int(call.body["recipient_id"])), 10013, "User")
        return payloads.channel(self._world.dm(user), self._world.bot)

    async def _acknowledge(self, call):
        visible_channel(self._world, call)

    async def _create(self, call):
        world, body = self._world, call.body
        channel = visible_channel(world, call)
        granted = channel.permissions(world.bot)
        require(granted.send_messages_in_threads if channel.is_thread else granted.send_messages)
        require(granted.attach_files or not call.files)
        if channel.recipient and not channel.recipient.dms_open:
            raise ApiError(403, 50007, "Cannot send messages to this user")
        nonce = str(body.get("nonce", ""))
        check_form(len(nonce) <= 25, "nonce must be 25 or fewer in length")
        if nonce and body.get("enforce_nonce") and nonce in self._by_nonce:
            return payloads.message(self._by_nonce[nonce], world.users)
        message = Message(channel, world.bot)
        if reference := body.get("message_reference"):
            if not granted.read_message_history:
                raise ApiError(400, 160002, "Cannot reply without permission to read message history")
            message.reply_to = channel.history.get(int(reference["message_id"]))
            check_form(message.reply_to or not reference.get("fail_if_not_exists", True), "Unknown message")
        payload = post(world, message, body, call.files)
        self._by_nonce[nonce] = message
        return payload

    async def _edit(self, call):
        message = find_message(visible_channel(self._world, call), call)
        if message.author is not self._world.bot:
            raise ApiError(403, 50005, "Cannot edit a message authored by another user")
        return revise(self._world, message, call.body, call.files)

    async def _delete(self, call):
        message, bot = find_message(visible_channel(self._world, call), call), self._world.bot
        require(message.author is bot or message.channel.permissions(bot).manage_messages)
        await self._world.delete(message)
