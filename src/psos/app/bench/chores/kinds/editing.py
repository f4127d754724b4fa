"""Writing and changing plain text."""

from dataclasses import replace

from psos.app.bench.chores.household import FIRMS, PEOPLE, TEXTS, mentions, prose, save_text
from psos.app.bench.chores.job import Dice, Job, Result
from psos.app.bench.chores.marking import appended, edited

_LISTS = (
    (
        "shopping.txt",
        "my shopping list",
        ("oat milk", "rice", "lemons", "olive oil", "6 eggs", "crème fraîche"),
    ),
    ("Packing list.txt", "the packing list", ("passport", "rain jacket", "charger", "sun cream", "towel")),
    ("guests.md", "the guest list", PEOPLE),
    ("films to watch.TXT", "my list of films", ("Casablanca", "Amélie", "Rear Window", "Up", "Rashomon")),
)
_MISSPELLINGS = (
    ("We should receive the keys this week.", "receive", "recieve"),
    ("The bins are kept in a separate yard.", "separate", "seperate"),
    ("We will definitely need a bigger table.", "definitely", "definately"),
    ("The shop stays closed until the spring.", "until", "untill"),
    ("It is not necessary to bring anything.", "necessary", "neccessary"),
    ("The plumber is coming tomorrow morning.", "tomorrow", "tommorow"),
)


def write_note(dice: Dice) -> Job:
    person, number = dice.choice(PEOPLE), dice.randint(2, 11)
    text = dice.choice(
        [
            f"{person} arrives on Friday at {number}",
            f"The locker number is {dice.randint(100, 999)}",
            f"{person} owes me {number} euros",
            f"Back in {number} days, keys are with {person}",
        ]
    )
    out = dice.choice(["note.txt", "memo.md", "fridge.txt", "dont_forget.txt", "message.txt"])
    return Job({"text": text, "out": out}, {}, {out: appended(b"", text)})


def append_line(dice: Dice) -> Job:
    name, described, items = dice.choice(_LISTS)
    line, *listed = dice.sample(items, dice.randint(4, 5))
    content = save_text(dice, listed)
    slots = {"file": name, "described": described, "line": line}
    return Job(slots, {name: content}, {name: appended(content, line)})


def replace_word(dice: Dice) -> Job:
    (name, described), (other, _) = dice.sample(TEXTS, 2)
    old, new = dice.sample(dice.choice([PEOPLE, FIRMS]), 2)
    # The other file holds the word too, and must keep it.
    files = {path: prose(dice, *mentions(dice, old)) for path in (name, other)}
    slots = {"file": name, "described": described, "old": old, "new": new}
    return Job(slots, files, {name: edited(files[name], old, new)})


def replace_everywhere(dice: Dice) -> Job:
    spared, *names = [name for name, _ in dice.sample(TEXTS, dice.randint(3, 5))]
    old, new = dice.sample(dice.choice([PEOPLE, FIRMS]), 2)
    files = {name: prose(dice, *mentions(dice, old)) for name in names}
    changes = {name: edited(content, old, new) for name, content in files.items()}
    return Job({"old": old, "new": new}, {**files, spared: prose(dice)}, changes)


def fix_spelling(dice: Dice) -> Job:
    (name, described), (sentence, right, wrong) = dice.choice(TEXTS), dice.choice(_MISSPELLINGS)
    content = prose(dice, sentence.replace(right, wrong))
    slots = {"file": name, "described": described, "right": right}
    return Job(slots, {name: content}, {name: edited(content, wrong, right)})


def back_up_then_edit(dice: Dice) -> Job:
    job = replace_word(dice)
    name = str(job.slots["file"])
    copy = f"{dice.choice(['original', 'before_edit', 'backup'])}.{name.rpartition('.')[2].lower()}"
    changes = {**job.changes, copy: Result(job.files[name])}
    return replace(job, slots={**job.slots, "copy": copy}, changes=changes, steps=2)


def append_then_rename(dice: Dice) -> Job:
    job = append_line(dice)
    name = str(job.slots["file"])
    out = f"{dice.choice(['final', 'list-v2', 'for_saturday'])}.{name.rpartition('.')[2].lower()}"
    return replace(
        job, slots={**job.slots, "out": out}, changes={name: None, out: job.changes[name]}, steps=2
    )
