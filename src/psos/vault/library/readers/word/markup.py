"""Short names for the XML of a Word file."""

from lxml import etree

Element = etree._Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def find(element: Element | None, path: str) -> Element | None:
    """`path` is written without namespaces: "pPr/pStyle"."""
    return None if element is None else element.find(W + path.replace("/", f"/{W}"))


def setting(element: Element | None, path: str) -> str:
    found = find(element, path)
    return "" if found is None else found.get(f"{W}val", "")


def is_on(element: Element | None, path: str) -> bool:
    return find(element, path) is not None and setting(element, path) not in ("0", "false", "off")


def by_id(root: Element | None, tag: str, attribute: str) -> dict[str, Element]:
    return {} if root is None else {child.get(W + attribute, ""): child for child in root.iterfind(W + tag)}
