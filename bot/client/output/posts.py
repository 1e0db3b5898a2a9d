"""Lays a reply out as messages that fit Discord."""

import asyncio
import io
import secrets
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import discord
from cachetools import LRUCache

from bot.client.output.again import encode_again
from bot.client.output.openings import make_openings_plain
from bot.client.output.removers import encode_remove_button
from bot.framework.arguments.parsing import Invocation
from bot.framework.reply import Button, Reply, Visibility
from bot.text.display import defuse_mentions
from bot.text.splitting import split_text

MESSAGE_CHARS = 2000
_MOST_MESSAGES = 3
_LONGEST_LABEL = 80
_REMEMBERED = "memory:"  # starts the ID of a button that only this process knows
SOURCES_BUTTON_ID = "sources"


class Origin(NamedTuple):
    """Who asked for a reply, and how."""

    user_id: int
    credit: str = ""  # shown under a remix, where nothing else shows who asked
    message_id: int | None = None  # of the message that gave the command
    asked: bool = True  # or else the bot spoke unprompted, and `credit` says why


class Pressable(NamedTuple):
    """What a button does, and for whom."""

    invocation: Invocation
    only_for: int | None


@dataclass
class Post:
    """One message to send."""

    content: str
    files: dict[str, bytes] = field(default_factory=dict)
    buttons: list[discord.ui.Button[Any]] = field(default_factory=list)
    tts: bool = False

    def arguments(self) -> dict[str, Any]:
        """Give the arguments for any of discord.py's ways to send. None of them can ping or unfurl a link."""
        arguments: dict[str, Any] = {
            "content": self.content,
            "tts": self.tts,
            "allowed_mentions": discord.AllowedMentions.none(),
            "suppress_embeds": True,
        }
        if self.files:
            arguments["files"] = [discord.File(io.BytesIO(data), name) for name, data in self.files.items()]
        if self.buttons:
            view = arguments["view"] = discord.ui.View(timeout=None)
            for button in self.buttons:
                view.add_item(button)
            view.stop()  # presses are routed by their ID, so discord.py need not keep the view
        return arguments


class PostBuilder:
    """Builds posts, and remembers what their buttons do."""

    def __init__(self) -> None:
        self.pressable: LRUCache[str, Pressable] = LRUCache(5000)

    def has_expired(self, custom_id: str) -> bool:
        return custom_id.startswith(_REMEMBERED) and custom_id not in self.pressable

    async def posts(self, reply: Reply, origin: Origin, may_attach: bool = True) -> list[Post]:
        """Lay a reply out."""
        is_public_remix = reply.remixed and reply.visibility is not Visibility.PRIVATE
        small_print = "\n".join(f"-# {line}" for line in (reply.note, origin.credit if is_public_remix else "") if line)
        room = MESSAGE_CHARS - len(defuse_mentions(reply.label + small_print)) - 2
        pieces = _split_into_pieces(reply, room)
        rendered = {file.name: await asyncio.to_thread(file.render) for file in reply.files if may_attach}
        files = {name: data for name, data in rendered.items() if data}
        if len(pieces) > _MOST_MESSAGES and may_attach:
            pieces, files = pieces[:1], files | {"in-full.txt": reply.text.encode()}
        if reply.files and not may_attach:
            pieces.append("I need Attach Files here to add the picture.")
        # Each message has the label and the button, since each can be seen or linked to alone.
        posts = [
            Post(
                "\n".join(filter(None, (defuse_mentions(reply.label), piece, defuse_mentions(small_print)))),
                buttons=[_build_remove_button(reply, origin.user_id)] if is_public_remix else [],
                tts=reply.tts,
            )
            for piece in pieces
        ]
        own = [self._build_button(button, origin) for button in reply.buttons]
        posts[-1].buttons[:0] = own or self._build_remix_buttons(reply, origin)
        # The size limit is for a whole request, so further files go on their own.
        first, *rest = [{name: data} for name, data in files.items()] or [{}]
        posts[-1].files = first
        return posts + [Post("", one) for one in rest]

    def _build_remix_buttons(self, reply: Reply, origin: Origin) -> list[discord.ui.Button[Any]]:
        buttons: list[discord.ui.Button[Any]] = []
        if reply.again:
            buttons.append(self._build_button(Button("Again", reply.again, lasting=True), origin))
        if reply.has_sources:
            buttons.append(discord.ui.Button(label="Sources", custom_id=SOURCES_BUTTON_ID))
        return buttons

    def _build_button(self, button: Button, origin: Origin) -> discord.ui.Button[Any]:
        custom_id = encode_again(button.invocation, origin.message_id) if button.lasting else None
        if custom_id is None:
            custom_id = _REMEMBERED + secrets.token_urlsafe(12)
            self.pressable[custom_id] = Pressable(button.invocation, origin.user_id if button.asker_only else None)
        style = discord.ButtonStyle.danger if button.asker_only else discord.ButtonStyle.primary
        return discord.ui.Button(label=button.label[:_LONGEST_LABEL], custom_id=custom_id, style=style)


def _split_into_pieces(reply: Reply, room: int) -> list[str]:
    if not reply.remixed:
        return _split(reply.text, room)
    # A cut makes a new opening, and plain openings are a little longer, so the pieces are made to fit afterwards.
    margin = 0
    while True:
        pieces = [make_openings_plain(piece) for piece in _split(reply.text, room - margin)]
        if (excess := max(map(len, pieces)) - room) <= 0:
            return pieces
        margin += max(excess // 2, 1)


def _split(text: str, room: int) -> list[str]:
    text = defuse_mentions(text)
    return [text] if len(text) <= room else split_text(text, room, whole_lines=True) or [""]


def _build_remove_button(reply: Reply, asker_id: int) -> discord.ui.Button[Any]:
    """Build the button for the asker, the subjects and everyone whose words are used."""
    authors = reply.read_set.author_ids if reply.read_set else []
    ids = dict.fromkeys([asker_id, *(person.id for person in reply.subjects if person.id), *authors])
    return discord.ui.Button(label="Remove", custom_id=encode_remove_button(ids))
