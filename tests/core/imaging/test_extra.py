import re
import sys
import tomllib
from pathlib import Path

import pytest

from psos.core.imaging import extra
from psos.errors import Cancelled, PsosError
from psos.progress import Watch


@pytest.fixture
def pip(monkeypatch):
    """Stands a script in for pip, and gives the processes that were started."""
    started, popen = [], extra.subprocess.Popen
    monkeypatch.setattr(
        extra.subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1]
    )

    def pip(script):
        monkeypatch.setattr(extra, "pip_command", lambda: [sys.executable, "-S", "-u", "-c", script])
        return started

    return pip


def stopping_at(stage):
    watch = Watch(lambda progress: progress.stage == stage and watch.cancel())
    return watch


def test_the_app_installs_the_extra_that_the_project_declares():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    assert (
        set(extra.REQUIREMENTS)
        == set(extras["imaging"])
        <= set(extras["test"]) - set(project["dependencies"])
    )


def test_cancelling_ends_a_download(pip):
    started = pip("import time; print('Collecting scipy>=1'); time.sleep(600)")
    with pytest.raises(Cancelled):
        extra.install(stopping_at("Fetching scipy"))
    assert started[0].wait() != 0


def test_cancelling_leaves_no_library_half_unpacked(pip):
    started = pip(f"import time; print('{extra.UNPACKING}'); print('more'); time.sleep(0.3)")
    with pytest.raises(Cancelled):
        extra.install(stopping_at("Unpacking"))
    assert started[0].wait() == 0


def test_a_failure_is_told_in_pips_words(pip):
    pip("raise SystemExit('No matching distribution')")
    with pytest.raises(PsosError, match="No matching distribution"):
        extra.install(Watch())


def test_only_the_engine_and_its_benchmark_import_the_extra():
    root, importing = Path(extra.__file__).parents[2], re.compile(r"(?m)^(?:from|import) ([\w.]+)")
    light = {f"psos.core.imaging.{name}" for name in ("darkroom", "extra", "page", "protocol", "report")}
    for file in root.rglob("*.py"):
        module = ".".join(("psos", *file.relative_to(root).with_suffix("").parts))
        if module in light or not module.startswith(("psos.core.imaging.", "psos.app.bench.imaging.")):
            for name in set(importing.findall(file.read_text(encoding="utf-8"))) - light:
                assert not name.startswith(
                    (*extra.MODULES, "psos.core.imaging.", "psos.app.bench.imaging")
                ), module
