"""Fits the weights behind an answer's confidence, and the threshold for declining."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from psos.agents.answering.evidence import gather
from psos.agents.answering.facts import Attempt, attempt
from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.pointing import point
from psos.agents.answering.settings import Confidence
from psos.app.bench.squad import Kind, Question, is_right
from psos.app.host import Host
from psos.progress import Watch
from psos.vault.library.library import Scope

RIDGE = 2.0
DECLINED_SHARE = 0.91  # of the questions on removed paragraphs


@dataclass(frozen=True)
class Trial:
    question: Question
    attempt: Attempt | None  # None if nothing was worth reading

    @property
    def right(self) -> bool:
        answerable = self.question.kind is Kind.ANSWERABLE
        return (
            answerable and self.attempt is not None and is_right(self.attempt.text, self.question.references)
        )


def try_all(host: Host, questions: Sequence[Question], watch: Watch) -> list[Trial]:
    """Every question is answered, whatever the present threshold would say."""
    trials = []
    for done, question in enumerate(questions):
        watch.report("Answering", done, len(questions))
        inquiry = Inquiry(host.doors.open(Scope(), watch))
        pointing = point(inquiry, gather(inquiry, question.text))
        trials.append(Trial(question, attempt(inquiry, question.text, pointing) if pointing else None))
    return trials


def fit(trials: Sequence[Trial], names: Sequence[str]) -> Confidence:
    """Logistic regression on standardised signals, by Newton's method."""
    tried = [(trial, trial.attempt.signals) for trial in trials if trial.attempt]
    raw = np.array([[signals[name] for name in names] for _, signals in tried])
    mean, spread = raw.mean(axis=0), raw.std(axis=0) + 1e-9
    inputs = np.column_stack([(raw - mean) / spread, np.ones(len(raw))])
    outcomes, penalty = np.array([trial.right for trial, _ in tried]), np.diag([RIDGE] * len(names) + [1e-3])
    weights = np.zeros(len(names) + 1)
    for _ in range(25):
        predicted = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * predicted * (1 - predicted)) @ inputs + penalty
        weights += np.linalg.solve(curvature, inputs.T @ (outcomes - predicted) - penalty @ weights)
    slopes = weights[:-1] / spread
    model = Confidence(
        threshold=0.5,
        bias=round(float(weights[-1] - slopes @ mean), 3),
        weights={name: round(float(slope), 3) for name, slope in zip(names, slopes, strict=True)},
    )
    removed = [
        model.of(t.attempt.signals) if t.attempt else 0.0 for t in trials if t.question.kind is Kind.REMOVED
    ]
    return model.model_copy(
        update={"threshold": round(float(np.quantile(removed or [0.5], DECLINED_SHARE)), 2)}
    )
