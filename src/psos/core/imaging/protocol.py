"""All that settles a study's result, so that it can be run again."""

from collections.abc import Mapping
from typing import Literal, Self

from pydantic import Field, ValidationError

from psos.errors import PsosError
from psos.records import Record

Kind = Literal["blur", "tomography", "sensing", "spectral"]
Aim = Literal["restore", "simulate", "compare", "fit", "design", "calibrate", "diagnose", "leakage", "check"]
KINDS: dict[Kind, str] = {
    "blur": "blur",
    "tomography": "tomography",
    "sensing": "compressed sensing",
    "spectral": "coded-aperture hyperspectral imaging",
}
PATTERNS: dict[Kind, tuple[str, ...]] = {  # the first is the usual one
    "blur": (),
    "tomography": ("even", "golden", "random", "narrow"),
    "sensing": ("variable", "random", "radial", "rows", "centre"),
    "spectral": ("random", "sparse", "dense", "spaced", "stripes"),
}
ONLY_FOR: dict[Kind, tuple[str, ...]] = {
    "blur": ("spread", "width", "direction"),
    "tomography": ("angles", "arc"),
    "sensing": ("share",),
    "spectral": ("bands", "dispersion"),
}
SUFFIXES = (".png", ".tif", ".tiff", ".npy", ".npz", ".jpg", ".jpeg", ".bmp")
WIDTHS = {"gaussian": "sigma", "disc": "radius", "motion": "length", "box": "side"}
USUAL_WIDTHS = {"disc": 3, "box": 5, "motion": 9}


class Instrument(Record):
    """Lengths are in pixels, and angles in degrees."""

    kind: Kind = Field(default="blur", description="the instrument")
    spread: Literal["gaussian", "disc", "motion", "box"] = Field(
        default="gaussian", description="the shape of a blur"
    )
    width: float = Field(default=2, ge=0.3, le=40, description="a blur's sigma, radius or length, in pixels")
    direction: float = Field(default=0, ge=-360, le=360, description="of motion, in degrees anticlockwise")
    angles: int = Field(default=30, ge=2, le=2000, description="how many projections")
    arc: float = Field(default=180, ge=10, le=360, description="the degrees that they cover")
    offset: float = Field(
        default=0, ge=-200, le=200, description="of the rotation centre or the scene, in pixels"
    )
    share: float = Field(default=0.25, ge=0.02, le=1, description="of the frequencies that are sampled")
    bands: int = Field(default=8, ge=2, le=64, description="how many wavelengths")
    dispersion: float = Field(default=1, ge=0.1, le=4, description="pixels from one band to the next")
    pattern: str = Field(default="", description="of angles, frequencies or holes")

    def __str__(self) -> str:
        pattern = f", {self.pattern} pattern" if self.pattern else ""
        offset = f", {self.offset:.2f} px off centre" if self.offset else ""
        if self.kind == "blur":
            towards = f" at {self.direction:g}°" if self.spread == "motion" else ""
            name = self.spread.replace("gaussian", "Gaussian")
            return f"{name} blur of {WIDTHS[self.spread]} {self.width:.3g} px{towards}"
        if self.kind == "tomography":
            return f"tomography with {self.angles} angles over {self.arc:g}°{pattern}{offset}"
        if self.kind == "sensing":
            return f"compressed sensing of {self.share:.0%} of the frequencies{pattern}{offset}"
        return f"a coded aperture with {self.bands} bands, {self.dispersion:.3g} px apart{pattern}"


class Protocol(Record):
    aim: Aim
    instrument: Instrument = Instrument()
    stated: tuple[
        str, ...
    ] = ()  # what the owner settled. The rest is usual, or is estimated from their files
    noise: float = Field(
        default=0.01, ge=0, le=0.5, description="as a share of the measurement's typical size"
    )
    size: int = Field(default=96, ge=32, le=256, description="of a simulated scene, in pixels")
    scenes: int = Field(
        default=3, ge=1, le=20, description="how many to fit on, and how many others to test on"
    )
    seed: int = Field(default=0, ge=0, lt=2**32, description="the same seed gives the same figures")
    method: Literal["", "direct", "smooth", "tv"] = Field(
        default="", description="default: the best by trial"
    )
    file: str = Field(default="", description="the measurement, or the picture to simulate one of")
    target: str = Field(default="", description="a true picture of what was measured")
    optics: str = Field(
        default="", description="a point spread function, a list of angles, or an aperture's mask"
    )
    train: str = Field(default="", description="a folder or a stack of training pictures")
    test: str = Field(default="", description="a folder or a stack of test pictures")
    into: str = Field(default="", description="the file to write")

    @classmethod
    def of(cls, aim: Aim, given: Mapping[str, str]) -> Self:
        if implied := next((kind for kind, names in ONLY_FOR.items() if given.keys() & names), None):
            given = {"kind": implied, **given}
        own = {name: value for name, value in given.items() if name in Instrument.model_fields}
        rest = {name: value for name, value in given.items() if name not in own}
        usual = {"width": USUAL_WIDTHS.get(own.get("spread", ""), 2)}
        try:
            made = cls.model_validate(rest | {"aim": aim, "instrument": usual | own, "stated": sorted(given)})
        except ValidationError as error:
            fault = error.errors()[0]
            why = fault["msg"].removeprefix("Input ")
            raise PsosError(f"The {fault['loc'][-1]} cannot be {fault['input']}: it {why}.") from None
        kind, pattern = made.instrument.kind, made.instrument.pattern
        if pattern and pattern not in PATTERNS[kind]:
            there = ", ".join(PATTERNS[kind]) or "none"
            raise PsosError(f"There is no pattern “{pattern}” for {KINDS[kind]}. There is: {there}.")
        return made


SETTINGS = {
    name: field
    for name, field in (Instrument.model_fields | Protocol.model_fields).items()
    if field.description
}
