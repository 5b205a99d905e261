"""A measured effect as a percentage with its range."""

from forecasting.planning.measured import Measured

_NARROW = 4  # points: a narrower range is given to a tenth of one


def _places(found: Measured) -> int:
    low, high = found.range_80
    return int(high - low < _NARROW or min(abs(low), abs(high)) < 1)


def in_percent(found: Measured) -> str:
    """As in "12% more (9 to 15%)"."""
    (low, high), places = found.range_80, _places(found)
    if not found.is_clear:
        return f"no clear effect ({low:+z.{places}f} to {high:+z.{places}f}%)"
    near, far = (f"{end:,.{places}f}" for end in sorted([abs(low), abs(high)]))
    spread = f" ({near} to {far}%)" * (near != far)
    return f"{abs(found.percent):,.{places}f}% {'more' if found.percent > 0 else 'less'}{spread}"
