"""A term in plain words: from the owner's records, or else the glossary. The chat model is never asked."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from psos.agents.specialists.health.labs import results_in
from psos.agents.specialists.health.papers import Paper, Statement
from psos.core.sources import Excerpt
from psos.errors import PsosError
from psos.text.terms import words

MOST_QUOTES, MOST_WORDS, LONGEST = 3, 2, 80
GENERAL = (
    "From the built-in glossary, which a language model wrote and no clinician has checked. "
    "It is general, and says nothing about you."
)
QUOTED = re.compile(r"[\"“‘]([^\"”’]+)[\"”’]|(?<!\w)'([^']+)'(?!\w)")
FRAME = re.compile(
    r"(?i)\b(?:mean(?:s|t)? by|meaning of|definition of|define|explain(?: to me)?(?: what)?|look up|translate"
    r"|understand(?: what)?|what(?:'s|’s|s| is| are| does| do| exactly is)?|tell me about)"
    r"\s+(?!is\b|does\b|meant\b|exactly\b|do\b|the (?:meaning|definition))(.+)"
)
AROUND = re.compile(
    r"(?i)^(?:(?:an?|the|my|this|that|word|term|phrase|abbreviation|medical)\s+)+"
    r"|\s+(?:means?|stands? for|is|are|measures?|actually|exactly|please|for me|to me|of \d+|short for"
    r"|(?:in|on|from) (?:my|the|an?|this|plain|simple|everyday|lay\w*))\b.*|[,.?!].*"
)
GLOSSING = (
    r"\)?,? (?:\(|[-–—] )?(?:which |that |this )?(?:means?|meaning|stands for|refers to|is short for|measures"
    r"|(?:is|are) (?:an?|the|when)|also (?:called|known as)|i\.e\.|in other words)\W"
)
NAMING = r"(?:called|known as|termed|term for this is) (?:an? )?[\"“']?"


@dataclass(frozen=True)
class Explanation:
    term: str
    origin: Literal["records", "glossary", "unknown"]
    text: str
    caution: str = ""
    quotes: tuple[Excerpt, ...] = ()  # that explain it or, failing those, use it


def glossary_of(lines: str) -> dict[str, str]:
    """From lines such as "anaemia | anemia: Too few…", under each name's key."""
    return {
        _key(name): f"{names.split(' | ')[0]}: {meaning}"
        for names, _, meaning in (line.partition(": ") for line in lines.strip().splitlines())
        for name in names.split(" | ")
    }


def term_in(request: str, glossary: Mapping[str, str]) -> str:
    """Empty if it names none."""
    if quoted := QUOTED.search(request):
        return quoted[1] or quoted[2]
    framed = [AROUND.sub("", found[1]).strip() for found in FRAME.finditer(request)]
    if framed and set(words(framed[-1])) - {"it", "that", "this", "mean", "means", "they"}:
        return framed[-1]
    bare = request.strip(" ?.!")
    return (
        bare
        if len(bare.split()) <= MOST_WORDS and not framed
        else next(iter(known_parts(request, glossary)), "")
    )


def explain(term: str, papers: Sequence[Paper], glossary: Mapping[str, str]) -> Explanation:
    if not words(term := " ".join(term.split())) or len(term) > LONGEST:
        raise PsosError(f"Give one term, of up to {LONGEST} characters.")
    named = r"(?<!\w)" + r"[\s-]".join(map(re.escape, re.split(r"[ -]", term))) + r"s?(?!\w)"
    using = [s for paper in papers for s in paper.statements if re.search(named, s.text, re.IGNORECASE)]
    if glossing := [s for s in using if _glosses(s, named)][:MOST_QUOTES]:
        text = "\n".join(f"“{statement.text}”" for statement in glossing)
        return Explanation(term, "records", text, quotes=tuple(s.quote for s in glossing))
    quotes = tuple(statement.quote for statement in using[:MOST_QUOTES])
    if meaning := meaning_of(term, glossary):
        return Explanation(term, "glossary", meaning, GENERAL, quotes)
    text = f"I do not know what “{term}” means: neither your records nor my glossary explain it."
    if parts := dict.fromkeys(glossary[_key(part)] for part in known_parts(term, glossary)):
        text = "\n".join((f"{text} I know only a part of it, and the whole may mean something else.", *parts))
        return Explanation(term, "unknown", text, GENERAL, quotes)
    return Explanation(term, "unknown", f"{text} Your clinician or a pharmacist can.", quotes=quotes)


def meaning_of(term: str, glossary: Mapping[str, str]) -> str:
    return glossary.get(_key(term), "")


def _glosses(statement: Statement, named: str) -> bool:
    """“Your ferritin is a little low” and “Ferritin: 9” say how it stands, and not what it is."""
    in_brackets = rf"{named} \((?:an? |the )[a-z ,'-]{{8,}}\)|{named} \((?:[a-z'-]+,? ){{2,}}[a-z'-]+\)"
    listed = rf"^{named}(?::| [-–—=]) (?:an?|the) (?:[^\W\d]+,? ){{3}}"
    wording = (
        rf"(?i){named}{GLOSSING}(?!little|bit|lot|touch|same|concern)|{NAMING}{named}|{in_brackets}|{listed}"
    )
    return bool(re.search(wording, statement.text)) and not results_in(statement)


def known_parts(text: str, glossary: Mapping[str, str]) -> list[str]:
    """The longest first."""
    said = re.findall(r"[\w-]+", text)
    runs = (" ".join(said[at : at + size]) for size in (3, 2, 1) for at in range(len(said) - size + 1))
    return [run for run in runs if _key(run) in glossary]


def _key(term: str) -> str:
    """Stemming would make hepatic and hepatitis one, so only a plural's ending goes."""
    key = "".join(words(term))
    return key.removesuffix("s") if len(key) > 4 else key
