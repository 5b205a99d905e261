"""Every version of one analysis, in a SQLite database: a file, or memory.

A save is one transaction, so a crash leaves the last version whole. A version is a set of named pieces, and each
piece is stored once, under its digest. Versions form a tree: undo goes to the parent, and redo to the newest child.
"""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from threading import RLock
from typing import NamedTuple, Self

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.saving.file import from_parts, parts
from forecasting.series.dataset import Dataset
from forecasting.series.periods import label

MB = 10**6
MOST_BYTES = 250 * MB  # beyond this, the oldest versions go
_REMEMBERED = 10  # versions kept as values, so that undoing them reads nothing
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA user_version = 1;
CREATE TABLE about (name TEXT, head INTEGER, changed REAL);
CREATE TABLE versions (
    number INTEGER PRIMARY KEY AUTOINCREMENT, parent INTEGER, made REAL, what TEXT, data TEXT, last_period TEXT
);
CREATE TABLE pieces (digest TEXT PRIMARY KEY, content BLOB);
CREATE TABLE uses (version INTEGER, name TEXT, digest TEXT, PRIMARY KEY (version, name)) WITHOUT ROWID;
CREATE INDEX children ON versions (parent);
"""
_VERSIONS = "SELECT number, parent, made, what FROM versions"


class Version(NamedTuple):
    number: int
    parent: int | None
    made: float  # seconds since 1970
    what: str


class Summary(NamedTuple):
    name: str
    changed: float
    data: str
    last_period: str


@lru_cache(maxsize=4)
def _data_and_last_period(dataset: Dataset) -> tuple[str, str]:
    frequencies = " and ".join(sorted({series.frequency.name for series in dataset.series}))
    last = max({series.end for series in dataset.series}, key=lambda period: period.end_time)
    return f"{len(dataset):,} {frequencies} series", label(last)


class History:
    """Raises sqlite3.Error if the database cannot be read or written."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self._memory = None if path else sqlite3.connect(":memory:", check_same_thread=False)
        self._lock = RLock()
        self._digests: dict[bytes, str] = {}  # of the pieces last seen, so that large ones are hashed once
        self._recent: dict[int, Analysis] = {}

    @classmethod
    def begin(cls, analysis: Analysis, name: str, what: str) -> Self:
        """In memory."""
        history = cls()
        with history._open() as database:
            database.executescript(_SCHEMA)
            database.execute("INSERT INTO about (name) VALUES (?)", (name,))
        history.append(analysis, what)
        return history

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """One transaction. A file is never created here, nor held open, so a deleted one stays deleted."""
        if self._memory:
            with self._lock, self._memory:
                yield self._memory
        elif self.path:
            with closing(sqlite3.connect(f"{self.path.absolute().as_uri()}?mode=rw", uri=True)) as database, database:
                yield database

    def copy(self, path: Path | None = None) -> Self:
        copy = type(self)(path)
        copy._digests, copy._recent = self._digests, dict(self._recent)
        if path:
            path.touch(0o600)
        with self._open() as source, copy._open() as target:
            source.backup(target)
        return copy

    def size(self) -> int:
        with self._open() as database:
            return _size(database)

    def summary(self) -> Summary:
        query = "SELECT name, changed, data, last_period FROM about JOIN versions ON number = head"
        with self._open() as database:
            return Summary(*_one(database, query))

    def rename(self, name: str) -> None:
        with self._open() as database:
            database.execute("UPDATE about SET name = ?", (name,))

    def head(self) -> Version:
        """The version in force."""
        with self._open() as database:
            return Version(*_one(database, f"{_VERSIONS} JOIN about ON number = head"))

    def newest_child(self, number: int) -> Version | None:
        with self._open() as database:
            row = database.execute(f"{_VERSIONS} WHERE parent = ? ORDER BY number DESC", (number,)).fetchone()
        return Version(*row) if row else None

    def versions(self) -> list[Version]:
        """Newest first."""
        with self._open() as database:
            return [Version(*row) for row in database.execute(f"{_VERSIONS} ORDER BY number DESC")]

    def analysis(self, number: int) -> Analysis:
        if known := self._recent.get(number):
            return known
        query = "SELECT name, digest, content FROM uses LEFT JOIN pieces USING (digest) WHERE version = ?"
        with self._open() as database:
            rows = database.execute(query, (number,)).fetchall()
        if not rows or not all(isinstance(piece, bytes) and self._digest(piece) == digest for _, digest, piece in rows):
            raise InputError("That version is damaged or no longer kept. Choose another under “Versions”.")
        return self._remember(number, from_parts({name: piece for name, _, piece in rows}))

    def move_to(self, number: int) -> None:
        with self._open() as database:
            database.execute("UPDATE about SET head = ?, changed = ?", (number, time.time()))

    def append(self, analysis: Analysis, what: str, check_room: Callable[[int], None] = lambda _: None) -> None:
        """A child of the head, which becomes the head. `check_room` hears of each further megabyte, and may raise."""
        pieces, now = parts(analysis), time.time()
        self._digests = digests = {piece: self._digest(piece) for piece in pieces.values()}
        with self._open() as database:
            database.execute("BEGIN IMMEDIATE")
            stored, size = "SELECT 1 FROM pieces WHERE digest = ?", _size(database)
            new = {key: piece for piece, key in digests.items() if not database.execute(stored, (key,)).fetchone()}
            database.executemany("INSERT INTO pieces VALUES (?, ?)", new.items())
            number = database.execute(
                "INSERT INTO versions SELECT NULL, head, ?, ?, ?, ? FROM about",
                (now, what, *_data_and_last_period(analysis.dataset)),
            ).lastrowid
            uses = [(number, name, digests[piece]) for name, piece in pieces.items()]
            database.executemany("INSERT INTO uses VALUES (?, ?, ?)", uses)
            database.execute("UPDATE about SET head = ?, changed = ?", (number, now))
            _drop_oldest(database)
            if self.path and _size(database) // MB > size // MB:
                check_room(_size(database) - self.path.stat().st_size)
        self._remember(number or 0, analysis)

    def _digest(self, piece: bytes) -> str:
        return self._digests.get(piece) or sha256(piece).hexdigest()

    def _remember(self, number: int, analysis: Analysis) -> Analysis:
        self._recent = dict([*self._recent.items(), (number, analysis)][-_REMEMBERED:])
        return analysis


def _one(database: sqlite3.Connection, query: str) -> sqlite3.Row:
    if (row := database.execute(query).fetchone()) is None:
        raise sqlite3.DatabaseError("a row is missing")
    return row


def _size(database: sqlite3.Connection) -> int:
    query = "SELECT (page_count - freelist_count) * page_size"
    return _one(database, f"{query} FROM pragma_page_count, pragma_freelist_count, pragma_page_size")[0]


def _drop_oldest(database: sqlite3.Connection) -> None:
    """The head and its parent always stay, so that the last change can be undone however large it is."""
    spare = """
        SELECT min(old.number) FROM versions old, about JOIN versions new ON new.number = head
        WHERE old.number != head AND old.number IS NOT new.parent
    """
    while _size(database) > MOST_BYTES and (oldest := _one(database, spare)[0]):
        database.execute("DELETE FROM versions WHERE number = ?", (oldest,))
        database.execute("DELETE FROM uses WHERE version = ?", (oldest,))
        database.execute("UPDATE versions SET parent = NULL WHERE parent = ?", (oldest,))
        database.execute("DELETE FROM pieces WHERE digest NOT IN (SELECT digest FROM uses)")
