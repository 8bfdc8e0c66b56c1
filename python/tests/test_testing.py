import re
import sys
from pathlib import Path

import numpy as np
import pytest
from support import NO_DRIVER, floats, layouts, process

import quadpass
from quadpass.testing import assert_close

nan, inf = np.nan, np.inf


@pytest.mark.parametrize(
    "actual, expected, tolerances",
    [
        ([1.0, 1000.0], [1 + 9e-6, 1000.009], {}),
        ([101.0], [100], {"rtol": 0.01}),
        ([103.0], [100], {"rtol": 0.01, "atol": 2}),
        ([nan, inf, -inf], [nan, inf, -inf], {"atol": 0}),
        (np.ones((2, 2)), 1, {}),
        ([True], [1], {}),
        ([2**53 + 1], [2**53], {"rtol": 1e-9}),
    ],
)
def test_what_passes(actual, expected, tolerances):
    assert_close(actual, expected, **tolerances)


@pytest.mark.parametrize(
    "actual, expected, tolerances",
    [
        ([1.0], [1 + 2e-5], {}),
        ([10**7], [10**7 + 1], {}),
        ([1e-9], [0], {"rtol": 0.5}),
        ([100.0], [99], {"rtol": 0.01}),
        ([nan], [1], {"atol": 1e308}),
        ([1.0], [nan], {"atol": 1e308}),
        ([1.0], [inf], {"rtol": 1e308, "atol": 1e308}),
        ([inf], [1e308], {"rtol": 1e308}),
        ([inf], [-inf], {"rtol": 1}),
        ([1e308], [-1e308], {"rtol": 1}),
        (np.uint8([0]), np.uint8([255]), {"atol": 1}),
        (np.ones((3, 1)), np.ones(3), {}),
        (np.ones((2, 3)), np.ones((3, 2)), {}),
        (1.0, np.ones(3), {}),
        ([], [], {}),
        ([], 1, {}),
    ],
)
def test_what_fails(actual, expected, tolerances):
    with pytest.raises(AssertionError):
        assert_close(actual, expected, **tolerances)


def test_what_cannot_be_judged():
    for tolerances in [{"rtol": nan}, {"atol": inf}, {"atol": -1}]:
        with pytest.raises(quadpass.InputError, match="finite number"):
            assert_close([1.0], [2.0], **tolerances)
    with pytest.raises(quadpass.InputError, match="float64 cannot hold actual"):
        assert_close([2**53 + 1], [2**53])
    for actual in [[1 + 1j], {"x": [1]}, None]:
        with pytest.raises(TypeError):
            assert_close(actual, 1)


@pytest.mark.parametrize(
    "shape, index, place",
    [
        ((9,), 7, "element 7 is"),
        ((4, 9), (3, 1), "row 3, column 1 is"),
        ((4, 9, 3), (3, 1, 2), "row 3, column 1, channel 2 is"),
        ((4, 9, 5), (3, 1, 4), "element [3, 1, 4] is"),
    ],
)
def test_the_worst_texel_is_named_in_any_layout(shape, index, place):
    expected = floats(*shape) + 1
    expected.flat[0] = 1000
    actual = expected.copy()
    # This one is further off, but by a smaller share.
    actual.flat[0] += 10
    actual[index] += 1
    for same in layouts(actual).values():
        with pytest.raises(AssertionError, match=f"^2 of {actual.size} values .*{re.escape(place)}"):
            assert_close(same, expected, rtol=1e-3, trace="any")


def test_a_failure_writes_a_trace_that_opens_on_it():
    expected = floats(200, 300, 2)
    actual = expected.copy()
    assert_close(actual, expected, trace="passed")
    assert not Path("passed").exists()
    actual[150, 270, 1] = nan
    for trace, page in [("a/b", "a/b/index.html"), (Path("c.html"), "c.html")]:
        with pytest.raises(AssertionError, match=f"open {page}"):
            assert_close(actual, expected, trace=trace)
        text = Path(page).read_text()
        assert '"worst":[270,150,1]' in text and "row 150, column 270, channel 1 is NaN" in text
    with pytest.raises(AssertionError, match="row 150.*\nno trace was written"):
        assert_close(actual, expected, trace="c.html/under")


def test_the_fixture_comes_with_the_package_and_fails_with_no_driver():
    Path("test_mine.py").write_text("def test_mine(gpu):\n    assert gpu.array([1]).reduce() == 1\n")
    passed, failed = (process(sys.executable, "-m", "pytest", env=env) for env in [None, NO_DRIVER])
    assert passed.returncode == 0 and "1 passed" in passed.stdout
    assert failed.returncode == 1 and "driver works here" in failed.stdout and "skipped" not in failed.stdout


def test_the_usual_tolerance_is_refused_where_zeros_would_pass():
    with pytest.raises(quadpass.InputError, match="even zeros would pass"):
        assert_close(np.zeros(2), [1e-6, -9e-6])
    assert_close([1e-6, -9e-6], [1e-6, -9e-6], rtol=1e-6)
    assert_close([1e-6, -9e-6], 0)
