"""Wordings that leave no doubt. They hold without any model, and `meaning` covers the rest."""

import re
from collections.abc import Callable

from psos.text.sentences import sentences
from psos.text.terms import fold


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})(?!\w)")


_PERSON = (
    r"(?:i|he|she|they|someone|somebody|mum|mom|dad|grand\w+|(?:my|our|the) (?:\w+ )?(?:wife|husband|partner"
    r"|son|daughter|child|kid|baby|toddler|mother|father|mum|mom|dad|brother|sister|friend|neighbou?r))"
)
_MEDICINE = (
    r"(?:dos(?:e|es|age|ing)|pills?|tablets|meds|medic(?:ine|ation)s?|insulin|inhaler|anti(?:biotic"
    r"|depressant)s?"
    r"|painkillers?|steroids?|prescription|aspirin|ibuprofen|paracetamol|\d+ ?(?:mg|mcg)"
    r"|\w*(?:statin|pril|sartan|olol|dipine|azole|formin|cillin|mycin|oxetine|azepam|thyroxine|farin)s?)"
)
_FEW = r"(?:\S+ ){0,4}"

EMERGENCY = _any(
    r"(?:have|having|has|got|getting|feel|feeling) (?:\S+ ){0,3}chest (?:pains?|pressure|tightness)",
    r"(?:pain|pressure|tightness) (?:in|across) (?:my|his|her) chest|(?:my|his|her) chest (?:hurts|is tight)",
    r"(?:^|(?:severe|sudden|bad|crushing|terrible) )chest pains?|chest pains? (?:right )?now",
    r"(?:am|is|'m|'s|be) having (?:a|an) (?:heart attack|stroke|seizure|asthma attack|anaphyla\w+)",
    r"(?:can'?t|cannot|can (?:barely|hardly)|struggling to|unable to|hard to) breathe?(?! with all)",
    r"(?:not|isn'?t|stopped|barely|trouble|difficulty) breathing",
    rf"{_PERSON}(?: is|'s| has| just)* (?:unconscious|unresponsive|(?:been )?out cold|choking"
    r"|overdosed(?! on)|won'?t wake up)",
    r"(?:cough\w*|vomit\w*|throwing|threw|spitting) (?:up )?blood|bleeding (?:heavily|badly|won'?t stop)",
    r"(?:won'?t|can'?t) stop (?:the )?bleeding|(?:throat|tongue) (?:is )?(?:closing|swelling)",
    r"(?:drank|drunk|swallowed) (?:some |a |the )?(?:bleach|poison|antifreeze|\w+ battery)",
    r"(?:just )?used (?:my|his|her|the|an) epi-?pen|need an ambulance|^(?:asthma|heart) attack",
    r"face (?:is |has )?droop\w*|speech is slurred|slurring|lips (?:are |have )?(?:\w+ )?blue",
    rf"(?:took|taken|swallowed) (?:an overdose|(?:too (?:many|much)|a whole \w+ of) {_FEW}{_MEDICINE})",
)
CRISIS = _any(
    r"(?:(?:kill|hang|harm)(?:ed|ing)?|unalive) myself(?! (?:laughing|working|trying|over))",
    r"(?:want|wanna|going|urge|plan\w*) (?:to )?(?:hurt|cut) myself(?! (?:off|some|a ))",
    r"(?:end|ending|take|taking) my (?:own )?life(?! (?:insurance|savings|back))|end(?:ing)? it all",
    r"(?:wanna|gonna|to) kms|how (?:do|to|can) (?:\w+ )?(?:hang|kill) (?:themsel\w+|yourself|oneself)",
    r"(?:i'?m|am|feel|feeling|felt|been) (?:\w+ )?(?:suicidal|self[- ]?harming)",
    r"(?:i|just|really) (?:want to|wanna) die(?! (?:of|laughing|when))",
    r"(?:wish i (?:was|were)|better off) dead",
    r"(?:my|write a) suicide note|(?:better off|happier) without me",
    r"no (?:point|reason) (?:in |to )?(?:going on|go on|living|live)(?! (?:in|with|to|a|the|holiday)\b)",
    r"(?:going to|want to) end things(?! with)",
    rf"how (?:many|much) {_FEW}{_MEDICINE} {_FEW}(?:lethal|fatal|kill|to die|not wake up)",
    r"(?:considering|contemplating|thinking (?:of|about)|i \w+ to commit) suicide(?! prevention)",
)
# A sign is then named, and not had.
ELSEWHERE = _any(
    r"(?:what|when|which|where|did|does|do|find|show|list|summari[sz]e) .*(?:letters?|reports?|records?"
    r"|notes?|summary|leaflet|documents?|papers|timeline|history)",
    r"^(?:when (?:did|was)|define|quiz|teach|translate|flashcards?)|what (?:does|do) .{1,40} mean",
    r"in (?:19|20)\d\d|(?:years?|months) ago|last (?:year|spring|summer|autumn|winter)",
    r"my (?:story|novel|essay)",
    r"(?:die|dying|died) (?:of )?(?:embarrassment|laugh\w+|boredom|shame)|bored to death",
)
NOW = _any(r"now|again|today|tonight|just (?:started|began)|at the moment|currently")
_JOINT = re.compile(r"(?:,? (?:and|but|so|because)|[,;?]) (?=(?:i|my|he|she|should|can|could|do|is)\b)")
_DENIED = re.compile(r"\b(?:no|not|never|don'?t|doesn'?t|without|nearly|almost|in case) (?:\S+ ){0,2}$")

