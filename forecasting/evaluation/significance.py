import numpy as np

from forecasting.core.arrays import Floats
from forecasting.core.lazy import special


def diebold_mariano(differences: Floats, overlap: int) -> float:
    """The two-sided p-value that two methods' losses differ on average, when `overlap` forecasts share each period.

    With Harvey, Leybourne and Newbold's small-sample correction. It is NaN where there are too few cutoffs to tell.
    """
    count = len(differences)
    if count <= overlap + 1 or not differences.any():
        return np.nan
    centred = differences - differences.mean()
    covariances = np.array([centred[lag:] @ centred[: count - lag] for lag in range(overlap)]) / count
    # Over so few cutoffs the sum can come out too small, or negative: never trust it below independence.
    variance = (covariances[0] + 2 * max(covariances[1:].sum(), 0)) / count
    correction = (count + 1 - 2 * overlap + overlap * (overlap - 1) / count) / count
    return (
        float(2 * special.stdtr(count - 1, -abs(differences.mean()) * np.sqrt(correction / variance)))
        if variance
        else 0.0
    )
