"""What code can see of work that it cannot mark: files, words, tests, spelling and traces of the plan."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from psos.agents.tasks.practice.assessment import named
from psos.agents.tasks.practice.case import Case
from psos.agents.tools.destinations import suffix_of
from psos.agents.tools.fixing import CODE
from psos.agents.tools.running import shown_command, tests_of
from psos.agents.tools.spelling import slips
from psos.core.tasks.practice_door import MOST_COPY_BYTES
from psos.errors import Cancelled, Halted, PsosError
from psos.text.counting import counted
from psos.text.terms import terms

WRITING = (".txt", ".md", ".markdown", ".rst", ".docx", "")
MOST_READ, MOST_TOLD, MOST_SPELT_CHARS = 40, 8, 6000
FAILED_TEST = re.compile(r"(?m)^FAILED (\S+)")


@dataclass(frozen=True)
class Addition:
    path: str  # "" for what the owner typed
    text: str  # the lines that are new
    told: str


@dataclass(frozen=True)
class Tested:
    passed: bool | None  # None if they could not be run
    told: str
    failed: tuple[str, ...] = ()


def additions(case: Case, typed: str) -> list[Addition]:
    found = [Addition("", typed, f"You typed {counted(len(typed.split()), 'word')}.")] if typed else []
    return found + list(filter(None, (_addition(case, path) for path in case.since.written[:MOST_READ])))


def observed(case: Case, added: Sequence[Addition], plan: Sequence[str]) -> Iterator[str]:
    yield from (addition.told for addition in added[:MOST_TOLD])
    if (left := len(added) - MOST_TOLD + max(0, len(case.since.written) - MOST_READ)) > 0:
        yield f"You also worked on {counted(left, 'more file')}."
    if case.since.gone:
        yield f"Moved or deleted: {named(case.since.gone)}."
    if any(suffix_of(addition.path) in CODE for addition in added):
        yield tested(case).told
    yield from _spelling(case, "\n".join(a.text for a in added if suffix_of(a.path) in WRITING))
    if added:
        yield from (f"No word of this shows in your changes: {item}" for item in _untraced(case, added, plan))


def tested(case: Case) -> Tested:
    if not (command := tests_of(case.job)):
        return Tested(None, "I found no tests to run.")
    try:
        with case.door.sandbox(lambda withheld: command, shown_command(command)) as (_, run):
            ran = run({})
    except (Cancelled, Halted):
        raise
    except PsosError as error:
        return Tested(None, f"I could not run the tests. {error}")
    verdict = ran.output.strip().rpartition("\n")[2].strip("= ")[:200]
    told = f"The tests {'fail' if ran.status else 'pass'}: {verdict}"
    return Tested(not ran.status, told, tuple(FAILED_TEST.findall(ran.output)))


def _addition(case: Case, path: str) -> Addition | None:
    """None if it was saved again unchanged."""
    before, seen = case.key.files.get(path), case.since.now[path]
    lead = f"{'Changed' if before else 'New'}: {path}"
    if before and before.copy_kept and before.digest == case.door.digest(path, seen):
        return None
    is_comparable = seen.size <= MOST_COPY_BYTES and (not before or before.copy_kept)
    if not is_comparable or (now := case.text_now(path)) is None:
        return Addition(path, "", f"{lead}.")
    old = (case.text(path, case.door.kept(case.key, before.digest)) or "") if before else ""
    split, unit = (str.split, "word") if suffix_of(path) in WRITING else (str.splitlines, "line")
    had, has = Counter(filter(str.strip, split(old))), Counter(filter(str.strip, split(now)))
    more, fewer = (has - had).total(), (had - has).total()
    known = set(old.splitlines())
    text = "\n".join(line for line in now.splitlines() if line.strip() and line not in known)
    removed = f" and {fewer:,} removed" if fewer else ""
    return Addition(path, text, f"{lead}, with {counted(more, unit)} added{removed}.")


def _spelling(case: Case, text: str) -> Iterator[str]:
    try:
        found, _ = slips(case.job, text[:MOST_SPELT_CHARS]) if text.strip() else ([], 0)
    except (Cancelled, Halted):
        raise
    except PsosError:  # it is in a language that has no dictionary here
        return
    if found:
        yield f"Perhaps misspelt: {named([f'“{slip.wrong}”' for slip in found])}."


def _untraced(case: Case, added: Sequence[Addition], plan: Sequence[str]) -> Iterator[str]:
    """Leaves out each item's verb, and the request's own words, which any work on it would have."""
    content = case.job.lexicon.language.content
    present = set(terms(" ".join(f"{addition.path} {addition.text}" for addition in added)))
    for item in plan:
        own = set(content(item.partition(" ")[2])) - set(terms(case.job.step.words))
        if own and own.isdisjoint(present):
            yield item
