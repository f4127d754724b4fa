"""What python-docx has no interface for: footnotes, and lists that count for themselves."""

from collections.abc import Sequence
from html import escape
from typing import Any

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml

from psos.core.documents.blocks import Item

INDENT = 400  # for each level of a list or a quote, in twentieths of a point
_DEEPEST_LEVEL = 8  # as in Word
_MARK_STYLE = '<w:rPr><w:rStyle w:val="FootnoteReference"/><w:vertAlign w:val="superscript"/></w:rPr>'
_SEPARATORS = "".join(
    f'<w:footnote w:type="{kind}" w:id="{number}"><w:p><w:pPr><w:spacing w:after="0"/></w:pPr>'
    f"<w:r><w:{kind}/></w:r></w:p></w:footnote>"
    for number, kind in ((-1, "separator"), (0, "continuationSeparator"))
)


def elements(xml: str) -> list[Any]:
    return list(parse_xml(f"<w:body {nsdecls('w', 'r')}>{xml}</w:body>"))


def field(instruction: str, shown: str, style: str = "") -> str:
    run = f"<w:r>{style}<w:t>{shown}</w:t></w:r>"
    return f'<w:fldSimple w:instr=" {instruction} ">{run}</w:fldSimple>'


class Footnotes:
    """Word numbers footnotes as they appear, so a source that is cited again points to its first."""

    def __init__(self, notes: Sequence[str]) -> None:
        self._notes = notes
        self._numbers: dict[int, int] = {}

    @property
    def uncited(self) -> list[str]:
        return [text for note, text in enumerate(self._notes, 1) if note not in self._numbers]

    def mark(self, note: int, after_another: bool) -> list[Any]:
        comma = f"<w:r>{_MARK_STYLE}<w:t>,</w:t></w:r>" if after_another else ""
        if number := self._numbers.get(note):
            return elements(comma + field(rf"NOTEREF _RefSource{number} \f \h", str(number), _MARK_STYLE))
        number = self._numbers[note] = len(self._numbers) + 1
        return elements(
            f'{comma}<w:bookmarkStart w:id="{number}" w:name="_RefSource{number}"/>'
            f'<w:r>{_MARK_STYLE}<w:footnoteReference w:id="{number}"/></w:r><w:bookmarkEnd w:id="{number}"/>'
        )

    def add_to(self, document: Any) -> None:
        if not self._numbers:
            return
        notes = "".join(
            f'<w:footnote w:id="{number}"><w:p><w:pPr><w:pStyle w:val="FootnoteText"/></w:pPr>'
            f"<w:r>{_MARK_STYLE}<w:footnoteRef/></w:r>"
            f'<w:r><w:t xml:space="preserve"> {escape(self._notes[note - 1])}</w:t></w:r></w:p></w:footnote>'
            for note, number in self._numbers.items()
        )
        xml = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>'
        xml += f"<w:footnotes {nsdecls('w')}>{_SEPARATORS}{notes}</w:footnotes>"
        part = Part(
            PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml.encode(), document.part.package
        )
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
        # The schema fixes the order of the settings.
        document.settings.element.xpath("w:compat")[0].addprevious(
            *elements('<w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr>')
        )


class Lists:
    """Each list has a definition of its own, or it would count on from the one before."""

    def __init__(self, document: Any) -> None:
        self._numbering = document.part.numbering_part.element
        self._ids: dict[int, int] = {}

    def number(self, paragraph: Any, item: Item, depth: int) -> None:
        level = min(depth - 1, _DEEPEST_LEVEL)
        if item.list_id not in self._ids:
            self._ids[item.list_id] = self._define(item, level)
        properties = paragraph._p.get_or_add_pPr().get_or_add_numPr()
        properties.get_or_add_ilvl().val = level
        properties.get_or_add_numId().val = self._ids[item.list_id]

    def _define(self, first: Item, deepest: int) -> int:
        identity = max(map(int, self._numbering.xpath("w:abstractNum/@w:abstractNumId"))) + 1
        bullet = first.number is None
        levels = "".join(
            f'<w:lvl w:ilvl="{level}"><w:start w:val="{1 if bullet else first.number}"/>'
            f'<w:numFmt w:val="{"bullet" if bullet else "decimal"}"/>'
            f'<w:lvlText w:val="{"•–"[level % 2] if bullet else f"%{level + 1}."}"/><w:lvlJc w:val="left"/>'
            f'<w:pPr><w:ind w:left="{INDENT * (level + 1)}" w:hanging="{INDENT}"/></w:pPr></w:lvl>'
            for level in range(deepest + 1)
        )
        (definition,) = elements(f'<w:abstractNum w:abstractNumId="{identity}">{levels}</w:abstractNum>')
        self._numbering.xpath("w:num")[0].addprevious(definition)
        return int(self._numbering.add_num(identity).numId)
