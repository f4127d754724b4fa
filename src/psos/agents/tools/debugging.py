"""Trial fixes for failing tests. Each is only a guess: the tests, run in the sandbox, decide."""

import ast
import builtins
import difflib
import keyword
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from psos.agents.tools.job import Job
from psos.core.sources import Labelled

WORD = re.compile(r"[A-Za-z_]\w+")
PYTHON = frozenset(
    [
        *keyword.kwlist,
        *dir(builtins),
        *(n for kind in (str, list, dict, set) for n in dir(kind)),
        "self",
        "__init__",
    ]
)
ALIKE = 0.66
MOST_FUNCTION_CHARS = 900
MOST_REWRITES = 2


@dataclass(frozen=True)
class Guess:
    path: str
    text: str
    what: str


def respellings(sources: Mapping[str, str], tests: str, failure: str) -> list[Guess]:
    """A word that looks like a better known one, likeliest first."""
    complaint = set(WORD.findall(" ".join(re.findall(r"(?m)^E .*|.*Error.*", failure))))
    counts = Counter(WORD.findall(" ".join(sources.values())))
    known = (
        PYTHON
        | set(WORD.findall(tests))
        | set(WORD.findall(" ".join(re.findall(r"Did you mean.*", failure))))
    )
    scored = []
    for path, text in sources.items():
        for wrong in set(WORD.findall(text)) - PYTHON:
            if wrong in known and wrong not in complaint:
                continue
            for right in difflib.get_close_matches(wrong, (known | set(counts)) - {wrong}, 3, ALIKE):
                if wrong in complaint or right in complaint or counts[wrong] == 1:
                    score = (
                        difflib.SequenceMatcher(None, wrong, right).ratio()
                        + (sorted(wrong) == sorted(right)) / 4
                    )
                    score += (
                        (wrong in complaint) / 2
                        + (right in complaint) / 4
                        + (wrong not in known) / 2
                        + (counts[wrong] <= counts[right] or right in known) / 4
                    )
                    scored.append(
                        (-score, Guess(path, re.sub(rf"\b{wrong}\b", right, text), f"“{wrong}” to “{right}”"))
                    )
    return [guess for _, guess in sorted(scored, key=lambda pair: (pair[0], pair[1].what))]


def rewrites(job: Job, sources: Mapping[str, str], failure: str) -> Iterator[Guess]:
    """The model rewrites a function that the failure names."""
    complaint = "\n".join(re.findall(r"(?m)^(?:E|>| +assert| +self\.assert) .*", failure)[:4])[:300]
    named = [
        (path, node)
        for path, text in sources.items()
        for node in _functions(path, text)
        if node.name in failure
    ]
    for path, node in sorted(named, key=lambda pair: pair[1].name not in complaint)[:MOST_REWRITES]:
        lines = sources[path].splitlines(keepends=True)
        old = "".join(line[node.col_offset :] or line for line in lines[node.lineno - 1 : node.end_lineno])
        if len(old) > MOST_FUNCTION_CHARS:
            continue
        values = {"code": Labelled(old.rstrip(), frozenset()), "failure": Labelled(complaint, frozenset())}
        new = job.door.generate("repair_code", dict(values)).text.strip()
        # Nothing but that one function may come of it.
        if [(f.name, f.end_lineno) for f in _functions(path, new) if f.lineno == 1] == [
            (node.name, len(new.splitlines()))
        ]:
            end = "\r\n" if lines[node.lineno - 1].endswith("\r\n") else "\n"
            lines[node.lineno - 1 : node.end_lineno] = [
                (" " * node.col_offset + line).rstrip() + end for line in new.splitlines()
            ]
            yield Guess(path, "".join(lines), f"the function {node.name}")


def _functions(path: str, text: str) -> list[ast.FunctionDef]:
    try:
        tree = ast.parse(text) if path.endswith(".py") else ast.Module([], [])
    except (SyntaxError, ValueError, RecursionError):
        return []
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
