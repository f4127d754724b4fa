"""An owner's picture or stack, as planes of numbers that can be put back as they came."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import ndimage

from psos.core.imaging.arrays import Array
from psos.errors import PsosError
from psos.text.counting import counted

SMALLEST_SIDE = 8
LARGEST_VALUE = 1e30


@dataclass(frozen=True)
class Picture:
    name: str
    values: Array  # frames, channels, rows, columns
    alpha: Array | None
    dtype: np.dtype[Any]
    missing: int  # values that were not numbers

    @classmethod
    def of(cls, name: str, array: Array) -> Self:
        shown, array = " × ".join(map(str, array.shape)), np.squeeze(array)
        is_colour = array.ndim > 2 and array.shape[-1] <= 4
        planes = np.moveaxis(array, -1, -3) if is_colour else array
        if array.ndim < 2 or not array.size or min(planes.shape[-2:]) < SMALLEST_SIDE:
            least = f"{SMALLEST_SIDE} × {SMALLEST_SIDE}"
            raise PsosError(f"{name} holds {shown or 1} values, and a picture has at least {least}.")
        planes = planes.reshape(-1, array.shape[-1] if is_colour else 1, *planes.shape[-2:])
        has_alpha = planes.shape[1] in (2, 4) and array.dtype.kind == "u"
        alpha, planes = (planes[:, -1:], planes[:, :-1]) if has_alpha else (None, planes)
        known = np.abs(planes) < np.float32(LARGEST_VALUE)
        if known.mean() < 0.5 and not np.iscomplexobj(planes):
            raise PsosError(f"Most of {name} is not numbers (NaN or infinite).")
        values = np.where(known, planes, 0).astype(np.complex64 if np.iscomplexobj(planes) else np.float32)
        if not np.iscomplexobj(values):  # a missing frequency is just one that was not sampled
            for at in zip(*np.nonzero(~known.all(axis=(2, 3))), strict=True):
                nearest = ndimage.distance_transform_edt(~known[at], None, False, True)
                values[at] = values[at][tuple(nearest)]
        return cls(name, values, alpha, array.dtype.newbyteorder("="), int((~known).sum()))

    @property
    def planes(self) -> Array:
        return self.values.reshape(-1, *self.values.shape[2:])

    @property
    def grey(self) -> Array:
        """The middle frame."""
        return np.asarray(self.values[len(self.values) // 2].mean(axis=0))

    @property
    def cube(self) -> Array:
        """Bands first. They are the shortest axis, as cubes are saved either way round."""
        return np.moveaxis(self.planes, int(np.argmin(self.planes.shape)), 0)

    @property
    def is_colour(self) -> bool:
        return bool(self.values.shape[1] > 1)

    @property
    def notes(self) -> list[str]:
        gaps = f"{self.name} has {counted(self.missing, 'missing value')} (NaN or infinite)"
        how = "taken as not sampled" if np.iscomplexobj(self.values) else "filled from the nearest pixel"
        return [f"{gaps}, {how}."] if self.missing else []

    def laid_out(self, planes: Array, is_same_kind: bool) -> tuple[Array, bool]:
        """With whether it has channels. A picture of the same kind gets the depth and transparency back."""
        values = planes.reshape(*self.values.shape[:2], *planes.shape[1:])
        if is_same_kind and self.dtype.kind in "ui":
            limits = np.iinfo(self.dtype)
            values = (
                values.round()
                .clip(limits.min, np.nextafter(np.float32(limits.max + 1), 0))
                .astype(self.dtype)
            )
        if is_same_kind and self.alpha is not None:
            values = np.concatenate([values, self.alpha], axis=1)
        return np.squeeze(np.moveaxis(values, 1, -1)), values.shape[1] > 1
