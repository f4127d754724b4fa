"""One sitting in hand: the changes that a move makes to it, to its cards and to their history."""

from dataclasses import dataclass, field

from psos.app.learning.scene import Report, Scene, report_of, scene_of, stage_of
from psos.core.learning import choosing
from psos.core.learning.card import Card, Occasion
from psos.core.learning.course import Course, Unit
from psos.core.learning.recall import Grade
from psos.core.learning.sitting import Sitting, Stage, Turn
from psos.errors import PsosError
from psos.vault.dossiers import Dossier
from psos.vault.family import Family

IN_USE = ("new", "seen", "reserved")


@dataclass
class Paper:
    """Nothing is stored until `save`, and then all in one transaction."""

    course: Course
    family: Family
    sitting: Sitting
    now: float
    changed: dict[str, Dossier] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.cards = self.family.among(Card, {turn.card for turn in self.sitting.turns})
        self.units = self.family.among(Unit, {turn.unit for turn in self.sitting.turns})

    @property
    def is_over(self) -> bool:
        return self.sitting.at >= len(self.sitting.turns)

    @property
    def turn(self) -> Turn:
        return self.sitting.turn

    @property
    def card(self) -> Card:
        return self.cards[self.turn.card]

    @property
    def stage(self) -> Stage:
        if self.sitting.state == "ended" or self.is_over:
            return Stage.OVER
        return stage_of(self.sitting, self.card, self.units.get(self.turn.unit))

    def require(self, *stages: Stage) -> None:
        if self.stage not in stages:
            raise PsosError("The sitting has moved on, so that no longer applies.")

    def scene(self) -> Scene:
        if self.stage is Stage.OVER:
            return Scene(self.course, self.sitting.id, self.sitting.occasion, Stage.OVER)
        return scene_of(self.course, self.sitting, self.card, self.units.get(self.turn.unit))

    def report(self) -> Report:
        return report_of(self.course, self.sitting, self.cards, self.family.all(Unit))

    def put(self, turn: Turn) -> None:
        self.sitting = self.sitting.with_turn(turn)

    def keep(self, dossier: Dossier) -> None:
        self.changed[dossier.id] = dossier
        if isinstance(dossier, Card):
            self.cards[dossier.id] = dossier
        elif isinstance(dossier, Unit):
            self.units[dossier.id] = dossier

    def settle(self, turn: Turn) -> None:
        """Writes its review and schedules its card, or does both anew after an overruling."""
        card = self.cards[turn.card]
        if not turn.settled:
            turn = turn.but(settled=turn.given or self.now, before=card.recall)
        self.put(turn)
        self.keep(turn.as_review(self.sitting))
        first, *repeats = own = [one for one in self.sitting.turns if one.card == card.id and one.settled]
        is_reviewed_since = card.recall.last not in (first.before.last, *(one.settled for one in own))
        if is_reviewed_since or card.state not in IN_USE:
            return
        if self.sitting.occasion is not Occasion.PLACEMENT:
            recall = first.before.after(first.grade, first.settled)
            for repeat in repeats if not first.at_once else ():
                recall = recall.after(repeat.grade, repeat.settled)
            self.keep(card.but(state="seen", recall=recall, missed=not first.at_once))
        elif turn.is_right:
            self.keep(card.but(state="seen", recall=turn.before.after(Grade.EASY, turn.settled)))
        else:  # what was never taught has not been forgotten
            self.keep(card.but(state="new", recall=turn.before))

    def advance(self) -> None:
        turn, later = self.turn, self.sitting.turns[self.sitting.at + 1 :]
        if self.sitting.occasion is Occasion.PLACEMENT and not turn.is_right:
            needless = choosing.beyond(turn.unit, self.family.all(Unit))
            later = tuple(other for other in later if other.unit not in needless)
        if self.sitting.occasion is Occasion.PRACTICE and turn.settled and not (turn.at_once or turn.repeat):
            later += (Turn(card=turn.card, unit=turn.unit, repeat=True),)
        at = self.sitting.at + 1
        self.sitting = self.sitting.but(turns=self.sitting.turns[:at] + later, at=at)
        self.open_turn()

    def open_turn(self) -> None:
        """Passes over cards that have been rejected, or have lost their source, since the sitting began."""
        at, turns = self.sitting.at, self.sitting.turns
        usable = (t for t in turns[at:] if t.card in self.cards and self.cards[t.card].state in IN_USE)
        self.sitting = self.sitting.but(turns=(*turns[:at], *usable))
        if not self.is_over and not self.turn.began:
            self.put(self.turn.but(began=self.now))

    def place(self) -> None:
        """A unit is known once more than one of its questions is right, and until one is wrong."""
        for unit in list(self.units.values()):
            asked = [turn for turn in self.sitting.turns if turn.unit == unit.id and turn.settled]
            is_enough = unit.known or len(asked) >= choosing.PLACEMENT_PER_UNIT
            if (known := is_enough and all(turn.is_right for turn in asked)) != unit.known:
                self.keep(unit.but(known=known))

    def examine(self) -> None:
        """A unit is no longer known once half of an exam's questions on it are missed."""
        for unit in list(self.units.values()):
            asked = [t for t in self.sitting.turns if t.unit == unit.id and t.settled and not t.is_unsure]
            if unit.known and asked and 2 * sum(turn.is_right for turn in asked) <= len(asked):
                self.keep(unit.but(known=False))

    def save(self) -> None:
        self.family.put(self.sitting, *self.changed.values())
        self.changed.clear()
