import sys
from pathlib import Path

import pytest

# The launcher's modules are siblings of a script, not a package.
sys.path.append(str(Path(__file__).resolve().parents[2] / "packaging"))


@pytest.fixture(autouse=True)
def away_from_the_owners_cache_and_the_network(monkeypatch, tmp_path):
    monkeypatch.setenv("PSOS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PSOS_PREBUILT_URL", "")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("CMAKE_ARGS", raising=False)


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "a checkout"
    folder.mkdir()
    (folder / "pyproject.toml").write_text('[project]\ndependencies = ["llama-cpp-python==9.9"]\n')
    return folder


@pytest.fixture
def installer(monkeypatch):
    """Stands in for venv and pip, and records what they were asked to do."""
    import environment

    installer = Installer()
    monkeypatch.setattr(environment, "run", installer.run)
    monkeypatch.setattr(environment.llama_wheel, "obtain", lambda recipe, python: Path(f"{recipe.key}.whl"))
    monkeypatch.setattr(environment.graphics, "cmake_args", str)
    monkeypatch.setattr(environment.system_packages, "missing_for_venv", list)
    return installer


class Installer:
    def __init__(self):
        self.steps = []
        self.requirement = None
        self.during_install = lambda: None

    def run(self, *command):
        import environment

        if "venv" in command:
            self.steps.append("create")
            python = environment.Environment(command[-1].parent).python
            python.parent.mkdir()
            python.touch()
        elif "--force-reinstall" in command:
            self.steps.append("llama")
        elif "--editable" in command:
            self.steps.append("install")
            self.requirement = command[-1]
            self.during_install()
            environment.Environment(Path(command[0]).parents[2]).program("psos").touch()

    def take_steps(self):
        steps, self.steps = self.steps, []
        return steps
