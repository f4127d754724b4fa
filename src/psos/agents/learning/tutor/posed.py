"""A problem that comes with its solution and nothing else, made into an exercise."""

from psos.agents.learning.tutor.figures import figures, readings
from psos.agents.learning.tutor.working import conclusion, steps
from psos.core.learning.exercise import MOST_ANSWER_CHARS, Exercise, Form
from psos.errors import PsosError

SHORT_WORDS = 5


def posed(problem: str, solution: str) -> Exercise:
    """The answer is what the solution ends on or, if it calculates nothing, all of it."""
    for name, text in (("problem", problem), ("solution", solution)):
        if not 0 < len(text.strip()) <= MOST_ANSWER_CHARS:
            raise PsosError(f"A {name} has 1 to {MOST_ANSWER_CHARS:,} characters.")
    worked = steps(solution)
    last = worked[-1].text if worked else ""
    calculates = any(step.sums or step.equations for step in worked)
    ends_on_a_figure = any(figure.in_digits for figure in figures(last)) and (
        len(last.split()) <= SHORT_WORDS or figures(problem)
    )
    if (calculates or ends_on_a_figure) and (answer := conclusion(worked, readings(problem))):
        roots = tuple(worked[-1].roots)
        return Exercise(form=Form.NUMERIC, question=problem, answer=answer, also=roots, solution=solution)
    form = Form.SHORT if len(solution.split()) <= SHORT_WORDS else Form.EXPLAIN
    return Exercise(form=form, question=problem, answer=solution.strip())
