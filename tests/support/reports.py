"""Made-up reports for the reader."""

from pathlib import Path

from forecasting import read


def coded(months, remark=(), casinos=("Alder", "Birch")):
    """Periods in a code of the publisher's own."""
    rows = [[f"P{month:02}-25", *(50_000 * at + month for at, _ in enumerate(casinos, 1))] for month in months]
    return [*remark, ["Harbour report"], ["Run", *casinos], *rows]


FILES = Path(__file__).parents[1] / "data" / "files"


def spans(dataset):
    return {name: (str(series.start), len(series)) for name, series in dataset.items()}


REPORTS = Path(__file__).parents[1] / "data" / "reports"


def report(start):
    return read(*sorted(REPORTS.glob(f"{start}*")))


TWO = {"Alpha": {"2024-01": 11, "2024-02": 12, "2024-03": 13}, "Beta": {"2024-01": 21, "2024-02": 22, "2024-03": 23}}
FISCAL = [*range(7, 13), *range(1, 7)]
