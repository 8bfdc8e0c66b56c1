"""link-programs.py FOLDER: links each program that Mesa captured there, on the first EGL device.

Linking runs a GPU's whole compiler. A check that executes nothing may end before it has made all of its kernels.
"""

import ctypes
import re
import sys
from ctypes import byref, c_char_p, c_int, c_void_p
from pathlib import Path
from typing import Any

STAGES = {"vertex": 0x8B31, "fragment": 0x8B30, "compute": 0x91B9}
PLATFORM_DEVICE, OPENGL_API, RENDERER, LINK_STATUS = 0x313F, 0x30A2, 0x1F01, 0x8B82
CORE_3_3 = (c_int * 7)(0x3098, 3, 0x30FB, 3, 0x30FD, 1, 0x3038)

egl = ctypes.CDLL("libEGL.so.1")
egl.eglGetProcAddress.restype = c_void_p


def call(name: str, *arguments: object, result: Any = c_int) -> Any:
    return ctypes.CFUNCTYPE(result)(egl.eglGetProcAddress(name.encode()))(*arguments)


def open_context() -> None:
    device = c_void_p()
    call("eglQueryDevicesEXT", 1, byref(device), byref(c_int()))
    display = c_void_p(call("eglGetPlatformDisplayEXT", PLATFORM_DEVICE, device, None, result=c_void_p))
    call("eglInitialize", display, None, None)
    call("eglBindAPI", OPENGL_API)
    context = c_void_p(call("eglCreateContext", display, None, None, CORE_3_3, result=c_void_p))
    if not context or not call("eglMakeCurrent", display, None, None, context):
        sys.exit("the first EGL device has no OpenGL 3.3")


def complaint(captured: str) -> str | None:
    program, status = call("glCreateProgram"), c_int()
    _, *parts = re.split(r"\[(\w+) shader\]\n", captured)
    for stage, text in zip(parts[::2], parts[1::2], strict=True):
        shader = call("glCreateShader", STAGES[stage])
        call("glShaderSource", shader, 1, byref(c_char_p(text.encode())), None)
        call("glCompileShader", shader)
        call("glAttachShader", program, shader)
    call("glLinkProgram", program)
    call("glGetProgramiv", program, LINK_STATUS, byref(status))
    log = ctypes.create_string_buffer(1024)
    call("glGetProgramInfoLog", program, len(log), None, log)
    return None if status.value else log.value.decode().strip()


open_context()
programs = {path.read_text(): path for path in Path(sys.argv[1]).rglob("*.shader_test")}
faults = [f"{path}: {log}" for text, path in programs.items() if (log := complaint(text)) is not None]
# A device with fewer texture units is given other shapes of these kernels.
refused = [fault for fault in faults if "Too many fragment shader texture samplers" not in fault]
renderer = call("glGetString", RENDERER, result=c_char_p).decode()
linked, too_wide = len(programs) - len(faults), len(faults) - len(refused)
print(f"{linked} of {len(programs)} programs link on {renderer}; {too_wide} need more texture units")
print(*refused, sep="\n", end="\n" if refused else "")
sys.exit(bool(refused) or not linked or "llvmpipe" in renderer)
