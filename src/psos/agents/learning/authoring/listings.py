"""Recognises Python among a document's paragraphs. It is parsed here, and never run."""

import ast
import re
import warnings

MOST_CHARS = 1500
_PROMPT = re.compile(r"^(?:>>>|\.\.\.) ?", re.MULTILINE)
_TELLING = re.compile(r"\w\(|= *[\[{\"']|^(?:def|class|for|while|if|import|from) ", re.MULTILINE)


def parsed(code: str) -> ast.Module | None:
    if len(code) > MOST_CHARS:
        return None
    if code.startswith(">>>"):
        code = "\n".join(_PROMPT.sub("", line) for line in code.split("\n") if _PROMPT.match(line))
    try:
        with warnings.catch_warnings(action="ignore"):  # a warning would quote the owner's text
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def is_python(paragraph: str) -> bool:
    """ "F = m * a" and "gato (cat)" parse as well, so that alone is not enough."""
    module = parsed(paragraph) if _TELLING.search(paragraph) else None
    return bool(module and module.body and not any(isinstance(line, ast.AnnAssign) for line in module.body))
