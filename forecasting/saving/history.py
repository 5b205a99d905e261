"""Every version of one analysis, in a SQLite database: a file, or memory.

A save is one transaction, so a crash leaves the last version whole. A version is a set of named pieces, and each
piece is stored once, under its digest. Versions form a tree: undo goes to the parent, and redo to the newest child.
"""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path
from threading import RLock
from typing import Annotated, NamedTuple, Self
from urllib.parse import quote

from pydantic import Field, TypeAdapter

from forecasting.analysis import Analysis
from forecasting.core.caching import remembered
from forecasting.core.errors import InputError
from forecasting.saving.file import from_parts, parts
from forecasting.series.dataset import Dataset
from forecasting.series.periods import label

MB = 10**6
MOST_BYTES = 250 * MB  # beyond this, the oldest versions go
PATIENCE = 30.0  # seconds to wait for a file that another program, such as a backup, has locked
GLANCE = 0.5  # seconds to wait where the page can do without the answer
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

_HEAD = f"{_VERSIONS} JOIN about ON number = head"
_Seconds = Annotated[float, Field(ge=10**6, le=10**10)]  # since 1970


class Busy(sqlite3.OperationalError):
    """The file stayed locked for as long as it was waited for."""


class Overtaken(Exception):
    """Another tab saved a version first."""


class Version(NamedTuple):
    number: int
    parent: int | None
    made: _Seconds
    what: str


class Summary(NamedTuple):
    name: str
    changed: _Seconds
    data: str
    last_period: str


# SQLite has no checksums, so a damaged row can hold anything.
_version, _summary = TypeAdapter(Version).validate_python, TypeAdapter(Summary).validate_python


@remembered(4)
def _data_and_last_period(dataset: Dataset) -> tuple[str, str]:
    frequencies = " and ".join(sorted({series.frequency.name for series in dataset.series}))
    last = max({series.end for series in dataset.series}, key=lambda period: period.end_time)
    return f"{len(dataset):,} {frequencies} series", label(last)


