"""Colours code. Pygments is slow to load a language, so that is done off the UI thread beforehand."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pygments.formatters import HtmlFormatter
    from pygments.lexer import Lexer

FENCE = re.compile(r"^ *(?:```|~~~) *(\S*).*\n", re.MULTILINE)


def get_ready_for(markdown: str) -> None:
    for language in set(FENCE.findall(markdown)):
        _lexer(language)
        _formatter("default")


def coloured(code: str, language: str, style: str) -> str:
    from pygments import highlight

    return str(highlight(code, _lexer(language), _formatter(style)))


def _lexer(language: str) -> "Lexer":
    return _known_lexer(language.lower() if language.lower() in _languages() else "text")


@cache
def _languages() -> frozenset[str]:
    from pygments.lexers import get_all_lexers

    return frozenset(name for _, names, _, _ in get_all_lexers(plugins=False) for name in names)


@cache
def _known_lexer(language: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(language)


@cache
def _formatter(style: str) -> "HtmlFormatter[str]":
    from pygments.formatters import HtmlFormatter

    return HtmlFormatter(noclasses=True, nowrap=True, style=style)
