#!/usr/bin/env python3
"""Times the gallery's fluid as one `quadpass run`, beside a moderngl script of the same shaders.

Each side is a process of its own, and the two take turns. Both are timed whole, and from their first pass to their
last readback; there quadpass leaves out the compiling that a driver puts off until the first draw, so the script draws
each shader once beforehand. The two results must agree.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

FLUID = Path(__file__).resolve().parents[2] / "examples/gallery/fluid"
CORNERS = """#version 330 core
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"""
# Each sampler keeps one texture unit, which no other sampler of the same shader has.
UNITS = {"velocity": 0, "divergence": 0, "quantity": 1, "pressure": 1}
CHANNELS = {"velocity": 2, "dye": 4, "divergence": 1, "pressure": 1}


class Fluid:
    """The passes of the gallery's program.toml, written by hand."""

    def __init__(self, size: int) -> None:
        import moderngl

        self.gl = moderngl.create_standalone_context(backend="egl", libgl="libGL.so.1", libegl="libEGL.so.1")
        self.size = size
        self.textures: dict[str, list[Any]] = {}
        self.targets: dict[int, Any] = {}
        for name, channels in CHANNELS.items():
            self.textures[name] = [self.gl.texture((size, size), channels, dtype="f4") for _ in range(2)]
            for texture in self.textures[name]:
                texture.filter = (moderngl.LINEAR if channels > 1 else moderngl.NEAREST,) * 2
                self.targets[texture.glo] = self.gl.framebuffer(texture)
        self.kernels = {name: self.kernel(name) for name in ["start", "divergence", "jacobi", "project"]}
        self.kernels |= {
            kind: self.kernel("advect", f"#define QUANTITY {kind}\n") for kind in ["vec2", "vec3"]
        }

    def kernel(self, name: str, defines: str = "") -> Any:
        text = (FLUID / f"{name}.frag").read_text()
        text = text.replace('#include "grid.glsl"', defines + (FLUID / "grid.glsl").read_text())
        program = self.gl.program(vertex_shader=CORNERS, fragment_shader=text)
        for uniform, value in [("output_size", (self.size, self.size)), ("dt", 0.01), *UNITS.items()]:
            if hasattr(program.get(uniform, None), "value"):
                program[uniform].value = value
        return self.gl.vertex_array(program, [])

    def draw(self, kernel: str, written: str, **read: str) -> None:
        for sampler, array in read.items():
            self.textures[array][0].use(UNITS[sampler])
        self.targets[self.textures[written][1].glo].use()
        self.kernels[kernel].render(vertices=3)
        self.textures[written].reverse()

    def run(self, steps: int) -> bytes:
        self.targets[self.textures["pressure"][0].glo].clear()
        both = self.gl.framebuffer([self.textures["velocity"][0], self.textures["dye"][0]])
        both.use()
        self.kernels["start"].render(vertices=3)
        both.release()
        for _ in range(steps):
            self.draw("vec2", "velocity", velocity="velocity", quantity="velocity")
            self.draw("divergence", "divergence", velocity="velocity")
            for _ in range(30):
                self.draw("jacobi", "pressure", pressure="pressure", divergence="divergence")
            self.draw("project", "velocity", velocity="velocity", pressure="pressure")
            self.draw("vec3", "dye", velocity="velocity", quantity="dye")
        return bytes(self.textures["dye"][0].read())


def script(size: int, steps: int, out: Path) -> None:
    """The peer's whole process."""
    fluid = Fluid(size)
    fluid.run(1)
    start = time.perf_counter()
    dye = fluid.run(steps)
    seconds = time.perf_counter() - start
    np.save(out, np.frombuffer(dye, np.float32).reshape(size, size, 4)[..., :3])
    print(json.dumps({"seconds": seconds, "renderer": fluid.gl.info["GL_RENDERER"]}))


def timed(command: list[str]) -> tuple[float, float, str]:
    """The seconds of a whole process and of its passes, and its renderer."""
    start = time.perf_counter()
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return time.perf_counter() - start, report["seconds"], report["renderer"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quadpass", default="target/release/quadpass")
    parser.add_argument("--size", type=int, default=64)
    parser.add_argument("--steps", type=int, default=60)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--script", type=Path, help="be the peer, and save the dye there")
    options = parser.parse_args()
    if options.script:
        return script(options.size, options.steps, options.script)

    with tempfile.TemporaryDirectory() as folder:
        work = ["--size", str(options.size), "--steps", str(options.steps)]
        ours = [options.quadpass, "run", str(FLUID / "program.toml"), *work, "--json"]
        commands = {
            "quadpass": [*ours, "--output", f"dye={folder}/quadpass.npy"],
            "moderngl": [sys.executable, __file__, *work, "--script", f"{folder}/moderngl.npy"],
        }
        # The first round fills the driver's cache of shaders.
        rounds = [{name: timed(line) for name, line in commands.items()} for _ in range(1 + options.runs)][1:]
        difference = np.abs(np.load(f"{folder}/quadpass.npy") - np.load(f"{folder}/moderngl.npy")).max()
    renderers = {renderer for _, _, renderer in rounds[0].values()}
    if len(renderers) > 1 or not difference <= 1e-3:
        raise SystemExit(f"the two differ by {difference}, on {renderers}")
    print(f"{renderers.pop()}: medians of {options.runs} runs; the dyes differ by {difference:.1e}")
    for name in commands:
        whole = statistics.median(each[name][0] for each in rounds)
        passes = statistics.median(each[name][1] for each in rounds)
        print(f"{name}: {whole:.3f} s in all, {passes:.4f} s in passes")


if __name__ == "__main__":
    main()
