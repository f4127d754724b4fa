"""What a statement gives the one value of, so that a newer statement can replace it."""

import re

from psos.text.terms import fold, terms

HOME = re.compile(r"\b(i|we)('ve| have)? (now |just |recently )?(live|moved) (at|in|to)\b")
# Not every move is a move of house.
ELSEWHERE = re.compile(r"\b(team|department|office|desk|job|role|project|bank|plan|tariff|provider)\b")
SUBJECT = re.compile(r"(.+?) (is|has changed to|changed to|goes? in|lives?|works?) ")
INCIDENTAL = frozenset(terms("my our the new current now home s"))
# A daughter can be both Anna and allergic to nuts, but there is only one phone number to be.
ONE_VALUE = frozenset(terms("address number phone email mail birthday name salary rent size live work"))
# "My dentist is Dr Roth" replaces "…is Dr Berg", but not "…is on holiday".
ONE_HOLDER = frozenset(
    terms("dentist doctor gp vet landlord landlady employer boss manager accountant lawyer")
)
NAMED = re.compile(r" is [A-Z]")
# "I switched dentists, it's Dr Patel"
SWITCHED = re.compile(
    r"\b(?:i|we)(?:'ve| have)? (?:just )?(?:switched|changed) ([\w' ]+?)(?= to\b| and\b|\s*[,.:;-])"
)
CHANGED = re.compile(r"\b(now|new|changed|no longer|goes? in)\b")


def replaces(new: str, old: str) -> bool:
    """In doubt both stand, and the newer is given first."""
    if (switched := SWITCHED.search(fold(new))) and subject_of(old):
        return frozenset(terms(switched[1])) - INCIDENTAL == subject_of(old)
    subject = subject_of(new)
    is_one = subject & ONE_VALUE or (subject & ONE_HOLDER and NAMED.search(new) and NAMED.search(old))
    return bool(subject) and subject == subject_of(old) and bool(is_one or CHANGED.search(fold(new)))


def subject_of(text: str) -> frozenset[str]:
    """ "My address is…" and "I moved to…" have the same one. Most statements have none."""
    said = fold(text).replace("’", "'")
    if HOME.search(said):
        return frozenset(() if ELSEWHERE.search(said) else terms("address"))
    found = SUBJECT.match(said)
    # "Anna is my sister" does not replace "Anna is vegetarian", but "Anna's number is…" replaces the old one.
    if not found or (found[2] == "is" and not re.search(r"^(my|our|the) |'s ", found[1])):
        return frozenset()
    if found[2].startswith("work") and not said[found.end() :].startswith(("at ", "for ")):
        return frozenset()
    return frozenset(terms(f"{found[1]} {found[2] if found[2][:4] in ('live', 'work') else ''}")) - INCIDENTAL
