"""From whatever the caller gives to what the native module takes, with no loss in silence."""

import operator
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, SupportsIndex, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import InputError, PrecisionWarning, reword

Source: TypeAlias = str | os.PathLike[str]
Defines: TypeAlias = Mapping[str, str | float]

_Value = TypeVar("_Value")

ON_THE_GPU = [np.dtype(np.float32), np.dtype(np.int32), np.dtype(np.uint32)]
_MOST_FLOAT = float(np.finfo(np.float32).max)


def warn(message: str, depth: int = 1) -> None:
    """Warns at the user's line, which is `depth` calls above the caller."""
    warnings.warn(reword(message), PrecisionWarning, stacklevel=depth + 2)


def warn_of_loop(message: str, depth: int = 1) -> None:
    """As `warn`, in a category that nobody silences to be rid of rounding."""
    warnings.warn(message, RuntimeWarning, stacklevel=depth + 2)


def by_name(given: Mapping[str, _Value] | None, argument: str) -> list[tuple[str, _Value]]:
    if given is None:
        return []
    if not isinstance(given, Mapping) or not all(isinstance(name, str) for name in given):
        raise TypeError(f"{argument} must be a dict whose keys are names: {{'y': ...}}")
    return list(given.items())


def word(value: object, argument: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{argument} is a {type(value).__name__}; give a str")
    return value


def real(data: ArrayLike, name: str) -> NDArray[Any]:
    """`data` as an array of booleans, integers or floats."""
    array = np.asanyarray(data)
    if type(array) is not np.ndarray and np.ma.is_masked(array):
        raise InputError(f"{name} has masked values; choose what they are with its `filled`")
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} has the dtype {array.dtype}; give real numbers")
    return np.asarray(array)


def dense(array: NDArray[Any]) -> NDArray[Any]:
    """Its numbers in C order, in one aligned piece of memory with at least one axis: itself, if it is that."""
    flags = array.flags
    return array if flags.c_contiguous and flags.aligned and array.ndim else array.flatten()


def cast(array: NDArray[Any], dtype: DTypeLike, name: str) -> tuple[NDArray[Any], bool]:
    """`array` as a `dtype`, and whether that rounded a float. Any other change is refused."""
    dtype = np.dtype(dtype)
    if array.dtype == dtype:
        return array, False
    with np.errstate(all="ignore"):
        result = array.astype(dtype, order="C")
        # NumPy calls int64 to float64 safe, which it is not.
        if np.can_cast(array.dtype, dtype) and (array.dtype.kind == "f" or array.itemsize < 8):
            return result, False
        # Each of the two comparisons misses some changes: one rounds large integers, and the other wraps.
        changed = (result != array) | (result.astype(array.dtype) != array)
    if dtype.kind == "f":
        changed &= ~np.isnan(result)
    unfit = changed & np.isinf(result) if dtype.kind == "f" else changed
    if unfit.any():
        index = [int(each) for each in np.unravel_index(np.argmax(unfit), array.shape)]
        raise InputError(f"{name} has {array[tuple(index)]!s} at {index}, which {dtype} cannot hold")
    return result, bool(changed.any())


def narrow(array: NDArray[Any], dtype: DTypeLike, name: str, depth: int = 1) -> NDArray[Any]:
    """As `cast`, with a warning if a value was rounded."""
    result, rounded = cast(array, dtype, name)
    if rounded:
        warn(f"{name}: rounding to {result.dtype} changed some values", depth + 1)
    return result


def uniform(name: str, value: ArrayLike) -> tuple[list[float], int | None]:
    """A uniform's numbers in C order, and the length of a row if there are several."""
    array = real(value, f"the uniform '{name}'").astype(np.float64).squeeze()
    return list(array.reshape(-1).tolist()), array.shape[-1] if array.ndim > 1 else None


def whole(value: SupportsIndex, name: str, least: int, most: int) -> int:
    number = operator.index(value)
    if not least <= number <= most:
        raise InputError(f"{name} is {number}; give a whole number from {least} to {most}")
    return number


def axes(shape: SupportsIndex | Iterable[SupportsIndex]) -> tuple[int, ...]:
    lengths = shape if isinstance(shape, Iterable) else [shape]
    return tuple(whole(length, "an axis of the shape", 1, 2**31 - 1) for length in lengths)


def text_or_path(source: Source) -> str | Path:
    """A `str` with a line break or a brace is text, unless a file has that name."""
    if isinstance(source, str) and ("\n" in source or ("{" in source and not os.path.exists(source))):
        return source
    if source == "":
        raise InputError("the source is empty; give a path, or the text itself")
    path = Path(source)
    # The library would read standard input.
    return path.absolute() if path == Path("-") else path


def macros(defines: Defines | None) -> list[tuple[str, str]]:
    return [(name, _literal(value, f"defines[{name!r}]")) for name, value in by_name(defines, "defines")]


def _literal(value: str | float, name: str) -> str:
    """GLSL's own text, or a number that GLSL will read as the same one."""
    if isinstance(value, str):
        return value
    number = real(value, name)
    if number.ndim:
        raise TypeError(f"{name} is a {type(value).__name__}; give a number, or GLSL's text for it")
    is_float = number.dtype.kind == "f"
    if not (abs(float(number)) <= _MOST_FLOAT if is_float else -(2**31) <= int(number) < 2**31):
        kind = "float" if is_float else "int"
        raise InputError(
            f"{name} is {value}, which GLSL's {kind} cannot hold; text such as '7u' goes as it is"
        )
    return repr(float(number) if is_float else int(number))
