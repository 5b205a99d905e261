"""The difference between two analyses, put into words."""

from collections.abc import Iterator
from typing import Any

from forecasting.analysis import Analysis
from forecasting.analysis.scenario import Change
from forecasting.core.frozen import Frozen
from forecasting.market.totals import Total
from forecasting.models import METHODS

# Where a field's own name would not do.
_TITLES = {
    "dataset": "the data",
    "pairings": "where a hold comes from",
    "series": "the portfolio's series",
    "pinned": "the pinned models",
    "added": "the methods compared",
    "fiscal_start": "the fiscal year's first month",
    "overrides": "typed values",
    "reopens": "the reopening",
    "country": "the holidays",
}
_NAMED_ITEMS = {
    "scenarios": "scenario",
    "effects": "effect",
    "holds": "change",
    "openings": "new property",
    "adopted": "adopted estimate",
}
_MOST_NAMED = 3


def _changed(old: Frozen, new: Frozen) -> list[str]:
    """List the names of the fields that differ."""
    return [name for name in type(old).model_fields if getattr(old, name) != getattr(new, name)]


def _are_alike(*values: Any) -> bool:
    return isinstance(values[0], Frozen) and len(set(map(type, values))) == 1


def _of_items(noun: str, old: tuple[Any, ...], new: tuple[Any, ...]) -> Iterator[str]:
    if len(old) != len(new):
        verb, more, fewer = ("added", new, old) if len(new) > len(old) else ("deleted", old, new)
        yield f"{verb} {noun} “{next((item for item in more if item not in fewer), more[-1]).name}”"
        return
    for before, after in zip(old, new, strict=True):
        if _changed(before, after) == ["name"]:
            yield f"renamed {noun} “{before.name}” to “{after.name}”"
        else:
            phrases = _phrases(before.replace(name=after.name), after)
            yield from (phrase if "“" in phrase else f"{phrase} in “{after.name}”" for phrase in phrases)


def _of_value(title: str, value: Any) -> str:
    match value:
        case bool():
            return f"turned {title} {'on' if value else 'off'}"
        case None:
            return f"reset {title}"
        case float():
            return f"set {title} to {value:,.12g}"
        case int() | str() if value != "":
            return f"set {title} to {value}"
    return f"changed {title}"


def _phrases(old: Frozen, new: Frozen) -> Iterator[str]:
    for name in _changed(old, new):
        before, after = getattr(old, name), getattr(new, name)
        if _are_alike(before, after) and not isinstance(after, Total):
            yield from _phrases(before, after)
        elif name in _NAMED_ITEMS:
            yield from _of_items(_NAMED_ITEMS[name], before, after)
        elif name == "edits" and isinstance(old, Analysis) and isinstance(new, Analysis):
            for series in dict.fromkeys(edits.name for edits in (*before, *after)):
                yield from (
                    f"{phrase} of {new.market.title_of(series)}"
                    for phrase in _phrases(old.edits_of(series), new.edits_of(series))
                )
        elif isinstance(old, Change) and name in ("below", "above", "measured"):
            if name != "measured":
                yield "changed the range"
        elif name == "study":
            yield _of_value("the study settings", after is not None)
        elif name == "issued":
            yield "put the forecast on record"
        elif name == "method":
            yield f"chose {METHODS[after].title}"
        elif name == "selection" and isinstance(new, Analysis):
            yield f"chose {new.name}"
        elif name == "chosen_on":
            yield from ["forecast each source on its own"] if _changed(old, new) == [name] else []
        else:
            yield _of_value(_TITLES.get(name) or type(old).model_fields[name].title or name.replace("_", " "), after)


def described(old: Analysis, new: Analysis) -> str:
    """Name a change in words, such as "Deleted scenario “Ban”" or "Set horizon to 6"."""
    phrases = list(dict.fromkeys(_phrases(old, new))) or ["changed the settings"]
    more = f" and {len(phrases) - _MOST_NAMED} more" if len(phrases) > _MOST_NAMED else ""
    text = ", ".join(phrases[:_MOST_NAMED]) + more
    return text[0].upper() + text[1:]
