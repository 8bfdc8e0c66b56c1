import inspect
import re
import sys
from pathlib import Path

from support import REPOSITORY, process

import quadpass

PAGE = (REPOSITORY / "docs/python.md").read_text()


def test_the_pages_examples_run():
    Path("examples").symlink_to(REPOSITORY / "examples")
    (shader,) = re.findall(r"```glsl\n(.*?)```", PAGE, re.DOTALL)
    Path("saxpy.frag").write_text(shader)
    Path("test_page.py").write_text("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)))
    done = process(sys.executable, "-m", "pytest", "-W", "error", "test_page.py")
    assert done.returncode == 0 and "1 passed" in done.stdout, done.stdout
    assert Path("failure/index.html").exists()


def test_the_readmes_example_runs():
    Path("examples").symlink_to(REPOSITORY / "examples")
    (example,) = re.findall(r"```python\n(.*?)```", (REPOSITORY / "README.md").read_text(), re.DOTALL)
    done = process(sys.executable, "-W", "error", "-c", example)
    assert done.returncode == 0 and "assert_close" in example, done.stderr


def test_every_public_name_has_a_docstring_and_its_types():
    assert (Path(quadpass.__file__).parent / "py.typed").exists()
    for name in quadpass.__all__:
        public = getattr(quadpass, name)
        assert public.__doc__, name
        if inspect.isfunction(public):
            assert {*inspect.signature(public).parameters, "return"} == set(public.__annotations__), name
