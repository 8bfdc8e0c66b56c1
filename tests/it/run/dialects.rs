//! Shaders as people publish them.

use crate::support::{Folder, files_under};

const RAMP: [f32; 4] = [10.0, 20.0, 30.0, 40.0];

/// A folder with `ramp.npy`, one row of four, and the shaders of tests/fixtures/run/.
fn with_ramp() -> Folder {
    let folder = Folder::new();
    folder.write_npy("ramp.npy", &[1, 4], RAMP);
    for path in ["frag", "glsl"].iter().flat_map(|extension| files_under("tests/fixtures/run", extension)) {
        folder.copy(&path, path.file_name().unwrap().to_str().unwrap());
    }
    folder
}

/// The first channel of the sole output.
#[track_caller]
fn red(folder: &Folder, line: &str) -> Vec<f32> {
    folder.json(&format!("run {line} --out o.npy"));
    let (shape, values) = folder.read_npy::<f32>("o.npy");
    values.into_iter().step_by(shape.get(2).map_or(1, |&channels| channels as usize)).collect()
}

#[test]
fn an_input_is_fed_however_it_is_declared() {
    let folder = with_ramp();
    for name in
        "unfed-macro unfed-include unfed-location unfed-texcoord es-version qualifier dead-branch".split(' ')
    {
        assert_eq!(red(&folder, &format!("{name}.frag --input field=ramp.npy")), RAMP, "{name}");
    }
    assert_eq!(red(&folder, "unfed-no-output.frag --size 2x1"), [0.25, 0.75]);
    for declarations in [
        "in vec3 idle; in vec2 unread, where;",
        "in vec2 where, normal; vec2 never() { return normal; } float f(float normal) { return normal; }",
        "in Idle { vec2 a; } idle; in Bare { vec2 b; }; in vec2 where;",
        "#ifdef GL_core_profile\n#ifndef GL_NO_such_extension\nin vec2 where;\n#endif\n#endif",
        "#define JOIN(a, b) a##b\nJOIN(i, n) vec2 where;",
        "#if MISSING\nin vec3 where; it's dead\n#else\ncentroid in highp vec2 where;\n#endif",
    ] {
        let body = "uniform sampler2D field; out float x; void main() { x = texture(field, where).r; }";
        folder.write("k.frag", format!("#version 330 core\n{declarations}\n{body}"));
        assert_eq!(red(&folder, "k.frag --input field=ramp.npy"), RAMP, "{declarations}");
    }
}

#[test]
fn an_input_that_nothing_feeds_is_refused_by_name() {
    let folder = with_ramp();
    folder.fails("run unfed-array.frag --input field=ramp.npy", 2, &["unfed-array.frag:2", "'taps'"]);
    folder.fails("run unfed-list.frag --input field=ramp.npy", 2, &["unfed-list.frag:2", "'east'"]);
    folder.fails(
        "run dead-branch.frag --input field=ramp.npy --define TINTED=1",
        2,
        &["dead-branch.frag:4", "'tint'"],
    );
    folder.write(
        "k.vert",
        "attribute vec2 p; varying vec2 uv, silent; void main() { uv = p; gl_Position = vec4(p, 0, 1); }",
    );
    for (text, flags, name) in [
        ("void main() { gl_FragColor = gl_TexCoord[1]; }", "", "'gl_TexCoord[1]'"),
        ("void main() { gl_FragColor = gl_Color; }", "", "'gl_Color'"),
        ("in Data { vec4 c; } data; void main() { gl_FragColor = data.c; }", "", "'Data'"),
        ("void main() { gl_FragColor = gl_TexCoord[0]; }", "--vertex k.vert", "'gl_TexCoord[0]'"),
        (
            "varying vec2 uv, other; void main() { gl_FragColor = vec4(uv, other); }",
            "--vertex k.vert",
            "'other'",
        ),
        ("varying vec2 silent; void main() { gl_FragColor = silent.xyxy; }", "--vertex k.vert", "'silent'"),
    ] {
        folder.write("k.frag", format!("// The first line.\n{text}"));
        folder.fails(&format!("run k.frag --size 2 {flags}"), 2, &["k.frag:2", "nothing feeds", name]);
    }
}

