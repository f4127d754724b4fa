"""The coach: a plan beforehand and feedback afterwards, and nothing in between."""

from psos.agents.learning.coach import draft_plan
from psos.agents.tasks.practice.assessment import Assessment
from psos.agents.tasks.practice.case import Case
from psos.agents.tasks.practice.pointers import what_differs, where_to_look
from psos.core.tasks.assignment import Assignment


def opening(case: Case, assignment: Assignment) -> Assignment:
    if case.method:
        return assignment.but(plan=(*where_to_look(case), *case.safe(case.method.method)))
    case.door.watch.report("Drafting a plan")
    plan = draft_plan(case.door, case.job.step.words, case.key.files)
    remark = "" if plan else "The model gave no plan that I could use."
    return assignment.but(plan=plan, plan_is_models=True, remark=remark)


def after_a_miss(case: Case, assignment: Assignment, assessment: Assessment) -> Assignment:
    return assignment.but(feedback=(*assignment.feedback, *what_differs(case, assessment, assignment.answer)))
