"""Gets a reply to the right eyes: in the channel, by DM, or as the answer to an interaction."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from http import HTTPStatus

import discord

from bot.archive.tables.post_sources import PostSources
from bot.client.context import ChannelContext
from bot.client.output.guard import Guard, Outdated
from bot.client.output.live import LivePosts, SentPost
from bot.client.output.persona import Personas
from bot.client.output.posts import Origin, Post, PostBuilder
from bot.client.output.responder import Responder
from bot.errors import Refusal
from bot.framework.reply import Reply, Visibility, refuse
from bot.text.display import format_name

_AUTOMOD_BLOCKED = (200000, 200001)
_MOST_TRIES = 3
_CHANGED = "Something that my answer drew on has just changed, so I have held it back. Ask again."

_Deliver = Callable[[ChannelContext, Reply, Guard], Awaitable[None]]

log = logging.getLogger(__name__)


class Delivery:
    """Sends replies, and makes one afresh if what it drew on has changed before it could leave."""

    def __init__(self) -> None:
        self.post_builder = PostBuilder()
        self.live_posts = LivePosts(self.post_builder)
        self._personas = Personas()

    async def answer_message(
        self, context: ChannelContext, message: discord.Message, reply: Reply, command: str
    ) -> None:
        """Answer a typed command: in its channel, and by DM for whatever is private."""
        author = message.author

        async def deliver(context: ChannelContext, reply: Reply, guard: Guard) -> None:
            # Again can read its command from the message, unless that only said `again`.
            source_id = message.id if reply.again and reply.again.name == command else None
            if reply.aside:
                sent = await self._send_dm(author, Reply(reply.aside), guard)
                reply = replace(
                    reply,
                    note="I have sent you more by DM." if sent else f"Use `/{command}` for more, privately.",
                )
            if reply.visibility is Visibility.PRIVATE:
                sent = await self._send_dm(author, reply, guard)
                failed = (
                    f"I can't DM you{' all of it' if guard.has_sent else ''}. Use `/{command}` to get it privately."
                )
                reply = Reply("I have sent it to you by DM." if sent else failed)
            await self._post(
                context, reply, guard, Origin(author.id, _format_credit(context, author), source_id), message
            )

        try:
            await _deliver_or_explain(context, reply, deliver)
        except Refusal as problem:
            log.warning("Could not reply in channel %d: %s", context.channel_info.id, problem)
            explanation = Reply(f"I could not answer you in <#{context.channel_info.id}>. {problem}")
            await self._send_dm(author, explanation, Guard(context, None))

    async def answer_interaction(
        self, context: ChannelContext, responder: Responder, reply: Reply, message_id: int | None = None
    ) -> None:
        """Answer an interaction. `message_id` is that of a typed command which it repeats."""
        user = responder.user
        origin = Origin(user.id, _format_credit(context, user), message_id)

        async def deliver(context: ChannelContext, reply: Reply, guard: Guard) -> None:
            if await self._as_persona(context, reply, guard, origin):
                await responder.dismiss()
                return
            shown = origin._replace(credit="") if responder.shows_who_asked else origin
            posts = await self.post_builder.posts(_drop_inaudible_tts(context, reply), shown)
            private = reply.visibility is not Visibility.PUBLIC
            for post in posts:
                async with guard.sending():
                    message_id = await responder.send(post, private)
                _remember(context, reply, message_id)
                guard.has_sent = True
            if reply.live and message_id:
                edit = partial(responder.edit, message_id)
                self.live_posts.follow(context, reply.live, SentPost(message_id, edit, shown))
            for post in await self.post_builder.posts(Reply(reply.aside), origin) if reply.aside else ():
                async with guard.sending():
                    await responder.send(post, private=True)

        try:
            await _deliver_or_explain(context, reply, deliver)
        except discord.HTTPException as error:
            log.warning(
                "Could not answer a command in channel %d: %s", context.channel_info.id, _explain_failure(error)
            )
            await responder.send(Post(f"I could not send all of my answer. {_explain_failure(error)}"), private=True)

    async def post(
        self,
        context: ChannelContext,
        reply: Reply,
        asker_id: int,
        credit: str,
        replying_to: discord.Message | None = None,
    ) -> None:
        """Post in the channel, unprompted. A Refusal says why that was not possible."""

        async def deliver(context: ChannelContext, reply: Reply, guard: Guard) -> None:
            if context.session.archive.settings.is_quiet:
                raise Refusal("I had been told to be quiet.")
            if not reply.ok:
                raise Outdated
            await self._post(
                context,
                reply,
                guard,
                Origin(asker_id, credit, replying_to.id if replying_to else None, asked=False),
                replying_to,
            )

        if not await _deliver_while_allowed(context, reply, deliver):
            raise Refusal("What it drew on changed while it was being posted.")

    async def _post(
        self,
        context: ChannelContext,
        reply: Reply,
        guard: Guard,
        origin: Origin,
        replying_to: discord.Message | None,
    ) -> None:
        channel = context.channel
        if context.channel_info.bot_cannot_post or not isinstance(channel, discord.abc.Messageable):
            raise Refusal(f"I need {' and '.join(context.channel_info.bot_cannot_post) or 'a text channel'} there.")
        if not context.bot_may.read_message_history:
            origin = origin._replace(message_id=None)
        if await self._as_persona(context, reply, guard, origin):
            return
        # Replying needs Read Message History, and the command may have been deleted by now.
        reference = (
            replying_to.to_reference(fail_if_not_exists=False)
            if replying_to and not context.channel_info.bot_lacks
            else None
        )
        if reference and origin.asked:  # the reference shows who
            origin = origin._replace(credit="")
        posts = await self.post_builder.posts(_drop_inaudible_tts(context, reply), origin, context.bot_may.attach_files)
        try:
            for post in posts:
                async with guard.sending():
                    sent = await channel.send(reference=reference, **post.arguments())  # type: ignore[arg-type]
                _remember(context, reply, sent.id)
                guard.has_sent, reference = True, None
        except discord.HTTPException as error:
            raise Refusal(_explain_failure(error)) from None
        if reply.live:
            edit = channel.get_partial_message(sent.id).edit
            self.live_posts.follow(context, reply.live, SentPost(sent.id, edit, origin))

    async def _as_persona(self, context: ChannelContext, reply: Reply, guard: Guard, origin: Origin) -> bool:
        """Post an imitation, or each turn of one, under its subject's avatar, if that is wanted and possible."""
        if not reply.persona:
            return False
        whole = replace(_drop_inaudible_tts(context, reply), label="")  # the name is its label
        parts = [replace(turn, read_set=whole.read_set, tts=whole.tts) for turn in whole.turns] or [whole]
        parts[-1] = replace(parts[-1], note=whole.note, again=whole.again)
        # Any turn can be seen or linked to alone, so each says who asked.
        laid_out = [await self.post_builder.posts(part, origin) for part in parts]
        if any(len(posts) > 1 for posts in laid_out):
            return False
        for part, (post,) in zip(parts, laid_out, strict=True):
            async with guard.sending():
                message_id = await self._personas.post(context, part.subjects[0], post)
            if message_id is None:
                return False
            _remember(context, part, message_id)
            guard.has_sent = True
        return True

    async def _send_dm(self, user: discord.User | discord.Member, reply: Reply, guard: Guard) -> bool:
        with suppress(discord.HTTPException):
            for post in await self.post_builder.posts(reply, Origin(user.id)):
                async with guard.sending():
                    await user.send(**post.arguments())
                guard.has_sent = True
            return True
        return False


