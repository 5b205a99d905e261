from functools import reduce
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError


class Frozen(BaseModel):
    """Validated settings that are immutable, hashable and serialisable."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, ignored_types=(cached_property,))

    def __init__(self, **fields: Any) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            first = error.errors()[0]
            setting = ".".join(map(str, first["loc"]))
            message = first.get("ctx", {}).get("error")  # from one of our validators, which says it all
            raise InputError(str(message) if message else f"{type(self).__name__} {setting}: {first['msg']}.") from None

    @property
    def fields(self) -> dict[str, Any]:
        """Give the settings by name. Iterating over a model would give its cached properties too."""
        return {name: getattr(self, name) for name in type(self).model_fields}

    def replace(self, **changes: Any) -> Self:
        return type(self)(**(self.fields | changes))

    def at(self, path: str) -> Any:
        """Give a setting at any depth by its path, such as "network.seed"."""
        return reduce(getattr, path.split("."), self)

    def with_setting(self, path: str, value: Any) -> Self:
        name, _, rest = path.partition(".")
        return self.replace(**{name: getattr(self, name).with_setting(rest, value) if rest else value})
