import subprocess
import sys

import pytest

from forecasting import AutoSarima, Sarima, compare, read
from forecasting.core.home import APP_FOLDER
from forecasting.models.sarima.model import specification_of
from tests.support.command import floorcast

CITY = APP_FOLDER / "data" / "atlantic_city_win.csv"
BORGATA = (CITY, "--series", "Borgata")


def test_read():
    lines = floorcast("read", CITY).output.splitlines()
    assert lines[0] == "series,period,value,status,measure,unit"
    assert len(lines) == 1020
    assert {"Borgata,2020-03,19298566.0,partial,win,units", "Borgata,2020-04,0.0,closed,win,units"} <= set(lines)


def test_what_is_skipped_for_one_reason_in_many_places_is_told_once(tmp_path):
    years = (
        "".join(f"{year}-{month:02},{100 + month}\n" for month in range(1, 13)) + "Total,1278\n"
        for year in range(2019, 2024)
    )
    (path := tmp_path / "win.csv").write_text("Month,Win\n" + "".join(years))
    (line,) = (note for note in floorcast("read", path).errors.splitlines() if note.startswith("skipped"))
    assert "cell A14" in line
    assert line.endswith("The same goes for 4 more places.")


def test_compare_gives_pythons_numbers():
    table = floorcast("compare", *BORGATA, "--holdout", 16).table
    assert ",".join(table) == "series,method,horizon,mse,rmse,mae,mape,smape,mase,measure,unit,method_title"
    assert table.mse.tolist() == compare(read(CITY)["Borgata"], holdout=16).metrics.mse.tolist()


def test_study_flag():
    table = floorcast("compare", *BORGATA, "--study").table.query("method == 'sarima'")
    study = Sarima(order=(2, 1, 0), seasonal_order=(0, 1, 2), gamma=0.33)
    assert table.mape.tolist() == compare(read(CITY)["Borgata"], [study], 24).metrics.mape.tolist()


def test_forecast_gives_pythons_numbers():
    table = floorcast("forecast", *BORGATA, "--horizon", 5, "--method", "sarima").table
    assert ",".join(table) == "series,period,forecast,lower_80,upper_80,lower_95,upper_95,measure,unit"
    assert table.period[0] == "2026-10"
    borgata = read(CITY)["Borgata"]
    shown = specification_of(AutoSarima().fit(borgata.head(len(borgata) - 24))).replace(calibrate=True)
    assert table.iloc[:, 2:7].to_numpy().tolist() == shown.fit(borgata).forecast(5).to_frame().to_numpy().tolist()


def test_one_bad_series_does_not_stop_the_rest(tmp_path):
    path = tmp_path / "two.csv"
    path.write_text(
        "month,new,old\n" + "".join(f"2024-{month:02},{month // 12 * 5},{month + 20}\n" for month in range(1, 13))
    )
    run = floorcast("forecast", path, "--method", "sarima")
    assert (run.status, set(run.table.series)) == (1, {"old"})
    assert "new: SARIMA needs at least" in run.errors


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("read", "absent.csv"), "absent.csv cannot be opened"),
        (("read", CITY, "--series", "Taj"), "no series named Taj"),
        (("forecast", CITY, "--method", "magic"), "magic is not one of"),
        (("forecast", CITY, "--horizon", 10**6), "horizon"),
        (("compare", *BORGATA, "--holdout", 200), "Shorten the holdout"),
    ],
)
def test_bad_input_exits_2_with_one_message(arguments, cause):
    run = floorcast(*arguments)
    assert (run.status, run.output, run.errors.count("\n")) == (2, "", 1)
    assert cause in run.errors


def test_help_imports_no_heavy_library():
    code = "import sys, forecasting.cli.commands; sys.exit(bool({'numpy', 'pandas', 'streamlit'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], cwd=APP_FOLDER).returncode == 0
