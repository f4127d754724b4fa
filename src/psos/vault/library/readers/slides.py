"""PowerPoint files. Each slide is a page."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE as RELATION
from pptx.oxml import parse_xml
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Picture

from psos.vault.library.content import Content, Unreadable
from psos.vault.library.readers import credits, kinds, limits
from psos.vault.library.readers.characters import one_line
from psos.vault.library.readers.draft import Draft, struck_out
from psos.vault.library.readers.tables.cells import Cell, repeated

_A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}relIds"
_DIAGRAM_DATA = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}dm"
_ON_EVERY_SLIDE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE)


def read(name: str, data: bytes) -> Content:
    deck: Any = pptx.Presentation(io.BytesIO(data))
    if len(deck.slides) > limits.MAX_PAGES:
        raise Unreadable(f"The file has more than the limit of {limits.MAX_PAGES:,} slides. Split it up.")
    draft = Draft()
    for slide in deck.slides:
        draft.page()
        _write_slide(draft, slide)
    content = draft.content()
    if not content.text and any(isinstance(shape, Picture) for each in deck.slides for shape in each.shapes):
        raise Unreadable(kinds.ONLY_PICTURES)
    # Where a file has no properties, python-pptx makes them up with today's date.
    if not any(link.reltype == RELATION.CORE_PROPERTIES for link in deck.part.package._rels.values()):
        return content
    properties = deck.core_properties
    content = draft.content(properties.title, properties.modified and properties.modified.date())
    return content.but(authors=credits.authors_in([properties.author]))


def _write_slide(draft: Draft, slide: Any) -> None:
    title = slide.shapes.title
    if title is not None:
        draft.heading(_text(title.element), 1)
    for shape in _shapes(slide.shapes):
        if shape == title or (shape.is_placeholder and shape.placeholder_format.type in _ON_EVERY_SLIDE):
            continue
        if getattr(shape, "has_table", False):
            draft.table(_grid(shape.table))
        elif getattr(shape, "has_chart", False):
            _write_chart(draft, shape.chart)
        elif (diagram := shape.element.find(f".//{_DIAGRAM}")) is not None:
            draft.paragraph(_text(parse_xml(slide.part.related_part(diagram.get(_DIAGRAM_DATA)).blob)))
        else:
            draft.paragraph(_text(shape.element))
    notes = slide.notes_slide.notes_placeholder if slide.has_notes_slide else None
    if notes is not None and (text := _text(notes.element)):
        draft.paragraph(f"Speaker notes: {text}")


def _shapes(shapes: Iterable[Any]) -> Iterator[Any]:
    """From top to bottom, since a file keeps them in the order in which they were made."""
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if shape.element.xpath("./*[1]/p:cNvPr[@hidden='1' or @hidden='true']"):
            continue
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes)
        else:
            yield shape


def _text(element: Any) -> str:
    lines = ("".join(map(_run, paragraph)).strip() for paragraph in element.iter(f"{_A}p"))
    return "\n".join(filter(None, lines))


def _run(run: Any) -> str:
    if run.tag == f"{_A}br":
        return "\n"
    text, style = run.findtext(f"{_A}t") or "", run.find(f"{_A}rPr")
    if style is None or not text.strip():
        return text
    if style.get("strike", "noStrike") != "noStrike":
        return struck_out(text)
    # Keeps an exponent from joining the number before it.
    return f"^{text}" if text[0].isdigit() and style.get("baseline", "0")[0] not in "0-" else text


def _grid(table: Any) -> Iterator[list[Cell]]:
    above: list[str] = []
    for row in table.rows:
        above = [
            repeated(above[place]) if cell._tc.vMerge and place < len(above) else one_line(_text(cell._tc))
            for place, cell in enumerate(row.cells)
        ]
        yield list(above)


def _write_chart(draft: Draft, chart: Any) -> None:
    """From its XML, since python-pptx fails on the kinds of chart that it cannot make."""
    space = chart._chartSpace
    draft.paragraph(_text(space))
    for series in space.xpath(".//c:ser"):
        names, values = (
            {
                point.get("idx"): "".join(point.itertext()).strip()
                for point in series.xpath(f"./c:{part}//c:pt")
            }
            for part in ("cat", "val")
        )
        points = [f"{names[at]}: {value}" for at, value in values.items() if at in names]
        draft.paragraph("\n".join((*series.xpath("./c:tx//c:v/text()"), *points)))
