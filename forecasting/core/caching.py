"""`cached_property` without a lock, as Python has it from 3.12 on.

In 3.11 one lock serves every instance, so visitors' threads queue behind each other's fits and can deadlock.
"""

import functools
from typing import TYPE_CHECKING, Any


class _Unlocked(functools.cached_property[Any]):  # noqa: TID251
    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        if instance is None:
            return self
        known = vars(instance)
        return known[self.attrname] if self.attrname in known else known.setdefault(self.attrname, self.func(instance))


if TYPE_CHECKING:
    from functools import cached_property as cached_property  # noqa: TID251
else:
    cached_property = _Unlocked
