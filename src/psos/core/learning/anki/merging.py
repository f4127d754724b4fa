"""What becomes of a card when Anki's schedule and history meet its own. No answer is ever dropped."""

from collections.abc import Sequence
from dataclasses import dataclass

from psos.core.learning.anki.collection import Entry, Slip
from psos.core.learning.anki.originals import Twin, twin_id
from psos.core.learning.anki.schedule import compared, recall_of, replayed, reviews_of, with_answers
from psos.core.learning.card import Card, Review


@dataclass(frozen=True)
class Merged:
    card: Card
    twin: Twin | None
    fresh: Sequence[Entry] = ()
    reviews: Sequence[Review] = ()


def merged(
    card: Card, twin: Twin | None, slip: Slip, answers: Sequence[tuple[float, int, float]], is_new: bool
) -> Merged:
    """`answers` are those that were given here."""
    kept = twin.slip.log if twin else ()
    fresh, only_ours = compared(slip.log, with_answers(kept, answers))
    is_later = slip.mod > twin.slip.mod if twin else bool(fresh)
    was_suspended = bool(twin and twin.slip.is_suspended)
    toggled = (is_new or is_later) and slip.is_suspended != was_suspended
    if not (is_new or fresh or toggled):
        return Merged(card, twin)

    has_news, log = is_new or bool(fresh), tuple(sorted([*kept, *fresh]))
    whole, recall = with_answers(log, answers), card.recall
    if has_news and not only_ours:
        recall = recall_of(slip)
    elif has_news:  # it was studied in both places, so neither schedule knows it all
        recall = replayed(whole)
    state = card.state
    if state in ("new", "seen", "suspended"):
        is_suspended = slip.is_suspended if toggled else state == "suspended"
        state = "suspended" if is_suspended else "new" if recall.last is None else "seen"
    card = card.but(state=state, recall=recall)
    # The slip is good for export only while it tells the card's whole story.
    agreed = recall_of(slip) if only_ours or not has_news else recall
    twin = Twin(
        id=twin_id(card.id), card=card.id, slip=slip.but(log=log), recall=agreed, suspended=slip.is_suspended
    )
    return Merged(card, twin, fresh, list(reviews_of(card, fresh, whole)))
