"""The SARIMA engine beside its peers: speed through the public API, and the quality of its optima."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
import pmdarima
from statsmodels.tsa.statespace.sarimax import SARIMAX
from threadpoolctl import threadpool_limits

from benchmarks.command import TINY, few, parser, sized
from benchmarks.common import competition, report, seconds, statsforecast_seconds
from forecasting import AutoSarima, Sarima, Series, backtest, compare
from forecasting.analysis import Analysis
from forecasting.core.arrays import difference
from forecasting.reading.samples import SAMPLES

MONTHS = pd.period_range("1990-01", periods=180, freq="M")
STUDY = {"order": (2, 1, 0), "seasonal_order": (0, 1, 2)}
TUNED = {"simple_differencing": True, "concentrate_scale": True}
PEER_SEARCH = sized({}, {"seasonal": False, "maxiter": 1})  # its default search takes many seconds a series


def transformed(values):
    """γ = 0.33 and standardised, as the peers fit best."""
    root = values**0.33
    return root / np.nanstd(difference(root, 1, 1, 12))


def statsmodels_fit(values, order, seasonal_order, **options):
    model = SARIMAX(values, order=order, seasonal_order=(*seasonal_order, 12), **options)
    return model.fit(disp=False, **({"cov_type": "none"} if options else {}))


def our_fit(data):
    """`fit` remembers nothing, unlike the `fitted` that pages use."""
    return Sarima(**STUDY, gamma=0.33).fit(data).loglik


def alternating(work, sample, new_index):
    """Turn about, so that neither finds the processor's caches warm, and each time on a new pandas Series."""
    times = []
    for values in [sample[0], *sample * sized(5, 1)]:
        ours = partial(our_fit, pd.Series(values, new_index()))
        times.append([seconds(partial(statsmodels_fit, transformed(values), **STUDY, **TUNED)), seconds(ours)])
    theirs, ours = np.median(times[1:], axis=0)  # the first turn loads and compiles
    return work, ours, "statsmodels, tuned", theirs


def speed():
    long = [series.values for series, _ in competition("Tourism") if len(series) >= 180 and series.values.min() > 0]
    long = few(long, 1)
    sample = [values[-156:] for values in long[::25]]
    city = Analysis(dataset=SAMPLES["atlantic-city"]()).series

    def median(work, inputs=sample, repeats=1):
        if not TINY:
            work(inputs[0])  # to warm it up
        return float(np.median([seconds(lambda item=item: work(item), sized(repeats, 1)) for item in inputs]))

    as_pandas, for_peers = (
        [pd.Series(values, MONTHS[:156]) for values in sample],
        [transformed(values) for values in sample],
    )
    fit, closure = median(our_fit, as_pandas, 9), median(our_fit, [city.to_pandas()], 9)
    search = median(lambda data: AutoSarima(gamma=0.33).fit(data), as_pandas, 3)
    rows = [
        alternating("One fit, indexed by dates, alternating", sample, lambda: MONTHS[:156].to_timestamp()),
        alternating("One fit, indexed by periods, alternating", sample, lambda: MONTHS[:156]),
        ("One fit", fit, "statsmodels, tuned", median(lambda z: statsmodels_fit(z, **STUDY, **TUNED), for_peers, 3)),
        ("One fit", fit, "statsmodels", median(lambda z: statsmodels_fit(z, **STUDY), for_peers)),
        ("One fit", fit, "statsforecast", np.median(statsforecast_seconds("fit", for_peers))),
        (
            "Atlantic City, with its closure",
            closure,
            "statsmodels",
            median(lambda z: statsmodels_fit(z, **STUDY), [transformed(city.observed)], 5),
        ),
        ("Order search", search, "statsforecast", np.median(statsforecast_seconds("search", for_peers))),
        (
            "Order search",
            search,
            "pmdarima",
            median(lambda z: pmdarima.auto_arima(z, m=12, error_action="ignore", **PEER_SEARCH), for_peers),
        ),
    ]
    report(
        ["Work", "Floorcast", "Peer", "Its time", "Ratio"],
        [
            (work, f"{ours * 1e3:.2f} ms", peer, f"{theirs * 1e3:,.0f} ms", f"{theirs / ours:.0f}×")
            for work, ours, peer, theirs in rows
        ],
    )
    whole = [
        seconds(lambda values=values: compare(Series("", MONTHS[0], values[-180:])).metrics) for values in long[::14]
    ]
    print(f"Comparison of all methods on 180 months: median {np.median(whole):.2f} s over {len(whole)} series\n")
    rolling = [
        seconds(lambda values=values: backtest(Series("", MONTHS[0], values[: sized(180, 40)])).summary)
        for values in long[::60]
    ]
    print(
        "12-cutoff backtest of all methods on 180 months: "
        f"median {np.median(rolling):.1f} s over {len(rolling)} series\n"
    )


def optima(count):
    random = np.random.default_rng(2027)
    pool = [
        series.values[-156:]
        for name in ("M1", "M3", "Tourism")
        for series, _ in competition(name)
        if len(series) >= 80 and series.values.min() > 0
    ]
    leads = []
    while len(leads) < count:
        order, seasonal_order = (tuple(random.integers(0, most).tolist()) for most in ((4, 2, 4), (3, 2, 3)))
        if order[1] + seasonal_order[1]:
            values = transformed(pool[random.integers(len(pool))])
            try:
                theirs = statsmodels_fit(values, order, seasonal_order, simple_differencing=True).llf
            except np.linalg.LinAlgError:
                continue
            leads.append(
                Sarima(order=order, seasonal_order=seasonal_order).fit(Series("", MONTHS[0], values)).loglik - theirs
            )
    leads = np.array(leads)
    print(f"Of {count} random orders, {np.mean(leads >= -0.05):.1%} end no more than 0.05 below statsmodels' optimum,")
    print(f"and {np.mean(leads > 0.05):.1%} end more than 0.05 above it.")


if __name__ == "__main__":
    parser(__doc__).parse_args()
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        speed()
        optima(sized(400, 2))
