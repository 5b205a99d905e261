"""Several models side by side, each under a key of its own."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import count

from forecasting.core.errors import InputError
from forecasting.models import COMPARED, METHODS
from forecasting.models.base import Fit, Model

Models = Iterable[Model[Fit]] | Mapping[str, Model[Fit]]


def keyed(models: Models | None) -> dict[str, Model[Fit]]:
    """Key models as in a mapping, or else by the method's name or, where a method comes twice, by each one's label."""
    models = COMPARED if models is None else models
    listed = list(models.values() if isinstance(models, Mapping) else models) if isinstance(models, Iterable) else []
    if not listed or isinstance(models, Model) or not all(isinstance(model, Model) for model in listed):
        raise InputError("Give a list of models, such as [AutoSarima(), Naive()].")
    if isinstance(models, Mapping):
        return dict(models)
    distinct = dict.fromkeys(listed)
    uses = Counter(model.name for model in distinct)
    found: dict[str, Model[Fit]] = {}
    for model in distinct:
        found[free_key(model.name if uses[model.name] == 1 else model.label, found)] = model
    return found


def free_key(wanted: str, taken: Mapping[str, object]) -> str:
    keys = (wanted if number == 1 else f"{wanted} ({number})" for number in count(1))
    return next(key for key in keys if key not in taken)


def title_of(key: str) -> str:
    """Give what people call the model under this key."""
    return METHODS[key].title if key in METHODS else key
