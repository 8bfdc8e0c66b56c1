# The Rust half, from ../src. Its arrays are flat, contiguous, and of just the type that is stated.

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "VERSION",
    "Array",
    "Gpu",
    "Kernel",
    "Thread",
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
    def zeros(
        self, name: str, axes: Sequence[int], dtype: str, sampling: tuple[str, str], ping_pong: bool
    ) -> Array: ...
    def kernel(
        self,
        stages: tuple[str | Path, str | Path | None],
        defines: Sequence[tuple[str, str]],
        wrapper: type,
        numbers: Callable[[str, Any], list[float]],
    ) -> Kernel: ...

@final
class Array:
    def upload(self, words: NDArray[np.uint32]) -> None: ...
    def download_into(self, words: NDArray[np.uint32]) -> None: ...
    def reduce(self, op: str) -> list[float]: ...

@final
class Kernel:
    def call(self, targets: tuple[object, ...], inputs: dict[str, Any]) -> str | None: ...

def command(arguments: Sequence[str], restart: Sequence[str]) -> int: ...
def stop_other_threads() -> None: ...
def run(
    gpu: Gpu, order: Mapping[str, object]
) -> tuple[list[tuple[str, list[int], str, NDArray[np.uint32]]], list[str]]: ...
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
