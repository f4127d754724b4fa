"""Finds the files that a step works on: what its `files` slot means, less what is to be left alone."""

import re

from psos.agents.tasks.request import Request
from psos.agents.tasks.wording import clauses
from psos.agents.tools.antecedents import dealt_with, just_changed, own_words, pointed_back_at
from psos.agents.tools.job import Job, NoneFit
from psos.agents.tools.phrases import meant, within_reach
from psos.agents.tools.sparing import THE_REST, without_kept
from psos.core.effects.workspace import Entry
from psos.errors import PsosError
from psos.text.counting import counted

# "everything but a.txt"
EXCEPT = re.compile(r"(?i)\b(?:but not|but|except(?: for)?|apart from|other than)\s+(?=\S)")
# "all that is not a PDF", which a search for known words alone would turn round.
NEGATED = re.compile(r"(?i)\b(is|are)( not|n't) (?!need|want|use|requir|necess)|\bnon-|\bother than\b")
# "the files that aren't in a folder yet", which are the ones that are meant in any case
_THAT_ARE_NOT, _IN_A_FOLDER = (
    r" (that|which) (is|are)( not|n'?t)",
    r"( yet)? in (a |any )?(sub-?)?folders?( yet)?",
)
UNFILED = re.compile(rf"(?i){_THAT_ARE_NOT}{_IN_A_FOLDER}\b(?! called| named)")
UNFILED_AS_MARKED = re.compile(rf"(?i){_THAT_ARE_NOT}({_IN_A_FOLDER})?$")
# "the empty folders", but not "the PDFs in all folders"
FOLDERS_AS_SUCH = re.compile(
    r"(?i)^((the|my|all|any|every|these|those|of|old) )*(empty (sub-?)?(folder|directory)\b"
    r"|(empty )?(sub-?)?(folders|directories)\b)"
)
# What a sort looks at, and how: "the text of the PDFs", "the PDFs by year".
ASPECT = re.compile(
    r"(?i)\b(text|contents?|insides?|titles?|topics?|subjects?|dates?|first pages?) (of|in|inside)\b"
    r"|\bthe (text|contents?)(?=,| and)|\b(right|matching|relevant)\b|\b(by|according to|based on) .*"
)
# "the files named", where the name was not marked with it
UNFINISHED = re.compile(r"(?i)\b(named|called|with|of|like|about)$")
ALL = re.compile(r"(?i)\b(all|every\w*)\b")
# "the old report", but not "the reports", "the rest" or "the report from May"
SINGULAR = re.compile(
    r"(?i)(?!.*(\b(folder|directory|stuff|music|audio|rest|lot|in|with|from)|s)\b)"
    r"(the|my|our|that|this)( [^\W\d]+)+"
)


def several(job: Job, deep: bool = False, otherwise_all: bool = False) -> list[Entry]:
    """`deep` looks into subfolders without being told to. `otherwise_all`: if no files are told apart."""
    wanted, *excepted = EXCEPT.split(job.phrase("files").text, maxsplit=1)
    names = job.phrase("files").names
    if job.says(UNFILED):
        wanted = UNFILED_AS_MARKED.sub("", wanted)
    if job.step.tool == "sort":
        wanted = ASPECT.sub(" ", wanted.replace(job.phrase("folders").text, ""))
    phrase = Request(_without_remarks(job, wanted), names)
    if FOLDERS_AS_SUCH.match(phrase.text):
        raise PsosError("I can choose files by their kind, but a folder only by its name.")
    exception = Request(excepted[0], names) if excepted else None
    is_keeping = bool(exception or job.given("keep"))
    found = _chosen(job, phrase, deep, is_keeping)
    if found is None and job.step.tool == "move" and not phrase.text:
        found = just_changed(job)
    if found is None:
        if not (otherwise_all or _means_everything(job, phrase)):
            raise job.question("files")
        found = within_reach(job, job.files, deep)
    if THE_REST.search(phrase.text):
        found = _the_rest(job, found, is_keeping)
    if not (found := without_kept(job, found, exception)):
        raise NoneFit(f"No file in {job.door.files.name} fits “{job.given('files') or job.step.words}”.")
    return found


def unfolded(job: Job, chosen: list[Entry]) -> list[Entry]:
    """With its files in the place of each folder."""
    inside = tuple(f"{entry.path}/" for entry in chosen if entry.is_folder)
    contents = [entry for entry in job.files if entry.path.startswith(inside)] if inside else []
    return list(dict.fromkeys([*(entry for entry in chosen if not entry.is_folder), *contents]))


def listed(entries: list[Entry]) -> str:
    return entries[0].path if len(entries) == 1 else counted(len(entries), "file")


def _without_remarks(job: Job, wanted: str) -> str:
    """In "My tutor is waiting, so move the PDFs", the tutor is no file, since none is called so."""
    lexicon, parts = job.lexicon, wanted.split(", ")
    remarks = [clause.text for clause in clauses(job.request.text) if lexicon.is_remark(clause.text)]

    def is_idle(part: str) -> bool:
        if not any(part in remark and len(remark.split()) > len(part.split()) + 1 for remark in remarks):
            return False
        try:
            meant(job, Request(part, job.phrase("files").names), deep=True)
        except NoneFit:
            return True
        return False

    return ", ".join(part for part in parts if len(parts) == 1 or not is_idle(part)) or wanted


def _chosen(job: Job, phrase: Request, deep: bool, is_keeping: bool) -> list[Entry] | None:
    if (found := meant(job, phrase, deep)) is not None:
        return found
    if (found := pointed_back_at(job, phrase.text or job.request.text)) is not None:
        return found
    # In "The PDFs matter. Delete the rest", the files that are spoken of are those that are not meant.
    if job.is_reply("files") or (THE_REST.search(phrase.text) and not is_keeping):
        return None
    found = _spoken_of(job, deep)
    # In "Make a backup of everything", no backups are spoken of.
    return None if not found and job.step.tool == "copy" and ALL.fullmatch(phrase.text) else found


def _spoken_of(job: Job, deep: bool) -> list[Entry] | None:
    """As in "Some program left .tmp files behind. Bin them."."""
    words = own_words(job)
    if (found := meant(job, words, deep, strict=False)) is not None:
        if NEGATED.search(words.text):
            raise job.question("files")
        return found
    if job.step.tool == "delete" or not job.says(job.lexicon.pronoun):
        return None
    opening = job.door.docket.task.contract.request.partition(job.step.words)[0].partition(". ")[0]
    return meant(job, job.parse(opening), deep, strict=False)


def _means_everything(job: Job, phrase: Request) -> bool:
    """Everything is deleted only if the request says so and says nothing else."""
    lexicon = job.lexicon
    if job.step.tool != "delete":
        return bool(lexicon.everything.search(phrase.text)) and not UNFINISHED.search(phrase.text)
    if job.is_reply("files"):
        return bool(ALL.search(phrase.text)) and not lexicon.pronoun.search(phrase.text)
    others = set(lexicon.language.content(EXCEPT.sub("", own_words(job).text))) - lexicon.plain
    others -= {"except", "apart", *lexicon.language.content(" ".join(job.request.stand_ins("file")))}
    return bool(ALL.search(phrase.text)) and len(others) <= 1


def _the_rest(job: Job, found: list[Entry], is_keeping: bool) -> list[Entry]:
    """Less the files that the request has other plans for."""
    others = dealt_with(job)
    rest = [entry for entry in found if entry.path not in others]
    if job.step.tool == "delete" and not (others or is_keeping):
        raise job.question("files")
    return rest
