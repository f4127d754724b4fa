"""EPUB books."""

import io
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote
from zipfile import ZipFile

from bs4.dammit import EncodingDetector

from psos.text.counting import counted
from psos.text.dates import parse_date
from psos.vault.library.content import Content, Unreadable
from psos.vault.library.readers import credits, kinds, limits, web
from psos.vault.library.readers.characters import decode
from psos.vault.library.readers.draft import Draft
from psos.vault.library.readers.packages import DUBLIN_CORE, Element, first_text, texts, xml_in

_OPF = "{http://www.idpf.org/2007/opf}"
# In HTML, `<title/>` or `<a id="x"/>` would swallow the rest of the chapter.
_SELF_CLOSED = re.compile(r"<(?!br\b)([\w:]+)((?:\s[^<>]*)?)/>")


def read(name: str, data: bytes) -> Content:
    draft = Draft()
    with ZipFile(io.BytesIO(data)) as archive:
        path = next(xml_in(archive, "META-INF/container.xml").iter("{*}rootfile")).get("full-path", "")
        package = xml_in(archive, path)
        chapters = list(dict.fromkeys(_spine(package, posixpath.dirname(path))))
        if len(chapters) > limits.MAX_PAGES:
            raise Unreadable(f"The book has more than the limit of {limits.MAX_PAGES:,} chapters.")
        # Fonts are encrypted in many books that are free to read.
        encrypted = xml_in(archive, "META-INF/encryption.xml").iter("{*}CipherReference")
        if {unquote(each.get("URI", "")) for each in encrypted} & set(chapters):
            raise Unreadable("The book is locked by DRM, so only the seller's own app can read it.")
        present = [chapter for chapter in chapters if chapter in archive.NameToInfo]
        for source in map(archive.read, present):
            markup = decode(source, EncodingDetector.find_declared_encoding(source, is_html=True))
            web.write(draft, _SELF_CLOSED.sub(r"<\1\2></\1>", markup))
    lost = len(chapters) - len(present)
    content = _credited(draft, package, f"The file lacks {counted(lost, 'chapter')}." if lost else "")
    if present and not content.text:
        raise Unreadable(kinds.ONLY_PICTURES)
    return content


def _spine(package: Element, folder: str) -> Iterator[str]:
    """The chapters' members, in reading order."""
    items = {item.get("id"): item for item in package.iter("{*}item")}
    for entry in package.iter("{*}itemref"):
        item = items.get(entry.get("idref"))
        if item is not None and not item.get("media-type", "").startswith("image/"):
            yield posixpath.normpath(posixpath.join(folder, unquote(item.get("href", "").partition("#")[0])))


def _credited(draft: Draft, package: Element, warning: str) -> Content:
    roles = {meta.get("refines"): meta.text for meta in package.iterfind(".//{*}meta[@property='role']")}
    authors = (
        creator.text or ""
        for creator in package.iter(f"{DUBLIN_CORE}creator")
        if (creator.get(f"{_OPF}role") or roles.get(f"#{creator.get('id')}") or "aut") == "aut"
    )
    dates = (
        each for each in package.iter(f"{DUBLIN_CORE}date") if "publi" in each.get(f"{_OPF}event", "publi")
    )
    published = next((each.text or "" for each in dates), "").strip()
    year = credits.year_in(published)
    title, written = first_text(package, f"{DUBLIN_CORE}title"), parse_date(published[:10]) if year else None
    return draft.content(title, written, warning).but(
        authors=credits.authors_in(authors),
        year=year,
        doi=credits.doi_in(" ".join(texts(package, f"{DUBLIN_CORE}identifier"))),
    )
