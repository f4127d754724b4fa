"""Compares where the owner's files now are with where a step would have put them."""

from collections import defaultdict
from collections.abc import Iterator
from posixpath import basename, dirname

from psos.agents.tasks.practice.assessment import Assessment
from psos.agents.tasks.practice.case import Case
from psos.core.effects.changes import Change, Kind


def filed(case: Case) -> Assessment:
    """Names that the tool chose, and the owner did not, may be any."""
    moves = [change for change in case.key.changes if change.kind is Kind.MOVE]
    places = _places(case, moves)
    found = {move: place for move, place in places.items() if place}
    differences = [*_left(case, places), *_astray(case)]
    elsewhere = [move for move, place in found.items() if not _is_at(move, place)]
    if case.key.tool != "sort":
        differences += (f"{move.path} is now {found[move]}, which is not right." for move in elsewhere)
    elif not differences and elsewhere:
        return _grouped(case, found, elsewhere)
    return Assessment.of(differences, list(found.values()))


def _places(case: Case, moves: list[Change]) -> dict[Change, str]:
    """Where each file's bytes now are, or "" if nowhere new. Of twins, the one with its name is taken."""
    now, files = case.since.now, case.door.files
    sizes = {seen.size for move in moves if (seen := case.key.files.get(move.path))}
    arrivals = defaultdict[tuple[int, str], list[str]](list)
    for path in (path for path in case.since.written if now[path].size in sizes):
        arrivals[now[path].size, case.door.digest(path, now[path])].append(path)

    def place_of(move: Change) -> str:
        if not (before := case.key.files.get(move.path)):  # a folder
            return move.to if files.find(move.to) and not files.find(move.path) else ""
        twins = [path for path in arrivals[before.size, before.digest] if path != move.path]
        namesakes = [path for path in twins if basename(path) == basename(move.to)]
        return move.to if move.to in twins else next(iter(namesakes or twins), "")

    return {move: place_of(move) for move in moves}


def _is_at(move: Change, place: str) -> bool:
    """A folder's name may be in either case."""
    return (dirname(place).casefold(), basename(place)) == (dirname(move.to).casefold(), basename(move.to))


def _left(case: Case, places: dict[Change, str]) -> Iterator[str]:
    files, refilled = case.door.files, {change.to for change in case.key.changes}
    for change in case.key.changes:
        if change.kind is Kind.MOVE:
            is_there = change.path in case.since.now and change.path not in refilled
            if not places[change]:
                yield f"{change.path} is {'still as it was' if is_there else 'not where it belongs'}."
            elif is_there:
                yield f"{change.path} was copied, and is still in its old place too."
        elif change.kind in (Kind.TRASH, Kind.REMOVE_FOLDER) and files.find(change.path):
            yield f"{change.path} is still there."
    if case.key.tool == "folder":
        made = {folder.path.casefold() for folder in case.job.folders}
        yield from (
            f"There is no folder {c.path}." for c in case.key.changes if c.path.casefold() not in made
        )


def _astray(case: Case) -> Iterator[str]:
    leaving = {c.path for c in case.key.changes if c.kind in (Kind.MOVE, Kind.TRASH)}
    for path in case.since.gone:
        if path not in leaving and not any(path.startswith(f"{folder}/") for folder in leaving):
            yield f"{path} should have stayed where it was."


def _grouped(case: Case, places: dict[Change, str], elsewhere: list[Change]) -> Assessment:
    wanted, made = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for move, place in places.items():
        wanted[dirname(move.to)].add(move.path)
        made[dirname(place)].add(move.path)
    names = [basename(folder) for folder in wanted]
    are_owners = all(map(case.door.docket.owner_said, names))
    if not are_owners and set(map(frozenset, wanted.values())) == set(map(frozenset, made.values())):
        return Assessment(True, paths=tuple(places.values()))
    # A year or a first letter leaves no room for opinion. What is of one kind, or on one subject, does.
    if all(len(name) == 1 or name.replace("-", "").isdigit() for name in names) or len(made) == 1:
        strays = [m for m in elsewhere if made[dirname(places[m])] not in wanted.values()]
        return Assessment.of([f"{places[move]} is not grouped rightly." for move in strays or elsewhere])
    said = "You grouped the files in another way than I would have, which may be as good."
    return Assessment(None, (said,), paths=tuple(places.values()))
