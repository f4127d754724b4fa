"""Finds pictures of one set in another: the same, resized or recompressed, flipped, turned or cropped."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
from PIL import Image
from scipy import ndimage

from psos.core.imaging.arrays import Array
from psos.progress import Watch

SIDE, COARSE, DETAIL = 96, 8, 32
ALIKE = 0.92  # the correlation of fine detail from which two pictures count as one
PROMISING = 0.8
CANDIDATES = 3
MOST_CROP_PAIRS = 250_000
WHOLE = (0.0, 1.0, 0.0, 1.0)
# Where a crop may begin and end along one side, down to 45% of it.
SPANS = np.array(
    [
        (start, start + length)
        for length in np.geomspace(1, 0.45, 8)
        for start in np.linspace(0, 1 - length, int(np.ceil(12 * (1 - length) / length)) + 1)
    ]
)
Box = tuple[float, ...]  # top, bottom, left and right, as shares


@dataclass(frozen=True)
class Print:
    name: str
    digest: str
    small: Array

    @classmethod
    def of(cls, name: str, channels: Array) -> Self:
        digest = hashlib.sha256(repr(channels.shape).encode() + channels.tobytes()).hexdigest()
        grey = (np.abs(channels) if np.iscomplexobj(channels) else channels).mean(axis=0)
        small = Image.fromarray((grey - grey.min()) / (np.ptp(grey) or 1))
        return cls(name, digest, np.asarray(small.resize((SIDE, SIDE), Image.Resampling.BILINEAR)))


@dataclass(frozen=True)
class Leak:
    test: Print
    train: Print
    how: str
    likeness: float


def leaks(train: Sequence[Print], test: Sequence[Print], watch: Watch) -> list[Leak]:
    """The closest match for each test picture that has one."""
    known = {one.digest: one for one in train}
    details = np.stack([_detail(one.small, WHOLE) for one in train])
    best, bars = dict[int, Leak](), []
    for at, one in enumerate(test):
        watch.report("Looking for copies", at, len(test))
        alike = details @ np.stack([_detail(_turned(one.small, turn), WHOLE) for turn in range(8)]).T
        # Where all look alike, as scans of one part do, a copy must stand well out from the rest.
        usual = float(np.median(alike.max(axis=1))) if len(train) > 4 else 0
        bars.append(max(ALIKE, 1 - (1 - usual) / 5))
        other, turn = divmod(int(alike.argmax()), 8)
        if one.digest in known:
            best[at] = Leak(one, known[one.digest], "the same pixels", 1)
        elif alike.max() >= bars[at]:
            best[at] = Leak(one, train[other], _how(WHOLE, turn, ""), float(alike.max()))
    left = [at for at in range(len(test)) if at not in best]
    if left and len(train) * len(test) <= MOST_CROP_PAIRS:
        rest = [test[at] for at in left]
        found = [(*crop, "a crop of it") for crop in _crops(rest, train, watch)]
        for other, at, likeness, box, turn in _crops(train, rest, watch):
            found.append((at, other, likeness, box, turn, "it is a crop of this"))
        for at, other, likeness, box, turn, crop in sorted(found, key=lambda one: one[2]):
            if likeness >= bars[left[at]]:
                best[left[at]] = Leak(rest[at], train[other], _how(box, turn, crop), likeness)
    return [best[at] for at in sorted(best)]


def _how(box: Box, turn: int, crop: str) -> str:
    what = crop if (box[1] - box[0]) * (box[3] - box[2]) < 0.95 else "a near copy"
    return what + (", flipped" if turn > 3 else ", turned" if turn else "")


def _turned(small: Array, turn: int) -> Array:
    return np.rot90(small.T if turn > 3 else small, turn)


def _sampler(start: float, end: float, count: int) -> Array:
    """The matrix that shrinks a part of a side to `count` pixels."""
    step = (end - start) * SIDE / count
    middles = start * SIDE + (np.arange(count) + 0.5) * step - 0.5
    weights = (1 - np.abs(np.arange(SIDE) - middles[:, None]) / max(step, 1)).clip(0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def _unit(rows: Array) -> Array:
    rows = rows - rows.mean(axis=-1, keepdims=True)
    return np.asarray(rows / np.maximum(np.sqrt((rows * rows).sum(axis=-1, keepdims=True)), 1e-3))


def _detail(small: Array, box: Box) -> Array:
    part = _sampler(box[0], box[1], DETAIL) @ small @ _sampler(box[2], box[3], DETAIL).T
    return _unit((part - ndimage.uniform_filter(part, 7)).ravel())


def _crops(
    parts: Sequence[Print], wholes: Sequence[Print], watch: Watch
) -> Iterator[tuple[int, int, float, Box, int]]:
    """Thousands of windows of each whole meet every part at 8 × 8 pixels. The best are looked at closely."""
    shrink, windows = (
        _sampler(0, 1, COARSE),
        np.concatenate([_sampler(start, end, COARSE) for start, end in SPANS]),
    )
    coarse = [shrink @ one.small @ shrink.T for one in parts]
    turns = _unit(np.array([[_turned(one, turn).ravel() for turn in range(8)] for one in coarse]))
    scores, places = np.zeros((len(parts), len(wholes))), np.zeros((len(parts), len(wholes)), int)
    for at, whole in enumerate(wholes):
        views = (windows @ whole.small @ windows.T).reshape(len(SPANS), COARSE, len(SPANS), COARSE)
        views = _unit(views.swapaxes(1, 2).reshape(len(SPANS) ** 2, -1))
        for first in range(0, len(parts), 128):
            watch.report("Looking for crops", at, len(wholes))
            some = turns[first : first + 128]
            alike = (some.reshape(-1, COARSE**2) @ views.T).reshape(len(some), -1)
            scores[first : first + 128, at], places[first : first + 128, at] = alike.max(1), alike.argmax(1)
    for part, own in enumerate(scores):
        watch.report("Looking closely", part, len(parts))
        for other in (int(at) for at in np.argsort(-own)[:CANDIDATES] if own[at] > PROMISING):
            turn, rows, columns = np.unravel_index(places[part, other], (8, len(SPANS), len(SPANS)))
            wanted = _detail(_turned(parts[part].small, int(turn)), WHOLE)
            yield (
                part,
                other,
                *_aligned(wholes[other].small, wanted, (*SPANS[rows], *SPANS[columns])),
                int(turn),
            )


def _aligned(whole: Array, wanted: Array, box: Box) -> tuple[float, Box]:
    """Moves each edge of the box for as long as that helps."""
    best = float(_detail(whole, box) @ wanted)
    for step, hopeful in ((0.02, 0.0), (0.01, 0.4), (0.01, 0.6), (0.005, 0.7), (0.0025, 0.8)):
        for edge, way in product(range(4), (step, -step)) if best > hopeful else ():
            moved = tuple(min(1.0, max(0.0, side + way * (at == edge))) for at, side in enumerate(box))
            if (likeness := float(_detail(whole, moved) @ wanted)) > best:
                best, box = likeness, moved
    return best, box
