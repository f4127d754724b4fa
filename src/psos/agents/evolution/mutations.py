"""The variants that the model writes. It is shown a case that the parent fails."""

from psos.agents.evolution.variant import Variant, failures, free_segments, instructions, with_segment
from psos.core.evaluation.case import Case
from psos.core.evaluation.laboratory import Laboratory
from psos.core.evaluation.run import Candidate
from psos.core.sources import Labelled

CASE_CHARS, REPLY_CHARS = 320, 120
LEAST_WORDS = 3


def rule(lab: Laboratory, operator: str, parent: Candidate) -> Variant | None:
    """Calibrate, strategy or scope. Each has a segment of its own, since a small model that rewrites the
    task itself tends to lose the form of the reply."""
    if not (failed := failures(lab, parent)):
        return None
    case = lab.chance.choice(failed)
    seen = _shown(case, lab.reply(parent.genome, case))
    if operator == "scope" and parent.description:
        seen = f"{parent.description} {seen}"
    text = _written(lab, operator, instructions(parent.genome), seen, parent.sources | case.sources)
    return Variant(with_segment(parent.genome, operator, text), operator, [parent], [case]) if text else None


def compress(lab: Laboratory, parent: Candidate) -> Variant | None:
    longest = max(free_segments(parent.genome), key=lambda segment: len(segment.text))
    text = _written(lab, "compress", longest.text, "", parent.sources)
    is_shorter = 0 < len(text) < len(longest.text)
    return (
        Variant(with_segment(parent.genome, longest.name, text), "compress", [parent]) if is_shorter else None
    )


def describe(lab: Laboratory, parent: Candidate) -> Variant | None:
    """The task in the model's own words."""
    first = free_segments(parent.genome)[0]
    text = _written(lab, "describe", first.text, "", parent.sources)
    return Variant(with_segment(parent.genome, first.name, text), "quine", [parent]) if text else None


def crossover(lab: Laboratory, parent: Candidate, mate: Candidate) -> Variant:
    """The model merges one segment that both have and word differently. Code deals out the rest."""
    genome, own = parent.genome, {segment.name: segment.text for segment in parent.genome.segments}
    rivals = [s for s in free_segments(mate.genome) if own.get(s.name, s.text) != s.text]
    for segment in (s for s in free_segments(mate.genome) if s.name not in own):
        genome = with_segment(genome, segment.name, segment.text)
    for other in rivals[:1]:
        seen, sources = f"Other version: {other.text}", parent.sources | mate.sources
        merged = _written(lab, "crossover", own[other.name], seen, sources)
        genome = with_segment(genome, other.name, merged or other.text)
    added = [e for e in mate.genome.examples if e not in genome.examples][-1:]
    parameters = {
        path: lab.chance.choice((value, mate.genome.parameters[path]))
        for path, value in genome.parameters.items()
    }
    crossed = genome.but(examples=(*genome.examples, *added), parameters=parameters)
    return Variant(crossed, "crossover", [parent, mate])


def _shown(case: Case, reply: str) -> str:
    asked = " ".join(" ".join(case.given.values()).split())[:CASE_CHARS]
    right = case.expected[0] if case.expected else "something else" if case.mistaken else "no answer"
    return f"Case: {asked} It said: {reply[:REPLY_CHARS] or 'no answer'}. Right: {right}."


def _written(lab: Laboratory, operator: str, text: str, seen: str, sources: frozenset[str]) -> str:
    door = lab.door()
    how = next(s.text for s in door.release.programs["mutations"].segments if s.name == operator)
    reply = door.generate("mutate", {"instructions": Labelled(text, sources), "seen": seen, "how": how})
    whole = reply.text[: reply.text.rfind(".") + 1] if reply.cut else reply.text
    return whole.strip() if len(whole.split()) >= LEAST_WORDS else ""
