"""`run`: a shader or a program, with NumPy arrays in and out."""

from collections.abc import Mapping
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _convert, _native
from ._convert import Defines, Source
from ._errors import InputError
from ._gpu import Filter, Gpu, Wrap, chosen

_MOST_STEPS = 10**9


def run(
    source: Source,
    inputs: Mapping[str, ArrayLike] | None = None,
    uniforms: Mapping[str, ArrayLike] | None = None,
    *,
    steps: SupportsIndex | None = None,
    feed: Mapping[str, str] | None = None,
    counter: str | None = None,
    shape: tuple[int, int] | None = None,
    filter: Mapping[str, Filter] | None = None,
    wrap: Mapping[str, Wrap] | None = None,
    defines: Defines | None = None,
    vertex: Source | None = None,
    gpu: Gpu | None = None,
) -> dict[str, NDArray[Any]]:
    """Runs a shader of any dialect or a TOML program, and returns its outputs or all its arrays, by name.

    Args:
        source: A path, or the text itself.
        inputs: An array for each sampler, or for a program's arrays. Each is converted to the type that reads
            it. Rounding warns with `PrecisionWarning`, and a value that does not fit raises `InputError`.
        uniforms: A number or a sequence for each uniform. `m[i]` is column i of a matrix, as in GLSL.
        steps: How many to take; by default the program's, or 1.
        feed: `{output: sampler}`: after each step of a shader, the output becomes that sampler's array.
        counter: A uniform that counts the steps from 0.
        shape: The rows and columns of the outputs; by default the program's, or those of the first input.
        filter: For an array's name, what `texture()` gives between its texels; by default "nearest".
        wrap: For an array's name, what `texture()` gives beyond its edges; by default "clamp".
        defines: Macros for every shader.
        vertex: A shader's vertex shader, as a path or as text.
        gpu: Where to run; by default on a `Gpu` that this thread keeps.
    """
    size = None if shape is None else _convert.axes(shape)[::-1]
    if size is not None and len(size) != 2:
        raise InputError(f"shape is {shape}; give (rows, columns), since the shader sets the channels")
    arrays = []
    for name, data in _convert.by_name(inputs, "inputs"):
        label = f"the data for '{name}'"
        array = _convert.real(data, label)
        # Only the library knows the sampler's type. It narrows float64, which holds nearly anything.
        if array.dtype not in _convert.ON_THE_GPU:
            array = _convert.narrow(array, np.float64, label)
        arrays.append((name, array.shape, _convert.dense(array)))
    order = {
        "source": _convert.text_or_path(source),
        "vertex": None if vertex is None else _convert.text_or_path(vertex),
        "inputs": arrays,
        "uniforms": [
            (name, _convert.uniform(name, value)) for name, value in _convert.by_name(uniforms, "uniforms")
        ],
        "defines": _convert.macros(defines),
        "feed": _words(feed, "feed"),
        "filter": _words(filter, "filter"),
        "wrap": _words(wrap, "wrap"),
        "counter": None if counter is None else _convert.word(counter, "counter"),
        "size": size,
        "steps": None if steps is None else _convert.whole(steps, "steps", 1, _MOST_STEPS),
    }
    outputs, notes, cuts = _native.run(chosen(gpu), order)
    for note in notes:
        _convert.warn(note)
    for cut in cuts:
        _convert.warn_of_loop(cut)
    return dict(outputs)


def _words(given: Mapping[str, str] | None, argument: str) -> list[tuple[str, str]]:
    pairs = _convert.by_name(given, argument)
    return [(name, _convert.word(value, f"{argument}[{name!r}]")) for name, value in pairs]
