"""A file's text: to edit it, to show it, or to look through it."""

from psos.agents.tools.job import Job
from psos.core.effects.workspace import Entry
from psos.errors import Cancelled, Halted, PsosError
from psos.text.plain import Plain, decoded

DOCUMENTS = (".pdf", ".docx", ".odt", ".pptx", ".epub", ".xlsx", ".xlsm", ".eml")
TABLES = (".csv", ".tsv", ".xlsx", ".xlsm")
PROSE = (".txt", ".md", ".markdown", ".rst", ".docx", ".odt", ".pdf", ".html", ".htm", ".eml", "")
MOST_SEARCHED_BYTES = 50_000_000


def plain(job: Job, entry: Entry) -> Plain:
    return decoded(entry.path, job.door.files.data(entry.path))


def shown(job: Job, entry: Entry) -> str:
    """Raises if a part could not be read, since the rest would pass for the whole."""
    if entry.suffix not in DOCUMENTS:
        return plain(job, entry).text
    content = job.door.files.content(entry.path)
    if content.warning:
        raise PsosError(f"{entry.path}: {content.warning}")
    return content.text


def text_of(job: Job, entry: Entry) -> str | None:
    """None for a picture, a film or anything else that holds no text to be read."""
    job.door.watch.check()
    if entry.size > MOST_SEARCHED_BYTES:
        return None
    data = job.door.files.data(entry.path)  # a refusal by the rules must not pass for a file without text
    try:
        if entry.suffix in DOCUMENTS:
            return job.door.files.content(entry.path).text
        return decoded(entry.path, data).text
    except (Cancelled, Halted):
        raise
    except PsosError:
        return None
