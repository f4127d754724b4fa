"""An input just beyond each limit that the docs state, at its real size, and the words of its refusal.

A case makes its input in the working folder, and returns a command line, or a call where no command leads.
"""

import json
import os
import struct
import zipfile
import zlib
from collections import namedtuple
from pathlib import Path

import numpy as np
import pptx
import zstandard
from PIL import Image
from reportlab.lib.pagesizes import A4

from psos.core.effects import mail, sandbox
from psos.core.effects.sandbox_pipes import File
from psos.core.lineages.files import FORMAT
from psos.progress import Watch
from tests import files
from tests.anki_packages import BASIC, Deck, zipped

MIB = 2**20
DOT, SLIDE = Image.new("L", (1, 1)), '<p:sldId id="256" r:id="rId1"/>'
Case = namedtuple("Case", "refusal make")
CASES = {}


def refused(refusal):
    def register(make):
        CASES[make.__name__] = Case(refusal, make)

    return register


def typed(name, refusal, *arguments):
    CASES[name] = Case(refusal, lambda host: arguments)


def saved(name, content):
    (path := Path(name).absolute()).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def hollow(name, size):
    os.truncate(path := saved(name, "a"), size)
    return path


def declaring(path, sizes):
    """Has an archive's directory give these sizes, as it would if its members were that large."""
    with zipfile.ZipFile(path, "a") as archive:
        for member, size in sizes.items():
            archive.getinfo(member).file_size = size
        archive.comment = b"so that the directory is written again"
    return path


def crowd(name, count):
    """A folder of that many files. A link is cheaper to make than a file."""
    if not Path(name).exists():
        originals = [saved(f"{name}/{number}.txt", "a") for number in range(4)]
        for number in range(4, count):
            os.link(originals[number % 4], f"{name}/{number}.txt")
    return name


def words(count):
    return ("word " * count)[: count - 1] + "s"


# docs/formats.md


@refused("limit of 100,000 files")
def files_in_one_addition(host):
    return "add", crowd("crowd", 100_001)


@refused("limit of 256 MiB")
def file_size(host):
    return "add", hollow("large.txt", 256 * MIB + 1)


@refused("limit of 1,?024 MiB")
def unpacked_size(host):
    return "add", declaring(saved("large.docx", files.docx(["a"])), {"word/document.xml": 1024 * MIB})


@refused("limit of 10,000 pages")
def pages(host):
    kids = " 3 0 R" * 10_001
    objects = (
        "/Type/Catalog/Pages 2 0 R",
        f"/Type/Pages/Count 10001/Kids[{kids}]",
        "/Type/Page/Parent 2 0 R",
    )
    body = "".join(f"{number} 0 obj<<{text}>>endobj\n" for number, text in enumerate(objects, 1))
    return "add", saved("long.pdf", f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF\n")


@refused("limit of 10,000 slides")
def slides(host):
    def listed(xml):
        return xml.replace("<p:sldSz", f"<p:sldIdLst>{SLIDE * 10_001}</p:sldIdLst><p:sldSz")

    deck = files.rezipped(files.saved(pptx.Presentation()), "ppt/presentation.xml", listed)
    return "add", saved("long.pptx", deck)


@refused("limit of 10,000 chapters")
def chapters(host):
    items = "".join(f'<item id="c{n}" href="{n}.html" media-type="text/html"/>' for n in range(10_001))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(10_001))
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
        "a.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
    }
    return "add", zipped("long.epub", members)


@refused("limit of 2,000 scanned pages")
def scanned_pages(host):
    return "add", saved(
        "scans.pdf", files.drawn_pdf([lambda page: page.drawInlineImage(DOT, 0, 0, *A4)] * 2001)
    )


