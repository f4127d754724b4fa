"""The tables as they are today. `migrations` holds how they came to be, and a test keeps the two in step."""

from datetime import date

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

# In the system store.


class DomainRow(SQLModel, table=True):
    __tablename__ = "domain"
    id: str = Field(primary_key=True)
    name: str
    compartment: bool = False
    shredding: bool = False


class EntryRow(SQLModel, table=True):
    """A profile, policy, release, model or setting, as JSON."""

    __tablename__ = "entry"
    kind: str = Field(primary_key=True)
    name: str = Field(primary_key=True)
    body: str


class AuditRow(SQLModel, table=True):
    __tablename__ = "audit"
    number: int = Field(primary_key=True)
    body: str
    seal: str


# In each domain's store.


class DocumentRow(SQLModel, table=True):
    __tablename__ = "document"
    id: str = Field(primary_key=True)
    digest: str
    title: str
    dated: date
    size: int
    pages: list[int] = Field(sa_type=JSON)
    columns: list[str] = Field(sa_type=JSON)
    warning: str
    credit: str = '{"key": ""}'  # what the file itself says of its title, authors, year and DOI
    authors: list[str] = Field(default_factory=list, sa_type=JSON)
    year: int | None = None
    added: float = 0.0
    deleted: bool = False


class ReferenceRow(SQLModel, table=True):
    """The entries of a bibliography that a file's name, a DOI or a title points to, as JSON."""

    __tablename__ = "reference"
    clue: str = Field(primary_key=True)
    bibliography: str = Field(primary_key=True)
    entry: str


class BodyRow(SQLModel, table=True):
    __tablename__ = "body"
    document: str = Field(primary_key=True)
    text: str
    tables: str
    original: bytes


class LocationRow(SQLModel, table=True):
    """A path from which a document was added. The same bytes at two paths are one document."""

    __tablename__ = "location"
    path: str = Field(primary_key=True)
    document: str


class MembershipRow(SQLModel, table=True):
    __tablename__ = "membership"
    collection: str = Field(primary_key=True)
    document: str = Field(primary_key=True)


class PassageRow(SQLModel, table=True):
    __tablename__ = "passage"
    id: int = Field(default=None, primary_key=True)
    document: str
    start: int
    page: int | None
    heading: str
    text: str
    embedder: str = ""
    vector: bytes | None = None  # half-precision floats


class NextVectorRow(SQLModel, table=True):
    """By the embedder that will serve once every passage has one."""

    __tablename__ = "next_vector"
    passage: int = Field(primary_key=True)
    embedder: str
    vector: bytes


class SketchRow(SQLModel, table=True):
    """Triggers write it from the passage's vector."""

    __tablename__ = "sketch"
    passage: int = Field(primary_key=True)
    embedder: str
    bits: bytes


class SketchBlockRow(SQLModel, table=True):
    __tablename__ = "sketch_block"
    number: int = Field(primary_key=True)
    version: int


class IntakeRow(SQLModel, table=True):
    """A file that waits to be read or, with a `failure`, could not be."""

    __tablename__ = "intake"
    path: str = Field(primary_key=True)
    collection: str = ""
    failure: str = ""


class FolderRow(SQLModel, table=True):
    """A watched folder."""

    __tablename__ = "folder"
    path: str = Field(primary_key=True)
    collection: str = ""


class SightingRow(SQLModel, table=True):
    """How something in a watched folder was last seen. Its name and content are keyed digests."""

    __tablename__ = "sighting"
    folder: str = Field(primary_key=True)
    name: str = Field(primary_key=True)
    stamp: str
    content: str


class ChatRow(SQLModel, table=True):
    __tablename__ = "chat"
    id: str = Field(primary_key=True)
    title: str
    updated: float
    setup: str


class TurnRow(SQLModel, table=True):
    __tablename__ = "turn"
    id: str = Field(primary_key=True)
    chat: str
    asked: float
    question: str
    reply: str = ""
    details: str | None = None  # the answer as JSON; None once it has been erased
    parent: str = ""  # the turn before it
    aside: bool = False  # in a branch that is not in sight
    imported: str = ""  # the ids that an export gave its messages, as JSON


class DerivationRow(SQLModel, table=True):
    __tablename__ = "derivation"
    turn: str = Field(primary_key=True)
    document: str = Field(primary_key=True)


class DossierRow(SQLModel, table=True):
    """A record that holds the owner's text, such as a task, a memory or a card, as JSON."""

    __tablename__ = "dossier"
    id: str = Field(primary_key=True)
    kind: str
    parent: str | None
    made: float
    state: str
    title: str
    body: str
    rank: float = 0.0


class DossierSourceRow(SQLModel, table=True):
    __tablename__ = "dossier_source"
    dossier: str = Field(primary_key=True)
    document: str = Field(primary_key=True)


class AttachmentRow(SQLModel, table=True):
    """A file's bytes, kept so that a change can be made later, or undone."""

    __tablename__ = "attachment"
    dossier: str = Field(primary_key=True)
    digest: str = Field(primary_key=True)
    data: bytes
