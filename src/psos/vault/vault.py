"""The open vault: a system store, and a store for each domain under a key of its own."""

import hmac
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from sqlalchemy import literal_column
from sqlmodel import col, delete, select

from psos.errors import PsosError
from psos.vault import keys as key_file
from psos.vault import migrations
from psos.vault.keys import SYSTEM_STORE, Keys
from psos.vault.reserve import make_room
from psos.vault.rows import DomainRow
from psos.vault.store import Damaged, Store
from psos.vault.succession import renew_master

SYSTEM_FILE = "system.db"
AUDIT_ANCHOR = "audit.head"
DEFAULT_DOMAIN = "personal"
# By name, with whether each is a compartment. Shredding one of these leaves an empty one in its place.
STANDARD_DOMAINS = {DEFAULT_DOMAIN: False, "work": False, "learning": False, "finance": False, "health": True}
DOMAIN_NAME = re.compile(r"\w[\w -]{0,39}")
# Each of their rows is one file's bytes, so damage there is in the way of nothing else.
FILE_TABLES = ("body", "attachment")


class SetAside(PsosError):
    """A domain has just been found damaged, and from now on is left out."""


@dataclass(frozen=True)
class Domain:
    id: str  # names its file, so that the disk does not show which domains there are
    name: str
    compartment: bool  # searched only when the owner includes it
    store: Store = field(repr=False, compare=False)
    digest_key: bytes = field(repr=False, compare=False)

    def digest(self, text: str) -> str:
        """A fingerprint that nobody can match to a text once the domain is shredded."""
        return hmac.digest(self.digest_key, text.encode(errors="replace"), "sha256").hex()[:32]


def home_for(what: str, domains: Sequence[Domain]) -> Domain:
    """Where something that draws on these domains is kept: in their compartment, if there is one."""
    if len(compartments := list(dict.fromkeys(domain for domain in domains if domain.compartment))) > 1:
        raise PsosError(f"A {what} can draw on only one compartment, since it is kept there.")
    usual = [domain for domain in domains if domain.name == DEFAULT_DOMAIN]
    return (compartments or usual or domains)[0]


def create(home: Path, passphrase: str) -> tuple[Keys, str]:
    """Make a vault, and return its keys and the recovery key. It exists once its key file does."""
    if key_file.exists(home):
        raise PsosError(f"There is already a vault in {home}.")
    if (home / "domains").exists():
        raise PsosError(f"{home} holds a vault whose {key_file.KEY_FILE} is missing. Put that file back.")
    keys, file, recovery_key = Keys.draft(home, passphrase)
    for leftover in home.glob(f"{SYSTEM_FILE}*"):  # of a creation that was cut short
        leftover.unlink()
    Store(home / SYSTEM_FILE, keys.derived(SYSTEM_STORE), migrations.SYSTEM, new=True).close()
    keys.write(file)
    return keys, recovery_key


def _mark_of(store: Store) -> Path:
    return store.path.with_suffix(".damaged")


class Vault:
    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        make_room(keys.home)
        renew_master(keys, keys.home / SYSTEM_FILE, migrations.SYSTEM)
        self.system = Store(keys.home / SYSTEM_FILE, keys.derived(SYSTEM_STORE), migrations.SYSTEM)
        self._folder = keys.home / "domains"
        self._open: dict[str, Domain] = {}
        self._stores: dict[str, Store] = {}  # by the domain's id, with those that were set aside
        self.damaged: dict[str, str] = {}  # domains that did not open, with the reason
        for row in self._rows():
            if row.shredding:
                self._destroy(row)
                continue
            try:
                self._open[row.name] = self._domain(row)
            except PsosError as error:
                self.damaged[row.name] = f"The {row.name} domain cannot be opened. {error}"
        self._add_standard_domains()

    def domains(self) -> list[Domain]:
        return list(self._open.values())

    @property
    def damaged_compartments(self) -> bool:
        return any(row.compartment and row.name in self.damaged for row in self._rows())

    def domain(self, name: str) -> Domain:
        name = name.strip().lower()
        if name in self.damaged:
            raise PsosError(self.damaged[name])
        if name not in self._open:
            raise PsosError(
                f"There is no domain named “{name}”. There are: {', '.join(self._open)}. "
                "Make another in Settings, or with `psos domain add`."
            )
        return self._open[name]

    def chosen(self, names: Sequence[str]) -> list[Domain]:
        """The named domains or, without names, all but the compartments."""
        if names:
            return list(dict.fromkeys(map(self.domain, names)))
        return [domain for domain in self.domains() if not domain.compartment]

    def add_domain(self, name: str, compartment: bool = False) -> Domain:
        name = name.strip().lower()
        if not DOMAIN_NAME.fullmatch(name):
            raise PsosError("A domain's name has up to 40 letters, digits, spaces and hyphens.")
        if name in self._open or name in self.damaged:
            raise PsosError(f"There is already a domain named “{name}”.")
        row = DomainRow(id=secrets.token_hex(8), name=name, compartment=compartment)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self.keys.add_domain(row.id)
        domain = self._domain(row, new=True)
        with self.system.writing() as session:
            session.add(row)
        self._open[name] = domain
        return domain

    def shred(self, name: str) -> None:
        """Destroy a domain's key, then its files. Once begun, this is finished at the next unlock."""
        (row,) = (row for row in self._rows() if row.name == name)
        row.shredding = True
        with self.system.writing() as session:
            session.merge(row)
        self.damaged.pop(name, None)
        self._open.pop(name, None)
        if store := self._stores.pop(row.id, None):
            store.close()
        self._destroy(row)
        self._add_standard_domains()

    def close(self) -> None:
        for store in (*self._stores.values(), self.system):
            store.close()
        self._open = {}

    def _rows(self) -> list[DomainRow]:
        with self.system.reading() as session:
            return list(session.exec(select(DomainRow).order_by(literal_column("rowid"))))

    def _domain(self, row: DomainRow, new: bool = False) -> Domain:
        key = self.keys.domain_key(row.id)
        self._stores[row.id] = store = Store(self._folder / f"{row.id}.db", key, migrations.DOMAIN, new)
        if (mark := _mark_of(store)).exists():
            if not store.is_whole(but_for=FILE_TABLES):
                raise Damaged(store.path)
            mark.unlink()  # a copy has been put back
        store.on_damaged = partial(self._set_aside, row.name, store)
        return Domain(row.id, row.name, row.compartment, store, self.keys.digest_key(row.id))

    def _set_aside(self, name: str, store: Store) -> None:
        """One bad page would otherwise fail every search and list, of all domains, and the next unlock."""
        if name in self._open and not store.is_whole(but_for=FILE_TABLES):
            self.damaged[name] = f"The {name} domain cannot be opened. {Damaged(store.path)}"
            self._open.pop(name, None)
            _mark_of(store).touch(mode=0o600)
            raise SetAside(f"{self.damaged[name]} The other domains still work, so try again.")

    def _add_standard_domains(self) -> None:
        for name, compartment in STANDARD_DOMAINS.items():
            if name not in self._open and name not in self.damaged:
                self.add_domain(name, compartment)

    def _destroy(self, row: DomainRow) -> None:
        self.keys.destroy_domain(row.id)
        for file in self._folder.glob(f"{row.id}.*"):
            file.unlink()
        with self.system.writing() as session:
            session.exec(delete(DomainRow).where(col(DomainRow.id) == row.id))
        self.system.purge()