@refused("178 megapixels")
def pixels(host):
    header = b"IHDR" + struct.pack(">IIB4x", 13_400, 13_400, 8)
    png = files.photo()
    return "add", saved("vast.png", png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


@refused("limit of 100,000 messages")
def messages_in_a_mailbox(host):
    message = "From a@example.org Mon Jan  1 00:00:00 2024\nSubject: a\n\na\n\n"
    return "add", saved("all.mbox", message * 100_001)


@refused("limit of 5,000,000 cells")
def cells_in_a_workbook(host):
    def filled(xml):
        return xml.replace("<sheetData>", "<sheetData>" + f"<row>{'<c></c>' * 100}</row>" * 50_010)

    book = files.rezipped(files.xlsx({"A": [["a"]]}), "xl/worksheets/sheet1.xml", filled)
    return "add", saved("wide.xlsx", book)


@refused("limit of 5,000,000 cells")
def table_cells(host):
    return "add", saved("wide.csv", ("1," * 99 + "1\n") * 50_001)


@refused("limit of 2,000")
def nesting_in_a_web_page(host):
    return "add", saved("deep.html", "<div>" * 100_000 + "a")


@refused("nested too deeply")
def nesting_in_word(host):
    def nested(xml):
        return xml.replace("<w:body>", "<w:body>" + "<w:sdt>" * 257 + "</w:sdt>" * 257)

    return "add", saved("deep.docx", files.rezipped(files.docx(["a"]), "word/document.xml", nested))


# docs/use.md

typed("question", "2,000", "ask", words(2001))
typed("general_message", "12,000", "chat", "say", "--general", words(12_001))
typed("search", "2,000", "search", words(2001))
typed("attached_files", "50 files", "chat", "say", "Why?", *(f"--attach={n}.txt" for n in range(51)))


@refused("4,096 MiB")
def chatgpt_export(host):
    return "import", "chatgpt", hollow("conversations.json", 4096 * MIB + 1)


@refused("500 times its size")
def chatgpt_export_unpacked(host):
    export = zipped("export.zip", {"conversations.json": "[]"})
    return "import", "chatgpt", declaring(export, {"conversations.json": 101 * MIB})


@refused("limit of 32 MiB")
def chatgpt_conversation(host):
    return "import", "chatgpt", saved("conversations.json", json.dumps([{"title": "a" * 33 * MIB}]))


# docs/library.md, docs/desktop.md and docs/today.md

typed("search_of_everything", "200 characters", "find", words(201))


@refused("100 folders")
def watched_folders(host):
    for number in range(101):
        Path(f"watched/{number}").mkdir(parents=True)
    for number in range(100):
        host.librarian.watching.watch(Path(f"watched/{number}").absolute(), Watch())
    return "folder", "watch", "watched/100"


@refused("50 MiB")
def calendar_size(host):
    return "calendar", "add", hollow("large.ics", 50 * MIB + 1)


@refused("50,000 events")
def calendar_events(host):
    events = "BEGIN:VEVENT\nDTSTART:20240101T090000\nEND:VEVENT\n" * 50_001
    return "calendar", "add", saved("long.ics", f"BEGIN:VCALENDAR\n{events}END:VCALENDAR\n")


# docs/tasks.md

typed("request", "2,000", "do", words(2001))
typed(
    "steps",
    "20 steps",
    "do",
    ", then ".join(f"create the folder f{n}" for n in range(21)),
    "--workspace",
    "empty",
)
typed("memory", "500", "memory", "add", words(501))


@refused("100,000 files")
def files_in_a_tasks_folder(host):
    return "do", "List the files", "--workspace", crowd("crowd", 100_001)


@refused("limit of 256 MiB")
def file_in_a_task(host):
    return "do", 'Append "more" to a.txt', "--workspace", hollow("task/a.txt", 256 * MIB + 1).parent


@refused("200 MB")
def files_to_zip(host):
    return "do", "Zip a.txt into all.zip", "--workspace", hollow("zip/a.txt", 200_000_001).parent


@refused("256 MB|only in a sandbox")
def copy_for_the_sandbox(host):
    return lambda: sandbox.run(["true"], [("a", File(bytes(256_000_001)))], Watch())


@refused("25 MB")
def mail_message(host):
    server = mail.Server(host="127.0.0.1", port=0, user="", sender="me@example.org")
    return lambda: mail.send(server, "", ["you@example.org"], "", "", [("a", bytes(25_000_001))], Watch())


@refused("12,000")
def revision(host):
    return "write", "shorten", host.writing.create(words(12_001), None).id


# docs/learning.md

typed(
    "answer_to_mark", "4000", "mark", json.dumps({"question": "a", "reference": "b", "answer": words(4001)})
)
typed("attempt", "4,000", "tutor", json.dumps({"problem": "a", "solution": "b", "attempt": words(4001)}))


@refused("3,000,000 characters")
def characters_of_a_course(host):
    return (
        "course",
        "create",
        "Long",
        "--from",
        saved("long.txt", ("The heron nests in May. " * 40 + "\n\n") * 3200),
    )


@refused("500 documents")
def documents_of_a_course(host):
    for number in range(501):
        saved(f"notes/{number}.txt", f"Heron {number} nests in May.")
    return "course", "create", "Many", "--from", "notes"


def anki(rows="", count=0, **deck):
    counting = f"WITH n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n LIMIT {count})"
    afterwards = f"{counting} INSERT INTO {rows} (id) SELECT i FROM n" if rows else ""
    return Deck(afterwards=afterwards, **deck).note(1, BASIC, "a", "b").save(Path("deck.apkg"))


@refused("250,000 cards")
def anki_cards(host):
    return "course", "import", anki("cards", 250_000)


@refused("3,000,000 reviews")
def anki_reviews(host):
    return "course", "import", anki("revlog", 3_000_001)


@refused("collection larger than the limit of 512 MiB")
def anki_collection(host):
    squeezer = zstandard.ZstdCompressor().compressobj()
    bomb = b"".join(squeezer.compress(bytes(MIB)) for _ in range(513)) + squeezer.flush()
    return "course", "import", zipped("deck.apkg", {"collection.anki21b": bomb})


@refused("media file larger than the limit of 100 MiB")
def anki_media_file(host):
    return "course", "import", declaring(anki(media={"a.png": b"a"}), {"0": 100 * MIB + 1})


@refused("media larger than the limit of 2,048 MiB")
def anki_media(host):
    package = anki(media={f"{number}.png": b"a" for number in range(21)})
    return "course", "import", declaring(package, {str(number): 100 * MIB for number in range(21)})


# docs/agents.md


@refused("8 MB")
def lineage_size(host):
    return "lineage", "inspect", hollow("large.lineage", 8 * MIB + 1)


@refused("200 releases")
def lineage_releases(host):
    file = {"format": FORMAT, "key": "0" * 64, "releases": [{"release": {}, "signature": "0" * 128}] * 201}
    return "lineage", "inspect", saved("long.lineage", json.dumps(file))


@refused("16 levels")
def lineage_depth(host):
    return "lineage", "inspect", saved("deep.lineage", "[" * 17 + "]" * 17)


# docs/specialists.md


@refused("50 habits")
def habits(host):
    for number in range(50):
        host.weeks.habits.add(f"Walk {number}", 7)
    return "habit", "add", "Run"


@refused("50,000,000 values")
def values_in_a_picture(host):
    return (
        "imaging",
        "restore",
        saved("photo/a.png", files.saved(Image.new("1", (7100, 7100)), format="PNG")),
        "--kind",
        "blur",
    )


@refused("5,000 pictures")
def pictures_in_a_set(host):
    np.save(saved("sets/train/a.npy", ""), np.zeros((5001, 8, 8), np.uint8))
    np.save(saved("sets/test/a.npy", ""), np.zeros((8, 8), np.uint8))
    return "imaging", "leakage", "sets/train", "sets/test"


# docs/tools.md

WRITE = ("tool", "write", "Doubles a number", "-e", "1 -> 2", "-e", "2 -> 4")
typed("examples_of_a_tool", "40", *WRITE, *(f"--example={n} -> {2 * n}" for n in range(3, 42)))
typed("input_of_a_tool", "2,000", *WRITE[:3], "-e", f"{words(2001)} -> a", "-e", "b -> c")


@refused("8,000")
def code_of_a_tool(host):
    return *WRITE, "--code", saved("tool.py", f"def double(n):\n    return 2 * n  # {words(8000)}")


# docs/improving.md and docs/rules.md

typed("minutes_of_practice", "1,440", "evolve", "--minutes", "1441")


@refused("400")
def guidance(host):
    return "constitution", "set", saved("rules.toml", f'[guidance]\nvalues = "{words(401)}"')
