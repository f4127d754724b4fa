"""Finds the passages, and the sentences in them, that bear on a question."""

from collections.abc import Sequence
from dataclasses import dataclass

from psos.agents.answering.inquiry import Inquiry
from psos.core.sources import Excerpt, Findings, Source
from psos.text.english import is_english
from psos.text.terms import terms, words

STEM_CHARS = 5  # the stemmer knows English only, so elsewhere words that start alike count as one


@dataclass(frozen=True)
class Sentence:
    excerpt: Excerpt
    relevance: float  # the reranker's logit
    coverage: float  # of the question's terms or, outside English, of its meaning if that is known better


@dataclass(frozen=True)
class Lead:
    passage: Excerpt
    search_score: float
    sentences: tuple[Sentence, ...]  # the most promising ones, best first
    is_foreign: bool = False  # and matched by its meaning

    @property
    def best(self) -> Sentence:
        return self.sentences[0]


@dataclass(frozen=True)
class Evidence:
    question: str
    english: bool
    rarity: dict[str, float]  # of the terms that carry the question's meaning
    leads: tuple[Lead, ...] = ()  # best first

    def held(self, text: str) -> set[str]:
        """Which of the question's terms a text holds."""
        size = None if self.english else STEM_CHARS
        present = {term[:size] for term in terms(text)}
        return {term for term in self.rarity if term[:size] in present}

    def coverage(self, text: str) -> float:
        return sum(self.rarity[term] for term in self.held(text)) / (sum(self.rarity.values()) or 1)


def setting(excerpt: Excerpt) -> str:
    """A sentence seldom names the document or the section that it is about, and a question often does."""
    return ": ".join(dict.fromkeys(filter(None, (excerpt.source.title[:80], excerpt.heading[:80]))))


def in_setting(excerpt: Excerpt) -> str:
    return f"{setting(excerpt)}: {excerpt.text}"


def gather(inquiry: Inquiry, question: str, within: Sequence[Source] = (), passages: int = 0) -> Evidence:
    passages = passages or inquiry.settings.evidence.passages
    return weigh(inquiry, question, inquiry.door.search(question, passages, within))


def weigh(inquiry: Inquiry, question: str, findings: Findings) -> Evidence:
    language, limits = inquiry.settings.language, inquiry.settings.evidence
    rarity = {term: weight for term, weight in findings.rarity.items() if term not in language.function}
    bare = Evidence(question, language.is_english(question), rarity or findings.rarity)
    candidates = [
        (found, sentence, bare.coverage(in_setting(sentence)))
        for found in findings.passages
        for sentence in found.passage.sentences()
    ]
    candidates.sort(key=lambda candidate: -(candidate[0].score + candidate[2]))
    del candidates[max(limits.sentences, 2 * len(findings.passages)) :]
    if not candidates:
        return bare
    scores = inquiry.door.rerank(question, [in_setting(sentence) for _, sentence, _ in candidates])
    foreign = [
        found
        for found in findings.passages
        if inquiry.door.is_multilingual and (not bare.english or is_english(found.passage.text) is False)
    ]
    meant = _closeness(inquiry, question, [sentence for found, sentence, _ in candidates if found in foreign])

    def worth(sentence: Sentence) -> float:
        return sentence.relevance + (0 if bare.english else 20 * sentence.coverage)

    leads = []
    for found in findings.passages:
        own = [
            Sentence(s, score, max(held, meant.get(s, 0)))
            for (of, s, held), score in zip(candidates, scores, strict=True)
            if of is found
        ]
        if own:
            best_first = tuple(sorted(own, key=worth, reverse=True))
            leads.append(Lead(found.passage, found.score, best_first, found in foreign))
    leads.sort(key=lambda lead: -(worth(lead.best) + limits.search_weight * lead.search_score))
    return Evidence(question, bare.english, bare.rarity, tuple(leads))


def _closeness(inquiry: Inquiry, question: str, sentences: Sequence[Excerpt]) -> dict[Excerpt, float]:
    if not sentences:
        return {}
    vectors = inquiry.door.embed_as_library([question, *(sentence.text for sentence in sentences)])
    return dict(zip(sentences, (vectors[1:] @ vectors[0]).tolist(), strict=True))


def is_in_another_language(inquiry: Inquiry, evidence: Evidence) -> bool:
    """That a question is not plainly English does not say so: it may be bare keywords."""
    return not evidence.english and (
        not inquiry.settings.language.foreign.isdisjoint(words(evidence.question))
        or any(is_english(lead.passage.text) is False for lead in evidence.leads[:1])
    )


def reaching(inquiry: Inquiry, evidence: Evidence, relevance: float) -> list[Lead]:
    """The reranker knows English only, so it alone never rules out a question in another language."""
    if evidence.english:
        return [lead for lead in evidence.leads if lead.best.relevance >= relevance]
    return [
        lead for lead in evidence.leads if lead.best.coverage >= inquiry.settings.evidence.foreign_coverage
    ]


def closest(inquiry: Inquiry, evidence: Evidence) -> Lead | None:
    return next(iter(reaching(inquiry, evidence, inquiry.settings.evidence.near)), None)


def closest_foreign(inquiry: Inquiry, evidence: Evidence) -> Excerpt | None:
    """For a question in English. No model here can check an answer across languages, so it is only shown."""
    sentences = (sentence for lead in evidence.leads if lead.is_foreign for sentence in lead.sentences)
    best = max(sentences, key=lambda sentence: sentence.coverage, default=None)
    return best.excerpt if best and best.coverage >= inquiry.settings.evidence.foreign_coverage else None
