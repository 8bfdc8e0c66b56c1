"""Fragment shaders on NumPy arrays, on any OpenGL 3.3 driver.

`run` runs a shader or a program once, and `testing.assert_close` compares a result with NumPy's. A `Gpu`
keeps kernels and arrays between calls. `life`, `forces` and `reduce` are three of quadpass's own
computations. The manual's page is docs/python.md.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from . import _native
from ._errors import DriverError, Error, InputError, NumericsError, PrecisionWarning, ShaderError, StateError
from ._native import Kernel

__version__: str = _native.VERSION
__all__ = [
    "Array",
    "DriverError",
    "Error",
    "Forces",
    "Gpu",
    "InputError",
    "Kernel",
    "NumericsError",
    "PrecisionWarning",
    "ShaderError",
    "StateError",
    "forces",
    "life",
    "reduce",
    "run",
    "testing",
]

if TYPE_CHECKING:
    from . import testing
    from ._gpu import Array, Gpu
    from ._run import run
    from ._systems import Forces, forces, life, reduce
else:
    # These need NumPy, whose import would be most of a short command's time.
    _HOMES = {
        "._gpu": ["Array", "Gpu"],
        "._run": ["run"],
        "._systems": ["Forces", "forces", "life", "reduce"],
    }

    def __getattr__(name: str) -> object:
        if name == "testing":
            return import_module(".testing", __name__)
        for home, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(home, __name__), name))
        raise AttributeError(f"module 'quadpass' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
