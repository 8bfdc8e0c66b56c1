#!/usr/bin/env python3
"""Times quadpass's sum and sort beside CuPy's, on one GPU in one run.

Both sides start with the data on the device. A sum includes reading the result back; a sort leaves
float keys and their 32-bit values in order on the device. CuPy sorts by radix, which needs scatter;
quadpass's bitonic network does about log2(n)^2 / 4 comparisons for each key.
"""

import argparse
import statistics
import time
from collections.abc import Callable

import cupy

from stages import bench_results, print_ratios

RUNS = 15


def median_seconds(work: Callable[[], object]) -> float:
    """Wall clock up to a synchronisation, after one run that compiles and fills the memory pool."""
    times = []
    for _ in range(1 + RUNS):
        start = time.perf_counter()
        work()
        cupy.cuda.Device().synchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def cupy_sum(count: int) -> float:
    """GB/s."""
    values = cupy.random.default_rng(1).random(count, dtype=cupy.float32)
    if abs(float(values.sum()) / float(values.sum(dtype=cupy.float64)) - 1) > 1e-5:
        raise SystemExit("CuPy's sum is wrong")
    return 4 * count / median_seconds(lambda: float(values.sum())) / 1e9


def cupy_sort(count: int) -> float:
    """Million pairs a second."""
    keys = 2 * cupy.random.default_rng(1).random(count, dtype=cupy.float32) - 1
    values = cupy.arange(count, dtype=cupy.uint32)

    def sort_pairs() -> tuple[cupy.ndarray, cupy.ndarray]:
        order = cupy.argsort(keys)
        return keys[order], values[order]

    sorted_keys, sorted_values = sort_pairs()
    if not ((sorted_keys[:-1] <= sorted_keys[1:]).all() and (keys[sorted_values] == sorted_keys).all()):
        raise SystemExit("CuPy's sort is wrong")
    return count / median_seconds(sort_pairs) / 1e6


def main() -> None:
    """Prints quadpass's rate on each stage beside CuPy's."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quadpass", required=True, metavar="PATH", help="the binary to time")
    arguments = parser.parse_args()
    device = cupy.cuda.runtime.getDeviceProperties(cupy.cuda.Device().id)
    print(f"{device['name'].decode()}, CuPy {cupy.__version__}")
    for name, peer in [("reduce/sum", cupy_sum), ("stream/sort", cupy_sort)]:
        results = bench_results(arguments.quadpass, name)
        size, unit = results["fragment"]["size"], results["fragment"]["unit"]
        count = 1 << int(size.split()[0].removeprefix("2^"))
        print(f"{name}, {size}")
        print_ratios({stage: row["rate"] for stage, row in results.items()}, peer(count), unit)


if __name__ == "__main__":
    main()
