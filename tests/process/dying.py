"""`python -m tests.process.dying STEP COMMAND…` runs a subcommand and kills it at that step of SQLite's work.

With a step of 0 it survives, and prints how many steps there were. STEP_SIZE is a step in instructions.
"""

import atexit
import os
import signal
import sqlite3
import sys
from functools import partial
from itertools import count

import sqlcipher3

from bot.cli import main

if __name__ == "__main__":
    fatal, steps = int(sys.argv.pop(1)), count(1)

    def step():
        if next(steps) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)

    def doomed_connect(connect, *arguments, **options):
        db = connect(*arguments, **options)
        db.set_progress_handler(step, int(os.environ.get("STEP_SIZE", "1000")))
        return db

    for driver in (sqlite3, sqlcipher3):
        driver.connect = partial(doomed_connect, driver.connect)
    atexit.register(lambda: print(next(steps) - 1))
    main()
