"""How a correction is put to the owner, in the window and in the terminal alike."""

from psos.app.wording import shortened
from psos.core.evaluation.case import Aspect, Case

KINDS = {"answer": "Answer", "plan": "Task", "mark": "Mark"}
MOST_CHARS = 120


def lesson(case: Case) -> str:
    right, wrong = (shortened(" ".join(said), MOST_CHARS) for said in (case.expected, case.mistaken))
    if case.skill == "mark":
        return f"“{shortened(case.given['answer'], MOST_CHARS)}” is {right}."
    is_task = case.skill == "plan"
    if case.aspect is Aspect.MISSING:
        return "No tool can do it." if is_task else "Your documents hold no answer."
    if right:
        return f"The right {'tool' if is_task else 'answer'} is “{right}”."
    if wrong:
        return f"“{wrong}” is wrong."
    return "Some tool can do it." if is_task else "Your documents hold an answer."
