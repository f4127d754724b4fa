"""Fixes a typo: in prose by the dictionary, and in code by trying guesses against its tests."""

import re
from itertools import chain, islice

from psos.agents.tools.debugging import respellings, rewrites
from psos.agents.tools.delivery import says
from psos.agents.tools.editing import substituted
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.reading import PROSE, plain, shown
from psos.agents.tools.running import is_test, shown_command, tests_of
from psos.agents.tools.selection import described, existing, one
from psos.agents.tools.spelling import slips
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.workspace import Entry
from psos.core.tasks.checks import Check
from psos.core.tasks.task import Outcome
from psos.errors import PsosError

CODE = (".py", ".js", ".ts", ".mjs", ".c", ".h", ".cpp", ".go", ".rs", ".java", ".rb", ".sh")
OF_CODE = re.compile(r"(?i)\b(tests?|pytest|code|bugs?|function|script|module|program|project|suite|build)\b")
JUST_ONE = re.compile(r"(?i)\b(typo|mistake|error|misspelling|word|slip)\b")
MOST_SOURCES, MOST_SOURCE_BYTES, MOST_RESPELLINGS, MOST_RUNS = 300, 200_000, 8, 11


def fix(job: Job) -> Work:
    named = [existing(job, path) for path in job.request.values("file", "new")]
    prose = [entry for entry in job.entries if not entry.is_folder and entry.suffix in PROSE]
    code = [
        e for e in job.entries if e.suffix in CODE and e.size <= MOST_SOURCE_BYTES and not is_test(e.path)
    ]
    if named:
        is_code = named[0].suffix in CODE
    else:
        is_code = bool(
            code
            and (
                OF_CODE.search(job.door.docket.task.contract.request)
                or not described(job, job.request.text, prose)
            )
        )
    if not is_code:
        return _in_prose(job, named[0] if named else one(job, PROSE, changing=len(prose) > 1))
    sources = [entry for entry in named if not is_test(entry.path)] or code[:MOST_SOURCES]
    if (command := tests_of(job)) and (work := _in_code(job, sources, command)):
        return work
    if len(sources) != 1:
        raise PsosError("No test fails, so I cannot tell what is wrong. Name the file, or the word.")
    return _in_prose(job, sources[0])


def _in_prose(job: Job, entry: Entry) -> Work:
    text = shown(job, entry)
    if entry.suffix in CODE:  # a name in code need not be a word
        text = "\n".join(re.findall(r"""#.*|//.*|"[^"\n]*"|'[^'\n]*'""", text))
    if not (found := slips(job, text)):
        raise Misfit(f"I found no misspelt word in {entry.path}.")
    fixed = found[:1] if JUST_ONE.search(job.request.text) or entry.suffix == ".docx" else found
    if len(fixed) == 1:
        data = substituted(job, entry, re.compile(rf"\b{fixed[0].wrong}\b"), fixed[0].right)
    else:
        file, rights = plain(job, entry), {slip.wrong: slip.right for slip in fixed}
        data = file.saved(re.sub(rf"\b({'|'.join(rights)})\b", lambda wrong: rights[wrong[0]], file.text))
    others = ", ".join(f"“{slip.wrong}”" for slip in found[len(fixed) :])
    outcome = Outcome(
        said=f"In {entry.path}, corrected {', '.join(f'“{s.wrong}” to “{s.right}”' for s in fixed)}.",
        paths=(entry.path,),
        assumed=(f"Left as they are, though not in my dictionary: {others}.",) * bool(others),
        checks=says(entry.path, "\n".join(slip.right for slip in fixed)),
    )
    return Work(outcome, [Edit(Kind.WRITE, entry.path, data=data)])


def _in_code(job: Job, entries: list[Entry], command: tuple[str, ...]) -> Work | None:
    """None if the tests pass as it is. The tests themselves are never changed."""
    files, label = {entry.path: plain(job, entry) for entry in entries}, shown_command(command)
    sources = {path: file.text for path, file in files.items()}
    tests = "\n".join(
        plain(job, e).text
        for e in job.entries
        if e.suffix in CODE and is_test(e.path) and e.size <= MOST_SOURCE_BYTES
    )
    with job.door.sandbox(lambda withheld: command, label, times=MOST_RUNS) as (act, run):
        if not (first := run({})).status:
            return None
        guesses = chain(
            islice(respellings(sources, tests, first.output), MOST_RESPELLINGS),
            rewrites(job, sources, first.output),
        )
        for tried, guess in enumerate(guesses, 1):
            job.door.watch.report(f"Trying fix {tried} in the sandbox")
            if not run({guess.path: (data := files[guess.path].saved(guess.text))}).status:
                check = Check(kind="succeeded", subject=act, phrases=(f"With this change, {label}",))
                outcome = Outcome(
                    said=f"In {guess.path}, changed {guess.what}.", paths=(guess.path,), checks=(check,)
                )
                return Work(outcome, [Edit(Kind.WRITE, guess.path, data=data)])
    last_words = "\n".join(first.output.strip().splitlines()[-3:])
    raise PsosError(f"None of my fixes made the tests pass, so I changed nothing.\n{last_words}")
