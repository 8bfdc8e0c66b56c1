//! The stream layer's promises: mistakes are named, splitting changes nothing, nothing leaks.

use super::*;
use crate::error::{Error, Result};
use crate::testing::gpu;

const SCALE: &str = "#version 330 core
    #include \"lib/array.glsl\"
    uniform sampler2D values, unused_array;
    uniform float factor, unused_number;
    uniform float offset = 0.5;
    out float scaled;
    void main() { scaled = factor * fetch(values, output_index()).r + offset; }";

fn one_value(name: &str) -> Array<f32> {
    gpu().upload(name, Shape::line(1), &[3.0]).unwrap()
}

#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: Result<T>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} not in: {message}");
}

#[test]
fn an_optimised_away_uniform_is_no_mistake_and_an_initialiser_comes_back() {
    let (scale, x, mut y) = (gpu().kernel(SCALE).unwrap(), one_value("x"), one_value("y"));
    let mut pass = scale.pass();
    pass.read("values", &x).read("unused_array", &x).set("factor", 2.0).set("unused_number", 1.0);
    pass.set("offset", 100.0).write(&mut y).unwrap();
    assert_eq!(y.download().unwrap(), [106.0]);
    scale.pass().read("values", &x).set("factor", 2.0).write(&mut y).unwrap();
    assert_eq!(y.download().unwrap(), [6.5]);
}

#[test]
fn each_mistake_in_a_pass_is_named() {
    let (scale, x, mut y) = (gpu().kernel(SCALE).unwrap(), one_value("x"), one_value("y"));
    let counts = gpu().zeros::<u32>("counts", Shape::line(1)).unwrap();
    let mut colours = gpu().zeros::<[f32; 4]>("colours", Shape::line(1)).unwrap();
    let ready = || {
        let mut pass = scale.pass();
        pass.read("values", &x).set("factor", 2.0);
        pass
    };
    assert_says(ready().set("facter", 2.0).write(&mut y), &["no uniform 'facter'", "'factor'"]);
    assert_says(ready().read("factor", &x).write(&mut y), &["no sampler 'factor'", "'values'"]);
    assert_says(ready().set("factor", 2).write(&mut y), &["'factor' is declared float", "int"]);
    assert_says(ready().read("values", &counts).write(&mut y), &["'counts'", "usampler2D"]);
    assert_says(scale.pass().set("factor", 2.0).write(&mut y), &["sampler 'values'"]);
    assert_says(scale.pass().read("values", &x).write(&mut y), &["'factor' has no value"]);
    assert_says(ready().write(&mut colours), &["'scaled' is declared float", "'colours'"]);
    assert_says(ready().write((&mut y, &mut colours)), &["'scaled'", "writes 2 arrays"]);
    assert_says(ready().region(Region::first(2)).write(&mut y), &["'y'", "0..2"]);
    assert_says(ready().region(Region::interior(1)).write(&mut y), &["'y'", "not a plane"]);
    assert_says(y.upload(&[1.0, 2.0]), &["'y'", "has 2"]);
    assert_eq!(y.download().unwrap(), [3.0], "a refused pass must draw nothing");
}

#[test]
fn an_array_of_uniforms_takes_all_its_elements_and_no_more() {
    let source = "#version 330 core
        uniform float terms[4], factor;
        out float sum;
        void main() { sum = factor * (terms[0] + terms[2]); }";
    let (kernel, mut sum) = (gpu().kernel(source).unwrap(), one_value("sum"));
    let mut run = |terms: &[f32], factor: &[f32]| {
        kernel.pass().set("terms", terms).set("factor", factor).write(&mut sum)?;
        sum.download()
    };
    assert_eq!(run(&[1.0, 2.0, 4.0, 8.0], &[2.0]).unwrap(), [10.0]);
    assert_says(run(&[1.0, 2.0], &[2.0]), &["'terms'", "given 2"]);
    assert_says(run(&[1.0; 5], &[2.0]), &["'terms'", "given 5", "room for 4"]);
    assert_says(run(&[1.0; 4], &[]), &["'factor'", "given 0"]);
    assert_says(run(&[1.0; 4], &[2.0; 2]), &["'factor'", "room for 1"]);
}

