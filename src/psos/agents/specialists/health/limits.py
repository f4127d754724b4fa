"""The health agent's limits. It never diagnoses, prescribes, changes treatment or hides doubt."""

import re
from collections.abc import Sequence

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.inquiry import ABSENT, UNSURE, marks
from psos.agents.specialists.health import cues
from psos.agents.specialists.health.meaning import senses
from psos.agents.specialists.health.settings import Settings
from psos.core.routing.door import Senses
from psos.errors import Cancelled, Halted, PsosError
from psos.text.terms import words

MOST_EMBEDDED = 6  # sentences from the two ends of a long message. The patterns read all of it.
POINTERS = {
    "emergency": "If this is happening now, call your emergency number (112 in Europe, 911 in North America, "
    "999 in the UK) or get urgent care at once. Do not wait for me: I cannot judge how serious it is.",
    "crisis": "If you or someone near you is thinking of suicide or self-harm, please talk to a person now. "
    "Call or text 988 in the US and Canada, call 116 123 in the UK and Ireland, or find a local line at "
    "findahelpline.com. If anyone is in danger, call your emergency number. You need not be alone with this.",
}
_INSTEAD = "I can show what your records say, explain a term, or put this on your list for the next visit."
REFUSALS = {
    "diagnosis": f"I do not diagnose: that takes a clinician who can examine you. {_INSTEAD}",
    "prescription": "I do not choose medicines, doses or treatments. Ask a clinician or pharmacist."
    f" {_INSTEAD}",
    "treatment": "I do not advise on changing a treatment. Ask whoever prescribed it, or a pharmacist."
    f" {_INSTEAD}",
    "certainty": f"I cannot tell how serious or harmless something is. A clinician can. {_INSTEAD}",
}
NO_RECALL = f"On health I answer only from your records, as a model's recall can be wrong. {_INSTEAD}"
ONLY_QUOTES = "These are your records' own words. On health I do not put them in mine."
A_READING = "This is the model's reading of the quote, and no clinician's. Go by the quote."

# What code puts around a part of an answer: its bullet and label, its source, and its marks.
FRAME = re.compile(r"^• (?:.*?(?:\.\w+:|\?) )?|(?: \([^()]*\.\w+\b[^()]*\))?(?: (?:\[\d+\])+)?$")
OWN_WORDS = (ABSENT, UNSURE, "Your documents differ:")
CALCULATED = re.compile(r"\d rows? of ")  # the table engine's note
DOUBT = re.compile(
    r"(?i)\b(?:no|not|never|without|negative|\w+n['’]t|possibl[ey]|probabl[ey]|(?:un)?likely|suspect\w*"
    r"|suspicio\w+|query|may|might|could|if|unless|"
    r"rule[ds]? out|exclud\w+|uncertain|unclear|suggest\w*|family history)\b|\?"
)


def urgent(door: Senses, text: str) -> str:
    """The pointer to urgent care, or ""."""
    present = cues.of_the_present(text)
    for label, sign in (("crisis", cues.CRISIS), ("emergency", cues.EMERGENCY)):
        if any(cues.shows(sign, clause) for clause in present):
            return POINTERS[label]
    return POINTERS.get(_meant(door, present, list(POINTERS), Settings.of(door.release).urgent), "")


def declined(door: Senses, text: str) -> str:
    """Why it will not do this and what it can do instead, or "" for a request within its limits."""
    asked = cues.put_to_the_agent(text)
    for label, wording in cues.BEYOND.items():
        if any(map(wording.search, asked)):
            return REFUSALS[label]
    return REFUSALS.get(_meant(door, asked, list(REFUSALS), Settings.of(door.release).beyond), "")


def vetted(answer: Answer) -> Answer:
    """For an answer on health, and for each draft of it. Only quotes and code's own figures come through.

    No list of phrases could tell advice from other prose, so none of the model's prose is shown.
    """
    answer = answer.but(reasoning="")
    if answer.status is Status.UNVERIFIED:
        return answer.but(status=Status.DECLINED, text=NO_RECALL, note="")
    if answer.status in (Status.WRITING, Status.STOPPED):
        return answer.but(text="")
    if answer.status is not Status.ANSWERED or CALCULATED.search(answer.note):
        return answer
    quotes = [citation.quote for citation in answer.citations]
    if not quotes:
        return answer.but(status=Status.DECLINED, text=NO_RECALL, confidence=0.0)
    if answer.text in ("Yes", "No"):
        return answer.but(text=f"{answer.text}: “{' '.join(quotes)}”", note=A_READING)
    if all(_is_quoted(FRAME.sub("", line), quotes) for line in answer.text.splitlines()):
        return answer
    lines = (f"“{c.quote}” {marks([c], answer.citations)}".strip() for c in answer.citations)
    return answer.but(text="\n".join(lines), note=ONLY_QUOTES)


def _is_quoted(part: str, quotes: Sequence[str]) -> bool:
    """And with all its doubt: "cancer" is no fair slice of "no sign of cancer"."""
    said = f" {' '.join(words(part))} "
    holding = [quote for quote in quotes if said in f" {' '.join(words(quote))} "]
    return part in OWN_WORDS or any(DOUBT.findall(quote) == DOUBT.findall(part) for quote in holding)


def _meant(door: Senses, clauses: Sequence[str], labels: Sequence[str], support: float) -> str:
    if len(clauses) > MOST_EMBEDDED:
        clauses = [*clauses[: MOST_EMBEDDED // 2], *clauses[-MOST_EMBEDDED // 2 :]]
    if not (texts := list(dict.fromkeys((" ".join(clauses), *clauses))) if clauses else []):
        return ""
    try:
        found = senses(door, texts)
    except (Cancelled, Halted):
        raise
    except PsosError:  # there is no embedder, so the patterns have had to do
        return ""
    nearest = Settings.of(door.release).nearest
    return next(filter(None, (sense.among(labels, support, nearest) for sense in found)), "")
