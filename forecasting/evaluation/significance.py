import numpy as np

from forecasting.core.arrays import Floats
from forecasting.core.lazy import special


def diebold_mariano(differences: Floats, overlap: int) -> float:
    """Return the two-sided p-value that two methods' losses differ, when `overlap` forecasts share each period.

    As in Harvey, Leybourne and Newbold (1997). Where the variance comes out negative the overlap is ignored, as in
    R's dm.test. It is NaN where there are too few cutoffs to tell.
    """
    count = len(differences)
    if count <= overlap + 1:
        return np.nan
    if not differences.any():
        return 1.0
    centred = differences - differences.mean()
    covariances = np.array([centred[lag:] @ centred[: count - lag] for lag in range(overlap)]) / count
    variance = (covariances[0] + 2 * covariances[1:].sum()) / count
    if variance <= 0:
        return diebold_mariano(differences, 1) if overlap > 1 else 0.0
    correction = (count + 1 - 2 * overlap + overlap * (overlap - 1) / count) / count
    return float(2 * special.stdtr(count - 1, -abs(differences.mean()) * np.sqrt(correction / variance)))
