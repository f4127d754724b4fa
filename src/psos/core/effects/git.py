"""Git commands for the sandbox, and what may come back from a repository that was in it."""

import re
import subprocess
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path

from psos.errors import PsosError

NOBODY = ("Personal Singularity", "psos@localhost")


class Verb(StrEnum):
    STATUS = "status"
    LOG = "log"
    DIFF = "diff"
    COMMIT = "commit"
    BRANCH = "branch"
    INIT = "init"


# The scripts are fixed, and all else reaches them as arguments. The author goes into the sandbox's own global
# configuration, which the repository's overrides. A copy of files lacks the empty folders that Git needs.
_START = """set -e
git config --global user.name "$1"
git config --global user.email "$2"
text=$3
shift 3
git() {
    command git --no-pager -c core.hooksPath=/dev/null -c core.fsmonitor=false -c commit.gpgSign=false \
        -c log.showSignature=false -c gc.auto=0 -c maintenance.auto=false -c color.ui=false \
        -c core.quotePath=false -c core.splitIndex=false -c core.untrackedCache=false "$@"
}
if [ -f .git/HEAD ]; then mkdir -p .git/objects .git/refs; fi
"""
_IN_REPOSITORY = """[ -f .git/HEAD ] || { echo 'This folder is not a Git repository.'; exit 128; }
"""
# Even a look makes Git rewrite its index, which would then come back as a change.
_ONLY_LOOK = """if [ -f .git/index ]; then cp .git/index /tmp/index; fi
mkdir /tmp/objects
export GIT_INDEX_FILE=/tmp/index GIT_OBJECT_DIRECTORY=/tmp/objects
export GIT_ALTERNATE_OBJECT_DIRECTORIES="$PWD/.git/objects"
"""
# `git add` fails if a path that it is told to leave out lies in an ignored folder.
_STAGE = """git ls-files -z --modified --others --exclude-standard -- "$@" > /tmp/paths
git $strictly update-index --add --remove --replace -z --stdin < /tmp/paths
"""
_SCRIPTS = {
    Verb.STATUS: _IN_REPOSITORY + _ONLY_LOOK + 'git status --short --branch -- "$@"',
    Verb.LOG: _IN_REPOSITORY + "git log -n 30 --date=short --format='%h %ad %an: %s' -- \"$@\"",
    Verb.DIFF: _IN_REPOSITORY + _ONLY_LOOK + _STAGE + 'git diff --cached --no-ext-diff --no-textconv -- "$@"',
    # Git LFS is set up in the owner's home. Without it, its files would be committed whole.
    Verb.COMMIT: _IN_REPOSITORY
    + "strictly='-c filter.lfs.required=true'\n"
    + _STAGE
    + """if git diff --cached --quiet -- "$@"; then echo 'There is nothing to commit.'; exit 1; fi
git commit --cleanup=whitespace --message="$text" -- "$@"
""",
    Verb.BRANCH: _IN_REPOSITORY + 'git switch --create="$text"',
    # Only files come back, and without objects/ and refs/ it is no repository. This puts a file in each.
    Verb.INIT: """if [ -e .git ]; then echo 'This folder is already a Git repository.'; exit 1; fi
git init --quiet --template= --initial-branch=main
git update-ref refs/psos/empty "$(git hash-object -w -t tree /dev/null)"
echo 'Made a Git repository, on the branch main.'
""",
}
# History and its bookkeeping. Nothing here can make the owner's Git run a program, or look elsewhere.
_HISTORY = re.compile(
    r"objects/[0-9a-f]{2}/[0-9a-f]+|objects/pack/pack-[0-9a-f]+\.(pack|idx|rev)|(refs(?!/replace/)|logs)/.+"
    r"|reftable/[^/]+|index|packed-refs|(ORIG_|MERGE_|CHERRY_PICK_|REVERT_)?HEAD"
    r"|COMMIT_EDITMSG|MERGE_MSG|MERGE_MODE|SQUASH_MSG"
)


def command(
    verb: Verb,
    text: str = "",
    paths: Sequence[str] = (),
    author: tuple[str, str] | None = None,
    withheld: Sequence[str] = (),
) -> tuple[str, ...]:
    """`withheld` names the files and folders that exist but are not in the copy. Git leaves them alone."""
    if not text.strip() and verb in (Verb.COMMIT, Verb.BRANCH):
        raise PsosError("A commit needs a message." if verb is Verb.COMMIT else "A branch needs a name.")
    chosen = [f":(literal){path}" for path in paths]
    # The log shows no contents, and would skip commits if it were limited to paths.
    if verb is not Verb.LOG:
        chosen = [*(chosen or ["."]), *(f":(exclude,literal){path}" for path in withheld)]
    return ("sh", "-c", _START + _SCRIPTS[verb], "git", *(author or NOBODY), text, *chosen)


def owners_identity() -> tuple[str, str] | None:
    """The name and mail address in the owner's global Git configuration, if it has both."""
    name, email = _setting("user.name"), _setting("user.email")
    return (name, email) if name and email else None


def may_come_back(path: str, new_repository: bool) -> bool:
    """`path` is relative to the working folder, as `.git/HEAD` is. One that is not Git's may come back."""
    parts = path.split("/")
    if not any(part.lower() == ".git" for part in parts):
        return True
    if parts[0] != ".git" or not {"", ".", ".."}.isdisjoint(parts):
        return False
    inner = "/".join(parts[1:])
    return bool(_HISTORY.fullmatch(inner)) or (new_repository and inner == "config")


def _setting(name: str) -> str:
    try:
        return subprocess.run(
            ["git", "config", "--global", "--includes", "--get", name],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=Path.home().anchor,
            encoding="utf-8",
            errors="replace",
            timeout=5,
            check=False,
        ).stdout.strip()
    except (OSError, subprocess.TimeoutExpired):
        return ""
