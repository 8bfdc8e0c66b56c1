//! The rules of ARCHITECTURE.md, held against the source.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use crate::support::{files_under, repository};

/// Each may use only those before it.
const LAYERS: [&str; 13] = [
    "error", "host", "shaders", "formats", "stream", "solve", "render", "program", "replay", "verify",
    "bench", "systems", "cli",
];
const CORE_LAYERS: [&str; 8] = ["error", "text", "gl", "glsl", "model", "adopt", "check", "trace"];

const SYSTEMS: [&str; 6] = ["life", "nbody", "grid", "potential", "particles", "qcd"];

/// Every function of glow that `core/src/gl/` may call. Each is in the OpenGL 3.3 core profile.
const CORE_FUNCTIONS: &str = "
    active_texture attach_shader bind_buffer bind_buffer_range bind_frag_data_location bind_framebuffer
    bind_texture bind_vertex_array blend_equation blend_func blit_framebuffer buffer_data_u8_slice
    buffer_sub_data_u8_slice check_framebuffer_status clear_buffer_f32_slice clear_buffer_i32_slice
    clear_buffer_u32_slice compile_shader create_buffer create_framebuffer create_program create_shader
    create_texture create_vertex_array delete_buffer delete_framebuffer delete_program delete_shader
    delete_texture disable draw_arrays draw_buffers enable finish flush framebuffer_texture_2d
    get_active_uniform get_active_uniform_block_name get_active_uniform_block_parameter_i32
    get_active_uniforms get_error get_frag_data_location get_parameter_i32 get_parameter_i32_slice
    get_parameter_string get_program_info_log get_program_link_status get_program_parameter_i32
    get_shader_compile_status get_shader_info_log get_uniform_f32 get_uniform_i32 get_uniform_location
    get_uniform_u32 link_program pixel_store_i32 read_buffer read_pixels scissor shader_source tex_image_2d
    tex_parameter_i32 tex_sub_image_2d uniform_1_f32_slice uniform_1_i32 uniform_1_i32_slice
    uniform_1_u32_slice uniform_2_f32_slice uniform_2_i32_slice uniform_2_u32_slice uniform_3_f32_slice
    uniform_3_i32_slice uniform_3_u32_slice uniform_4_f32_slice uniform_4_i32_slice uniform_4_u32_slice
    uniform_block_binding uniform_matrix_2_f32_slice uniform_matrix_3_f32_slice uniform_matrix_4_f32_slice
    use_program viewport map_buffer_range unmap_buffer get_uniform_block_index delete_vertex_array";

/// The sized formats that OpenGL 3.3 requires a driver to render to, of those with 32 bits a channel.
const RENDERABLE: &str = "R32F RG32F RGBA32F R32I RG32I RGBA32I R32UI RG32UI RGBA32UI DEPTH_COMPONENT32F";

/// The path under `folder` and the code of each file, without comments and tests.
fn sources(folder: &str) -> Vec<(String, String)> {
    let read = |path: std::path::PathBuf| {
        let name = path.strip_prefix(repository(folder)).unwrap().to_string_lossy().replace('\\', "/");
        let text = fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        (name, code.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"))
    };
    let sources: Vec<_> =
        files_under(folder, "rs").into_iter().map(read).filter(|(name, _)| !name.contains("test")).collect();
    assert!(sources.len() > 30);
    sources
}

/// The word after each occurrence of `prefix`.
fn words_after<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let word = |rest: &'a str| rest.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next();
    code.split(prefix).skip(1).filter_map(word)
}

#[test]
fn each_layer_uses_only_those_before_it() {
    for (folder, layers) in [("src", &LAYERS[..]), ("core/src", &CORE_LAYERS[..])] {
        let rank = |name: &str| layers.iter().position(|&layer| layer == name);
        for (file, code) in sources(folder) {
            let layer = file.split(['/', '.']).next().unwrap();
            let Some(own) = rank(layer) else {
                assert!(["lib", "main", "fuzz"].contains(&layer), "{file} is in no layer");
                continue;
            };
            for used in words_after(&code, "crate::") {
                assert!(rank(used).is_none_or(|used| used <= own), "{file} uses {used}");
            }
        }
    }
}

