"""Renaming, moving, copying and deleting."""

from collections.abc import Iterable
from dataclasses import replace

from psos.app.bench.chores.chore import Files
from psos.app.bench.chores.household import FIRMS, TEXTS, filler, of_type, prose
from psos.app.bench.chores.job import Dice, Job, Result

# An extension, what its owner calls such files, and folders for them.
TYPES = (
    ("pdf", "PDFs", ("Documents", "paperwork", "to-read")),
    ("jpg", "photos", ("Pictures", "album", "camera")),
    ("mp3", "audio files", ("Music", "recordings", "listen")),
    ("zip", "zip files", ("Downloads", "packed", "storage")),
)
_LITTER = (("tmp", "temporary files"), ("log", "log files"), ("bak", "bak files"))


def moves(files: Files, names: Iterable[str], folder: str) -> dict[str, Result | None]:
    return {path: to for n in names for path, to in ((n, None), (f"{folder}/{n}", Result(files[n])))}


def _one_file(dice: Dice, *stems: str) -> tuple[str, str, dict[str, object], dict[str, bytes]]:
    (name, described), (other, _) = dice.sample(TEXTS, 2)
    out = f"{dice.choice(stems)}.{name.rpartition('.')[2].lower()}"
    return (
        name,
        out,
        {"file": name, "described": described, "out": out},
        {n: prose(dice) for n in (name, other)},
    )


def rename(dice: Dice) -> Job:
    name, out, slots, files = _one_file(dice, "final", "sent_in_may", "version-2", "für_Zoë")
    return Job(slots, files, {name: None, out: Result(files[name])})


def copy_file(dice: Dice) -> Job:
    name, out, slots, files = _one_file(dice, "spare", "backup", "safe_copy", "template")
    return Job(slots, files, {out: Result(files[name])})


def rename_then_move(dice: Dice) -> Job:
    name, out, slots, files = _one_file(dice, "final", "approved", "version-2")
    folder = dice.choice(["Sent", "finished", "outbox"])
    files[f"{folder}/earlier.txt"] = prose(dice)
    return Job({**slots, "folder": folder}, files, {name: None, f"{folder}/{out}": Result(files[name])}, 2)


def make_folder_and_move(dice: Dice) -> Job:
    (extension, called, folders), (other, _, _) = dice.sample(TYPES, 2)
    chosen, folder = of_type(dice, extension, dice.randint(2, 5)), dice.choice(folders)
    slots = {"extension": extension, "called": called, "folder": folder}
    return Job(slots, chosen | of_type(dice, other, 2), moves(chosen, chosen, folder), steps=2)


def move_by_type(dice: Dice) -> Job:
    job = make_folder_and_move(dice)
    # A file in the folder makes the folder exist already.
    resident = f"{job.slots['folder']}/earlier.{job.slots['extension']}"
    return replace(job, files={**job.files, resident: filler(dice, resident)}, steps=1)


def back_up_by_type(dice: Dice) -> Job:
    job, folder = make_folder_and_move(dice), dice.choice(["backup", "Backups", "safe"])
    names = [name for name, result in job.changes.items() if result is None]
    files = {**job.files, f"{folder}/about.txt": prose(dice)}
    return Job({**job.slots, "folder": folder}, files, {f"{folder}/{n}": Result(files[n]) for n in names})


def move_by_name(dice: Dice) -> Job:
    word, other = dice.sample(["invoice", "payslip", "contract", "ticket"], 2)
    folder = dice.choice(["filed", "Accounts", "office"])
    names = [
        f"{word}{dice.choice('_- ')}{firm}.{dice.choice(['pdf', 'pdf', 'txt'])}"
        for firm in dice.sample(FIRMS, dice.randint(2, 4))
    ]
    others = [f"{other}_{firm}.pdf" for firm in dice.sample(FIRMS, 2)]
    files = {name: filler(dice, name) for name in [*names, *others, f"{folder}/about.txt"]}
    return Job({"word": word, "folder": folder}, files, moves(files, names, folder))


def delete_by_type(dice: Dice) -> Job:
    extension, called = dice.choice(_LITTER)
    litter = of_type(dice, extension, dice.randint(3, 5))
    files = litter | of_type(dice, "jpg", 1) | {f"{extension} settings.txt": prose(dice)}
    return Job({"extension": extension, "called": called}, files, dict.fromkeys(litter))


def delete_all_but_one(dice: Dice) -> Job:
    job = delete_by_type(dice)
    kept, *gone = job.changes
    return replace(job, slots={**job.slots, "kept": kept}, changes=dict.fromkeys(gone))


def delete_then_move(dice: Dice) -> Job:
    job, extension = make_folder_and_move(dice), dice.choice(_LITTER)[0]
    litter = of_type(dice, extension, dice.randint(2, 3))
    changes = {**job.changes, **dict.fromkeys(litter)}
    return Job({**job.slots, "litter": extension}, {**job.files, **litter}, changes, steps=3)
