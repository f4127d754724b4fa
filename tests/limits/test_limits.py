import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.limits.cases import CASES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")

# Their inputs take seconds to make, so they are tried only where PSOS_ALL_LIMITS is set, as it is in CI.
COSTLY = {
    *("files_in_one_addition", "files_in_a_tasks_folder", "watched_folders"),
    *("documents_of_a_course", "anki_reviews"),
}
TRIED = [name for name in CASES if os.environ.get("PSOS_ALL_LIMITS") or name not in COSTLY]


@pytest.fixture(scope="module")
def refusals(request, tmp_path_factory):
    """Of the cases that were chosen, from one child process, as starting one costs more than most of them."""
    tests = [test for test in request.session.items if test.module is request.module]
    command = [sys.executable, "-m", "tests.limits.capped", tmp_path_factory.mktemp("limits")]
    child = subprocess.run(
        [*command, *(test.callspec.params["name"] for test in tests)],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring"},
        stdout=subprocess.PIPE,
    )
    return {name: said for name, _, said in map(json.loads, child.stdout.splitlines())}


@pytest.mark.parametrize("name", TRIED)
def test_a_limit_is_named_within_the_caps_on_memory_and_time(refusals, name):
    assert name in refusals, "the child was ended at this case, or at the first one that failed before it"
    assert re.search(CASES[name].refusal, refusals[name])
