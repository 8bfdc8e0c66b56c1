//! Every kind of pass, through a recording and through both reproducers.

use quadpass::replay::Recorder;
use quadpass::stream::{Api, DepthBuffer, Filter, Wrap};
use quadpass::{Blend, Gpu, GpuOptions, Region, Result, Shape, Source, Stage};

use super::built;
use crate::support::{Folder, Output};

/// The passes of `draw_each_kind`, and what a program lacks for each.
pub const KINDS: [(&str, Option<&str>); 10] = [
    ("border", None),
    ("integers", None),
    ("sampled", None),
    ("discard", None),
    ("points", None),
    ("triangles", Some("depth buffer")),
    ("behind", Some("depth buffer")),
    ("block", Some("uniform block 'Table'")),
    ("dropped", Some("vec4")),
    ("colour", Some("8-bit colours")),
];

fn shader(name: &str, code: &str) -> Source {
    Source::text(name, &format!("#version 330 core\n{code}"))
}

fn draw_each_kind(gpu: &Gpu) -> Result<()> {
    let (plane, ramp) = (Shape::plane(4, 4), Vec::from_iter((1..=16).map(|n| n as f32)));
    let (mut u, mut x) = (gpu.upload("u", plane, &ramp)?, gpu.upload("x", plane, &[-3.0f32; 16])?);

    let code = "uniform mat2 m; uniform float w[3]; uniform bool on; out float x;
        void main() { x = on ? (m * gl_FragCoord.xy).x + w[1] + OFFSET : 0.0; }";
    let kernel = gpu.kernel(shader("border", code).define("OFFSET", "0.25"))?;
    let mut pass = kernel.pass();
    pass.set("m", [[1.0f32, 2.0], [3.0, 4.0]]).set("w", &[0.0f32, 7.0, 9.0][..]).set("on", true);
    pass.region(Region::border(1)).write(&mut x)?;

    let code = "uniform isampler2D parts[2]; uniform uint big;
        layout(location = 0) out ivec2 sum; layout(location = 2) out uint bits;
        void main() { ivec2 at = ivec2(gl_FragCoord.xy);
            sum = texelFetch(parts[0], at, 0).xy - texelFetch(parts[1], at, 0).xy; bits = big + uint(at.x); }";
    let line = Shape::line(7);
    let parts = [gpu.upload("a", line, &[[1, i32::MIN + 9]; 7])?, gpu.upload("b", line, &[[5, 8]; 7])?];
    let (mut sum, mut bits) = (gpu.zeros::<[i32; 2]>("sum", line)?, gpu.upload("bits", line, &[9u32; 7])?);
    let kernel = gpu.kernel(shader("integers", code))?;
    let mut pass = kernel.pass();
    pass.read_all("parts", &parts)
        .set("big", u32::MAX - 9)
        .region(Region::elements(1..6))
        .write((&mut sum, &mut bits))?;

    u.set_sampling(Filter::Linear, Wrap::Repeat)?;
    let code = "uniform sampler2D u; uniform float gain = 2.0; out vec3 y;
        void main() { y = vec3(gain * textureLod(u, (gl_FragCoord.xy + 2.5) / 4.0, 0.0).r, 1.0, 2.0); }";
    gpu.kernel(shader("sampled", code))?
        .pass()
        .read("u", &u)
        .write(&mut gpu.zeros::<[f32; 4]>("y", plane)?)?;

    let code = "out float x; void main() { if (gl_FragCoord.x < 2.0) discard; x = 5.0; }";
    gpu.kernel(shader("discard", code))?.pass().write(&mut x)?;

    let aim =
        "#include \"lib/quad.glsl\"\nvoid main() { gl_Position = texel_centre(ivec2(gl_VertexID % 3, 1)); }";
    let points = shader("points", "out float x; void main() { x = 0.5; }").vertex(shader("aim", aim));
    gpu.kernel(points)?.pass().points(8).blend(Blend::Add).region(Region::interior(1)).write(&mut x)?;

    let mut depth = DepthBuffer::new(gpu, plane)?;
    depth.clear()?;
    let cover = "uniform float z; void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, z, 1.0); }";
    for (name, z, region) in
        [("triangles", -0.5f32, Region::rectangle(0, 1, 2, 2)), ("behind", 0.5, Region::all())]
    {
        let code = format!("out float x; void main() {{ x = {:?}; }}", 20.0 + z);
        let kernel = gpu.kernel(shader(name, &code).vertex(shader("cover", cover)))?;
        kernel.pass().set("z", z).triangles(1).region(region).depth(&mut depth).write(&mut x)?;
    }

    let table = gpu.block("table", &Vec::from_iter((0..20).map(|n| [n as f32; 4])))?;
    let code = "layout(std140) uniform Table { vec4 rows[4]; }; out float x; void main() { x = rows[int(gl_FragCoord.x)].y; }";
    gpu.kernel(shader("block", code))?.pass().block("Table", &table, 16).write(&mut x)?;

    let wide = |name, code| gpu.kernel(shader(name, &format!("out vec4 x; void main() {{ x = {code}; }}")));
    wide("dropped", "gl_FragCoord.yxxx")?.pass().drop_channels().write(&mut x)?;
    wide("colour", "vec4(0.2, 0.4, 0.6, 1.0)")?.pass().write(&mut gpu.zeros::<[u8; 4]>("picture", plane)?)
}

