"""Shaders and helpers that the tests share."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

REPOSITORY = Path(__file__).resolve().parents[2]
COMMAND = str(Path(sys.executable).with_name("quadpass"))
# With no vendor library EGL has no devices, and with no display there is no hidden window.
NO_DRIVER = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/dev/null", "DISPLAY": "", "WAYLAND_DISPLAY": ""}

SAXPY = """#version 330 core
uniform sampler2D y, z;
uniform float a;
out float x;
void main() { ivec2 p = ivec2(gl_FragCoord.xy); x = a * texelFetch(y, p, 0).r + texelFetch(z, p, 0).r; }
"""

SHIFT = """#version 330 core
#include "lib/array.glsl"
uniform sampler2D y;
out float x;
void main() { x = fetch(y, max(output_index() - 1, 0)).r; }
"""

COUNT = """#version 330 core
uniform int turns;
out float x;
void main() { x = 0.0; for (int i = 0; i < turns; i++) x += float((i * 7) % 5 >= 0); }
"""


def copier(kind="float", channels=1):
    """A shader whose output x is its input y."""
    prefix = {"float": "", "int": "i", "uint": "u"}[kind]
    texel = kind if channels == 1 else f"{prefix}vec{channels}"
    return f"""#version 330 core
        uniform {prefix}sampler2D y;
        out {texel} x;
        void main() {{ x = {texel}(texelFetch(y, ivec2(gl_FragCoord.xy), 0)); }}"""


def floats(*shape, seed=0):
    return np.random.default_rng(seed).random(shape, np.float32)


def layouts(array):
    """The same values, as NumPy may hold them."""
    read_only = array.copy()
    read_only.flags.writeable = False
    unaligned = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    unaligned[...] = array
    return {
        "Fortran": np.asfortranarray(array),
        "strided": np.repeat(array, 2, axis=-1)[..., ::2],
        "backwards": np.flip(np.flip(array).copy()),
        "big-endian": array.astype(array.dtype.newbyteorder(">")),
        "read-only": read_only,
        "unaligned": unaligned,
        "list": array.tolist(),
        "masked nowhere": np.ma.array(array),
    }


def process(*words, env=None, **options):
    environment = os.environ | (env or {})
    return subprocess.run(
        words, capture_output=True, text=True, timeout=45, check=False, env=environment, **options
    )


PRELUDE = f"""
import gc, os, signal, sys, threading, time
import numpy as np
import quadpass
SAXPY = {SAXPY!r}
ones = np.ones((4, 4), np.float32)

def works(gpu=None):
    return (quadpass.run(SAXPY, dict(y=ones, z=ones), dict(a=2), gpu=gpu)["x"] == 3).all()

def refusal(call):
    try:
        call()
    except quadpass.StateError as error:
        return str(error)
    return "nothing was raised"

def on_a_thread(call):
    results = []
    thread = threading.Thread(target=lambda: results.append(call()))
    thread.start()
    thread.join()
    return results[0]
"""


def script(text, **options):
    """Runs Python in a process of its own, which must end cleanly with nothing on standard error."""
    done = process(sys.executable, "-P", "-c", PRELUDE + textwrap.dedent(text), **options)
    assert (done.returncode, done.stderr) == (0, ""), f"exit {done.returncode}: {done.stderr}"
    return done.stdout