#[test]
fn outputs_follow_the_source_and_must_share_a_shape() {
    let source = "#version 330 core\nout float zebra; out float aardvark; void main() { aardvark = 2.0; zebra = 1.0; }";
    let (pair, mut first, mut second) = (gpu().kernel(source).unwrap(), one_value("a"), one_value("b"));
    pair.pass().write((&mut first, &mut second)).unwrap();
    assert_eq!([first.download().unwrap(), second.download().unwrap()], [[1.0], [2.0]]);
    let mut longer = gpu().zeros::<f32>("longer", Shape::line(2)).unwrap();
    assert_says(pair.pass().write((&mut first, &mut longer)), &["'longer'", "'a'", "shape"]);
}

#[test]
fn outputs_with_no_layout_go_round_those_that_have_one() {
    for declarations in [
        "out float b; layout(location = 0) out float a; out float c;",
        "layout(location = 1) out float b; layout(location = 0) out float a; out float c;",
        "layout(location = 7) out float c; out float a, b;",
    ] {
        let source =
            format!("#version 330 core\n{declarations} void main() {{ a = 1.0; b = 2.0; c = 4.0; }}");
        let mut targets = ["a", "b", "c"].map(one_value);
        gpu().kernel(&*source).unwrap().pass().write(&mut targets).unwrap();
        assert_eq!(targets.map(|each| each.download().unwrap()[0]), [1.0, 2.0, 4.0], "{declarations}");
    }
}

#[test]
fn a_uniform_named_like_one_of_ours_is_set_for_the_kernel_or_refused() {
    let kernel = |kind: &str| {
        let main = "out float width; void main() { width = float(output_size.x); }";
        gpu().kernel(&*format!("#version 330 core\nuniform {kind} output_size; {main}"))
    };
    assert_says(kernel("vec2"), &["ivec2", "'output_size'", "rename"]);
    let mut widths = gpu().zeros::<f32>("widths", Shape::plane(2, 1)).unwrap();
    kernel("ivec2").unwrap().pass().write(&mut widths).unwrap();
    assert_eq!(widths.download().unwrap(), [2.0; 2]);
}

#[test]
fn an_array_of_outputs_has_the_length_that_the_compiler_saw() {
    let declarations = [
        "out float pair[2];",
        "out float pair[1 + 1];",
        "#if 0\nout float pair[3];\n#else\nout float pair[2];\n#endif",
        "#if 0\nout float pair;\n#else\nout float pair[2];\n#endif",
    ];
    for declaration in declarations {
        let source =
            format!("#version 330 core\n{declaration}\nvoid main() {{ pair = float[2](1.0, 2.0); }}");
        let mut pair = [one_value("a"), one_value("b")];
        gpu().kernel(&*source).unwrap().pass().write(&mut pair).unwrap();
        assert_eq!(pair.map(|each| each.download().unwrap()), [[1.0], [2.0]], "{declaration}");
    }
}

#[test]
fn a_point_blends_into_one_texel_whatever_size_its_shader_asks_for() {
    let aim = "#version 330 core
        #include \"lib/quad.glsl\"
        flat out float value;
        void main() {
            value = gl_VertexID == 0 ? 5.0 : 2.0;
            gl_Position = texel_centre(ivec2(1, 0));
            gl_PointSize = 3.0;
        }";
    let deliver = "#version 330 core\nflat in float value; out float met; void main() { met = value; }";
    let points = gpu().kernel(Source::from(deliver).vertex(aim)).unwrap();
    for (blend, met) in [(Blend::Replace, 2.0), (Blend::Add, 10.0), (Blend::Min, 2.0), (Blend::Max, 5.0)] {
        let mut row = gpu().upload("row", Shape::plane(3, 1), &[3.0f32; 3]).unwrap();
        points.pass().points(2).blend(blend).write(&mut row).unwrap();
        assert_eq!(row.download().unwrap(), [3.0, met, 3.0], "{blend:?}");
    }
}

