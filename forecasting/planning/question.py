from forecasting.core.frozen import Frozen


class Question(Frozen):
    """What is to be measured: a driver, or else whatever began in `first`. Periods are held as their labels."""

    name: str = ""
    first: str = ""
    last: str = ""  # empty if it goes on
    controls: tuple[str, ...] = ()
    driver: str = ""
