import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.limits.cases import CASES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")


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


@pytest.mark.parametrize("name", CASES)
def test_a_limit_is_named_within_the_caps_on_memory_and_time(refusals, name):
    assert name in refusals, "the child was ended at this case, or at the first one that failed before it"
    assert re.search(CASES[name].refusal, refusals[name])
