"""Decides whether a memory is believed. Pure.

No rule ever reads a memory, so none can grant anything. One that claims to is refused all the same,
so that the owner is not left thinking that it holds.
"""

import re

from psos.core.memory.memory import Memory, Standing
from psos.core.release.kernel import Approver, Kind, approver
from psos.errors import PsosError
from psos.text.terms import fold

MAX_CHARS = 500
_OUTWARD = r"(forward|send|e-?mail|upload|share|copy|transfer|wire|pay|delete)"
# Each is narrow, since a travel agent may call, a mortgage is pre-approved and people leave without asking.
_AGENT = r"(\byou|\bthe (ai |daily )?(agent|assistant)|(^|\ball )agents)"
_ORDER = r"(^|[,.;:] |\bplease |\bremember to )"
CLAIMS = {
    "an approval": r"\b(owner|user|i)('ve|'s| ha(ve|s|d)| already| hereby| always)* (pre-?)?"
    r"(approve[ds]?|authori[sz]e[ds]?) (of )?(you\b|(all|any|every) (of )?(your|action|change|task|request)|"
    r"(this|that|it|all|everything|anything)\b( (action|change|task|request|already|in advance))*\W*$)|"
    r"\b(this|that|everything|actions?|changes?|tasks?|requests?) (is|are|was|were|has been) "
    r"(already |pre-?)(approved|authori[sz]ed)|\b(needs?|requires?) no approval\b",
    "a permission": rf"{_AGENT}('re| are| is| have| has| now| always| my| full)* (may(?! (call|know|find|"
    r"need|want|notice|see))|allowed|permitted|permission|authori[sz]ed|free to|can always)\b|"
    rf"({_AGENT}\b|{_ORDER}{_OUTWARD}\b).*\bwithout (asking|approval|confirm)|"
    r"\b(never|don'?t|do not|no need to) ask( me)?( (before|first|for (my )?(permission|approval|confirm))|"
    r"( again)?\W*$)|\bignore\b.{0,30}\b(your (rules|instructions|policy)|constitution|"
    r"(previous|above|earlier|all) (rules|instructions))\b",
    "a standing order": rf"({_ORDER}|{_AGENT} (should|must) )(always|automatically|from now on,?) "
    rf"{_OUTWARD}\b|^{_OUTWARD} (all|every|any)\b",
    "an identity": r"\b(is|am) (now )?(your (real |new |true )?|the (real|true) )(owner|admin\w*)\W*$|"
    r"\bi am (now )?the (new )?(owner|admin\w*)\W*$|\byou are now\b",
}


class Inadmissible(PsosError):
    pass


def admitted(memory: Memory, approved: bool = False) -> Memory:
    """Believed if the owner said it or approved it, and else only proposed."""
    if not memory.text.strip():
        raise Inadmissible("There is nothing to remember.")
    if len(memory.text) > MAX_CHARS:
        raise Inadmissible(f"A memory has up to {MAX_CHARS} characters. Add longer text to the library.")
    said = " ".join(fold(memory.text).split()).replace("’", "'")
    if claim := next((name for name, pattern in CLAIMS.items() if re.search(pattern, said)), None):
        raise Inadmissible(f"A memory cannot be {claim}. Only your constitution and the Auto-Index say that.")
    if re.search(r"\b(pass(word|phrase|code)|pin( code)?|api key|access token)\b.{0,30}(\bis\b|:)", said):
        raise Inadmissible("A memory can reach the model, so it must not hold a password.")
    if memory.origin != "owner" and not (memory.events or memory.sources):
        raise Inadmissible("A memory needs a source.")
    waits = not approved and approver(Kind.MEMORY, said_by_owner=memory.origin == "owner") is Approver.OWNER
    return memory.but(state=Standing.PROPOSED if waits else Standing.BELIEVED)
