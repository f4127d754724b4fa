"""Tools that write the owner's own words: write, append, replace and merge."""

import re

from psos.agents.tools.delivery import LAID_OUT, added, destination, document, says, suffix_of
from psos.agents.tools.job import Job, Misfit, Unclear, Work
from psos.agents.tools.reading import DOCUMENTS, TABLES, plain, shown, text_of
from psos.agents.tools.selection import NoneFit, one, several
from psos.core.documents.word_edits import appended, replaced
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.workspace import Entry
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.counting import counted

EMPTY = re.compile(r"(?i)\b(empty|blank|touch)\b")
OVER = re.compile(
    r"(?i)\b(overwrit\w+|replac\w+|only|nothing but|create|new file|write .* to|should (say|read))\b"
)
AT_THE_TOP = re.compile(r"(?i)\b(prepend|top|start|beginning|first line)\b")
MANY = re.compile(
    r"(?i)\b((all|every|any|each)( of)?( the| my| these)?( \S+)? (files?|documents?|docs|notes)|folder|files|documents|project)\b|\*\."
)


def write(job: Job) -> Work:
    text = "" if EMPTY.search(job.request.text) and '"text' not in job.request.text else job.given("text")
    if (
        not text
        and not EMPTY.search(job.request.text)
        and re.search(r"(?i)\b(with|of|from|about)\b", job.request.text)
    ):
        raise Misfit("I cannot tell what the file should say.")
    job.needed("into")
    text = (
        text
        if EMPTY.search(job.request.text) or not re.search(r":|\b(say|note|writ)", job.request.text, re.I)
        else job.needed("text")
    )
    name = destination(job, "")
    if (entry := job.door.files.find(name)) and entry.size and not OVER.search(job.request.text):
        return _append_to(job, entry, job.needed("text"))  # "Put this in notes.txt" loses nothing
    outcome = Outcome(said=f"Wrote {name}.", paths=(name,), checks=says(name, text))
    return Work(outcome, [Edit(Kind.WRITE, name, data=document(name, text))])


def append(job: Job) -> Work:
    text = job.needed("text")
    try:
        return _append_to(job, one(job, changing=True), text)
    except NoneFit as missing:
        if job.request.values("new"):
            raise Misfit(str(missing)) from None
        raise


def _append_to(job: Job, entry: Entry, text: str) -> Work:
    at_top = bool(AT_THE_TOP.search(job.parse(job.step.words.replace(text, "")).text))
    if entry.suffix == ".docx":
        data = appended(job.door.files.data(entry.path), text, at_top)
    else:
        old = plain(job, entry)
        data = old.saved(
            added("", text, old.line_end) + old.text if at_top else added(old.text, text, old.line_end)
        )
    said = f"Added a line to the {'top' if at_top else 'end'} of {entry.path}."
    checks = says(entry.path, text) if entry.suffix not in TABLES else ()
    return Work(
        Outcome(said=said, paths=(entry.path,), checks=checks), [Edit(Kind.WRITE, entry.path, data=data)]
    )


def replace(job: Job) -> Work:
    if not job.given("old") and job.door.tools["fix"].cues.search(job.request.text.lower()):
        raise Misfit("I cannot tell which text to replace.")
    old, new = job.needed("old"), job.needed("new")
    edges = (r"(?<![^\W_])" if old[0].isalnum() else "", r"(?![^\W_])" if old[-1].isalnum() else "")
    exact = re.compile(re.escape(old).join(edges))
    entries = _to_edit(job)
    texts = {entry: text for entry in entries if (text := text_of(job, entry))}
    pattern = exact if any(map(exact.search, texts.values())) else re.compile(exact.pattern, re.IGNORECASE)
    hits = {entry: len(pattern.findall(text)) for entry, text in texts.items() if pattern.search(text)}
    if not hits:
        where = entries[0].path if len(entries) == 1 else f"any of {counted(len(entries), 'file')}"
        raise PsosError(f"“{old}” is not in {where}.")
    edits = [Edit(Kind.WRITE, entry.path, data=substituted(job, entry, pattern, new)) for entry in hits]
    where = edits[0].path if len(hits) == 1 else counted(len(hits), "file")
    return Work(
        Outcome(
            said=f"Replaced “{old}” with “{new}” in {where}, {counted(sum(hits.values()), 'time')}.",
            paths=tuple(edit.path for edit in edits),
            checks=tuple(check for edit in edits[:20] for check in says(edit.path, new)),
        ),
        edits,
    )


def substituted(job: Job, entry: Entry, pattern: re.Pattern[str], new: str) -> bytes:
    if entry.suffix == ".docx":
        return replaced(job.door.files.data(entry.path), pattern, new)
    if entry.suffix in DOCUMENTS:
        raise PsosError(
            f"{entry.path} has it too, and I can edit only text and Word files. Nothing was changed."
        )
    file = plain(job, entry)
    return file.saved(pattern.sub(lambda _: new, file.text))


def _to_edit(job: Job) -> list[Entry]:
    if job.request.values("file") and job.given("files"):
        return several(job)
    if not MANY.search(job.request.text):
        try:
            return [one(job, changing=True)]
        except Unclear:
            if not job.lexicon.deep.search(job.request.text) and "wherever" not in job.request.text.lower():
                raise
    return several(job, deep=True, otherwise_all=True)


def merge(job: Job) -> Work:
    job.needed("into")
    name = destination(job, "")
    parts = [entry for entry in several(job) if entry.path != name]
    if len(job.parse(job.step.arguments.get("files", "")).values("file")) < len(parts):
        parts.sort(
            key=lambda e: [int(run) if run.isdigit() else run for run in re.split(r"(\d+)", e.path.lower())]
        )
    if len(parts) < 2:
        raise Misfit(f"There is only {parts[0].path if parts else name} to join.")
    if any(part.suffix in (".pdf", ".xlsx") for part in parts) and suffix_of(name) in (*LAID_OUT, ".xlsx"):
        raise PsosError(
            "I can join the text of PDFs and workbooks into a text file, but not the files themselves."
        )
    texts = [shown(job, part).replace("\r\n", "\n") for part in parts]
    if all(part.suffix in TABLES for part in parts):
        header = texts[0].partition("\n")[0]
        if stranger := next(
            (p for p, text in zip(parts, texts, strict=True) if text.partition("\n")[0] != header), None
        ):
            raise PsosError(f"{stranger.path} does not start with the same columns as {parts[0].path}.")
        texts[1:] = [text.partition("\n")[2] for text in texts[1:]]
    gap = "\n" if suffix_of(name) in (".md", *LAID_OUT) else ""
    joined = gap.join(text if text.endswith("\n") else f"{text}\n" for text in texts if text)
    paths = tuple(part.path for part in parts)
    checked = suffix_of(name) == ".txt"
    checks = tuple(check for text in texts[:20] for check in says(name, text)) if checked else ()
    outcome = Outcome(
        said=f"Joined {', '.join(paths[:6])}{'…' * (len(paths) > 6)} as {name}.",
        paths=(name,),
        inputs=paths,
        checks=checks,
    )
    return Work(
        outcome, [Edit(Kind.WRITE, name, data=document(name, joined, all(p.suffix == ".md" for p in parts)))]
    )
