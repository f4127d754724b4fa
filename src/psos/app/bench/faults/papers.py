"""An owner's files, one of each format, with a planted word in every name and text."""

import io
import json
import zipfile
from datetime import UTC, datetime
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from pptx import Presentation

from psos.app.bench.chores.formats import write_document, write_table

OFFICE = "urn:oasis:names:tc:opendocument:xmlns"


def lay_out(own: Path, word: str) -> None:
    facts = [
        f"The {word} light was designed by Alma {word.title()} in 1868. Its tower is 41 metres tall.",
        f"The granite for the {word} tower came from Dunmore. The lamp burned paraffin until 1931.",
        f"The lens of the {word} light weighs 2,300 kilograms. Its first keeper was Edwin Marsh.",
    ]
    said = f"The {word} ferry leaves at nine."
    mail = f"From: {word}@example.org\nSubject: {word}\nDate: Mon, 1 Jan 2024 09:00:00 +0000\n\n{said}\n"
    page = f'<html xmlns="http://www.w3.org/1999/xhtml"><body><p>{said}</p></body></html>'
    rows = [["Item", "Cost"], [word, "80"], ["Hotel", "120"]]
    papers: dict[str, str | bytes] = {
        "md": f"# The {word} light\n\n{' '.join(facts)}\n",
        **{kind: write_document(f"a.{kind}", [said]) for kind in ("pdf", "docx")},
        **{kind: write_table(f"a.{kind}", rows) for kind in ("csv", "xlsx")},
        "html": page,
        "eml": mail,
        "mbox": f"From a@example.org Mon Jan  1 09:00:00 2024\n{mail}",
        "bib": f"@article{{a, title = {{The {word} ferry}}, author = {{Marsh, Edwin}}, year = 1931}}",
        "png": _picture(said, "PNG"),
        "scan.pdf": _picture(said, "PDF"),
        "pptx": _slides(said),
        "odt": _open_document(said),
        "epub": _book(page),
    }
    files: dict[str, str | bytes] = {f"papers/{word}.{kind}": content for kind, content in papers.items()}
    files |= {
        f"watched/{word}.txt": f"The {word} bakery opens at six.",
        f"health/{word}.txt": f"Take one tablet of {word} every morning.",
        f"workspace/{word}.csv": write_table("a.csv", rows),
        f"{word}.txt": f"The {word} key is under the mat.",
        "greet.py": f"def greet(text: str) -> str:\n    return text + ' {word}'\n",
        f"{word}.ics": _calendar(word),
        f"{word}.zip": _chatgpt(word),
    }
    for name, content in files.items():
        (own / name).parent.mkdir(parents=True, exist_ok=True)
        (own / name).write_bytes(content.encode() if isinstance(content, str) else content)


def _zipped(members: dict[str, str]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


def _picture(text: str, kind: str) -> bytes:
    picture, file = Image.new("L", (1200, 300), "white"), io.BytesIO()
    ImageDraw.Draw(picture).text((60, 120), text, "black", ImageFont.load_default(48))
    picture.save(file, kind, dpi=(300, 300))
    return file.getvalue()


def _slides(text: str) -> bytes:
    deck, file = Presentation(), io.BytesIO()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = text
    deck.save(file)
    return file.getvalue()


def _open_document(text: str) -> bytes:
    content = (
        f'<o:document-content xmlns:o="{OFFICE}:office:1.0" xmlns:t="{OFFICE}:text:1.0">'
        f"<o:body><o:text><t:p>{text}</t:p></o:text></o:body></o:document-content>"
    )
    return _zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def _book(page: str) -> bytes:
    return _zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": f'<container xmlns="{OFFICE}:container"><rootfiles>'
            '<rootfile full-path="book.opf"/></rootfiles></container>',
            "book.opf": '<package xmlns="http://www.idpf.org/2007/opf"><manifest>'
            '<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>'
            '<spine><itemref idref="a"/></spine></package>',
            "a.xhtml": page,
        }
    )


def _calendar(word: str) -> str:
    event = f"UID:a\nDTSTART:{datetime.now(UTC):%Y%m%dT%H%M%SZ}\nSUMMARY:Meet {word}"
    return f"BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n"


def _chatgpt(word: str) -> bytes:
    message = {"author": {"role": "user"}, "content": {"content_type": "text", "parts": [f"Who is {word}?"]}}
    chat = {"id": "a", "title": word, "current_node": "a", "mapping": {"a": {"message": message}}}
    return _zipped({"conversations.json": json.dumps([chat])})
