"""The command line that the benchmarks share.

With --tiny, a benchmark runs on a tiny input. That shows that it still works; the figures mean nothing.
"""

import argparse
import os
import sys
from pathlib import Path

TINY = "--tiny" in sys.argv


def sized(full, tiny):
    return tiny if TINY else full


def few(items, count=2):
    """Give all the items, or the first few in a tiny run."""
    return sized(items, items[:count])


def markets_folder():
    """Give the markets' folder, or end the run as a success if it is not set."""
    if not (folder := os.environ.get("FLOORCAST_MARKETS")):
        print("Skipped: set FLOORCAST_MARKETS to the markets' folder.")
        sys.exit()
    return Path(folder)


def parser(description):
    found = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    found.add_argument("--tiny", action="store_true", help="only check that it runs: the figures mean nothing")
    return found


def chosen(parts, command):
    """The parts that the arguments name, or all of them."""
    by_name = {part.__name__: part for part in parts}
    command.add_argument("parts", nargs="*", help=f"run only these: {', '.join(by_name)}")
    names = command.parse_args().parts
    if unknown := set(names) - set(by_name):
        command.error(f"no part is called {', '.join(sorted(unknown))}; choose from {', '.join(by_name)}")
    return [by_name[name] for name in names or by_name]