#[test]
fn the_glsl_of_2007_and_of_webgl_runs_unchanged() {
    let folder = with_ramp();
    for text in [
        "uniform sampler2D a; void main() { gl_FragColor = texture2D(a, gl_TexCoord[0].st); }",
        "#version 120\nvarying vec2 uv; uniform sampler2D a; void main() { gl_FragData[0] = texture2DLod(a, uv, 0); }",
        "#version 110\n#extension GL_ARB_texture_rectangle : require\nuniform sampler2DRect a;
         vec4 look(sampler2DRect s, vec2 at) { return texture2DRect(s, at); }
         void main() { gl_FragColor = look(a, gl_TexCoord[0].xy); }",
        "uniform samplerRect a; void main() { gl_FragColor.x = textureRect(a, gl_TexCoord[0].st).x; }",
        "#version 140\nuniform sampler2DRect b, a; out float x;
         void main() { x = 2.0 * texture(a, gl_FragCoord.xy).r - texelFetch(a, ivec2(gl_FragCoord.xy)).r * textureSize(a).y; }",
        "#version 100\n#extension GL_OES_standard_derivatives : enable\n#ifdef GL_ES\nprecision mediump float;\n#define ONE 1.0\n#endif
         varying vec2 uv; uniform sampler2D a;
         float round(float x) { return x; }
         void main() { vec4 sample = texture2D(a, uv); float flat = ONE; gl_FragColor = sample * round(flat); }",
        "#version 120\n#if __VERSION__ > 120\n#error too new\n#endif\nuniform sampler2D a;
         void main() { gl_FragColor = texture2D(a, gl_FragCoord.xy / 4); }",
    ] {
        folder.write("k.frag", text);
        assert_eq!(red(&folder, "k.frag --input a=ramp.npy"), RAMP, "{text}");
    }
}

#[test]
fn unnamed_outputs_have_four_channels_and_a_sampler_may_be_called_texture() {
    let folder = with_ramp();
    folder.write(
        "k.frag",
        "uniform sampler2D texture;
         void main() { gl_FragData[1] = vec4(1, 2, 3, 4); gl_FragData[0] = texture2D(texture, gl_TexCoord[0].st) + 1.0; }",
    );
    let flags = "--input texture=ramp.npy --feed gl_FragData[0]=texture --steps 3";
    folder.json(&format!("run k.frag {flags} --output gl_FragData[0]=a.npy gl_FragData[1]=b.npy"));
    assert_eq!(folder.read_npy::<f32>("a.npy").1[4..8], [23.0, 3.0, 3.0, 4.0]);
    assert_eq!(folder.read_npy::<f32>("b.npy"), (vec![1, 4, 4], [1.0, 2.0, 3.0, 4.0].repeat(4)));
}

#[test]
fn what_is_never_written_of_an_unnamed_output_is_zero() {
    let folder = with_ramp();
    for (text, output) in [
        ("void main() { gl_FragColor.y = 1.0; }", "gl_FragColor"),
        ("void main() { for (int i = 0; i < 2; i++) gl_FragData[i].y = 1.0; }", "gl_FragData[1]"),
        ("void mainImage(out vec4 c, vec2 at) { c.y += 1.0; }", "gl_FragColor"),
    ] {
        folder.write("k.frag", text);
        folder.json(&format!("run k.frag --size 5 --output {output}=o.npy"));
        assert_eq!(folder.read_npy::<f32>("o.npy").1, [0.0, 1.0, 0.0, 0.0].repeat(25), "{text}");
    }
}

#[test]
fn a_variable_with_no_initialiser_starts_at_zero_as_in_webgl() {
    let folder = Folder::new();
    folder.write(
        "k.frag",
        "#define THRICE for (float i; i++ < 3.;)
         struct Ray { float a, b; vec2 c; };
         float total, other = 1.;
         float add(float a, float b);
         float add(float a, float b) { highp vec2 v, w = vec2(a, b), u; mat2 m; return (v + w + u + m[1]).x + b; }
         void mainImage(out vec4 c, vec2 at) {
             struct Own { int n; } own;
             float list[2], sum;
             THRICE sum += at.x;
             THRICE { float fresh; fresh += i; total += fresh; }
             c.x = add(sum, total);
         }",
    );
    for flags in ["", "--stage compute", "--api gles"] {
        assert_eq!(red(&folder, &format!("k.frag --size 2x1 {flags}")), [7.5, 10.5], "{flags}");
    }
}

