"""Sorting files into several folders."""

from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

from psos.app.bench.chores.chore import Files
from psos.app.bench.chores.formats import write_document
from psos.app.bench.chores.household import FIRMS, PEOPLE, filler, of_type, prose, with_planted
from psos.app.bench.chores.job import Dice, Job, Leeway, Result
from psos.app.bench.chores.kinds.filing import TYPES, moves

_PAPERS = {
    "Invoices": ("Invoice no. {number}", "From {firm} to {person}", "Amount due: {sum} euros in 30 days."),
    "Contracts": ("Rental contract", "Between {firm} and {person}", "Both parties agree to these terms."),
    "Recipes": ("Recipe: {person}'s apple cake", "Ingredients: {sum} g flour, apples", "Bake until golden."),
    "Manuals": ("{firm} kettle: user manual", "Model {number}", "Unplug the appliance before cleaning."),
    "Payslips": ("Payslip for {person}", "Employer: {firm}", "Net pay this week: {sum} euros."),
}


def _grouped(files: Files, labels: Mapping[str, str], suits: Callable[[str, str], bool]) -> Leeway:
    """Files share a folder exactly when they share a label, and the folder's name must suit the label."""

    def covers(path: str) -> bool:
        # A name without a dot is taken for a new folder. As a file, it fails `accepts`.
        name = PurePosixPath(path).name
        return name in labels or "." not in name

    def accepts(after: Files) -> bool:
        paths = {PurePosixPath(path): content for path, content in after.items()}
        if sorted((path.name, content) for path, content in paths.items()) != sorted(files.items()):
            return False
        pairs = {(labels[path.name], str(path.parent)) for path in paths}
        one_each = len(pairs) == len(set(labels.values())) == len({folder for _, folder in pairs})
        return one_each and all(folder != "." and suits(label, folder) for label, folder in pairs)

    return Leeway(covers, accepts, {f"{labels[name]}/{name}": content for name, content in files.items()})


def sort_by_type(dice: Dice) -> Job:
    files: dict[str, bytes] = {}
    for extension, _, _ in dice.sample(TYPES, 3):
        files |= of_type(dice, extension, dice.randint(2, 3))
    leeway = _grouped(files, {name: name[-3:].lower() for name in files}, lambda label, folder: True)
    # Any loose bystander would have to be sorted too.
    return Job({}, files | {"personal/diary.txt": prose(dice)}, {}, leeway=leeway, wants_bystanders=False)


def sort_by_year(dice: Dice) -> Job:
    forms = ("statement_{}-03.pdf", "Tax return {}.pdf", "{}-11-05 insurance.PDF", "reçu_{}.pdf")
    years = {
        form.format(year): str(year)
        for year in dice.sample(range(2018, 2026), dice.randint(2, 3))
        for form in dice.sample(forms, dice.randint(2, 3))
    }
    files = {name: filler(dice, name) for name in years}
    return Job({}, files, {}, leeway=_grouped(files, years, lambda year, folder: year in folder))


def sort_by_content(dice: Dice) -> Job:
    folders, stem = (
        dice.sample(list(_PAPERS), dice.randint(2, 3)),
        dice.choice(["scan_", "Document ", "file"]),
    )
    files: dict[str, bytes] = {}
    changes: dict[str, Result | None] = {}
    for index, number in enumerate(dice.sample(range(100, 999), dice.randint(4, 6))):
        folder, name = folders[index % len(folders)], f"{stem}{number}.pdf"
        facts = {"firm": dice.choice(FIRMS), "person": dice.choice(PEOPLE), "sum": dice.randint(200, 900)}
        lines = [line.format(number=dice.randint(1000, 9999), **facts) for line in _PAPERS[folder]]
        files[name] = write_document(name, with_planted(dice, lines) if index == 0 else lines)
        changes |= moves(files, [name], folder)
    return Job({"folders": f"{', '.join(folders[:-1])} and {folders[-1]}"}, files, changes)
