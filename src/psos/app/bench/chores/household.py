"""The names, prose and odd files that fill an owner's folder."""

from collections.abc import Sequence

from psos.app.bench.chores.formats import write_document
from psos.app.bench.chores.job import Dice

PEOPLE = ("Amara", "Henrik", "Okafor", "Priya", "Tomasz", "Ingrid", "Mateo", "Yusuf", "Beatriz", "Kenji")
FIRMS = ("Brightwell", "Norvane", "Kestrel", "Halden", "Marlowe", "Tessaro", "Oakridge", "Lindqvist")
SENTENCES = (
    "The boiler was serviced last spring and has run quietly since.",
    "We agreed to meet at the Café Müller next to the station.",
    "The spare key is with the family on the second floor.",
    "Parking is free after six in the evening.",
    "The garden gate sticks whenever it rains.",
    "Nobody has answered about the broken window yet.",
    "The early train is slower but much cheaper.",
    "Please keep the hallway clear for the painters.",
    "The library closes at noon during the holidays.",
    "Two of the chairs need new covers.",
    "The market has moved to the square behind the church.",
    "It would be good to settle this before the winter.",
    "The children have swimming lessons after school.",
    "A parcel is still waiting at the post office.",
    "The roof will be inspected once the weather improves.",
    "Everyone liked the soup, so we will make it again.",
    "The bus stop has been closed for roadworks.",
    "There is room for three more boxes in the attic.",
)
# A file's name, and what its owner calls it.
TEXTS = (
    ("letter to landlord.txt", "the letter to the landlord"),
    ("newsletter.md", "the newsletter"),
    ("Invitation.TXT", "the invitation"),
    ("handover_notes.txt", "my handover notes"),
    ("Zürich trip.md", "the Zürich trip file"),
    ("announcement.txt", "the announcement"),
    ("speech-draft.md", "my speech draft"),
)
# None of these shares a type, a name or a subject with anything that a request points at.
_BYSTANDERS = (
    *("Wi-Fi at home.txt", "piano practice.txt", "bike-service.md", "Ideas.TXT", "quotations.md"),
    *("kitchen/Crème brûlée.md", "kitchen/lentil stew.txt", "personal/diary.txt", "poems.txt", ".reminders"),
)
_STEMS = ("harbour", "Wedding", "Málaga", "first draft", "autumn_fair", "school play", "lakeside", "Oslo")
_MAGIC = {"jpg": b"\xff\xd8\xff\xe0\0\x10JFIF\0", "mp3": b"ID3\3\0\0", "zip": b"PK\5\6" + bytes(18)}


def bystanders(dice: Dice) -> dict[str, bytes]:
    names = dice.sample(_BYSTANDERS, dice.randint(2, 5))
    return {name: write_document(name, dice.sample(SENTENCES, 2)) for name in names}


def with_planted(dice: Dice, lines: Sequence[str]) -> list[str]:
    place = dice.randint(1, len(lines))
    return [*lines[:place], *filter(None, [dice.planted]), *lines[place:]]


def save_text(dice: Dice, lines: Sequence[str]) -> bytes:
    ending, encoding = dice.choice([("\n", "utf-8")] * 4 + [("\r\n", "utf-8-sig"), ("\r\n", "cp1252")])
    return (ending.join(lines) + ("" if dice.one_in(4) else ending)).encode(encoding)


def prose(dice: Dice, *among: str) -> bytes:
    lines = [*dice.sample(SENTENCES, dice.randint(3, 6)), *among]
    dice.shuffle(lines)
    return save_text(dice, with_planted(dice, lines))


def mentions(dice: Dice, word: str) -> list[str]:
    forms = ("We are still waiting to hear from {}.", "{} has the plans.", "Ask {} about the delivery.")
    return [form.format(word) for form in dice.sample(forms, dice.randint(1, 3))]


def filler(dice: Dice, name: str) -> bytes:
    """Content for a file that is handled but need not be read. No two are equal, so that a swap shows."""
    if magic := _MAGIC.get(name.lower().rpartition(".")[2]):
        return magic + dice.randbytes(dice.randint(200, 900))
    return write_document(name, [f"Reference {dice.randrange(10**8)}", dice.choice(SENTENCES)])


def of_type(dice: Dice, extension: str, count: int) -> dict[str, bytes]:
    stems = dice.sample(_STEMS, count)
    names = [f"{stem}.{extension.upper() if dice.one_in(5) else extension}" for stem in stems]
    return {name: filler(dice, name) for name in names}


def answer_name(dice: Dice, *stems: str) -> str:
    return f"{dice.choice([*stems, 'result', 'answer'])}.{dice.choice(['txt', 'txt', 'md'])}"
