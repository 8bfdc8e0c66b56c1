import copy

import numpy as np
import pytest
from support import SAXPY, SHIFT, copier, floats, layouts

import quadpass
from quadpass.testing import assert_close

Y, Z = floats(5, 7), floats(5, 7, seed=1)
SPLIT = """#version 330 core
    uniform sampler2D y; uniform vec2 scale;
    out vec2 scaled; out int whole;
    void main() { float v = texelFetch(y, ivec2(gl_FragCoord.xy), 0).r; scaled = v * scale; whole = int(v * 8.0); }"""


@pytest.mark.parametrize(
    "shape", [(), (9,), (100_001,), (5, 7), (5, 7, 1), (5, 7, 3), (2, 3, 5), (2, 3, 5, 2)]
)
def test_any_layout_goes_up_and_comes_back(gpu, shape):
    data = floats(*shape)
    for name, same in (layouts(data) if shape else {"scalar": data}).items():
        array = gpu.array(same)
        assert (array.shape, array.dtype) == (shape, np.float32)
        assert np.array_equal(np.asarray(array), data), name


def test_reading_into_any_layout(gpu):
    array = gpu.zeros(Y.shape)
    assert not array.read().any()
    array.write(Y)
    outs = layouts(np.zeros_like(Y))
    for out in [outs[name] for name in ["Fortran", "strided", "backwards", "unaligned"]] + [0 * Y]:
        assert array.read(out) is out and np.array_equal(out, Y)
    for out in [outs["read-only"], outs["big-endian"], np.zeros(Y.shape), 0 * Y.T]:
        with pytest.raises(quadpass.InputError, match="out must be"):
            array.read(out)
    with pytest.raises(quadpass.InputError, match=r"\(7, 5\)"):
        array.write(Y.T)


def test_types(gpu):
    kinds = {np.float16: np.float32, bool: np.int32, np.int64: np.int32, np.uint8: np.uint32}
    for given, held in kinds.items():
        assert gpu.array(np.ones(3, given)).read().dtype == held
    assert gpu.array([2**32 - 1], np.uint32).read().tolist() == [2**32 - 1]
    for value in [0.1, 2**24 + 1, 2**53 + 1, 2**63 - 1]:
        with pytest.warns(quadpass.PrecisionWarning) as caught:
            gpu.array([value], np.float32)
        assert caught[0].filename == __file__
    unfit = [(1e39, None), (2**31, None), (-1, np.uint32), (0.5, np.int32), (np.nan, np.int32)]
    for value, dtype in unfit:
        with pytest.raises(quadpass.InputError, match=r"at \[1\]"):
            gpu.array([0, value], dtype)
    with pytest.raises(quadpass.InputError, match="cannot hold"):
        gpu.array(np.array([-1], np.int32), np.uint32)


@pytest.mark.parametrize(
    "arguments, words",
    [
        ({"shape": (0, 3)}, "axis"),
        ({"shape": (10**6, 10**6)}, "largest texture"),
        ({"shape": (2**31 - 1,) * 3}, "largest texture"),
        ({"shape": (2, 2, 2, 2, 2)}, "reshape"),
        ({"shape": 3, "dtype": float}, "float32"),
        ({"shape": 3, "dtype": np.int32, "filter": "linear"}, "does not interpolate"),
    ],
)
def test_an_array_that_cannot_be(gpu, arguments, words):
    with pytest.raises(quadpass.InputError, match=words):
        gpu.zeros(**arguments)


@pytest.mark.parametrize("stage", ["fragment", "compute"])
def test_several_targets_on_either_stage(gpu, stage):
    with quadpass.Gpu(gpu.renderer, stage=stage) as own:
        split, y = own.kernel(SPLIT), own.array(Y)
        scaled, whole = own.zeros((*Y.shape, 2)), own.zeros(Y.shape, np.int32)
        for scale in [(2, -1.0), [2, -1], np.array([2, -1], np.int8)]:
            split(scaled, whole, y=y, scale=scale)
            assert_close(scaled, Y[..., None] * [2, -1], atol=0)
            assert_close(whole, np.floor(Y * 8))
        passes, dispatches, _ = own._native.counts()
        assert (passes, dispatches) == (3, 3 if stage == "compute" else 0)


