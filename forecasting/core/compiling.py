"""How the numerical kernels are compiled."""

from collections.abc import Callable
from typing import Any

from numba import njit

# Loops over plain indices compile several times faster than array expressions. Unsigned indices spare the test
# for a negative index, which would stop the inner loops from being vectorised.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract", "reassoc"}, "no_cfunc_wrapper": True}
inner = njit(**_OPTIONS)


def compiled(function: Callable[..., Any]) -> Any:
    try:
        return njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # Numba has nowhere to write its cache, so each process compiles for itself
        return njit(nogil=True, **_OPTIONS)(function)
