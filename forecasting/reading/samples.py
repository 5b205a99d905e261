"""The samples that ship in data/, and one that is made up. data/README.md has their sources."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from forecasting.core.home import APP_FOLDER
from forecasting.reading import read
from forecasting.reading.made_up import daily_casino
from forecasting.reading.meaning.keys import with_keys_in_place
from forecasting.series import Series
from forecasting.series.dataset import Dataset
from forecasting.series.units import Unit

_COMPILED = "read in a public compilation of its reports; not an official record."
_NEVADA = f"Nevada Gaming Control Board, {_COMPILED} 2020 and 2021 are missing."


def _read(file: str, unit: Unit) -> tuple[Series, ...]:
    found = read(APP_FOLDER / "data" / file).values()
    return tuple(series if series.unit.kind == "hold" else replace(series, unit=unit) for series in found)


def _atlantic_city() -> Dataset:
    casinos = _read("atlantic_city_win.csv", Unit(currency="$"))
    return Dataset(
        casinos,
        title="Atlantic City casino win",
        credit=f"New Jersey Division of Gaming Enforcement, {_COMPILED}",
        default=tuple(casino.name for casino in casinos),
    )


def _nevada() -> Dataset:
    areas = _read("nevada_win.csv", Unit(currency="$"))
    markets = tuple(area.name for area in areas if area.name not in ("Statewide", "Clark County", "Reno"))
    parts = (("Statewide", ("Clark County", "Reno")), ("Clark County", markets))
    return Dataset(areas, title="Nevada gaming win", credit=_NEVADA, default=("Statewide",), parts=parts)


def _strip_and_reno() -> Dataset:
    given = Dataset(_read("nevada_slots_tables.csv", Unit(currency="$")))
    coin_in = tuple(
        Series(
            f"{area} / coin-in (derived)",
            given[f"{area} / slot_win"].start,
            100 * given[f"{area} / slot_win"].values / given[f"{area} / slot_hold_pct"].values,
            Unit(currency="$", kind="volume"),
        )
        for area in ("Las Vegas Strip", "Reno")
    )
    return Dataset(
        coin_in + given.series,
        title="Strip and Reno slots and tables",
        credit=f"{_NEVADA} Coin-in is derived here as slot win / hold.",
    )


def _macau() -> Dataset:
    (revenue,) = _read("macau_ggr.csv", Unit(currency="MOP", scale=1e6))
    return Dataset(
        (replace(revenue, name="Macau gross gaming revenue", country="MO"),),
        title="Macau gross gaming revenue",
        credit=f"Macau Gaming Inspection and Coordination Bureau, {_COMPILED}",
    )


def _chile() -> Dataset:
    names = "Chile / slot coin-in", "Chile / slot win", "Chile / table win"
    series = tuple(
        replace(series, name=name, unit=series.unit.replace(currency="CLP"), country="CL")
        for name, series in zip(names, read(APP_FOLDER / "data" / "chile_casinos.csv").values(), strict=True)
    )
    credit = f"Superintendencia de Casinos de Juego, {_COMPILED} The casinos that report rise from 9 to 19."
    return Dataset(series, title="Chile's casinos: coin-in and win", credit=credit, default=names[:1])


def _nevada_sports() -> Dataset:
    series = tuple(
        replace(series, name=f"Nevada / {series.name.lower()}", unit=series.unit.replace(currency="$"))
        for series in read(APP_FOLDER / "data" / "nevada_sports.csv").values()
    )
    credit = f"Nevada Gaming Control Board, {_COMPILED} January 2014, and April and May 2020, are missing."
    return Dataset(series, title="Nevada sports betting", credit=credit, default=(series[0].name,))


def _airline() -> Dataset:
    (passengers,) = _read("airline_passengers.csv", Unit(scale=1e3, kind="volume"))
    return Dataset(
        (replace(passengers, name="Airline passengers"),),
        title="Airline passengers (textbook)",
        credit="Box and Jenkins' Series G, from pmdarima: the textbook's seasonal series.",
    )


def _keyed(make: Callable[[], Dataset]) -> Callable[[], Dataset]:
    """Guess a sample's keys from its final names, once. It opens where it says, or else on its first series."""
    return cache(lambda: with_keys_in_place(make()))


FIRST, TEXTBOOK, MADE_UP = "atlantic-city", "airline", "made-up-days"
CHILE, SPORTS = "chile", "nevada-sports"
SAMPLES: dict[str, Callable[[], Dataset]] = {
    FIRST: _keyed(_atlantic_city),
    "nevada": _keyed(_nevada),
    "strip-and-reno": _keyed(_strip_and_reno),
    "macau": _keyed(_macau),
    CHILE: _keyed(_chile),
    SPORTS: _keyed(_nevada_sports),
    TEXTBOOK: _keyed(_airline),
    MADE_UP: cache(daily_casino),
}
