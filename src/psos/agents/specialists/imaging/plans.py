"""From a step to the protocols of its studies: as a form filled it in, or from the owner's words."""

import re
from dataclasses import dataclass

from psos.agents.specialists.imaging.settings import Settings
from psos.agents.specialists.imaging.wording import role_by_name, roles_in, said_in
from psos.agents.tools.job import Job, Unclear
from psos.core.imaging.protocol import PATTERNS, SUFFIXES, Aim, Protocol
from psos.errors import PsosError

MOST_FILES = 50
WHICH_INSTRUMENT = "Which instrument: blur, tomography, compressed sensing or hyperspectral?"
SIMULATED: tuple[Aim, ...] = (
    "simulate",
    "compare",
    "fit",
    "design",
)  # a file is their scene, if there is one
RESULT = re.compile(r"-(deblurred|reconstructed)(-\d+)?$")


@dataclass(frozen=True)
class Plan:
    protocols: list[Protocol]
    assumed: tuple[str, ...] = ()


def plan_of(job: Job, aim: Aim, settings: Settings) -> Plan:
    if filled := {slot: value for slot, value in job.step.arguments.items() if not job.is_reply(slot)}:
        return Plan([Protocol.of(aim, filled)])
    if aim == "leakage":
        return Plan([Protocol.of(aim, _sets(job, settings))])
    request = job.parse(" ; ".join((job.step.words, *job.step.arguments.values())))
    said = said_in(request.text, request.values("file"), settings)
    given, (files, roles) = dict(said.settings), _files(job, aim, roles_in(request, settings), settings)
    if "kind" not in given and (aim in SIMULATED or (aim != "check" and not files)):
        raise Unclear(WHICH_INSTRUMENT, "kind")
    if given.get("pattern") not in next(
        (own for kind, own in PATTERNS.items() if kind == given.get("kind")), ()
    ):
        given.pop("pattern", "")
    if len(files) > 1 and (aim not in ("restore", "simulate") or "into" in roles):
        raise PsosError(f"I cannot tell what {files[1]} is for. Name it as the target, the mask or the PSF.")
    if len(files) > MOST_FILES:
        raise PsosError(f"That is {len(files):,} files, and the limit is {MOST_FILES} at a time.")
    protocols = [Protocol.of(aim, given | roles | ({"file": file} if file else {})) for file in files or [""]]
    return Plan(protocols, tuple(f"The {number} in your request sets nothing." for number in said.unused))


def _files(
    job: Job, aim: Aim, named: list[tuple[str, str]], settings: Settings
) -> tuple[list[str], dict[str, str]]:
    """Those to work on, and the others by their roles."""
    roles = {role: path for path, role in named if role not in ("", "file")}
    files = [*dict.fromkeys(path for path, role in named if role in ("", "file"))]
    if aim in SIMULATED:
        if "optics" in roles:
            raise PsosError(f"A simulation makes its own optics, and cannot use {roles['optics']}.")
        return files + ([roles.pop("target")] if "target" in roles else []), roles
    for path in [path for path, role in named if not role]:
        role = role_by_name(path, settings)
        if len(files) > 1 and path in files and role in ("optics", "target") and role not in roles:
            files.remove(roles.setdefault(role, path))
    if aim in ("calibrate", "diagnose") and len(files) == 2 and "target" not in roles:
        roles["target"] = files.pop()  # the study turns them round if it must
    if not files and aim != "check" and (aim == "restore" or "target" in roles):
        files = (
            [roles.pop("target")] if aim == "restore" and "target" in roles else _meant(job, roles, settings)
        )
    return files, roles


def _meant(job: Job, roles: dict[str, str], settings: Settings) -> list[str]:
    """Where no file is named: the last step's, all that were asked for, or the only one there is."""
    if job.earlier and (paths := [p for p in job.earlier.paths if p.lower().endswith(SUFFIXES)]):
        return paths[:1]
    there = [e for e in job.files if e.suffix in SUFFIXES and not RESULT.search(e.stem)]
    if folders := _folders_in(job, job.step.words):
        there = [entry for entry in there if entry.folder == folders[0]]
    if suffixes := re.findall(r"(?i)\b(png|tif|npy)", job.step.words):
        there = [entry for entry in there if entry.suffix.startswith(f".{suffixes[0].lower()}")]
    paths = [entry.path for entry in there if entry.path not in roles.values()]
    if not paths:
        raise PsosError("I see no PNG, TIFF or NumPy file for that in the task's folder.")
    if len(paths) > 1 and not settings.all_files.search(job.step.words.lower()):
        raise Unclear(f"Which file holds the measurement? For example, {paths[0]}.", "file")
    return paths


def _folders_in(job: Job, words: str) -> list[str]:
    """In the order of the words. A whole path counts before a name."""
    found: dict[int, str] = {}
    longest_first = sorted((folder.path for folder in job.folders), key=len, reverse=True)
    for spelling, path in [
        *zip(longest_first, longest_first, strict=True),
        *((f.name, f.path) for f in job.folders),
    ]:
        pattern = rf"(?i)(?<![\w/-])(\./)?{re.escape(spelling)}/?(?![\w/-]|\.\w)"
        if path not in found.values() and (match := re.search(pattern, words)):
            found[match.start()] = path
    return [found[at] for at in sorted(found)]


def _sets(job: Job, settings: Settings) -> dict[str, str]:
    """Two folders or stacks. The one that is called so, or else the first, is for training."""
    replies = {slot: _sets_in(job, reply) for slot, reply in job.step.arguments.items()}
    sets, named = {slot: found[0] for slot, found in replies.items() if found}, _sets_in(job, job.step.words)
    if missing := [name for name in job.request.values("new") if not job.door.files.find(name)]:
        raise PsosError(f"There is no {missing[0]} in the task's folder.")
    cues = {"train": settings.training, "test": settings.testing}
    # Names that only say "train" and "test" in passing give way to two that are more particular.
    particular = [name for name in named if name.lower() not in cues]
    named = particular if len(particular) > 1 else named
    there = [e.path for e in (*job.folders, *(f for f in job.files if f.suffix in (".npy", ".npz", ".tif")))]
    for candidates, is_cued in ((named, True), (named, False), (there, True)):
        for slot, cue in cues.items():
            fitting = (n for n in candidates if not is_cued or cue.search(n.rpartition("/")[2].lower()))
            if slot not in sets and (name := next((n for n in fitting if n not in sets.values()), "")):
                sets[slot] = name
    for slot, which in (("train", "training"), ("test", "test")):
        if slot not in sets:
            raise Unclear(f"Which folder holds the {which} pictures?", slot)
    return sets


def _sets_in(job: Job, words: str) -> list[str]:
    return [*_folders_in(job, words), *job.parse(words).values("file")]
