"""Tells what kind of question was asked, from its embedding, in milliseconds and without the chat model."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from psos.agents.answering.inquiry import Inquiry

RIDGE = 0.3


class Kind(StrEnum):
    FACT = "fact"
    SUMMARY = "summary"
    EXPLANATION = "explanation"
    SEVERAL = "several"
    TABLE = "table"


class Router:
    """Outlives a question, since fitting takes a moment. It holds nothing of the owner's."""

    def __init__(self) -> None:
        self._fitted: dict[tuple[str, str], NDArray[np.float64]] = {}

    def kind(self, inquiry: Inquiry, question: str) -> Kind:
        scores = np.einsum("w,wk->k", inquiry.door.embed([question])[0], self._weights(inquiry))
        scores[list(Kind).index(Kind.FACT)] += inquiry.settings.routing.lead
        return list(Kind)[int(scores.argmax())]

    def _weights(self, inquiry: Inquiry) -> NDArray[np.float64]:
        key = (inquiry.door.embedder_name, inquiry.door.release.id)
        if key not in self._fitted:
            examples = [(text, kind) for kind in Kind for text in inquiry.settings.routing.examples[kind]]
            vectors = inquiry.door.embed([text for text, _ in examples]).astype(np.float64)
            labels = np.array([[kind is other for other in Kind] for _, kind in examples], np.float64)
            similarities = vectors @ vectors.T + RIDGE * np.eye(len(examples))
            self._fitted[key] = vectors.T @ np.linalg.solve(similarities, labels)
        return self._fitted[key]
