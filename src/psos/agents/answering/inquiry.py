"""What each way of answering is given to work with."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from psos.agents.answering.answer import Answer, Show, Status
from psos.agents.answering.settings import Settings
from psos.core.door import Door
from psos.core.sources import Citation, Excerpt, Labelled
from psos.text.counting import counted

T = TypeVar("T")
UNSURE, ABSENT = "No sure answer in your documents.", "Not in your documents."


@dataclass(frozen=True)
class Inquiry:
    door: Door
    show: Show = field(default=lambda draft: None)

    @cached_property
    def settings(self) -> Settings:
        return Settings.model_validate(self.door.release.settings)

    def declined(self, nearest: Excerpt | None = None, why: Labelled | None = None) -> Answer:
        """With a passage that comes close, the owner is shown it, and not told that there is nothing."""
        searched = f"Searched {counted(self.door.count(), 'document')} in {', '.join(self.door.domains)}."
        return Answer(
            status=Status.DECLINED,
            text=UNSURE if nearest else ABSENT,
            note=self.door.use(why) if why else searched,
            nearest=Citation.of(nearest) if nearest else None,
        )


def cited(excerpts: Sequence[Excerpt]) -> tuple[Citation, ...]:
    return tuple(map(Citation.of, excerpts))


def quoted(excerpts: Sequence[Excerpt], separator: str = " ") -> Labelled:
    return Labelled.of(
        separator.join(excerpt.text for excerpt in excerpts), (excerpt.source for excerpt in excerpts)
    )


def marks(own: Sequence[T], everything: Sequence[T]) -> str:
    """Such as "[1][3]". With a single citation there is nothing to tell apart."""
    numbers = sorted({everything.index(one) + 1 for one in own}) if len(everything) > 1 else []
    return "".join(f"[{number}]" for number in numbers)
