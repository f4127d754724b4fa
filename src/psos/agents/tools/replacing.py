"""Replaces words in text and Word files: in all of those that are meant, or in none."""

import re

from psos.agents.tools.documents import edited, require_same_columns, says
from psos.agents.tools.finding import as_typed
from psos.agents.tools.job import Job, Misfit, Unclear, Work
from psos.agents.tools.one_file import one
from psos.agents.tools.reading import DOCUMENTS, plain, shown, text_of
from psos.agents.tools.renaming import refuse_renaming
from psos.agents.tools.several_files import ALL, listed, several
from psos.core.documents.word_edits import replaced
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.workspace import Entry
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.counting import counted

# "in all my notes", "across the project", "*.md"
MANY = re.compile(
    r"(?i)\b((all|every|any|each|no|none)( of)?( the| my| these)?( \S+)? (files?|documents?|docs|notes)"
    r"|folder|files|documents|project)\b|\*\."
)
WHEREVER = re.compile(r"(?i)\bwherever\b")
# "only the first occurrence", "on line 3"
NOT_EVERYWHERE = re.compile(
    r"(?i)\b(first|second|third|last) (occurrence|instance|mention|one|time)\b"
    r"|\b(on|in) line \d|\bonly once\b"
)
IN_FILE_NAMES = re.compile(r"(?i)\bin (all )?(the |their |its |each |every )?file ?names?\b")
NOTHING = re.compile(r"""(?i)nothing|an empty string|""|''|“”""")
MOST_CHECKED = 20


def replace(job: Job) -> Work:
    refuse_renaming(job)
    old, new = _old_and_new(job)
    entries = _to_edit(job)
    texts = {e: shown(job, e) if len(entries) == 1 else text_of(job, e) for e in entries}
    pattern = as_typed(old, list(filter(None, texts.values())))
    hits = {entry: count for entry, text in texts.items() if (count := len(pattern.findall(text or "")))}
    if not hits:
        missing = f"“{old}” is not in {'any of ' if len(entries) > 1 else ''}{listed(entries)}."
        raise Unclear(f"{missing} Which words exactly?", "old") if job.is_reply("old") else PsosError(missing)
    edits = [substituted(job, entry, pattern, new) for entry in hits]
    outcome = Outcome(
        said=f"Replaced “{old}” with “{new}” in {listed(list(hits))}, {counted(sum(hits.values()), 'time')}.",
        paths=tuple(edit.path for edit in edits),
        assumed=_passed_over(pattern, texts),
        checks=tuple(check for edit in edits[:MOST_CHECKED] for check in says(edit.path, new)),
    )
    return Work(outcome, edits)


def substituted(job: Job, entry: Entry, pattern: re.Pattern[str], new: str) -> Edit:
    if entry.suffix == ".docx":
        data = replaced(job.door.files.data(entry.path), pattern, new)
        if not pattern.search(new) and pattern.search(job.door.read(entry.path, data)):
            raise PsosError(f"{entry.path} has it in a place that I cannot edit. Nothing was changed.")
        return Edit(Kind.WRITE, entry.path, data=data)
    if entry.suffix in DOCUMENTS:
        raise PsosError(f"{entry.path} has it, and I can edit only text and Word files. Nothing was changed.")
    file = plain(job, entry)
    text = pattern.sub(lambda _: new, file.text)
    require_same_columns(file, text)
    return edited(file, text)


def _old_and_new(job: Job) -> tuple[str, str]:
    if not job.given("old") and job.is_cued("fix"):
        raise Misfit("I cannot tell which text to replace.")
    order = job.without("old", "new").text
    if NOT_EVERYWHERE.search(order):
        raise PsosError("I replace a text wherever it stands in a file. Quote more of it to single one out.")
    if IN_FILE_NAMES.search(order):
        raise PsosError("In the names of files I can change letter case, spaces, a prefix and a suffix.")
    return job.needed("old"), "" if NOTHING.fullmatch(job.typed("new")) else job.needed("new")


def _to_edit(job: Job) -> list[Entry]:
    phrase = job.phrase("files")
    if phrase.values("file") or (job.request.values("file") and phrase.text and not job.is_reply("files")):
        return several(job)
    is_many = MANY.search(job.without("old", "new").text) or MANY.search(phrase.text)
    if not is_many and not (job.is_reply("files") and ALL.search(phrase.text)):
        try:
            return [one(job, changing=True)]
        except Unclear:
            if not (job.says(job.lexicon.deep) or job.says(WHEREVER)):
                raise
    return several(job, deep=True, otherwise_all=True)


def _passed_over(pattern: re.Pattern[str], texts: dict[Entry, str | None]) -> tuple[str, ...]:
    any_case = re.compile(pattern.pattern, re.IGNORECASE)
    others = {
        word for text in texts.values() for word in any_case.findall(text or "") if not pattern.match(word)
    }
    notes = [f"I left “{word}” as it is, for its other letter case." for word in sorted(others)]
    if unread := [entry for entry, text in texts.items() if text is None and entry.suffix in DOCUMENTS]:
        notes.append(f"I could not read {listed(unread)}.")
    return tuple(notes)
