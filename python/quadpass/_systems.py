"""Life, the force sum and the reduction: one call each, on any of the three paths."""

import math
import re
from typing import Literal, NamedTuple, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _convert, _native
from ._errors import Error, InputError
from ._gpu import Gpu, Operation, chosen

Path: TypeAlias = Literal["tuned", "classic", "cpu"]


def _on(path: Path, gpu: Gpu | None) -> tuple[_native.Gpu, bool] | None:
    if path not in ("tuned", "classic", "cpu"):
        raise InputError(f'path is {path!r}; give "tuned", "classic" or "cpu"')
    return None if path == "cpu" else (chosen(gpu), path == "classic")


def life(
    cells: ArrayLike,
    steps: SupportsIndex = 1,
    *,
    rule: str = "B3/S23",
    topology: Literal["plane", "torus"] = "plane",
    path: Path = "tuned",
    gpu: Gpu | None = None,
) -> NDArray[np.uint8]:
    """The grid of `cells`, which are 0 or 1, after so many `steps` of a two-state `rule`.

    A "plane" has dead cells beyond its edges. Every `path` gives the same cells, and "cpu" needs no driver.
    """
    cells = _convert.real(cells, "cells")
    if cells.ndim != 2:
        raise InputError(f"cells has the shape {cells.shape}; give (rows, columns)")
    if cells.dtype != np.bool_ and (odd := (cells != 0) & (cells != 1)).any():
        raise InputError(f"cells has {cells[odd][0]!s} at {np.argwhere(odd)[0].tolist()}; give only 0 and 1")
    if ":" in rule:
        raise InputError(f"the rule {rule!r} names a grid; leave that to the array and the topology")
    size, steps = _convert.axes(cells.shape)[::-1], _convert.whole(steps, "steps", 0, 2**63)
    grid = np.array(cells, np.uint8, order="C")
    _native.life(_on(path, gpu), grid, size, steps, rule, topology)
    return grid


class Forces(NamedTuple):
    """What all the other bodies do to each, for a unit of its mass."""

    acceleration: NDArray[np.float64]
    """Of the shape (n, 3)."""
    jerk: NDArray[np.float64]
    """The acceleration's rate of change, of the shape (n, 3)."""
    potential: NDArray[np.float64]
    """Of the shape (n,)."""


def _of_rows(message: str) -> str:
    """The library counts bodies from 1, as in a file, and they have a time."""

    def from_zero(bodies: re.Match[str]) -> str:
        return re.sub(r"\d+", lambda number: str(int(number[0]) - 1), bodies[0])

    return re.sub(r"body \d+|bodies \d+ and \d+", from_zero, re.sub(r" at t = 0\b|from t = 0, ", "", message))


def forces(
    masses: ArrayLike,
    positions: ArrayLike,
    velocities: ArrayLike | None = None,
    *,
    softening: float = 0.0,
    gravity: float = 1.0,
    path: Path = "tuned",
    gpu: Gpu | None = None,
) -> Forces:
    """Sums the gravity of n bodies on each other, with the constant `gravity` and a Plummer `softening`.

    `masses` has the shape (n,), and `positions` and `velocities` (n, 3); without the last, all are at rest.
    The "cpu" `path` works in float64. "tuned" works in float32 but keeps two floats for a position, and
    "classic" one. A pair that is too close for that warns with `PrecisionWarning`.
    """
    count = np.size(masses)
    rows = np.zeros((count, 7))
    parts = {"masses": (masses, rows[:, 0]), "positions": (positions, rows[:, 1:4])}
    if velocities is not None:
        parts["velocities"] = (velocities, rows[:, 4:])
    for name, (given, columns) in parts.items():
        array = _convert.real(given, name)
        if array.shape != columns.shape:
            raise InputError(f"{name} has the shape {array.shape}; for {count} bodies give {columns.shape}")
        columns[...] = _convert.narrow(array, np.float64, name)
    try:
        warnings = _native.forces(_on(path, gpu), rows, softening, gravity)
    except Error as error:
        raise type(error)(_of_rows(str(error))) from None
    for warning in warnings:
        _convert.warn(_of_rows(warning))
    return Forces(rows[:, :3].copy(), rows[:, 3:6].copy(), rows[:, 6].copy())


def reduce(
    values: ArrayLike, op: Operation = "sum", *, path: Path = "tuned", gpu: Gpu | None = None
) -> float:
    """The sum, minimum or maximum of all `values`, as float32. A NaN among them gives NaN.

    Rounding them warns with `PrecisionWarning`. The "cpu" `path` then adds in float64, and needs no driver.
    """
    numbers = _convert.dense(_convert.narrow(_convert.real(values, "values"), np.float32, "values"))
    if numbers.size == 0 and op in ("min", "max"):
        raise InputError("values is empty, so it has no minimum or maximum")
    total = _native.reduce(_on(path, gpu), numbers, op)
    if not math.isfinite(total) and np.isfinite(numbers).all():
        raise InputError("the sum overflows float32; scale the values down, or use path='cpu'")
    return total
