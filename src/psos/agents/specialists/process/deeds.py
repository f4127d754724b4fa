"""What an act did, told afterwards."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from psos.agents.specialists.process.phrases import closing, excerpt, joined, plain, say
from psos.core.effects.changes import Change, Kind
from psos.core.process.account import Sentence
from psos.core.process.log import CARRIED_OUT, Entry
from psos.text.counting import counted

MOST_NAMED, MOST_SHOWN = 3, 14
PAST = {"Move": "moved", "Rename": "renamed", "Create": "created", "Change": "changed", "Delete": "deleted"}


def by_verb(changes: Sequence[Change]) -> dict[str, list[Change]]:
    """ "Make" and "Remove" are of folders."""
    groups = defaultdict(list)
    for change in changes:
        groups[str(change).split()[0]].append(change)
    return groups


def diff_of(act: Entry, change: Change) -> list[str]:
    """The lines that follow the change's own, up to the next change."""
    after = act.lines[act.lines.index(str(change)) + 1 :] if str(change) in act.lines else ()
    end = next((at for at, line in enumerate(after) if line[:1] not in "+- @"), len(after))
    return list(after[:end])


def done_by(act: Entry) -> Iterator[Sentence]:
    if act.state == "begun":
        yield say(f"It began this, and no record says that it finished: {closing(act.text)}", act)
    if act.state not in CARRIED_OUT:
        return
    shown = excerpt(act.lines, MOST_SHOWN)
    if act.changes:
        for verb, changes in by_verb(act.changes).items():
            yield _changed(act, verb, changes)
    elif act.label == "run":
        status = "" if act.count is None else f", where it ended with status {act.count}"
        yield say(
            f"It ran {'this' if shown else 'code'} in the sandbox{status}{_lead(shown)}", act, shown=shown
        )
    else:
        said = {"fetch": "It fetched a web page", "letter": "It sent a message", "note": "It kept a note"}
        if act.label in said:
            yield say(said[act.label] + _lead(shown), act, shown=shown)
        else:
            yield say(f"It carried this out: {closing(act.text)}", act)


def _lead(shown: Sequence[str]) -> str:
    return ":" if shown else "."


def _changed(act: Entry, verb: str, changes: Sequence[Change]) -> Sentence:
    first, paths = changes[0], [change.path for change in changes]
    if verb not in PAST:
        done = "made" if first.kind is Kind.MAKE_FOLDER else "cleared away"
        if len(paths) > MOST_NAMED:
            return say(f"It {done} {counted(len(paths), 'folder')}:", act, shown=excerpt(paths, MOST_SHOWN))
        return say(f"It {done} the folder{'s' * (len(paths) > 1)} {joined(paths)}.", act)
    if len(changes) > 1:
        lines = [line for change in changes[:MOST_SHOWN] for line in (str(change), *diff_of(act, change))]
        shown = excerpt([*lines, *map(str, changes[MOST_SHOWN:])], MOST_SHOWN)
        return say(f"It {PAST[verb]} {counted(len(changes), 'file')}:", act, shown=shown)
    shown = excerpt([line for line in diff_of(act, first) if not line.startswith("@@")], MOST_SHOWN)
    to = f" to {plain(first.to)}" if first.to else ""
    return say(f"It {PAST[verb]} {plain(first.path)}{to}{_lead(shown)}", act, shown=shown)
