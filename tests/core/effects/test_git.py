import shutil
import subprocess

import pytest

from psos.core.effects import git, sandbox
from psos.core.effects.git import Verb, may_come_back
from psos.core.effects.sandbox_pipes import File
from psos.errors import PsosError
from psos.progress import Watch

pytestmark = pytest.mark.skipif(
    bool(sandbox.unavailable()) or not shutil.which("git"), reason="needs Git and a sandbox"
)
ANN = ("Ann O'Neil", "ann@example.org")


class Folder:
    """A real folder, which the sandbox gets a copy of and the owner's own Git looks at."""

    def __init__(self, path):
        self.path = path

    def write(self, *names, text="new"):
        for name in names:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_text(text)

    def git(self, *arguments):
        command = ["git", "-c", "user.name=Owner", "-c", "user.email=owner@example.org", *arguments]
        return subprocess.check_output(command, cwd=self.path, text=True).rstrip()

    def do(self, verb, text="", withheld=(), **options):
        files = [
            (name, File(file.read_bytes(), bool(file.stat().st_mode & 0o100)))
            for file in self.path.rglob("*")
            if file.is_file() and (name := str(file.relative_to(self.path))) not in withheld
        ]
        ran = sandbox.run(git.command(verb, text, withheld=withheld, **options), files, Watch())
        for name, file in ran.changed.items():
            assert name.startswith(".git/") and may_come_back(name, verb is Verb.INIT)
            self.write(name)
            (self.path / name).write_bytes(file.data) if file else (self.path / name).unlink()
        return ran


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "global"))
    (tmp_path / "folder").mkdir()
    return Folder(tmp_path / "folder")


@pytest.fixture
def repository(folder):
    folder.write("a", "b", ".env", "build/big [1]", "build/small", text="old")
    folder.git("init", "-qb", "main")
    folder.git("add", ".")
    folder.write(".git/info/exclude", text="build\n*.log")
    folder.git("commit", "-qm", "First")
    return folder


def test_a_new_repository_is_sound_though_only_files_come_back(folder):
    folder.write("a")
    assert "not a Git repository" in folder.do(Verb.STATUS).output
    assert folder.do(Verb.INIT).status == 0
    assert folder.git("status", "--short") == "?? a"
    assert "+new" in folder.do(Verb.DIFF).output
    assert folder.do(Verb.COMMIT, "Start", author=ANN, withheld=[".env"]).status == 0
    assert folder.git("log", "--all", "--format=%an %s") == "Ann O'Neil Start"
    assert folder.git("fsck", "--strict") == ""
    assert (folder.do(Verb.INIT).changed) == {}


def test_looking_changes_nothing_and_shows_no_withheld_file_as_deleted(repository):
    repository.write("a", "c")
    looks = [repository.do(verb, withheld=[".env", "build/big [1]"]) for verb in list(Verb)[:3]]
    status, log, diff = (ran.output for ran in looks)
    assert [(ran.status, ran.changed) for ran in looks] == [(0, {})] * 3
    assert status == "## main\n M a\n?? c\n"
    assert log.endswith("Owner: First\n")
    assert "+++ b/a" in diff and "+++ b/c" in diff and "deleted" not in diff


def test_a_commit_takes_everything_but_what_is_withheld_or_ignored(repository):
    repository.write("a", "c", "x.log", ".env", "build/small")
    repository.git("add", ".env")
    (repository.path / "b").unlink()
    assert repository.do(Verb.COMMIT, "Next", withheld=[".env", "build/big [1]"]).status == 0
    assert repository.git("show", "--format=", "--name-status") == "M\ta\nD\tb\nM\tbuild/small\nA\tc"
    assert repository.git("status", "--short") == "M  .env"


def test_a_commit_of_some_paths_takes_them_literally_and_no_others(repository):
    repository.write("a", "b", "*", "--all", "d/e")
    repository.git("add", "b")
    repository.do(Verb.COMMIT, "Some", paths=["*", "--all", "d"], withheld=[".env"])
    assert repository.git("show", "--format=", "--name-only").split() == ["*", "--all", "d/e"]


def test_a_message_stays_text_and_no_hook_or_signing_runs(repository):
    repository.write("a")
    repository.write(".git/hooks/post-commit", text="#!/bin/sh\n: >hooked")
    (repository.path / ".git/hooks/post-commit").chmod(0o755)
    repository.git("config", "commit.gpgSign", "true")
    repository.git("config", "user.name", "Local")
    message = "--amend $(touch x) `id` \"'\n\n# kept"
    repository.do(Verb.COMMIT, message, author=ANN)
    assert repository.git("log", "-1", "--format=%an %ae %B") == f"Local ann@example.org {message}"


def test_with_nothing_to_commit_nothing_changes(repository):
    ran = repository.do(Verb.COMMIT, "Empty", withheld=[".env"])
    assert (ran.status, ran.output, ran.changed) == (1, "There is nothing to commit.\n", {})


def test_a_branch_is_made_in_a_packed_repository_and_its_name_is_never_an_option(repository):
    repository.git("gc", "-q")
    assert repository.do(Verb.BRANCH, "--detach").status != 0
    assert (
        repository.do(Verb.BRANCH, "fix/a", withheld=[".env"]).output == "Switched to a new branch 'fix/a'\n"
    )
    assert repository.git("status", "--short", "--branch") == "## fix/a"


def test_a_commit_needs_a_message():
    with pytest.raises(PsosError, match="needs a message"):
        git.command(Verb.COMMIT, " ")


def test_the_owners_identity_comes_from_the_global_configuration(folder):
    assert git.owners_identity() is None
    folder.git("config", "--global", "user.name", ANN[0])
    folder.git("config", "--global", "user.email", ANN[1])
    assert git.owners_identity() == ANN


@pytest.mark.parametrize(
    "path",
    [
        *(".git", ".git/hooks/pre-commit", ".git/info/attributes", ".git/objects/info/alternates"),
        *(".git/commondir", ".git/refs/../hooks/a", ".GIT/config", "a/.git/config", ".git/modules/a/config"),
    ],
)
def test_what_could_steer_the_owners_git_never_comes_back(path):
    assert not may_come_back(path, new_repository=True)


def test_the_configuration_comes_back_only_for_a_new_repository():
    assert may_come_back(".git/config", True) and not may_come_back(".git/config", False)
    assert may_come_back(".gitignore", False)