#[test]
fn an_attribute_that_is_neither_the_corner_nor_the_coordinate_is_refused() {
    let folder = Folder::new();
    folder.write("k.frag", "varying vec2 v; void main() { gl_FragColor = v.xyxy; }");
    for (place, other, refused) in [
        ("aVertexPosition", "aVertexColor", "'aVertexColor'"),
        ("position", "previousPosition", "'previousPosition'"),
        ("coordinates", "vertexUV", "'coordinates'"),
    ] {
        let main = format!("void main() {{ v = {other}; gl_Position = vec4({place}, 0, 1); }}");
        folder.write("k.vert", format!("attribute vec2 {place}, {other}; varying vec2 v; {main}"));
        folder.fails("run k.frag --vertex k.vert --size 2", 2, &["k.vert:1", "nothing feeds", refused]);
    }
}

#[test]
fn an_error_keeps_the_users_line_and_words() {
    let folder = with_ramp();
    for text in [
        "\n/* two\nlines */ void main() {\n gl_FragColor = texture2D(gl_TexCoord[0].st); }",
        "void mainImage(out vec4 c, in vec2 at) {\n\n c = vec4(iTime);\n c = texture2D(at); }",
    ] {
        folder.write("k.frag", text);
        let complaint = folder.run("run k.frag --size 2").expect(2).stderr;
        assert!(
            complaint.contains("k.frag:4")
                && complaint.contains("texture2D(")
                && !complaint.contains("quadpass_"),
            "{complaint}"
        );
    }
}

#[test]
fn a_vertex_shader_gets_the_quad_and_feeds_any_varyings() {
    let folder = with_ramp();
    let fragment = "uniform sampler2D a; varying vec2 left, right; varying float gain;
        void main() { gl_FragColor = gain * (texture2D(a, right) - texture2D(a, left)); }";
    let outputs = "varying vec2 left, right; varying float gain; uniform float scale;
        void spread(vec2 uv) { left = uv - vec2(0.25, 0.0); right = uv + vec2(0.25, 0.0); gain = scale; }";
    folder.write("k.frag", fragment);
    for (head, main) in [
        ("attribute vec2 p;", "spread(0.5 * p + 0.5); gl_Position = vec4(p, 0.0, 1.0);"),
        (
            "#version 330\nlayout(location = 0) in vec3 aPos; layout(location = 1) in vec2 aTexCoord; in vec3 normal;",
            "spread(aTexCoord); gl_Position = vec4(aPos, 1.0);",
        ),
        ("", "spread(gl_MultiTexCoord0.st); gl_Position = ftransform();"),
        (
            "",
            "spread((gl_TextureMatrix[0] * gl_MultiTexCoord0).st); gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;",
        ),
    ] {
        folder.write("k.vert", format!("{head}\n{outputs}\nvoid main() {{ {main} }}"));
        assert_eq!(
            red(&folder, "k.frag --vertex k.vert --input a=ramp.npy --set scale=2"),
            [20.0, 40.0, 40.0, 20.0],
            "{main}"
        );
    }
    folder.write(
        "k.vert",
        "void main() { gl_TexCoord[1] = gl_MultiTexCoord0 + 1.0; gl_Position = gl_Vertex; }",
    );
    folder.write(
        "k.frag",
        "uniform sampler2DRect a; void main() { gl_FragColor = texture2DRect(a, gl_TexCoord[1].st); }",
    );
    assert_eq!(red(&folder, "k.frag --vertex k.vert --input a=ramp.npy"), [20.0, 30.0, 40.0, 40.0]);
}

fn pixels(folder: &Folder, name: &str) -> Vec<u8> {
    let mut png = png::Decoder::new(std::io::Cursor::new(folder.read(name))).read_info().unwrap();
    let mut bytes = vec![0; png.output_buffer_size().unwrap()];
    png.next_frame(&mut bytes).unwrap();
    bytes
}

