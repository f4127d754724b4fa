"""Brings a ChatGPT export in: each conversation as a chat, and as a transcript in the library."""

import hashlib
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from psos.app.chatting import chatgpt_files, chatgpt_format
from psos.app.chatting.chatgpt_files import Damaged, Listing
from psos.app.chatting.chatgpt_format import Conversation, Malformed
from psos.app.chatting.grafting import Graft, graft
from psos.app.chatting.talk import Setup
from psos.app.doors import Doors
from psos.core.governance.audit import OWNER
from psos.errors import PsosError
from psos.progress import Watch
from psos.text.counting import counted
from psos.vault import imported
from psos.vault.chats import Chat, Chats
from psos.vault.library import keywords
from psos.vault.library.content import Content
from psos.vault.library.documents import Documents, Version
from psos.vault.library.library import Scope
from psos.vault.vault import DEFAULT_DOMAIN, Domain

MAX_CONVERSATIONS = 200_000
BATCH, BATCH_CHARS = 250, 3_000_000  # whichever comes first goes into one transaction
STAGE = "Importing conversations"
NOT_IN_A_NAME = str.maketrans("/\\", "--")


@dataclass(frozen=True)
class Failure:
    conversation: str
    reason: str

    def __str__(self) -> str:
        return f"{self.conversation}: {self.reason}"


@dataclass
class Imported:
    conversations: int = 0  # that are new
    messages: int = 0  # likewise, also in conversations that have grown
    grown: int = 0
    unchanged: int = 0
    failed: list[Failure] = field(default_factory=list)

    def __str__(self) -> str:
        counts = {"had grown": self.grown, "already here": self.unchanged, "not read": len(self.failed)}
        rest = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        added = f"{counted(self.conversations, 'conversation')} and {counted(self.messages, 'message')} added"
        return f"{added}; {rest}." if rest else f"{added}."


@dataclass(frozen=True)
class _Change:
    chat: Chat
    graft: Graft
    shelf: Domain  # of its transcript
    transcript: Version
    is_new: bool


class ChatImport:
    def __init__(self, doors: Doors, chats: Chats) -> None:
        self._doors, self._chats, self._vault = doors, chats, doors.records.vault
        self._one_at_a_time = threading.Lock()

    def chatgpt(self, export: Path, watch: Watch, domain: str = DEFAULT_DOMAIN) -> Imported:
        """What is stored before a stop stays, and the next import goes on from there.

        A conversation that is here already stays in its domain.
        """
        target, outcome = self._vault.domain(domain), Imported()
        if self._vault.damaged_compartments:
            raise PsosError("A compartment cannot be opened, so it is unknown which chats it holds.")
        readers = {home.name: self._doors.reader(_scope(home)) for home in self._vault.domains()}
        with chatgpt_files.listings(export) as listings, self._one_at_a_time:
            self._doors.governance.audit.record(OWNER, "import chats", domains=target.id)
            for batch in _batches(_read(listings, outcome.failed, watch)):
                watch.check()
                homes = self._chats.homes([conversation.chat for conversation in batch])
                planned = [self._plan(one, homes.get(one.chat), target, readers) for one in batch]
                self._store(changes := [change for change in planned if change])
                outcome.unchanged += len(batch) - len(changes)
                outcome.conversations += sum(change.is_new for change in changes)
                outcome.grown += sum(not change.is_new for change in changes)
                outcome.messages += sum(change.graft.messages for change in changes)
        return outcome

    def _plan(
        self, conversation: Conversation, home: Domain | None, target: Domain, readers: dict[str, str]
    ) -> _Change | None:
        name, now, shelf = conversation.chat, time.time(), home or target
        grafted = graft(conversation, imported.turns_in(home, name) if home else (), readers[shelf.name], now)
        if not grafted.changed:
            return None
        setup = Setup(scope=_scope(shelf), general=True).model_dump_json()
        chat = Chat(name, shelf.name, conversation.title, conversation.updated or now, setup)
        path = f"{imported.folder_of(name)}{chat.title.translate(NOT_IN_A_NAME)}.md"
        for domain in self._vault.domains() if home else ():
            if found := imported.transcript_in(domain, name):
                shelf, path = domain, found[0]
        return _Change(chat, grafted, shelf, _transcript(chat, grafted.turns, path), not home)

    def _store(self, changes: Sequence[_Change]) -> None:
        """Transcripts go first: after a crash in between, the chats still count as new."""
        transcripts: dict[str, str] = {}
        for shelf in {change.shelf for change in changes}:
            documents, own = Documents(shelf), [change for change in changes if change.shelf == shelf]
            with imported.writing(shelf) as session, keywords.tallying(session.connection()):
                written = {change.chat.id: documents.write(session, change.transcript) for change in own}
                imported.collect(session.connection(), written.values())
            transcripts |= written
            if not all(change.is_new for change in own):
                self._doors.library.changed(shelf)
        for home in {change.chat.domain for change in changes}:
            with imported.writing(self._vault.domain(home)) as session:
                for chat, grafted in ((c.chat, c.graft) for c in changes if c.chat.domain == home):
                    turns, in_sight = grafted.changed, grafted.in_sight
                    imported.write(session.connection(), chat, turns, in_sight, transcripts[chat.id])


def _scope(home: Domain) -> Scope:
    return Scope(domains=(home.name,) if home.compartment else ())


def _read(listings: Sequence[Listing], failed: list[Failure], watch: Watch) -> Iterator[Conversation]:
    total, number = sum(listing.size for listing in listings), 0

    def reporting(before: int) -> Callable[[int], None]:
        return lambda done: watch.report(STAGE, before + done, total)

    for at, listing in enumerate(listings):
        try:
            for raw in chatgpt_files.conversations(listing, reporting(sum(x.size for x in listings[:at]))):
                if (number := number + 1) > MAX_CONVERSATIONS:
                    why = f"The export has over {MAX_CONVERSATIONS:,} conversations. The rest were not read."
                    failed.append(Failure(listing.name, why))
                    return
                try:
                    if conversation := chatgpt_format.conversation(raw):
                        yield conversation
                except Malformed as error:
                    failed.append(Failure(chatgpt_format.name_of(raw, number), str(error)))
        except Damaged as error:
            failed.append(Failure(f"{listing.name}, from conversation {number + 1:,} on", str(error)))


def _batches(conversations: Iterator[Conversation]) -> Iterator[list[Conversation]]:
    """No batch holds a conversation twice, so the second is seen to be there already."""
    batch, chars = dict[str, Conversation](), 0
    for one in conversations:
        if len(batch) == BATCH or chars > BATCH_CHARS or one.chat in batch:
            yield list(batch.values())
            batch, chars = {}, 0
        batch[one.chat] = one
        chars += sum(
            len(m.text) for exchange in one.exchanges for m in (exchange.question, *exchange.replies)
        )
    yield list(batch.values())


def _transcript(chat: Chat, turns: Sequence[imported.Kept], path: str) -> Version:
    """Of what ChatGPT had, in every branch. What was said here is left out."""
    said = [
        f"{speaker}: {text}"
        for turn in turns
        for speaker, text in (("You", turn.question), ("ChatGPT", turn.reply))
        if text and turn.imported
    ]
    text = "\n\n".join([f"# {chat.title}", *said])
    day = datetime.fromtimestamp(turns[0].asked).astimezone().date()
    original = f"{text}\n\n<!-- chat {chat.id} -->\n".encode()  # two chats with the same words stay two
    return Version(
        path, hashlib.sha256(original).hexdigest(), day, original, Content(text=text, title=chat.title)
    )
