"""Does the same work for many series, on this machine's cores or on a Dask cluster."""

import logging
import os
import traceback
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import Protocol, TypeVar

from joblib import Parallel, cpu_count, delayed, effective_n_jobs, parallel_config

from forecasting.core.batch import one_thread, start_worker
from forecasting.core.errors import InputError

warnings.filterwarnings("ignore", r"\d+ tasks ", module="joblib")  # it remarks on a run that was stopped on purpose


class _Named(Protocol):
    @property
    def name(self) -> str: ...


Task = TypeVar("Task", bound=_Named)
Result = TypeVar("Result")
_WORTH_PROCESSES = 30  # series; fewer are done before the processes have started
_CLUSTER_SECONDS = 10  # to wait for a scheduler, and then for its first worker
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Bug:
    """An unexpected error as text, since a traceback does not survive the journey from another process."""

    summary: str
    traceback: str


def _attempt(work: Callable[[Task], Result], task: Task) -> Result | InputError | _Bug:
    try:
        with one_thread():
            return work(task)
    except InputError as error:
        return error
    except Exception as error:  # one series must never stop the rest
        return _Bug(f"{type(error).__name__}: {error}", traceback.format_exc())


def run_all(
    work: Callable[[Task], Result],
    tasks: Sequence[Task],
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[Result | InputError, None, None]:
    """Yield each result, or its error, in order and as soon as it is ready. Closing the generator stops the work."""
    with ExitStack() as stack:
        if scheduler:
            _connect(scheduler, stack)
        stack.enter_context(one_thread())
        attempt = partial(_attempt, work)
        if scheduler or (len(tasks) > 1 and (jobs or len(tasks) >= _WORTH_PROCESSES)):
            results = stack.enter_context(_in_processes(attempt, tasks, jobs))
        elif len(tasks) > 1:
            # The kernels run on threads in parallel. Python waits for these on exit; joblib's could abort it.
            threads = ThreadPoolExecutor(min(2, cpu_count()))
            stack.callback(threads.shutdown, wait=False, cancel_futures=True)
            results = threads.map(attempt, tasks)
        else:
            results = map(attempt, tasks)
        for task, result in zip(tasks, results, strict=True):
            if isinstance(result, _Bug):
                _log.error("%r failed unexpectedly.\n%s", task.name, result.traceback)
                result = InputError(f"It failed unexpectedly ({result.summary}).")
            yield result


@contextmanager
def _in_processes(
    attempt: Callable[[Task], Result], tasks: Sequence[Task], jobs: int | None
) -> Iterator[Iterator[Result]]:
    """Give the results. A run that is stopped finishes what it has handed out, or joblib would kill the workers.

    Other visitors' runs share those workers.
    """
    stopped = Event()
    run = Parallel(jobs or -1, return_as="generator", initializer=start_worker, initargs=(os.getpid(),))
    with closing(run(delayed(attempt)(task) for task in tasks if not stopped.is_set())) as results:
        try:
            yield results
        except GeneratorExit:
            stopped.set()
            list(results)
            raise


def _connect(scheduler: str, stack: ExitStack) -> None:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask. Install it with: pip install ".[dask]"') from None
    try:
        stack.enter_context(Client(scheduler, timeout=_CLUSTER_SECONDS))
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`.") from None
    stack.enter_context(parallel_config(backend="dask", wait_for_workers_timeout=_CLUSTER_SECONDS))
    try:
        effective_n_jobs()  # waits for a worker, and prompts an adaptive cluster to start one
    except TimeoutError:
        raise InputError(f"The Dask scheduler has no workers. Start one with `dask worker {scheduler}`.") from None
