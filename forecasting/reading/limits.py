"""Limits on input, checked before the memory is spent."""

from forecasting.core.errors import InputError

# Round numbers, chosen to bound memory and time.
MAX_BYTES = 200 * 2**20  # server.maxUploadSize in .streamlit/config.toml is the same
MAX_UNPACKED_BYTES = 500 * 2**20
MAX_MEMBERS = 1000  # files in a zip, and in all that are within it
MAX_NESTING = 3  # zips within zips, the outermost included
MAX_PAGES = 500
MAX_PRINTED_CHARACTERS = 2_000_000  # of a PDF, or of text aligned by spaces
MAX_LINE = 10_000  # characters, of text aligned by spaces
MAX_TABLES = 500  # in a PDF, a web page or such text, where successive ones of the same width count as one
MAX_PARSER_BYTES = 750 * 2**20  # of memory, for the process that parses one PDF or web page
MAX_PARSER_SECONDS = 60
MAX_SECONDS = 300  # for all the files that are read together
MAX_CELLS = 12_000_000
MAX_SERIES = 20_000
MAX_PERIODS = 30_000_000  # over all series, gaps included
MOST_NOTES = 20  # of one kind for one column, so that a bad column does not bury the other notes


def check_bytes(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES >> 20} MB. Split it, or remove some columns.")


def check_unpacked(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB. Split it.")


def check_cells(cells: int, name: str) -> None:
    if cells > MAX_CELLS:
        raise InputError(
            f"{name} spans more than the limit of {MAX_CELLS:,} cells. "
            "Delete any stray cell far below or to the right of the table, or split the file."
        )


def check_together(cells: int, is_late: bool) -> None:
    """Check the limits between files, so that a zip of many that are each within them is bounded too."""
    if cells > MAX_CELLS or is_late:
        limit = f"{MAX_SECONDS} seconds" if is_late else f"{MAX_CELLS:,} cells"
        raise InputError(f"Together, the files take more than the limit of {limit}. Load fewer at a time.")


def column_number(letters: str) -> int:
    """Turn a column's letters into its number, counting A as 1."""
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
