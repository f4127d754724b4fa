"""Looks for test pictures that the training set holds too."""

from psos.core.imaging import figures
from psos.core.imaging.likeness import ALIKE, MOST_CROP_PAIRS, Print, leaks
from psos.core.imaging.pictures import Picture
from psos.core.imaging.studies.notebook import Notebook, Verdict
from psos.errors import PsosError
from psos.text.counting import counted

MOST_PICTURES = 5000  # in each set
SHOWN = 5


def leakage(book: Notebook) -> Verdict:
    protocol, unread = book.protocol, list[str]()
    paths = [book.files_in(protocol.train), book.files_in(protocol.test)]
    if paths[0] and paths[0] == paths[1]:
        raise PsosError("The training set and the test set are the same files. Name two different sets.")
    few, many = sorted(paths, key=len)
    many[:] = sorted({*many} - {*few})  # one folder may lie inside the other
    train, test = (
        _prints(book, protocol.train, paths[0], unread),
        _prints(book, protocol.test, paths[1], unread),
    )
    found = leaks(train, test, book.watch)
    has_crops = len(train) * len(test) <= MOST_CROP_PAIRS
    if not has_crops:
        book.assumed.append(f"Crops were not sought, as there are over {MOST_CROP_PAIRS:,} pairs.")
    book.note(
        "Matches",
        "Sought: the same pixels; copies that were resized, recompressed or brightened; flips and quarter "
        f"turns{'; and crops that keep half of each side or more' * has_crops}. Likeness is the correlation "
        f"of fine detail, and counts from {ALIKE}. Other views of the same subject are not found.",
        ("Test picture", "Training picture", "How", "Likeness") * bool(found),
        [(leak.test.name, leak.train.name, leak.how, f"{leak.likeness:.3f}") for leak in found],
    )
    for leak in sorted(found, key=lambda leak: leak.likeness)[:SHOWN]:
        pair = figures.strip({"Test": leak.test.small, "Training": leak.train.small})
        book.note(f"{leak.test.name} and {leak.train.name}", f"{leak.how.capitalize()}.", figure=pair)
    if unread:
        book.note("Left out", "", ("Why",), [(why,) for why in unread])
    sets = f"{counted(len(test), 'test picture')}", f"the {len(train):,} in {protocol.train}"
    summary = (
        f"Leakage: {len(found):,} of {sets[0]} can be found among {sets[1]}. Take them out before you test."
        if found
        else f"I found none of {sets[0]} among {sets[1]}."
    )
    gaps = f" {counted(len(unread), 'file')} could not be read." * bool(unread)
    return f"Leakage between {protocol.train} and {protocol.test}", summary + gaps


def _prints(book: Notebook, name: str, paths: list[str], unread: list[str]) -> list[Print]:
    prints: list[Print] = []
    for done, path in enumerate(paths):
        book.watch.report("Reading pictures", done, len(paths))
        try:
            frames = Picture.of(path, book.array(path)).values
        except PsosError as error:
            if path not in book.inputs:  # it was refused or stopped, which says nothing about the file
                raise
            unread.append(str(error))
            continue
        if max(len(paths), len(prints) + len(frames)) > MOST_PICTURES:
            raise PsosError(f"{name} holds more than the limit of {MOST_PICTURES:,} pictures. Split it up.")
        for at, frame in enumerate(frames):
            book.watch.check()
            prints.append(Print.of(f"{path}[{at}]" if len(frames) > 1 else path, frame))
    if not prints:
        raise PsosError(f"{name} holds no picture that I can read. {' '.join(unread[-1:])}".strip())
    return prints
