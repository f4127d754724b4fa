import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from environment import Environment
from steps import SetupError, StepKilled

EVERYTHING = ["create", "llama", "install"]


@pytest.fixture
def ready(checkout, installer):
    environment = Environment(checkout)
    environment.prepare()
    assert installer.take_steps() == EVERYTHING
    return environment


def test_a_later_start_does_nothing_and_says_nothing(ready, installer, capsys):
    capsys.readouterr()
    ready.prepare()
    assert installer.steps == []
    assert capsys.readouterr() == ("", "")


def test_a_changed_pyproject_is_installed_into_the_same_environment(ready, checkout, installer):
    with (checkout / "pyproject.toml").open("a") as pyproject:
        pyproject.write('version = "2"\n')
    ready.prepare()
    assert installer.steps == ["install"]


def test_an_extra_is_installed_once_and_kept(ready, checkout, installer):
    for extras in (["test"], [], ["test"]):
        ready.prepare(extras)
    assert installer.steps == ["install"]
    assert installer.requirement == f"{checkout}[test]"


def test_a_moved_checkout_gets_a_fresh_environment(ready, checkout, installer):
    (checkout / ".venv/stale").touch()
    moved = checkout.rename(checkout.with_name("moved"))
    Environment(moved).prepare()
    assert installer.steps == EVERYTHING
    assert not (moved / ".venv/stale").exists()


def test_an_environment_that_lost_its_python_is_made_again(ready, installer):
    ready.python.unlink()
    ready.prepare()
    assert installer.steps == EVERYTHING


def test_an_environment_made_by_hand_is_used_as_it_is(checkout, installer):
    environment = Environment(checkout)
    environment.python.parent.mkdir(parents=True)
    environment.python.touch()
    environment.prepare()
    assert installer.steps == ["llama", "install"]


@pytest.mark.parametrize("interruption", [KeyboardInterrupt, StepKilled])
def test_an_interrupted_install_is_redone_from_the_start(ready, installer, interruption):
    installer.during_install = Mock(side_effect=[interruption, None])
    with pytest.raises(interruption):
        ready.prepare(["test"])
    installer.take_steps()
    ready.prepare()
    assert installer.steps == EVERYTHING


def test_a_failed_download_leaves_a_working_environment_working(ready, installer):
    installer.during_install = Mock(side_effect=SetupError("offline"))
    with pytest.raises(SetupError, match="offline"):
        ready.prepare(["test"])
    installer.take_steps()
    ready.prepare()
    assert installer.steps == []


def test_a_gpu_build_stays_until_cmake_args_is_set_empty(ready, installer, monkeypatch):
    monkeypatch.setenv("CMAKE_ARGS", "-DGGML_VULKAN=on")
    ready.prepare()
    assert installer.take_steps() == ["llama", "install"]
    monkeypatch.delenv("CMAKE_ARGS")
    ready.prepare()
    assert installer.take_steps() == []
    monkeypatch.setenv("CMAKE_ARGS", "")
    ready.prepare()
    assert installer.take_steps() == ["llama", "install"]


def test_launchers_started_together_set_up_once(checkout, installer):
    installer.during_install = lambda: time.sleep(0.2)
    with ThreadPoolExecutor() as pool:
        list(pool.map(Environment.prepare, [Environment(checkout) for _ in range(3)]))
    assert installer.steps == EVERYTHING
