"""Prepares the periods that a reader of a review may turn to next, since each needs forecasts of its own."""

from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from threading import Event, Thread

from forecasting.core.errors import InputError
from forecasting.review.review import Review

_MOST_SOURCES = 100  # with more, the time and memory are not spent on a guess


class Ahead:
    """Prepares some reviews on a thread of its own, from when it is made until it is stopped."""

    def __init__(self, reviews: Sequence[Review]) -> None:
        self._stop = Event()
        wanted = [review for review in reviews if len(review.sources) <= _MOST_SOURCES]
        self.thread = Thread(target=self._prepare, args=(wanted,), daemon=True)
        self.thread.start()

    def stop(self) -> None:
        """Leave the cores to other work. The forecasts that are done are kept."""
        self._stop.set()

    def _prepare(self, reviews: Sequence[Review]) -> None:
        with suppress(CancelledError, InputError):  # the page gives the error if that period is chosen
            for review in reviews:
                review.prepare(self._go_on)

    def _go_on(self, done: int, count: int) -> None:
        if self._stop.is_set():
            raise CancelledError
