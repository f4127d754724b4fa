"""Decides what becomes of each sentence of a draft: cited, left as it is, marked, or taken out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from psos.agents.answering.fact_check import Verdict, fact_check
from psos.agents.answering.inquiry import Inquiry
from psos.agents.writing.marks import UNVERIFIED, unmarked
from psos.agents.writing.particulars import figures_beyond, names_beyond
from psos.agents.writing.pieces import pieces
from psos.core.sources import Excerpt
from psos.text.terms import words

COURTESY = re.compile(
    r"(?i)(?:please|kindly|thanks?|let me know|feel free|(?:could|can|would|will) you"
    r"|(?:i|we)(?: would|'d| hope| look| appreciate| kindly| request| ask|(?: am|'m| are) writing to))\b"
)
ASSERTION = re.compile(r"(?i)\b(?:which|because|since|as (?:per|it|the|i|you)|(?:inform|tell|remind) you)\b")
FRAME = re.compile(
    r"(?i)(?:dear|hi|hello|to whom|sehr geehrte|liebe|estimad|cher)\w*\b[^.!?]{0,40}(?:\. \w+)?[,:!]?"
    r"|(?:\w+ )?(?:regards|wishes|sincerely|faithfully|truly|best|cheers),?|\[[^\]]+\]"
)
ADDRESSEES = "Sir Madam All Team Name Whom It May Concern Regards Wishes Sincerely Damen Herren"
LABEL_WORDS = 4
FROM_THE_BRIEF = 0.7  # the share of a sentence's terms
FALLBACK_QUOTES = 3


@dataclass
class Grounding:
    inquiry: Inquiry
    brief: str
    facts: Sequence[Excerpt]  # best first
    quotes: list[Excerpt] = field(default_factory=list)  # "[n]" cites quotes[n - 1]
    dropped: int = 0
    marked: int = 0

    def of(self, text: str) -> str:
        found, written, reached = pieces(text), "", 0
        seen: set[str] = set()
        for done, piece in enumerate(found):
            self.inquiry.door.watch.report("Checking each sentence", done, len(found))
            written += text[reached : piece.start] + (
                "" if piece.words in seen else self._judged(piece.words)
            )
            seen.add(piece.words)
            reached = piece.end
        return self._with_a_source(_tidied(written + text[reached:]))

    def _judged(self, said: str) -> str:
        sources = " ".join(f"{fact.text} {fact.heading} {fact.source.title}" for fact in self.facts)
        known, english = f"{self.brief}\n{sources}", self.inquiry.settings.language.is_english(said)
        if FRAME.fullmatch(said) and not figures_beyond(said, known):
            unknown = [] if said.startswith("[") else names_beyond(said, f"{known} {ADDRESSEES}")
            return said.replace(" ".join(unknown), "[Name]") if unknown else said
        is_label = len(said.split()) <= LABEL_WORDS and said[-1] not in ".!?。"
        if is_label and not figures_beyond(said, self.brief) and self._is_plain_label(said, known):
            return said
        check = fact_check(self.inquiry, said, self.facts)
        invented = figures_beyond(said, known) or names_beyond(said, known, english and not is_label)
        if check.verdict is Verdict.CONFIRMED and not invented:
            return said + self._cite(check.quotes)
        if not invented and self._is_the_owners(said):
            return said
        # Where the sources' figures are in doubt, their own words serve the owner better than a warning.
        if (
            invented
            or check.verdict is Verdict.REFUTED
            or (check.quotes and figures_beyond(said, self.brief))
        ):
            self.dropped += 1
            return " ".join(self._verbatim(quote) for quote in check.quotes if quote not in self.quotes)
        self.marked += 1
        return said + UNVERIFIED

    def _is_plain_label(self, label: str, known: str) -> bool:
        """A heading that introduces something, or a signature that the sources know."""
        return label.endswith(":") or f" {' '.join(words(label))} " in f" {' '.join(words(known))} "

    def _is_the_owners(self, said: str) -> bool:
        """It says what the brief says, or is mere courtesy. Neither needs a source."""
        if figures_beyond(said, self.brief):
            return False
        language = self.inquiry.settings.language
        content, told = set(language.content(said)), set(language.content(self.brief))
        denied = language.negations.intersection(words(said)) and language.negations.isdisjoint(
            words(self.brief)
        )
        if len(content & told) >= FROM_THE_BRIEF * len(content) and not denied:
            return True
        return bool(COURTESY.match(said) or said.endswith("?")) and not ASSERTION.search(said)

    def _cite(self, quotes: Sequence[Excerpt]) -> str:
        self.quotes += [quote for quote in quotes if quote not in self.quotes]
        return "".join(f"[{number}]" for number in sorted(self.quotes.index(q) + 1 for q in quotes))

    def _verbatim(self, quote: Excerpt) -> str:
        # The source's own footnote marks would pass for citations.
        return f"“{' '.join(unmarked(quote.text).split())}”{self._cite([quote])}"

    def _with_a_source(self, text: str) -> str:
        """A draft that states nothing from its sources gets their best sentences, after its opening."""
        if self.quotes:
            return text
        paragraphs = text.split("\n\n") if text else []
        at = 2 if paragraphs and FRAME.fullmatch(paragraphs[0]) else 1
        paragraphs.insert(at, " ".join(map(self._verbatim, self.facts[:FALLBACK_QUOTES])))
        return "\n\n".join(paragraphs)


def _tidied(text: str) -> str:
    """Closes the gaps that dropped sentences leave."""
    text = re.sub(r"(?m)^ *(?:[-*+•]|#+|\d+[.)]) *$\n?", "", text)
    text = re.sub(r"(?m)(?<=\S) +(?= |$)|^ +(?![ *-])", "", text)
    return re.sub(r"\n{3,}", "\n\n", text).strip()
