import numpy as np
import pytest
from support import NO_DRIVER, floats, layouts, script

import quadpass
from quadpass.testing import assert_close

paths = pytest.mark.parametrize("path", ["tuned", "classic", "cpu"])
CELLS = floats(21, 38) < 0.4
MASSES, POSITIONS, VELOCITIES = floats(50), floats(50, 3, seed=1), floats(50, 3, seed=2)


def numpy_life(cells, steps, births, topology):
    for _ in range(steps):
        padded = np.pad(cells.astype(int), 1, mode="wrap" if topology == "torus" else "constant")
        around = np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).sum(axis=(2, 3)) - cells
        cells = np.where(cells, np.isin(around, [2, 3]), np.isin(around, births))
    return cells


@paths
@pytest.mark.parametrize("rule, births, topology", [("B3/S23", [3], "plane"), ("B36/S23", [3, 6], "torus")])
def test_life(path, rule, births, topology):
    for steps in [0, 1, 29]:
        cells = quadpass.life(CELLS, steps, rule=rule, topology=topology, path=path)
        assert cells.dtype == np.uint8 and np.array_equal(cells, numpy_life(CELLS, steps, births, topology))
    assert quadpass.life([[1]], path=path).tolist() == [[0]]


def test_life_takes_any_layout_and_leaves_it_alone():
    start = CELLS.astype(np.uint8)
    for name, same in ({"own": start} | layouts(CELLS.astype(float))).items():
        assert np.array_equal(quadpass.life(same, path="cpu"), numpy_life(CELLS, 1, [3], "plane")), name
    assert np.array_equal(start, CELLS)


@paths
def test_forces(path):
    dx, dv = (vectors.astype(float)[None] - vectors[:, None] for vectors in (POSITIONS, VELOCITIES))
    r2 = ((dx**2).sum(-1) + 0.05**2)[..., None]
    pull = 3 * MASSES.astype(float)[None, :, None] * (1 - np.eye(50))[..., None] / np.sqrt(r2)
    jerk = pull / r2 * (dv - 3 * (dx * dv).sum(-1, keepdims=True) / r2 * dx)
    found = quadpass.forces(MASSES, POSITIONS, VELOCITIES, softening=0.05, gravity=3, path=path)
    for result, terms in zip(found, [pull / r2 * dx, jerk, -pull[..., 0]], strict=True):
        assert_close(
            result, terms.sum(1), atol=(1e-14 if path == "cpu" else 4e-6) * np.abs(terms).sum(1).max()
        )
    assert not quadpass.forces(MASSES, POSITIONS, path=path).jerk.any()
    assert not any(part.any() for part in quadpass.forces([1], [[1, 2, 3]], path=path))


def test_a_force_sum_in_several_parts():
    masses, positions = floats(4200).astype(float), floats(4200, 3).astype(float)
    np.savez("bodies.npz", masses, positions)
    script(
        """
        masses, positions = np.load("bodies.npz").values()
        found = quadpass.forces(masses, positions, path="cpu").potential
        for body in [0, 4199]:
            distances = np.delete(np.linalg.norm(positions - positions[body], axis=1), body)
            quadpass.testing.assert_close(found[body], -(np.delete(masses, body) / distances).sum(), rtol=1e-12)
        """,
        env={"RAYON_NUM_THREADS": "1"},
    )


def test_bodies_that_are_too_close():
    with pytest.raises(quadpass.NumericsError, match="bodies 0 and 1 (?!.*t = 0).* give softening"):
        quadpass.forces([1, 1], np.zeros((2, 3)))
    with pytest.warns(quadpass.PrecisionWarning, match="path='tuned'"):
        quadpass.forces([1, 1, 1], [[-1, 0, 0], [1, 0, 0], [1 + 1e-6, 0, 0]], path="classic")


@paths
def test_reduce(path):
    values = floats(301, 33) - 0.25
    for same in layouts(values).values():
        assert_close(quadpass.reduce(same, path=path), values.sum(dtype=float), rtol=1e-6)
    assert [quadpass.reduce(values, op, path=path) for op in ["min", "max"]] == [values.min(), values.max()]
    assert quadpass.reduce([], path=path) == 0
    assert np.isnan(quadpass.reduce([1, np.nan], "max", path=path))
    with pytest.warns(quadpass.PrecisionWarning):
        quadpass.reduce([0.1], path=path)


def test_each_path_is_the_one_that_runs():
    calls = [
        lambda **how: quadpass.life(CELLS, 48, **how),
        lambda **how: quadpass.forces(MASSES, POSITIONS, **how),
        lambda **how: quadpass.reduce(floats(1 << 16), **how),
    ]
    with quadpass.Gpu() as gpu:
        for call in calls:
            totals = [gpu._native.counts()[0]]
            for path in ["cpu", "tuned", "classic"]:
                call(path=path, gpu=gpu)
                totals.append(gpu._native.counts()[0])
            cpu, tuned, classic = np.diff(totals)
            assert 0 == cpu < tuned < classic


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: quadpass.life([[0, 2]]), "2 at [0, 1]"),
        (lambda: quadpass.life([0, 1]), "(rows, columns)"),
        (lambda: quadpass.life(np.zeros((0, 3))), "axis"),
        (lambda: quadpass.life(CELLS, -1), "steps is -1"),
        (lambda: quadpass.life(CELLS, rule="B9"), "B9"),
        (lambda: quadpass.life(CELLS, rule="B3/S23:T8,8"), "names a grid"),
        (lambda: quadpass.life(CELLS, topology="sphere"), '"plane" or "torus"'),
        (lambda: quadpass.life(CELLS, path="gpu"), "path is 'gpu'"),
        (lambda: quadpass.forces(MASSES, POSITIONS.T), "give (50, 3)"),
        (lambda: quadpass.forces([], np.zeros((0, 3))), "no bodies"),
        (lambda: quadpass.forces(-MASSES, POSITIONS), "negative"),
        (lambda: quadpass.forces([1], [[0, np.nan, 0]]), "not a finite number"),
        (lambda: quadpass.forces(MASSES, POSITIONS, softening=-1), "softening is -1"),
        (lambda: quadpass.reduce([], "min"), "empty"),
        (lambda: quadpass.reduce([1], "mean"), '"sum" or "min"'),
        (lambda: quadpass.reduce([1e39]), "cannot hold"),
        (lambda: quadpass.reduce(np.full(10_000, 3e38, np.float32)), "overflows"),
    ],
)
def test_a_mistake_is_told_in_pythons_terms(call, words):
    with pytest.raises(quadpass.InputError) as caught:
        call()
    assert words in str(caught.value) and "`" not in str(caught.value)


def test_only_the_cpu_path_runs_with_no_driver():
    text = """
        assert quadpass.reduce(ones, path="cpu") == 16
        try:
            quadpass.reduce(ones)
        except quadpass.DriverError as error:
            print(error)
        """
    assert "path='cpu' needs no driver" in script(text, env=NO_DRIVER)