class History:
    """The versions of one analysis. Its methods raise sqlite3.Error if the database is damaged, locked or full."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self._memory = None if path else sqlite3.connect(":memory:", check_same_thread=False)
        self._lock = RLock()
        self._digests: dict[bytes, str] = {}  # of the pieces last seen, so that large ones are hashed once
        self._verified: set[str] = set()  # digests, so that large pieces are compared once
        self._recent: dict[int, Analysis] = {}

    @classmethod
    def begin(cls, analysis: Analysis, name: str, what: str) -> Self:
        """Start a history in memory."""
        history = cls()
        with history._open() as database:
            database.executescript(_SCHEMA)
            database.execute("INSERT INTO about (name) VALUES (?)", (name,))
        history.append(analysis, what)
        return history

    @contextmanager
    def _open(self, wait: float | None = None) -> Iterator[sqlite3.Connection]:
        """Run one transaction. A file is never created here, nor held open, so a deleted one stays deleted."""
        try:
            if self._memory:
                with self._lock, self._memory:
                    yield self._memory
            elif self.path:
                # Path.as_uri would make a network share's server the URI's host, which SQLite refuses.
                uri = f"file:{quote(os.fsencode(self.path), safe='')}?mode=rw"
                with closing(sqlite3.connect(uri, wait or PATIENCE, uri=True)) as database, database:
                    yield database
        except sqlite3.OperationalError as error:
            if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                raise Busy from error
            raise
        except (ValueError, TypeError, OverflowError, MemoryError) as error:
            raise sqlite3.DatabaseError("the file is damaged") from error

    def copy(self, path: Path | None = None) -> Self:
        copy = type(self)(path)
        copy._digests, copy._recent = self._digests, dict(self._recent)
        if path:
            path.touch(0o600)
        with self._open() as source, copy._open() as target:
            source.execute("BEGIN")
            _one(source, _HEAD)  # takes the lock, for which a backup would wait for ever
            source.backup(target)
        return copy

    def size(self) -> int:
        with self._open() as database:
            return _size(database)

    def summary(self) -> Summary:
        query = "SELECT name, changed, data, last_period FROM about JOIN versions ON number = head"
        with self._open(GLANCE) as database:
            return _summary(_one(database, query))

    def rename(self, name: str) -> None:
        with self._open() as database:
            database.execute("UPDATE about SET name = ?", (name,))

    def head(self, wait: float | None = None) -> Version:
        """Return the version in force."""
        with self._open(wait) as database:
            return _version(_one(database, _HEAD))

    def newest_child(self, number: int) -> Version | None:
        with self._open() as database:
            row = database.execute(f"{_VERSIONS} WHERE parent = ? ORDER BY number DESC", (number,)).fetchone()
            return _version(row) if row else None

    def versions(self) -> list[Version]:
        """List the versions, newest first."""
        with self._open() as database:
            return [_version(row) for row in database.execute(f"{_VERSIONS} ORDER BY number DESC")]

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

    def append(
        self,
        analysis: Analysis,
        what: str,
        parent: Version | None = None,
        check_room: Callable[[int], None] = lambda _: None,
    ) -> None:
        """Add a child of the head, which must still be `parent`, and make it the head.

        `check_room` hears of each further megabyte, and may raise.
        """
        pieces, now = parts(analysis), time.time()
        self._digests = digests = {piece: self._digest(piece) for piece in pieces.values()}
        with self._open() as database:
            database.execute("BEGIN IMMEDIATE")
            if parent and _version(_one(database, _HEAD)).number != parent.number:
                raise Overtaken
            size = _size(database)
            for piece, digest in digests.items():
                self._store(database, piece, digest)
            number = database.execute(
                "INSERT INTO versions SELECT NULL, head, ?, ?, ?, ? FROM about",
                (now, what, *_data_and_last_period(analysis.dataset)),
            ).lastrowid
            uses = [(number, name, digests[piece]) for name, piece in pieces.items()]
            database.executemany("INSERT INTO uses VALUES (?, ?, ?)", uses)
            database.execute("UPDATE about SET head = ?, changed = ?", (number, now))
            read_back = "SELECT version, name, digest FROM uses JOIN pieces USING (digest) WHERE version = ?"
            if set(database.execute(read_back, (_one(database, _HEAD)[0],))) != set(uses):
                raise sqlite3.DatabaseError("the file is damaged")
            _drop_oldest(database)
            if self.path and _size(database) // MB > size // MB:
                check_room(_size(database) - self.path.stat().st_size)
        self._verified = set(digests.values())
        self._remember(number or 0, analysis)

    def _store(self, database: sqlite3.Connection, piece: bytes, digest: str) -> None:
        """Store a piece unless it is there, whole: new work must not rest on a damaged one."""
        if digest in self._verified:
            found = database.execute("SELECT 1 FROM pieces WHERE digest = ?", (digest,))
        else:
            found = database.execute("SELECT 1 FROM pieces WHERE digest = ? AND content = ?", (digest, piece))
        if not found.fetchone():
            database.execute("REPLACE INTO pieces VALUES (?, ?)", (digest, piece))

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
    """Drop versions until the file is small enough, but never the head or its parent, so that undo still works."""
    spare = """
        SELECT min(old.number) FROM versions old, about JOIN versions new ON new.number = head
        WHERE old.number != head AND old.number IS NOT new.parent
    """
    while _size(database) > MOST_BYTES and (oldest := _one(database, spare)[0]):
        database.execute("DELETE FROM versions WHERE number = ?", (oldest,))
        database.execute("DELETE FROM uses WHERE version = ?", (oldest,))
        database.execute("UPDATE versions SET parent = NULL WHERE parent = ?", (oldest,))
        database.execute("DELETE FROM pieces WHERE digest NOT IN (SELECT digest FROM uses)")
