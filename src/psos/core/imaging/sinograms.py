"""What a sinogram alone tells of how it was taken."""

import numpy as np

from psos.core.imaging.arrays import Array, rms


def unsteadiness(sinogram: Array) -> float:
    """Every projection holds the same mass. In a sinogram that lies on its side, they seem not to."""
    masses = sinogram.sum(axis=0)
    return float(masses.std() / (abs(masses.mean()) + 1e-30))


def is_one(plane: Array) -> bool:
    """Steady in mass, with nothing at the detector's ends, whichever way it lies."""
    ends = (rms(way[[0, -1]]) for way in (plane, plane.T) if unsteadiness(way) < 0.05)
    return any(end < 0.5 * rms(plane) for end in ends)


def orbit(sinogram: Array, degrees: Array) -> tuple[float, float]:
    """The centre of mass circles the axis. Gives its offset, and how far the path strays, in pixels."""
    places = np.arange(len(sinogram))[:, None] - len(sinogram) // 2
    centres = (sinogram * places).sum(axis=0) / (sinogram.sum(axis=0).mean() + 1e-30)
    turns = np.radians(degrees)
    circle = np.stack([np.ones_like(turns), np.cos(turns), np.sin(turns)], axis=1)
    weights = np.linalg.lstsq(circle, centres)[0]
    return float(weights[0]), rms(centres - circle @ weights)


def arc_of(sinogram: Array) -> tuple[int, bool]:
    """A half turn or a whole one, and whether the last view repeats the first."""
    count, first, last = sinogram.shape[1], sinogram[:, 0], sinogram[:, -1]
    cells = np.arange(len(sinogram))

    def opposite(arc: float) -> Array:
        axis = len(cells) // 2 + orbit(sinogram, np.arange(count) * arc / count)[0]
        return np.asarray(np.interp(2 * axis - cells, cells, first, 0, 0))

    is_whole = rms(sinogram[:, count // 2] - opposite(360)) < 0.7 * rms(last - opposite(180))
    arc, again = (360, first) if is_whole else (180, opposite(180))
    return arc, rms(last - again) < 0.4 * rms(last - sinogram[:, -2])
