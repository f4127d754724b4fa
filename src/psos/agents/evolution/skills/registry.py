"""The skills that can evolve, by the name of their remit."""

from psos.agents.evolution.skills.answering import Answering
from psos.agents.evolution.skills.reasoning import Reasoning
from psos.core.evaluation.skill import Skill

SKILLS: dict[str, Skill] = {"answer": Answering(), "reason": Reasoning()}
