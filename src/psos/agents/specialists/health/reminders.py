"""When a clinician's instruction should ring. The rhythm is theirs, and the hour is the owner's."""

import re
from datetime import UTC, datetime, time, timedelta

from psos.agents.specialists.health.instructions import AS_NEEDED, LASTING, Instruction
from psos.agents.specialists.health.rhythms import Rhythm, rhythm_of
from psos.agents.tools.job import Unclear
from psos.errors import PsosError
from psos.text.times import When, find_when
from psos.text.times.when import instant

MORNING = time(9)
WEEKS_COUNTED, MOST_COUNTED = 4, 700
_HOUR = r"(?:\d\d?(?:[:.]\d\d)?(?: ?[ap]\.?m\b\.?)?|noon|midnight)(?! ?(?:mg|mcg|ml|units|tablets|pills|\d))"
CLOCK = re.compile(
    rf"(?i)(?:\bat |^(?!\d+ [b-oq-z])|\b(?=\d\d?(?::\d\d| ?[ap]m\b)))({_HOUR})((?:(?:,| and"
    rf"|, and) (?:at )?{_HOUR})*)"
)
END = re.compile(r";(?:UNTIL|COUNT)=\w+")
SELDOM, A_DAY = re.compile("FREQ=(?:WEEK|MONTH|YEAR)LY"), re.compile(r"(?i)\w{3}day|\d(?:st|nd|rd|th)\b")
WHICH_HOURS = "Say when to ring, such as “every day at 8am and 8pm”. I do not choose the times."


def when_to_ring(instruction: Instruction | None, said: str, now: datetime, told: str = "") -> When:
    """`said` are the owner's words on the time. Without a record, `told` is what their clinician said."""
    text = instruction.text if instruction else told
    rhythm = rhythm_of(text)
    if AS_NEEDED.search(text):
        raise PsosError("That is for when it is needed, so I will not make a schedule of it.")
    if not instruction and rhythm and (course := LASTING.search(told)) and not LASTING.search(said):
        said = f"{said} {course[0]}"
    when = _owners(said, rhythm, text, now) or (instruction and _due(instruction, now))
    if not when:
        due = f"By the record this was due on {instruction.due}. " if instruction and instruction.due else ""
        raise Unclear(WHICH_HOURS if rhythm else f"{due}When should I remind you?", "when")
    if when.repeat and rhythm and _a_week(when, now) > rhythm.a_week + 1 / WEEKS_COUNTED:
        raise PsosError(
            f"The instruction says “{rhythm.written}”, so I will not remind you more often than that."
        )
    return _within_its_course(when, instruction, now) if instruction else when


def shortfall(when: When, text: str, now: datetime) -> str:
    """A word of caution, if it rings less often than the instruction says."""
    rhythm = rhythm_of(text)
    if rhythm and (not when.repeat or _a_week(when, now) < rhythm.a_week - 1 / WEEKS_COUNTED):
        return f"The instruction says “{rhythm.written}”, and this reminder rings less often than that."
    return ""


def _owners(said: str, rhythm: Rhythm | None, instructed: str, now: datetime) -> When | None:
    clock = CLOCK.search(said) or (CLOCK.search(instructed) if rhythm else None)
    days = _days(CLOCK.sub("", said), rhythm, now)
    if not clock:
        when = _parsed(days, now)
        is_exact = when and (not when.repeat or ("HOURLY" in when.repeat and rhythm_of(said)))
        return when if is_exact else None
    hours = [clock[1], *re.findall(_HOUR, clock[2], re.IGNORECASE)]
    part = " in the evening" if len(hours) == 1 and _is_evening(hours[0], f"{said} {instructed}") else ""
    if (hourly := rhythm_of(days)) and "hour" in hourly.plain and len(hours) == 1:
        first, when = _parsed(f"at {hours[0]}", now), _parsed(days, now)
        return when.but(at=instant(first.at, now.tzinfo or UTC)) if first and when else None
    days = days.replace(hourly.written, "every day") if hourly and "hour" in hourly.plain else days
    if not (whens := [when for hour in hours if (when := _parsed(f"{days} at {hour}{part}", now))]):
        return None
    if SELDOM.match(rule := whens[0].repeat) and not A_DAY.search(days):
        raise Unclear("Say the day too, such as “every Monday at 8am”. I do not choose it.", "when")
    if len(whens) == 1:
        return whens[0]
    if not rule.startswith("FREQ=DAILY") or len({when.at.minute for when in whens}) > 1:
        raise Unclear("Give one of those times. You can then set another reminder for the others.", "when")
    each = ",".join(map(str, sorted({when.at.hour for when in whens})))
    return When(at=min(when.at for when in whens), repeat=f"{rule};BYHOUR={each}")


def _days(said: str, instructed: Rhythm | None, now: datetime) -> str:
    """The owner's words with one plain rhythm: theirs or, if they name no day at all, the instruction's."""
    own = rhythm_of(said)
    while found := rhythm_of(said):
        said = said.replace(found.written, "")
    rhythm = own or (instructed if not _parsed(LASTING.sub("", said), now) else None)
    return f"{rhythm.plain} {said}" if rhythm else said


def _is_evening(hour: str, words: str) -> bool:
    is_open = hour.isdigit() and 5 <= int(hour) < 12 and "morning" not in words.lower()
    return is_open and bool(re.search(r"(?i)evening|night|bedtime|nocte", words))


def _parsed(words: str, now: datetime) -> When | None:
    try:
        found = find_when(words, now)
    except PsosError as error:
        raise Unclear(f"{error} When should I remind you?", "when") from None
    return found[0] if found else None


def _due(instruction: Instruction, now: datetime) -> When | None:
    """An appointment, which has an hour, rings on the day before."""
    if not instruction.due or not instruction.due.is_certain:
        return None
    day = instruction.due.on - timedelta(days=bool(re.search(r"\d:\d\d|\d ?[ap]m\b", instruction.text)))
    at = datetime.combine(day, MORNING)
    return When(at=at) if at > now.replace(tzinfo=None) else None


def _within_its_course(when: When, instruction: Instruction, now: datetime) -> When:
    if when.repeat and instruction.kind == "follow-up":
        raise PsosError("The record asks for that once, so I will not make a schedule of it.")
    if not (ends := instruction.ends):
        return when
    if ends.on < max(now.date(), when.at.date()):
        raise PsosError(
            f"By the record's date, that course ends on {ends}. Ask your clinician whether to go on."
        )
    assert now.tzinfo
    if not when.due(datetime.combine(ends.on, time.max, now.tzinfo), now.tzinfo):
        return when
    last = f"{ends.on:%Y%m%d}T235900{'Z' if when.at.tzinfo else ''}"
    return when.but(repeat=f"{END.sub('', when.repeat)};UNTIL={last}")


def _a_week(when: When, now: datetime) -> float:
    """Had it no end."""
    assert now.tzinfo
    endless, count = when.but(repeat=END.sub("", when.repeat)), 0
    due = first = endless.due(None, now.tzinfo)
    while due and first and due < first + timedelta(weeks=WEEKS_COUNTED, hours=-2) and count <= MOST_COUNTED:
        due, count = endless.due(due, now.tzinfo), count + 1
    return count / WEEKS_COUNTED
