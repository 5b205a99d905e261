"""Where results go, and in which format. Every output is checked before any work is done."""

import errno
import os
import stat
import sys
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from forecasting.core.errors import InputError
from forecasting.saving.atomic import write_atomically

Format = Literal["csv", "xlsx", "html"]

_FORMATS: dict[str, Format] = {".xlsx": "xlsx", ".html": "html", ".htm": "html"}
# Any other ending, such as .txt or a date, promises no format, and gets CSV.
_OTHER_FORMATS = frozenset(
    ".xls .xlsm .xlsb .ods .numbers .tsv .json .jsonl .xml .yaml .yml .parquet .feather .arrow .pkl .h5 .db .sqlite "  # noqa: SIM905
    ".pdf .doc .docx .odt .rtf .md .ppt .pptx .png .jpg .jpeg .svg .zip .gz .bz2 .xz .zst .tar .7z".split()
)
_STANDARD_OUTPUT = ("-", "/dev/stdout")
_DESCRIPTORS = ("/dev/stderr", "/dev/fd/", "/proc/self/fd/")  # the shell has opened these, perhaps to append


class Output(NamedTuple):
    path: Path | None  # None is standard output
    format: Format = "csv"

    @property
    def is_stream(self) -> bool:
        """Whether it is written into, as a pipe or a device must be, rather than replaced."""
        path = self.path
        return path is None or str(path).startswith(_DESCRIPTORS) or (path.exists() and not path.is_file())

    def write(self, content: bytes) -> None:
        try:
            if self.path is None:
                _print(content)
            elif self.is_stream:
                with self.path.open("ab") as stream:
                    stream.write(content)
            else:
                write_atomically(self.path, content)
        except BrokenPipeError:
            raise  # the reader has all it wants, as with `| head`, and Click exits quietly
        except OSError as error:
            raise InputError(f"{self.path or 'Standard output'} cannot be written: {error.strerror}.") from None


def _print(content: bytes) -> None:
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    except OSError as error:
        if error.errno == errno.EINVAL:  # how Windows reports a pipe whose reader has gone
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush on exit fails again
            raise BrokenPipeError(errno.EPIPE, "Broken pipe") from error
        raise


def checked(names: Sequence[str], inputs: Sequence[str], has_report: bool = False) -> list[Output]:
    """Return the outputs that these names ask for, or standard output if there are none."""
    sources = {_file_identity(Path(name)): name for name in inputs}
    outputs: dict[Hashable, Output] = {}
    for name in names or ["-"]:
        output = Output(None) if name in _STANDARD_OUTPUT else Output(Path(name), _format(name, has_report))
        _check_writable(output)
        file = _file_identity(output.path)
        if file and file in sources:
            shown = output.path or "Standard output"
            raise InputError(f"{shown} is the input {sources[file]}, which would be lost. Write to another file.")
        if (identity := file or (output.path and os.path.realpath(output.path))) in outputs:
            raise InputError(f"{name} is given as an output twice. Give each output its own file.")
        outputs[identity] = output
    return list(outputs.values())


def _format(name: str, has_report: bool) -> Format:
    ending = Path(name).suffix.lower()
    named = _FORMATS.get(ending, "csv")
    if ending in _OTHER_FORMATS or (named == "html" and not has_report):
        offered = ".csv, .xlsx or .html" if has_report else ".csv or .xlsx"
        raise InputError(f"{name} cannot be written: this command writes {offered}, not {ending}.")
    return named


def _file_identity(path: Path | None) -> tuple[int, int] | None:
    """Identify an ordinary file, alike under all its names and links. Anything else gives None."""
    try:
        found = path.stat() if path else os.fstat(sys.stdout.fileno())
    except OSError:
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def _check_writable(output: Output) -> None:
    if output.path is None:
        if sys.stdout is None:
            raise InputError("Standard output is closed. Name a file with --output.")
        return
    folder = Path(os.path.realpath(output.path)).parent
    if output.path.is_dir():
        reason = "it is a folder"
    elif output.path.exists() and not os.access(output.path, os.W_OK):
        reason = "it is read-only"
    elif not output.is_stream and not (folder.is_dir() and os.access(folder, os.W_OK)):
        reason = "its folder is read-only" if folder.is_dir() else "its folder does not exist"
    else:
        return
    raise InputError(f"{output.path} cannot be written: {reason}.")
