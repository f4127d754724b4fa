"""One SQLCipher file: opening, migrating, and transactions with errors that an owner can act on."""

import json
import shutil
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import sqlcipher3
from sqlalchemy import ColumnElement, QueuePool, event, func, type_coerce
from sqlalchemy.exc import DBAPIError
from sqlalchemy.types import NullType
from sqlmodel import Session, create_engine, select

from psos.errors import PsosError
from psos.vault.sketches import sketch_of

SQLITE_READONLY, SQLITE_IOERR, SQLITE_CORRUPT, SQLITE_FULL, SQLITE_CANTOPEN, SQLITE_NOTADB = (
    8,
    10,
    11,
    13,
    14,
    26,
)


class Damaged(PsosError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"The vault file {path} is damaged. Nothing was changed; restore it from a backup.")


def among(column: object, values: Iterable[str | int]) -> ColumnElement[bool]:
    """SQL's IN, for more values than a statement may have parameters."""
    return type_coerce(column, NullType).in_(
        select(func.json_each(json.dumps(list(values))).table_valued("value").c.value)
    )


def has_met_damage(connection: Any) -> bool:
    """SQLCipher gives a page that fails its authentication as zeros. At a value's end, no error comes."""
    return bool(connection.cursor().execute("PRAGMA cipher_status").fetchall() == [("0",)])


class Store:
    """`migrations` are SQL scripts, and the file's version is how many of them it has had."""

    def __init__(self, path: Path, key: bytes, migrations: Sequence[str], new: bool = False) -> None:
        self.path, self._key = path, key
        self.on_damaged: Callable[[], None] = lambda: None  # may raise a fuller message
        self._writing = threading.RLock()
        self._engine = create_engine(
            "sqlite://",
            module=sqlcipher3,
            creator=self._connect,
            poolclass=QueuePool,
            max_overflow=-1,
            pool_use_lifo=True,  # the connection that wrote last still has its pages decrypted
            hide_parameters=True,  # or an error message would quote the owner's text
        )
        # The driver begins no transaction for reads, so two of them could see different states.
        event.listen(self._engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
        self._require_file(new)
        with self.connection() as connection:
            self._migrate(connection, migrations)

    def _require_file(self, new: bool) -> None:
        if new:
            self.path.touch(mode=0o600, exist_ok=False)
        elif not self.path.exists():
            raise PsosError(f"The vault file {self.path} is missing. Nothing was changed.")
        elif not self.path.stat().st_size:
            raise self._damaged()

    def _open(self) -> Any:
        return sqlcipher3.connect(self.path, timeout=30, isolation_level=None, check_same_thread=False)

    def _connect(self) -> Any:
        if not self._key:
            raise PsosError("The vault is sealed.")
        connection = self._open()
        try:
            connection.executescript(
                f"""PRAGMA key = "x'{self._key.hex()}'"; PRAGMA cipher_log_level = NONE;
                PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;
                PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216;"""
            )
        except sqlcipher3.Error:
            connection.close()
            raise
        connection.create_function("sketch_of", 1, sketch_of)
        return connection

    def _migrate(self, connection: Any, migrations: Sequence[str]) -> None:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > len(migrations):
            raise PsosError("This vault was written by a newer version of the program. Nothing was changed.")
        if version == len(migrations):
            return
        if version:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            self._copy_to(self.path.with_suffix(f".v{version}.copy"))
        steps = ";".join(migrations[version:])
        connection.executescript(
            f"PRAGMA journal_mode = WAL; BEGIN; {steps}; PRAGMA user_version = {len(migrations)}; COMMIT"
        )

    def _copy_to(self, copy: Path) -> None:
        try:
            shutil.copy(self.path, copy)
        except OSError as error:
            copy.unlink(missing_ok=True)
            raise PsosError(
                f"{self.path} must be copied before an upgrade, and could not be: {error.strerror}. "
                "Nothing was changed."
            ) from error

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._explaining(), Session(self._engine, expire_on_commit=False) as session:
            try:
                yield session
            finally:
                self._require_true_reading(session)

    def rows(self, query: str, *values: object) -> list[tuple[Any, ...]]:
        """One query in plain SQL, for reads so frequent that a session would be most of their cost."""
        with self._explaining(), closing(self._engine.raw_connection()) as connection:
            rows = list(connection.cursor().execute(query, values))
            if has_met_damage(connection):
                raise self._damaged()
            return rows

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction, on disk when the block ends."""
        with self._writing, self.reading() as session:
            yield session
            self._require_true_reading(session)
            session.commit()

    @contextmanager
    def connection(self, may_be_damaged: bool = False) -> Iterator[Any]:
        """One of the driver's, outside the pool and in no transaction."""
        with self._explaining(), closing(self._connect()) as connection:
            yield connection
            if not may_be_damaged and has_met_damage(connection):
                raise self._damaged()

    def purge(self) -> None:
        """Drop what still holds deleted data: the log's old pages, and copies taken for migrations."""
        with self._writing, self.connection() as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        for copy in self.path.parent.glob(f"{self.path.stem}.v*.copy"):
            copy.unlink()

    def verify(self) -> None:
        """Read every page, which checks its authentication code."""
        with self.connection() as connection:
            if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",) or has_met_damage(
                connection
            ):
                raise self._damaged()

    def is_whole(self, but_for: Collection[str]) -> bool:
        """Every page of every table but these."""
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage"
        try:
            with closing(self._connect()) as connection:
                return all(
                    connection.execute(f"PRAGMA quick_check('{table}')").fetchone() == ("ok",)
                    for (table,) in connection.execute(tables).fetchall()
                    if table not in but_for
                ) and not has_met_damage(connection)
        except sqlcipher3.DatabaseError:
            return False

    def close(self) -> None:
        with self._writing:
            self._key = b""
            self._engine.dispose()

    def _require_true_reading(self, session: Session) -> None:
        if session.in_transaction() and session.is_active and has_met_damage(session.connection().connection):
            session.rollback()
            raise self._damaged()

    def _damaged(self) -> Damaged:
        self._engine.dispose()  # a connection that has met a bad page fails at every later read
        self.on_damaged()
        return Damaged(self.path)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except MemoryError as error:  # which is also what SQLCipher says to a write after a bad page
            if self.is_whole(but_for=()):
                raise
            raise self._damaged() from error
        except (DBAPIError, sqlcipher3.Error) as error:
            code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF
            if code in (SQLITE_FULL, SQLITE_IOERR):
                raise PsosError(
                    "The disk is full or failing, so that was not saved. The vault is whole."
                ) from error
            if code in (SQLITE_READONLY, SQLITE_CANTOPEN):
                raise PsosError(f"The vault folder {self.path.parent} cannot be written to.") from error
            if code in (SQLITE_CORRUPT, SQLITE_NOTADB):
                raise self._damaged() from error
            raise
