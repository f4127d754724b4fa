"""What the owner is told of pages that could not be read, or not well."""

from collections.abc import Mapping

from psos.text.counting import listed
from psos.vault.library.readers.ocr.scans import Scan

UNCLEAR = "hard to read, so words may be wrong or missing"


def about_scans(scans: Mapping[int, Scan]) -> str:
    """`scans` are by page number."""
    wordless = [number for number, scan in scans.items() if scan.is_clear and not scan.lines]
    unclear = [number for number, scan in scans.items() if not scan.is_clear]
    blank = about_pages(wordless, "a picture without text", "pictures without text")
    return f"{blank} {about_pages(unclear, UNCLEAR)}".strip()


def about_pages(pages: list[int], one: str, many: str = "") -> str:
    if len(pages) < 2:
        return f"Page {pages[0]} is {one}." if pages else ""
    return f"Pages {listed(list(map(str, pages)), 10)} are {many or one}."