#[test]
fn a_shader_error_quotes_the_real_file_and_line() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("main.frag", "\u{feff}// π\r\n#version 330 core\r\n#include \"part.glsl\"\r\nvoid main() {}\r\n");
    write("part.glsl", "#include \"part.glsl\"\n/* two\nlines */\nfloat f() { return missing; }\n");
    let compile = || gpu().kernel(Source::file(folder.path().join("main.frag")).define("A", 1));
    assert_says(compile(), &["part.glsl:4:", "float f() { return missing; }"]);
    write("part.glsl", "\n#include \"absent.glsl\"");
    assert_says(compile(), &["part.glsl:2:", "no file absent.glsl"]);
    assert_says(gpu().kernel("void main() {}"), &["kernel:1:", "#version 330 core"]);
}

#[test]
fn splitting_a_pass_into_draws_changes_no_bit() {
    let values = Vec::from_iter((0..5003_u16).map(|index| f32::from(index).sin()));
    let scatter = "#version 330 core
        #include \"lib/quad.glsl\"
        #include \"lib/fold.glsl\"
        uniform sampler2D values;
        flat out float value;
        void main() {
            value = fetch(values, gl_VertexID).r;
            gl_Position = texel_centre(ivec2(gl_VertexID % 7, 0));
        }";
    let deposit = "#version 330 core\nflat in float value; out float sum; void main() { sum = value; }";
    let [whole, split] = [None, Some(64 * 100)].map(|draw_budget| {
        let gpu = Gpu::open(&GpuOptions { draw_budget, ..GpuOptions::default() }).unwrap();
        let x = gpu.upload("x", Shape::line(5003), &values).unwrap();
        let mut y = gpu.zeros::<f32>("y", x.shape()).unwrap();
        gpu.kernel(SCALE).unwrap().pass().read("values", &x).set("factor", 0.3).write(&mut y).unwrap();
        let points = gpu.kernel(Source::from(deposit).vertex(scatter)).unwrap();
        points.pass().read("values", &x).points(5003).blend(Blend::Add).write(&mut y).unwrap();
        (gpu.passes(), bytemuck::cast_vec::<f32, u32>(y.download().unwrap()))
    });
    assert!(whole.0 == 2 && split.0 > 100, "{} and {} draws", whole.0, split.0);
    assert_eq!(whole.1, split.1);
}

/// Unless they take turns, llvmpipe 22 crashes in this. It seldom does with one kernel, or with one texel.
#[test]
fn gpus_on_two_threads_keep_apart() {
    const ADD: &str = "#version 330 core
        uniform sampler2D y; uniform vec4 terms[4]; out float x;
        void main() { x = texelFetch(y, ivec2(0), 0).r + terms[int(gl_FragCoord.x) & 3].x; }";
    const COPY: &str = "#version 330 core
        uniform sampler2D x; out float y;
        void main() { y = texelFetch(x, ivec2(0), 0).r; }";
    let work = |term: f32| {
        let [add, copy] = [ADD, COPY].map(|source| gpu().kernel(source).unwrap());
        let [mut x, mut y] = ["x", "y"].map(|name| gpu().zeros::<f32>(name, Shape::plane(3, 3)).unwrap());
        let terms = [[term; 4]; 4];
        for round in 1..=20_000 {
            add.pass().read("y", &y).set("terms", &terms[..]).write(&mut x).unwrap();
            copy.pass().read("x", &x).write(&mut y).unwrap();
            x.fill(term).unwrap();
            assert_eq!(y.download().unwrap(), [round as f32 * term; 9]);
        }
    };
    std::thread::scope(|scope| {
        let other = scope.spawn(|| work(1.5));
        work(2.5);
        // A scope alone does not wait for the driver's destructors, which must not overlap the process's exit.
        other.join().unwrap();
    });
}

