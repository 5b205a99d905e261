"""Runs a parser in a process of its own, so that a file which exhausts memory or time takes nothing else with it.

The other modules here are run as scripts. They import nothing of Floorcast, so that they start at once.
"""

import marshal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from forecasting.core.errors import InputError
from forecasting.reading import limits
from forecasting.reading.formats.confined.child import OUT_OF_MEMORY, OUT_OF_TIME

_FOLDER = Path(__file__).parent


def parsed(parser: str, name: str, content: bytes, *arguments: int) -> Iterator[Any]:
    """Return what `parse(content, *arguments)` yields in the named module, as it comes."""
    command = [sys.executable, "-P", str(_FOLDER / "child.py"), str(_FOLDER / f"{parser}.py")]
    request = marshal.dumps((limits.MAX_PARSER_BYTES, limits.MAX_PARSER_SECONDS, content, arguments))
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        assert child.stdin and child.stdout and child.stderr
        try:
            with suppress(OSError), child.stdin:  # if it has died, its status says why
                child.stdin.write(request)
            while size := int.from_bytes(child.stdout.read(8)):
                if len(message := child.stdout.read(size)) < size:
                    break
                if isinstance(result := marshal.loads(message), str):
                    raise InputError(f"{name} {result}")
                yield result
            status = child.wait()
            # Only if it is needed: a process that the system starts for the child can keep this pipe open.
            complaint = child.stderr.read().decode(errors="replace").strip() if status else ""
        finally:
            child.kill()
    if status in (OUT_OF_MEMORY, OUT_OF_TIME):
        memory, time = f"{limits.MAX_PARSER_BYTES >> 20} MB of memory", f"{limits.MAX_PARSER_SECONDS} seconds"
        needs = memory if status == OUT_OF_MEMORY else time
        raise InputError(f"{name} needs more than the limit of {needs} to read. Save only its tables, or split it.")
    if status:
        cause = complaint.rpartition("\n")[2] or f"status {status}"
        raise InputError(f"{name} stopped the parser ({cause}). It may be damaged: download or save it again.")
