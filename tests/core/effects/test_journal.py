import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.core.effects import changes
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.journal import Journal
from psos.core.effects.workspace import Workspace
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.dossiers import digest_of
from tests.core.tasks.rigs import snapshot

FILES = ["a", "b", "d/a", "d/e/b"]
PATHS = st.sampled_from([*FILES, "d", "new", "n/ew"])
EDITS = (
    st.builds(Edit, st.just(Kind.WRITE), PATHS, data=st.sampled_from([b"", b"one", b"two"]))
    | st.builds(Edit, st.sampled_from([Kind.MOVE, Kind.COPY]), PATHS, PATHS)
    | st.builds(Edit, st.sampled_from([Kind.TRASH, Kind.MAKE_FOLDER]), PATHS)
)


def make(root, *edits):
    """Returns what undoes them."""
    workspace = Workspace(str(root))
    drafted = changes.draft(workspace, edits, Watch())
    copies = {digest_of(data): data for data in changes.contents(workspace, edits, drafted)}
    journal = Journal(workspace, copies.__getitem__, Watch())
    journal.require_fresh(drafted)
    journal.make(drafted)
    return lambda: journal.undo(drafted)


@given(st.lists(EDITS, min_size=1, max_size=5), st.lists(PATHS, max_size=2, unique=True))
def test_an_undo_restores_everything_or_else_keeps_each_later_edit(edits, edited_later):
    with tempfile.TemporaryDirectory() as name:
        root, undos, mine = Path(name).resolve(), [], set()
        for file in FILES:
            (root / file).parent.mkdir(0o750, exist_ok=True)
            (root / file).write_text(file)
        before = snapshot(root)
        for edit in edits:
            unchanged = snapshot(root)
            try:
                undos.append(make(root, edit))
            except PsosError:
                assert snapshot(root) == unchanged
        for path in (root / path for path in edited_later):
            if path.parent.is_dir() and not path.is_dir():
                path.write_bytes(data := f"the owner's {path}".encode())
                mine.add(data)
        left = [change for undo in reversed(undos) for change in undo()]
        assert mine <= {path.read_bytes() for path in root.rglob("*") if path.is_file()}
        assert mine or (left, snapshot(root)) == ([], before)


def test_permissions_that_the_owner_set_later_survive_an_undo(folder):
    undo = make(folder, Edit(Kind.WRITE, "a.txt", data=b"new"))
    (folder / "a.txt").chmod(0o600)
    undo()
    assert snapshot(folder)["a.txt"][:2] == (0o600, b"old words\n")


def test_a_rename_by_letter_case_works_but_never_replaces_a_twin(folder, write):
    make(folder, Edit(Kind.MOVE, "a.txt", "A.txt"))
    assert list(snapshot(folder)) == ["A.txt"]
    if not (folder / "a.txt").exists():
        write("a.txt", "twin")
        with pytest.raises(PsosError, match="already"):
            make(folder, Edit(Kind.MOVE, "a.txt", "A.txt"))


def test_a_folder_that_holds_a_link_is_not_deleted(folder, write):
    (write("box/b.txt", "x").parent / "link").symlink_to(folder / "a.txt")
    with pytest.raises(PsosError, match="could not be undone"):
        make(folder, Edit(Kind.TRASH, "box"))
