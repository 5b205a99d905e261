"""The process in which a parser runs. It watches its own memory and time, in the same way on every system.

A parser yields plain values. If it yields a text, that is its reason for refusing the file.
"""

import marshal
import os
import runpy
import sys
import time
from threading import Thread

import psutil

OUT_OF_MEMORY, OUT_OF_TIME = 71, 72  # exit statuses
_WATCH_SECONDS = 0.02


def _watch(most_bytes: int, most_seconds: float) -> None:
    """End the process at its limit of memory or time. The parsers' libraries let this thread run meanwhile."""
    process, deadline = psutil.Process(), time.monotonic() + most_seconds
    while process.memory_info().rss <= most_bytes:
        if time.monotonic() > deadline:
            os._exit(OUT_OF_TIME)
        time.sleep(_WATCH_SECONDS)
    os._exit(OUT_OF_MEMORY)


def main() -> None:
    most_bytes, most_seconds, content, arguments = marshal.loads(sys.stdin.buffer.read())
    Thread(target=_watch, args=(most_bytes, most_seconds), daemon=True).start()
    for result in runpy.run_path(sys.argv[1])["parse"](content, *arguments):
        message = marshal.dumps(result)
        sys.stdout.buffer.write(len(message).to_bytes(8) + message)
        sys.stdout.buffer.flush()
    os._exit(0)  # freeing a large document takes time


if __name__ == "__main__":
    main()
