"""Fills a throwaway vault with what years of use would leave in it."""

import random
import secrets
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np
from sqlmodel import insert

from psos.agents.answering.answer import Answer, Status
from psos.app.chatting.talk import Setup
from psos.app.host import Host
from psos.core.governance.audit import Event
from psos.core.learning.card import Card, Review
from psos.core.learning.course import Course
from psos.core.learning.exercise import Exercise, Form
from psos.core.learning.recall import Grade, Recall
from psos.core.learning.sitting import DAY_SECONDS
from psos.core.sources import Citation
from psos.core.tasks.task import Task
from psos.progress import Watch
from psos.vault.chats import Chats
from psos.vault.dossiers import as_row
from psos.vault.library.content import Content
from psos.vault.library.documents import Document, Documents, Version
from psos.vault.rows import DerivationRow, DossierRow, TurnRow
from psos.vault.sketches import Vector
from psos.vault.vault import DEFAULT_DOMAIN

NOUNS = "boiler garden invoice ladder market orchard parcel quarry river school tenant voucher window"
VERBS = "follows covers replaces delays needs precedes"
MARKDOWN = "{}\n\n- {}\n- **{}**\n\n```python\nfor line in lines:\n    print(line.strip())\n```\n\n{}"
AT_ONCE = 2000


class Stock:
    """What it makes is dated up to so many `days` ago, and none of it today."""

    def __init__(self, host: Host, days: int = 365) -> None:
        self.host, self._days = host, days
        self._chance, self._home = random.Random(0), host.vault.domain(DEFAULT_DOMAIN)

    def prose(self, sentences: int) -> str:
        pick, nouns, verbs = self._chance.choice, NOUNS.split(), VERBS.split()
        return " ".join(
            f"The {pick(nouns)} {pick(verbs)} {pick(nouns)} number {pick(range(9999))} of the {pick(nouns)}."
            for _ in range(sentences)
        )

    def documents(self, count: int, watch: Watch) -> None:
        """Of one passage each, with random vectors."""
        for done in range(count):
            watch.report("Storing documents", done, count)
            name, text = secrets.token_hex(8), self.prose(6)
            version = Version(f"/notes/{name}.txt", name, date(2026, 1, 1), text.encode(), Content(text=text))
            Documents(self._home).put(version)
        embedder, noise = self.host.doors.lineup(watch).searcher(), np.random.default_rng(count)
        width = embedder.embed(["width"]).shape[1]

        def embed(texts: Sequence[str]) -> Vector:
            vectors = noise.standard_normal((len(texts), width), np.float32)
            return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

        self.host.librarian.library.embed_backlog(replace(embedder, embed=embed), watch, True)

    def chat(self, turns: int, cited: Document, setup: Setup) -> str:
        """Its answers take turns: one with a quote, then one in Markdown."""
        chat = Chats(self.host.vault).create(self._home, self.prose(1), setup.model_dump_json()).id
        began, rows = self._moment(), list[dict[str, object]]()
        for number in range(turns):
            answer = self._written() if number % 2 else self._quoting(cited)
            row = {"id": secrets.token_hex(8), "chat": chat, "asked": began + number, "reply": answer.text}
            row |= {"question": self.prose(1), "details": answer.model_dump_json()}
            rows.append(row | {"parent": rows[-1]["id"] if rows else ""})
        with self._home.store.writing() as session:
            session.exec(insert(TurnRow), params=rows)
            session.exec(
                insert(DerivationRow), params=[{"turn": r["id"], "document": cited.id} for r in rows[::2]]
            )
        return chat

    def cards(self, count: int, course: Course) -> None:
        """Four in five have had a review."""
        cards, reviews = [], []
        for number in range(count):
            exercise = Exercise(form=Form.FLASH, question=f"What follows {number}?", answer=str(number + 1))
            card = Card(exercise=exercise, position=number)
            if number % 5:
                card = card.but(state="seen", recall=Recall().after(Grade.GOOD, then := self._moment()))
                reviews.append(Review(made=then, card=card.id, grade=Grade.GOOD, alone=True, right=True))
            cards.append(card)
        self.host.courses.family(course).put(*cards, *reviews)

    def tasks(self, count: int, model: Task) -> None:
        """Copies of one that was really done, with its acts and its episode."""
        records, rows = self.host.doors.records, list[dict[str, object]]()
        children = [*records.acts.all(parent=model.id), *records.episodes.all(parent=model.id)]
        for _ in range(count):
            task = model.but(id=secrets.token_hex(5), made=self._moment())
            copies = (
                child.but(id=secrets.token_hex(5), parent=task.id, made=task.made) for child in children
            )
            rows += map(as_row, (task, *copies))
        with self.host.vault.domain(model.domain).store.writing() as session:
            session.exec(insert(DossierRow), params=rows)

    def audit_records(self, count: int) -> None:
        """Half belong to tasks, ten to each."""
        for start in range(0, count, AT_ONCE):
            facts = (
                {"release": "0" * 16, "verdict": "allow"} | ({"task": f"{n // 20:x}"} if n % 2 else {})
                for n in range(start, min(count, start + AT_ONCE))
            )
            self.host.audit.append(
                [Event(at=time.time(), actor="daily", action="read", allowed=True, facts=f) for f in facts]
            )

    def _moment(self) -> float:
        return time.time() - self._chance.uniform(1, self._days) * DAY_SECONDS

    def _written(self) -> Answer:
        return Answer(status=Status.UNVERIFIED, text=MARKDOWN.format(*map(self.prose, (3, 1, 1, 2))))

    def _quoting(self, cited: Document) -> Answer:
        quote = self.prose(2)
        citation = Citation(
            document=cited.id, source=cited.paths[0], dated=cited.dated, page=None, start=0, quote=quote
        )
        return Answer(status=Status.ANSWERED, text=quote[:30], citations=(citation,), confidence=0.9)
