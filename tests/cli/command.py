"""The `ramblebot` command, run in this process, and files for it to import."""

import gc
import io
import json
import os
import signal
import sys
import threading
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from bot.cli import main

ADA, GENERAL, SNOWFLAKE = 700000000000000001, 800000000000000001, 900000000000000001


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


def attempt(*arguments, stdin=b"", **settings):
    """Each setting becomes a RAMBLEBOT_* variable. The data folder is ./data."""
    variables = {f"RAMBLEBOT_{name.upper()}": str(value) for name, value in ({"data_dir": "data"} | settings).items()}
    source, out, err = (io.TextIOWrapper(io.BytesIO(data), "utf-8", write_through=True) for data in (stdin, b"", b""))
    mask, interval, thresholds = os.umask(0o022), sys.getswitchinterval(), gc.get_threshold()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    argv = ["ramblebot", *map(str, arguments)]
    try:
        with patch.dict(os.environ, variables), patch.multiple(sys, argv=argv, stdin=source, stdout=out, stderr=err):
            main()
    except SystemExit as end:
        return Outcome(end.code or 0, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
    finally:
        for number, handler in handlers.items():
            if threading.current_thread() is threading.main_thread():
                signal.signal(number, handler)
        os.umask(mask)
        sys.setswitchinterval(interval)
        gc.set_threshold(*thresholds)


def run(*arguments, **options):
    """The output of a command that has to succeed."""
    outcome = attempt(*arguments, **options)
    assert outcome.code == 0, outcome
    return outcome.out


def refused(*arguments, code=1, **options):
    outcome = attempt(*arguments, **options)
    assert outcome.code == code, outcome
    return outcome.err


def imported(*arguments, **options):
    return json.loads(run("import", "--json", *arguments, **options))


def exported(*arguments, **options):
    return [json.loads(line) for line in run("export", *arguments, **options).split("\n")[:-1]]


def contents(*arguments, **options):
    return [row["content"] for row in exported(*arguments, **options)]


def row(number, content, author="ada", **fields):
    usual = {"id": str(number), "channel": "general", "author": author, "timestamp": "2024-01-15T10:30:00Z"}
    return usual | {"content": content} | fields


def jsonl(name, *rows):
    Path(name).write_text("".join(json.dumps(one) + "\n" for one in rows))
    return name


def bytes_in(folder):
    return b"".join(path.read_bytes() for path in sorted(Path(folder).iterdir()))
