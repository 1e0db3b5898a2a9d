"""Gets a reply to the right eyes: in the channel, by DM, or as the answer to an interaction."""

import logging
from contextlib import suppress
from dataclasses import replace

import discord

from bot.client.persona import Personas
from bot.client.posts import Composer, Post
from bot.client.responder import Responder
from bot.client.scene import ChannelScene
from bot.commands.reply import Reply, Visibility
from bot.errors import Refusal
from bot.text.display import shown_name

_AUTOMOD_BLOCKED = (200000, 200001)

log = logging.getLogger(__name__)


class Delivery:
    def __init__(self) -> None:
        self.composer = Composer()
        self._personas = Personas()

    async def answer_message(self, scene: ChannelScene, message: discord.Message, reply: Reply, command: str) -> None:
        author = message.author
        if reply.aside:
            sent = await self._dm(author, Reply(reply.aside))
            reply = replace(
                reply,
                note="I have sent you more by DM." if sent else f"Use `/{command}` for more, privately.",
            )
        if reply.visibility is Visibility.PRIVATE:
            sent = await self._dm(author, reply)
            reply = Reply(
                "I have sent it to you by DM." if sent else f"I can't DM you. Use `/{command}` to get it privately."
            )
        try:
            await self.post(scene, reply, author.id, _asked_by(scene, author), message)
        except Refusal as problem:
            log.warning("Could not reply in channel %d: %s", scene.place.id, problem)
            await self._dm(author, Reply(f"I could not answer you in <#{scene.place.id}>. {problem}"))

    async def answer_interaction(self, scene: ChannelScene, responder: Responder, reply: Reply) -> None:
        user = responder.user
        posts = await self.composer.posts(_audible(scene, reply), user.id, _asked_by(scene, user))
        if await self._as_persona(scene, reply, posts):
            await responder.dismiss()
            return
        for post in posts:
            _remember(scene, reply, await responder.send(post, private=reply.visibility is not Visibility.PUBLIC))
        if reply.aside:
            for post in await self.composer.posts(Reply(reply.aside), user.id, ""):
                await responder.send(post, private=True)

    async def post(
        self,
        scene: ChannelScene,
        reply: Reply,
        asker_id: int,
        credit: str,
        replying_to: discord.Message | None = None,
    ) -> None:
        """In the channel. A Refusal says why that was not possible."""
        channel = scene.channel
        if scene.place.bot_cannot_post or not isinstance(channel, discord.abc.Messageable):
            raise Refusal(f"I need {' and '.join(scene.place.bot_cannot_post) or 'a text channel'} there.")
        posts = await self.composer.posts(_audible(scene, reply), asker_id, credit, scene.bot_may.attach_files)
        if await self._as_persona(scene, reply, posts):
            return
        # Replying needs Read Message History, and the command may have been deleted by now.
        reference = (
            replying_to.to_reference(fail_if_not_exists=False) if replying_to and not scene.place.bot_lacks else None
        )
        try:
            for post in posts:
                sent = await channel.send(reference=reference, **post.arguments())  # type: ignore[arg-type]
                _remember(scene, reply, sent.id)
                reference = None
        except discord.HTTPException as error:
            if error.code in _AUTOMOD_BLOCKED:
                raise Refusal("The server's AutoMod blocked my message.") from None
            raise Refusal(f"Discord refused my message (HTTP {error.status}, code {error.code}).") from None

    async def _as_persona(self, scene: ChannelScene, reply: Reply, posts: list[Post]) -> bool:
        if not reply.persona or len(posts) > 1:
            return False
        message_id = await self._personas.post(scene, reply.subjects[0], posts[0])
        _remember(scene, reply, message_id)
        return message_id is not None

    async def _dm(self, user: discord.User | discord.Member, reply: Reply) -> bool:
        with suppress(discord.HTTPException):
            for post in await self.composer.posts(reply, user.id, ""):
                await user.send(**post.arguments())
            return True
        return False


def _audible(scene: ChannelScene, reply: Reply) -> Reply:
    """Discord ignores `tts` from a bot that lacks the permission, without saying so."""
    if not reply.tts or scene.bot_may.send_tts_messages:
        return reply
    return replace(reply, tts=False, note=f"{reply.note} To read it aloud I need Send Text-to-Speech Messages.".strip())


def _asked_by(scene: ChannelScene, user: discord.abc.User) -> str:
    return f"asked by {shown_name(user.name, scene.station.archive.settings.blocklist)}"


def _remember(scene: ChannelScene, reply: Reply, message_id: int | None) -> None:
    if message_id and reply.trace:
        scene.station.server.memory.posted_traces[message_id] = reply.trace
