from contextlib import closing

import pytest

from psos.app.desktop import window_state
from psos.app.desktop.bell import Bell


def test_autostart_is_off_until_it_is_turned_on(psos, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    entry = tmp_path / "autostart" / "psos.desktop"
    assert psos("autostart", "--json").json == {"autostart": False, "entry": None}
    assert psos("autostart", "on", "--json").json == {"autostart": True, "entry": str(entry)}
    assert next(line for line in entry.read_text().splitlines() if line.startswith("Exec=")).endswith(" tray")
    entry.write_text(entry.read_text().replace("Terminal=false", "Hidden=true"))  # as a desktop turns it off
    assert not psos("autostart", "--json").json["autostart"]
    assert psos("autostart", "off").status == 0
    assert not entry.exists()


@pytest.mark.parametrize(
    ("typed", "key"),
    [("alt + control+k", "Ctrl+Alt+K"), ("super+space", "Meta+Space"), ("f9", "F9"), ("off", "")],
)
def test_a_key_is_read_as_people_write_it(psos, typed, key):
    psos("quick-key", typed)
    assert psos("quick-key", "--json").json == {"key": key, "held": False, "problem": ""}


@pytest.mark.parametrize("typed", ["K", "Shift+K", "Ctrl+", "Ctrl+Alt", "Hyper+K", "Ctrl+é", "F25", "Ctrl+C"])
def test_a_key_that_is_needed_for_typing_or_is_unknown_is_refused(psos, places, typed):
    assert psos("quick-key", typed).errors[0].startswith(("Choose a function key", "Other programs need"))
    assert window_state.read(places.home).key == "Ctrl+Alt+Space"


def test_a_key_that_the_window_cannot_have_leaves_the_old_one(psos, places):
    places.home.mkdir()
    with closing(
        Bell(places.home, lambda _: "It is taken." if window_state.read(places.home).key == "F9" else "")
    ):
        assert psos("quick-key", "F9").errors == ["It is taken."]
        assert psos("quick-key", "--json").json == {"key": "Ctrl+Alt+Space", "held": True, "problem": ""}


@pytest.mark.parametrize("content", [b"", b"[]", b'{"geometry": 3}', b"\xff"])
def test_a_damaged_state_file_gives_the_defaults(places, content):
    places.home.mkdir()
    (places.home / window_state.FILE).write_bytes(content)
    window_state.change(places.home, page="Library")
    assert window_state.read(places.home) == window_state.WindowState(page="Library")
