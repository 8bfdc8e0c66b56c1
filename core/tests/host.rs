//! A `Gpu` in a host's context: it computes rightly whatever the host's state is, and leaves that state alone.
#![cfg(target_os = "linux")]
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use std::sync::OnceLock;

use glow::HasContext;
use glutin::api::egl::{device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::prelude::*;
use quadpass_core::{Blend, Error, Gpu, GpuOptions, Shape, Source};

const SUM: &str = "#version 330 core
    uniform sampler2D a, b;
    layout(std140) uniform Terms { vec4 term; };
    layout(location = 0) out float sum;
    layout(location = 1) out uint column;
    void main() {
        vec2 place = gl_FragCoord.xy / vec2(textureSize(a, 0));
        sum = texture(a, place).r + texture(b, place).r + term.x;
        column = uint(gl_FragCoord.x);
    }";
const AIM: &str = "#version 330 core
    #include \"lib/quad.glsl\"
    void main() { gl_Position = texel_centre(ivec2(1, 0));
    #ifndef GL_ES
        gl_PointSize = 5.0;
    #endif
    }";
const ONE: &str = "#version 330 core\nout float x; void main() { x = 1.0; }";

const SWITCHES: [u32; 9] = [
    glow::BLEND,
    glow::CULL_FACE,
    glow::DEPTH_TEST,
    glow::DITHER,
    glow::PROGRAM_POINT_SIZE,
    glow::RASTERIZER_DISCARD,
    glow::SCISSOR_TEST,
    glow::CLIP_DISTANCE0,
    glow::STENCIL_TEST,
];

/// Those that this kind of OpenGL has.
fn offered(gl: &glow::Context, names: &[u32]) -> Vec<u32> {
    let desktop_only = [glow::PROGRAM_POINT_SIZE, glow::CLIP_DISTANCE0, glow::POLYGON_MODE];
    names.iter().copied().filter(|name| !gl.version().is_embedded || !desktop_only.contains(name)).collect()
}

fn has_state_for_each_target(gl: &glow::Context) -> bool {
    (gl.version().major, gl.version().minor) >= (3, 2)
}

fn with_host(api: Api, work: impl FnOnce(&Display, &glow::Context)) {
    let template = ConfigTemplateBuilder::new().with_api(api).with_surface_type(ConfigSurfaceTypes::empty());
    let version = match api {
        Api::OPENGL => ContextApi::OpenGl(Some(Version::new(3, 3))),
        _ => ContextApi::Gles(Some(Version::new(3, 0))),
    };
    let attributes = ContextAttributesBuilder::new().with_context_api(version).with_profile(GlProfile::Core);
    unsafe {
        let display = Device::query_devices()
            .unwrap()
            .find_map(|device| Display::with_device(&device, None).ok())
            .unwrap();
        let config = display.find_configs(template.build()).unwrap().next().unwrap();
        let context = display
            .create_context(&config, &attributes.build(None))
            .unwrap()
            .make_current_surfaceless()
            .unwrap();
        work(&display, &glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)));
        context.make_not_current().unwrap();
    }
}

/// Sets what a renderer might, so that each setting alone would spoil a computation.
unsafe fn disarrange(gl: &glow::Context) {
    unsafe {
        offered(gl, &SWITCHES)
            .into_iter()
            .filter(|&name| name != glow::SCISSOR_TEST)
            .for_each(|name| gl.enable(name));
        gl.blend_func_separate(glow::SRC_ALPHA, glow::ZERO, glow::DST_COLOR, glow::ONE);
        gl.blend_equation_separate(glow::MAX, glow::FUNC_SUBTRACT);
        gl.color_mask(false, true, false, true);
        if has_state_for_each_target(gl) {
            gl.disable_draw_buffer(glow::BLEND, 1);
            gl.color_mask_draw_buffer(1, false, false, false, false);
        }
        gl.cull_face(glow::FRONT_AND_BACK);
        if !gl.version().is_embedded {
            gl.polygon_mode(glow::FRONT_AND_BACK, glow::LINE);
        }
        gl.depth_func(glow::GREATER);
        gl.viewport(1, 2, 3, 4);
        gl.scissor(5, 6, 7, 8);
        for name in
            [glow::PACK_ROW_LENGTH, glow::UNPACK_ROW_LENGTH, glow::PACK_SKIP_ROWS, glow::UNPACK_SKIP_PIXELS]
        {
            gl.pixel_store_i32(name, 9);
        }
        gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 8);
        for unit in 0..3 {
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(glow::TEXTURE_2D, gl.create_texture().ok());
            gl.bind_sampler(unit, gl.create_sampler().ok());
        }
        let buffer = gl.create_buffer().ok();
        gl.bind_buffer(glow::UNIFORM_BUFFER, buffer);
        gl.buffer_data_size(glow::UNIFORM_BUFFER, 1024, glow::STATIC_DRAW);
        gl.bind_buffer_range(glow::UNIFORM_BUFFER, 0, buffer, 256, 64);
        for target in [glow::UNIFORM_BUFFER, glow::PIXEL_PACK_BUFFER, glow::PIXEL_UNPACK_BUFFER] {
            gl.bind_buffer(target, gl.create_buffer().ok());
        }
        gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, gl.create_framebuffer().ok());
        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, gl.create_framebuffer().ok());
        gl.bind_vertex_array(gl.create_vertex_array().ok());
        assert_eq!(gl.get_error(), glow::NO_ERROR);
    }
}

