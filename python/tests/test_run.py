from pathlib import Path

import numpy as np
import pytest
from support import COMMAND, COUNT, REPOSITORY, SAXPY, SHIFT, copier, floats, layouts, process

import quadpass
from quadpass.testing import assert_close

Y, Z = floats(5, 7), floats(5, 7, seed=1)


def copied(data, kind="float", channels=1):
    return quadpass.run(copier(kind, channels), {"y": data})["x"]


def test_a_shader_is_text_a_str_or_a_path(tmp_path):
    path = tmp_path / "s{a}xpy é.frag"
    path.write_text(SAXPY)
    for source in [SAXPY, str(path), path]:
        arrays = quadpass.run(source, inputs={"y": Y, "z": Z}, uniforms={"a": 2.0})
        assert list(arrays) == ["x"] and arrays["x"].dtype == np.float32 and arrays["x"].flags.writeable
        assert_close(arrays["x"], 2 * Y + Z, rtol=1e-6)


def test_other_dialects():
    old = "uniform sampler2D y; void main() { gl_FragColor = 2.0 * texture2D(y, gl_TexCoord[0].st); }"
    assert (quadpass.run(old, {"y": Y})["gl_FragColor"][..., 0] == 2 * Y).all()
    toy = "void mainImage(out vec4 c, in vec2 p) { c = vec4(iResolution.xy, p.y, iFrame); }"
    picture = quadpass.run(toy, shape=(2, 3), steps=5)["gl_FragColor"]
    assert picture.shape == (2, 3, 4) and picture[1, 0].tolist() == [3, 2, 1.5, 4]


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("kind, dtype", [("float", np.float32), ("int", np.int32), ("uint", np.uint32)])
def test_any_layout_keeps_its_values(kind, dtype, channels):
    data = (floats(5, 7, channels) * 2e9).astype(dtype).squeeze()
    for name, same in layouts(data).items():
        result = copied(same, kind, channels)
        assert result.dtype == dtype and np.array_equal(result, data), name


def test_exact_conversions_are_silent():
    for dtype in [bool, np.int8, np.uint16, np.int64, np.uint64, np.float16, np.float64, np.longdouble]:
        assert copied(np.array([0, 1, 1], dtype)).tolist() == [0, 1, 1]
        assert copied(np.array([0, 1, 1], dtype), "int").tolist() == [0, 1, 1]
    assert_close(copied([np.nan, np.inf, -np.inf]), [np.nan, np.inf, -np.inf])


@pytest.mark.parametrize("value", [0.1, 2**24 + 1, np.int32(2**24 + 1), 2**53 + 1, 1e-60])
def test_rounding_warns_at_the_callers_line(value):
    with pytest.warns(quadpass.PrecisionWarning, match="'y'.*rounding") as caught:
        assert copied([value]) == np.float32(value)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("kind, value", [("float", 1e39), ("int", 2**31), ("int", 0.5), ("uint", -1)])
def test_a_value_that_does_not_fit_is_refused(kind, value):
    with pytest.raises(quadpass.InputError, match="'y'.*element 1"):
        copied([0, value], kind)


def test_what_is_no_array_of_real_numbers_is_refused():
    for data in [[1j], ["1"], [None], None, [2**70]]:
        with pytest.raises(TypeError, match="'y'"):
            copied(data)
    bad = {"empty": np.zeros((0, 3)), "reshape": np.zeros((2, 2, 5)), "masked": np.ma.masked_all(2)}
    for word, data in bad.items():
        with pytest.raises(quadpass.InputError, match=word):
            copied(data)


@pytest.mark.parametrize("shape", [(7,), (100_001,), (3, 4, 5)])
def test_lines_and_volumes(shape):
    data = floats(*shape)
    shifted = np.concatenate([data.flat[:1], data.flat[:-1]]).reshape(shape)
    assert np.array_equal(quadpass.run(SHIFT, {"y": data})["x"], shifted)


