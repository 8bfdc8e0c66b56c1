"""The plugin that pytest finds by its entry point."""

from collections.abc import Iterator

import pytest

import quadpass


@pytest.fixture(scope="session")
def gpu() -> Iterator["quadpass.Gpu"]:
    """A `quadpass.Gpu` for the whole session, on the device that QUADPASS_DEVICE names, or else the best.

    Where there is no driver its tests fail, since a skipped test would look like a passed one.
    """
    try:
        opened = quadpass.Gpu()
    except quadpass.Error as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    with opened:
        yield opened
