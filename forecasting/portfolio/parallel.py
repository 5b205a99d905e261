"""Runs one job over many analyses, on this machine's cores or on a Dask cluster."""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack
from functools import cache
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed, parallel_config
from threadpoolctl import ThreadpoolController

from forecasting.analysis import Analysis
from forecasting.errors import InputError

Result = TypeVar("Result")
_SERIES_WORTH_A_WORKER = 12  # starting one takes as long as forecasting about this many
_thread_pools = cache(ThreadpoolController)


def _attempt(job: Callable[[Analysis], Result], analysis: Analysis) -> Result | InputError:
    try:
        with _thread_pools().limit(limits=1):  # threaded sums round differently, and results must not depend on them
            return job(analysis)
    except InputError as error:
        return error
    except Exception as error:  # one series must never stop the rest
        return InputError(f"It failed unexpectedly ({type(error).__name__}: {error}).")


def run_all(
    job: Callable[[Analysis], Result],
    analyses: Sequence[Analysis],
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[Result | InputError, None, None]:
    """Yields each result, or its error, in order and as soon as it is ready. Closing the generator stops the work."""
    with ExitStack() as stack:
        if scheduler:
            _connect(scheduler, stack)
        workers = jobs or (-1 if scheduler else max(1, min(cpu_count(), len(analyses) // _SERIES_WORTH_A_WORKER)))
        yield from Parallel(workers, return_as="generator")(delayed(_attempt)(job, analysis) for analysis in analyses)


def _connect(scheduler: str, stack: ExitStack) -> None:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask. Install it with: pip install ".[dask]"') from None
    try:
        stack.enter_context(Client(scheduler, timeout=10))
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`.") from None
    stack.enter_context(parallel_config(backend="dask"))
