import io

import numpy as np
import pytest
import tifffile
from PIL import Image

from psos.core.imaging import formats
from psos.core.imaging.formats import decoded, encoded
from psos.core.imaging.pictures import Picture
from psos.errors import PsosError


def values(shape, dtype):
    return (np.random.default_rng(0).random(shape) * (255 if dtype == "u1" else 30000)).astype(dtype)


def saved(save, *things, **options):
    save(file := io.BytesIO(), *things, **options)
    return file.getvalue()


def read(data):
    return Picture.of("a.png", decoded("a.png", data))


@pytest.mark.parametrize(
    ("suffix", "shape", "dtype"),
    [
        *((".PNG", shape, depth) for shape in ((9, 12), (9, 12, 3), (9, 12, 4)) for depth in ("u1", "u2")),
        (".png", (9, 12, 2), "u1"),
        (".TIF", (9, 12, 3), "u2"),
        (".tiff", (3, 9, 12), "i2"),
        (".tif", (5, 9, 12, 3), "f4"),
        (".npy", (6, 9, 12), "f4"),
    ],
)
def test_a_picture_goes_back_as_it_came(suffix, shape, dtype):
    original = values(shape, dtype)
    picture = read(encoded(suffix, original, shape[-1] <= 4))
    again, _ = picture.laid_out(picture.planes, True)
    assert picture.planes.shape[1:] == (9, 12)
    assert again.dtype == original.dtype and np.array_equal(again, original)


def test_other_programs_ways_of_saving_give_the_same_picture():
    colour = values((9, 12, 3), "u1")
    turned, upright = Image.fromarray(np.rot90(colour)), Image.Exif()
    upright[0x0112] = 6
    files = [
        saved(Image.fromarray(colour).save, "TIFF", compression="tiff_lzw"),
        saved(Image.fromarray(colour).quantize(256, Image.Quantize.MAXCOVERAGE).save, "PNG"),
        saved(turned.save, "PNG", exif=upright),
        saved(tifffile.imwrite, np.moveaxis(colour, -1, 0), photometric="rgb", planarconfig="separate"),
        saved(np.save, np.asfortranarray(colour.astype(">f8"))),
        saved(np.savez_compressed, picture=colour[None]),
    ]
    for file in files:
        assert np.array_equal(read(file).planes, np.moveaxis(colour, -1, 0))


def test_missing_values_are_filled_and_told_of():
    holed = np.full((9, 9), 5.0)
    holed[2, 2], holed[4, 4] = np.nan, np.inf
    picture = read(saved(np.save, holed))
    assert (picture.planes == 5).all() and "2 missing values" in picture.notes[0]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (saved(np.save, np.array([{}, {}], object)), "Pickled data is never loaded"),
        (saved(np.save, np.full((9, 9), np.nan)), "not numbers"),
        (saved(np.save, np.arange(90)), "at least 8 × 8"),
        (saved(np.save, np.float32(1)), "at least 8 × 8"),
        (saved(np.savez, a=np.eye(9), b=np.eye(9)), "holds 2 arrays"),
        (encoded(".png", values((30, 30), "u1"), False)[:200], "damaged"),
        (b"", "damaged"),
    ],
    ids=["pickle", "nan", "line", "number", "two arrays", "cut short", "empty"],
)
def test_what_is_no_picture_is_refused_with_the_reason(data, why):
    with pytest.raises(PsosError, match=why):
        read(data)


@pytest.mark.parametrize("suffix", [".png", ".tif", ".npy"])
def test_a_picture_over_the_limit_is_refused(suffix, monkeypatch):
    monkeypatch.setattr(formats, "MOST_VALUES", 80)
    with pytest.raises(PsosError, match="limit of 80"):
        read(encoded(suffix, values((9, 9), "u1"), False))
