"""Finds the files that the owner's words mean. A word that fits nothing is asked about, and never passed over."""

import fnmatch
import re
from collections.abc import Collection

from psos.agents.tasks.request import STAND_IN, Request
from psos.agents.tools.criteria import criteria
from psos.agents.tools.job import Job, Misfit, Unclear
from psos.core.effects.workspace import Entry
from psos.errors import PsosError
from psos.text.terms import fold, terms

TOKEN = re.compile(r'"text\d+"|(?:file|new)\d+\.\w+|[\w.*?-]*[*?][\w.*?-]*|\.?\w[\w-]*|,')
JOINERS = ("and", "or", ",", "plus")
SHOWN = 4
SURE_ENOUGH_TO_ASK = 0.7


class NoneFit(PsosError):
    pass


def several(job: Job, deep: bool = False, otherwise_all: bool = False) -> list[Entry]:
    """What the `files` slot means, less what `keep` does. `deep` looks into subfolders without being told to."""
    phrase = job.parse(job.step.arguments.get("files", ""))
    found = _meant(job, phrase, deep)
    if found is None:
        found = _pointed_back_at(job, phrase.text or job.request.text)
    if found is None:  # "Some program left .tmp files behind. Bin them."
        found = _meant(job, _without_other_slots(job), deep, strict=False)
    if found is None and job.lexicon.pronoun.search(job.request.text):
        before = job.door.docket.task.contract.request.partition(job.step.words)[0].partition(". ")[0]
        found = _meant(job, job.parse(before), deep, strict=False) if job.step.tool != "delete" else None
    if found is None:
        if not (otherwise_all or (job.lexicon.everything.search(phrase.text) and _says_all(job))):
            raise Unclear(job.door.tools[job.step.tool].slots["files"].question or "Which files?", "files")
        found = _within_reach(job, _files(job), deep)
    keep = job.parse(job.step.arguments.get("keep", ""))
    kept = _meant(job, keep, deep=True) if job.step.tool != "copy" or keep.values("file") else None
    found = [e for e in found if not any(e == k or e.path.startswith(f"{k.path}/") for k in kept or ())]
    if holder := next((e for e in found for k in kept or () if k.path.startswith(f"{e.path}/")), None):
        raise PsosError(f"{holder.path} holds something that you want to keep.")
    if not found:
        raise NoneFit(f"No file in {job.door.files.name} fits “{job.given('files') or job.step.words}”.")
    return found


def one(job: Job, suffixes: Collection[str] = (), changing: bool = False) -> Entry:
    """The single file that a step works on, named or described. For a change, a mere guess will not do."""
    into = job.given("into")
    phrase = job.parse(job.step.arguments.get("files", ""))
    if named := [path for path in phrase.values("file", "new") if path != into]:
        if len(named) > 1:
            raise PsosError(
                f"I can do that with one file at a time, and you named {' and '.join(named[:2])}."
            )
        return existing(job, named[0])
    if (hidden := re.fullmatch(r"\.\w+", phrase.text)) and (found := job.door.files.find(hidden[0])):
        return found
    pool = [e for e in _files(job) if (not suffixes or e.suffix in suffixes) and e.path != into]
    if job.earlier and re.search(r"(?i)\bthe original\b", job.request.text) and len(job.earlier.inputs) == 1:
        return existing(job, job.earlier.inputs[0])
    for text in (phrase.text, _without_other_slots(job).text):
        if len(fitting := described(job, text, pool)) == 1:
            return fitting[0]
        if fitting:
            break
    earlier = [e for e in _pointed_back_at(job, job.request.text, always=True) or () if e in pool]
    whole = job.parse(job.door.docket.task.contract.request)
    elsewhere = [e for e in pool if e.path in whole.values("file")] or described(job, whole.text, pool)
    for candidates in (
        [e for e in earlier if not fitting or e in fitting],
        fitting or elsewhere,
        [] if changing or fitting else pool,
    ):
        if len(candidates) == 1:
            return candidates[0]
    if job.step.sure < SURE_ENOUGH_TO_ASK and not fitting:
        raise Misfit(f"I have no tool for “{job.step.words}”, or did not understand it.")
    if not pool:
        raise NoneFit(f"There is no file in {job.door.files.name} that “{job.step.words}” could mean.")
    names = ", ".join(entry.path for entry in (fitting or pool)[:SHOWN])
    raise Unclear(
        f"Which file do you mean? There is {names}{' and more' * (len(fitting or pool) > SHOWN)}.", "files"
    )


