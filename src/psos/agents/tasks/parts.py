"""Splits a request into parts, each of which orders one thing or only tells something."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from psos.agents.tasks.lexicon import Lexicon

SENTENCE_END = re.compile(
    r"(?<!\bDr)(?<!\bMr)(?<!\bMs)(?<!\bMrs)(?<!\bSt)(?<!\bvs)(?<!\be\.g)[.!?;]+(?:\s+|$)|\s*\n\s*"
)
NUMBERING = re.compile(r"(?:^|(?<=\s))\(?\d[.)]\s+(?=\D)|^\s*[-*•]\s+", re.MULTILINE)
SEQUEL = r"(?:and\s+)?(?:only\s+)?(?:then|afterwards?|after\s(?:that|which)|finally|lastly|once\s(?:that|it)(?:'s|\sis)\sdone)\b,?"
JOINT = re.compile(rf"(?i)(?P<sequel>,?\s+{SEQUEL}\s+)|,?\s+(?:and|but|so|&|plus)\s+|,\s+|\s+[-–—]\s+|:\s+")
TO = re.compile(r"(?i)\s(?:to|into|in|with|as|for|->)\s")
REPEATABLE = ("move", "put", "copy", "rename", "replace", "change", "swap", "shift")


@dataclass(frozen=True)
class Part:
    text: str  # with stand-ins
    tool: str = ""  # "" for a remark
    sure: float = 1.0


def split(text: str, lexicon: Lexicon) -> list[str]:
    numbered = NUMBERING.sub("\n", text) if len(NUMBERING.findall(text)) > 1 else text
    sentences = [sentence.strip() for sentence in SENTENCE_END.split(numbered) if sentence.strip()]
    return [part for sentence in sentences for part in _clauses(sentence, lexicon) if lexicon.bare(part)]


def _clauses(sentence: str, lexicon: Lexicon) -> Iterator[str]:
    start, verb = 0, ""
    for joint in JOINT.finditer(sentence):
        before, after = sentence[start : joint.start()], sentence[joint.end() :]
        if not lexicon.bare(before):
            continue
        in_literal = lexicon.literal.search(sentence, start, joint.end())
        if in_literal and not re.match(r'"text\d+"', sentence[in_literal.end() :]):
            apart = bool(joint["sequel"] and lexicon.verb(after))
        else:
            apart = bool(joint["sequel"]) or _opens_order(after, lexicon, before)
        own_verb = verb or lexicon.verb(before)
        # "Move the PDFs to Docs and the photos to Pictures" is two moves.
        next_clause = JOINT.split(after)[0]
        twin = (
            not (apart or in_literal)
            and own_verb in REPEATABLE
            and (to := TO.search(before))
            and to[0] in next_clause
        )
        if apart or twin:
            yield f"{verb} {before}".strip()
            start, verb = joint.end(), own_verb if twin else ""
    yield f"{verb} {sentence[start:]}".strip()


def _opens_order(text: str, lexicon: Lexicon, before: str) -> bool:
    """A word such as "list" or "total" is a verb here only if something follows that it can act on."""
    bare, clause = lexicon.bare(text), JOINT.split(text)[0]
    if lexicon.verb(text):
        return (
            len(lexicon.bare(clause).split()) > 1
            and not re.match(
                r"(?i)\w+ (of|files? (and|to|into|in)|folders?)\b|(text|word|zip|log) (files|doc)", bare
            )
        ) or bare.lower().rstrip(".") in ("commit", "test")
    if re.match(r"(?i)keep (an?|one)\b|new folder\b", bare):
        return True
    return bool(
        re.search(r"(?i)\b(go(es)? in|should|can go)\b", clause)
        and re.search(r"(?i)\bfolder\b", before)
        and lexicon.pronoun.search(clause)
    )
