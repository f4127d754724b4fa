from psos.app.ui.controls import Choice
from psos.app.ui.specialists.imaging.report_view import Figure
from psos.core.imaging import extra


def test_the_owner_installs_imaging_and_reads_the_report_of_a_study(owner, monkeypatch):
    installed = []
    monkeypatch.setattr(extra, "is_installed", lambda: bool(installed))
    monkeypatch.setattr(extra, "install", installed.append)
    page = owner.workspace.specialists.page
    owner.click("Specialists")
    page.turn_to(page.tabs["Imaging"])
    owner.click("Install")
    owner.click("Start")
    owner.sees("Choose the file to restore.")
    owner.wait(lambda: any(choice.accessibleName() == "Study" for choice in owner.visible(Choice)))
    next(choice for choice in owner.visible(Choice) if choice.accessibleName() == "Study").choose("simulate")
    owner.type("Sigma", "1,5")
    owner.click("Start")
    owner.sees("I simulated Gaussian blur of sigma 1.5 px")
    owner.wait(lambda: owner.visible(Figure))
