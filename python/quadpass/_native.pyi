# The Rust half, from ../src. It reads an array's bits, so each must be dense and of just the right dtype.

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _gpu

__all__ = [
    "VERSION",
    "Array",
    "Gpu",
    "Kernel",
    "Thread",
    "after_fork_in_child",
    "before_fork",
    "command",
    "forces",
    "judge",
    "life",
    "mismatch_page",
    "reduce",
    "run",
    "stop_other_threads",
]

_Path: TypeAlias = tuple[Gpu, bool] | None
_Allowed: TypeAlias = tuple[float, float] | float

VERSION: str

@final
class Thread:
    def __new__(cls) -> Self: ...

@final
class Gpu:
    def __new__(cls, thread: Thread, device: str | None, stage: str) -> Self: ...
    @property
    def renderer(self) -> str: ...
    def close(self) -> None: ...
    def finish(self) -> None: ...
    def counts(self) -> tuple[int, int, int]: ...
    def array(
        self, form: tuple[str, Sequence[int], str], options: tuple[str, str, bool], words: NDArray[Any] | None
    ) -> Array: ...
    def kernel(
        self, fragment: str | Path, vertex: str | Path | None, defines: Sequence[tuple[str, str]]
    ) -> Kernel: ...

@final
class Array:
    def upload(self, words: NDArray[Any]) -> None: ...
    def download_into(self, words: NDArray[Any]) -> None: ...
    def reduce(self, op: str) -> list[float]: ...

@final
class Kernel:
    def __call__(self, /, *outputs: _gpu.Array, **inputs: _gpu.Array | ArrayLike) -> None: ...

def before_fork() -> None: ...
def after_fork_in_child() -> None: ...
def command(arguments: Sequence[str], restart: Sequence[str]) -> int: ...
def stop_other_threads() -> None: ...
def run(
    gpu: Gpu, order: Mapping[str, object]
) -> tuple[list[tuple[str, NDArray[Any]]], list[str], list[str]]: ...
def life(
    path: _Path, cells: NDArray[np.uint8], size: Sequence[int], steps: int, rule: str, topology: str
) -> None: ...
def forces(path: _Path, rows: NDArray[np.float64], softening: float, gravity: float) -> list[str]: ...
def reduce(path: _Path, values: NDArray[np.float32], op: str) -> float: ...
def judge(
    actual: NDArray[np.float64], expected: NDArray[np.float64], bound: _Allowed
) -> tuple[int, int, float, float]: ...
def mismatch_page(
    actual: NDArray[np.float64],
    expected: NDArray[np.float64],
    bound: _Allowed,
    place: str,
    size: tuple[int, int] | None,
) -> bytes: ...
