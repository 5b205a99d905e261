from numbers import Integral


class InputError(ValueError):
    """Something that the user can mend. The message names the cause and the remedy."""


def whole_number(value: object, subject: str) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise InputError(f"{subject} must be a whole number, such as 12, not {value!r}.")
    return int(value)
