"""Answers one interaction in time, and to the right eyes.

Discord wants a first response within three seconds. Deferring buys time but fixes who will see the
next message, so it is put off for as long as is safe.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import discord
from discord.http import handle_message_parameters
from discord.webhook.async_ import async_context

from bot.client.output.posts import Post

DEFER_AFTER_SECONDS = 1.5
_QUICK_UPLOAD_BYTES = 200_000  # more might not arrive within the three seconds


class Responder:
    """Sends an interaction's answers in order, and defers it if the first is slow."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self.user = interaction.user
        self.shows_who_asked = interaction.type is discord.InteractionType.application_command
        self._interaction = interaction
        self._turn = asyncio.Lock()
        self._thinking = self._thinking_in_public = False  # a deferral's placeholder is showing

    @asynccontextmanager
    async def deferring_if_slow(self, privately: bool) -> AsyncIterator[None]:
        timer = asyncio.create_task(self._defer_later(privately))
        try:
            yield
        finally:
            timer.cancel()

    async def send(self, post: Post, private: bool) -> int | None:
        """Send the first answer or a further one, and return its message's ID."""
        response, followup = self._interaction.response, self._interaction.followup
        if sum(map(len, post.files.values())) > _QUICK_UPLOAD_BYTES:
            await self._defer(private)
        async with self._turn:
            if not response.is_done():
                return (await response.send_message(ephemeral=private, **post.arguments())).message_id
            if self._thinking:
                if private and self._thinking_in_public:
                    await self._fill_in(Post("I have answered privately."))
                elif post.tts:  # an edit is never read aloud
                    await self._fill_in(Post("Reading it aloud:"))
                else:
                    return await self._fill_in(post)
            return int((await followup.send(ephemeral=private, wait=True, **post.arguments())).id)

    async def edit(self, message_id: int, **changes: Any) -> None:
        """Edit an answer, even in a channel that the bot cannot see. Discord allows it for 15 minutes."""
        await self._interaction.followup.edit_message(message_id, **changes)

    async def dismiss(self) -> None:
        """End an interaction whose answer has been posted by other means."""
        async with self._turn:
            if self._thinking_in_public:
                await self._interaction.delete_original_response()
                return
        await self.send(Post("Posted."), private=True)

    async def _fill_in(self, post: Post) -> int:
        """Edit the deferral's placeholder. discord.py's `edit_original_response` cannot stop links unfurling."""
        interaction, arguments = self._interaction, post.arguments()
        del arguments["tts"]
        flags = discord.MessageFlags(suppress_embeds=arguments.pop("suppress_embeds"))
        with handle_message_parameters(flags=flags, **arguments) as edit:
            message = await async_context.get().edit_original_interaction_response(
                interaction.application_id,
                interaction.token,
                session=interaction._session,
                payload=edit.payload,
                multipart=edit.multipart,
                files=edit.files,
            )
        self._thinking = self._thinking_in_public = False
        return int(message["id"])

    async def _defer_later(self, privately: bool) -> None:
        await asyncio.sleep(DEFER_AFTER_SECONDS)
        await self._defer(privately)

    async def _defer(self, privately: bool) -> None:
        async with self._turn:
            if not self._interaction.response.is_done():
                with suppress(discord.HTTPException):  # the answer will meet the same fault, and report it
                    await self._interaction.response.defer(ephemeral=privately, thinking=True)
                    self._thinking, self._thinking_in_public = True, not privately
