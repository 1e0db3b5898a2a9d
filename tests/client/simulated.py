"""A server on simcord's in-process Discord, with the real client in it."""

import random
from itertools import product

import discord
from simcord.backend.models import Overwrite
from simcord.builders import ChannelHandle, RoleHandle
from simcord.enums import ChannelType, OverwriteType
from simcord.results import to_discord_message

from bot.archive.read import export

_OPENINGS = ("Yesterday", "I think", "Honestly", "Last winter", "My aunt says", "For once")
_MIDDLES = ("was left in the old shed", "is better in the morning", "fell off the back of the van", "was on the list")
_ENDINGS = ("and nobody said a word.", "so we all went home.", "but the rain kept falling.", "before the bell rang.")


def sentences(topic, count=24):
    """Distinct sentences on a topic, with enough in common to be remixed."""
    made = [f"{a} the {topic} {b} {c}" for a, b, c in product(_OPENINGS, _MIDDLES, _ENDINGS)]
    return random.Random(topic).sample(made, count)


class Answer(list):
    """The messages that the bot posted in one channel, ephemeral ones too."""

    @property
    def text(self):
        return "\n".join(message.content for message in self)

    @property
    def buttons(self):
        return [button["label"] for message in self for row in message.components for button in row["components"]]

    @property
    def is_remix(self):
        return "Remove" in self.buttons

    @property
    def is_private(self):
        return bool(self) and all(message.is_ephemeral for message in self)


class Server:
    """Has #general, a `manager`, and the members `ada` and `bob`. Nothing is learned."""

    def __init__(self, env):
        self.env, self.backend = env, env.backend
        self.guild = env.create_guild()
        self.everyone = self.guild.default_role
        self.general = self.guild.create_text_channel("general")
        self.manager = self.member("mona", self.role("Managers", manage_guild=True))
        self.ada, self.bob = self.member("ada"), self.member("bob")
        self.bot = self.backend.bot_user
        self.mention = f"<@{self.bot.id}>"

    @property
    def archive(self):
        return self.env.bot.registry.archives[self.guild.id]

    async def stored(self):
        return await self.archive.read(lambda db: [message.content for message in export.read_all(db)])

    def role(self, name, **permissions):
        return self.guild.create_role(name, permissions=discord.Permissions(**permissions))

    def member(self, name, *roles):
        return self.guild.add_member(self.env.create_user(name), roles=roles)

    def channel(self, name, only=None, **fields):
        """With `only`, it is visible to that role and the bot alone."""
        channel = self.guild.create_text_channel(name, **fields)
        if only:
            self.restrict(channel, only)
        return channel

    def restrict(self, channel, role):
        for target in (role, self.bot):
            self.overwrite(channel, target, view_channel=True)
        self.overwrite(channel, self.everyone, view_channel=False)

    def overwrite(self, channel, target, **permissions):
        allow, deny = discord.PermissionOverwrite(**permissions).pair()
        kind = OverwriteType.ROLE if isinstance(target, RoleHandle) else OverwriteType.MEMBER
        self.backend.set_overwrite(channel.id, Overwrite(target.id, kind, allow.value, deny.value))

    def thread(self, parent, name, private=False):
        kind = ChannelType.PRIVATE_THREAD if private else ChannelType.PUBLIC_THREAD
        thread = self.backend.create_thread(parent.id, name, self.ada.id, type=kind, broadcast=False)
        thread.thread_members |= dict.fromkeys((self.bot.id, self.manager.id), self.backend.now_iso())
        self.backend.announce_thread_create(thread)
        return ChannelHandle(self.env, self.guild, thread)

    def close_thread(self, thread):
        self.backend.edit_channel(thread.id, {}, thread_metadata={"archived": True})

    def fill(self, channel, author, lines, live=False):
        """Messages of the past, unless `live`."""
        return [self.backend.create_message(channel.id, author.id, line, broadcast=live) for line in lines]

    async def posted(self, action, channel=None):
        """What the bot posts in a channel while an action is awaited and its effects settle."""
        messages = self.backend.messages[(channel or self.general).id]
        before = set(messages)
        await action
        await self.env.settle()
        return Answer(one for key, one in messages.items() if key not in before and one.author_id == self.bot.id)

    async def say(self, member, text, channel=None, **fields):
        return await self.posted(member.send(channel or self.general, text, **fields), channel)

    async def manage(self, text, channel=None):
        return await self.say(self.manager, text, channel)

    async def slash(self, member, command, channel=None, /, **options):
        return await self.posted(member.slash(channel or self.general, command, **options), channel)

    async def press(self, member, answer, label):
        return await self.posted(member.click(self.shown(answer), label=label))

    async def suggestions(self, member, command, parameter, typed, **filled):
        return [
            choice["name"] for choice in await member.autocomplete(self.general, command, parameter, typed, **filled)
        ]

    def shown(self, answer):
        return to_discord_message(self.env, answer[-1])

    def is_showing(self, answer):
        return answer[-1].id in self.backend.messages[answer[-1].channel_id]

    def dms(self, member):
        return Answer(self.backend.messages[self.backend.get_dm_channel(member.id).id].values())

    def close_dms(self):
        self.env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)

    def files(self, answer):
        return {file["filename"]: self.backend.cdn.get(file["url"]) for one in answer for file in one.attachments}


def as_typed(command, values):
    """The line that means the same as a slash command's fields."""
    words = [" ".join([*one.keywords[:1], values[one.name]]) for one in command.parameters if one.name in values]
    return " ".join([command.name, *words, *(f'{name}:"{values[name]}"' for name in command.options if name in values)])