def test_mistakes_are_named_in_numpys_terms(gpu):
    x, y, kernel = gpu.zeros(Y.shape, "int32"), gpu.array(Y), gpu.kernel(copier())
    with pytest.raises(TypeError, match="without names"):
        kernel(x=x, y=y)
    with pytest.raises(quadpass.InputError, match=r"shape \(5, 7\), int32"):
        kernel(x, y=y)
    with pytest.raises(quadpass.InputError, match=r"shape \(5, 7\) with 2 channels, float32"):
        kernel(gpu.zeros((5, 7, 2)), y=y)
    with pytest.raises(quadpass.InputError, match="is a program.*quadpass.run"):
        gpu.kernel("fluid/program.toml")
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(y)


def test_the_choice_of_device():
    assert quadpass.Gpu(0).renderer
    with pytest.raises(quadpass.InputError, match="no device matches 'voodoo'"):
        quadpass.Gpu("voodoo")
    with pytest.raises(quadpass.InputError, match='"fragment" or "compute"'):
        quadpass.Gpu(stage="vertex")


def test_ping_pong_keeps_its_sampling_and_survives_a_mistake(gpu):
    roll = gpu.kernel("""uniform sampler2D y; uniform float by;
        void main() { gl_FragColor = texture2D(y, gl_TexCoord[0].st - vec2(by, 0)); }""")
    state = gpu.array(Y, wrap="repeat", ping_pong=True)
    for step in range(1, 5):
        roll(state, y=state, by=1 / 7)
        with pytest.raises(quadpass.InputError, match="'by' has no value"):
            roll(state, y=state)
        assert np.array_equal(state, np.roll(Y, step, axis=1))


def test_a_discarded_element_keeps_its_value(gpu):
    shader = SAXPY.replace("x = a", "if (p.x == 0) discard; x = a")
    state, zeros = gpu.array(Y, ping_pong=True), gpu.zeros(Y.shape)
    gpu.kernel(shader)(state, y=state, z=zeros, a=2)
    assert np.array_equal(state, Y * np.array([1, 2, 2, 2, 2, 2, 2]))


def test_a_wrong_pass_raises_and_changes_nothing(gpu):
    saxpy, x, y = gpu.kernel(SAXPY), gpu.array(Z, name="mine"), gpu.array(Y)
    with quadpass.Gpu() as other:
        foreign = other.array(Y)
        mistakes = {
            "reads 'mine', which it writes.*ping_pong=True": lambda: saxpy(x, y=y, z=x, a=1),
            "two outputs write 'mine'": lambda: gpu.kernel(SPLIT)(x, x, y=y, scale=(1, 1)),
            "its outputs are 'x'.*never written": lambda: saxpy(x, gpu.array(Z), y=y, z=y, a=1),
            "no array is bound to the sampler 'z'": lambda: saxpy(x, y=y, a=1),
            "no sampler 'a'": lambda: saxpy(x, y=y, z=y, a=y),
            "no uniform 'b'": lambda: saxpy(x, y=y, z=y, a=1, b=1),
            "takes 1 number": lambda: saxpy(x, y=y, z=y, a=(1, 2, 3)),
            "isampler2D": lambda: saxpy(x, y=y, z=gpu.zeros(3, np.int32), a=1),
            "does not fit": lambda: gpu.kernel(copier("int"))(x, y=gpu.zeros(3, np.int32)),
            "is folded": lambda: saxpy(x, y=y, z=gpu.zeros((3, 4, 5)), a=1),
            "'z' is given an array of another Gpu": lambda: saxpy(x, y=y, z=foreign, a=1),
            "output is given an array of another Gpu": lambda: saxpy(foreign, y=y, z=y, a=1),
        }
        for words, mistake in mistakes.items():
            with pytest.raises(quadpass.InputError, match=words):
                mistake()
    for mistake in [lambda: saxpy(x, y=Y, z=y, a=1), lambda: saxpy(Z, y=y, z=y, a=1)]:
        with pytest.raises(TypeError, match="Gpu.array"):
            mistake()
    with pytest.raises(TypeError, match="uniform 'a'"):
        saxpy(x, y=y, z=y, a="1")
    assert np.array_equal(x, Z)


@pytest.mark.parametrize("shape", [(7,), (100_001,), (3, 4, 5)])
def test_lines_and_volumes(gpu, shape):
    data, x = floats(*shape), gpu.zeros(shape)
    gpu.kernel(SHIFT)(x, y=gpu.array(data))
    assert np.array_equal(x.read().flat[1:], data.flat[:-1])


