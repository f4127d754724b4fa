"""The skills that can evolve, by the name of their remit."""

from psos.agents.evolution.skills.answering import Answering
from psos.agents.evolution.skills.improving import Improving
from psos.agents.evolution.skills.marking import Marking
from psos.agents.evolution.skills.mending import Mending
from psos.agents.evolution.skills.planning import Planning
from psos.agents.evolution.skills.reasoning import Reasoning
from psos.agents.evolution.skills.routing import Routing
from psos.agents.evolution.skills.tutoring import Tutoring
from psos.core.evaluation.skill import Skill

SKILLS: dict[str, Skill] = {
    "answer": Answering(),
    "reason": Reasoning(),
    "mark": Marking(),
    "tutor": Tutoring(),
    "plan": Planning(),
    "code": Mending(),
    "route": Routing(),
}
SKILLS["improve"] = Improving(SKILLS)
