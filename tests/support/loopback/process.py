"""The bot as a separate process, pointed at the stand-in."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from tests.support.loopback.waiting import PATIENCE, until

ROOT = Path(__file__).parents[3]


class BotProcess:
    """`async with` starts it, waits until it has identified, and stops it. It can be started again.

    Each setting becomes a RAMBLEBOT_* variable. A `token` of "" leaves DISCORD_TOKEN unset.
    """

    def __init__(self, discord, data_dir, *, token=None, arguments=("-m", "bot", "run"), **settings):
        self._discord = discord
        self._arguments = arguments
        self._folder = Path(data_dir).absolute()
        settings |= {"data_dir": self._folder, "api_url": discord.api_url, "gateway_url": discord.gateway_url}
        inherited = os.environ.items()
        self._environment = {
            **{name: value for name, value in inherited if not name.startswith(("RAMBLEBOT_", "DISCORD_"))},
            **{f"RAMBLEBOT_{name.upper()}": str(value) for name, value in settings.items()},
            "PYTHONPATH": str(ROOT),
            "PYTHONUNBUFFERED": "1",
        }
        if token != "":
            self._environment["DISCORD_TOKEN"] = token or discord.token
        self._output = bytearray()

    @property
    def output(self):
        """Standard output and error so far, over all starts."""
        return self._output.decode(errors="replace")

    async def launch(self):
        """Start without waiting, for a bot that is expected to fail."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.process = await asyncio.create_subprocess_exec(
            sys.executable,
            *self._arguments,
            env=self._environment,
            cwd=self._folder,  # away from any config.toml in the checkout
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self._reader = asyncio.create_task(self._collect())

    async def start(self, shards=1, timeout=PATIENCE * 2):
        """Start, and wait until this many shards have identified."""
        sessions = self._discord.gateway.sessions
        earlier = set(sessions)
        await self.launch()
        with suppress(TimeoutError):
            await until(lambda: len(sessions.keys() - earlier) >= shards or self._reader.done(), timeout)
        if len(sessions.keys() - earlier) < shards:
            await self.stop(signal.SIGKILL)
            raise AssertionError(f"The bot did not connect:\n{self.output}")

    async def wait(self, timeout=PATIENCE):
        """The exit code. A bot that overstays is killed, and that is an error."""
        try:
            await asyncio.wait_for(asyncio.shield(self._reader), timeout)
        except TimeoutError:
            self.process.kill()
            await self._reader
            raise AssertionError(f"The bot did not exit:\n{self.output}") from None
        return self.process.returncode

    async def stop(self, how=signal.SIGTERM):
        with suppress(ProcessLookupError):
            self.process.send_signal(how)
        return await self.wait()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, kind, error, traceback):
        await self.stop()
        if error:
            error.add_note(f"The bot's output:\n{self.output}")

    async def _collect(self):
        while chunk := await self.process.stdout.read(1 << 16):
            self._output += chunk
        await self.process.wait()
