"""Markdown, by way of the HTML that it stands for."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from psos.text.dates import parse_date
from psos.vault.library.content import Content
from psos.vault.library.readers import web
from psos.vault.library.readers.characters import decode
from psos.vault.library.readers.draft import Draft
from psos.vault.library.readers.wrapping import wrapped

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+) *\n(?=[\w-]+ ?[:=])(.{0,20000}?)\n(?:\1|\.\.\.) *(?:\n|\Z)", re.DOTALL
)
_FORMATTING = re.compile(
    r"<!--|</?(?:[abipsu]|abbr|br|code|del|div|em|font|img|ins|kbd|li|mark|[ou]l|small|span|strong|su[bp])\b",
    re.IGNORECASE,
)
_FIELD = re.compile(r"^([\w-]+) ?[:=] *(.*)$", re.MULTILINE)


def read(name: str, data: bytes) -> Content:
    text, draft, fields = decode(data), Draft(), {}
    if front := _FRONT_MATTER.match(text):
        fields = {key.lower(): value.strip("\"' ") for key, value in _FIELD.findall(front[2])}
        draft.paragraph(front[2])
        text = text[front.end() :]

    parser = MarkdownIt("js-default", {"html": True})
    tokens = parser.parse(text)
    for token in tokens:
        if token.children:
            _keep_what_is_typed(token.content, token.children)
    web.write(draft, parser.renderer.render(tokens, parser.options, {}))
    return draft.content(fields.get("title", ""), parse_date(fields.get("date") or fields.get("created", "")))


def _keep_what_is_typed(source: str, children: list[Token]) -> None:
    """A browser would run an address into one line, and lose a picture's description."""
    breaks = [child for child in children if child.type in ("softbreak", "hardbreak")]
    lines = [line.rstrip() for line in source.split("\n")]
    if len(breaks) == len(lines) - 1:  # otherwise a break lies inside code or a link
        for token, joined in zip(breaks, wrapped(lines), strict=True):
            if not joined:
                token.type = "hardbreak"
    for child in children:
        # In a note, "<name>" is a placeholder, and "<title>" would swallow all that follows.
        if child.type == "image" or (child.type == "html_inline" and not _FORMATTING.match(child.content)):
            child.type = "text"
