"""How a correction is put to the owner, in the window and in the terminal alike."""

from psos.agents.tasks.grouping import OTHER
from psos.app.wording import shortened
from psos.core.evaluation.case import Aspect, Case

KINDS = {"answer": "Answer", "plan": "Task", "mark": "Mark"}
MOST_CHARS = 120


def lesson(case: Case) -> str:
    right, wrong = (shortened(" ".join(said), MOST_CHARS) for said in (case.expected, case.mistaken))
    if case.skill == "mark":
        return f"“{shortened(case.given['answer'], MOST_CHARS)}” is {right}."
    if case.aspect is Aspect.MISSING:
        return "Your documents hold no answer."
    if case.skill == "plan" and OTHER in (right, wrong if not right else ""):
        return "No tool can do it." if right else "Some tool can do it."
    if right:
        return f"The right {'tool' if case.skill == 'plan' else 'answer'} is “{right}”."
    return f"“{wrong}” is wrong." if wrong else "Your documents hold an answer."
