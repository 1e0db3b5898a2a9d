"""`python -m tests.process.dying STEP COMMAND…` runs a subcommand and kills it at that step of SQLite's work.

With a step of 0 it survives, and prints how many steps there were.
"""

import atexit
import os
import signal
import sqlite3
import sys
from itertools import count

from bot.cli import main

if __name__ == "__main__":
    fatal, steps, connect = int(sys.argv.pop(1)), count(1), sqlite3.connect

    def step():
        if next(steps) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)

    def doomed_connect(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_progress_handler(step, 1000)
        return db

    sqlite3.connect = doomed_connect
    atexit.register(lambda: print(next(steps) - 1))
    main()
