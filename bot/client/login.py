"""Points discord.py at the configured hosts, and words its failures to connect."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import aiohttp
import discord
import yarl

from bot.config import Config
from bot.errors import RamblebotError, SetupError

REQUEST_FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)

_UNREACHABLE = "Cannot reach Discord: check the network, api_url and gateway_url."
_WRONG_TOKEN = "Discord refused DISCORD_TOKEN: copy a new one from the developer portal, under Bot, Reset Token."
_NO_INTENT = "Switch on Message Content Intent on the Bot page of Discord's developer portal, then start again."
_FATAL_CLOSES = {
    4004: _WRONG_TOKEN,
    4010: "Discord refused the shard: check shard_count and shard_ids.",
    4011: "The bot is in too many servers for its shards: raise shard_count.",
    4012: "Discord no longer serves this version of its API: upgrade ramblebot.",
    4013: "Discord refused the bot's intents: upgrade ramblebot.",
    4014: _NO_INTENT,
}


class Application(NamedTuple):
    name: str
    public: bool  # anyone may add it to a server
    reviewed: bool  # Discord has approved its message content intent
    members: int  # summed over its servers, so a person may count twice


def point_at(config: Config) -> None:
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # the bot has no voice
    logging.getLogger("discord.shard").addFilter(_shorten_to_one_sentence)
    if config.api_url:
        discord.http.Route.BASE = config.api_url.rstrip("/")
    if config.gateway_url:
        discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(config.gateway_url)


def _shorten_to_one_sentence(record: logging.LogRecord) -> bool:
    """discord.py keeps trying a gateway that is out of reach, and logs a traceback each time."""
    if record.exc_info:
        record.msg, record.args, record.exc_info = _UNREACHABLE, (), None
    return True


async def log_in(client: discord.Client, token: str) -> None:
    if not (token.isascii() and token.isprintable()):  # it could not be sent as a header
        raise SetupError(_WRONG_TOKEN)
    await client.login(token)


@contextmanager
def explained() -> Iterator[None]:
    """Turn discord.py's failures to connect into errors that name the remedy."""
    try:
        yield
    except discord.LoginFailure:
        raise SetupError(_WRONG_TOKEN) from None
    except discord.PrivilegedIntentsRequired:
        raise SetupError(_NO_INTENT) from None
    except discord.ConnectionClosed as closed:
        if closed.code in _FATAL_CLOSES:
            raise SetupError(_FATAL_CLOSES[closed.code]) from None
        raise RamblebotError(f"Discord closed the connection (code {closed.code}): start again.") from None
    except discord.HTTPException as error:
        raise RamblebotError(f"Discord answered HTTP {error.status}: check api_url, or try later.") from None
    except (aiohttp.ClientError, OSError):
        raise RamblebotError(_UNREACHABLE) from None


async def check_application(config: Config, token: str) -> Application:
    """Fetch the application, if its token works and it may read messages. It uses no gateway login."""
    point_at(config)
    with explained():
        async with discord.Client(intents=discord.Intents.none()) as client:
            await log_in(client, token)
            flags = client.application_flags
            if not (flags.gateway_message_content or flags.gateway_message_content_limited):
                raise SetupError(_NO_INTENT)
            members = sum([guild.approximate_member_count or 0 async for guild in client.fetch_guilds(limit=None)])
            public = bool(client.application and client.application.bot_public)
            return Application(str(client.user), public, flags.gateway_message_content, members)
