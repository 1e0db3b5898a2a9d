"""An ordinary discord.py client for checking the stand-in. As a program, it echoes what people say."""

import os

import discord
import yarl


class PlainClient(discord.AutoShardedClient):
    def __init__(self, api_url, gateway_url, patch=setattr, **options):
        patch(discord.http.Route, "BASE", api_url)
        patch(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(gateway_url))
        intents = discord.Intents.default() | discord.Intents(message_content=True)
        super().__init__(intents=intents, guild_ready_timeout=0.05, **options)
        self.tree = discord.app_commands.CommandTree(self)
        self.heard = []

    async def before_identify_hook(self, shard_id, *, initial=False):
        """Skips the five seconds between logins that the real gateway needs."""

    async def on_message(self, message):
        self.heard.append(message)


if __name__ == "__main__":
    client = PlainClient(os.environ["RAMBLEBOT_API_URL"], os.environ["RAMBLEBOT_GATEWAY_URL"])

    @client.event
    async def on_message(message):
        if not message.author.bot:
            await message.channel.send(os.environ["RAMBLEBOT_PREFIX"] + message.content)

    client.run(os.environ["DISCORD_TOKEN"])
