"""Fixes a typo: in prose by the dictionary, and in code by trying guesses against its tests."""

import re

from psos.agents.tools.debugging import guesses
from psos.agents.tools.documents import edited, says
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.matching import described
from psos.agents.tools.one_file import one
from psos.agents.tools.phrases import existing
from psos.agents.tools.reading import DOCUMENTS, PROSE, plain, shown
from psos.agents.tools.running import is_test, shown_command, tests_of
from psos.agents.tools.spelling import MOST_SUSPECTS, WORD, Slip, slips
from psos.core.documents.word_edits import replaced
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.workspace import Entry
from psos.core.tasks.checks import Check
from psos.core.tasks.task import Outcome
from psos.errors import PsosError

CODE = (".py", ".js", ".ts", ".mjs", ".c", ".h", ".cpp", ".go", ".rs", ".java", ".rb", ".sh")
OF_CODE = re.compile(r"(?i)\b(tests?|pytest|code|bugs?|function|script|module|program|project|suite|build)\b")
# "Fix the typo", but not "Fix the typos" or "Proofread the Word file"
JUST_ONE = re.compile(r"(?i)\b(typo|mistake|error|misspelling|word(?! (file|doc))|slip)\b")
# In prose: a fenced or an indented block, `code`, a tag, an entity, a link's target, a web address.
CODE_IN_PROSE = re.compile(
    r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)|(?<=\n\n)(?:(?: {4}|\t)[^\n]*\n?)+|`[^`\n]+`"
    r"|<(script|style|code|pre)\b.*?</\2>|</?[A-Za-z][^<>]*>|&\w+;|\]\([^)\s]*\)|\w+://\S+"
)
# In code: a comment, or a string of several words. One word may be a key that other code relies on.
PROSE_IN_CODE = re.compile(r"""(?:#(?!include|define|if)|//).*|"[^"\n]*"|'[^'\n]*'""")
# {name} or $name in a string.
PLACEHOLDER = re.compile(r"\{[^{}\n]*\}|[$%]\w+")
MOST_SOURCES, MOST_SOURCE_BYTES, MOST_RUNS = 300, 200_000, 11


def fix(job: Job) -> Work:
    said = job.phrase("files") if job.is_reply("files") else job.request
    named = [existing(job, path) for path in said.values("file", "new")]
    prose = [entry for entry in job.files if entry.suffix in PROSE]
    code = [entry for entry in _code(job) if not is_test(entry.path)]
    if named and named[0].suffix not in CODE:
        if len(named) > 1:
            raise PsosError("I can check the spelling of one file at a time.")
        return _spelling(job, named[0])
    is_about_code = OF_CODE.search(job.whole_request.text) or not described(job, job.request.text, prose)
    if not named and not (code and is_about_code):
        return _spelling(job, one(job, PROSE, changing=len(prose) > 1))
    sources = [entry for entry in named if not is_test(entry.path)] or code[:MOST_SOURCES]
    if (command := tests_of(job)) and (work := _against_tests(job, sources, command)):
        return work
    if len(sources) != 1:
        raise PsosError("No test fails, so I cannot tell what is wrong. Name the file, or the word.")
    return _spelling(job, sources[0])


def _code(job: Job) -> list[Entry]:
    return [entry for entry in job.files if entry.suffix in CODE and entry.size <= MOST_SOURCE_BYTES]


def _spelling(job: Job, entry: Entry) -> Work:
    if entry.suffix in DOCUMENTS and entry.suffix != ".docx":
        raise PsosError(f"I can correct only text and Word files, and not {entry.path}.")
    prose = _prose_alone(shown(job, entry), is_code=entry.suffix in CODE)
    found, unchecked = slips(job, prose)
    if not found:
        raise Misfit(f"I found no misspelt word in {entry.path}.")
    fixed, assumed = found[:1] if job.says(JUST_ONE) else found, []
    if others := ", ".join(f"“{slip.wrong}”" for slip in found[len(fixed) :]):
        assumed.append(f"Left as they are, though not in my dictionary: {others}.")
    if unchecked:
        assumed.append(
            f"I looked at the first {MOST_SUSPECTS} unknown words, and there are {unchecked} more."
        )
    outcome = Outcome(
        said=f"In {entry.path}, corrected {', '.join(f'“{s.wrong}” to “{s.right}”' for s in fixed)}.",
        paths=(entry.path,),
        assumed=tuple(assumed),
        checks=says(entry.path, "\n".join(slip.right for slip in fixed)),
    )
    return Work(outcome, [_corrected(job, entry, prose, fixed)])


def _prose_alone(text: str, is_code: bool) -> str:
    """With white space in place of all that is no prose, so that each word keeps its place."""
    if not is_code:
        return CODE_IN_PROSE.sub(_blank, text)
    prose = ["\n"] * len(text)
    for found in PROSE_IN_CODE.finditer(text):
        if " " in found[0]:
            prose[found.start() : found.end()] = PLACEHOLDER.sub(_blank, found[0])
    return "".join(prose)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _corrected(job: Job, entry: Entry, prose: str, fixed: list[Slip]) -> Edit:
    rights = {slip.wrong: slip.right for slip in fixed}
    if entry.suffix == ".docx":
        data = job.door.files.data(entry.path)
        for wrong, right in rights.items():
            data = replaced(data, re.compile(rf"\b{wrong}\b"), right)
        return Edit(Kind.WRITE, entry.path, data=data)
    file = plain(job, entry)
    text = file.text
    for word in reversed([word for word in WORD.finditer(prose) if word[0] in rights]):
        text = text[: word.start()] + rights[word[0]] + text[word.end() :]
    return edited(file, text)


def _against_tests(job: Job, entries: list[Entry], command: tuple[str, ...]) -> Work | None:
    """None if the tests pass as it is. The tests themselves are never changed."""
    files, label = {entry.path: plain(job, entry) for entry in entries}, shown_command(command)
    sources = {path: file.text for path, file in files.items()}
    tests = "\n".join(plain(job, entry).text for entry in _code(job) if is_test(entry.path))
    with job.door.sandbox(lambda withheld: command, label, times=MOST_RUNS) as (act, run):
        if not (first := run({})).status:
            return None
        for tried, guess in enumerate(guesses(job.door, sources, tests, first.output), 1):
            job.door.watch.report(f"Trying fix {tried} in the sandbox")
            data = files[guess.path].saved(guess.text)
            if not run({guess.path: data}).status:
                check = Check(kind="succeeded", subject=act, phrases=(f"With this change, {label}",))
                said = f"In {guess.path}, changed {guess.what}."
                outcome = Outcome(said=said, paths=(guess.path,), checks=(check,))
                return Work(outcome, [Edit(Kind.WRITE, guess.path, data=data)])
    last_words = "\n".join(first.output.strip().splitlines()[-3:])
    raise PsosError(f"None of my fixes made the tests pass, so I changed nothing.\n{last_words}")
