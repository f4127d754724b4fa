"""Tools that handle whole files: move, copy, rename, delete, make folders and zip."""

import io
import posixpath
import re
import zipfile

from psos.agents.tasks.request import unquoted
from psos.agents.tools.converting import CONVERTED_TO, convert
from psos.agents.tools.delivery import destination, free_name, suffix_of
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.selection import folder_named, one, several
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.workspace import Entry
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.counting import counted

AROUND_A_NAME = re.compile(
    r"(?i)^(?:(?:in|into|to|under|a|an|the|my|new|one|another|empty|existing|separate|(?:sub-?)?folders?|director(?:y|ies)|called|named)\b[\s,]*)+(?=\S)"
    r"|\s+(?:(?:sub-?)?folders?|director(?:y|ies))$|/$"
)
THERE = re.compile(r"(?i)(there|it|that|this|that one|same|new|over|(sub-?)?folder|in|inside)")
TOP = re.compile(r"(?i)(here|top( level)?|root|main|parent)")
PART_OF_A_FILE = re.compile(
    r"(?i)^(?!.*name).*\b(lines?|rows?|words?|sentences?|paragraphs?|columns?|entries|text\d+)\b.*\b(from|in|of)\b"
    r"|(?<!apart )(?<!aside )\b(from|in) file\d"
)
THROWN_INTO = re.compile(
    r"(?i)\b(?:chuck|toss|throw|dump|bin|sweep)\b.*\b(?:in|into|to) (?:the |my )?([\w-]+)"
)
MOST_ZIPPED_BYTES = 200_000_000


def names_in(phrase: str) -> list[str]:
    """Folders, as a request lists them."""
    listed = re.findall(
        r"""(?:"[^"]*"|'[^']*'|“[^”]*”|(?!\s(?:and|or)\s)[^,])+""", re.sub(r",? (and|or) ", ", ", phrase)
    )
    return [name for one in listed if (name := unquoted(AROUND_A_NAME.sub("", one.strip())).strip("/ "))]


def listed(entries: list[Entry]) -> str:
    return entries[0].path if len(entries) == 1 else counted(len(entries), "file")


def move(job: Job) -> Work:
    if job.given("into") and not job.given("to"):
        return rename(job)
    folder = _folder(job)
    return _transfer(job, Kind.MOVE, _sources(job), folder)


def copy(job: Job) -> Work:
    if re.search(r"(?i)\b(rows?|lines|entries|records|columns?)\b", job.given("files") or job.request.text):
        raise Misfit("I cannot tell which part of the file you want copied.")
    sources, name = _sources(job), job.given("into")
    if name and suffix_of(name) in CONVERTED_TO and suffix_of(name) != sources[0].suffix:
        return convert(job)
    if name or job.given("to"):
        return _transfer(job, Kind.COPY, sources, _folder(job) if job.given("to") else None)
    if len(sources) > 1 or sources[0].is_folder:
        work = _transfer(job, Kind.COPY, sources, "backup")
        return Work(
            work.outcome.but(assumed=("You named no place, so the copies are in backup.",)), work.edits
        )
    name = free_name(job, posixpath.join(sources[0].folder, f"{sources[0].stem}-copy"), sources[0].suffix)
    outcome = Outcome(
        said=f"Copied {sources[0].path} to {name}.",
        paths=(sources[0].path,),
        assumed=(f"You gave the copy no name, so it is {name}.",),
    )
    return Work(outcome, [Edit(Kind.COPY, sources[0].path, name)])


def rename(job: Job) -> Work:
    text = job.request.text
    if affix := re.search(r'(?i)\b(prefix|suffix)\b(?:.*\bwith)? ("text\d+"|[\w-]+)', text):
        word = job.request.names[affix[2]].value if affix[2] in job.request.names else affix[2]
        entries, front = several(job), affix[1].lower() == "prefix"
        names = [word + e.name if front else e.stem + word + e.name[len(e.stem) :] for e in entries]
    elif pair := re.search(r"(?i)(?<!\w)\*?(\.\w+)(?: files?)? (?:to|into|as) \*?(\.\w+)", text):
        entries = [e for e in job.entries if e.suffix == pair[1].lower() and not e.folder]
        names = [entry.stem + pair[2] for entry in entries]
    else:
        folder = (
            folder_named(job, next(iter(names_in(job.given("files"))), "")) if job.given("files") else None
        )
        entries = [folder or one(job, changing=True)]
        name = job.given("into") or next(iter(names_in(job.needed("to"))), "")
        if not job.given("into") and re.search(
            r"(?i)\b(with|without|start|end|lower|upper|dates?|so that)\b", name
        ):
            raise PsosError(f"I cannot work out a name from “{name}”. Tell me the new name itself.")
        names = [name if suffix_of(name) or folder else name + entries[0].name[len(entries[0].stem) :]]
        if job.given("into") and job.given("to"):
            names = [posixpath.join(_folder(job), names[0])]
    if not entries:
        raise PsosError("No file has that extension.")
    paths = tuple(
        name if "/" in name else posixpath.join(e.folder, name)
        for e, name in zip(entries, names, strict=True)
    )
    said = f"Renamed {listed(entries)}{f' to {paths[0]}' if len(paths) == 1 else ''}."
    return Work(
        Outcome(said=said, paths=paths),
        [Edit(Kind.MOVE, e.path, to) for e, to in zip(entries, paths, strict=True)],
    )


