"""Lets a front end watch a long file being read, however deep in a call the reading happens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[float, str], object]  # given the share done, and words for it
_QUIET_PAGES = 10  # a file with no more is read before progress could be seen
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(name: str, done: int, pages: int) -> None:
    if pages > _QUIET_PAGES and (watcher := _watcher.get()):
        watcher(done / pages, f"Reading {name}, page {done} of {pages}")
