"""A file's text, for tools that look through many files."""

from psos.agents.tools.job import Job
from psos.core.effects.workspace import Entry
from psos.errors import Cancelled, PsosError
from psos.text.plain import Plain, decoded

DOCUMENTS = (".pdf", ".docx", ".xlsx", ".xlsm", ".eml")
TABLES = (".csv", ".tsv", ".xlsx", ".xlsm")
PROSE = (".txt", ".md", ".markdown", ".rst", ".docx", ".pdf", ".html", ".htm", ".eml", "")
MOST_SEARCHED_BYTES = 50_000_000


def plain(job: Job, entry: Entry) -> Plain:
    return decoded(entry.path, job.door.files.data(entry.path))


def shown(job: Job, entry: Entry) -> str:
    return job.door.files.content(entry.path).text if entry.suffix in DOCUMENTS else plain(job, entry).text


def text_of(job: Job, entry: Entry) -> str | None:
    """None for a picture, a film or anything else that holds no text to be read."""
    job.door.watch.check()
    if entry.size > MOST_SEARCHED_BYTES:
        return None
    data = job.door.files.data(entry.path)  # a refusal by the rules must not pass for a file without text
    try:
        return shown(job, entry) if entry.suffix in DOCUMENTS else decoded(entry.path, data).text
    except Cancelled:
        raise
    except PsosError:
        return None
