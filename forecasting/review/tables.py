"""A review and its finish as tables: at full precision, and as people read them."""

from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.analysis.estimate import TOTAL
from forecasting.budget.sheet import share
from forecasting.presenting.columns import column_title, in_unit
from forecasting.presenting.parts import Wide
from forecasting.presenting.readable import written
from forecasting.review.finish import Finish
from forecasting.review.pace import Pace
from forecasting.review.review import EXPECTED, Review, ReviewLine
from forecasting.review.rows import ReviewRow
from forecasting.series.periods import label, labels
from forecasting.series.units import Unit, magnitude

_HEADINGS = {
    "variance": "Difference",
    "variance_on_budget": "Against budget",
    "variance_on_last_year": "Against last year",
    "growth_percent": "Against last year",
    "budget_chance_percent": "Chance",
}


class Board(NamedTuple):
    """Figures with a line for each row. A column goes by its group and its name."""

    rows: list[ReviewRow]
    figures: pd.DataFrame
    unit: Unit

    def writer(self, name: str) -> Callable[[float | str], str]:
        """Make a column's formatter. All amounts have one format, in which a usual row has four figures."""
        usual = self.figures.iloc[:, :2].select_dtypes(float).abs().max(axis=1).median()
        size, letter = magnitude(usual / 10)
        places = 0 if usual >= 1000 * size else 1 if usual >= 100 * size else 2

        def write(value: float | str) -> str:
            if isinstance(value, str) or np.isnan(value):
                return value if isinstance(value, str) else ""
            if name.endswith("_percent"):
                return written(value, name, self.unit)
            rounded = round(value / size, places)
            sign = "-" if rounded < 0 else "+" if rounded and name.startswith("variance") else ""
            return f"{sign}{self.unit.prefix}{abs(rounded):,.{places}f}{letter}{self.unit.suffix}"

        return write

    def heading(self, name: str) -> str:
        return _HEADINGS.get(name) or column_title(name)

    @property
    def totals(self) -> list[int]:
        return [position for position, row in enumerate(self.rows) if len(row.sources) > 1]

    def wide(self, title: str = "", left_out: Container[ReviewRow] = ()) -> Wide:
        cells = [[row.title for row in self.rows]]
        cells += [list(map(self.writer(name), column)) for (_, name), column in self.figures.items()]
        headings = [group if group and name == "finish" else self.heading(name) for group, name in self.figures]
        shown = [position for position, row in enumerate(self.rows) if row not in left_out]
        strong = np.flatnonzero(np.isin(shown, self.totals)).tolist()
        return Wide(title, pd.DataFrame(cells, ["", *headings]).T.iloc[shown], strong)


def shown_lines(review: Review) -> list[ReviewLine]:
    """List the lines but those with nothing on either side, as when a casino closed years ago."""
    *parts, whole = review.lines
    return [*(line for line in parts if line.win or np.nansum(np.hstack([*line.variances.values()]))), whole]


def against(review: Review, base: str) -> pd.DataFrame:
    """Tabulate each row against a base, leaving out the parts of a difference that no row has."""
    rows = []
    for line in shown_lines(review):
        split = line.split(base)
        win = line.win if np.isnan(split.actual) else split.actual
        rows.append((line.row.title, win, split.base, sum(split.effects), *split.effects, review.verdict(line)))
    parts = ["variance_from_volume", "variance_from_hold", "variance_other"]
    name = base.lower().replace(" ", "_")
    table = pd.DataFrame(rows, columns=["source", "actual", name, "variance", *parts, "verdict"])
    table.insert(4, "variance_percent", 100 * share(table.variance.to_numpy(), table[name].abs().to_numpy()))
    if not table[parts[:2]].any(axis=None):
        table = table.drop(columns=parts)
    elif not table.variance_other.any():
        table = table.drop(columns="variance_other")
    if base == EXPECTED and "variance_from_hold" in table:
        table.insert(2, "at_normal_hold", table.actual - table.variance_from_hold)
    return in_unit(table if base == EXPECTED else table.drop(columns="verdict"), review.unit)


def review_board(review: Review, base: str) -> Board:
    figures = against(review, base).drop(columns=["source", "unit", "variance_percent"]).dropna(axis=1, how="all")
    figures = figures.rename(columns={"actual": review.unit.measure})
    return Board([line.row for line in shown_lines(review)], pd.concat({"": figures}, axis=1), review.unit)


def by_source(review: Review) -> pd.DataFrame:
    """Tabulate each source and the total as the command prints them, in the file's scale."""
    unit, rows = review.analysis.market.unit_of(review.scope), []
    named = [(line.row.sources[0].name, line) for line in shown_lines(review) if len(line.row.sources) == 1]
    for name, line in [*named, (TOTAL, review.lines[-1])]:
        split = line.split(EXPECTED)
        effects = split.effects[:2] if line.has_volume or split.has_volume else (np.nan, np.nan)
        amounts = np.array([line.win, split.base, *effects, split.other]) / unit.scale
        rows.append((name, *labels(review.periods[[0, -1]]), *amounts[:-1], review.verdict(line), amounts[-1]))
    columns = ["series", "from", "to", "actual", "expected", "volume_effect", "hold_effect", "verdict", "other_effect"]
    return in_unit(pd.DataFrame(rows, columns=columns), unit)


def finish_table(finishes: Sequence[Finish], unit: Unit) -> pd.DataFrame:
    table = pd.DataFrame(
        [(finish.row.title, *finish[1:]) for finish in finishes], columns=["source", *Finish._fields[1:]]
    )
    return in_unit(table.dropna(axis=1, how="all"), unit)


def finish_board(finishes: Sequence[Finish], unit: Unit) -> Board:
    """Return each span's finish against its budget or, if no row has one, against last year."""
    rows = {row: position for position, row in enumerate(dict.fromkeys(finish.row for finish in finishes))}
    table = pd.DataFrame(finishes, [rows[finish.row] for finish in finishes]).eval(
        "variance_on_budget = finish - budget"
    )
    groups = {}
    for span, block in table.groupby("span", sort=False):
        compared = ["variance_on_budget", "budget_chance_percent"] if block.budget.notna().any() else ["growth_percent"]
        groups[span] = block[["finish", *compared]].dropna(axis=1, how="all")
    return Board(list(rows), pd.concat(groups, axis=1).sort_index(), unit)


def spans_board(finishes: Sequence[Finish], unit: Unit) -> Board:
    """Tabulate one row's month, quarter and year in full."""
    figures = finish_table(finishes, unit).drop(columns=["source", "span", "unit"])
    return Board(
        [ReviewRow(finish.span, finish.row.subject, ()) for finish in finishes], pd.concat({"": figures}, axis=1), unit
    )


def pace_row(pace: Pace) -> pd.DataFrame:
    row = [label(pace.month), pace.to_date, pace.total, *pace.range_80]
    table = pd.DataFrame([row], columns=["month", "to_date", "total", "lower_80", "upper_80"])
    return in_unit(table, pace.ledger.history.unit)


def days_left(pace: Pace, budget: float | None) -> pd.DataFrame:
    days, left = pace.days[-pace.days_left :], slice(-pace.days_left, None)
    forecast = pace.ledger.head(days[-1].ordinal - pace.ledger.history.end.ordinal).forecast
    columns = {"day": labels(days), "weekday": days.strftime("%A"), "forecast": forecast.point[left]}
    columns |= {side: forecast.bounds[side][left] for side in ("lower_80", "upper_80")}
    if budget is not None:
        columns["needed_for_budget"] = pace.needed(budget)
    return in_unit(pd.DataFrame(columns), pace.ledger.history.unit)
