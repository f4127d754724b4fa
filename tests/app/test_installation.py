import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest

from psos.app import doctor
from psos.app.desktop import entries

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="desktop entries and these shells are Linux's"
)


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"there is no {program} here")


@pytest.fixture
def launcher(tmp_path, monkeypatch):
    """Lies in a folder with every character that an entry must quote, and reports how it was started."""
    script = tmp_path / 'Zoë\'s "apps" $HOME `id` 100%f \\ (a;b) #~\tx' / "launch.py"
    script.parent.mkdir()
    script.write_text("import json, os, sys; print(json.dumps([sys.argv, os.environ.get('PSOS_HOME')]))")
    monkeypatch.setenv("PSOS_LAUNCHER", shlex.join([sys.executable, str(script)]))
    return script


def test_the_entry_and_its_icon_are_added_shown_and_removed(psos):
    assert psos("menu", "show", "--json").json == {"entry": None}
    icon, entry = psos("menu", "add", "--json").json["written"]
    assert (icon.rpartition("/icons/")[2], psos("menu", "show", "--json").json) == (
        "hicolor/scalable/apps/psos.svg",
        {"entry": entry},
    )
    assert psos("menu", "remove", "--json").json == {"removed": [entry, icon]}
    assert psos("menu", "remove", "--json").json == {"removed": []}


@needs("desktop-file-validate")
def test_the_entry_is_valid_whatever_its_paths(psos, launcher):
    psos("menu", "add")
    assert subprocess.check_output(["desktop-file-validate", entries.menu_entry()]) == b""


@needs("gio")
def test_a_desktop_starts_this_installation_on_this_vault(places, launcher, monkeypatch, tmp_path):
    monkeypatch.setenv("PSOS_HOME", str(places.home))
    (entry := tmp_path / "a.desktop").write_text(entries.text(places, "tray"))
    started = subprocess.check_output(["gio", "launch", entry], env={"PATH": os.environ["PATH"]})
    assert json.loads(started) == [[str(launcher), "tray"], str(places.home)]


def test_without_a_launcher_it_starts_even_beside_a_file_of_its_name(tmp_path):
    (tmp_path / "psos.py").write_text("raise SystemExit(1)")
    version = subprocess.check_output([*entries.launch_command(), "--version"], cwd=tmp_path)
    assert version.startswith(b"psos ")


def test_a_program_that_no_entry_can_name_is_refused(psos, monkeypatch):
    monkeypatch.setenv("PSOS_LAUNCHER", "/opt/a=b/psos")
    assert "Move /opt/a=b/psos" in psos("menu", "add").errors[0]
    assert not entries.is_installed()


TYPED = {
    "mod\tli\t--js\t": "model list --json",
    "completion z\t": "completion zsh",
    "add --domain work lea\t": "add --domain work lease 2024.pdf",
    "library save lea\tlea\t": "library save lease 2024.pdf lease 2024.pdf",
}


@pytest.mark.parametrize(
    ("shell", "setup"),
    [
        (["bash", "--norc"], "source _psos"),
        pytest.param(["zsh", "-f"], "fpath+=$PWD; autoload compinit; compinit -uD", marks=needs("zsh")),
    ],
    ids=["bash", "zsh"],
)
def test_tab_completes_commands_options_choices_and_files(psos, tmp_path, shell, setup):
    (tmp_path / "_psos").write_text(psos("completion", shell[0]).output[0])
    (tmp_path / "lease 2024.pdf").touch()
    lines = [setup, 'psos() { echo "$*" >> completed; }', *(f"psos {typed}" for typed in TYPED), "exit", ""]
    keyboard, terminal = os.openpty()
    os.write(keyboard, "\n".join(lines).encode())
    variables = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "TERM": "vt100"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    subprocess.run([*shell, "-i"], **streams, cwd=tmp_path, env=variables, timeout=60, start_new_session=True)
    os.close(keyboard), os.close(terminal)
    assert (tmp_path / "completed").read_text().splitlines() == list(TYPED.values())


@pytest.mark.parametrize(
    ("program", "status", "told"),
    [
        ("printf 'Languages:\\ndeu\\neng\\nosd'", 0, "ocr languages: deu, eng\n"),
        ("", 0, "install tesseract-ocr"),
        ("exit 1", 1, "problems: The OCR program Tesseract failed"),
    ],
    ids=["installed", "absent", "broken"],
)
def test_the_doctor_says_whether_scans_can_be_read(psos, tmp_path, monkeypatch, program, status, told):
    monkeypatch.setattr(doctor, "PROBE", "print('False AVX2')")
    monkeypatch.setenv("PATH", str(tmp_path))
    if program:
        (tmp_path / "tesseract").write_text(f"#!/bin/sh\n{program}\n")
        (tmp_path / "tesseract").chmod(0o755)
    run = psos("doctor")
    assert (run.status, told in run.output[0]) == (status, True)