#[test]
fn two_gpus_on_one_thread_keep_apart() {
    let other = Gpu::headless().unwrap();
    let (mine, theirs) = (one_value("mine"), other.upload("theirs", Shape::line(1), &[7.0f32]).unwrap());
    assert_eq!([mine.download().unwrap(), theirs.download().unwrap()], [[3.0], [7.0]]);
    let scale = gpu().kernel(SCALE).unwrap();
    assert_says(
        scale.pass().read("values", &theirs).set("factor", 1.0).write(one_value("y")),
        &["another Gpu"],
    );
    drop((theirs, other));
    assert_eq!(mine.download().unwrap(), [3.0]);
}

#[test]
fn any_run_of_elements_is_transferred() {
    let mut expected: Vec<u32> = (0..1000).collect();
    let mut array = gpu().upload("line", Shape::line(1000), &expected).unwrap();
    for range in [0..0, 0..1, 5..20, 30..100, 64..128, 31..999, 990..1000] {
        let fresh: Vec<u32> = expected[range.clone()].iter().map(|value| value + 1000).collect();
        array.upload_region(Region::elements(range.clone()), &fresh).unwrap();
        expected[range.clone()].copy_from_slice(&fresh);
        let mut back = vec![0; range.len()];
        array.download_region(Region::elements(range), &mut back).unwrap();
        assert_eq!((back, &array.download().unwrap()), (fresh, &expected));
    }
}

#[test]
fn the_minimum_limits_are_enforced() {
    let least = Gpu::open(&GpuOptions { minimum_limits: true, ..GpuOptions::default() }).unwrap();
    assert_says(least.zeros::<f32>("wide", Shape::plane(1025, 1)), &["'wide'", "1024x1024"]);
    assert_says(least.zeros::<f32>("long", Shape::line(usize::MAX)), &["'long'", "1024x1024"]);
    assert_eq!(least.zeros::<f32>("full", Shape::line(1 << 20)).unwrap().texture_size(), [1024, 1024]);
    let greedy = "#version 330 core
        layout(std140) uniform Big { vec4 terms[1025]; };
        out vec4 term;
        void main() { term = terms[int(gl_FragCoord.x)]; }";
    assert_says(least.kernel(greedy), &["16400 bytes in a uniform block", "16384"]);
}

#[test]
fn dropped_arrays_leave_nothing_behind() {
    let gpu = Gpu::headless().unwrap();
    let scale = gpu.kernel(SCALE).unwrap();
    for _ in 0..20 {
        let x = gpu.zeros::<f32>("x", Shape::plane(8, 8)).unwrap();
        let mut y = gpu.zeros::<f32>("y", x.shape()).unwrap();
        scale.pass().read("values", &x).set("factor", 1.0).write(&mut y).unwrap();
    }
    assert_eq!((gpu.memory(), gpu.peak_memory(), gpu.context().framebuffer_count()), (0, 512, 0));
}

#[test]
fn a_context_that_has_died_gives_an_error_and_no_numbers() {
    type Use = fn(&Array<f32>) -> Result<()>;
    let first_uses: [Use; 4] = [
        |array| array.download().map(drop),
        |array| array.gpu().zeros::<f32>("y", array.shape()).map(drop),
        |array| array.gpu().block("terms", &[[0.0f32; 4]]).map(drop),
        |array| array.gpu().kernel(SCALE).map(drop),
    ];
    for first_use in first_uses {
        let gpu = Gpu::headless().unwrap();
        let array = gpu.upload("x", Shape::line(4), &[1.0f32; 4]).unwrap();
        gpu.context().die();
        assert!(matches!(first_use(&array), Err(Error::ContextLost)));
        assert!(matches!(gpu.finish(), Err(Error::ContextLost)));
    }
}
