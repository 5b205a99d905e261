"""A portfolio's forecasts, made on a thread of their own so that a page can watch, stop and resume them."""

from contextlib import closing
from functools import lru_cache
from threading import Event, Thread

from forecasting.analysis import Analysis
from forecasting.analysis.member import KNOWN, Outcome, forecast_member
from forecasting.analysis.parallel import run_all
from forecasting.portfolio.portfolio import Portfolio, RollUp

_SPARE_RESULTS = 100  # kept for settings that the user may return to


class Background:
    def __init__(self) -> None:
        self.paused = False
        self._results: dict[Analysis, Outcome] = {}
        self._queued: set[Analysis] = set()
        self._stop = Event()
        self._latest: RollUp | None = None

    def roll_up(self, analysis: Analysis) -> RollUp:
        """What is finished so far. Unless paused, whatever else the analysis needs is set going."""
        portfolio = _portfolio(analysis)
        self._results |= {job: known for job in portfolio.jobs.values() if (known := KNOWN.get(job)) is not None}
        finished = {job: result for job in portfolio.jobs.values() if (result := self._results.get(job)) is not None}
        waiting = [job for job in portfolio.jobs.values() if job not in finished]
        if self.paused or not waiting or not self._queued.issuperset(waiting):
            self._stop.set()
            self._stop, self._queued = Event(), set() if self.paused else set(waiting)
            for old in [job for job in list(self._results) if job not in finished][:-_SPARE_RESULTS]:
                del self._results[old]
            if self._queued:
                Thread(target=self._work, args=(waiting, self._stop), daemon=True).start()
        if (
            self._latest is None
            or self._latest.portfolio is not portfolio
            or len(self._latest.results) != len(finished)
        ):
            self._latest = RollUp(portfolio, finished)
        return self._latest

    def _work(self, jobs: list[Analysis], stop: Event) -> None:
        with closing(run_all(forecast_member, jobs)) as results:
            for job, result in zip(jobs, results, strict=False):
                self._results[job] = KNOWN[job] = result
                if stop.is_set():
                    return


_portfolio = lru_cache(maxsize=4)(Portfolio)
