"""Trial fixes for failing tests. Each is only a guess: the tests, run in the sandbox, decide."""

import ast
import builtins
import difflib
import keyword
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice

from psos.core.door import Door, Value
from psos.core.sources import Labelled

WORD = re.compile(r"[A-Za-z_]\w+")
_METHODS = (name for kind in (str, list, dict, set) for name in dir(kind))
PYTHON = frozenset([*keyword.kwlist, *dir(builtins), *_METHODS, "self", "__init__"])
# In a report of failed tests: "E   NameError: name 'totl' is not defined. Did you mean: 'total'?"
ERROR = re.compile(r"(?m)^E .*|.*Error.*")
HINT = re.compile(r"Did you mean.*")
FAILED_LINE = re.compile(r"(?m)^(?:E|>| +assert| +self\.assert) .*")
ALIKE = 0.66
MOST_FUNCTION_CHARS, MOST_COMPLAINT_CHARS = 900, 300
MOST_RESPELLINGS, MOST_REWRITES = 8, 2


@dataclass(frozen=True)
class Guess:
    path: str
    text: str
    what: str


@dataclass(frozen=True)
class _Vocabulary:
    used: Counter[str]  # in the sources
    known: frozenset[str]  # to be right: Python's words and those of the tests
    blamed: frozenset[str]  # by the error

    def alternatives(self, word: str) -> list[str]:
        if word in PYTHON or (word in self.known and word not in self.blamed):
            return []
        alike = difflib.get_close_matches(word, (self.known | set(self.used)) - {word}, 3, ALIKE)
        return [other for other in alike if self.blamed & {word, other} or self.used[word] == 1]

    def likelihood(self, wrong: str, right: str) -> float:
        signs = (
            (0.5, wrong in self.blamed),
            (0.5, wrong not in self.known),
            (0.25, right in self.blamed),
            (0.25, sorted(wrong) == sorted(right)),
            (0.25, self.used[wrong] <= self.used[right] or right in self.known),
        )
        likeness = difflib.SequenceMatcher(None, wrong, right).ratio()
        return likeness + sum(weight for weight, holds in signs if holds)


def guesses(door: Door, sources: Mapping[str, str], tests: str, failure: str) -> Iterator[Guess]:
    """The model is asked only once the cheap ones have failed."""
    likeliest = islice(respellings(sources, tests, failure), MOST_RESPELLINGS)
    return chain(likeliest, rewrites(door, sources, failure))


def complaint_in(failure: str) -> str:
    return "\n".join(FAILED_LINE.findall(failure)[:4])[:MOST_COMPLAINT_CHARS]


def respellings(sources: Mapping[str, str], tests: str, failure: str) -> Iterator[Guess]:
    """A word that looks like a better known one, likeliest first."""
    vocabulary = _Vocabulary(
        used=Counter(WORD.findall(" ".join(sources.values()))),
        known=PYTHON.union(WORD.findall(" ".join([tests, *HINT.findall(failure)]))),
        blamed=frozenset(WORD.findall(" ".join(ERROR.findall(failure)))),
    )
    ranked = sorted(
        (-vocabulary.likelihood(wrong, right), wrong, right, path)
        for path, text in sources.items()
        for wrong in set(WORD.findall(text))
        for right in vocabulary.alternatives(wrong)
    )
    for _, wrong, right, path in ranked:
        yield Guess(path, re.sub(rf"\b{wrong}\b", right, sources[path]), f"“{wrong}” to “{right}”")


def rewrites(door: Door, sources: Mapping[str, str], failure: str) -> Iterator[Guess]:
    """The model rewrites a function that the failure names."""
    complaint = complaint_in(failure)
    named = [(path, f) for path, text in sources.items() for f in _functions(path, text) if f.name in failure]
    for path, function in sorted(named, key=lambda pair: pair[1].name not in complaint)[:MOST_REWRITES]:
        lines = sources[path].splitlines(keepends=True)
        place, indent = slice(function.lineno - 1, function.end_lineno), function.col_offset
        old = "".join(line[indent:] or line for line in lines[place])
        if len(old) <= MOST_FUNCTION_CHARS and (new := _rewritten(door, function.name, old, complaint)):
            end = "\r\n" if lines[place][0].endswith("\r\n") else "\n"
            lines[place] = [(" " * indent + line).rstrip() + end for line in new]
            yield Guess(path, "".join(lines), f"the function {function.name}")


def _rewritten(door: Door, name: str, code: str, complaint: str) -> list[str]:
    """Its lines, or none if the model wrote anything but that one function."""
    values: dict[str, Value] = {
        "code": Labelled(code.rstrip(), frozenset()),
        "failure": Labelled(complaint, frozenset()),
    }
    new = door.generate("repair_code", values).text.strip()
    spans = [(f.name, f.lineno, f.end_lineno) for f in _functions(".py", new)]
    return new.splitlines() if (name, 1, len(new.splitlines())) in spans else []


def _functions(path: str, text: str) -> list[ast.FunctionDef]:
    try:
        tree = ast.parse(text) if path.endswith(".py") else ast.Module([], [])
    except (SyntaxError, ValueError, RecursionError):
        return []
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
