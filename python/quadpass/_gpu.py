"""A `Gpu`, and the arrays and kernels that it keeps between calls."""

import atexit
import os
import threading
from collections.abc import Iterable
from typing import Any, Literal, NoReturn, Self, SupportsIndex, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _convert, _native
from ._convert import Defines, Source
from ._errors import InputError
from ._native import Kernel

Filter: TypeAlias = Literal["nearest", "linear"]
Wrap: TypeAlias = Literal["clamp", "repeat", "mirror"]
Operation: TypeAlias = Literal["sum", "min", "max"]

# Of each thread: `thread`, whose end closes its Gpus, and `gpu`, for calls that name none.
_local = threading.local()
atexit.register(_native.stop_other_threads)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_native.before_fork, after_in_child=_native.after_fork_in_child)


class Array:
    """An array on a GPU, from `Gpu.array` or `Gpu.zeros`. `numpy.asarray` reads it back."""

    __slots__ = ("_dtype", "_gpu", "_name", "_native", "_shape")

    def __init__(
        self, gpu: "Gpu", native: _native.Array, name: str, shape: tuple[int, ...], dtype: np.dtype[Any]
    ) -> None:
        self._gpu, self._native, self._name, self._shape, self._dtype = gpu, native, name, shape, dtype

    @property
    def shape(self) -> tuple[int, ...]:
        """Its axes, as in NumPy."""
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        """float32, int32 or uint32."""
        return self._dtype

    def write(self, data: ArrayLike) -> None:
        """Replaces its values by `data`, which has its shape."""
        data = _convert.real(data, "data")
        if data.shape != self._shape:
            raise InputError(f"'{self._name}' has the shape {self._shape}, but the data has {data.shape}")
        if data.dtype != self._dtype:
            data = _convert.narrow(data, self._dtype, f"the data for '{self._name}'")
        self._native.upload(_convert.dense(data))

    def read(self, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """Waits for the passes so far, and returns its values: in `out`, which has its shape and dtype."""
        if out is None:
            out = np.empty(self._shape, self._dtype)
        elif not isinstance(out, np.ndarray):
            raise TypeError(f"out is a {type(out).__name__}; give a NumPy array")
        elif out.shape != self._shape or out.dtype != self._dtype or not out.flags.writeable:
            raise InputError(f"out must be a writable array of {self._dtype} with the shape {self._shape}")
        dense = _convert.dense(out)
        self._native.download_into(dense)
        if dense is not out:
            out[...] = dense.reshape(self._shape)
        return out

    def reduce(self, op: Operation = "sum") -> Any:  # noqa: ANN401 (its channels decide the type)
        """The sum, minimum or maximum: a number, or a NumPy array with one for each of several channels.

        Floats are combined on the GPU. Integers are read back, and their result is an exact integer.
        """
        if op not in get_args(Operation):
            raise InputError(f'op is {op!r}; give "sum" or "min" or "max"')
        if self._dtype.kind == "f":
            totals = np.array(self._native.reduce(op))
        else:
            channels = self._shape[-1] if len(self._shape) > 2 and self._shape[-1] <= 4 else 1
            totals = getattr(np, op)(self.read().reshape(-1, channels).astype(np.int64), axis=0)
        return totals.item() if len(totals) == 1 else totals

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise InputError("an array on a GPU cannot be read without a copy")
        return np.asarray(self.read(), dtype)

    def __reduce__(self) -> NoReturn:
        # `copy.copy` would give a second name for the same texture.
        raise TypeError("an array on a GPU cannot be copied or pickled; use its `read`")

    def __repr__(self) -> str:
        return f"<quadpass.Array '{self._name}' {self._shape} {self._dtype}>"


class Gpu:
    """An OpenGL context with no window, which belongs to the thread that opens it.

    `device` is an index from `quadpass info`, or part of a renderer's name. By default it is the value of
    `QUADPASS_DEVICE`, or else hardware comes before software. With `stage="compute"` the same shaders run as
    compute shaders, which needs OpenGL 4.3. A `with` block closes it at its end.
    """

    __slots__ = ("_arrays_made", "_native", "_stage")

    def __init__(
        self, device: int | str | None = None, *, stage: Literal["fragment", "compute"] = "fragment"
    ) -> None:
        if not hasattr(_local, "thread"):
            _local.thread = _native.Thread()
        self._native = _native.Gpu(_local.thread, None if device is None else str(device), stage)
        self._stage, self._arrays_made = stage, 0

    @property
    def renderer(self) -> str:
        """The driver's name for the device."""
        return self._native.renderer

    def zeros(
        self,
        shape: SupportsIndex | Iterable[SupportsIndex],
        dtype: DTypeLike = np.float32,
        *,
        filter: Filter = "nearest",
        wrap: Wrap = "clamp",
        ping_pong: bool = False,
        name: str | None = None,
    ) -> Array:
        """An array of zeros, of float32, int32 or uint32.

        Its `shape` is `(n,)`, `(rows, columns)`, or `(rows, columns, channels)` with up to 4 channels.
        `filter` and `wrap` say what GLSL's `texture()` gives between its texels and beyond its edges. With
        `ping_pong` it has two textures that take turns, so one pass may read and write it. Messages quote
        its `name`.
        """
        return self._make(_convert.axes(shape), np.dtype(dtype), (filter, wrap, bool(ping_pong)), name, None)

    def array(
        self,
        data: ArrayLike,
        dtype: DTypeLike | None = None,
        *,
        filter: Filter = "nearest",
        wrap: Wrap = "clamp",
        ping_pong: bool = False,
        name: str | None = None,
    ) -> Array:
        """Uploads `data`. The options are those of `zeros`.

        Without a `dtype`, floats become float32, unsigned integers uint32, and the rest int32. Rounding warns
        with `PrecisionWarning`, and a value that does not fit raises `InputError`.
        """
        data = _convert.real(data, "data")
        if dtype is None:
            dtype = {"f": "float32", "u": "uint32"}.get(data.dtype.kind, "int32")
        shape, dtype = _convert.axes(data.shape), np.dtype(dtype)
        # The native module refuses any other dtype.
        words = _convert.dense(_convert.narrow(data, dtype, "data")) if dtype in _convert.ON_THE_GPU else None
        return self._make(shape, dtype, (filter, wrap, bool(ping_pong)), name, words)

    def _make(
        self,
        shape: tuple[int, ...],
        dtype: np.dtype[Any],
        options: tuple[Filter, Wrap, bool],
        name: str | None,
        words: NDArray[Any] | None,
    ) -> Array:
        self._arrays_made += 1
        name = f"#{self._arrays_made}" if name is None else name
        return Array(self, self._native.array((name, shape, str(dtype)), options, words), name, shape, dtype)

    def kernel(
        self, source: Source, *, defines: Defines | None = None, vertex: Source | None = None
    ) -> Kernel:
        """Compiles a fragment shader of any dialect, from its path or its text.

        `defines` are macros, and `vertex` is a vertex shader for the quad.
        """
        fragment = _convert.text_or_path(source)
        if not isinstance(fragment, str) and fragment.suffix == ".toml":
            raise InputError(f"{fragment} is a program, and a kernel is one shader; give it to quadpass.run")
        corners = None if vertex is None else _convert.text_or_path(vertex)
        return self._native.kernel(fragment, corners, _convert.macros(defines))

    def finish(self) -> None:
        """Waits until every queued pass has run, as a timing must."""
        self._native.finish()

    def close(self) -> None:
        """Frees the context with its arrays and kernels. Using any of them then raises `StateError`."""
        self._native.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<quadpass.Gpu {self.renderer!r}, {self._stage} stage>"


def chosen(gpu: Gpu | None) -> _native.Gpu:
    """The caller's, or else the one that this thread keeps."""
    if gpu is None:
        if not hasattr(_local, "gpu"):
            _local.gpu = Gpu()
        gpu = _local.gpu
    if not isinstance(gpu, Gpu):
        raise TypeError(f"gpu is a {type(gpu).__name__}; give a quadpass.Gpu")
    return gpu._native
