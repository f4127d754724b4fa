"""The audit log: a chain of keyed seals, with its head anchored in a file and, if used, the keyring.

An edit or a gap breaks the chain, and a cut tail falls short of the head. Records hold identifiers and
keyed digests, never the owner's text, so shredding a domain leaves the chain whole.
"""

import hmac
import math
import threading
import time
from collections.abc import Iterator, Sequence
from typing import Literal

from psos.records import Record
from psos.vault.durable import replace_file
from psos.vault.keys import Keys
from psos.vault.store import Store
from psos.vault.vault import AUDIT_ANCHOR

OWNER = "owner"
Head = tuple[int, str]  # a record's number and seal
EMPTY: Head = (0, "")
INSERT = "INSERT INTO audit (number, seal, body) VALUES (?, ?, ?)"
ROWS_AT_ONCE = 500


class Event(Record):
    at: float
    actor: str
    action: str
    allowed: bool
    facts: dict[str, str]


class Verdict(Record):
    ok: bool
    records: int
    problem: str = ""


class Audit:
    def __init__(self, system: Store, keys: Keys) -> None:
        self._store, self._keys, self._anchor = system, keys, keys.home / AUDIT_ANCHOR
        self._witnessed = self._claimed(keys.witnessed()) or EMPTY
        self._lock = threading.Lock()
        last = system.rows("SELECT number, seal FROM audit ORDER BY number DESC LIMIT 1")
        stored, anchored = last[0] if last else EMPTY, self._anchored()
        if anchored is None and not last:
            self._set_anchor(anchored := EMPTY)
        # The log runs ahead of its anchor after a crash. If instead it falls short, or the anchor is
        # gone, the chain goes on with a gap, so that new records never paper over the loss.
        self._head = (stored[0] + 1, "") if anchored is None else max(stored, anchored)

    def record(self, actor: str, action: str, allowed: bool = True, **facts: str) -> None:
        """Raises if the record cannot be stored, and then the action must not happen."""
        self.append([Event(at=time.time(), actor=actor, action=action, allowed=allowed, facts=facts)])

    def append(self, events: Sequence[Event]) -> None:
        """All or none."""
        with self._lock:
            head, rows = self._head, []
            for body in map(Event.model_dump_json, events):
                head = self._next(head, body)
                rows.append((*head, body))
            with self._store.writing() as session:
                session.connection().exec_driver_sql(INSERT, rows)
            self._head = head
            self._set_anchor(head)

    def latest(self, limit: int) -> list[Event]:
        rows = self._store.rows("SELECT body FROM audit ORDER BY number DESC LIMIT ?", limit)
        return [Event.model_validate_json(body) for (body,) in rows]

    def stating(self, fact: Literal["task", "part", "book"], value: str) -> list[Event]:
        """Every record with this fact. SQLite finds each fact's index by the text of its expression."""
        stated = f"CASE WHEN json_valid(body) THEN json_extract(body, '$.facts.{fact}') END"
        rows = self._store.rows(f"SELECT body FROM audit WHERE {stated} = ? ORDER BY number", value)
        return [Event.model_validate_json(body) for (body,) in rows]

    def verify(self) -> Verdict:
        """Agents go on meanwhile. The anchor is read first, so the log can only have grown past it."""
        with self._lock:
            anchored, head = self._anchored(), EMPTY
        reached = anchored == EMPTY
        for number, seal, body in self._stored():
            head = self._next(head, body)
            if head != (number, seal):
                return Verdict(
                    ok=False, records=head[0] - 1, problem=f"Record {head[0]} is changed or missing."
                )
            reached |= head == anchored
        problem = "" if reached else "The log's end is cut off, or its anchor is missing."
        return Verdict(ok=reached, records=head[0], problem=problem)

    def close(self) -> None:
        """The keyring is too slow to tell of each record, but it shows an earlier folder put back."""
        self._keys.witness(self._signed(self._head))

    def _stored(self) -> Iterator[tuple[int, str, str]]:
        query = "SELECT number, seal, body FROM audit WHERE number > ? ORDER BY number LIMIT ?"
        after: float = -math.inf
        while rows := self._store.rows(query, after, ROWS_AT_ONCE):
            yield from rows
            after = rows[-1][0]

    def _seal(self, text: str) -> str:
        return hmac.digest(self._keys.derived("audit"), text.encode(), "sha256").hex()

    def _next(self, head: Head, body: str) -> Head:
        return head[0] + 1, self._seal(f"record {head[0] + 1} {head[1]} {body}")

    def _signed(self, head: Head) -> str:
        claim = f"{head[0]}:{head[1]}"
        return f"{claim} {self._seal(f'anchor {claim}')}"

    def _claimed(self, text: str) -> Head | None:
        claim, _, signature = text.partition(" ")
        number, _, seal = claim.partition(":")
        return (int(number), seal) if signature == self._seal(f"anchor {claim}") else None

    def _set_anchor(self, head: Head) -> None:
        replace_file(self._anchor, self._signed(head).encode())

    def _anchored(self) -> Head | None:
        filed = self._claimed(self._anchor.read_text("ascii", "replace") if self._anchor.exists() else "")
        return max(filed, self._witnessed) if filed else None
