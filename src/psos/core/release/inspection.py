"""The scheduled check that what runs is what was signed."""

from psos.core.identity.signing import Forged
from psos.core.release.lineage import Lineage
from psos.core.release.receipts import Outcome


def problem_in(lineage: Lineage) -> str:
    try:
        if not all(book.is_whole() for book in lineage.books):
            return "The receipt of a lasting change is missing."
        if not lineage.activation.reconcile():
            return "It is not known whether the last change of version took effect."
        return _problem_on_tracks(lineage)
    except Forged:
        return "A receipt, or the record of the active version, was altered after it was signed."


def _problem_on_tracks(lineage: Lineage) -> str:
    signed = {d.track: d for d, outcome in lineage.receipts.outcomes() if outcome is Outcome.COMMITTED}
    for track in {*signed, *lineage.activation.tracks()}:
        pointer, decision = lineage.activation.pointer(track), signed.get(track)
        if not decision or pointer.key != decision.key:
            return "The active version is not the one that was last approved."
        stored = lineage.versions.find(pointer.version)
        if stored and stored.artefact.digest != decision.digest:
            return f"Version {stored.id} was altered after its approval, and is not being used."
    return ""
