"""Channel webhooks, and the follow-ups to an interaction, which share their routes."""

import re
from dataclasses import dataclass, field
from uuid import uuid4

from tests.support.loopback import payloads
from tests.support.loopback.model import EPHEMERAL, LOADING, Channel, Message, User, snowflake
from tests.support.loopback.posting import post, revise
from tests.support.loopback.reading import visible_channel
from tests.support.loopback.traffic import ApiError, check_form, found, require


@dataclass(eq=False)
class Webhook:
    channel: Channel
    name: str
    id: int = field(default_factory=snowflake)
    token: str = field(default_factory=lambda: uuid4().hex * 2)
    messages: dict[int, Message] = field(default_factory=dict)


def _checked_name(name):
    check_form(1 <= len(name) <= 80 and not re.search("clyde|discord", name, re.I), "webhook name")
    return name


class Webhooks:
    def __init__(self, world, interactions):
        self._world = world
        self._interactions = interactions.by_token
        self.by_token = {}  # clear it to delete the webhooks behind the bot's back
        self.routes = {
            "GET /channels/{channel}/webhooks": self._list,
            "POST /channels/{channel}/webhooks": self._create,
            "POST /webhooks/{webhook}/{token}": self._execute,
            "GET /webhooks/{webhook}/{token}/messages/{message}": self._get,
            "PATCH /webhooks/{webhook}/{token}/messages/{message}": self._edit,
            "DELETE /webhooks/{webhook}/{token}/messages/{message}": self._delete,
        }

    async def _list(self, call):
        channel = visible_channel(self._world, call)
        require(channel.permissions(self._world.bot).manage_webhooks)
        return [self._payload(hook) for hook in self.by_token.values() if hook.channel is channel]

    async def _create(self, call):
        if len(await self._list(call)) >= 15:
            raise ApiError(400, 30007, "Maximum number of webhooks reached (15)")
        hook = Webhook(visible_channel(self._world, call), _checked_name(call.body["name"]))
        self.by_token[hook.token] = hook
        return self._payload(hook)

    async def _execute(self, call):
        world, sender = self._world, self._sender(call)
        if not isinstance(sender, Webhook):
            return self._follow_up(sender, call)
        channel = found(world.channels.get(call.number("thread_id", sender.channel.id)), 10003, "Channel")
        check_form(sender.channel in (channel, channel.parent), "the thread is in another channel")
        author = User(_checked_name(call.body.get("username", sender.name)), bot=True, id=sender.id)
        message = Message(channel, author, extra={"webhook_id": str(sender.id)})
        sender.messages[message.id] = message
        payload = post(world, message, call.body, call.files)
        return payload if call.query.get("wait", "").lower() in ("1", "true") else None

    def _follow_up(self, interaction, call):
        message = interaction.original
        # The first follow-up to a deferral fills in its placeholder.
        if message.flags & LOADING and not message.deleted:
            payload = revise(self._world, message, call.body, call.files)
        else:
            message = interaction.new_message(self._world.bot, call.body.get("flags", 0) & EPHEMERAL)
            payload = post(self._world, message, call.body, call.files)
        interaction.unread.put_nowait(message)
        return payload

    async def _get(self, call):
        return payloads.message(self._message(call), self._world.users)

    async def _edit(self, call):
        message = self._message(call)
        payload = revise(self._world, message, call.body, call.files)
        if interaction := self._interactions.get(call.params["token"]):
            interaction.unread.put_nowait(message)
        return payload

    async def _delete(self, call):
        await self._world.delete(self._message(call))

    def _sender(self, call):
        token = call.params["token"]
        interaction = self._interactions.get(token)
        answered = interaction and interaction.callback
        return found(interaction if answered else self.by_token.get(token), 10015, "Webhook")

    def _message(self, call):
        sender, which = self._sender(call), call.params["message"]
        message = sender.original if which == "@original" else sender.messages.get(int(which))
        return found(None if message and message.deleted else message, 10008, "Message")

    def _payload(self, hook):
        bot = self._world.bot
        identity = {"id": str(hook.id), "type": 1, "name": hook.name, "token": hook.token}
        creator = {"user": payloads.user(bot), "application_id": str(bot.id)}
        return payloads.location(hook.channel) | identity | creator
