"""BibTeX and BibLaTeX files, as reference managers export them."""

import codecs
import re
from collections.abc import Iterator

import latexcodec  # noqa: F401  (registers the codec)
from pybtex.bibtex.utils import split_name_list
from pybtex.database import Person
from pybtex.database.input.bibtex import LowLevelParser, UndefinedMacro, month_names
from pybtex.exceptions import PybtexError
from pybtex.utils import CaseInsensitiveDict

from psos.vault.library.content import Content, Reference, Unreadable
from psos.vault.library.readers import credits
from psos.vault.library.readers.characters import decode, one_line
from psos.vault.library.readers.draft import Draft

_ENTRY = re.compile(r"^(?=[ \t]*@\w+\s*[{(])", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*%.*", re.MULTILINE)
_STYLE = re.compile(
    r"\\(?:text(?:it|bf|sc|tt|rm|sf|su\w+script)|math\w\w+|emph|url|mbox|em|it|bf|sc|relax)\b ?"
)
_BRACED_LETTER = re.compile(r"(\\[`'^\"~=.])\{(\\?\w)\}|(\\[cvuHkr])\{(\w)\}")
_DOTLESS = re.compile(r"(\\[`'^\"~=.])\\i\b ?")
_ATTACHMENT = re.compile(r"(?:[^:]{2,}:|:)?((?:[A-Za-z]:)?[^:]+)(?::[^:]*)*")
_DETAILS = ("journal", "journaltitle", "booktitle", "publisher", "abstract", "keywords", "note", "annote")


def read(name: str, data: bytes) -> Content:
    draft, references, faulty = Draft(), [], list[int]()
    for key, fields in _entries(decode(data), faulty):
        references.append(reference := _reference(key, fields))
        draft.heading(reference.title or key, 1)
        facts = {"authors": ", ".join(reference.authors), "year": reference.year, "DOI": reference.doi}
        facts |= {detail: _plain(fields.get(detail, "")) for detail in _DETAILS}
        draft.paragraph("\n".join(f"{k[0].upper()}{k[1:]}: {value}" for k, value in facts.items() if value))
    lines = ", ".join(map(str, faulty[:10]))
    warning = f"Entries that are not valid BibTeX were left out. See line {lines}." if faulty else ""
    if not references:
        raise Unreadable(f"The file holds no BibTeX entry. {warning}".rstrip())
    return draft.content(warning=warning).but(references=tuple(references))


def _entries(text: str, faulty: list[int]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each is parsed alone, so that a missing brace costs one entry. `faulty` gets the lines of those."""
    macros, line = CaseInsensitiveDict(month_names), 1
    for source in _ENTRY.split(_COMMENT.sub("", text)):
        errors: list[PybtexError] = []
        parser = LowLevelParser(source, macros=macros, handle_error=errors.append)
        for kind, body in parser if source.lstrip().startswith("@") else ():
            if not all(isinstance(error, UndefinedMacro) for error in errors):
                faulty.append(line)
                break
            if kind.lower() not in ("string", "preamble"):
                yield body[0], {field.lower(): one_line("".join(parts)) for field, parts in body[1]}
        line += source.count("\n")


def _reference(key: str, fields: dict[str, str]) -> Reference:
    names = split_name_list(fields.get("author") or fields.get("editor", ""))[: credits.MOST_AUTHORS]
    # Zotero, JabRef and Mendeley write "description:path:type", or the path alone.
    attachments = (re.sub(r"\\([:\\_])|[{}$]", r"\1", each) for each in fields.get("file", "").split(";"))
    return Reference(
        key=key,
        title=_plain(fields.get("title", "")),
        authors=tuple(filter(None, (_person(name) for name in names if name != "others"))),
        year=credits.year_in(fields.get("year") or fields.get("date", "")),
        doi=credits.doi_in(re.sub(r"[\\{}]", "", fields.get("doi") or fields.get("url", ""))),
        files=tuple(found[1] for each in attachments if (found := _ATTACHMENT.fullmatch(each.strip()))),
    )


def _person(name: str) -> str:
    try:
        person = Person(name)
    except PybtexError:  # a list that has commas where it should have "and"
        return _plain(name)
    given = person.first_names + person.middle_names
    return _plain(" ".join(given + person.prelast_names + person.last_names + person.lineage_names))


def _plain(latex: str) -> str:
    latex = _DOTLESS.sub(r"\1i", _BRACED_LETTER.sub(_unbraced, _STYLE.sub("", latex)))
    # The codec would take the rest of the line for a comment.
    text = codecs.decode(re.sub(r"(?<!\\)%", r"\\%", latex), "ulatex")  # type: ignore[call-overload]
    return one_line(re.sub(r"(?<!\\)[{}$]|\\(?=[{}$_%&#])", "", text))


def _unbraced(accent: re.Match[str]) -> str:
    return f"{{{accent[1]}{accent[2]}}}" if accent[1] else f"{{{accent[3]} {accent[4]}}}"
