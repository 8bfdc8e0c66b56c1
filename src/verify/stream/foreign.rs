//! Checks of what a user's program relies on.

use crate::error::Result;
use crate::program::{Bindings, Shader};
use crate::stream::{F32_ROUNDING, Filter, Gpu, LOOP_BUDGET, Shape, Source, Variant, Wrap, foreign};
use crate::verify::{Check, Comparison, sample};

pub(super) fn checks() -> Vec<Check> {
    vec![
        Check::new("stream/run/coordinate", Variant::Tuned, coordinate),
        Check::new("stream/run/copy", Variant::Tuned, copy),
        Check::new("stream/run/dialects", Variant::Tuned, dialects),
        Check::new("stream/run/filter", Variant::Tuned, |gpu| sampling(gpu, Filter::Linear)),
        Check::new("stream/run/loops", Variant::Tuned, loops),
        Check::new("stream/run/wrap", Variant::Tuned, |gpu| sampling(gpu, Filter::Nearest)),
    ]
}

fn coordinate(gpu: &Gpu) -> Result<Comparison> {
    let (width, height) = (37, 5);
    let shader = Shader::compile(gpu, Source::library("stream/foreign/show_coordinate.frag"), None)?;
    let mut shown = gpu.zeros::<[f32; 2]>("shown", Shape::plane(width, height))?;
    shader.with_pass(&Bindings::new([width, height]), |pass| pass.write(&mut shown))?;
    let sides = [width as f64, height as f64];
    let in_texels =
        shown.download()?.into_iter().flat_map(|at| [0, 1].map(|axis| f64::from(at[axis]) * sides[axis]));
    let centres = (0..width * height).flat_map(|i| [i % width, i / width].map(|texel| texel as f64 + 0.5));
    // OpenGL 3.3 promises to place a vertex within a sixteenth of a texel.
    Ok(Comparison::within(in_texels, centres, |_| 1.0 / 16.0))
}

fn copy(gpu: &Gpu) -> Result<Comparison> {
    let (shape, mut values) = (Shape::line(37), sample::floats(1, 37, -1.0..1.0));
    values[..2].copy_from_slice(&[f32::NAN, f32::INFINITY]);
    let mut copied = gpu.zeros::<f32>("copy", shape)?.into_any();
    foreign::copy(gpu.upload("values", shape, &values)?.as_any(), &mut copied)?;
    Ok(Comparison::exact(copied.into_typed::<f32>()?.download()?, values))
}

/// Each kernel copies an array.
fn dialects(gpu: &Gpu) -> Result<Comparison> {
    let kernels = [
        (include_str!("dialects/rectangle.frag"), None),
        (include_str!("dialects/webgl.frag"), Some(include_str!("dialects/webgl.vert"))),
        (include_str!("dialects/shadertoy.frag"), None),
    ];
    let (shape, values) = (Shape::plane(61, 7), sample::floats(2, 61 * 7, -1.0..1.0));
    let array = gpu.upload("a", shape, &values)?;
    Comparison::worst_of(["a rectangle texture", "WebGL 1", "Shadertoy"].into_iter().zip(kernels).map(
        |(name, (text, vertex))| {
            let vertex = vertex.map(|text| Source::text("dialect.vert", text));
            let shader = Shader::compile(gpu, Source::text("dialect.frag", text), vertex)?;
            let (mut copied, mut bindings) =
                (gpu.zeros::<f32>("copy", shape)?, Bindings::new(array.texture_size()));
            bindings.arrays.push(("a", array.as_any()));
            shader.with_pass(&bindings, |pass| pass.write(&mut copied))?;
            Ok(Comparison::exact(copied.download()?, values.iter().copied()).of(name))
        },
    ))
}

/// Reads a small plane at places up to two widths beyond it, under each wrap.
fn sampling(gpu: &Gpu, filter: Filter) -> Result<Comparison> {
    const SIDES: [i32; 2] = [7, 5];
    const PLACES: usize = 500;
    let values = sample::floats(3, (SIDES[0] * SIDES[1]) as usize, 0.0..1.0);
    let mut array = gpu.upload("values", Shape::plane(SIDES[0] as usize, SIDES[1] as usize), &values)?;
    // In texels, and a sixteenth of one away from any edge, where the nearest would be in doubt.
    let inside = |place: f32| place.floor() + (place - place.floor()).clamp(0.0625, 0.9375);
    let random = sample::floats(4, 2 * PLACES, -14.0..21.0);
    let places = Vec::from_iter(
        random.as_chunks::<2>().0.iter().map(|at| [0, 1].map(|axis| inside(at[axis]) / SIDES[axis] as f32)),
    );
    let coordinates = gpu.upload("places", Shape::line(PLACES), &places)?;
    let kernel = gpu.kernel(Source::library("stream/foreign/sample.frag"))?;
    Comparison::worst_of([Wrap::Clamp, Wrap::Repeat, Wrap::Mirror].map(|wrap| {
        array.set_sampling(filter, wrap)?;
        let mut sampled = gpu.zeros::<f32>("sampled", Shape::line(PLACES))?;
        kernel.pass().read("values", &array).read("places", &coordinates).write(&mut sampled)?;
        let wrapped = |index: i32, side: i32| match wrap {
            Wrap::Repeat => index.rem_euclid(side),
            Wrap::Mirror => index.rem_euclid(2 * side).min((-1 - index).rem_euclid(2 * side)),
            _ => index.clamp(0, side - 1),
        };
        let texel =
            |x, y| f64::from(values[(wrapped(y, SIDES[1]) * SIDES[0] + wrapped(x, SIDES[0])) as usize]);
        let expect = |at: &[f32; 2]| {
            let [x, y] = [0, 1].map(|axis| f64::from(at[axis]) * f64::from(SIDES[axis]));
            if filter == Filter::Nearest {
                return (texel(x.floor() as i32, y.floor() as i32), 0.0);
            }
            let [(i, s), (j, t)] =
                [x - 0.5, y - 0.5].map(|place| (place.floor() as i32, place - place.floor()));
            let [a, b, c, d] = [texel(i, j), texel(i + 1, j), texel(i, j + 1), texel(i + 1, j + 1)];
            // Each of the two weights may keep only 8 bits, and so may the four products that hardware makes of them.
            let spread = a.max(b).max(c).max(d) - a.min(b).min(c).min(d);
            (
                (1.0 - t) * (a + s * (b - a)) + t * (c + s * (d - c)),
                4.0 * spread / 256.0 + 256.0 * F32_ROUNDING,
            )
        };
        let (expected, bounds): (Vec<f64>, Vec<f64>) = places.iter().map(expect).unzip();
        Ok(Comparison::within(sampled.download()?, expected, |index| bounds[index])
            .of(format_args!("{wrap:?}")))
    }))
}

fn loops(gpu: &Gpu) -> Result<Comparison> {
    let budget = LOOP_BUDGET as u32;
    Ok(Comparison::scalar(
        "the iterations made",
        foreign::iterations_granted(gpu, budget)?.into(),
        budget.into(),
        0.0,
    ))
}
