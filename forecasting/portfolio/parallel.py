"""Runs one job over many analyses, on this machine's cores or on a Dask cluster."""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack
from functools import cache
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed, parallel_config
from threadpoolctl import ThreadpoolController

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError

Result = TypeVar("Result")
_WORTH_PROCESSES = 30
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
        stack.enter_context(_thread_pools().limit(limits=1))
        # A few series are not worth starting processes for, and the SARIMA kernel runs on threads in parallel.
        few = not jobs and not scheduler and len(analyses) < _WORTH_PROCESSES
        workers = 1 if len(analyses) == 1 and not scheduler else jobs or (min(2, cpu_count()) if few else -1)
        run = Parallel(workers, return_as="generator", prefer="threads" if few else None)
        yield from run(delayed(_attempt)(job, analysis) for analysis in analyses)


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