#[test]
fn the_core_is_small_and_hides_nothing() {
    let tree =
        "tree --offline --package quadpass-core --no-default-features --edges normal,build --prefix none";
    let output =
        Command::new(env!("CARGO")).args(tree.split(' ')).current_dir(repository("")).output().unwrap();
    let listing = String::from_utf8(output.stdout).unwrap();
    let crates: BTreeSet<_> = listing.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
    assert!((10..=40).contains(&crates.len()), "{crates:?}");
    assert!(["clap", "rayon", "toml", "png", "gif", "image"].iter().all(|name| !crates.contains(name)));
    assert!(sources("core/src").iter().all(|(_, code)| !code.contains("doc(hidden)")));
}

#[test]
fn no_system_uses_another() {
    for (file, code) in sources("src") {
        let Some(own) = file.strip_prefix("systems/").and_then(|rest| Some(rest.split_once('/')?.0)) else {
            continue;
        };
        let climbing_out =
            "super::".repeat(file.matches('/').count() - usize::from(file.ends_with("mod.rs")));
        for used in words_after(&code, "systems::").chain(words_after(&code, &climbing_out)) {
            assert!(used == own || !SYSTEMS.contains(&used), "{file} uses {used}");
        }
    }
}

#[test]
fn the_systems_have_one_shape() {
    for system in SYSTEMS {
        let folder = repository("src/systems").join(system);
        for part in ["classic", "tuned", "cpu", "compare", "checks", "workloads", "tests"] {
            let files = [format!("{part}.rs"), format!("{part}/mod.rs")];
            assert!(files.iter().any(|file| folder.join(file).is_file()), "{system} has no {part}");
        }
        let front = fs::read_to_string(folder.join("mod.rs")).unwrap();
        assert!(
            front.contains("//! ```") && !front.contains(" fn "),
            "{system}/mod.rs is an example and a list"
        );
    }
}

#[test]
fn only_the_gl_layer_is_unsafe_or_names_a_gl_crate_and_no_rust_file_holds_glsl() {
    for (file, code) in sources("src").into_iter().chain(sources("core/src")) {
        for word in ["unsafe ", "unsafe_code", "glow::", "glutin", "winit::"] {
            assert!(
                file.starts_with("gl/") || file == "adopt.rs" || !code.contains(word),
                "{file} has `{word}`"
            );
        }
        assert!(!code.contains("void main() {"), "{file} holds a shader");
    }
}

/// Left out are the compute stage, which must be asked for, labels, and a host's state, which may include what is newer.
#[test]
fn only_calls_and_formats_of_opengl_3_3_core_are_used() {
    let own_methods = sources("core/src")
        .iter()
        .flat_map(|(_, code)| words_after(code, "fn "))
        .map(str::to_owned)
        .collect::<BTreeSet<_>>();
    let allowed = |name: &str| {
        CORE_FUNCTIONS.split_whitespace().any(|core| core == name)
            || ["version", "supported_extensions", "context"].contains(&name)
    };
    let mut calls = 0;
    for (file, code) in sources("core/src").iter().filter(|(file, _)| {
        file.starts_with("gl/") && !["gl/host.rs", "gl/compute.rs", "gl/label.rs"].contains(&file.as_str())
    }) {
        // rustfmt may break a call after its bracket.
        let code = code.split_whitespace().collect::<Vec<_>>().join(" ").replace("call!( ", "call!(");
        let recorded = words_after(&code, "call!(gl,").chain(words_after(&code, "call!(self,"));
        let direct =
            [" gl.", "(gl.", "!gl.", "functions."].into_iter().flat_map(|prefix| words_after(&code, prefix));
        for name in recorded.chain(direct.filter(|name| !own_methods.contains(*name))) {
            assert!(allowed(name), "{file} calls {name}");
            calls += 1;
        }
        for format in words_after(&code, "glow::").filter(|name| name.contains("32") || name.contains("16")) {
            assert!(RENDERABLE.split(' ').any(|core| core == format), "{file} uses {format}");
        }
    }
    assert!(calls > 80, "only {calls} calls were found");
}

/// `cargo install --git` refuses a repository in which two packages have one.
#[test]
fn only_the_main_package_has_a_binary() {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--offline", "--format-version=1", "--manifest-path"])
        .arg(repository("fuzz/Cargo.toml"))
        .output()
        .unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let targets = metadata["packages"][0]["targets"].as_array().unwrap();
    assert!(targets.iter().all(|target| target["kind"][0] != "bin"), "{targets:?}");
}
