"""The English words that times are made of, and patterns for them."""

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = {word: n for n, word in enumerate(_SMALL)} | {word: n * 10 for n, word in enumerate(_TENS, 2)}

SPELLED = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_SMALL[1:10])}))?|{'|'.join(reversed(_SMALL))})"
COUNT = rf"(?:\d{{1,5}}|{SPELLED})"
NTH = rf"(?:\d\d?(?:st|nd|rd|th)|{'|'.join(ORDINALS)})"
LONG_WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)})"
WEEKDAY = rf"(?:{LONG_WEEKDAY}|mon|tues?|weds?|thur?s?|fri|sat|sun)"
MONTH = rf"(?:{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
UNIT = r"(?:second|minute|hour|day|week|fortnight|month|quarter|year)"
# What follows a time, and would not follow a number or an adjective that belongs to a noun.
NO_NOUN = (
    r"(?= ?(?:$|[\0,.;:!?()–—]|- )| (?:to|and|or|that|about|on|in|at|by|with|for|from|of|so|if|then|please"
    r"|i|we|the|my|a|an|remind|tell|today|tonight|tomorrow|this|next|every|each|daily|starting|until|because"
    rf"|{WEEKDAY})\b)"
)


def count(text: str) -> int:
    """The value of what COUNT or NTH matches."""
    text = text.lower()
    if text[0].isdecimal():
        return int(text.rstrip("stndrh"))
    if text in ORDINALS:
        return ORDINALS.index(text) + 1
    return sum(_VALUES[word] for word in text.replace("-", " ").split())


def weekday_number(word: str) -> int:
    """0 for Monday, from two letters or more, so also from an RRULE's "MO"."""
    return [name[:2] for name in WEEKDAYS].index(word[:2].title())
