"""The Hermite force sum: quadpass's fragment program against a tuned CUDA kernel, on the same card.

A compute card runs fragment programs on a few of its multiprocessors only, so two ratios are printed: one
multiprocessor against one, and the whole card against the whole card. Needs CuPy and NumPy.
"""

import argparse
import itertools
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import cupy as cp
import numpy as np
from numpy.typing import NDArray

from stages import bench_rates, print_ratios, quadpass_json

BODIES = 65536
SOFTENING = 1 / 256
SOURCE = Path(__file__).with_name("nbody_hermite.cu")
# Both sums are of floats; a term left out or counted twice is far larger than this.
TOLERANCE = 1e-4


@dataclass(frozen=True)
class Shape:
    """The constants of nbody_hermite.cu that are fixed when it is compiled."""

    threads: int
    bodies: int
    unroll: int


LIKELY_SHAPES = [Shape(128, 4, 4), Shape(256, 4, 8), Shape(128, 8, 4), Shape(256, 2, 8)]
ALL_SHAPES = [Shape(*constants) for constants in itertools.product((128, 256), (2, 4, 8), (4, 16))]
SLICES = (16, 32, 64, 128)


def plummer(quadpass: str) -> NDArray[np.float64]:
    """The rows m x y z vx vy vz of the model that `quadpass bench` times."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.npy"
        quadpass_json(quadpass, "nbody", "--plummer", str(BODIES), "--until", "0", "--out", str(path))
        return np.asarray(np.load(path))


def exact_force(model: NDArray[np.float64], body: int) -> NDArray[np.float64]:
    others = np.delete(model, body, axis=0)
    dx, dv = others[:, 1:4] - model[body, 1:4], others[:, 4:7] - model[body, 4:7]
    r2 = (dx * dx).sum(axis=1, keepdims=True) + SOFTENING**2
    m_over_r = others[:, :1] / np.sqrt(r2)
    jerk = m_over_r / r2 * (dv - 3 * (dx * dv).sum(axis=1, keepdims=True) / r2 * dx)
    return np.concatenate([(m_over_r / r2 * dx).sum(axis=0), jerk.sum(axis=0), -m_over_r.sum(axis=0)])


class CudaSum:
    """The kernel compiled for one shape, with the bodies on the card."""

    def __init__(self, model: NDArray[np.float64], shape: Shape, double_single: bool) -> None:
        constants = {"THREADS": shape.threads, "BODIES": shape.bodies, "UNROLL": shape.unroll}
        constants["DOUBLE_SINGLE"] = int(double_single)
        options = ("--use_fast_math", *(f"-D{name}={value}" for name, value in constants.items()))
        self.module = cp.RawModule(code=SOURCE.read_text(), options=options)
        self.model, self.shape = model, shape
        position = model[:, [1, 2, 3, 0]]
        words = (position, position - position.astype(np.float32), model[:, [4, 5, 6, 0]])
        self.inputs = [cp.asarray(np.ascontiguousarray(each, dtype=np.float32)) for each in words]
        self.partial = cp.empty(max(SLICES) * 7 * BODIES, cp.float32)
        self.total = cp.empty((7, BODIES), cp.float32)

    def seconds(self, slices: int) -> float:
        """One sum, without its readback, which is a share of the time that quadpass is charged for."""
        grid = (BODIES // (self.shape.threads * self.shape.bodies), slices)
        arguments = (*self.inputs, self.partial, np.int32(BODIES), np.float32(SOFTENING**2))
        sum_slices, add_slices = map(self.module.get_function, ("sum_slices", "add_slices"))
        started = time.perf_counter()
        sum_slices(grid, (self.shape.threads,), arguments)
        add_slices(
            (7 * BODIES // 256,), (256,), (self.partial, self.total, np.int32(7 * BODIES), np.int32(slices))
        )
        cp.cuda.Device().synchronize()
        return time.perf_counter() - started

    def rate(self, slices: int) -> float:
        """G interactions a second, once the result has been found right."""
        seconds = statistics.median(self.seconds(slices) for _ in range(5))
        for body in (0, 12345, BODIES - 1):
            found, expected = self.total[:, body].get(), exact_force(self.model, body)
            for part in (slice(0, 3), slice(3, 6), slice(6, 7)):
                if not np.linalg.norm((found - expected)[part]) <= TOLERANCE * np.linalg.norm(expected[part]):
                    raise SystemExit(f"the CUDA kernel {self.shape} gave {found} for {expected}")
        return BODIES * (BODIES - 1) / seconds / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quadpass", required=True, help="the binary")
    parser.add_argument("--gl-multiprocessors", type=int, default=4, help="how many run fragment programs")
    parser.add_argument("--thorough", action="store_true", help="compile more shapes of CUDA kernel")
    arguments = parser.parse_args()

    model = plummer(arguments.quadpass)
    multiprocessors = cp.cuda.Device().attributes["MultiProcessorCount"]
    print(f"{cp.cuda.runtime.getDeviceProperties(0)['name'].decode()}, N = {BODIES}")
    for precision in ("single", "double-single"):
        shapes = ALL_SHAPES if arguments.thorough else LIKELY_SHAPES
        sums = (CudaSum(model, shape, precision == "double-single") for shape in shapes)
        tried = [(each.rate(slices), each.shape, slices) for each in sums for slices in SLICES]
        cuda, shape, slices = max(tried, key=lambda entry: entry[0])
        ours = bench_rates(arguments.quadpass, f"nbody/hermite-{precision}")
        print(f"{precision}: the best CUDA kernel of {len(tried)} is {shape} in {slices} slices")
        print_ratios(ours, cuda, "G interactions/s")
        each = ours["fragment"] / arguments.gl_multiprocessors / (cuda / multiprocessors)
        print(f"  fragments / CUDA, for a multiprocessor: {each:.2f}")


if __name__ == "__main__":
    main()
