"""Matches single words against files: by a pattern, an extension, a kind, or a part of the name."""

import fnmatch
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from psos.agents.tasks.request import STAND_IN, Request
from psos.agents.tools.job import Job, NoneFit
from psos.core.effects.workspace import Entry
from psos.text.terms import fold, terms

# Between the words of "taxReturn2024_final".
SEAM = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)|_")
PDFS = re.compile(r"(?i)\bpdfs?\b")
# Stems that say nothing, unless some names hold them: part1.txt, "notes copy.txt".
SOMETIMES_NAMES = ("part", "copi")
ANY_DOCUMENT = ("document", "doc")
FOLDER = ("folder", "subfolder", "directory")


def name_terms(entry: Entry) -> frozenset[str]:
    return frozenset(terms(SEAM.sub(" ", entry.stem)))


def among(entries: list[Entry], others: list[Entry]) -> list[Entry]:
    paths = {other.path for other in others}
    return [entry for entry in entries if entry.path in paths]


def described(job: Job, text: str, pool: list[Entry]) -> list[Entry]:
    """Those whose names share most words with a text, as "my shopping list" does with shopping.txt."""
    lexicon = job.lexicon
    said = set(lexicon.language.content(STAND_IN.sub(" ", lexicon.bare(text))))
    said -= set(terms(lexicon.verb(text)))
    suffixes = {suffix for stem in said for suffix in (f".{stem}", *lexicon.suffixes(stem))}
    fits = {e: (len(name_terms(e) & said), e.suffix in suffixes, -e.path.count("/")) for e in pool}
    best = max(fits.values(), default=(0, False, 0))
    return [entry for entry in pool if fits[entry] == best] if best[0] else []


@dataclass(frozen=True)
class Matcher:
    job: Job
    phrase: Request
    pool: list[Entry]
    strict: bool  # a word that fits nothing is an error. Otherwise it may be about something else

    def fitting(self, tokens: list[str]) -> list[Entry] | None:
        """Each word narrows the choice. None if none of them says anything about files."""
        found = None
        for token, following in pairwise([*tokens, ""]):
            if (fits := self._fits(token, following.lower(), found)) is not None:
                found = fits if found is None else among(found, fits)
        return found

    @cached_property
    def _terms(self) -> list[frozenset[str]]:
        return [name_terms(entry) for entry in self.pool]

    def _fits(self, token: str, following: str, so_far: list[Entry] | None) -> list[Entry] | None:
        is_quoted, lexicon = token in self.phrase.names, self.job.lexicon
        word = fold(self.phrase.names[token].value if is_quoted else token).removesuffix("-something")
        if "*" in word or "?" in word:
            return [e for e in self.pool if fnmatch.fnmatchcase(fold(e.name), word)]
        if word.startswith("."):
            return self._by_ending(word, may_be_hidden=not following.startswith("file"))
        stem = " ".join(terms(word))
        by_name = self._by_name(word, stem, anywhere=is_quoted or "-" in word or "_" in word)
        if not is_quoted and self._is_filler(token, stem, by_name):
            return None
        if stem == "text" and not self.strict and not following.startswith(("file", "doc", "note")):
            return None  # "in their text"
        if following in FOLDER:  # one that exists has been taken out of the phrase
            return self._unknown(f"{token} {following}", stem)
        kind = lexicon.suffixes(stem)
        if kind and not (self.strict and by_name and not self._with_suffix(*kind)):
            return self._by_kind(word, stem, kind, so_far)
        if by_suffix := self._by_suffix(word):
            return by_suffix
        is_called_so = re.search(rf"(?i)\b(named|called) {re.escape(token)}", self.phrase.text)
        is_plural = token.endswith("s") or following.startswith("file")
        names_files = self.strict or is_quoted or is_called_so or is_plural
        is_passed_over = stem in lexicon.loose and so_far is not None and not among(so_far, by_name)
        return by_name if by_name and names_files and not is_passed_over else self._unknown(token, stem)

    def _is_filler(self, token: str, stem: str, by_name: list[Entry]) -> bool:
        lexicon = self.job.lexicon
        if stem in lexicon.months:  # "the May invoices"
            return stem in lexicon.language.function and not (self.strict or token.istitle())
        if stem in SOMETIMES_NAMES and by_name:
            return False
        is_compound = not by_name and lexicon.plain.issuperset(stem.split() or [stem])  # "top-level"
        return is_compound or stem in lexicon.language.function or stem in lexicon.plain

    def _by_ending(self, ending: str, may_be_hidden: bool) -> list[Entry]:
        if found := [e for e in self.pool if fold(e.name).endswith(ending)]:
            return found
        return [hidden] if may_be_hidden and (hidden := self.job.door.files.find(ending)) else []

    def _by_name(self, word: str, stem: str, anywhere: bool) -> list[Entry]:
        named = zip(self.pool, self._terms, strict=True)
        return [e for e, own in named if stem in own or (anywhere and word in fold(e.name))]

    def _by_suffix(self, word: str) -> list[Entry]:
        return self._with_suffix(f".{word}", f".{word}".removesuffix("s"))

    def _with_suffix(self, *suffixes: str) -> list[Entry]:
        return [entry for entry in self.pool if entry.suffix in suffixes]

    def _by_kind(
        self, word: str, stem: str, kind: frozenset[str], so_far: list[Entry] | None
    ) -> list[Entry] | None:
        if stem in ANY_DOCUMENT and (so_far is not None or self.job.says(PDFS)):
            return None  # "the PDF documents"
        is_broad = len(kind) > 2  # "the docs" are the .doc files, if there are any
        found = (self._by_suffix(word) if is_broad else []) or self._with_suffix(*kind)
        return None if not found and stem in self.job.lexicon.loose else found

    def _unknown(self, token: str, stem: str) -> list[Entry] | None:
        if self.strict and stem not in self.job.lexicon.loose:
            raise NoneFit(f"No file in {self.job.door.files.name} fits “{self.phrase.restored(token)}”.")
        return None
