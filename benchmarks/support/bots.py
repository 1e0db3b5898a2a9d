"""Run ramblebot on one history twice over: without the critic, and with it."""

import shutil
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from benchmarks.support import memory
from benchmarks.support.corpus import write_messages
from benchmarks.support.errors import BenchmarkError
from benchmarks.support.histories import History
from benchmarks.support.report import print_progress
from benchmarks.support.terminal import Chat, import_history, open_chat
from benchmarks.support.workspace import make_temporary_folder

WITHOUT_CRITIC, WITH_CRITIC = "ramblebot, no critic", "ramblebot, critic"


@contextmanager
def open_bots(history: History, options: Namespace) -> Iterator[dict[str, Chat]]:
    """Yield the warmed-up chats by name. Each has a new archive, since the bot remembers what it said lately."""
    print_progress(history.name)
    with make_temporary_folder(options.scratch) as folder, ExitStack() as chats:
        write_messages(folder / "history.jsonl", history.messages)
        import_history(folder / "history.jsonl", folder / "plain")
        shutil.copytree(folder / "plain", folder / "judged")
        bots = {WITHOUT_CRITIC: chats.enter_context(open_chat(folder / "plain"))}
        if options.critic_dir:
            bots[WITH_CRITIC] = chats.enter_context(open_chat(folder / "judged", critic_dir=options.critic_dir))
        for bot in bots.values():
            bot.ask("!ramble")
        # The bot carries on without a critic that it cannot load, which would mislabel every figure.
        if options.critic_dir and not memory.has_mapped(bots[WITH_CRITIC].pid, options.critic_dir):
            raise BenchmarkError(f"the bot did not load the critic in {options.critic_dir}: see `ramblebot doctor`")
        yield bots
