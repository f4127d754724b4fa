"""Which kind of file something is, by its name and by its bytes."""

import re
from pathlib import PurePath

from psos.vault.library.content import Unreadable
from psos.vault.library.readers import archives

ONLY_PICTURES = "The document holds only pictures. Save it as PDF and add that, to have them read by OCR."
PHOTOS = frozenset({".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp"})

# Each format is the name of the module that reads it.
_PDF, _WORD, _WORKBOOK, _WEB, _MAIL, _PLAIN = "pdf.reader", "word.reader", "workbook", "web", "mail", "plain"
_SLIDES, _OPEN_TEXT, _BOOK, _MAILBOX, _PICTURE = "slides", "open_text", "book", "mailbox", "picture"
FORMATS = {
    ".pdf": _PDF,
    ".docx": _WORD,
    **dict.fromkeys((".xlsx", ".xlsm"), _WORKBOOK),
    **dict.fromkeys((".csv", ".tsv"), "delimited"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _WEB),
    **dict.fromkeys((".txt", ".text", ".rst"), _PLAIN),
    ".eml": _MAIL,
    **dict.fromkeys((".mbox", ".mbx"), _MAILBOX),
    **dict.fromkeys((".pptx", ".pptm"), _SLIDES),
    ".odt": _OPEN_TEXT,
    ".epub": _BOOK,
    **dict.fromkeys(PHOTOS, _PICTURE),
    **dict.fromkeys((".bib", ".bibtex"), "bibtex"),
}
_BINARY = (_PDF, _WORD, _WORKBOOK, _SLIDES, _OPEN_TEXT, _BOOK, _PICTURE)


def _not_yet(kind: str, target: str) -> str:
    return f"This is {kind}, which cannot be read yet. Save it as {target} and add that."


NOT_YET = {
    ".doc": _not_yet("an old Word file", ".docx"),
    ".docm": _not_yet("a Word file with macros", ".docx"),
    ".rtf": _not_yet("an RTF file", ".docx"),
    ".pages": _not_yet("a Pages file", ".docx"),
    ".xls": _not_yet("an old Excel file", ".xlsx"),
    ".xlsb": _not_yet("a binary Excel file", ".xlsx"),
    ".ods": _not_yet("an OpenDocument spreadsheet", ".xlsx"),
    ".numbers": _not_yet("a Numbers file", ".xlsx"),
    **dict.fromkeys((".ppt", ".pps", ".ppsx", ".odp"), _not_yet("a kind of presentation", ".pptx or PDF")),
    **dict.fromkeys((".mobi", ".azw3", ".djvu"), _not_yet("a kind of e-book", "EPUB or PDF")),
    **dict.fromkeys((".xps", ".oxps"), _not_yet("an XPS file", "PDF")),
    **dict.fromkeys((".mht", ".mhtml"), _not_yet("a web archive", "HTML or PDF")),
    ".msg": _not_yet("an Outlook message", ".eml"),
}

_PICTURE_START = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|BM....\0\0\0\0|RIFF....WEBP|....ftypavif",
    re.DOTALL,
)
_HEIC_START = re.compile(rb"....ftyp(?:hei[cx]|mif1)", re.DOTALL)
# Thunderbird's mailboxes have no extension.
_MAILBOX_START = re.compile(
    rb"(?:\xef\xbb\xbf)?From \S+ +\w{3},? [^\n]*\d\d:\d\d[^\n]*\n[\w-]+:|From \r?\n[\w-]+:"
)
_PDF_START = re.compile(rb"\s*(?:\xef\xbb\xbf)?%PDF-")
_WEB_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|table)\b", re.IGNORECASE
)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_OLD_OFFICE_STREAMS = {
    "EncryptedPackage": archives.LOCKED,
    "__substg1.0_": NOT_YET[".msg"],
    "WordDocument": NOT_YET[".doc"],
    "PowerPoint Document": NOT_YET[".ppt"],
    "Workbook": NOT_YET[".xls"],
}


def suffix_of(name: str) -> str:
    return PurePath(name).suffix.lower()


def is_pdf(name: str, data: bytes) -> bool:
    return bool(_PDF_START.match(data)) or (suffix_of(name) == ".pdf" and b"%PDF-" in data[:1024])


def is_picture(data: bytes) -> bool:
    return bool(_PICTURE_START.match(data))


def format_of(name: str, data: bytes) -> str:
    """The bytes decide where they can, since extensions lie. Raises for what cannot be read."""
    suffix = suffix_of(name)
    claimed = FORMATS.get(suffix)
    if is_pdf(name, data):
        return _PDF
    if data.startswith(b"PK\x03\x04"):
        return _archive_format(suffix, archives.member_names(data))
    if data.startswith(_OLD_OFFICE):
        reasons = (why for stream, why in _OLD_OFFICE_STREAMS.items() if stream.encode("utf-16-le") in data)
        raise Unreadable(next(reasons, NOT_YET.get(suffix, _not_yet("an old Office file", ".docx or .xlsx"))))
    if is_picture(data):
        return _PICTURE
    if _HEIC_START.match(data):
        raise Unreadable(_not_yet("a HEIC photo", "JPEG"))
    if _MAILBOX_START.match(data[:1024]) and claimed != _MAIL:
        return _MAILBOX
    if data.startswith(b"{\\rtf"):
        raise Unreadable(NOT_YET[".rtf"])
    # Banks export web pages as ".xls", but a page called ".pdf" is a failed download.
    if _WEB_PAGE.match(data[:1024]) and claimed not in (_PDF, _PICTURE, _BOOK, "markdown"):
        return _WEB
    if claimed in _BINARY:
        really = "a web page, perhaps from a failed download" if _WEB_PAGE.match(data[:1024]) else "damaged"
        raise Unreadable(f"This is not a real {suffix} file: it is {really}, or has the wrong extension.")
    if suffix in NOT_YET:
        raise Unreadable(NOT_YET[suffix])
    return claimed or _PLAIN


def _archive_format(suffix: str, members: list[str]) -> str:
    if suffix != ".docm" and any(member.startswith("word/document") for member in members):
        return _WORD
    if "xl/workbook.xml" in members:
        return _WORKBOOK
    if "META-INF/container.xml" in members:
        return _BOOK
    if suffix in NOT_YET and suffix not in (".doc", ".ppt"):
        raise Unreadable(NOT_YET[suffix])
    if "ppt/presentation.xml" in members:
        return _SLIDES
    if "content.xml" in members:
        return _OPEN_TEXT
    raise Unreadable("This is a zip archive. Unpack it and add the files inside.")
