//! Checks of gather and compaction.

use crate::error::Result;
use crate::stream::compact::{self, Compact};
use crate::stream::gather::{self, Gather};
use crate::stream::{Gpu, Shape, Variant};
use crate::verify::{Check, Comparison, sample};

const SHAPES: [Shape; 3] = [Shape::line(1027), Shape::plane(37, 11), Shape::volume(5, 3, 7)];

pub(super) fn checks() -> Vec<Check> {
    let gathers =
        |gpu: &Gpu| Comparison::worst_of(SHAPES.map(|from| gathered(gpu, from, Shape::plane(21, 9), 1)));
    let compactions = |gpu: &Gpu, variant| {
        Comparison::worst_of(
            SHAPES
                .into_iter()
                .zip([30, 95, 0])
                .map(|(shape, percent)| compacted(gpu, variant, shape, percent, 2)),
        )
    };
    [Check::new("stream/gather", Variant::Tuned, gathers)]
        .into_iter()
        .chain(Check::both("stream/compact", compactions))
        .collect()
}

/// A few sources lie past the end, in the padding or beyond the texture.
pub(super) fn gathered(gpu: &Gpu, from: Shape, to: Shape, seed: u64) -> Result<Comparison> {
    let values: Vec<[u32; 2]> = (1..=from.len() as u32).map(|n| [n, !n]).collect();
    let sources = sample::integers(seed, to.len(), 0..from.len() as u32 * 9 / 8 + 2);
    let mut gathered = gpu.zeros("gathered", to)?;
    Gather::new(gpu)?.run(
        &gpu.upload("values", from, &values)?,
        &gpu.upload("sources", to, &sources)?,
        &mut gathered,
    )?;
    let expected = gather::cpu(&values, &sources).into_flattened();
    Ok(Comparison::exact(gathered.download()?.into_flattened(), expected).of(format!("a gather from {from}")))
}

/// Keeps about `percent` of the elements; the rest of the output must stay as it was.
pub(super) fn compacted(
    gpu: &Gpu,
    variant: Variant,
    shape: Shape,
    percent: u32,
    seed: u64,
) -> Result<Comparison> {
    const UNTOUCHED: f32 = -1.0;
    let values = sample::floats(seed, shape.len(), 0.0..1.0);
    let keep: Vec<u32> =
        sample::integers(!seed, shape.len(), 0..100).iter().map(|&lot| percent.saturating_sub(lot)).collect();
    let mut kept = gpu.zeros("kept", shape)?;
    kept.fill(UNTOUCHED)?;
    // What lies in the padding must not count.
    let mut flags = gpu.zeros("keep", shape)?;
    flags.fill(1)?;
    flags.upload(&keep)?;
    let count =
        Compact::new(gpu, shape, variant)?.run(&gpu.upload("values", shape, &values)?, &flags, &mut kept)?;
    let mut expected = compact::cpu(&values, &keep);
    let counts = Comparison::scalar("the count", count as f64, expected.len() as f64, 0.0);
    expected.resize(shape.len(), UNTOUCHED);
    Ok(Comparison::exact(kept.download()?, expected).or_worse(counts).of(format!("a compaction of {shape}")))
}
