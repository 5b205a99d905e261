"""A portfolio's forecasts and records, made on a thread of their own so that a page can watch, stop and resume them."""

from contextlib import closing
from threading import Event, Thread

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.market.forecasts import Job, SeriesForecast
from forecasting.market.parallel import run_all
from forecasting.portfolio.portfolio import Portfolio
from forecasting.portfolio.record import Record, forecast_and_record

_SPARE_RESULTS = 100  # kept for settings that the user may return to


class Background:
    def __init__(self) -> None:
        self.paused = False
        self._results: dict[Job, tuple[SeriesForecast, Record] | InputError] = {}
        self._queued: set[Job] = set()
        self._stop = Event()
        self._jobs: tuple[Portfolio, list[Job]] | None = None
        self._latest: tuple[int, Portfolio] | None = None

    def portfolio(self, analysis: Analysis) -> Portfolio:
        """Give the portfolio as far as it is finished and, unless paused, start whatever else it needs."""
        if self._jobs is None or self._jobs[0].analysis != analysis:
            self._jobs, self._latest = ((new := Portfolio.of(analysis)), list(new.jobs())), None
        portfolio, jobs = self._jobs
        finished = {job: result for job in jobs if (result := self._results.get(job)) is not None}
        waiting = [job for job in jobs if job not in finished]
        if self.paused or not waiting or not self._queued.issuperset(waiting):
            self._stop.set()
            self._stop, self._queued = Event(), set() if self.paused else set(waiting)
            for old in [job for job in list(self._results) if job not in finished][:-_SPARE_RESULTS]:
                del self._results[old]
            if self._queued:
                Thread(target=self._work, args=(waiting, self._stop), daemon=True).start()
        if self._latest is None or self._latest[0] != len(finished):
            self._latest = len(finished), portfolio.with_results(finished)
        return self._latest[1]

    def _work(self, jobs: list[Job], stop: Event) -> None:
        with closing(run_all(forecast_and_record, jobs)) as results:
            for job, result in zip(jobs, results, strict=False):
                self._results[job] = result
                if stop.is_set():
                    return
