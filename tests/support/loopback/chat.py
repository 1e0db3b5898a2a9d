"""Messages: what people say, edit and delete, whether or not the bot is on, and what the bot posts."""

import asyncio
from datetime import UTC, datetime, timedelta

from tests.support.loopback import payloads
from tests.support.loopback.model import LOADING, Message, snowflake
from tests.support.loopback.waiting import PATIENCE
from tests.support.loopback.world import World


class Chat(World):
    def __init__(self, token, content_intent):
        super().__init__(token, content_intent)
        self.posts = []  # all that the bot has posted, ephemeral replies and webhook posts too
        self._awaited = {}  # by message ID, the future of the bot's reply

    async def say(self, channel, user, text, *, reply_to=None, at=None, **raw_fields):
        """With `at`, the message is put in the past, and there is no event."""
        fields = {"id": int(raw_fields.pop("id", 0)) or snowflake(at), "reply_to": reply_to}
        message = Message(channel, user, text, extra=raw_fields, **fields)
        if at:
            channel.history.keep(message)
        else:
            self.publish(message)
            await self.gateway.breathe()
        return message

    async def edit(self, message, text):
        message.content, message.edited_at = text, datetime.now(UTC)
        self.publish(message, "MESSAGE_UPDATE")
        await self.gateway.breathe()

    async def delete(self, *messages):
        """Several messages, all of one channel, go as a bulk delete."""
        channel, ids = messages[0].channel, [str(message.id) for message in messages]
        for message in messages:
            message.deleted = True
            channel.history.remove(message.id)
        if len(ids) > 1:
            self._emit(channel, "MESSAGE_DELETE_BULK", payloads.location(channel) | {"ids": ids})
        elif not messages[0].ephemeral:
            self._emit(channel, "MESSAGE_DELETE", payloads.location(channel) | {"id": ids[0]})
        await self.gateway.breathe()

    def fill(self, channel, count, make, spacing=timedelta(seconds=10)):
        """Give a channel `count` past messages. `make(n)` returns the same (user, text) whenever asked."""
        first = snowflake(datetime.now(UTC) - spacing * count)
        step = spacing // timedelta(milliseconds=1) << 22
        ids = range(first, first + step * count, step)
        channel.history.generate(ids, lambda position, id: Message(channel, *make(position), id=id))

    async def next_post(self, channel, timeout=PATIENCE):
        """The bot's oldest post here that has not been taken yet. Its later edits show in the result."""
        return await asyncio.wait_for(channel.unread_posts.get(), timeout)

    async def ask(self, channel, user, text):
        await self.say(channel, user, text)
        return await self.next_post(channel)

    async def reply_to(self, channel, user, text, timeout=PATIENCE):
        """Like `ask`, for when several commands are under way. The reply stays among the unread posts."""
        message = Message(channel, user, text)
        reply = self._awaited[message.id] = asyncio.get_running_loop().create_future()
        self.publish(message)
        return await asyncio.wait_for(reply, timeout)

    def publish(self, message, event="MESSAGE_CREATE"):
        channel = message.channel
        if message.ephemeral:
            return
        if channel.archived_at and event == "MESSAGE_CREATE":
            self.edit_channel(channel, archived_at=None)
        channel.history.keep(message)
        self._emit(channel, event, payloads.message(message, self.users, live=True))

    def record_post(self, message):
        """Note a post of the bot's, unless it is still the placeholder of a deferred reply."""
        if not message.flags & LOADING:
            self.posts.append(message)
            if message.reply_to and (reply := self._awaited.pop(message.reply_to.id, None)) and not reply.done():
                reply.set_result(message)
            # The first ramble follows a backfill by chance, so it is only in `posts`.
            if not (message.ephemeral or "My first ramble" in message.content):
                message.channel.unread_posts.put_nowait(message)

    def _emit(self, channel, event, data):
        if channel.permissions(self.bot).view_channel:
            self.gateway.emit(channel.guild, event, data, "guild_messages" if channel.guild else "dm_messages")
