"""The XML inside OpenDocument files and e-books."""

from zipfile import ZipFile

from lxml import etree

Element = etree._Element

DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"


def xml_in(archive: ZipFile, member: str) -> Element:
    """Empty if there is no such member. Entities could name other files, and are not resolved."""
    if member not in archive.NameToInfo:
        return etree.Element("absent")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(archive.read(member).lstrip(), parser)


def texts(root: Element, tag: str) -> list[str]:
    return [text for element in root.iter(tag) if (text := (element.text or "").strip())]


def first_text(root: Element, tag: str) -> str:
    return next(iter(texts(root, tag)), "")
