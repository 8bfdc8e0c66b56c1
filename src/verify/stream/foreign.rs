//! Checks of what `run` adds to a user's kernel.

use crate::error::Result;
use crate::stream::{Gpu, LOOP_BUDGET, Shape, Source, Variant, foreign};
use crate::verify::{Check, Comparison};

pub(super) fn checks() -> Vec<Check> {
    vec![
        Check::new("stream/run/coordinate", Variant::Tuned, coordinate),
        Check::new("stream/run/loops", Variant::Tuned, loops),
    ]
}

fn coordinate(gpu: &Gpu) -> Result<Comparison> {
    let (width, height) = (37, 5);
    let kernel = gpu
        .kernel(foreign::with_coordinate(Source::library("stream/foreign/show_coordinate.frag"), "place"))?;
    let mut shown = gpu.zeros::<[f32; 2]>("shown", Shape::plane(width, height))?;
    kernel.pass().write(&mut shown)?;
    let sides = [width as f64, height as f64];
    let in_texels =
        shown.download()?.into_iter().flat_map(|at| [0, 1].map(|axis| f64::from(at[axis]) * sides[axis]));
    let centres = (0..width * height).flat_map(|i| [i % width, i / width].map(|texel| texel as f64 + 0.5));
    // OpenGL 3.3 promises to place a vertex within a sixteenth of a texel.
    Ok(Comparison::within(in_texels, centres, |_| 1.0 / 16.0))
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