def test_uniforms_macros_and_a_counter():
    shader = """#version 330 core
        uniform mat2 m; uniform vec2 v; uniform uint mask; uniform bool on; uniform int n;
        out vec4 x;
        void main() { x = vec4(m * v, on ? float(mask >> 28u) : 0.0, n * TIMES + FLAG); }"""
    m, v = np.array([[1, 2], [3, 4]]), (5, 6)
    uniforms = {"m": m.T, "v": v, "mask": 0xF0000001, "on": True}
    defines = {"TIMES": 10, "FLAG": np.True_}
    x = quadpass.run(shader, uniforms=uniforms, defines=defines, shape=(1, 1), counter="n", steps=3)["x"]
    assert x.ravel().tolist() == [*(m @ v), 15, 21]


def test_the_rows_of_a_uniform_are_its_vectors(gpu):
    shader = """uniform vec3 p[4]; uniform float w[6]; uniform vec2 v; out vec3 x;
        void main() { x = w[5] * v.y * p[int(gl_FragCoord.x)]; }"""
    points, others = np.arange(12).reshape(4, 3), {"w": np.ones((2, 3)), "v": np.ones((2, 1))}
    kernel, kept = gpu.kernel(shader), gpu.zeros((1, 4, 3))
    for call in [
        lambda p: quadpass.run(shader, uniforms={"p": p, **others}, shape=(1, 4))["x"],
        lambda p: kernel(kept, p=p, **others) or kept.read(),
    ]:
        for same in [points, points.ravel(), points.tolist(), points.reshape(2, 2, 3)]:
            assert np.array_equal(call(same)[0], points)
        with pytest.raises(quadpass.InputError, match="'p' is made of vec3.*not 4; transpose"):
            call(points.T)


def test_a_macro_keeps_its_number_or_is_refused():
    def value(number):
        return quadpass.run("out float x; void main() { x = N; }", defines={"N": number}, shape=(1, 1))["x"]

    for number in [2**31 - 1, 1 - 2**31, np.uint8(7), 3e38, -1e-30, np.float32(0.1)]:
        assert value(number) == np.float32(number)
    assert value("3000000000u") == 3e9
    for number in [3 * 10**9, -(2**31) - 1, 1e39, np.inf, np.nan]:
        with pytest.raises(quadpass.InputError, match=r"defines\['N'\].*cannot hold"):
            value(number)
    for wrong in [None, (1, 2)]:
        with pytest.raises(TypeError, match=r"defines\['N'\]"):
            value(wrong)


def test_a_programs_text_may_keep_its_byte_order_mark(tmp_path):
    (tmp_path / "k.frag").write_text("out float x; void main() { x = 3.0; }")
    text = 'version = 1\nsize = [2, 1]\n[arrays]\nx = { channels = 1 }\n[[pass]]\nshader = "k.frag"\n'
    assert quadpass.run("\ufeff" + text)["x"].tolist() == [[3, 3]]


@pytest.mark.parametrize(
    "arguments", [{"inputs": Y}, {"inputs": {0: Y}}, {"filter": "linear"}, {"feed": {"x": 1}}, {"counter": 3}]
)
def test_an_argument_of_the_wrong_type_is_named(arguments):
    with pytest.raises(TypeError, match=f"^{next(iter(arguments))}"):
        quadpass.run(copier(), **arguments)


def test_a_program_does_not_fold_a_line_behind_its_shaders_back():
    Path("copy.frag").write_text(copier())
    program = 'version = 1\narrays = { y = {}, x = {} }\n[[pass]]\nshader = "copy.frag"'
    with pytest.raises(quadpass.InputError, match="to have it folded"):
        quadpass.run(program, {"y": floats(100_000)})


def test_text_says_why_it_cannot_include_a_file():
    Path("own.glsl").write_text("")
    with pytest.raises(quadpass.ShaderError, match="give the shader as a file"):
        quadpass.run(copier().replace("\n", '\n#include "own.glsl"\n', 1), {"y": Y})


