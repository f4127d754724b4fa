import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QFileDialog, QLineEdit

from psos.progress import Watch
from tests.conftest import PASSPHRASE


@pytest.fixture
def drive(tmp_path):
    (drive := tmp_path / "drive").mkdir()
    return drive


def choose(owner, path):
    owner.wait(lambda: owner.visible(QFileDialog))
    (dialog,) = owner.visible(QFileDialog)
    dialog.filesSelected.emit([str(path)])
    dialog.close()


def test_backups_are_set_up_replaced_after_shredding_and_everything_is_exported(owner, drive, tmp_path):
    owner.open_settings("Your data")
    owner.sees("If this computer died today")
    owner.click("Choose a folder")
    choose(owner, drive)
    owner.type("Current passphrase", "not the passphrase")
    owner.click("Start")
    owner.sees("That passphrase is wrong")
    owner.type("Current passphrase", PASSPHRASE)
    owner.click("Start")
    owner.sees("and verified")
    owner.click("Close")
    owner.sees(f"Backed up every day to {drive}")
    old = set(drive.glob("psos-*"))

    owner.click("Shred work")
    owner.sees("Any old backup still holds this domain")
    focused = owner.find(QLineEdit, "Type").window().focusWidget()
    owner.qtbot.keyClicks(focused, "work")
    owner.qtbot.keyClick(focused, Qt.Key.Key_Return)
    owner.sees("Replace old backups?")
    owner.click("Replace")
    owner.sees("replaced")
    owner.click("Close")
    assert (new := set(drive.glob("psos-*"))) and not new & old

    owner.click("Export everything")
    choose(owner, tmp_path)
    owner.sees("not encrypted: anyone")
    owner.type("Current passphrase", PASSPHRASE)
    owner.click("Export")
    owner.sees("Exported all records")
    assert list(tmp_path.glob("psos export */README.md"))
    result = owner.find(QAbstractButton, "Close").window()
    assert result.height() == result.heightForWidth(result.width())


def test_a_backup_is_tried_with_a_secret_that_can_be_shown(owner, made, drive):
    file = owner.window.host.backups.make(drive, Watch()).backup.path
    owner.open_settings("Your data")

    def try_with(secret):
        owner.type("Passphrase or recovery key", secret)
        owner.click("Open it")

    owner.pick("More", "Try opening a backup…")
    choose(owner, file)
    try_with("a wrong guess")
    owner.sees("is wrong")
    typed = owner.find(QLineEdit, "Passphrase or recovery key")
    assert typed.displayText() != "a wrong guess"
    typed.actions()[0].trigger()
    assert typed.displayText() == "a wrong guess"
    try_with(made[1])
    owner.sees("It opens, and is whole")
    owner.click("Close")

    file.write_bytes(file.read_bytes()[:-100])
    owner.pick("More", "Try opening a backup…")
    choose(owner, file)
    try_with(PASSPHRASE)
    owner.find(QAbstractButton, "Close")
    assert "is whole" not in owner.screen()


def test_the_first_run_restores_a_backup_by_its_recovery_key(host, made, add, open_window, drive, tmp_path):
    add("a.txt", "zebrafish")
    file = host.backups.make(drive, Watch()).backup.path
    host.close()
    host.places.home.rename(tmp_path / "the dead laptop")
    host.places.models.rename(tmp_path / "its models")

    owner = open_window()
    owner.click("Restore from a backup")
    choose(owner, file)
    owner.type("Passphrase or recovery key", "a wrong guess")
    owner.click("Restore")
    owner.sees("is wrong")
    owner.type("Passphrase or recovery key", made[1])
    owner.click("Restore")
    owner.type("New passphrase", "a newer passphrase")
    owner.type("The same once more", "a newer passphrase")
    owner.click("Restore")
    owner.sees("These models are not on this computer")
    (tmp_path / "its models").rename(host.places.models)
    owner.click("Fetch my models")
    owner.wait(lambda: owner.workspace.desk.overview.documents)
    owner.window.host.security.confirm("a newer passphrase")
    assert not owner.window.host.model_finder.absent()
