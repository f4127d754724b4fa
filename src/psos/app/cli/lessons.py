"""A lesson as plain text, with one note for each place that it cites."""

import re
import textwrap

from psos.app.wording import place
from psos.core.learning.course import Lesson

_CODE = re.compile(r"^```.*\n((?:.*\n)*?)```$|^( {4}.*)", re.MULTILINE)
_MARKUP = re.compile(
    r"\\(?P<escaped>[^\w\s]|_)|`(?P<code>[^`\n]+)`|(?P<cite> ?\[(?P<number>\d+)\])|^#+ ", re.MULTILINE
)
_BOLD = re.compile(r"(?<![\w*])\*\*(?=\w)([^*\n]+)\*\*(?![\w*])")


def as_text(lesson: Lesson) -> str:
    cited = [place(citation.source, citation.page) for citation in lesson.citations]
    places = list(dict.fromkeys(cited))

    def plain(found: re.Match[str]) -> str:
        if not found["cite"]:
            return found["escaped"] or found["code"] or ""
        if not 0 < (number := int(found["number"])) <= len(cited):
            return found[0]
        return f" [{places.index(cited[number - 1]) + 1}]" * (len(places) > 1)

    parts, text = _CODE.split(lesson.text), ""
    for prose, fenced, indented in zip(parts[::3], [*parts[1::3], ""], [*parts[2::3], ""], strict=True):
        text += _BOLD.sub(r"\1", _MARKUP.sub(plain, prose))
        text += textwrap.indent(fenced.rstrip(), "    ") if fenced else indented or ""
    notes = (f"[{at}] {one}" if places[1:] else f"From {one}" for at, one in enumerate(places, 1))
    return "\n".join([text, "", *notes]).rstrip()