def test_sampling_and_a_vertex_shader():
    vertex = "attribute vec2 p; varying float u; void main() { gl_Position = vec4(p, 0, 1); u = 1.0; }"
    shader = "uniform sampler2D y; varying float u; void main() { gl_FragColor = texture2D(y, vec2(u)); }"
    options = {"vertex": vertex, "filter": {"y": "linear"}, "wrap": {"y": "repeat"}}
    assert_close(quadpass.run(shader, {"y": [1, 3]}, **options)["gl_FragColor"][..., 0], 2, atol=0.01)


def test_a_program_gives_the_commands_bits(tmp_path):
    program, out = REPOSITORY / "examples/gallery/fluid/program.toml", tmp_path / "dye.npy"
    done = process(COMMAND, "run", program, "--size", "16x12", "--steps", "4", "--output", f"dye={out}")
    assert done.returncode == 0, done.stderr
    arrays = quadpass.run(program, shape=(12, 16), steps=4)
    assert list(arrays) == ["velocity", "dye", "divergence", "pressure"]
    assert np.array_equal(arrays["dye"], np.load(out))


def test_a_programs_own_steps_and_expectation_are_heeded(tmp_path):
    (tmp_path / "saxpy.frag").write_text(SAXPY)
    np.save("eight.npy", 8 * Y)
    program = """version = 1
        steps = 3
        arrays = { y = {}, z = {} }
        expect.y = "eight.npy"
        pass = [{ shader = "saxpy.frag", write.x = "y" }]"""
    assert np.array_equal(quadpass.run(program, {"y": Y}, {"a": 2})["y"], 8 * Y)
    with pytest.raises(quadpass.NumericsError, match="eight.npy.*row"):
        quadpass.run(program, {"y": Y}, {"a": 3})


@pytest.mark.parametrize(
    "change, words",
    [
        ({"inputs": {"y": Y}}, "add inputs={'z': ...}"),
        ({"uniforms": {}}, "add uniforms={'a': ...}"),
        ({"uniforms": {"a": 1, "b": 1}}, "has no uniform 'b'"),
        ({"uniforms": {"a": [1, 2, 3]}}, "uniforms['a']"),
        ({"uniforms": {"a": 1e39}}, "f32 can hold"),
        ({"inputs": {"x": Y}}, "take ['x'] of the result"),
        ({"steps": 2}, "feed={'OUTPUT': 'SAMPLER'}"),
        ({"steps": 0}, "steps is 0"),
        ({"feed": {"x": "y"}, "shape": (2, 3)}, "add shape=(5, 7)"),
        ({"shape": (2, 3, 4)}, "(rows, columns)"),
        ({"shape": (2**30, 2**30)}, "largest texture"),
        ({"wrap": {"y": "torus"}}, '"clamp" or "repeat"'),
        ({"filter": {"w": "linear"}}, "has no sampler 'w'"),
        ({"counter": "a"}, "both uniforms and counter"),
    ],
)
def test_a_mistake_is_told_in_pythons_terms(change, words):
    with pytest.raises(ValueError) as caught:
        quadpass.run(SAXPY, **{"inputs": {"y": Y, "z": Z}, "uniforms": {"a": 1}} | change)
    assert type(caught.value) is quadpass.InputError
    assert words in str(caught.value) and "::" not in str(caught.value)


def test_a_bad_shader_and_a_missing_file():
    with pytest.raises(quadpass.ShaderError, match="<text>:5"):
        quadpass.run(SAXPY.replace("a * ", "b * "), {"y": Y, "z": Z})
    for name in ["no-such.frag", "-"]:
        with pytest.raises(FileNotFoundError, match=name):
            quadpass.run(name)


def test_a_loop_is_whole_or_warns(recwarn):
    x = quadpass.run(COUNT, uniforms={"turns": 100_000}, shape=(1, 1))["x"]
    assert (x[0, 0] == 100_000) != any("result is wrong" in str(each.message) for each in recwarn)
