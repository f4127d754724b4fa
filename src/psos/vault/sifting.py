"""Looks through chats and dossiers for words. It keeps no index, so nothing forgotten can be left in one."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from psos.progress import Watch
from psos.text.sought import Sought
from psos.vault.vault import Domain

BATCH = 200
SAID = "question || char(10) || reply"
WANTED = "IN (SELECT value FROM json_each(?))"


class Heading(NamedTuple):
    id: str
    title: str
    at: float
    parent: str | None
    state: str
    domain: Domain


Sifted = Iterator[tuple[Heading, str]]  # with the text that was looked through; none if the title matched
Texts = Callable[[Domain, str], list[tuple[str, ...]]]  # each id and text, given ids as JSON


def chats(domains: Sequence[Domain], sought: Sought, watch: Watch) -> Sifted:
    said = f"SELECT chat, {SAID} FROM turn WHERE chat {WANTED}"
    headings = _headings(domains, "SELECT id, title, updated, NULL, '' FROM chat")
    return _sift(headings, lambda domain, ids: domain.store.rows(said, ids), sought, watch)


def turns(chat: Heading) -> dict[str, str]:
    """The text of each, by its id."""
    return dict(chat.domain.store.rows(f"SELECT id, {SAID} FROM turn WHERE chat = ? ORDER BY asked", chat.id))


def dossiers(
    domains: Sequence[Domain], kind: str, fields: Sequence[str], sought: Sought, watch: Watch
) -> Sifted:
    """Only the title and the text in these `fields` are read, so nothing else can be found out by asking."""
    inside = f"""SELECT dossier.id, leaf.atom
        FROM dossier CROSS JOIN json_each(?) field CROSS JOIN json_tree(body, field.value) leaf
        WHERE dossier.id {WANTED} AND leaf.type = 'text'"""
    paths = json.dumps([f"$.{field}" for field in fields])
    headings = _headings(domains, "SELECT id, title, made, parent, state FROM dossier WHERE kind = ?", kind)
    return _sift(headings, lambda domain, ids: domain.store.rows(inside, paths, ids), sought, watch)


def _headings(domains: Sequence[Domain], query: str, *values: str) -> list[Heading]:
    found = {
        row[0]: Heading._make((*row, domain))
        for domain in domains
        for row in domain.store.rows(query, *values)
    }
    return sorted(found.values(), key=lambda heading: -heading.at)


def _sift(headings: list[Heading], texts: Texts, sought: Sought, watch: Watch) -> Sifted:
    """Those whose titles match, then the others, each newest first. Texts are read only as far as needed."""
    rest = []
    for heading in headings:
        if sought.is_in(heading.title):
            yield heading, ""
        else:
            rest.append(heading)
    for start in range(0, len(rest), BATCH):
        watch.check()
        batch, parts = rest[start : start + BATCH], defaultdict[str, list[str]](list)
        for domain in {heading.domain for heading in batch}:
            for one, part in texts(domain, json.dumps([h.id for h in batch if h.domain is domain])):
                parts[one].append(part)
        for heading in batch:
            if (text := "\n".join(parts[heading.id])) and sought.is_in(f"{heading.title}\n{text}"):
                yield heading, text
