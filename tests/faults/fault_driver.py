"""`python fault_driver.py FAULT WORDS...` runs a ppdm command with one fault arranged.

FAULT is `kill:MODULE:FUNCTION:N`, `stall:MODULE:FUNCTION:KIND`, `disk:BYTES` or `none`.
"""

import hashlib
import os
import resource
import signal
import sys
from importlib import import_module
from itertools import count
from threading import Timer

from ppdm_sql.cli import main


def kill_at_call(module, function, number):
    real, calls = getattr(import_module(module), function), count(1)

    def dying(*arguments, **options):
        if next(calls) == int(number):
            os.kill(os.getpid(), signal.SIGKILL)
        return real(*arguments, **options)

    setattr(import_module(module), function, dying)


def stall(module, function, kind):
    def stalling(candidate, *_):
        # The signal is to arrive once the work is under way.
        Timer(0.3, print, ["stalled"], {"flush": True}).start()
        if kind == "query":
            endless = "SELECT sum(hash(range)) FROM range(1000000000000000)"
            candidate.draft.local.connection.execute(endless).fetchall()
        # Like a solver, this is native code that never looks for signals.
        hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)

    setattr(import_module(module), function, stalling)


def limit_files(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(size), int(size)))


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    fault, *details = sys.argv.pop(1).split(":")
    {"kill": kill_at_call, "stall": stall, "disk": limit_files, "none": str}[fault](*details)
    main()
