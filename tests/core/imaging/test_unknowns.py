import io

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage, signal

from psos.core.imaging import restoration, sinograms
from psos.core.imaging.arrays import psnr
from psos.core.imaging.blind import blur_in
from psos.core.imaging.formats import decoded
from psos.core.imaging.likeness import Print, leaks
from psos.core.imaging.operators.blur import kernel_of
from psos.core.imaging.operators.tomography import Tomography
from psos.core.imaging.protocol import Instrument
from psos.core.imaging.simulation import in_a_disc, scene_of
from psos.progress import Watch


def scene(seed, side=64):
    return scene_of((side, side), np.random.default_rng(seed)).astype(np.float32)


def test_a_blurs_width_is_estimated_from_the_picture_alone():
    blurred = ndimage.gaussian_filter(scene(1, 160), 2.2) + np.random.default_rng(0).normal(
        0, 0.004, (160, 160)
    )
    assert blur_in(blurred, Instrument(), ["spread"], Watch()).width == pytest.approx(2.2, rel=0.15)


def test_a_jpeg_is_not_made_worse():
    truth, file = scene(1), io.BytesIO()
    Image.fromarray((ndimage.gaussian_filter(truth, 1.2) * 255).round().astype(np.uint8)).save(file, "JPEG")
    seen = decoded("a.jpg", file.getvalue()).astype(np.float32) / 255
    (found,) = restoration.deblurred(kernel_of(Instrument(width=1.2)), seen, seen[0], "", 0, Watch()).scenes
    assert psnr(truth, found) > psnr(truth, seen[0]) + 1


def test_tiles_leave_no_seams(monkeypatch):
    truth, kernel = scene(2, 54), kernel_of(Instrument(spread="disc", width=2.5))
    seen = signal.fftconvolve(truth, kernel, "valid").astype(np.float32)
    monkeypatch.setattr(restoration, "TILE", 24)
    (found,) = restoration.deblurred(kernel, seen[None], seen, "tv", 0, Watch()).scenes
    assert psnr(truth[3:-3, 3:-3], found) > psnr(truth[3:-3, 3:-3], seen) + 5


@pytest.mark.parametrize(("arc", "is_closed"), [(180, False), (180, True), (360, False), (360, True)])
def test_a_sinogram_tells_its_arc_and_its_axis(arc, is_closed):
    degrees = np.linspace(0, arc, 24, endpoint=is_closed)
    sinogram = Tomography(48, degrees, 1.5, Watch()).measure(in_a_disc(scene(3, 96)))
    assert sinograms.is_one(sinogram.T) and not sinograms.is_one(scene(3))
    assert sinograms.arc_of(sinogram) == (arc, is_closed)
    assert sinograms.orbit(sinogram, degrees)[0] == pytest.approx(1.5, abs=0.05)


def test_copies_flips_and_crops_leak_and_other_pictures_do_not():
    train = [scene(seed) for seed in range(6)]
    test = {
        "the same pixels": train[0],
        "a near copy": ndimage.zoom(train[1], 0.75) * 200 + 9,
        "a near copy, flipped": train[2][:, ::-1],
        "a crop of it, turned": np.rot90(train[3][5:48, 14:60]),
        "it is a crop of this": np.pad(train[4], ((9, 5), (2, 14)), "reflect"),
        "new": scene(20),
        "blank": np.zeros((64, 64), np.float32),
    }
    found = leaks(
        [Print.of(str(at), one[None]) for at, one in enumerate(train)],
        [Print.of(name, one[None]) for name, one in test.items()],
        Watch(),
    )
    assert [(leak.test.name, leak.how, leak.train.name) for leak in found] == [
        (how, how, str(at)) for at, how in enumerate([*test][:5])
    ]
