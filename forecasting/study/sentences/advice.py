"""Advice in a form to show: features against the training series, the groups' probabilities, and the record."""

import numpy as np
import pandas as pd

from forecasting.models.advisor.model import Advice
from forecasting.models.advisor.networks import shipped


def feature_ranks(advice: Advice) -> pd.Series:
    """Return the percentage of training series that lie below this one; ties count half."""

    def rank(value: float, quantiles: np.ndarray) -> float:
        shares, value = np.linspace(0, 100, len(quantiles)), round(value, 4)
        return shares[quantiles == value].mean() if value in quantiles else float(np.interp(value, quantiles, shares))

    population = shipped().population.items()
    return pd.Series(
        {
            name: rank(value, np.array(quantiles))
            for (name, quantiles), value in zip(population, advice.features, strict=False)
        }
    )


def advice_finding(advice: Advice) -> str:
    table = advice.probabilities.set_index("method")
    group, chance = table.loc[advice.pick.name]
    return (
        f"The advisor picks {advice.pick.title} ({chance:.0%}), "
        f"from the {group} group ({table.probability[table.group == group].sum():.0%})."
    )


def record_sentence() -> str:
    record = shipped().record
    return (
        f"On {record.series:,} M3 series that it never saw, "
        f"its pick was the best of the nine {record.hit_rate:.0%} of the time. "
        f"Mean MASE was {record.pick:.2f} for the pick and {record.blend:.2f} for its blend, "
        f"against {record.best_single:.2f} for always using the best single method."
    )
