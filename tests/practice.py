"""A skill with a known way to gain, for testing all that surrounds the search."""

from psos.agents.evolution.skills import made_up_notes
from psos.agents.evolution.skills.registry import SKILLS
from psos.app.improving.evolving import Wish
from psos.core.evaluation.case import Aspect, Attempt, Case, Place
from psos.core.release.program import Example
from psos.progress import Watch


class Hesitant:
    """Stands in for answering. It knows case n, but declines unless its threshold is under n's ease."""

    def __init__(self, cases=600, useful=True):
        self.count, self.useful, self.asked = cases, useful, []

    def attempt(self, door, given):
        self.asked.append(question := given["question"])
        door.embed([question])
        ease = 0.35 + 0.01 * (int(number := question.split()[-1]) % 40) if question[-1].isdigit() else 0
        threshold = door.release.settings["confidence"]["threshold"] if self.useful else 0.56
        threshold -= 0.1 * ("zebra77" in str(door.release.programs["answer"].examples))
        if question.startswith("Missing") or ease < threshold:
            return Attempt(declined=True)
        return Attempt(text=f"key {number}", confidence=0.9)

    def cases(self, door, chance, known):
        sources = door.sources()
        for n in range(self.count):
            document = sources[n % len(sources)].document if sources else ""
            origin = {"place": Place(document=document), "sources": {document}} if document else {}
            if n % 7:
                yield Case(skill="answer", given={"question": f"Case {n}"}, expected=[f"key {n}"], **origin)
            else:
                yield Case(
                    skill="answer", given={"question": f"Missing {n}"}, aspect=Aspect.MISSING, **origin
                )

    def guards(self):
        return made_up_notes.guards()

    def example(self, door, case):
        return (
            Example(given={"text": "zebra77", **case.given}, reply=case.expected[0])
            if case.expected
            else None
        )


def with_skill(monkeypatch, skill=None):
    monkeypatch.setitem(SKILLS, "answer", skill := skill or Hesitant(150))
    return skill


def lowering(to, learning=False):
    """A search that knows the way. With `learning`, it also takes an example from a case."""
    from psos.agents.evolution.race import raced
    from psos.agents.evolution.settings import Settings
    from psos.agents.evolution.variant import Variant

    def search(lab):
        start, case = lab.archive[0], next(case for case in lab.batch if case.expected)
        genome = start.genome.but(parameters=start.genome.parameters | {"confidence.threshold": to})
        if learning:
            genome = genome.but(examples=(*genome.examples, lab.example(genome, case)))
        raced(lab, Settings.of(lab.door()), Variant(genome, "tune", [start], [case] * learning), 1)

    return search


def propose(host, to=0.45, learning=False, **wish):
    """Needs `with_skill`. Returns the version."""
    run = host.evolving.start(Wish(**wish), Watch(), lowering(to, learning))
    assert run.state == "proposed", run.note
    return host.ledger.lineage.versions.get(run.version)
