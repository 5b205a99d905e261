"""What the process remembers: one list of caches, one bound on their memory, and one way to clear them.

Keys hash by their whole content, so two visitors share a result only if their inputs are identical.
"""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

Result = TypeVar("Result")
_MOST_GROWTH = 0.25  # of the machine's memory, by which the process may grow before its caches are cleared
_caches: list[Any] = []
_size_when_cleared = 0


def remembered(count: int) -> Callable[[Callable[..., Result]], "functools._lru_cache_wrapper[Result]"]:
    """Decorate a module's function so that it keeps its last `count` results."""

    def decorate(function: Callable[..., Result]) -> "functools._lru_cache_wrapper[Result]":
        _caches.append(cached := functools.lru_cache(count)(function))
        return cached

    return decorate


def clear_caches() -> None:
    for cached in _caches:
        cached.cache_clear()


def keep_within_memory() -> None:
    """Clear the caches if the process has grown too much. Its size is no guide, as Python keeps what it frees."""
    import psutil  # here, as no command needs it to start

    global _size_when_cleared
    process = psutil.Process()
    if process.memory_info().rss - _size_when_cleared > _MOST_GROWTH * psutil.virtual_memory().total:
        clear_caches()
        _size_when_cleared = process.memory_info().rss


class _Unlocked(functools.cached_property[Any]):  # noqa: TID251
    """A cached property with no lock. Python 3.11's has one for all instances, on which visitors can deadlock."""

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        if instance is None:
            return self
        known = vars(instance)
        return known[self.attrname] if self.attrname in known else known.setdefault(self.attrname, self.func(instance))


if TYPE_CHECKING:
    from functools import cached_property as cached_property  # noqa: TID251
else:
    cached_property = _Unlocked
