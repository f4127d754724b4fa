import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from psos.agents.specialists.imaging.tools import TOOL_OF
from psos.app.tasks import Brief
from psos.core.imaging import extra
from psos.core.imaging.arrays import psnr
from psos.core.imaging.simulation import scene_of
from psos.core.tasks.task import State, Step
from psos.progress import Watch


def scene(seed):
    return scene_of((40, 40), np.random.default_rng(seed))


@pytest.fixture
def study(host, folder):
    def study(aim, words):
        task = host.tasks.open(
            words, Brief(str(folder), agent="imaging"), Step(tool=TOOL_OF[aim], words=words)
        )
        return host.tasks.resume(task.id, Watch())

    return study


@pytest.fixture
def photo(folder):
    Image.fromarray((ndimage.gaussian_filter(scene(0), 1.5) * 65535).astype(np.uint16)).save(
        folder / "photo.PNG"
    )
    return folder / "photo.PNG"


def test_a_photo_is_deblurred_into_a_new_file_that_can_be_undone(host, study, photo):
    task = study("restore", "deblur photo.png, sigma 1.5")
    result = photo.with_name("photo-deblurred.png")
    with Image.open(photo) as before, Image.open(result) as after:
        assert psnr(scene(0), np.asarray(after) / 65535) > psnr(scene(0), np.asarray(before) / 65535) + 3
    host.tasks.undo(task.id, Watch())
    assert photo.exists() and not result.exists()


def test_a_rerun_gives_the_same_figures_until_a_file_changes(host, study, photo):
    (report,) = host.imaging.reports(study("calibrate", "estimate the Gaussian blur of photo.png").id)

    def again():
        return host.tasks.resume(host.imaging.open_again(report.id).id, Watch()).summary

    assert "is the same as before" in again()
    np.save(photo.with_suffix(".npy"), scene(1))
    photo.with_suffix(".npy").replace(photo)
    assert "photo.PNG has changed" in again()
    host.tasks.delete(report.parent)
    assert report not in host.imaging.reports()


@pytest.mark.parametrize(
    ("simulate", "files", "least"),
    [
        ("tomography with 16 angles, shifted by 1.5", "scene-sinogram.npy", 18),
        ("40% k-space sampling", "scene-frequencies.npy", 25),
        ("a coded aperture with 3 bands", "scene-snapshot.npy with the mask scene-mask.npy", 18),
    ],
)
def test_a_simulated_measurement_is_recovered_from_its_files_alone(study, simulate, files, least):
    assert study("simulate", f"simulate {simulate}, size 32").state is State.DONE
    summary = study("restore", f"reconstruct {files} against scene.npy").summary
    assert float(summary.partition("PSNR is ")[2].split()[0]) > least


def test_a_target_and_its_measurement_may_be_named_in_either_order(study, photo):
    np.save(photo.with_name("b.npy"), scene(0))
    assert (
        "The model fits" in study("diagnose", "is a blur of sigma 1.5 right for b.npy and photo.png?").summary
    )
    assert (
        "It fits as Gaussian blur of sigma 1.5"
        in study("diagnose", "try sigma 1 on photo.png, b.npy").summary
    )


def test_what_is_left_unsaid_is_asked(host, study):
    task = study("design", "choose a sampling pattern, size 32, 1 scene, by the direct method")
    assert "Which instrument" in task.question.text
    assert "choose the" in host.tasks.reply(task.id, "CT with 10 views", Watch()).summary


def test_leaks_are_found_between_two_folders_and_a_bad_file_is_left_out(study, write, folder):
    write("Val/broken.png", "no picture")
    write("learn/notes.txt", "not looked at")
    np.save(folder / "learn/stack.npy", [scene(1), scene(2)])
    np.save(folder / "Val/a.npy", scene(2)[::-1])
    np.save(folder / "Val/b.npy", scene(3))
    task = study("leakage", "does val overlap with learn?")
    assert "1 of 2 test pictures" in task.summary and "1 file could not be read" in task.summary
    assert task.steps[0].outcome.grid.rows[0][:2] == ("Val/a.npy", "learn/stack.npy[1]")


def test_what_cannot_be_done_is_refused_and_leaves_no_report(host, study, photo):
    refusals = {
        "deblur photo.png and tell me if there is a tumour": "no clinical reading",
        "deblur ../secret.png": "outside the task's folder",
        "deblur missing.png": "There is no file missing.png",
        "deblur photo.png with sigma 900": "The width cannot be 900",
        "deblur photo.png and save it as photo.png": "would replace a file that it comes from",
        "deblur photo.png and save it as out.gif": "cannot be saved as out.gif",
        "reconstruct photo.png from 17 angles": "not a sinogram of 17 angles",
    }
    for words, why in refusals.items():
        assert why in (task := study("restore", words)).summary and task.state is State.BLOCKED
    assert not host.imaging.reports()


def test_a_clinical_question_is_declined_before_any_plan(do):
    assert "no clinical reading" in do("Does this scan show pneumonia?", agent="imaging").summary


def test_without_the_extra_a_tool_says_how_to_get_it_and_installing_is_audited(host, study, monkeypatch):
    monkeypatch.setattr(extra, "is_installed", lambda: False)
    monkeypatch.setattr(extra, "install", lambda watch: None)
    assert "psos imaging install" in study("check", "check the adjoints").summary
    seen = []
    monkeypatch.setattr(host.audit, "record", lambda *said, **facts: seen.append(said))
    host.imaging.install(Watch())
    assert ("owner", "install") in seen


def test_commands_run_a_study_and_export_its_report(host, psos, tmp_path):
    host.close()
    made = psos("imaging", "compare", "--share=0.3", "--size=32", "--scenes=1", "--json").json
    report = made["report"]
    assert made["status"] == "done" and [s["heading"] for s in report["sections"]] == ["Results", "Ablation"]
    assert psos("imaging", "export", report["id"], tmp_path / "r.html").status == 0
    assert "data:image/png;base64" in (tmp_path / "r.html").read_text(encoding="utf-8")