def existing(job: Job, path: str) -> Entry:
    if found := job.door.files.find(path):
        return found
    raise NoneFit(f"There is no file {path} in {job.door.files.name}.")


def described(job: Job, text: str, pool: list[Entry]) -> list[Entry]:
    """Those whose names share most words with a text, as "my shopping list" does with shopping.txt."""
    bare = STAND_IN.sub(" ", job.lexicon.bare(text))
    said = set(job.lexicon.language.content(bare)) - set(terms(job.lexicon.verb(text)))

    def fit(entry: Entry) -> tuple[int, int, int]:
        own = set(terms(_spaced(entry.stem)))
        of_kind = any(
            entry.suffix == f".{stem}" or entry.suffix in job.lexicon.suffixes(stem) for stem in said
        )
        return len(own & said), of_kind, -entry.path.count("/")

    best = max(map(fit, pool), default=(0, 0, 0))
    return [entry for entry in pool if fit(entry) == best] if best[0] else []


def folder_named(job: Job, name: str) -> Entry | None:
    wanted = fold(name).strip("/ ").removeprefix("./")
    folders = sorted(
        (e for e in job.entries if e.is_folder), key=lambda e: (e.path.count("/"), e.name != name)
    )
    return next((e for e in folders if wanted in (fold(e.path), fold(e.name))), None)


def _files(job: Job) -> list[Entry]:
    return [entry for entry in job.entries if not entry.is_folder]


def _spaced(stem: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)|_", " ", stem)


def _says_all(job: Job) -> bool:
    """Everything is deleted only if the request says so and says nothing else."""
    others = (
        set(job.lexicon.language.content(_without_other_slots(job).text))
        - job.lexicon.plain
        - {"except", "apart"}
    )
    says_so = re.search(r"(?i)\b(all|every\w*)\b", job.given("files"))
    return job.step.tool != "delete" or bool(says_so and len(others) <= 1)


def _without_other_slots(job: Job) -> Request:
    words = job.step.words
    for slot, value in job.step.arguments.items():
        words = words.replace(value, " ") if slot != "files" else words
    return job.parse(words)


def _pointed_back_at(job: Job, text: str, always: bool = False) -> list[Entry] | None:
    """What "them" or "the originals" means, after an earlier step."""
    if not (earlier := job.earlier):
        return None
    # Nobody joins files only to delete what was made: "them" are the parts.
    is_tidying = job.step.tool == "delete" and len(earlier.paths) == 1
    sources = bool(earlier.inputs and (is_tidying or job.lexicon.originals.search(text)))
    if not (always or sources or job.lexicon.pronoun.search(text)):
        return None
    paths = earlier.inputs if sources else earlier.paths or earlier.inputs
    return [entry for entry in job.entries if entry.path in paths] or None


def _within_reach(job: Job, entries: list[Entry], deep: bool) -> list[Entry]:
    """Files that are already in subfolders are left there, unless the request says otherwise."""
    words, lexicon = job.request.text, job.lexicon
    if lexicon.deep.search(words) or (deep and not lexicon.shallow.search(words)):
        return entries
    return [entry for entry in entries if not entry.folder]


def _meant(job: Job, phrase: Request, deep: bool, strict: bool = True) -> list[Entry] | None:
    """None if the phrase does not tell files apart at all."""
    conditions, rest = criteria(job, phrase)
    place, whole, rest = _place(job, phrase, rest)
    pool = [e for e in _files(job) if not place or e.path.startswith(f"{place.path}/")]
    named = [existing(job, path) for path in phrase.values("file", "new", within=rest)]
    alternatives = [
        found
        for words in _alternatives(rest)
        if (found := _matching(job, phrase, words, pool, strict)) is not None
    ]
    if not alternatives and not conditions:
        return named or (
            [place] if whole and place else [e for e in pool if e.folder == place.path] if place else None
        )
    found = (
        list(dict.fromkeys(entry for entries in alternatives for entry in entries)) if alternatives else pool
    )
    if named and not conditions and not re.search(r"(?i)\b(all|every|and (the|my))\b", rest):
        return named  # "the photo beach.jpg"
    if not place:
        found = _within_reach(job, found, deep) or (
            found if job.step.tool in ("list", "count", "merge", "zip") else []
        )
    for narrow in conditions:
        found = narrow(found)
    return list(dict.fromkeys([*named, *found]))


