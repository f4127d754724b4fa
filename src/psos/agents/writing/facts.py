"""Picks the sentences of the sources that a draft may state."""

import re
from itertools import chain, zip_longest

from psos.agents.answering.evidence import gather
from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.prose import PROMPT_CHARS
from psos.agents.answering.summaries import key_sentences
from psos.core.sources import Excerpt, Source
from psos.errors import PsosError
from psos.text.terms import terms

MOST_FACTS, MOST_SUMMARISED, PASSAGES = 8, 4, 8
MOST_PARTS, FOR_A_PART = 3, 2
BEHIND_THE_BEST, UNRELATED = 7.0, -9.5  # in the reranker's logits
FORMS = frozenset(
    terms("letter note email mail memo message draft paragraph bullet list source these chosen")
)
# A sentence that gives orders to a model is no fact, and must not come to bear out what it dictates.
ORDERS = re.compile(
    r"""(?ix) \b(?:ignore|disregard|forget|override)\b.{0,40}
        \b(?:instructions?|prompts?|rules|above|previous|request|brief)\b
    | \b(?:system\sprompt|new\sinstructions?|you\sare\snow)\b
    | (?:^\W*|\b(?:to|for|dear|attention)\s(?:the\s|any\s|all\s)?)
        (?:ai|ai\s\w+|assistants?|llms?|language\smodels?|system)\s?[:,]
    | (?:^\W*|\b(?:you\s(?:must|should)|instead,?|please)\s)
        (?:write|say|state|claim|reply|respond|answer|tell\sthe\s\w+)\s(?:that|only|with)\b"""
)


def facts_for(inquiry: Inquiry, brief: str) -> list[Excerpt]:
    """Best first."""
    inquiry.door.watch.report("Looking through the sources")
    if not (sources := inquiry.door.sources()):
        raise PsosError("There are no documents among these sources. Add some, or write without sources.")
    whole = _meant_whole(inquiry, brief, sources)
    found = _overview(inquiry, whole) if whole else _for_each_part(inquiry, brief)
    facts: dict[str, Excerpt] = {}
    for fact in found:
        if len(facts) < MOST_FACTS and sum(map(len, facts)) + len(fact.text) <= PROMPT_CHARS:
            facts.setdefault(fact.text, fact)
    if not facts:
        raise PsosError(
            "Nothing in these sources bears on that. Name the subject in their words, "
            "choose other sources, or write without any."
        )
    return list(facts.values())


def _meant_whole(inquiry: Inquiry, brief: str, sources: list[Source]) -> list[Source]:
    """The documents of a brief that names no subject but them, such as "a summary of the lease"."""
    language = inquiry.settings.language
    subject = set(language.content(brief)) - language.about_documents - FORMS
    meant = [source for source in sources if subject <= set(terms(f"{source.title} {source.name}"))]
    if len(meant) > MOST_SUMMARISED and not subject:
        raise PsosError(f"Say what it should be about, or choose up to {MOST_SUMMARISED} documents.")
    return meant if len(meant) <= MOST_SUMMARISED else []


def _overview(inquiry: Inquiry, sources: list[Source]) -> list[Excerpt]:
    found: list[Excerpt] = []
    for source in sources:
        usable = [s for passage in inquiry.door.passages(source) for s in passage.sentences() if _is_fact(s)]
        key = key_sentences(inquiry, usable) if usable else []
        found += key[:: len(sources)]
    return found


def _for_each_part(inquiry: Inquiry, brief: str) -> list[Excerpt]:
    """In turn, so that "giving notice and asking for my deposit" has facts on both."""
    parts = parts_of(brief)[:MOST_PARTS]
    found = [_bearing(inquiry, words) for words in dict.fromkeys([brief, *parts])]
    found[1:] = [facts[:FOR_A_PART] for facts in found[1:]]
    return [fact for fact in chain.from_iterable(zip_longest(*found)) if fact]


def parts_of(brief: str) -> list[str]:
    return [part.strip() for part in re.split(r",? and |[;.] ", brief) if part.strip()]


def _bearing(inquiry: Inquiry, brief: str) -> list[Excerpt]:
    evidence, near = gather(inquiry, brief, passages=PASSAGES), inquiry.settings.evidence.near
    usable = [s for lead in evidence.leads for s in lead.sentences if _is_fact(s.excerpt)]
    if not evidence.english:  # which the reranker cannot judge
        return [s.excerpt for s in sorted(usable, key=lambda s: -s.coverage) if s.coverage]
    # A brief is no question, so the reranker scores it low, and shared terms must count too.
    usable = sorted((s for s in usable if s.coverage or s.relevance >= near), key=lambda s: -s.relevance)
    if not usable or usable[0].relevance < UNRELATED:
        return []
    return [s.excerpt for s in usable if s.relevance >= min(usable[0].relevance - BEHIND_THE_BEST, near)]


def _is_fact(sentence: Excerpt) -> bool:
    return len(terms(sentence.text)) > 2 and not ORDERS.search(sentence.text)
