"""One series' or total's slice of a projection, as the Forecast page, its exports and its commands show it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.budget.standing import yearly_budgets
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.market.ledger import Ledger
from forecasting.market.totals import Subject
from forecasting.models.assumption import Assumption
from forecasting.models.forecast import Forecast
from forecasting.models.lineup import title_of
from forecasting.projection import Projection, project
from forecasting.projection.assumptions import assumptions
from forecasting.series import Series
from forecasting.series.units import Kind
from forecasting.structural import effects


@dataclass(frozen=True, eq=False)
class Outlook:
    analysis: Analysis
    projection: Projection
    subject: Subject

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        """Return the official forecast of what is in view."""
        return cls(analysis, project(analysis), analysis.subject)

    @cached_property
    def ledger(self) -> Ledger:
        return self.projection.ledger(self.subject)

    @cached_property
    def history(self) -> Series:
        """What the forecast follows, with its statuses and events wherever the series has the same periods."""
        past = self.ledger.history
        market = self.analysis.market
        if past.estimated or any(map(self.projection.unshared.failure_of, market.sources_of(self.subject))):
            return past
        with suppress(InputError):  # quarters and months have a projection together, but are no one series
            if (series := market.series(self.subject).completed).end == past.end:
                return series
        return past

    @cached_property
    def forecast(self) -> Forecast:
        """The forecast over the analysis' horizon."""
        return self.ledger.head(self.analysis.horizon_of(self.subject)).forecast

    @cached_property
    def budgets(self) -> dict[int, float]:
        return yearly_budgets(self.analysis, self.subject)

    def assumptions(self, measure: Kind | None = None) -> list[Assumption]:
        return assumptions(self.analysis, self.projection, self.subject, measure)

    def parts(self) -> pd.DataFrame:
        """Return the level and what each other part adds to it, in the actuals and the forecast."""
        table = effects.parts(self.history, self.ledger.point, plain=not self.analysis.tuning.adjust)
        return table.iloc[: len(self.history) + len(self.forecast.point)]

    @property
    def description(self) -> str:
        """How it is forecast, in a few words."""
        analysis, market, subject = self.analysis, self.analysis.market, self.subject
        sources, measure, method = market.sources_of(subject), market.measure_of(subject), title_of(analysis.method)
        if (whole := analysis.forecast_whole) and set(sources) <= set(market.sources_of(whole)):
            if market.aliases(subject, [whole]):
                return f"{method} for the total as one series, shared among its {len(sources):,} sources"
            return f"Its share of {method}'s forecast of {market.title_of(whole)}"
        if sources[0].measure != measure and measure in ("tax", "hold"):
            return "The tax on the forecast of win" if measure == "tax" else "The forecast of win over that of volume"
        if market.is_total(subject):
            return f"{method} for each of {len(sources):,} sources, added up"
        return self.projection.unshared.forecasts[str(subject)].fit.description

    @property
    def measures(self) -> list[Kind]:
        """The measures that it can be shown in, its own first. Win may first need a hold, and tax a law."""
        market = self.analysis.market
        native, sources = market.measure_of(self.subject), market.sources_of(self.subject)
        if sources[0].measure not in ("volume", "win") or all(source.name in market.ended for source in sources):
            return [native]
        measures: list[Kind] = [native, "volume", "win", "tax"]
        if not all(source.has_volume for source in sources):
            del measures[1]
        return list(dict.fromkeys(measures))

    def planned_measure(self) -> tuple[Kind, str]:
        """Return the plan's measure or, if that cannot be worked out, the subject's own and the reason."""
        wanted, native = self.analysis.plan.measure, self.measures[0]
        if wanted in ("series", native):
            return native, ""
        measure: Kind = wanted
        try:
            self.projection.baseline.ledger(self.subject, measure)
        except InputError as error:
            return native, f"These figures are not {measure}. {error}"
        return measure, ""
