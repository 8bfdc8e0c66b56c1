//! Kernels and arrays that a program learns of only when it runs.

use quadpass_core::{Format, Gpu, GpuOptions, Region, Scalar, Shape, Source, Value};

const MIX: &str = "#version 330 core
    uniform isampler2D layers[2];
    uniform sampler2D idle;
    uniform ivec2 weights;
    uniform float spare[3];
    uniform int offset = 5;
    out int mixed;
    void main() {
        ivec2 values = ivec2(texelFetch(layers[0], ivec2(0), 0).r, texelFetch(layers[1], ivec2(0), 0).r) * weights;
        mixed = values.x + values.y + offset;
    }";

#[test]
fn a_kernel_is_bound_by_the_names_that_it_lists() {
    let gpu = Gpu::headless().unwrap();
    let kernel = gpu.kernel(MIX).unwrap();
    let samplers =
        Vec::from_iter(kernel.samplers().into_iter().map(|each| (each.name, each.scalar, each.used)));
    let listed =
        [("layers[0]", Scalar::Int, true), ("layers[1]", Scalar::Int, true), ("idle", Scalar::Float, false)];
    assert_eq!(samplers, listed.map(|(name, scalar, used)| (name.to_owned(), scalar, used)));
    let uniform = |name: &str| kernel.uniforms().into_iter().find(|uniform| uniform.name == name).unwrap();
    let facts =
        ["weights", "spare", "offset"].map(uniform).map(|each| (each.len, each.used, each.has_default));
    assert_eq!(facts, [(Some(1), 1, false), (Some(3), 0, false), (Some(1), 1, true)]);
    let text = kernel.fragment_text();
    assert_eq!(
        text.origin(text.line_declaring("weights").unwrap()),
        Some(("kernel", 4, "uniform ivec2 weights;"))
    );

    let format = kernel.outputs()[0].format().unwrap();
    let [first, second, mut mixed] = [3_i32, 4, 0].map(|value| {
        let mut array = gpu.zeros_any("array", Shape::line(1), format).unwrap();
        array.upload_bytes(Region::all(), &value.to_ne_bytes()).unwrap();
        array
    });
    let mut run = |words: &[u32]| {
        let weights = Value::from_words(uniform("weights").kind, words);
        let mut pass = kernel.pass();
        pass.read_any("layers[0]", &first)
            .read_any("layers[1]", &second)
            .set("weights", weights)
            .write(&mut mixed)
    };
    assert!(run(&[10, 100, 7]).unwrap_err().to_string().contains("3 numbers"));
    run(&[10, 100]).unwrap();
    assert_eq!(mixed.into_typed::<i32>().unwrap().download().unwrap(), [435]);
    assert!(first.into_typed::<f32>().unwrap_err().to_string().contains("does not hold R32F"));
}

#[test]
fn a_format_that_no_texture_has_is_refused() {
    let gpu = Gpu::headless().unwrap();
    for format in [Format::Words(Scalar::Float, 3), Format::Words(Scalar::Bool, 1), Format::Depth] {
        assert!(gpu.zeros_any("a", Shape::line(1), format).is_err(), "{format:?}");
    }
}

#[test]
fn a_replacement_is_unused_until_some_gpu_compiles_it() {
    let folder = tempfile::tempdir().unwrap();
    let [fold, stray] = ["lib/fold.glsl", "lib/flod.glsl"].map(|name| folder.path().join(name));
    std::fs::create_dir(folder.path().join("lib")).unwrap();
    for path in [&fold, &stray] {
        std::fs::write(path, "const float MINE = 2.0;").unwrap();
    }
    let mut options = GpuOptions::default();
    options.shaders = Some(folder.path().to_owned());
    assert_eq!(options.unused_shader_files().unwrap(), [stray.clone(), fold]);
    let text = "#version 330 core\n#include \"lib/fold.glsl\"\nout float x; void main() { x = MINE; }";
    Gpu::open(&options.clone()).unwrap().kernel(Source::from(text)).unwrap();
    assert_eq!(options.unused_shader_files().unwrap(), [stray]);
}
