"""This end of the protocol in line-protocol.ts."""

import sys
import threading
import traceback

BOOTSTRAP = sys.argv[1]

_printing = threading.Lock()


def say(*words):
    with _printing:
        print(" ".join(map(str, words)).replace("\n", " "), flush=True)


def serve(driver):
    """Calls the driver's method for each command."""
    for line in sys.stdin:
        command, *args = line.split()
        try:
            getattr(driver, command)(*args)
            say("ok")
        except Exception as error:
            traceback.print_exc()
            say("error", repr(error))


class Member:
    """Calls `poll` on a thread of its own until it is told to leave, then `close`."""

    def __init__(self, poll, close):
        self._leaving = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(poll, close), daemon=True)
        self._thread.start()

    def _run(self, poll, close):
        try:
            while not self._leaving.is_set():
                poll()
            close()
        except Exception as error:
            traceback.print_exc()
            say("failure", repr(error))

    def leave(self):
        self._leaving.set()
        self._thread.join()
