//! OpenGL ES: the same shaders give the same results, and what the driver lacks is refused by name.
#![cfg(target_os = "linux")]

use quadpass_core::check::canary;
use quadpass_core::{Api, Blend, Error, Filter, Gpu, GpuOptions, Limits, Region, Shape, Source, Wrap};

fn open(api: Api, minimum_limits: bool) -> Gpu {
    let mut options = GpuOptions::default();
    (options.api, options.minimum_limits) = (Some(api), minimum_limits);
    Gpu::open(&options).unwrap()
}

fn shader(code: &str) -> Source {
    Source::text("k.frag", &format!("#version 330 core\n{code}"))
}

#[test]
fn initialisers_hold_on_es_as_on_the_desktop_and_cost_no_pass() {
    let vertex = "#include \"lib/quad.glsl\"
        uniform float lift = 100.0; flat out float lifted;
        void main() { lifted = lift; gl_Position = clip_position(quad_corner()); }";
    let fragment = "#define HALF 0.5
        const int TWO = 2;
        struct Light { vec2 colour; bool on; };
        uniform float a = HALF * float(TWO + 1), unset, w[TWO] = float[](sqrt(16.0),
                                                                         -8.0);
        #if 0
        uniform int n = 5;
        #else
        uniform mediump int n = -70001;
        #endif
        uniform mat2 m = mat2(1.0, 2.0, 3.0, 4.0);
        uniform uvec2 u = uvec2(7u, 0xffffffffu);
        uniform Light light = Light(vec2(9.0, 10.0), true);
        flat in float lifted;
        out float x;
        void main() {
            float values[] = float[](a, unset, w[0], w[1], float(n), m[0][1], m[1][0], float(u.y >> 28u),
                                     light.colour.y, float(light.on), lifted);
            x = values[int(gl_FragCoord.x)];
        }";
    for api in [Api::Gl, Api::Gles] {
        let gpu = open(api, false);
        assert_eq!(gpu.device().api, api);
        let kernel = gpu.kernel(shader(fragment).vertex(shader(vertex))).unwrap();
        assert_eq!((gpu.passes(), gpu.peak_memory()), (0, 0));
        let mut x = gpu.zeros::<f32>("x", Shape::plane(11, 1)).unwrap();
        assert!(
            matches!(kernel.pass().write(&mut x), Err(Error::Binding(cause)) if cause.contains("'unset'"))
        );
        kernel.pass().set("unset", 6.0f32).set("a", 0.0f32).write(&mut x).unwrap();
        kernel.pass().set("unset", 6.0f32).write(&mut x).unwrap();
        assert_eq!(
            x.download().unwrap(),
            [1.5, 6.0, 4.0, -8.0, -70001.0, 2.0, 3.0, 15.0, 10.0, 1.0, 100.0],
            "{api}"
        );
    }
}

#[test]
fn a_lower_precision_is_ignored_as_on_the_desktop() {
    let gpu = open(Api::Gles, false);
    let code =
        "precision mediump float; uniform float a; out float x; void main() { lowp float b = a; x = b * a; }";
    let mut x = gpu.zeros::<f32>("x", Shape::line(1)).unwrap();
    gpu.kernel(shader(code)).unwrap().pass().set("a", 4095.0f32).write(&mut x).unwrap();
    assert_eq!(x.download().unwrap(), [4095.0 * 4095.0]);
}

#[test]
fn narrow_texels_come_back_whole_in_bands_and_into_blocks() {
    let gpu = open(Api::Gles, false);
    let numbers = Vec::from_iter(-9..1100 * 1000 - 9);
    let array = gpu.upload::<i32>("numbers", Shape::plane(1100, 1000), &numbers).unwrap();
    assert!(array.download().unwrap() == numbers);
    let mut corner = [0; 4];
    array.download_region(Region::rectangle(9, 1, 2, 2), &mut corner).unwrap();
    assert_eq!(corner, [1100, 1101, 2200, 2201]);

    let pairs = gpu.upload("pairs", Shape::plane(2, 1), &[[1.0f32, 2.0], [3.0, 4.0]]).unwrap();
    let mut block = gpu.block("block", &[[0.0f32; 2]; 2]).unwrap();
    block.copy_from(0, &pairs).unwrap();
    let mut x = gpu.zeros::<[f32; 4]>("x", Shape::line(1)).unwrap();
    let kernel =
        gpu.kernel(shader("layout(std140) uniform B { vec4 b; }; out vec4 x; void main() { x = b; }"));
    kernel.unwrap().pass().block("B", &block, 0).write(&mut x).unwrap();
    assert_eq!(x.download().unwrap(), [[1.0, 2.0, 3.0, 4.0]]);
}

#[test]
fn what_is_not_es_is_named_with_its_line() {
    let gpu = open(Api::Gles, false);
    let complaint = |code| match gpu.kernel(shader(code)) {
        Err(Error::Shader(complaint)) => complaint,
        other => panic!("{other:?}"),
    };
    let conversion = complaint("uniform float a =\n1.0;\nout float x;\nvoid main() { x = a * 2; }");
    assert!(conversion.contains("k.frag:5:") && conversion.contains("GLSL ES 3.00"), "{conversion}");
    let unplaced = complaint("out float x; out float y; void main() { x = 1.0; y = 2.0; }");
    assert!(unplaced.contains("location"), "{unplaced}");
}

#[test]
fn what_the_least_es_lacks_is_refused_by_name() {
    let gpu = open(Api::Gles, true);
    assert_eq!(gpu.limits(), Limits::MINIMUM_ES);
    let refused = |result: Result<(), Error>, name: &str| {
        assert!(matches!(&result, Err(Error::Unsupported(cause)) if cause.contains(name)), "{result:?}");
    };
    let wide = |targets| {
        gpu.kernel(shader("out float x[N]; void main() { x[0] = x[N - 1] = 1.0; }").define("N", targets))
    };
    refused(wide(5).map(drop), "4 render targets");
    wide(4).unwrap();
    let one = gpu.kernel(shader("out vec4 x; void main() { x = vec4(1.0); }")).unwrap();
    let mut floats = gpu.zeros::<[f32; 4]>("floats", Shape::line(1)).unwrap().into_any();
    refused(one.pass().blend(Blend::Add).write(&mut floats), "EXT_float_blend");
    refused(floats.set_sampling(Filter::Linear, Wrap::Clamp), "OES_texture_float_linear");
    let mut colours = gpu.zeros::<[u8; 4]>("colours", Shape::line(1)).unwrap();
    one.pass().blend(Blend::Add).write(&mut colours).unwrap();
    assert_eq!(colours.download().unwrap(), [[255; 4]]);
}

#[test]
fn the_canary_counts_in_no_figure() {
    for gpu in [open(Api::Gl, false), open(Api::Gles, true)] {
        assert!(canary(&gpu).unwrap().ok());
        assert_eq!((gpu.passes(), gpu.memory(), gpu.peak_memory()), (0, 0, 0));
        assert_eq!(gpu.take_tally(), Default::default());
    }
}