def delete(job: Job) -> Work:
    text = job.request.text
    if PART_OF_A_FILE.search(text):
        raise Misfit("I can delete files, but not parts of one. Ask me to replace the text instead.")
    if (place := THROWN_INTO.search(text)) and folder_named(job, place[1]):
        raise Misfit(f"I cannot tell whether to delete them, or to move them to {place[1]}.")
    entries = several(job, deep=bool(re.search(r"(?i)\b(all|every\w*)\b", text)))
    # Kinds that were named in separate sentences may have been named for separate ends.
    doubtful = ", " in job.given("files") and ". " in text and len({entry.suffix for entry in entries}) > 1
    said = f"Deleted {listed(entries)}. Undo brings {'it' if len(entries) == 1 else 'them'} back."
    return Work(Outcome(said=said), [Edit(Kind.TRASH, entry.path, guessed=doubtful) for entry in entries])


def make_folders(job: Job) -> Work:
    names = [
        job.door.files.locate(name) for name in names_in(job.step.arguments.get("to") or job.needed("to"))
    ]
    if not names or any(THERE.fullmatch(name) for name in names):
        raise Misfit("I cannot tell what the folder should be called.")
    names = [
        found.path if (found := folder_named(job, name)) and not found.folder else name for name in names
    ]
    said = f"Made the folder{'s' * (len(names) > 1)} {', '.join(names)}."
    earlier = job.earlier or Outcome(said="")
    outcome = Outcome(said=said, folder=names[-1], paths=earlier.paths, inputs=earlier.inputs)
    return Work(outcome, [Edit(Kind.MAKE_FOLDER, name) for name in names])


def zip_files(job: Job) -> Work:
    chosen = several(job, otherwise_all=True)
    name = destination(job, chosen[0].stem if len(chosen) == 1 else "archive", ".zip")
    files = [entry for entry in _unfolded(job, chosen) if entry.path != name]
    if sum(entry.size for entry in files) > MOST_ZIPPED_BYTES:
        raise PsosError(f"I can pack up to {MOST_ZIPPED_BYTES // 10**6} MB at once.")
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for entry in files:
            archive.writestr(entry.path, job.door.files.data(entry.path))
    outcome = Outcome(
        said=f"Packed {listed(files)} as {name}.", paths=(name,), inputs=tuple(e.path for e in chosen)
    )
    return Work(outcome, [Edit(Kind.WRITE, name, data=buffer.getvalue())])


def _sources(job: Job) -> list[Entry]:
    phrase = job.parse(job.step.arguments.get("files", "")).text
    single = re.fullmatch(
        r"(?i)(the|my|our|that|this)( [^\W\d]+)*? [^\W\d]*[^\Ws]", phrase
    ) and not re.search(r"(?i)\b(folder|stuff|music|audio|rest|lot|in|with|from)\b|s\b", phrase)
    if job.given("into") or single:
        return [one(job, changing=True)]
    return several(job)


def _folder(job: Job) -> str:
    name = next(iter(names_in(job.step.arguments.get("to", "").replace(" and ", " & "))), "").replace(
        " & ", " and "
    )
    if (
        job.door.tools["sort"].cues.search(job.request.text.lower())
        and (not name or not folder_named(job, name))
        and not re.search(r"(?i)\b(called|named) (?!after|for|by)", job.request.text)
    ):
        raise Misfit("I cannot tell which one folder you mean.")
    if not name or THERE.fullmatch(name):
        made = [
            step.outcome.folder for step in job.door.docket.earlier if step.outcome and step.outcome.folder
        ]
        if made:
            return made[-1]
        if name:
            raise Misfit("I cannot tell which folder you mean.")
        return job.needed("to")
    if found := folder_named(job, name):
        return found.path
    if re.search(r"(?i)\b(own|each|per|their|right|matching|appropriate|by)\b", name):
        raise Misfit("I cannot tell which folder you mean.")
    if re.fullmatch(r"(?i)(recycle |recycling )?(bin|trash)", name):
        raise Misfit("There is no such folder.")
    return "" if TOP.fullmatch(name) else job.door.files.locate(name)


def _unfolded(job: Job, chosen: list[Entry]) -> list[Entry]:
    inside = tuple(f"{entry.path}/" for entry in chosen if entry.is_folder)
    return [
        e
        for e in dict.fromkeys([*chosen, *job.entries])
        if not e.is_folder and (e in chosen or e.path.startswith(inside))
    ]


def _transfer(job: Job, kind: Kind, sources: list[Entry], folder: str | None) -> Work:
    """No folder: beside the original."""
    name, edits = job.given("into"), []
    for source in sources:
        place = source.folder if folder is None and "/" not in name else folder or ""
        target = posixpath.join(place, name or source.name)
        for file in _unfolded(job, [source]) if kind is Kind.COPY else [source]:
            edits.append(Edit(kind, file.path, target + file.path[len(source.path) :]))
    if (
        kind is Kind.COPY
        and not name
        and (
            taken := next(
                (
                    e.to
                    for e in edits
                    if job.door.files.find(e.to) and job.door.files.data(e.to) != job.door.files.data(e.path)
                ),
                "",
            )
        )
    ):
        raise PsosError(f"There is already a different {taken}, and a copy would replace it.")
    paths, inputs = tuple(edit.to for edit in edits), tuple(source.path for source in sources)
    said = f"{'Moved' if kind is Kind.MOVE else 'Copied'} {listed(sources)} to {paths[0] if name else folder or 'the top'}."
    if kind is Kind.COPY:  # after a backup, "it" is still the original
        means_copy = re.search(
            r"(?i)\b(in|edit|change|rename|move|on) the (copy|duplicate|new one)\b",
            job.door.docket.task.contract.request,
        )
        return Work(
            Outcome(said=said, paths=paths if means_copy else inputs, inputs=inputs, folder=folder or ""),
            edits,
        )
    return Work(Outcome(said=said, paths=paths, folder=folder or ""), edits)