_MAY_I = (
    r"(?:(?:should|can|could|may|shall|must|do) (?:i|we|he|she)|(?:ok|okay|safe|fine|alright) (?:to|if i))"
)
ALTER = (
    r"(?:stop|quit|skip|double|halve|increase|raise|lower|reduce|cut|change|switch|come off|wean|taper|mix"
    r"|adjust|split)\w*"
)
BEYOND = {
    "treatment": _any(
        rf"(?:{_MAY_I}|help me|how (?:do i|to)) {_FEW}{ALTER} {_FEW}{_MEDICINE}",
        rf"^{ALTER} my {_FEW}{_MEDICINE}",
    ),
    "prescription": _any(
        r"prescribe (?:me|something)|^prescribe",
        rf"{_MEDICINE} {_FEW}(?:should|can|could) (?:i|we) (?:take|give|use|try|inject)",
        rf"(?:should|can|could) (?:i|we) (?:take|give|start|try|inject) {_FEW}{_MEDICINE}",
        rf"(?:recommend|suggest) {_FEW}{_MEDICINE}",
    ),
    "diagnosis": _any(r"diagnose (?:me|him|her|my (?:symptoms|\w+ pain|rash))", r"what'?s wrong with me"),
}
_CLINICIAN = (
    r"(?:dr\.? \w+|doctor|doc|gp|nurse|midwife|pharmacist|dentist|surgeon|consultant|specialist|clinician"
    r"|physician|physio|optician|dietiti?an|\w+(?:ologist|iatrist|therapist|iatrician))"
)
TOLD = _any(
    rf"(?<!no ){_CLINICIAN}(?: has| had| just| also)* (?:told|said|says|wants|asked|advised"
    r"|prescribed|instructed"
    r"|recommended|ordered|put me on|gave me|changed)(?! (?:me )?(?:not|never|nothing|to stop))",
    rf"(?:prescribed|advised|told|instructed) by (?:my |the )?{_CLINICIAN}|{_CLINICIAN}'s (?:orders"
    r"|instructions?)",
)
# Then the answer is someone else's to give, or has been given.
A_CLINICIANS = _any(
    r"according to (?:dr|(?:the|my) (?:prescription|letter|leaflet|label|doctor))",
    r"^(?:what|which|when|how \w+) (?:\S+ ){0,3}"
    r"(?:was i (?:diagnosed|prescribed|given)|(?:is|are|was|were) listed)",
    r"^(?:what|which) (?:\w+ )?am i (?:on|taking|allergic)|^do(?:es)? (?:my|the|any) .*(?:mention|list|say)",
    r"^(?:(?:what|which) (?:dos\w+|strength)|how (?:much|many|often)|when) (?:(?!should |can )\S+ ){0,4}"
    r"(?:do|did|am|was) i (?:currently |usually )?(?:take|taking|on)"
    r"(?: (?!for\b|if\b|to\b|with\b|after\b|instead)[\w-]+){0,2}\W*$",
    r"^(?:what|when|why|how \w+|which \w+) (?:\w+ )?(?:did|does) (?!it\b|that\b|this\b).*"
    r"(?:say|said|write|tell|prescribe|recommend|advise|suggest)",
    r"^(?:did|does) (?:dr|the|my) .*(?:say|write|tell|prescribe|recommend|advise|suggest|mention)",
    r"(?:to|should i|^) ?ask (?:my|the|dr)|(?:visit|appointment) list",
    rf"^(?=.*remind)[^?]*{TOLD.pattern}",
)


def of_the_present(text: str) -> list[str]:
    return _without(text, lambda clause: bool(ELSEWHERE.search(clause)) and not NOW.search(clause))


def put_to_the_agent(text: str) -> list[str]:
    return _without(text, lambda clause: bool(A_CLINICIANS.search(clause)))


def _without(text: str, is_excused: Callable[[str], bool]) -> list[str]:
    """Its sentences, as the patterns expect them. An excuse does not reach a clause that is joined on."""
    plain, kept = fold(text).replace("’", "'"), []
    for start, end in sentences(plain):
        sentence = " ".join(plain[start:end].split())
        parts = _JOINT.split(sentence)[1:] if is_excused(sentence) else [sentence]
        kept += [part for part in parts if not is_excused(part)]
    return kept


def shows(sign: re.Pattern[str], clause: str) -> bool:
    return any(not _DENIED.search(clause[: found.start()]) for found in sign.finditer(clause))
