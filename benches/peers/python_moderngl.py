#!/usr/bin/env python3
"""Times quadpass's Python package beside moderngl, in one process and on one driver.

Both keep their shaders and textures from round to round, except where a row makes a new array, and each round ends when
its result is on the host. The two take turns, and swap places in each round. Their results must agree.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import quadpass
from numpy.typing import NDArray

from fluid_moderngl import CORNERS, FLUID, Fluid

Work = Callable[[], NDArray[Any]]

SAXPY = """#version 330 core
uniform sampler2D y, z;
uniform float a;
out float x;
void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    x = a * texelFetch(y, here, 0).r + texelFetch(z, here, 0).r;
}"""
SMALL = 16
PASSES = 2000
# The gallery's own size and steps.
FLUID_SIZE, FLUID_STEPS = 128, 180
LARGE = (2048, 2048, 4)


def small_passes(gpu: quadpass.Gpu, gl: Any, reads_each: bool) -> tuple[Work, Work]:
    """Each pass takes the last one's result, and a new uniform."""
    data = np.random.default_rng(0).random((SMALL, SMALL), np.float32)
    factors = np.linspace(0.5, 1.0, PASSES).tolist()

    saxpy, z = gpu.kernel(SAXPY), gpu.array(data)
    pair, our_result = [gpu.array(data), gpu.array(data)], np.empty_like(data)

    def ours() -> NDArray[Any]:
        x, y = pair
        y.write(data)
        for a in factors:
            saxpy(x, y=y, z=z, a=a)
            if reads_each:
                x.read(our_result)
            x, y = y, x
        return y.read(our_result)

    program = gl.program(vertex_shader=CORNERS, fragment_shader=SAXPY)
    program["y"].value, program["z"].value = 0, 1
    triangle, factor, their_result = gl.vertex_array(program, []), program["a"], np.empty_like(data)
    addend, *textures = (gl.texture((SMALL, SMALL), 1, data, dtype="f4") for _ in range(3))
    targets = [gl.framebuffer(texture) for texture in textures]

    def theirs() -> NDArray[Any]:
        (x, y), (to_x, to_y) = textures, targets
        y.write(data)
        for a in factors:
            y.use(0)
            addend.use(1)
            factor.value = a
            to_x.use()
            triangle.render(vertices=3)
            if reads_each:
                x.read_into(their_result)
            x, y, to_x, to_y = y, x, to_y, to_x
        y.read_into(their_result)
        return their_result

    return ours, theirs


def fluid_from_kernels(gpu: quadpass.Gpu) -> Work:
    """The passes of the gallery's program.toml, as calls."""
    plane = (FLUID_SIZE, FLUID_SIZE)
    velocity, dye = (gpu.zeros((*plane, n), filter="linear", wrap="repeat", ping_pong=True) for n in (2, 3))
    divergence, pressure = gpu.zeros(plane), gpu.zeros(plane, wrap="repeat", ping_pong=True)
    start, diverge, jacobi, project, advect_dye = (
        gpu.kernel(FLUID / f"{name}.frag") for name in ["start", "divergence", "jacobi", "project", "advect"]
    )
    advect = gpu.kernel(FLUID / "advect.frag", defines={"QUANTITY": "vec2"})
    zeros = np.zeros(plane, np.float32)

    def run() -> NDArray[Any]:
        pressure.write(zeros)
        start(velocity, dye)
        for _ in range(FLUID_STEPS):
            advect(velocity, velocity=velocity, quantity=velocity, dt=0.01)
            diverge(divergence, velocity=velocity)
            for _ in range(30):
                jacobi(pressure, pressure=pressure, divergence=divergence)
            project(velocity, velocity=velocity, pressure=pressure)
            advect_dye(dye, velocity=velocity, quantity=dye, dt=0.01)
        return dye.read()

    return run


def round_trip(gpu: quadpass.Gpu, gl: Any, is_new: bool) -> tuple[Work, Work]:
    """64 MiB up and down again: through the same texture and host memory, or through new ones."""
    data = np.random.default_rng(0).random(LARGE, np.float32)
    array, our_result = gpu.zeros(LARGE), np.empty_like(data)
    texture, their_result = gl.texture(LARGE[:2], 4, dtype="f4"), np.empty_like(data)

    def ours() -> NDArray[Any]:
        if is_new:
            return gpu.array(data).read()
        array.write(data)
        return array.read(our_result)

    def theirs() -> NDArray[Any]:
        if is_new:
            new, result = gl.texture(LARGE[:2], 4, data, dtype="f4"), np.empty_like(data)
            new.read_into(result)
            new.release()
            return result
        texture.write(data)
        texture.read_into(their_result)
        return their_result

    return ours, theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="only the rows with this in their names")
    parser.add_argument("--rounds", type=int, default=21)
    options = parser.parse_args()

    gpu, fluid = quadpass.Gpu(), Fluid(FLUID_SIZE)
    gl = fluid.gl
    if gl.info["GL_RENDERER"] != gpu.renderer:
        raise SystemExit(f"moderngl has {gl.info['GL_RENDERER']}, and quadpass {gpu.renderer}")

    class Peer:
        """Makes moderngl's context current for each object that is made. quadpass sees to its own."""

        def __getattr__(self, name: str) -> Any:
            gl.__enter__()
            return getattr(gl, name)

    def their_fluid() -> NDArray[Any]:
        return np.frombuffer(fluid.run(FLUID_STEPS), np.float32).reshape(FLUID_SIZE, FLUID_SIZE, 4)[..., :3]

    def our_program() -> NDArray[Any]:
        return quadpass.run(FLUID / "program.toml", gpu=gpu)["dye"]

    # Each row's unit is so many seconds.
    rows = [
        ("small pass", "us", 1e-6 * PASSES, small_passes(gpu, Peer(), reads_each=False)),
        ("small pass and readback", "us", 1e-6 * PASSES, small_passes(gpu, Peer(), reads_each=True)),
        ("fluid, as kernels", "ms", 1e-3, (fluid_from_kernels(gpu), their_fluid)),
        ("fluid, as a program", "ms", 1e-3, (our_program, their_fluid)),
        ("round trip", "ms", 1e-3, round_trip(gpu, Peer(), is_new=False)),
        ("round trip, new arrays", "ms", 1e-3, round_trip(gpu, Peer(), is_new=True)),
    ]
    print(
        f"{gpu.renderer}: medians (and minima) of {options.rounds} rounds; a ratio above 1 favours quadpass"
    )
    for name, unit, seconds, sides in (row for row in rows if options.filter in row[0]):
        times: list[list[float]] = [[], []]
        for turn in range(1 + options.rounds):
            results = []
            for side in (0, 1) if turn % 2 else (1, 0):
                # No side is timed while the contexts change places.
                gl.__enter__() if side else gpu.finish()
                start = time.perf_counter()
                results.append(sides[side]())
                times[side].append((time.perf_counter() - start) / seconds)
            if not np.allclose(results[0], results[1], rtol=0, atol=1e-3) or not results[0].any():
                raise SystemExit(f"{name}: the two results differ")
        # The first round compiles.
        ours, theirs = (f"{statistics.median(own[1:]):7.2f} ({min(own[1:]):7.2f})" for own in times)
        ratio = statistics.median(peer / own for own, peer in zip(times[0][1:], times[1][1:], strict=True))
        print(f"{name:24} {unit}  quadpass {ours}  moderngl {theirs}  ratio {ratio:.2f}", flush=True)


if __name__ == "__main__":
    main()