/// The flags of each way to run, and the same as options.
fn ways() -> [(&'static str, GpuOptions); 3] {
    let mut ways = ["", "--stage compute", "--api gles"].map(|flags| (flags, GpuOptions::default()));
    (ways[1].1.stage, ways[2].1.api) = (Stage::Compute, Some(Api::Gles));
    ways
}

/// Of one kind, or of all.
fn recording(gpu: &Gpu, only: Option<u64>) -> Vec<u8> {
    let (recorder, mut file) = (Recorder::default(), Vec::new());
    only.into_iter().for_each(|pass| recorder.select(pass..=pass));
    gpu.observe(None);
    recorder.attach(gpu);
    draw_each_kind(gpu).unwrap();
    recorder.write(&mut file).unwrap();
    file
}

#[test]
fn each_kind_is_repeated_to_the_bit_on_each_stage_and_api_from_each() {
    let folder = Folder::new();
    for (recorded, options) in ways() {
        folder.write("all.qpr", recording(&Gpu::open(&options).unwrap(), None));
        for (repeated, _) in ways() {
            let report = folder.json(&format!("replay all.qpr --rtol 0 {repeated}"));
            assert_eq!(report["passes"], KINDS.len(), "from {recorded:?} to {repeated:?}");
        }
    }
}

/// The faulty driver is Mesa's that executes nothing.
fn reproduce(flags: &str, wanted: impl Fn(&str) -> bool) {
    let (folder, gpu) = (Folder::new(), Gpu::headless().unwrap());
    for (pass, (name, lack)) in (1..).zip(KINDS).filter(|(_, (name, _))| wanted(name)) {
        folder.write("one.qpr", recording(&gpu, Some(pass)));
        let mut replay = folder.command(&format!("replay one.qpr --repro report --json {flags}"));
        let report = Output::of(replay.env("GALLIUM_NOOP", "1")).expect(1).json();
        assert!(
            report["first_difference"]["pass"] == pass && report["first_difference"]["shader"] == name,
            "{report}"
        );

        let mut repro = built(&folder, "report");
        Output::of(&mut repro).expect(0);
        Output::of(repro.env("GALLIUM_NOOP", "1")).expect(1);
        match lack {
            None => _ = folder.json("run report/program.toml"),
            Some(lack) => {
                assert!(report["repro"]["refused"][0]["reason"].as_str().unwrap().contains(lack), "{report}");
                assert!(!folder.path("report/program.toml").exists(), "that of an earlier fault is left");
            }
        }
    }
}

#[test]
fn each_kind_has_reproducers_that_fail_on_a_faulty_driver_and_pass_on_a_sound_one() {
    reproduce("", |_| true);
}

#[test]
fn so_it_is_on_the_compute_stage_and_on_opengl_es() {
    reproduce("--stage compute", |name| ["border", "integers", "block"].contains(&name));
    reproduce("--api gles", |name| ["integers", "sampled", "points", "behind"].contains(&name));
}
