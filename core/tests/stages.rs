//! The compute stage gives what the fragment stage gives, and draws what needs the rasteriser.

use quadpass_core::{Blend, Gpu, GpuOptions, Region, Shape, Stage};

fn open(stage: Stage, draw_budget: Option<u64>) -> Gpu {
    let mut options = GpuOptions::default();
    (options.stage, options.draw_budget) = (stage, draw_budget);
    Gpu::open(&options).unwrap()
}

#[test]
fn every_shape_region_and_cut_gives_the_same_bits_on_both_stages() {
    const MIX: &str = "#version 330 core
        #include \"lib/array.glsl\"
        uniform usampler2D rows[2];
        uniform uint factor = 3u;
        layout(std140) uniform Terms { vec4 term; };
        layout(location = 0) out uvec2 mixed;
        layout(location = 1) out float halves[2];
        void main() {
            if (output_index() % 7 == 3) discard;
            mixed = factor * uvec2(texelFetch(rows[0], output_texel(), 0).r, texelFetch(rows[1], ivec2(0), 0).r);
            halves = float[2](gl_FragCoord.x + term.x, gl_FragCoord.y + term.y);
        }";
    let cases = [
        (Shape::plane(37, 19), Region::all()),
        (Shape::plane(37, 19), Region::border(2)),
        (Shape::plane(300, 1), Region::rectangle(5, 0, 290, 1)),
        (Shape::plane(2, 300), Region::all()),
        (Shape::line(1000), Region::elements(31..999)),
    ];
    let [drawn, dispatched, cut] =
        [(Stage::Fragment, None), (Stage::Compute, None), (Stage::Compute, Some(6400))].map(
            |(stage, budget)| {
                let gpu = open(stage, budget);
                let results = cases.clone().map(|(shape, region)| {
                    let numbers = |first: u32| Vec::from_iter((first..).take(shape.len()));
                    let rows = [1, 500].map(|first| gpu.upload("row", shape, &numbers(first)).unwrap());
                    let terms = gpu.block("terms", &[[10.0f32, 20.0, 0.0, 0.0]]).unwrap();
                    let mut mixed = gpu.zeros::<[u32; 2]>("mixed", shape).unwrap();
                    let mut halves =
                        [(); 2].map(|()| gpu.upload("half", shape, &vec![-1.0f32; shape.len()]).unwrap());
                    let kernel = gpu.kernel(MIX).unwrap();
                    let mut pass = kernel.pass();
                    pass.read_all("rows", &rows).block("Terms", &terms, 0).region(region);
                    pass.write((&mut mixed, &mut halves)).unwrap();
                    (mixed.download().unwrap(), halves.map(|half| half.download().unwrap()))
                });
                assert_eq!(gpu.compute_passes(), if stage == Stage::Compute { gpu.passes() } else { 0 });
                (gpu.passes(), results)
            },
        );
    assert_eq!((drawn.1[0].0[1], &drawn.1[0].1[0][2..5]), ([6, 1500], &[12.5, -1.0, 14.5][..]));
    assert!(dispatched.1 == drawn.1 && cut.1 == drawn.1);
    assert!(cut.0 > 2 * dispatched.0);
}

#[test]
fn what_needs_the_rasteriser_stays_a_draw() {
    let gpu = open(Stage::Compute, None);
    for (code, blend, expected) in [
        ("void main() { x = dFdx(3.0 * gl_FragCoord.x); }", Blend::Replace, [3.0; 4]),
        ("void main() { x = 2.0; }", Blend::Add, [3.0; 4]),
        (
            "void skip() { if (gl_FragCoord.x < 1.0) discard; } void main() { skip(); x = 5.0; }",
            Blend::Replace,
            [1.0, 5.0, 1.0, 5.0],
        ),
    ] {
        let mut x = gpu.upload("x", Shape::plane(2, 2), &[1.0f32; 4]).unwrap();
        let kernel = gpu.kernel(&*format!("#version 330 core\nout float x;\n{code}")).unwrap();
        kernel.pass().blend(blend).write(&mut x).unwrap();
        assert_eq!((x.download().unwrap(), gpu.compute_passes()), (expected.to_vec(), 0), "{code}");
    }
}
