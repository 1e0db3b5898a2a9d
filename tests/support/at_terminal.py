"""Someone at the terminal, for tests of commands and of the engine."""

from itertools import count

from bot.archive.importing import import_messages
from bot.commands.catalogue import COMMANDS
from bot.framework.dispatch import dispatch
from bot.framework.request import GuildState
from bot.records import Message
from bot.terminal import Terminal


class Operator:
    def __init__(self, archive):
        self.archive = archive
        self.terminal = Terminal(GuildState(archive, COMMANDS))
        self._numbers = count(1)

    async def add(self, *texts, author="ada", channel="general", **fields):
        """Import texts, a second apart."""
        numbered = zip(texts, self._numbers, strict=False)
        common = {"author": author, "channel": channel}
        messages = [
            Message(**{"content": text, "id": str(n), "sent_at": 1_700_000_000_000 + 1000 * n, **common, **fields})
            for text, n in numbered
        ]
        return await import_messages(self.archive, messages, "test")

    async def say(self, line):
        return await self.terminal.say(line)

    async def press(self, button):
        return await dispatch(self.terminal._build_request(button.invocation), COMMANDS)

    async def ask(self, line):
        """The text of a reply that has to succeed."""
        reply = await self.say(line)
        assert reply.ok, reply.text
        return reply.text

    async def refused(self, line):
        reply = await self.say(line)
        assert not reply.ok, reply.text
        return reply.text

    async def many(self, line, times=20):
        return [await self.ask(f"{line} seed:{seed}") for seed in range(times)]
