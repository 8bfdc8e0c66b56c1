"""The package's exceptions, and the library's messages in Python's terms."""

import os
import re


class Error(Exception):
    """The base of quadpass's exceptions. Each message names the place and the cause."""


class InputError(Error, ValueError):
    """An argument, a name or a program is wrong, or past a limit."""


class ShaderError(InputError):
    """A shader does not compile or link. The message quotes its file and line."""


class NumericsError(Error, ArithmeticError):
    """The computation ran, and its result cannot be trusted."""


class DriverError(Error, RuntimeError):
    """No OpenGL driver works here, or it failed, ran out of memory or lacks a feature."""


class StateError(Error, RuntimeError):
    """A `Gpu` was used after `close`, on another thread, after a fork, or during another call."""


class PrecisionWarning(RuntimeWarning):
    """Rounding changed an input, or a limit of the path may have spoilt a result."""


_CLASSES = {each.__name__: each for each in (InputError, ShaderError, NumericsError, DriverError, StateError)}
for _class in (Error, *_CLASSES.values(), PrecisionWarning):
    _class.__module__ = "quadpass"

# The library names its own settings. These patterns, in turn, make them the arguments that set them here.
_SETTINGS = [
    (r"`Program::input` (\S+)=FILE", r"inputs={'\1': ...}"),
    (r"`Program::set` (\S+)=VALUE", r"uniforms={'\1': ...}"),
    (r"`Program::set` (\S+):", r"uniforms['\1']:"),
    (r"`Program::feed` (\S+)=(\w+)", r"feed={'\1': '\2'}"),
    (r"write `Runner::save` (\S+)=FILE", r"take ['\1'] of the result"),
    (r"`Program::size` WxH", "shape=(rows, columns)"),
    (r"`Program::size` (\d+)x(\d+)(?![x\d])", r"shape=(\2, \1)"),
    (r"`Program::size`", "shape"),
    (r"`Program::input`", "inputs"),
    (r"`Program::set`", "uniforms"),
    (r"`(?:Program|Settings)::(counter|feed|filter|vertex|wrap|gravity|softening)`", r"\1"),
    (r"use `KeptArray::ping_pong`", "make it with ping_pong=True"),
    (r"`Backend::Cpu`", "path='cpu'"),
    (r"`Variant::Tuned`", "path='tuned'"),
    (r"`Stage::Compute`", "stage='compute'"),
    (r"`Stage::Fragment`", "stage='fragment'"),
    (r"; if the columns are in another order, give `Columns`", ""),
    (r" numbers joined by commas", " numbers"),
    (r"\((\d+)x(\d+) R(32\w+)\)", r"(shape (\2, \1), \3)"),
    (r"\((\d+)x(\d+) RG(32\w+)\)", r"(shape (\2, \1) with 2 channels, \3)"),
    (r"\((\d+)x(\d+) RGBA(32\w+)\)", r"(shape (\2, \1) with 3 or 4 channels, \3)"),
    (r", 32F\)", ", float32)"),
    (r", 32I\)", ", int32)"),
    (r", 32UI\)", ", uint32)"),
    (r"raise the `max_cells` of `Life::within`", "use a smaller grid"),
]


def reword(message: str) -> str:
    for setting, argument in _SETTINGS:
        message = re.sub(setting, argument, message)
    return message


def from_library(kind: str, message: str) -> Error:
    """For the native module: an exception of the class called `kind`."""
    return _CLASSES[kind](reword(message))


def from_system(number: int, path: str) -> OSError:
    """For the native module: what `open` would have raised."""
    if os.name == "nt":
        return OSError(None, "the file cannot be read", path, number)
    return OSError(number, os.strerror(number), path)
