"""Comparing a shader's result with NumPy's. With pytest there is also a fixture, `gpu`."""

import math
import os
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from . import _convert, _native
from ._errors import InputError

__all__ = ["assert_close"]

_FLOAT_TOLERANCE = 1e-5
# A relative tolerance from here up is not misled by the rounding of wider numbers to float64.
_LEAST_RTOL = 1e-12


def assert_close(
    actual: ArrayLike,
    expected: ArrayLike,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    trace: str | os.PathLike[str] | None = None,
) -> None:
    """Raises `AssertionError`, naming the worst texel, unless `actual` is close to `expected` everywhere.

    A value passes if |actual - expected| <= atol + rtol * |expected|, and a tolerance that is left out is 0.
    With neither, the bound is 1e-5 * max(1, |expected|), or 0 if `actual` holds integers; so give `rtol` for
    small values. A NaN or an infinity matches only its like. The shapes must be equal and not empty, but
    `expected` may be one number.

    `trace` is a folder or an .html file. A failure writes a page there, which opens on the worst texel.
    """
    __tracebackhide__ = True
    for name, tolerance in (("rtol", rtol), ("atol", atol)):
        if tolerance is not None and not 0 <= tolerance < math.inf:
            raise InputError(f"{name} is {tolerance}; give a finite number, 0 or more")
    given, wanted = _convert.real(actual, "actual"), _convert.real(expected, "expected")
    if wanted.shape not in (given.shape, ()):
        raise AssertionError(f"the shape is {given.shape}, expected {wanted.shape}")
    if given.size == 0:
        raise AssertionError(f"the shape is {given.shape}, so there is nothing to compare")
    usual = _FLOAT_TOLERANCE if given.dtype.kind == "f" else 0.0
    allowed = usual if rtol is None and atol is None else (rtol or 0.0, atol or 0.0)

    sides = []
    for name, array in (("actual", given), ("expected", wanted)):
        numbers, rounded = _convert.cast(array, np.float64, name)
        if rounded and (rtol or 0.0) < _LEAST_RTOL:
            raise InputError(f"float64 cannot hold {name} exactly; give an rtol of {_LEAST_RTOL} or more")
        sides.append(_convert.dense(np.broadcast_to(numbers, given.shape)))
    if rtol is None and atol is None and 0 < np.abs(sides[1]).max() <= usual:
        raise InputError(f"expected is all within {usual} of 0, so even zeros would pass; give rtol or atol")
    misses, worst, error, bound = _native.judge(sides[0], sides[1], allowed)
    if misses == 0:
        return

    place = _place(worst, given.shape)
    message = (
        f"{misses} of {given.size} values differ by more than the tolerance; at worst, {place} is "
        f"{given.flat[worst]!s}, expected {sides[1].flat[worst]!s}: error {error:.2e}, bound {bound:.2e}"
    )
    if trace is not None:
        size = (given.shape[1], given.shape[0]) if _is_plane(given.shape) else None
        message += "\n" + _save(_native.mismatch_page(sides[0], sides[1], allowed, place, size), Path(trace))
    raise AssertionError(message)


def _is_plane(shape: tuple[int, ...]) -> bool:
    return len(shape) == 2 or (len(shape) == 3 and shape[2] <= 4)


def _place(flat_index: int, shape: tuple[int, ...]) -> str:
    index = [int(each) for each in np.unravel_index(flat_index, shape)]
    if _is_plane(shape):
        return ", ".join(
            f"{axis} {at}" for axis, at in zip(("row", "column", "channel"), index, strict=False)
        )
    return f"element {index[0] if len(index) == 1 else index}" if index else "the value"


def _save(page: bytes, trace: Path) -> str:
    """Writes the page, and says where. A failure to do so must not hide the mismatch."""
    path = trace if trace.suffix == ".html" else trace / "index.html"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(page)
    except OSError as error:
        return f"no trace was written: {error}"
    return f"open {path} in a browser to see it"
