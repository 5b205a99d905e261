"""Guesses each series' keys once: its measure, then its owner, and then its role among the others."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from forecasting.reading.meaning.guess import Guess, Setting, first_guesses
from forecasting.reading.meaning.headings import LEVELS
from forecasting.reading.meaning.measures import has_small_figures, unit_of, with_measures
from forecasting.reading.meaning.owners import with_implied_games, with_owners
from forecasting.reading.meaning.roles import with_roles
from forecasting.reading.meaning.subjects import properties_of
from forecasting.reading.meaning.takings import with_takings_settled
from forecasting.series import Series
from forecasting.series.dataset import Dataset, Origin
from forecasting.series.keys import Keys


class Subject(NamedTuple):
    """The series of one file, or of the editions of one report."""

    series: Sequence[Series]
    settings: Mapping[str, Setting]
    origins: Mapping[str, Origin]


def keyed(subjects: Sequence[Subject], parts: Mapping[str, tuple[str, ...]], known: Sequence[Series] = ()) -> Dataset:
    """Make one keyed dataset, with its totals' parts unless some are given, and its main series as the default.

    A name that several subjects have is led by its file's. Beside `known` series, small figures are drivers.
    """
    members = [series for subject in subjects for series in subject.series]
    compared = [*members, *known] if all(map(has_small_figures, members)) else members
    largest = max(series.last_year for series in compared)
    by_subject = [_with_own_keys(subject, largest) for subject in subjects]
    files = [subject.origins[subject.series[0].name] for subject in subjects]
    as_series = [list(map(_series, its_guesses)) if len(subjects) > 1 else [] for its_guesses in by_subject]
    properties = properties_of(list(zip(files, as_series, strict=True)))
    guesses, origins = list[Guess](), dict[str, Origin]()
    for subject, its_guesses, (name, reason) in zip(subjects, by_subject, properties, strict=True):
        elsewhere = {text for other in subjects if other is not subject for text in other.origins}
        for guess in its_guesses:
            series, origin = guess.series, subject.origins[guess.series.name]
            if series.name in elsewhere:
                label = PurePath(origin.file).stem + LEVELS + series.name
                series = replace(series, name=f"{label} ({len(guesses)})" if label in origins else label)
                guess = replace(guess, series=series)
            guesses.append(guess.because(reason, property=name) if name and not guess.property else guess)
            origins[series.name] = origin
    guesses, found = with_roles(guesses, dict(parts))
    return Dataset(
        tuple(map(_series, guesses)),
        parts=tuple(found.items()),
        default=_main(guesses),
        origins={guess.series.name: origins[guess.series.name]._replace(reason=guess.reason()) for guess in guesses},
    )


def with_keys(dataset: Dataset) -> Dataset:
    """Guess the keys of series that came from no file, from their names and figures."""
    origins = {name: dataset.origin(name) for name in dataset}
    found = keyed([Subject(dataset.series, {}, origins)], dict(dataset.parts))
    default = dataset.default or found.default
    return replace(dataset, series=found.series, parts=found.parts, origins=found.origins, default=default)


def with_keys_in_place(dataset: Dataset) -> Dataset:
    """Guess the keys, and leave the dataset opening on the series that it did."""
    return replace(with_keys(dataset), default=dataset.default)


def _with_own_keys(subject: Subject, largest: float) -> list[Guess]:
    measured = with_measures(first_guesses(subject.series, subject.settings), largest)
    return with_implied_games(with_takings_settled(with_owners(measured)))


def _series(guess: Guess) -> Series:
    return replace(guess.series, unit=unit_of(guess), keys=Keys(guess.property, guess.game, guess.group, guess.role))


def _main(guesses: list[Guess]) -> tuple[str, ...]:
    """Choose the largest current win, of all games if there is one, or else volume. A plain file's first will do."""
    for kind in ("win", "volume"):
        if found := [guess for guess in guesses if guess.kind == kind and guess.role != "derived"]:
            if not any(guess.is_told or guess.role == "total" for guess in found):
                return (found[0].series.name,)
            years = {guess: guess.series.end.year for guess in found}
            year_ago = max(years.values()) - 1
            main = max(found, key=lambda guess: (years[guess] >= year_ago, not guess.game, guess.size))
            return (main.series.name,)
    return ()
