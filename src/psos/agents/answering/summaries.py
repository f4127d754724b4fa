"""A summary of a whole document, written from key sentences that code picks from its start to its end."""

import math
from collections import Counter
from collections.abc import Collection

from psos.agents.answering.answer import Answer
from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.prose import PROMPT_CHARS, write
from psos.core.sources import Excerpt, Labelled, Source
from psos.text.terms import terms, words

PARTS = 8
SENTENCES_PER_PART = 400  # looked at; more would not change the pick
SHORTEST, LONGEST = 50, 320  # characters of a good key sentence


def subject(inquiry: Inquiry, question: str, recent: Collection[str]) -> Source | Answer | None:
    """The document that a request means; a question back, if that is unclear; or None, for a topic."""
    language, sources = inquiry.settings.language, inquiry.door.sources()
    named = [source for source in sources if source.name.casefold() in question.casefold()]
    wanted = set(language.content(question)) - language.about_documents
    if named:
        return max(named, key=lambda source: len(source.name))
    if wanted:
        shared = {
            source: len(wanted.intersection(terms(f"{source.title} {source.name}"))) for source in sources
        }
        most = max(shared.values(), default=0)
        fitting = [source for source in sources if shared[source] == most and 2 * most > len(wanted)]
    else:
        fitting = [source for source in sources if source.document in recent] or sources
    if len(fitting) > 1:
        advice = Labelled.of(
            f"Name one, such as {', '.join(source.name for source in fitting[:5])}.", fitting[:5]
        )
        return inquiry.declined(why=advice).but(text="Which document do you mean?")
    return fitting[0] if fitting else None


def about(inquiry: Inquiry, question: str) -> Source | None:
    """The document that a request calls by another word, such as "the lease" for a tenancy agreement."""
    language = inquiry.settings.language
    topic = " ".join(
        word for word in words(question) if set(language.content(word)) - language.about_documents
    )
    found = [
        f
        for f in inquiry.door.search(topic, 5).passages
        if (f.closeness or 0) >= inquiry.settings.evidence.akin
    ]
    return found[0].passage.source if len({f.passage.source for f in found}) == 1 else None


def summarise(inquiry: Inquiry, source: Source) -> Answer:
    inquiry.door.watch.report(f"Going through {source.name}")
    return summarise_passages(inquiry, source, inquiry.door.passages(source))


def summarise_passages(inquiry: Inquiry, source: Source, passages: list[Excerpt]) -> Answer:
    everything = [sentence for passage in passages for sentence in passage.sentences()]
    if not everything:
        return inquiry.declined()
    whole = sum(len(sentence.text) for sentence in everything) <= PROMPT_CHARS
    key = key_sentences(inquiry, everything)
    answer = write(inquiry, "summarise", "", passages if whole else key, key)
    basis = (
        "" if whole else f"Written from {len(key)} key sentences, from the start to the end of {source.name}."
    )
    return answer.but(note=f"{basis} {answer.note}".strip())


def key_sentences(inquiry: Inquiry, everything: list[Excerpt]) -> list[Excerpt]:
    """From each part, the sentence with most of the document's frequent terms that are not yet covered."""
    sample = everything[:: math.ceil(len(everything) / (PARTS * SENTENCES_PER_PART))]
    content = {
        s: {term for term in inquiry.settings.language.content(s.text) if term.isalpha() and len(term) > 2}
        for s in sample
    }
    weight = {
        term: math.log1p(count)
        for term, count in Counter(t for held in content.values() for t in held).items()
    }
    chosen: list[Excerpt] = []
    for part in range(PARTS):
        candidates = sample[len(sample) * part // PARTS : len(sample) * (part + 1) // PARTS]
        prose = [
            s for s in candidates if SHORTEST <= len(s.text) <= LONGEST and s.text[-1] in ".。"
        ] or candidates
        if not chosen:
            prose = prose[:3]  # a document tends to say first what it is
        if prose:
            chosen.append(
                max(prose, key=lambda s: sum(weight[term] for term in content[s]) / math.sqrt(len(s.text)))
            )
            weight |= {term: weight[term] / 3 for term in content[chosen[-1]]}
    return chosen
