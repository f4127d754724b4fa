"""Looks for what a plan leaves out. A task that does half of a request must never be called done."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.request import Request
from psos.agents.tasks.wording import clauses
from psos.core.tasks.task import Step

# These take all that they need from their slots. The others also read their words.
SLOTS_ONLY = (
    "write",
    "append",
    "replace",
    "lines",
    "set",
    "merge",
    "move",
    "copy",
    "rename",
    "delete",
    "folder",
    "convert",
    "zip",
    "save",
)
READ_NEW_NAMES = ("email", "shell", "fix", "")


def loose_ends(lexicon: Lexicon, request: Request, steps: Sequence[Step]) -> Iterator[str]:
    """Quotations and new names that no step uses, and plain calls for a tool that no step has."""
    used = " ".join(value for step in steps for value in step.arguments.values())
    for name in request.names.values():
        readers = [step for step in steps if name.typed in step.words]
        if name.kind == "text":
            is_read = any(
                step.tool not in SLOTS_ONLY or re.search("(?i)prefix|suffix|in front", step.words)
                for step in readers
            )
        else:
            is_read = name.kind != "new" or any(step.tool in READ_NEW_NAMES for step in readers)
        if name.typed not in used and not is_read:
            yield name.typed
    rest, tools = request.text, {step.tool for step in steps}
    for text in (
        value
        for step in steps
        for slot, value in step.arguments.items()
        if slot in ("text", "old", "new", "subject")
    ):
        rest = rest.replace(text, " ")
    if tools & {*SLOTS_ONLY, "sort", "fix"}:
        orders = (clause.text.rstrip(".,!? ") for clause in clauses(rest) if lexicon.verb(clause.text))
        yield from (found[0] for order in orders if (found := lexicon.afterwards.search(order)))
    yield from _beyond_the_tools(lexicon, steps)
    if tools.isdisjoint(("", "todo", "draft", "lookup", "email", "shell", "python")):
        for served_by, call in lexicon.calls.items():
            if tools.isdisjoint(served_by.split()):
                meant = (m[0] for m in call.finditer(rest) if not lexicon.denial.search(rest, 0, m.start()))
                yield from map(request.restored, islice(meant, 1))


def _beyond_the_tools(lexicon: Lexicon, steps: Sequence[Step]) -> Iterator[str]:
    """Orders such as "…and buy it", which a step that changes files has taken in without a use for them."""
    for step in steps:
        if step.tool in ("move", "copy", "sort", "delete", "rename", "folder"):
            for clause in clauses(step.words)[1:]:
                verb = lexicon.verb(clause.text)
                if verb in lexicon.other_verbs and verb not in " ".join(step.arguments.values()).lower():
                    yield lexicon.bare(clause.text)
