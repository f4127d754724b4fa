"""Which kind of file something is, by its name and by its bytes."""

import re
from pathlib import PurePath

from psos.vault.library.content import Unreadable
from psos.vault.library.readers import archives

NO_OCR = "Reading text in pictures needs OCR, which is not available yet."
PHOTO = f"This is a photo or a picture. {NO_OCR}"

# Each format is the name of the module that reads it.
_PDF, _WORD, _WORKBOOK, _WEB, _MAIL, _PLAIN = "pdf.reader", "word.reader", "workbook", "web", "mail", "plain"
FORMATS = {
    ".pdf": _PDF,
    ".docx": _WORD,
    **dict.fromkeys((".xlsx", ".xlsm"), _WORKBOOK),
    **dict.fromkeys((".csv", ".tsv"), "delimited"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _WEB),
    **dict.fromkeys((".txt", ".text", ".rst"), _PLAIN),
    ".eml": _MAIL,
    **dict.fromkeys((".bib", ".bibtex"), "bibtex"),
}
PHOTOS = frozenset(
    {".jpg", ".jpeg", ".png", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".heic", ".heif", ".avif"}
)


def _not_yet(kind: str, target: str) -> str:
    return f"This is {kind}, which cannot be read yet. Save it as {target} and add that."


NOT_YET = {
    ".doc": _not_yet("an old Word file", ".docx"),
    ".docm": _not_yet("a Word file with macros", ".docx"),
    ".rtf": _not_yet("an RTF file", ".docx"),
    ".odt": _not_yet("an OpenDocument file", ".docx"),
    ".pages": _not_yet("a Pages file", ".docx"),
    ".xls": _not_yet("an old Excel file", ".xlsx"),
    ".xlsb": _not_yet("a binary Excel file", ".xlsx"),
    ".ods": _not_yet("an OpenDocument spreadsheet", ".xlsx"),
    ".numbers": _not_yet("a Numbers file", ".xlsx"),
    **dict.fromkeys((".ppt", ".pptx", ".odp"), _not_yet("a presentation", "PDF")),
    **dict.fromkeys((".epub", ".mobi", ".azw3", ".djvu"), _not_yet("an e-book", "PDF")),
    **dict.fromkeys((".xps", ".oxps"), _not_yet("an XPS file", "PDF")),
    **dict.fromkeys((".mht", ".mhtml"), _not_yet("a web archive", "HTML or PDF")),
    ".msg": _not_yet("an Outlook message", ".eml"),
    ".mbox": _not_yet("a mailbox", "separate .eml files"),
}

_PICTURE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|BM....\0\0\0\0|RIFF....WEBP|....ftyp(?:hei[cx]|mif1|avif)",
    re.DOTALL,
)
_PDF_START = re.compile(rb"\s*(?:\xef\xbb\xbf)?%PDF-")
_WEB_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|table)\b", re.IGNORECASE
)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_OLD_OFFICE_STREAMS = {
    "EncryptedPackage": "The file has a password. Save a copy without one and add that.",
    "__substg1.0_": NOT_YET[".msg"],
    "WordDocument": NOT_YET[".doc"],
    "PowerPoint Document": NOT_YET[".ppt"],
    "Workbook": NOT_YET[".xls"],
}


def suffix_of(name: str) -> str:
    return PurePath(name).suffix.lower()


def format_of(name: str, data: bytes) -> str:
    """The bytes decide where they can, since extensions lie. Raises for what cannot be read."""
    suffix = suffix_of(name)
    claimed = FORMATS.get(suffix)
    if _PDF_START.match(data) or (claimed == _PDF and b"%PDF-" in data[:1024]):
        return _PDF
    if data.startswith(b"PK\x03\x04"):
        return _archive_format(suffix, archives.member_names(data))
    if data.startswith(_OLD_OFFICE):
        reasons = (why for stream, why in _OLD_OFFICE_STREAMS.items() if stream.encode("utf-16-le") in data)
        raise Unreadable(next(reasons, NOT_YET.get(suffix, _not_yet("an old Office file", ".docx or .xlsx"))))
    if _PICTURE.match(data):
        raise Unreadable(PHOTO)
    if data.startswith(b"{\\rtf"):
        raise Unreadable(NOT_YET[".rtf"])
    # Banks export web pages as ".xls", but a page called ".pdf" is a failed download.
    if _WEB_PAGE.match(data[:1024]) and claimed not in (_PDF, "markdown"):
        return _WEB
    if claimed in (_PDF, _WORD, _WORKBOOK):
        really = "a web page, perhaps from a failed download" if _WEB_PAGE.match(data[:1024]) else "damaged"
        raise Unreadable(f"This is not a real {suffix} file: it is {really}, or has the wrong extension.")
    if suffix in NOT_YET or suffix in PHOTOS:
        raise Unreadable(NOT_YET.get(suffix, PHOTO))
    return claimed or _PLAIN


def _archive_format(suffix: str, members: list[str]) -> str:
    if suffix != ".docm" and any(member.startswith("word/document") for member in members):
        return _WORD
    if "xl/workbook.xml" in members:
        return _WORKBOOK
    if suffix in NOT_YET:
        raise Unreadable(NOT_YET[suffix])
    if "ppt/presentation.xml" in members:
        raise Unreadable(NOT_YET[".pptx"])
    if "content.xml" in members:
        raise Unreadable(_not_yet("an OpenDocument file", ".docx or .xlsx"))
    raise Unreadable("This is a zip archive. Unpack it and add the files inside.")
