"""Answers one interaction in time, and to the right eyes.

Discord wants a first response within three seconds. Deferring buys time but fixes who will see the
next message, so it is put off for as long as is safe.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import discord

from bot.client.posts import Post

DEFER_AFTER_SECONDS = 1.5


class Responder:
    def __init__(self, interaction: discord.Interaction) -> None:
        self.user = interaction.user
        self._interaction = interaction
        self._turn = asyncio.Lock()
        self._thinking_in_public = False

    @asynccontextmanager
    async def deferring_if_slow(self, privately: bool) -> AsyncIterator[None]:
        timer = asyncio.create_task(self._defer_later(privately))
        try:
            yield
        finally:
            timer.cancel()

    async def send(self, post: Post, private: bool) -> int | None:
        """The first answer or a further one, and its message's ID."""
        response, followup = self._interaction.response, self._interaction.followup
        async with self._turn:
            if not response.is_done():
                return (await response.send_message(ephemeral=private, **post.arguments())).message_id
            if self._thinking_in_public and private:
                await self._interaction.edit_original_response(content="I have answered privately.")
            self._thinking_in_public = False
            return int((await followup.send(ephemeral=private, wait=True, **post.arguments())).id)

    async def dismiss(self) -> None:
        """The answer has been posted by other means."""
        async with self._turn:
            if self._thinking_in_public:
                await self._interaction.delete_original_response()
                return
        await self.send(Post("Posted."), private=True)

    async def _defer_later(self, privately: bool) -> None:
        await asyncio.sleep(DEFER_AFTER_SECONDS)
        async with self._turn:
            if not self._interaction.response.is_done():
                self._thinking_in_public = not privately
                with suppress(discord.HTTPException):  # the answer will meet the same fault, and report it
                    await self._interaction.response.defer(ephemeral=privately, thinking=True)
