"""A document as a flat list of blocks, which is how Word and PDF files lay it out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from markdown_it.tree import SyntaxTreeNode

from psos.core.documents import markup

SOURCES = "Sources"


@dataclass(frozen=True)
class Run:
    text: str  # "\n" is a line break
    bold: bool = False
    italic: bool = False
    struck: bool = False
    code: bool = False
    link: str = ""
    note: int = 0  # the citation that it marks, from 1


Runs = tuple[Run, ...]


@dataclass(frozen=True)
class Item:
    """What starts an item of a list."""

    list_id: int
    number: int | None  # None for a bullet


@dataclass(frozen=True)
class Place:
    depth: int = 0  # how many lists it is in
    quotes: int = 0


@dataclass(frozen=True)
class Paragraph:
    runs: Runs
    place: Place = Place()
    heading: int = 0
    item: Item | None = None


@dataclass(frozen=True)
class Code:
    text: str
    place: Place


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[Runs, ...], ...]  # the header first
    alignments: tuple[str, ...]  # "left", "center" or "right"


@dataclass(frozen=True)
class Line:
    """A horizontal rule."""


Block = Paragraph | Code | Table | Line


def read(markdown: str, note_count: int) -> list[Block]:
    return list(_blocks(SyntaxTreeNode(markup.parse(markup.parser(note_count), markdown)), Place()))


def plain(runs: Runs) -> str:
    return "".join(run.text for run in runs)


def title(blocks: Sequence[Block]) -> str:
    opening = blocks[0] if blocks else None
    return plain(opening.runs) if isinstance(opening, Paragraph) and opening.heading else ""


def fitted(needed: Sequence[float], wanted: Sequence[float], room: float) -> list[float]:
    """Widths of columns: what each needs for its longest word, and a share of the rest by what it wants."""
    if sum(wanted) <= room:
        return list(wanted)
    if sum(needed) >= room:
        # Only the widest give way, so that one long address does not break every number.
        cap = room
        for place, width in enumerate(sorted(needed)):
            if width > (cap := (room - sum(sorted(needed)[:place])) / (len(needed) - place)):
                break
        return [min(width, cap) for width in needed]
    share = (room - sum(needed)) / (sum(wanted) - sum(needed))
    return [least + (most - least) * share for least, most in zip(needed, wanted, strict=True)]


def _blocks(parent: SyntaxTreeNode, place: Place) -> Iterator[Block]:
    for node in parent.children:
        match node.type:
            case "paragraph":
                yield Paragraph(_runs(node), place)
            case "heading":
                yield Paragraph(_runs(node), place, heading=int(node.tag[1]))
            case "fence" | "code_block":
                yield Code(node.content.removesuffix("\n").expandtabs(4), place)
            case "blockquote":
                yield from _blocks(node, replace(place, quotes=place.quotes + 1))
            case "bullet_list" | "ordered_list":
                yield from _items(node, replace(place, depth=place.depth + 1))
            case "table":
                rows = [row for section in node.children for row in section.children]
                sides = (str(cell.attrs.get("style", "left")).split(":")[-1] for cell in rows[0].children)
                yield Table(tuple(tuple(map(_runs, row.children)) for row in rows), tuple(sides))
            case "hr":
                yield Line()


def _items(node: SyntaxTreeNode, place: Place) -> Iterator[Block]:
    for number, child in enumerate(node.children, int(node.attrs.get("start", 1))):
        item = Item(id(node), number if node.type == "ordered_list" else None)
        blocks = list(_blocks(child, place))
        if child.children and child.children[0].type == "paragraph":
            blocks[0] = Paragraph(_runs(child.children[0]), place, item=item)
        else:
            yield Paragraph((), place, item=item)
        yield from blocks


def _runs(node: SyntaxTreeNode) -> Runs:
    return tuple(_styled(node, Run("")))


def _styled(parent: SyntaxTreeNode, style: Run) -> Iterator[Run]:
    for node in parent.children:
        match node.type:
            case "inline":
                yield from _styled(node, style)
            case "strong":
                yield from _styled(node, replace(style, bold=True))
            case "em":
                yield from _styled(node, replace(style, italic=True))
            case "s":
                yield from _styled(node, replace(style, struck=True))
            case "link":
                yield from _styled(node, replace(style, link=str(node.attrs["href"])))
            case "softbreak" | "hardbreak":
                yield replace(style, text="\n")
            case "note":
                yield Run(f"[{node.content}]", note=int(node.content))
            case _ if node.content:
                yield replace(style, text=node.content, code=node.type == "code_inline")
