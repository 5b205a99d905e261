"""The saved value: a forecast's inputs, what is in view, the plan and the records. Pages edit it."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, InstanceOf, model_validator

from forecasting.analysis.estimate import Adopted
from forecasting.analysis.inputs import Inputs
from forecasting.analysis.methods import model_of
from forecasting.analysis.plan import Plan
from forecasting.analysis.records import Batch, Upload
from forecasting.analysis.settings import Horizon, PortfolioSettings, Rivals
from forecasting.core.caching import cached_property
from forecasting.market.totals import Subject, subject_of
from forecasting.models import DEFAULT_METHOD
from forecasting.models.rolling import usual_horizon
from forecasting.series import Series
from forecasting.series.context import Context
from forecasting.series.dataset import Dataset


def _one_subject(given: Any) -> Any:
    return subject_of(given) if isinstance(given, list | tuple) else given


class Analysis(Inputs):
    selection: Annotated[Subject | None, BeforeValidator(_one_subject)] = None  # several names are a picked total
    own_horizon: Horizon | None = Field(None, title="horizon")  # also given as `horizon`; None goes by the frequency
    backtest_horizon: Horizon | None = None
    rivals: Rivals = Rivals()
    portfolio: PortfolioSettings = PortfolioSettings()
    plan: Plan = Plan()
    uploads: tuple[Upload, ...] = ()  # joined in turn, they give the dataset
    base: InstanceOf[Dataset] | None = None  # what the first upload was joined to, such as a sample
    issued: tuple[Batch, ...] = ()
    adopted: Adopted = ()

    @model_validator(mode="before")
    @classmethod
    def _horizon_is_own(cls, given: dict[str, Any]) -> dict[str, Any]:
        rest = {name: value for name, value in given.items() if name != "horizon"}
        return rest | {"own_horizon": given["horizon"]} if "horizon" in given else given

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs(**{name: value for name, value in self if name in Inputs.model_fields})

    def replace(self, **changes: Any) -> Self:
        """Change settings. `tuning` is the one in force, and a model chosen with a total in view is that total's."""
        if "tuning" in changes:
            changes["study" if self.study else "own_tuning"] = changes.pop("tuning")
        new = super().replace(**changes)
        if "chosen_on" in changes or model_of(new.tuning, new.method) == model_of(self.tuning, self.method):
            return new
        return new.replace(chosen_on=new.subject if new.is_total and new.method != DEFAULT_METHOD else None)

    def with_plan(self, **changes: Any) -> Self:
        return self.replace(plan=self.plan.replace(**changes))

    @cached_property
    def subject(self) -> Subject:
        """The series or total in view. A choice outlives a reading option or a key that hides it."""
        if self.selection is not None and self.market.has(self.selection):
            return self.selection
        return self.market.default

    @property
    def name(self) -> str:
        return self.market.title_of(self.subject)

    @property
    def is_total(self) -> bool:
        return self.market.is_total(self.subject)

    @property
    def series(self) -> Series:
        return self.market.series(self.subject)

    @property
    def horizon(self) -> int:
        return self.horizon_of(self.subject)

    def horizon_of(self, subject: Subject) -> int:
        return self.own_horizon or usual_horizon(self.market.lead(subject))

    @property
    def typed_periods(self) -> set[str]:
        """The labels of the periods in view whose value was typed, for the subject or for one of its parts."""
        subjects = {self.subject, *self.market.names_in(self.subject)}
        return {period for subject in subjects for period, _ in self.edits_of(subject).values}

    def alone(self, subject: Subject) -> "Analysis":
        """Cut the analysis down to one series and the study's settings, so that it can be sent to a worker."""
        series = self.market.series(subject)
        kept = ("own_tuning", "study", "method", "rivals", "own_horizon", "backtest_horizon")
        dataset = Dataset((series,), context=Context(series.market, series.volume))
        return Analysis(dataset=dataset, **{name: value for name, value in self if name in kept})
