"""The `ramblebot` command. Each subcommand imports what it needs only when it runs, so `--help` is quick."""

import os
import sys

from bot.cli import backup, chat, critic, demo, doctor, export, importing, poems, run
from bot.cli.common import app
from bot.errors import RamblebotError, SetupError

EXIT_SETUP = 78  # EX_CONFIG: tells a supervisor that a restart cannot help

_SUBCOMMANDS = (
    demo.demo,
    run.run,
    chat.chat,
    poems.poems,
    importing.import_,
    importing.imports,
    export.export,
    backup.backup,
    backup.restore,
    backup.encrypt,
    doctor.doctor,
)
for _subcommand in _SUBCOMMANDS:
    app.command(_subcommand.__name__.removesuffix("_"))(_subcommand)
app.add_typer(critic.critic, name="critic")


def main() -> None:
    """Run the command line, and turn a known failure into one line and an exit code."""
    os.umask(0o077)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads cost start-up time and memory
    sys.setswitchinterval(0.001)  # lets the event loop and SQLite in sooner while a thread tokenises
    try:
        app(prog_name="ramblebot")
    except RamblebotError as error:
        from bot.text.display import printable

        print(printable(str(error)), file=sys.stderr)
        sys.exit(EXIT_SETUP if isinstance(error, SetupError) else 1)