async def _deliver_while_allowed(context: ChannelContext, reply: Reply, deliver: _Deliver) -> bool:
    """Whether a whole reply went out. One that is outdated before its first message is made afresh, if it can be."""
    for tries_left in reversed(range(_MOST_TRIES)):
        guard = Guard(context, reply.read_set)
        with suppress(Outdated):
            await deliver(context, reply, guard)
            return True
        if guard.has_sent or not (reply.remake and tries_left and context.session.is_current):
            break
        context = context.refresh()
        reply = await reply.remake(context)
    return False


async def _deliver_or_explain(context: ChannelContext, reply: Reply, deliver: _Deliver) -> None:
    if not await _deliver_while_allowed(context, reply, deliver):
        await deliver(context, refuse(_CHANGED), Guard(context, None))


def _explain_failure(error: discord.HTTPException) -> str:
    if error.code in _AUTOMOD_BLOCKED:
        return "The server's AutoMod blocked my message."
    if error.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return "Discord refused a file as too large. Tell the bot's operator."
    return f"Discord refused my message (HTTP {error.status}, code {error.code})."


def _drop_inaudible_tts(context: ChannelContext, reply: Reply) -> Reply:
    """Drop `tts`, with a note, where it would not work.

    Discord ignores `tts` from a bot that lacks the permission, without saying so.
    """
    if not reply.tts or context.bot_may.send_tts_messages:
        return reply
    return replace(reply, tts=False, note=f"{reply.note} To read it aloud I need Send Text-to-Speech Messages.".strip())


def _format_credit(context: ChannelContext, user: discord.abc.User) -> str:
    return f"asked by {format_name(user.name, context.session.archive.settings.blocklist)}"


def _remember(context: ChannelContext, reply: Reply, message_id: int | None) -> None:
    if message_id and reply.trace:
        context.session.archive.submit(PostSources(message_id, bool(reply.subjects), reply.trace))
