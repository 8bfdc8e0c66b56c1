"""Times quadpass's Wilson operator and a tuned CUDA one on the same card, at 16x16x16x64.

A data-centre GPU runs fragment programs on a few of its multiprocessors only, so CUDA is timed twice: held to
that many, and on the whole card. Every launch shape is checked against the equation before it is timed, and
the best is reported. Needs CuPy and NumPy.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cupy as cp
import numpy as np

from stages import bench_rates, print_ratios

Array = np.ndarray[Any, Any]

LX, LY, LZ, LT = 16, 16, 16, 64
HALF_VOLUME = LX * LY * LZ * LT // 2
FLOPS_A_SITE = 1320
# The f32 result may differ from the f64 one by this share of the largest entry.
TOLERANCE = 1e-5
RANDOM = np.random.default_rng(1)


@dataclass(frozen=True)
class Launch:
    threads: int
    blocks_per_multiprocessor: int  # which caps the registers
    stream_links: bool


# Held to a few multiprocessors, each has exactly one block, which must then be large.
CONFINED = [Launch(threads, 1, stream) for threads in (512, 768, 1024) for stream in (False, True)]
WHOLE_CARD = [Launch(*shape, stream) for shape in ((64, 8), (128, 6), (256, 2)) for stream in (False, True)]


def gaussian(*shape: int) -> Array:
    return RANDOM.standard_normal(shape) + 1j * RANDOM.standard_normal(shape)


def random_links() -> Array:
    """SU(3) matrices, indexed [t, z, y, x, mu, row, column]."""
    a, b = gaussian(2, LT, LZ, LY, LX, 4, 3)
    a /= np.sqrt((a.conj() * a).real.sum(-1, keepdims=True))
    b -= (a.conj() * b).sum(-1, keepdims=True) * a
    b /= np.sqrt((b.conj() * b).real.sum(-1, keepdims=True))
    cross = np.roll(a, -1, -1) * np.roll(b, -2, -1) - np.roll(a, -2, -1) * np.roll(b, -1, -1)
    return np.stack([a, b, cross.conj()], axis=-2)


def hopping_term(links: Array, psi: Array) -> Array:
    """The equation in f64, for a spinor indexed [t, z, y, x, spin, colour]."""
    pauli = [np.array(sigma) for sigma in ([[0, 1], [1, 0]], [[0, -1j], [1j, 0]], [[1, 0], [0, -1]])]
    gammas = [np.kron(pauli[1], sigma) for sigma in pauli] + [np.kron(pauli[2], np.eye(2))]
    result = np.zeros_like(psi)
    for mu, gamma in enumerate(gammas):
        link, axis = links[..., mu, :, :].copy(), 3 - mu
        if mu == 3:
            link[-1] *= -1
        forward = np.roll(psi, -1, axis) @ link.swapaxes(-1, -2)
        backward = np.roll(psi @ link.conj(), 1, axis)
        result += forward + backward + gamma @ (backward - forward)
    return result


def of_parity(field: Array, parity: int) -> Array:
    return np.asarray(field[np.indices((LT, LZ, LY, LX)).sum(0) % 2 == parity])


def packed_spinor(psi: Array, parity: int) -> Array:
    """[half, colour, site, spin]"""
    halves = of_parity(psi, parity).reshape(HALF_VOLUME, 2, 2, 3)
    return np.ascontiguousarray(halves.transpose(1, 3, 0, 2), dtype=np.complex64)


def packed_links(links: Array) -> Array:
    """[parity, mu, column, site, row]"""
    rows = np.stack([of_parity(links, parity)[:, :, :2, :] for parity in (0, 1)])
    return np.ascontiguousarray(rows.transpose(0, 2, 4, 1, 3), dtype=np.complex64)


@cache
def compiled(launch: Launch) -> Any:
    defines = {"LX": LX, "LY": LY, "LZ": LZ, "LT": LT, "THREADS": launch.threads}
    defines |= {"BLOCKS_PER_SM": launch.blocks_per_multiprocessor, "STREAM_LINKS": int(launch.stream_links)}
    options = ("-std=c++17", *(f"-D{name}={value}" for name, value in defines.items()))
    kernel = cp.RawKernel(Path(__file__).with_name("qcd_wilson.cu").read_text(), "wilson", options)
    with cp.cuda.Device(0):
        kernel.compile()
    return kernel


class Problem:
    def __init__(self) -> None:
        links, psi = random_links(), gaussian(LT, LZ, LY, LX, 4, 3)
        self.links, self.psi = cp.asarray(packed_links(links)), cp.asarray(packed_spinor(psi, 1))
        self.expected = packed_spinor(hopping_term(links, psi), 0)

    def gflops(self, launch: Launch, blocks: int, repeats: int) -> float:
        kernel, result = compiled(launch), cp.asarray(np.zeros_like(self.expected))
        arguments = (self.links, self.psi, result, cp.int32(-(-HALF_VOLUME // blocks)))

        kernel((blocks,), (launch.threads,), arguments)
        error = float(abs(result.get() - self.expected).max() / abs(self.expected).max())
        if not error < TOLERANCE:
            raise SystemExit(f"the CUDA kernel is wrong by {error:.1e} with {launch}")

        # A graph keeps Python's cost of a launch out of a kernel that takes a few dozen microseconds.
        with cp.cuda.Stream(non_blocking=True) as stream:
            stream.begin_capture()
            for _ in range(repeats):
                kernel((blocks,), (launch.threads,), arguments)
            graph = stream.end_capture()
            milliseconds = []
            for _ in range(3):
                start = stream.record()
                graph.launch(stream)
                end = stream.record()
                end.synchronize()
                milliseconds.append(float(cp.cuda.get_elapsed_time(start, end)))
        return FLOPS_A_SITE * HALF_VOLUME * repeats / min(milliseconds) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quadpass", required=True, metavar="PATH", help="the quadpass binary")
    parser.add_argument(
        "--multiprocessors", type=int, default=4, help="how many run fragment programs (4 on an H100 or H200)"
    )
    arguments = parser.parse_args()
    few = arguments.multiprocessors
    card = cp.cuda.runtime.getDeviceProperties(0)
    many = card["multiProcessorCount"]

    ours = bench_rates(arguments.quadpass, "qcd/wilson")
    with ThreadPoolExecutor() as pool:
        compiling = pool.map(compiled, CONFINED + WHOLE_CARD)
        problem = Problem()
        list(compiling)
    confined = {launch: problem.gflops(launch, few, 20) for launch in CONFINED}
    whole = {launch: problem.gflops(launch, HALF_VOLUME // launch.threads, 200) for launch in WHOLE_CARD}

    print(f"Wilson hopping term, {LX}x{LY}x{LZ}x{LT}, f32, on {card['name'].decode()}")
    for count, rates in ((few, confined), (many, whole)):
        launch, rate = max(rates.items(), key=lambda entry: entry[1])
        print(
            f"CUDA     on {count:3} multiprocessors: {rate:6.0f} GFLOP/s, {rate / count:5.1f} each; {launch}"
        )
    print_ratios(ours, max(whole.values()), "GFLOP/s")
    print(
        f"  fragments / CUDA, both on {few} multiprocessors: {ours['fragment'] / max(confined.values()):.2f}"
    )


if __name__ == "__main__":
    main()
