"""A stand-in for Discord's gateway and REST API on 127.0.0.1, for tests and benchmarks.

async with Discord() as discord:
    guild = discord.add_guild()
    general, ada = discord.add_channel(guild, "general"), discord.add_member(guild, "ada")
    async with BotProcess(discord, folder, cooldown_seconds=0):
        await discord.say(general, guild.owner, "!learn here")
        print((await discord.next_post(general)).content)
"""

from tests.support.loopback.interactions import Interaction
from tests.support.loopback.model import Channel, Guild, Message, Role, User
from tests.support.loopback.process import BotProcess
from tests.support.loopback.server import Discord
from tests.support.loopback.waiting import until

__all__ = ["BotProcess", "Channel", "Discord", "Guild", "Interaction", "Message", "Role", "User", "until"]