#[test]
fn shadertoy_gets_its_uniforms_and_its_pictures_the_right_way_up() {
    let folder = with_ramp();
    folder.write("sky.frag", "void mainImage(out vec4 c, in vec2 at) { c = vec4(at.y > 0.5 * iResolution.y, iTime, iFrame, iMouse.x); }");
    folder.json("run sky.frag --size 1x2 --steps 31 --output gl_FragColor=sky.npy gl_FragColor=sky.png --image seen.png --picture-size 16 --no-caption");
    assert_eq!(folder.read_npy::<f32>("sky.npy").1, [0.0, 0.5, 30.0, 0.0, 1.0, 0.5, 30.0, 0.0]);
    assert_eq!(pixels(&folder, "sky.png"), [255, 128, 255, 255, 0, 128, 255, 255]);
    let seen = pixels(&folder, "seen.png");
    assert_eq!([2, 13].map(|row| seen[(16 * row + 8) * (seen.len() / 256)]), [255, 0]);
    folder.json("run sky.frag --size 1x2 --set iTime=0.5 iFrame=1 --expect gl_FragColor=sky.png");

    folder.write(
        "copy.frag",
        "void mainImage(out vec4 c, vec2 at) { c = texture(iChannel1, at / iChannelResolution[1].xy); }",
    );
    assert_eq!(red(&folder, "copy.frag --input iChannel1=sky.png"), [0.0, 1.0]);
}

#[test]
fn shadertoys_buffers_and_common_tab_are_a_program() {
    let folder = with_ramp();
    folder.write("common.glsl", "vec4 load(sampler2D s, vec2 at) { return texelFetch(s, ivec2(at), 0); }");
    folder.write(
        "a.glsl",
        "void mainImage(out vec4 c, vec2 at) { c = iFrame == 0 ? at.xxxx : 2.0 * load(iChannel0, at); }",
    );
    folder.write(
        "image.glsl",
        "void mainImage(out vec4 c, vec2 at) { c = load(iChannel0, at) + iResolution.x; }",
    );
    let pass = |shader, array| {
        format!("{{ shader = '{shader}', read.iChannel0 = 'a', write.gl_FragColor = '{array}' }}")
    };
    let passes = format!("pass = [{}, {}]", pass("a.glsl", "a"), pass("image.glsl", "image"));
    folder.write("toy.toml", format!("version = 1\nsize = [2, 1]\ncommon = 'common.glsl'\narrays = {{ a = {{}}, image.channels = 1 }}\n{passes}"));
    folder.json("run toy.toml --steps 3 --output image=image.npy");
    assert_eq!(folder.read_npy::<f32>("image.npy"), (vec![1, 2], vec![4.0, 8.0]));
}

#[test]
fn an_array_is_filtered_and_wrapped_as_asked_through_every_step() {
    let folder = with_ramp();
    let shifted = "sampling.frag --input field=ramp.npy";
    assert_eq!(red(&folder, shifted), [20.0, 30.0, 40.0, 40.0]);
    assert_eq!(red(&folder, &format!("{shifted} --wrap field=repeat")), [20.0, 30.0, 40.0, 10.0]);
    assert_eq!(
        red(&folder, &format!("{shifted} --wrap field=repeat --feed result=field --steps 3")),
        [40.0, 10.0, 20.0, 30.0]
    );
    folder.write(
        "k.frag",
        "uniform sampler2D a; void main() { gl_FragColor = texture2D(a, gl_TexCoord[0].st + 0.375); }",
    );
    assert_eq!(
        red(&folder, "k.frag --input a=ramp.npy --filter a=linear --wrap a=mirror"),
        [25.0, 35.0, 40.0, 35.0]
    );
    folder.write(
        "k.frag",
        "uniform sampler2DRect a; void main() { gl_FragColor = texture2DRect(a, gl_FragCoord.xy + 0.5); }",
    );
    assert_eq!(red(&folder, "k.frag --input a=ramp.npy --filter a=linear"), [15.0, 25.0, 35.0, 40.0]);
    folder.fails(&format!("run {shifted} --wrap field=torus"), 2, &["--wrap", "clamp or repeat or mirror"]);
    folder.fails(&format!("run {shifted} --filter feld=linear"), 2, &["--filter", "it has 'field'"]);
}

#[test]
fn an_array_of_infinities_is_not_said_to_hold_nan() {
    let folder = Folder::new();
    folder.write("k.frag", "uniform float big; void main() { gl_FragColor = vec4(big * big); }");
    let said = folder.run("run k.frag --size 2 --set big=1e30 --stop-on-nan").expect(0).stdout;
    assert!(said.contains("no finite value") && !said.contains("NaN"), "{said}");
}
