"""What the owner is told of pages that could not be read, or not well."""

from collections.abc import Mapping

from psos.vault.library.readers.ocr.scans import Scan

UNCLEAR = "hard to read, so words may be wrong or missing"


def about_scans(scans: Mapping[int, Scan]) -> str:
    """`scans` are by page number."""
    wordless = [number for number, scan in scans.items() if scan.is_clear and not scan.lines]
    unclear = [number for number, scan in scans.items() if not scan.is_clear]
    return " ".join(
        filter(
            None,
            (
                about_pages(wordless, "a picture without text", "pictures without text"),
                about_pages(unclear, UNCLEAR),
            ),
        )
    )


def about_pages(pages: list[int], one: str, many: str = "") -> str:
    if len(pages) < 2:
        return f"Page {pages[0]} is {one}." if pages else ""
    names = [*map(str, pages[:10]), *([f"{len(pages) - 10} more"] if len(pages) > 10 else [])]
    return f"Pages {', '.join(names[:-1])} and {names[-1]} are {many or one}."
