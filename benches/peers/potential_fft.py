"""The potential of a dense random grid by quadpass, against FFT convolution in SciPy and in CuPy.

Needs NumPy and SciPy, and for CuPy's row an NVIDIA card:
python3 benches/peers/potential_fft.py --quadpass target/release/quadpass
"""

import argparse
import importlib.util
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.fft
import scipy.signal

# What quadpass promises, as a share of max |potential|. A result that misses it ends the run.
ACCURACY = 1e-5


def green(xp: Any, offsets: Any) -> Any:
    """-1/r on the cube with these offsets along each axis, and 0 at r = 0. `xp` is NumPy or CuPy."""
    squares = offsets * offsets
    r2 = squares[:, None, None] + squares[None, :, None] + squares[None, None, :]
    r2[r2 == 0] = xp.inf
    return -1 / xp.sqrt(r2)


def by_real_transforms(xp: Any, fft: Any, density: Any) -> Any:
    """The convolution as one would tune it by hand: real transforms, and the least padding that is right."""
    size = len(density)
    length = scipy.fft.next_fast_len(2 * size - 2, real=True)
    places, shape = xp.arange(length, dtype=density.dtype), (length,) * 3
    spectrum = fft.rfftn(density, shape)
    spectrum *= fft.rfftn(green(xp, xp.minimum(places, length - places))).real
    return fft.irfftn(spectrum, shape)[:size, :size, :size]


def by_fftconvolve(density: Any) -> Any:
    """The convolution as most people would write it."""
    offsets = np.arange(1 - len(density), len(density), dtype=density.dtype)
    return scipy.signal.fftconvolve(green(np, offsets), density, mode="valid")


def fastest(runs: int, work: Callable[[], Any]) -> tuple[float, Any]:
    """The least seconds that `work` takes in so many runs, and its result."""
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def run_quadpass(quadpass: Path, density: Any, runs: int, stage: str) -> tuple[dict[str, Any], Any]:
    """The report of the fastest run, and the potential."""
    with tempfile.TemporaryDirectory() as folder:
        source, result = f"{folder}/density.npy", f"{folder}/potential.npy"
        np.save(source, density)
        command = [str(quadpass), "potential", source, "--out", result, "--stage", stage, "--json"]
        reports = [json.loads(subprocess.check_output(command)) for _ in range(runs)]
        return min(reports, key=lambda report: report["seconds"]), np.load(result)


def run_cupy(density: Any, runs: int) -> tuple[float, Any, int]:
    """Seconds from upload to readback, the potential, and the card's multiprocessors."""
    import cupy as cp

    # The first run compiles kernels and plans the transforms.
    seconds, potential = fastest(runs + 1, lambda: by_real_transforms(cp, cp.fft, cp.asarray(density)).get())
    return seconds, potential, cp.cuda.Device().attributes["MultiProcessorCount"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quadpass", type=Path, required=True, help="the binary to measure")
    parser.add_argument("--size", type=int, default=201, help="cells along each side")
    parser.add_argument("--runs", type=int, default=2, help="the fastest of so many counts")
    parser.add_argument(
        "--fragment-multiprocessors", type=int, default=4, help="how many run fragment programs: 4 on an H100"
    )
    arguments = parser.parse_args()
    size, runs, cores = arguments.size, arguments.runs, len(os.sched_getaffinity(0))
    if size < 2 or runs < 1:
        parser.error("--size must be at least 2, and --runs at least 1")

    density = np.random.default_rng(6).random((size,) * 3, dtype=np.float32)
    report, potential = run_quadpass(arguments.quadpass.resolve(), density, runs, "fragment")
    rows = {"quadpass": (report["seconds"], potential)}
    with scipy.fft.set_workers(cores):
        # This one pads to three times the size, and one run of it is long enough.
        rows[f"SciPy fftconvolve, {cores} cores"] = fastest(1, lambda: by_fftconvolve(density))
        rows[f"SciPy rfftn, {cores} cores"] = fastest(
            runs, lambda: by_real_transforms(np, scipy.fft, density)
        )
        exact = by_real_transforms(np, scipy.fft, density.astype(np.float64))
    if importlib.util.find_spec("cupy"):
        cupy_seconds, potential, multiprocessors = run_cupy(density, runs)
        rows["CuPy rfftn"] = (cupy_seconds, potential)
        dispatched, potential = run_quadpass(arguments.quadpass.resolve(), density, runs, "compute")
        rows["quadpass, compute stage"] = (dispatched["seconds"], potential)

    print(f"{report['renderer']}: {size}^3 cells in f32, with the kernel's spectrum and all transfers")
    print(f"{'':28} seconds  error / max  quadpass's speed / this")
    for name, (seconds, potential) in rows.items():
        error = np.abs(potential - exact).max() / np.abs(exact).max()
        if not error <= ACCURACY:
            raise SystemExit(f"{name} is off by {error:.1e} of the largest potential")
        print(f"{name:28} {seconds:7.3f} {error:12.1e} {seconds / report['seconds']:24.3f}")
    if "CuPy rfftn" in rows:
        ours = arguments.fragment_multiprocessors
        ratio = cupy_seconds * multiprocessors / (report["seconds"] * ours)
        print(f"quadpass / CuPy a multiprocessor ({ours} against {multiprocessors}): {ratio:.2f}")
        print("That ratio flatters quadpass: CuPy's time includes transfers, which use no multiprocessor.")
    else:
        print("CuPy is not installed, so it was not run.")


if __name__ == "__main__":
    main()
