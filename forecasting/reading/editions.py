"""Tells editions of one report, whose series join by name, from files about different things."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

import numpy as np

from forecasting.reading.layout.naming import grouped, series_key
from forecasting.reading.layout.pieces import Piece
from forecasting.reading.meaning.headings import LEVELS
from forecasting.reading.meaning.subjects import name_different_things, subject_of, title_among
from forecasting.reading.meaning.vocabulary import read_heading
from forecasting.reading.runs import Run
from forecasting.series.dataset import Origin
from forecasting.series.revisions import LARGEST_REVISION

# How many shared periods it takes to call two files unrelated. Under one title, a revision is likelier.
_EVIDENCE_UNDER_ONE_TITLE, _EVIDENCE_OTHERWISE = 6, 2
_SERIES_COMPARED = 50  # bounds the time


def origin_of(pieces: list[Piece]) -> Origin:
    """Return the name and title of the pieces' file. A title that names only some of them is not the file's."""
    block = pieces[0].block
    before = range(block.axis.first, block.axis.column) if block.grid.transposed else ()
    lines = [*(block.headings[column].text for column in before), *block.titles[::-1]]
    names = {level for piece in pieces for level in LEVELS.join(piece.name).split(LEVELS)}
    return Origin(block.grid.file, title_among([line for line in lines if line not in names]))


class Report:
    """The runs of files that do not contradict one another, by series."""

    def __init__(self) -> None:
        self.runs = defaultdict[tuple[object, ...], list[Run]](list)
        self.origin = Origin()

    def add(self, runs: list[Run], origin: Origin) -> None:
        self.origin = origin if origin.title or not self.origin.title else self.origin
        for run in runs:
            self.runs[_key(run)].append(run)

    def takes(self, runs: list[Run], origin: Origin) -> bool:
        """Whether new runs continue this set. Shared periods decide; with none, two titles mean two properties."""
        shared = list(
            islice((run for run in runs if _key(run) in self.runs and run.piece.unit.adds_up), _SERIES_COMPARED)
        )
        enough = _EVIDENCE_OTHERWISE
        pairs = [(old, new) for new in shared if len(new.ordinals) >= enough for old in self.runs[_key(new)]]
        if votes := [vote for old, new in pairs if (vote := _agree(old, new)) is not None]:
            return 2 * sum(votes) > len(votes)
        return not (name_different_things(self.origin.title, origin.title) and any(map(_names_nobody, shared)))


def reports(runs: Iterable[Run], origins: dict[str, Origin]) -> list[Report]:
    found: list[Report] = []
    for edition in grouped(runs, lambda run: run.piece.grid.file):
        origin = origins[edition[0].piece.grid.file]
        homes = [report for report in found if report.takes(edition, origin)]
        if not homes:
            found.append(Report())
        closeness = {
            report: (
                sum(_key(run) in report.runs for run in edition),
                subject_of(report.origin) == subject_of(origin),
            )
            for report in homes or found[-1:]
        }
        max(closeness, key=closeness.__getitem__).add(edition, origin)
    return found


def linked(report: Report) -> list[list[list[Run]]]:
    """Return the report's series, in sets that have no file in common."""
    sets: dict[str, frozenset[str]] = {}
    for files in {frozenset(run.piece.grid.file for run in runs) for runs in report.runs.values()}:
        together = files.union(*{sets.get(file, files) for file in files})
        sets |= dict.fromkeys(together, together)
    return grouped(report.runs.values(), lambda runs: sets[runs[0].piece.grid.file])


def _key(run: Run) -> tuple[object, ...]:
    return run.frequency, *series_key(run.piece)


def _names_nobody(run: Run) -> bool:
    return all(said.kind and not (said.name or said.total) for said in map(read_heading, run.piece.name))


def _agree(earlier: Run, later: Run) -> bool | None:
    """Whether two files' figures for one heading could be revisions of each other. None if too few are shared."""
    _, left, right = np.intersect1d(earlier.ordinals, later.ordinals, return_indices=True)
    reported = ~earlier.unfilled[left] & ~later.unfilled[right]
    old, new = earlier.values[left] * earlier.piece.unit.scale, later.values[right] * later.piece.unit.scale
    far = ~np.isclose(old, new, rtol=0 if earlier.reach == later.reach else LARGEST_REVISION)[reported]
    if len(far) >= _EVIDENCE_OTHERWISE and far.mean() <= 0.5:
        return True
    one_title = earlier.piece.title.casefold() == later.piece.title.casefold()
    return False if len(far) >= (_EVIDENCE_UNDER_ONE_TITLE if one_title else _EVIDENCE_OTHERWISE) else None
