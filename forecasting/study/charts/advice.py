import numpy as np

from forecasting.models import METHODS
from forecasting.models.advisor.model import Advice
from forecasting.presenting.chart import Chart
from forecasting.presenting.colours import BLUE, GREY, colour_of, tint
from forecasting.study.sentences.advice import feature_ranks


def path(advice: Advice) -> Chart:
    chart = Chart("The probabilities from group to method")
    hidden = {"visible": False, "fixedrange": True}
    panel = chart.panel("Group, then method", hidden | {"range": [-0.05, 3.3]}, hidden | {"range": [8.6, -0.6]})
    table = advice.probabilities

    def branch(
        start: tuple[float, float], end: tuple[float, float], chance: float, words: str, colour: str, where: str
    ) -> None:
        along = np.linspace(0, 1, 20)
        x, y = start[0] + (end[0] - start[0]) * along, start[1] + (end[1] - start[1]) * (3 - 2 * along) * along**2
        panel.line(x, y, tint(colour, 0.55), width=1 + 22 * chance, hoverinfo="skip")
        panel.dots(
            [end[0]],
            [end[1]],
            colour,
            size=12,
            mode="markers+text",
            text=[f" {words} {chance:.0%}"],
            textposition=where,
            hoverinfo="skip",
            cliponaxis=False,
        )

    for group, rows in table.groupby("group", sort=False):
        fork = 0.9, float(rows.index[1])
        branch(
            (0, 4),
            fork,
            rows.probability.sum(),
            str(group).capitalize().replace(" ", "<br>"),
            BLUE if advice.pick.name in set(rows.method) else GREY,
            "bottom center" if fork[1] > 4 else "top center",
        )
        for height, method, chance in rows[["method", "probability"]].itertuples():
            title = f"<b>{METHODS[method].title}</b>" if method == advice.pick.name else METHODS[method].title
            branch(fork, (1.9, height), chance, title, colour_of(method), "middle right")
    return chart


def features(advice: Advice) -> Chart:
    chart, ranks = Chart("This series' features against the training series"), feature_ranks(advice)
    x = {
        "title": "Training series below it",
        "range": [-4, 104],
        "ticksuffix": "%",
        "hoverformat": ".0f",
    }
    panel = chart.panel("This series' features", x, {"type": "category", "autorange": "reversed"})
    panel.dots(ranks.to_numpy(), list(ranks.index), BLUE, size=11)
    return chart
