import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from multiprocessing.connection import Client

import pytest

from psos.app.desktop import bell, window_state
from psos.app.desktop.bell import Bell, Wish, ring, sole_window
from psos.errors import PsosError


@pytest.fixture
def heard(places):
    """What a window hears, which does all that it is asked."""
    wishes = []
    with (
        sole_window(places.home, Wish.OPEN),
        closing(Bell(places.home, lambda wish: wishes.append(wish) or "")),
    ):
        yield wishes


def test_a_second_start_reaches_the_first_without_a_vault_or_a_key(places, psos, heard):
    assert psos("quick", "--json").json == {"window": "running"}
    with sole_window(places.home, Wish.OPEN) as is_first:
        assert not is_first
    assert heard == [Wish.QUICK, Wish.OPEN]


def test_another_data_folder_has_a_window_of_its_own(tmp_path, heard):
    with sole_window(tmp_path / "other", Wish.OPEN) as is_first:
        assert is_first


@pytest.mark.parametrize("address", [b"", b"\xff\x00", b"gone/socket"])
def test_an_address_left_by_a_crash_does_not_block(places, address):
    places.home.mkdir()
    (places.home / bell.ADDRESS_FILE).write_bytes(address)
    with sole_window(places.home, Wish.OPEN) as is_first:
        assert is_first


def test_a_window_that_does_not_answer_is_not_joined_by_a_second(places, monkeypatch):
    monkeypatch.setattr(bell, "PATIENCE_SECONDS", 0)
    with (
        sole_window(places.home, Wish.OPEN),
        pytest.raises(PsosError, match="does not answer"),
        sole_window(places.home, Wish.OPEN),
    ):
        pass


@pytest.mark.parametrize("word", [b"unlock", b"\xff", b"open" * 100])
def test_the_bell_ignores_other_words(places, heard, word):
    with Client((places.home / bell.ADDRESS_FILE).read_text()) as connection:
        connection.send_bytes(word)
    assert ring(places.home, Wish.OPEN) == ""
    assert heard == [Wish.OPEN]


def test_quick_reaches_the_window_without_loading_anything_heavy(places, heard):
    program = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "
    run = subprocess.run(
        [sys.executable, "-c", program + "from psos.app.cli.main import main; main()", "quick"],
        env=os.environ | {"PSOS_HOME": str(places.home)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert heard == [Wish.QUICK]
    assert {"psos", "PySide6", "pydantic", "filelock"} & set(run.stdout.split()) == {"psos"}


@pytest.mark.parametrize("ending", ["psos quit", "SIGTERM"])
def test_the_real_program_ends_in_good_order(places, made, psos, ending):
    environment = os.environ | {"PSOS_HOME": str(places.home), "PSOS_MODELS": str(places.models)}
    environment.pop("DBUS_SESSION_BUS_ADDRESS", None)
    with subprocess.Popen([sys.executable, "-m", "psos"], env=environment) as window:
        try:
            while ring(places.home, Wish.OPEN) is None:
                assert window.poll() is None
                time.sleep(0.05)
            if ending == "SIGTERM":
                window.send_signal(signal.SIGTERM)
            else:
                assert psos("quit", "--json").json == {"quit": True}
            assert window.wait(30) == 0
        finally:
            window.kill()
    assert window_state.read(places.home).geometry
    assert not (places.home / bell.ADDRESS_FILE).exists()
    assert psos("quit", "--json").json == {"quit": False}
