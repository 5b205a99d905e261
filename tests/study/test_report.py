"""The study report holds the argument in order, and its Python gives its tables."""

import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest

from forecasting.analysis import Analysis
from forecasting.analysis.samples import open_sample
from forecasting.analysis.settings import STUDY, STUDY_CANDIDATES
from forecasting.saving.file import dumps
from forecasting.series.dataset import Dataset
from forecasting.study.report import report
from tests.support.made_up import seasonal
from tests.support.shown import cells, number

ANALYSES = {
    "a total": lambda: open_sample("atlantic-city").with_setting("tuning.network.hidden", 3),
    "the study": lambda: open_sample("chile").replace(study=STUDY).with_setting("rivals.pinned", STUDY_CANDIDATES[:2]),
}


def body_of(analysis):
    return report(analysis).decode().partition("<body>")[2]


@pytest.mark.parametrize("name", ANALYSES)
def test_its_last_lines_reproduce_its_tables(name, tmp_path, monkeypatch):
    analysis = ANALYSES[name]()
    body, names = body_of(analysis), {}
    assert re.findall("<h2>(.*?)</h2>", body)[:7] == [
        "The series",
        "The transform",
        "Differencing",
        "SARIMA",
        "The neural network",
        "The moving average",
        "The holdout",
    ]
    assert body.count("<figure") == 7
    monkeypatch.chdir(tmp_path)
    (tmp_path / "floorcast-analysis.json").write_bytes(dumps(analysis))
    exec(unescape(re.search("<pre>(.*)</pre>", body, re.S)[1]), names)
    for metric, scale in (("mse", analysis.series.unit.scale**2), ("mape", 1)):
        printed = cells(re.search(f'<table aria-label="{metric.upper()} by horizon.*?</table>', body)[0])
        np.testing.assert_allclose(printed.map(number), names["comparison"].by_horizon(metric) * scale, rtol=6e-3)


def test_a_short_series_gets_reasons_and_its_name_stays_text():
    body = body_of(Analysis(dataset=Dataset((replace(seasonal(7), name="<img src=x>"),))))
    assert "<img" not in body
    assert "Neural network needs at least" in body
    assert "No method is recommended" in body
