"""What a whole file is about. Its title or its name gives the property, where its headings do not."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from forecasting.reading.meaning.headings import ASIDE, undated
from forecasting.reading.meaning.vocabulary import is_known, name_in
from forecasting.series import Series
from forecasting.series.dataset import Origin

_PUBLISHER = re.compile(r"\b(commission|board|lottery|department|division|bureau|authority)\b", re.I)
_COMMON = re.compile(
    r"the|by|to|from|new|casinos?|resorts?|hotel|property|properties|data|export|results?|figures|statistics|sheet"
    r"|book|copy|final|revised|preliminary|(un)?audited|pasted|fiscal|month|week|dollars|end(ed|ing)|history|latest",
    re.I,
)


def _telling_words(text: str) -> set[str]:
    words = re.findall(r"[^\W\d_]\w+", text.casefold())
    return {word for word in words if not (is_known(word) or _COMMON.fullmatch(word))}


def title_among(lines: Sequence[str]) -> str:
    """Choose the first line that names something besides the publisher, less its date, or else the first line."""
    titles = [title for line in lines if (title := undated(ASIDE.sub("", line)).strip(" |(-"))]
    return min(titles, key=lambda title: (bool(_PUBLISHER.search(title)), not _telling_words(title)), default="")


def name_different_things(title: str, other: str) -> bool:
    ours, theirs = _telling_words(title), _telling_words(other)
    return bool(ours and theirs) and not (ours <= theirs or theirs <= ours)


def subject_of(origin: Origin) -> tuple[str, str]:
    """Return the name that a file gives to what it is about, and the reason. Both are empty if it gives none."""
    if _telling_words(origin.title) and not _PUBLISHER.search(origin.title):
        return name_in(origin.title), "the file's title names the property"
    stem = undated(re.sub(r"_|(?<!\d)-|-(?!\d)", " ", PurePath(origin.file).stem))
    if not _telling_words(stem):
        return "", ""
    return name_in(stem.title() if stem.islower() else stem), "the file's name gives the property"


def properties_of(files: Sequence[tuple[Origin, Sequence[Series]]]) -> list[tuple[str, str]]:
    """Give each file's series a property and its reason. Both are empty where they need none.

    Files that complete one another, as one of slots and one of tables do, stay one property unless each has a name.
    """
    takings = [[series for series in members if _is_takings(series)] for _, members in files]
    held = [{(series.unit.kind, series.keys.game) for series in file if not series.keys.property} for file in takings]
    unnamed = [index for index, file in enumerate(takings) if file and not any(series.keys.property for series in file)]
    found = [("", "")] * len(files)
    if sum(map(bool, takings)) < 2:
        return found
    subjects = {index: subject_of(files[index][0]) for index in unnamed}
    for index, (name, reason) in subjects.items():
        rivals = [subjects[other][0] for other in unnamed if other != index and held[other] & held[index]]
        if name in rivals or (rivals and not name):
            found[index] = PurePath(files[index][0].file).stem, "the file's name gives the property"
        elif rivals or all(name for name, _ in subjects.values()):
            found[index] = name, reason
    return found


def _is_takings(series: Series) -> bool:
    return series.unit.kind in ("volume", "win") and series.keys.role == "plain"
