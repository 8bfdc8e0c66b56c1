"""Packed Life in fragment programs against packed Life in CUDA, on the same soup and the same card.

Needs an NVIDIA card, CuPy and NumPy:  python3 benches/peers/life_cuda.py --quadpass target/release/quadpass
"""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

import cupy as cp

from stages import bench_rates, print_ratios, quadpass_json

# Words a lane and generations a launch. The fastest on the card at hand is the one reported.
SHAPES = [(2, 8), (4, 4), (4, 8)]
# Steps are a multiple of this, so that no shape has a remainder.
STEP_MULTIPLE = 24
THREADS = 128
WORKING_LANES = 30


def run_quadpass(quadpass: Path, size: int, *flags: str) -> Any:
    """The report of one run on the soup."""
    soup = ["--soup", "0.5", "--seed", "1", "--size", f"{size}x{size}", "--topology", "torus"]
    return quadpass_json(quadpass, "life", *soup, *flags)


def pack(cells: Any, words: int) -> Any:
    """Cell i of each lane becomes bit i // words of word i % words."""
    interleaved = cp.ascontiguousarray(cells.reshape(-1, 32, words).transpose(0, 2, 1))
    return cp.packbits(interleaved.ravel(), bitorder="little").view(cp.uint32)


def run_cuda(kernel: Any, cells: Any, words: int, generations: int, steps: int) -> tuple[float, int]:
    """The seconds that `steps` generations take, and the population after them."""
    height, columns = cells.shape[0], cells.shape[1] // (32 * words)
    # As many bands as fill the card exactly once: a second, partial wave would leave most of it idle.
    blocks_each = cp.cuda.driver.occupancyMaxActiveBlocksPerMultiprocessor(kernel.kernel.ptr, THREADS, 0)
    blocks = blocks_each * cp.cuda.Device().attributes["MultiProcessorCount"]
    bands = blocks * THREADS // 32 * WORKING_LANES // (columns + 2)
    band_rows = 2 * -(-height // (2 * bands))
    shape = [cp.int32(value) for value in (columns, height, band_rows)]

    old = pack(cells, words)
    new = cp.empty_like(old)
    kernel((blocks,), (THREADS,), (old, new, *shape))
    cp.cuda.Device().synchronize()
    start = time.perf_counter()
    for _ in range(steps // generations):
        kernel((blocks,), (THREADS,), (old, new, *shape))
        old, new = new, old
    cp.cuda.Device().synchronize()
    return time.perf_counter() - start, int(cp.unpackbits(old.view(cp.uint8)).sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quadpass", type=Path, required=True, help="the binary to measure")
    parser.add_argument("--size", type=int, default=16384, help="the side of the torus, a multiple of 128")
    parser.add_argument("--steps", type=int, default=7200, help=f"a multiple of {STEP_MULTIPLE}")
    parser.add_argument(
        "--fragment-multiprocessors", type=int, default=4, help="how many run fragment programs: 4 on an H100"
    )
    arguments = parser.parse_args()
    quadpass, size, steps = arguments.quadpass.resolve(), arguments.size, arguments.steps
    if size <= 0 or size % 128 or steps <= 0 or steps % STEP_MULTIPLE:
        parser.error(f"--size must be a positive multiple of 128, and --steps of {STEP_MULTIPLE}")

    with tempfile.TemporaryDirectory() as folder:
        soup = f"{folder}/soup.npy"
        run_quadpass(quadpass, size, "--steps", "0", "--out", soup)
        cells = cp.load(soup)
    report = run_quadpass(quadpass, size, "--steps", str(steps))
    gigacells = size * size * steps / 1e9

    names = [f"life<{words}, {generations}>" for words, generations in SHAPES]
    source = Path(__file__).with_name("life.cu").read_text()
    module = cp.RawModule(code=source, options=("-std=c++17",), name_expressions=names)
    cuda = 0.0
    for name, (words, generations) in zip(names, SHAPES, strict=True):
        seconds, population = run_cuda(module.get_function(name), cells, words, generations, steps)
        if population != report["population"]:
            raise SystemExit(f"{name} ends with {population} cells, and quadpass with {report['population']}")
        rate = gigacells / seconds
        print(f"CUDA, {words} words a lane, {generations:2} generations a launch: {rate:.0f} Gcell/s")
        cuda = max(cuda, rate)

    timed = {
        "fragment": report,
        "compute": run_quadpass(quadpass, size, "--steps", str(steps), "--stage", "compute"),
    }
    if timed["compute"]["population"] != report["population"]:
        raise SystemExit("the two stages end with different populations")
    print(f"\n{report['renderer']}: {size}x{size} torus, {steps} steps, {report['population']} cells on all")
    print("A whole run, with its upload and readback:")
    print_ratios({stage: gigacells / run["seconds"] for stage, run in timed.items()}, cuda, "Gcell/s")
    ours = bench_rates(quadpass, "life/torus")
    print("The passes alone, as for CUDA, on bench's 16384x16384:")
    print_ratios(ours, cuda, "Gcell/s")
    cuda_each = cuda / cp.cuda.Device().attributes["MultiProcessorCount"]
    each = ours["fragment"] / arguments.fragment_multiprocessors / cuda_each
    print(f"  fragments / CUDA, for a multiprocessor: {each:.2f}")


if __name__ == "__main__":
    main()