unsafe fn state(gl: &glow::Context) -> Vec<(u32, [i32; 4])> {
    use glow::*;
    let names = [
        ACTIVE_TEXTURE,
        BLEND_DST_ALPHA,
        BLEND_DST_RGB,
        BLEND_EQUATION_ALPHA,
        BLEND_EQUATION_RGB,
        BLEND_SRC_ALPHA,
        BLEND_SRC_RGB,
        COLOR_WRITEMASK,
        CURRENT_PROGRAM,
        DEPTH_FUNC,
        DRAW_FRAMEBUFFER_BINDING,
        PACK_ALIGNMENT,
        PACK_ROW_LENGTH,
        PACK_SKIP_ROWS,
        PIXEL_PACK_BUFFER_BINDING,
        PIXEL_UNPACK_BUFFER_BINDING,
        POLYGON_MODE,
        READ_FRAMEBUFFER_BINDING,
        SCISSOR_BOX,
        UNIFORM_BUFFER_BINDING,
        UNPACK_ALIGNMENT,
        UNPACK_ROW_LENGTH,
        UNPACK_SKIP_PIXELS,
        VERTEX_ARRAY_BINDING,
        VIEWPORT,
    ];
    unsafe {
        let get = |name| {
            let mut values = [0; 4];
            gl.get_parameter_i32_slice(name, &mut values);
            (name, values)
        };
        let mut state = Vec::from_iter(offered(gl, &[&names[..], &SWITCHES].concat()).into_iter().map(get));
        for name in [UNIFORM_BUFFER_BINDING, UNIFORM_BUFFER_START, UNIFORM_BUFFER_SIZE] {
            state.push((name, [0, 1, 2, 3].map(|index| gl.get_parameter_indexed_i32(name, index))));
        }
        if has_state_for_each_target(gl) {
            state.push((BLEND, [0, 1, 2, 3].map(|index| gl.get_parameter_indexed_i32(BLEND, index))));
        }
        for unit in 0..3 {
            gl.active_texture(TEXTURE0 + unit);
            state.extend([TEXTURE_BINDING_2D, SAMPLER_BINDING].map(get));
        }
        assert_eq!(gl.get_error(), NO_ERROR);
        state
    }
}

#[test]
fn a_hosts_state_neither_spoils_a_result_nor_is_changed() {
    compute_beside_a_host(Api::OPENGL);
}

#[test]
fn the_same_holds_on_opengl_es() {
    compute_beside_a_host(Api::GLES3);
}

fn compute_beside_a_host(api: Api) {
    with_host(api, |display, gl| unsafe {
        disarrange(gl);
        let before = state(gl);
        let unchanged = |after: &str| assert_eq!(state(gl), before, "after {after}");
        let gpu = Gpu::adopt(|name| display.get_proc_address(name), &GpuOptions::default()).unwrap();
        assert_eq!(gpu.device().context, "host");
        unchanged("adopting");

        // A flag that the host has not read is not ours.
        gl.enable(0);
        let shape = Shape::plane(3, 2);
        let a = gpu.upload("a", shape, &[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0]).unwrap();
        let b = gpu.upload("b", shape, &[10.0f32; 6]).unwrap();
        let (mut sum, mut column) =
            (gpu.zeros::<f32>("sum", shape).unwrap(), gpu.zeros::<u32>("x", shape).unwrap());
        let terms = gpu.block("terms", &[[100.0f32; 4]]).unwrap();
        let (add, point) = (gpu.kernel(SUM).unwrap(), gpu.kernel(Source::from(ONE).vertex(AIM)).unwrap());
        unchanged("making arrays and kernels");

        add.pass()
            .read("a", &a)
            .read("b", &b)
            .block("Terms", &terms, 0)
            .write((&mut sum, &mut column))
            .unwrap();
        point.pass().points(2).blend(Blend::Add).write(&mut sum).unwrap();
        unchanged("drawing");
        assert_eq!(sum.download().unwrap(), [111.0, 114.0, 113.0, 114.0, 115.0, 116.0]);
        assert_eq!(column.download().unwrap(), [0, 1, 2, 0, 1, 2]);
        unchanged("reading back");

        let texture = glow::NativeTexture(sum.as_any().texture_id().try_into().unwrap());
        assert!(gl.is_texture(texture));
        drop((a, b, sum, column, terms, add, point, gpu));
        assert!(!gl.is_texture(texture));
        unchanged("dropping everything");
    });
}

/// Mesa takes either name, and ANGLE does not. CI runs this on ES 3.0 too.
#[test]
fn a_label_is_set_by_the_function_that_the_version_has() {
    static HAS_SUFFIX: OnceLock<bool> = OnceLock::new();
    extern "system" fn label<const SUFFIX: bool>(_: u32, _: u32, _: i32, _: *const u8) {
        HAS_SUFFIX.get_or_init(|| SUFFIX);
    }
    with_host(Api::GLES3, |display, gl| {
        let loader = |name: &std::ffi::CStr| match name.to_bytes() {
            b"glObjectLabel" => label::<false> as *const _,
            b"glObjectLabelKHR" => label::<true> as *const _,
            _ => display.get_proc_address(name),
        };
        let gpu = unsafe { Gpu::adopt(loader, &GpuOptions::default()) }.unwrap();
        gpu.zeros::<f32>("x", Shape::plane(1, 1)).unwrap();
        assert_eq!(HAS_SUFFIX.get(), Some(&(gl.version().minor < 2)));
    });
}

#[test]
fn with_no_current_context_there_is_an_error_and_no_panic() {
    let adopted = unsafe { Gpu::adopt(|_| std::ptr::null(), &GpuOptions::default()) };
    assert!(matches!(adopted, Err(Error::NoDriver(cause)) if cause.contains("no OpenGL context is current")));
}
