import os
import sys
from pathlib import Path

import pytest

from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from psos.vault.library.content import Unreadable
from psos.vault.library.folders import find, load
from psos.vault.library.readers import limits

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and FIFOs")


def make(root, *names):
    paths = [root / name for name in names]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("text")
    return paths


def reasons(problems):
    return {Path(problem.path).name: problem.reason for problem in problems}


def test_documents_come_once_in_a_stable_order_with_absolute_paths(tmp_path, monkeypatch):
    paths = make(tmp_path, "a.txt", "B b/Café.PDF", "B b/家賃.md", "c.CSV")
    monkeypatch.chdir(tmp_path)
    found = find([Path(), Path("B b"), Path("a.txt")], Watch())
    assert (found.files, found.failed, found.skipped) == (paths, [], [])


def test_what_is_no_document_is_skipped_and_what_cannot_be_read_yet_fails(tmp_path):
    make(tmp_path, "~$lease.docx", ".git/a.txt", "song.mp3", "old.doc")
    found = find([tmp_path], Watch())
    skipped = reasons(found.skipped)
    for name, cause in {
        "~$lease.docx": "lock",
        ".git": "hidden",
        "song.mp3": "not a doc",
    }.items():
        assert cause in skipped.pop(name)
    assert (found.files, skipped) == ([], {})
    assert "Save it as .docx" in reasons(found.failed)["old.doc"]


def test_a_file_named_directly_is_always_tried_and_a_missing_one_fails(tmp_path):
    paths = make(tmp_path, ".hidden", "old.doc")
    found = find([*paths, tmp_path / "gone.txt"], Watch())
    assert found.files == paths
    assert "no such file" in reasons(found.failed)["gone.txt"]


@posix
def test_links_neither_loop_nor_escape(tmp_path):
    inside, outside = make(tmp_path, "in/a.txt", "out/secret.txt")
    for name, target in {
        "up": inside.parent,
        "self": "self",
        "out": outside.parent,
        "b.txt": outside,
    }.items():
        (inside.parent / name).symlink_to(target)
    found = find([inside.parent], Watch())
    skipped = reasons(found.skipped)
    assert found.files == [inside]
    assert all("loop" in skipped[name] for name in ("up", "self"))
    assert all("out of the folder" in skipped[name] for name in ("out", "b.txt"))


def test_what_may_not_be_read_is_named_and_the_rest_goes_on(tmp_path, monkeypatch):
    _, readable = make(tmp_path, "locked/a.txt", "z.txt")
    entries = Path.iterdir

    def deny(*arguments):  # permission bits would not stop an administrator
        raise PermissionError

    monkeypatch.setattr(Path, "iterdir", lambda path: deny() if path.name == "locked" else entries(path))
    found = find([tmp_path], Watch())
    assert found.files == [readable]
    assert "denied" in reasons(found.skipped)["locked"]
    with monkeypatch.context() as patch, pytest.raises(Unreadable, match="denied"):
        patch.setattr(os, "open", deny)
        load(readable)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_unicode_is_named(tmp_path):
    make(tmp_path, os.fsdecode(b"caf\xe9.txt"))
    assert "Rename it" in reasons(find([tmp_path], Watch()).failed)["caf\\xe9.txt"]


@posix
def test_a_fifo_blocks_nothing(tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    assert find([tmp_path], Watch()).files == []
    with pytest.raises(Unreadable, match="not an ordinary file"):
        load(tmp_path / "pipe.txt")


def test_a_file_is_loaded_unless_it_is_too_large(tmp_path):
    [path] = make(tmp_path, "a.txt")
    assert load(path) == b"text"
    os.truncate(path, limits.MAX_FILE_BYTES + 1)
    with pytest.raises(Unreadable, match="256 MiB"):
        load(path)


def test_too_many_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 2)
    make(tmp_path, "a.txt", "b.txt", "c.txt")
    with pytest.raises(PsosError, match="limit of 2 files"):
        find([tmp_path], Watch())


def test_the_search_can_be_cancelled(tmp_path):
    watch = Watch()
    watch.cancel()
    with pytest.raises(Cancelled):
        find([tmp_path], watch)
