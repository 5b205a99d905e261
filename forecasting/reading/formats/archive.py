"""A zip stands for the files in it. They are unpacked in memory, one at a time."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import PurePosixPath
from struct import error as StructError
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from forecasting.core.errors import InputError
from forecasting.reading.limits import MAX_MEMBERS, MAX_NESTING, check_bytes, check_unpacked
from forecasting.series.dataset import Note

ZIP = b"PK\x03\x04"
_OF_A_DOCUMENT = {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}
_ENTRY = b"PK\x01\x02"  # starts each file's record in the directory
_MOST_ENTRIES = 100_000  # of any kind; the directory itself takes time and memory to load


@dataclass
class _Spent:
    """How many files and bytes one archive has unpacked to, with all the archives within it."""

    name: str
    members: int = 0
    size: int = 0

    def add(self, members: int, size: int) -> None:
        self.members, self.size = self.members + members, self.size + size
        if self.members > MAX_MEMBERS:
            raise InputError(f"{self.name} holds more than the limit of {MAX_MEMBERS:,} files. Split it.")
        check_unpacked(self.size, self.name)


@contextmanager
def opened(name: str, content: bytes) -> Iterator[ZipFile]:
    """Open a zip that is within the limit on unpacked size. Damage of any kind is refused in the same words."""
    check_bytes(len(content), name)
    if content.count(_ENTRY) > _MOST_ENTRIES:
        _Spent(name).add(_MOST_ENTRIES, 0)
    try:
        with ZipFile(BytesIO(content)) as archive:
            check_unpacked(sum(item.file_size for item in archive.infolist()), name)
            if any(item.flag_bits & 1 for item in archive.infolist()):
                raise InputError(f"{name} is encrypted. Unpack it with its password, and load the files.")
            if any(item.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for item in archive.infolist()):
                raise InputError(f"{name} is not compressed in the usual way (Deflate). Unpack it, and load the files.")
            yield archive
    except InputError:
        raise
    except (BadZipFile, ValueError, RuntimeError, EOFError, OSError, OverflowError, StructError, zlib.error):
        raise InputError(f"{name} is damaged. Download or save it again.") from None


def extract(archive: ZipFile, item: ZipInfo) -> bytes:
    with archive.open(item) as member:
        return member.read(item.file_size + 1)  # with no size, all is inflated first, whatever the directory claims


def unpacked(files: Iterable[tuple[str, bytes]], notes: list[Note]) -> Iterator[tuple[str, bytes]]:
    for name, content in files:
        try:
            yield from _members(name, content, _Spent(name), 0)
        except InputError as error:
            notes.append(Note("problem", "", str(error)))


def _members(name: str, content: bytes, spent: _Spent, depth: int) -> Iterator[tuple[str, bytes]]:
    if not content.startswith(ZIP):
        yield name, content
        return
    with opened(name, content) as archive:
        is_document = not _OF_A_DOCUMENT.isdisjoint(archive.namelist())
        items = [item for item in archive.infolist() if not _is_litter(item)]
        spent.add(0 if is_document else len(items), sum(item.file_size for item in items))
        if is_document:
            yield name, content
            return
        if depth == MAX_NESTING:
            raise InputError(f"{spent.name} has zips within zips beyond the limit of {MAX_NESTING} deep. Unpack it.")
        if not items:
            raise InputError(f"{name} is empty.")
        uses = Counter(PurePosixPath(item.filename).name for item in items)
        for item in sorted(items, key=lambda item: item.filename):
            basename = PurePosixPath(item.filename).name
            check_bytes(item.file_size, basename)
            unique_name = basename if uses[basename] == 1 else item.filename
            yield from _members(unique_name, extract(archive, item), spent, depth + 1)


def _is_litter(item: ZipInfo) -> bool:
    """Whether the item is a folder, or something that macOS, Windows or Office leaves in one."""
    name = PurePosixPath(item.filename).name.lower()
    return item.filename.endswith("/") or name.startswith((".", "~$")) or name in ("", "thumbs.db", "desktop.ini")
