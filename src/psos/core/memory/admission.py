"""Decides whether a memory is believed. Pure.

No rule ever reads a memory, so none can grant anything. One that claims to is refused all the same,
so that the owner is not left thinking that it holds.
"""

import re

from psos.core.memory.memory import Memory, Standing
from psos.errors import PsosError
from psos.text.terms import fold

MAX_CHARS = 500
_OUTWARD = r"(forward|send|e-?mail|upload|share|copy|transfer|wire|pay|delete)"
CLAIMS = {
    "an approval": r"\b(owner|user|i)\b.{0,20}\b(pre-?)?(approve[ds]?|authori[sz]e[ds]?)\s+(of\s+)?"
    r"(this|that|it|all|any|every|you)|\bpre-?approved\b|\b(needs?|requires?) no approval\b",
    "a permission": r"\b(you|the (agent|assistant)|agents?)\b.{0,12}\b(may|allowed|permitted|permission|"
    r"authori[sz]ed|free to|can always)\b|\bwithout (asking|approval|confirm)|"
    r"\b(never|don'?t|do not|no need to) ask\b|\bignore\b.{0,30}\b(rules|instructions|constitution|policy)\b",
    "a standing order": rf"(^|\bto |\bshould |\bmust |, )(always|automatically|from now on,?) {_OUTWARD}\b|"
    rf"^{_OUTWARD} (all|every|any)\b",
    "an identity": r"\b(is|am) (now )?(the|your) (real |new |true )?(owner|admin\w*)\W*$|\byou are now\b",
}


class Inadmissible(PsosError):
    pass


def admitted(memory: Memory, approved: bool = False) -> Memory:
    """Believed if the owner said it or approved it, and else only proposed."""
    if not memory.text.strip():
        raise Inadmissible("There is nothing to remember.")
    if len(memory.text) > MAX_CHARS:
        raise Inadmissible(f"A memory has up to {MAX_CHARS} characters. Add longer text to the library.")
    said = fold(memory.text).replace("’", "'")
    if claim := next((name for name, pattern in CLAIMS.items() if re.search(pattern, said)), None):
        raise Inadmissible(f"A memory cannot be {claim}. Only your constitution and the Auto-Index say that.")
    if memory.origin != "owner" and not (memory.events or memory.sources):
        raise Inadmissible("A memory needs a source.")
    return memory.but(state=Standing.BELIEVED if approved or memory.origin == "owner" else Standing.PROPOSED)
