"""A web page that is whole in itself, and that a browser will not let fetch anything."""

from collections.abc import Sequence
from html import escape

from psos.core.documents import blocks, markup

_PAGE = """<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 46em; margin: 2em auto; padding: 1em }}
h1, h2, h3 {{ line-height: 1.25; color: #1f3a5f }}
table {{ border-collapse: collapse; margin: 1em 0 }}
th, td {{ border: 1px solid #c8ccd2; padding: .3em .7em; text-align: left; vertical-align: top }}
th, pre {{ background: #f1f3f5 }}
pre {{ padding: .7em; white-space: pre-wrap }}
blockquote {{ margin-left: 0; padding-left: 1em; border-left: 3px solid #c8ccd2; color: #555 }}
</style>
</head>
<body>
{body}</body>
</html>
"""


def write(markdown: str, notes: Sequence[str]) -> bytes:
    parser = markup.parser(len(notes))
    parser.add_render_rule("note", lambda _, tokens, place, *__: _mark(tokens[place].content))
    body = parser.renderer.render(markup.parse(parser, markdown), parser.options, {})
    if notes:
        body += f"<h2>{blocks.SOURCES}</h2>\n"
        body += "".join(f'<p id="source-{n}">[{n}] {escape(note)}</p>\n' for n, note in enumerate(notes, 1))
    return _PAGE.format(title=escape(blocks.title(blocks.read(markdown, 0))), body=body).encode()


def _mark(number: str) -> str:
    return f'<a href="#source-{number}">[{number}]</a>'