def _place(job: Job, phrase: Request, rest: str) -> tuple[Entry | None, bool, str]:
    """A subfolder that the phrase names, whether it means the folder itself, and the rest of the phrase."""
    for folder in sorted((e for e in job.entries if e.is_folder), key=lambda e: -len(e.path)):
        quoted = [
            s
            for s in phrase.stand_ins("text")
            if fold(phrase.names[s].value) in (fold(folder.path), fold(folder.name))
        ]
        name = "|".join(map(re.escape, (*quoted, folder.path, folder.name)))
        called = rf"(?:the |my )?(?:(?:folder|directory) (?:called |named )?(?:{name})/?|(?:{name})(?:/| (?:sub)?folder| directory))"
        if fold(folder.name) not in fold(rest) and not quoted:
            continue
        if found := re.search(
            rf"(?i)\b(?:in|from|under|inside|within|out of|of) (?:{called}|(?:the |my )?(?:{name}))(?![\w.])",
            rest,
        ):
            return folder, False, rest.replace(found[0], " ")
        if found := re.search(rf"(?i)(?<![\w.]){called}(?!\w)", rest):
            return folder, True, rest.replace(found[0], " ")
    return None, False, rest


def _alternatives(text: str) -> list[list[str]]:
    groups: list[list[str]] = [[]]
    for token in TOKEN.findall(text):
        if token.lower() in JOINERS:
            groups.append([])
        elif not re.match(r"(file|new)\d+\.", token):
            groups[-1].append(token)
    return groups


def _matching(
    job: Job, phrase: Request, tokens: list[str], pool: list[Entry], strict: bool
) -> list[Entry] | None:
    """Each word narrows the choice: by a pattern, an extension, a kind, or a part of the name."""
    lexicon, found = job.lexicon, None
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        names_files = token in phrase.names or token.endswith("s") or following.lower().startswith("file")
        word = fold(phrase.names[token].value if token in phrase.names else token).removesuffix("-something")
        stem, now = " ".join(terms(word)), pool if found is None else found
        suffix = "." + word.lstrip(".")
        by_suffix = [e for e in pool if e.suffix in (suffix, suffix.removesuffix("s"))]
        by_name = [
            e
            for e in pool
            if stem in " ".join(terms(_spaced(e.stem))).split()
            or ((token in phrase.names or "-" in word or "_" in word) and word in fold(e.name))
        ]
        if "*" in word or "?" in word:
            fitting = [e for e in pool if fnmatch.fnmatchcase(fold(e.name), word)]
        elif word.startswith("."):
            fitting = [e for e in pool if fold(e.name).endswith(word)] or [
                e for e in [job.door.files.find(word)] if e
            ]
            now = now if fitting and fitting[0] in pool else fitting
        elif token not in phrase.names and (
            stem in lexicon.language.function
            or (stem in lexicon.plain and not (by_name and stem in ("part", "copi")))
        ):
            continue
        elif (kind := lexicon.suffixes(stem)) and not (
            strict and by_name and not any(e.suffix in kind for e in pool)
        ):
            if stem in ("document", "doc") and (
                found is not None or re.search(r"(?i)\bpdfs?\b", job.request.text)
            ):
                continue
            fitting = by_suffix if by_suffix and len(kind) > 2 else [e for e in pool if e.suffix in kind]
            if not fitting and stem in lexicon.loose:
                continue
        elif by_suffix:
            fitting = by_suffix
        elif (
            by_name
            and (strict or names_files)
            and not (stem in lexicon.loose and not set(by_name) & set(now))
        ):
            fitting = by_name
        elif strict and stem not in lexicon.loose:
            raise NoneFit(f"No file in {job.door.files.name} fits “{phrase.restored(token)}”.")
        else:
            continue
        found = [entry for entry in now if entry in fitting]
    return found
