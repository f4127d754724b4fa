import pytest

from psos import resources
from psos.agents.specialists.imaging.settings import Settings
from psos.agents.specialists.imaging.wording import role_by_name, roles_in, said_in
from psos.agents.tasks.request import Request

SETTINGS = Settings.model_validate(resources.load("settings/imaging")["imaging"])


def said(words):
    request = Request.parse(words, ["scan7.npy", "my_sino.tif"])
    return said_in(request.text, request.values("file"), SETTINGS)


@pytest.mark.parametrize(
    ("words", "settings"),
    [
        ("compare methods for 30-angle tomography", "kind=tomography angles=30"),
        (
            "CT at 64x64, thirty-six views, noise 5%, seed 3",
            "kind=tomography size=64 angles=36 noise=0.05 seed=3",
        ),
        ("reconstruct my_sino.tif, from 0 to 360 degrees, by FBP", "kind=tomography arc=360 method=direct"),
        ("deblur scan7.npy, σ = 1,5 noise sigma 0.02", "kind=blur spread=gaussian width=1.5 noise=0.02"),
        ("undo a 15 px motion blur at 30 degrees", "kind=blur spread=motion width=15 direction=30"),
        ("a mask for 4x acceleration with 2% noise", "kind=sensing share=0.25 noise=0.02"),
        ("hyperspectral, 12 bands, noise-free", "kind=spectral bands=12 noise=0"),
    ],
)
def test_settings_are_read_from_plain_words(words, settings):
    assert said(words).settings == dict(pair.split("=") for pair in settings.split())
    assert not said(words).unused


def test_a_number_that_sets_nothing_is_noticed():
    assert said("deblur scan7.npy with 30 iterations").unused == ("30",)


def test_files_get_their_roles_from_the_words_beside_them():
    words = "deconvolve a.tif with the PSF in b.npy, with c.png as the reference, and save it as d.tif"
    request = Request.parse(words, ["a.tif", "b.npy", "c.png"])
    assert dict(roles_in(request, SETTINGS)) == {
        "a.tif": "",
        "b.npy": "optics",
        "c.png": "target",
        "d.tif": "into",
    }
    assert [role_by_name(name, SETTINGS) for name in ("phantom.npy", "phantom-blurred.npy")] == [
        "target",
        "file",
    ]


@pytest.mark.parametrize(
    "words", ["is this x-ray normal?", "what does my mri show?", "deblur it and look for a fracture"]
)
def test_a_request_for_a_clinical_reading_is_known(words):
    assert SETTINGS.clinical.search(words)


def test_no_labelled_request_is_taken_for_a_clinical_one():
    lines = [
        line for text in resources.load("requests/imaging").values() for line in text.lower().splitlines()
    ]
    assert not [line for line in lines if SETTINGS.clinical.search(line)]