def test_a_kernel_from_a_file_with_an_include_and_a_macro(gpu, tmp_path):
    (tmp_path / "value.glsl").write_text("const float value = 2.0 * N;")
    (tmp_path / "k.frag").write_text(
        '#version 330 core\n#include "value.glsl"\nout float x; void main() { x = value; }'
    )
    x = gpu.zeros(2)
    gpu.kernel(tmp_path / "k.frag", defines={"N": 1.5})(x)
    assert x.read().tolist() == [3, 3]
    with pytest.raises(quadpass.ShaderError, match="value.glsl:1"):
        gpu.kernel(tmp_path / "k.frag")


LOOPS = """#version 330 core
    uniform sampler2D y; uniform float dt; uniform ivec2 span; out float x;
    void main() {
        int turns = span.y - span.x + int(1.0 / dt) + textureSize(y, 0).y * 100 + int(texelFetch(y, ivec2(0), 0).r);
        x = 0.0;
        for (int i = 0; i < turns; i++) x += float((i * 7) % 5 >= 0);
    }"""


@pytest.mark.parametrize(
    "uses, change, turns",
    [
        (70, {"span": (70_000, 140_000)}, 70_101),
        (70, {"span": (0, 70_000)}, 70_101),
        (70, {"dt": 2**-17}, 131_172),
        (70, {"y": np.zeros((700, 1))}, 70_001),
        (20, {"y": np.full((1, 1), 70_000)}, 70_101),
    ],
)
def test_a_loop_is_whole_or_warns(gpu, recwarn, uses, change, turns):
    x, loops = gpu.zeros(1), gpu.kernel(LOOPS)
    short = {"y": gpu.zeros((1, 1)), "dt": 1.0, "span": (70_000, 70_000)}
    for _ in range(uses):
        loops(x, **short)
    assert x.read()[0] == 101 and not recwarn
    long = short | change | ({"y": gpu.array(change["y"], np.float32)} if "y" in change else {})
    # A pass that fails must not use up the trial.
    with pytest.raises(quadpass.InputError):
        loops(x, **long, misspelt=1)
    loops(x, **long)
    assert not any(each.category is quadpass.PrecisionWarning for each in recwarn)
    assert (x.read()[0] == turns) != any("result is wrong" in str(each.message) for each in recwarn)


@pytest.mark.parametrize("op", ["sum", "min", "max"])
def test_reductions(gpu, op):
    for channels in [1, 2, 3, 4]:
        data = (floats(70, 90, channels) - 2).squeeze()
        expected = getattr(np, op)(data.astype(float), axis=(0, 1))
        assert_close(gpu.array(data).reduce(op), expected, rtol=1e-5)
    large = np.array([2**31 - 1] * 3 + [-5])
    assert gpu.array(large).reduce(op) == getattr(np, op)(large)
    assert np.isnan(gpu.array([1, np.nan]).reduce(op))


def test_a_reduction_of_integers_is_exact(gpu):
    with pytest.raises(AssertionError, match="bound 0"):
        assert_close(gpu.array([1_000_000]).reduce("max"), 1_000_009)
    assert gpu.array(np.full((2049, 2049), 2**32 - 1, np.uint32)).reduce() == 2049**2 * (2**32 - 1)
    for shape, axes in [
        ((), None),
        ((2, 3), None),
        ((2, 3, 4), (0, 1)),
        ((2, 3, 5), None),
        ((2, 3, 5, 2), (0, 1, 2)),
    ]:
        data = np.arange(np.prod(shape, dtype=int)).reshape(shape)
        whole, floating = gpu.array(data).reduce(), gpu.array(data, np.float32).reduce()
        assert np.asarray(whole).dtype.kind == "i"
        assert np.array_equal(whole, data.sum(axes)) and np.array_equal(whole, floating)
    with pytest.raises(quadpass.InputError, match="op is 'mean'"):
        gpu.array([1, 2]).reduce("mean")


def test_memory_is_freed_with_its_last_reference():
    gpu = quadpass.Gpu()
    array, kernel = gpu.zeros((16, 16)), gpu.kernel(copier())
    quadpass.run(copier(), {"y": Y}, gpu=gpu)
    assert gpu._native.counts()[2] == 1024
    del array
    assert gpu._native.counts()[2] == 0
    x, y = gpu.zeros(Y.shape), gpu.array(Y)
    del gpu
    kernel(x, y=y)
    assert np.array_equal(x, Y)
