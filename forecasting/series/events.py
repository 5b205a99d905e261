from typing import Literal, NamedTuple

import pandas as pd

# At a shift the level moves for good; "ordinary" switches detection off over its span.
# Models leave the periods of any other kind out.
EventKind = Literal["disruption", "spike", "ramp", "shift", "ordinary"]


class Event(NamedTuple):
    name: str
    kind: EventKind
    first: pd.Period
    last: pd.Period
