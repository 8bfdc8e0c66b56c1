//! Checks of the four scatters. The values are small whole numbers, which add exactly in any order.

use crate::error::Result;
use crate::stream::scatter::{self, Landing, Method, Scatter, Shift};
use crate::stream::{Gpu, Shape, Source, Variant};
use crate::verify::{Check, Comparison, sample};

const SHAPES: [Shape; 3] = [Shape::line(201), Shape::plane(13, 15), Shape::volume(5, 3, 7)];
const LANDINGS: [Landing; 2] = [Landing::Replace, Landing::Add];

pub(super) fn checks() -> Vec<Check> {
    let anywhere = |gpu: &Gpu, method| {
        let targets = [Shape::plane(7, 5), Shape::line(301), Shape::line(11)];
        Comparison::worst_of(SHAPES.into_iter().zip(targets).map(|(from, to)| far(gpu, method, from, to, 3)))
    };
    let shifts = |gpu: &Gpu| {
        let offsets = [[-21, 0, 0], [3, -2, 0], [-1, 1, 2]];
        Comparison::worst_of(
            SHAPES.into_iter().zip(offsets).map(|(shape, offset)| shifted(gpu, shape, offset)),
        )
    };
    let mut checks = vec![
        Check::new("stream/scatter/shift", Variant::Tuned, shifts),
        Check::new("stream/scatter/points", Variant::Tuned, move |gpu| {
            Ok(anywhere(gpu, Method::Points)?.or_worse(padding(gpu)?))
        }),
        Check::new("stream/scatter/as-gather", Variant::Tuned, |gpu| {
            Comparison::worst_of(SHAPES.map(|shape| near(gpu, shape, 2, 4)))
        }),
    ];
    checks.extend(Check::both("stream/scatter/sorted", move |gpu, variant| {
        anywhere(gpu, Method::Sorted(variant))
    }));
    checks
}

fn whole_numbers(seed: u64, shape: Shape) -> Vec<f32> {
    sample::integers(seed, shape.len(), 1..1000).into_iter().map(|number| number as f32).collect()
}

pub(super) fn shifted(gpu: &Gpu, shape: Shape, offset: [i32; 3]) -> Result<Comparison> {
    let values = whole_numbers(1, shape);
    let (shift, on_gpu) = (Shift::new(gpu)?, gpu.upload("values", shape, &values)?);
    Comparison::worst_of(LANDINGS.map(|landing| {
        let mut expected = whole_numbers(2, shape);
        let mut target = gpu.upload("target", shape, &expected)?;
        shift.run(&on_gpu, offset, landing, &mut target)?;
        scatter::shift_cpu(&values, shape, offset, landing, &mut expected);
        Ok(Comparison::exact(target.download()?, expected)
            .of(format!("{shape} shifted by {offset:?} ({landing:?})")))
    }))
}

/// Destinations anywhere in the target, and a few past its end.
pub(super) fn far(gpu: &Gpu, method: Method, from: Shape, to: Shape, seed: u64) -> Result<Comparison> {
    let destinations = sample::integers(seed, from.len(), 0..to.len() as u32 * 9 / 8 + 2);
    scattered(gpu, method, from, &destinations, to)
}

/// Each value moves by up to `reach` along each axis, and stops at the edge.
pub(super) fn near(gpu: &Gpu, shape: Shape, reach: usize, seed: u64) -> Result<Comparison> {
    let moves = sample::integers(seed, 3 * shape.len(), 0..2 * reach as u32 + 1);
    let destination = |(index, moves): (usize, &[u32])| {
        let (mut destination, mut stride) = (0, 1);
        for (extent, &step) in shape.extents().into_iter().zip(moves) {
            destination +=
                stride * (index / stride % extent + step as usize).saturating_sub(reach).min(extent - 1);
            stride *= extent;
        }
        destination as u32
    };
    let destinations: Vec<u32> = moves.chunks(3).enumerate().map(destination).collect();
    scattered(gpu, Method::Gather { reach }, shape, &destinations, shape)
}

/// A point that is bound past the end is dropped, though the last row has room for it.
fn padding(gpu: &Gpu) -> Result<Comparison> {
    const ROOM: usize = 13;
    let mut target = gpu.zeros::<f32>("target", Shape::line(ROOM))?;
    let [width, height] = gpu.texture_size(target.shape())?;
    let whole = Shape::plane(width, height);
    let values = gpu.upload("values", whole, &vec![1.0f32; whole.len()])?;
    let destinations = gpu.upload("destinations", whole, &Vec::from_iter(0..whole.len() as u32))?;
    Scatter::new(gpu, whole, Method::Points)?.run(&values, &destinations, Landing::Replace, &mut target)?;
    let mut texels = gpu.zeros::<f32>("texels", whole)?;
    gpu.kernel(Source::library("verify/texels.frag"))?.pass().read("folded", &target).write(&mut texels)?;
    let expected = (0..whole.len()).map(|index| u8::from(index < ROOM));
    Ok(Comparison::exact(texels.download()?, expected).of(format!("the texture of a line of {ROOM}")))
}

fn scattered(gpu: &Gpu, method: Method, from: Shape, destinations: &[u32], to: Shape) -> Result<Comparison> {
    let values = whole_numbers(1, from);
    let inputs = (gpu.upload("values", from, &values)?, gpu.upload("destinations", from, destinations)?);
    let mut scatter = Scatter::new(gpu, from, method)?;
    Comparison::worst_of(LANDINGS.map(|landing| {
        let mut expected = whole_numbers(2, to);
        let mut target = gpu.upload("target", to, &expected)?;
        scatter.run(&inputs.0, &inputs.1, landing, &mut target)?;
        scatter::cpu(&values, destinations, landing, &mut expected);
        Ok(Comparison::exact(target.download()?, expected)
            .of(format!("{from} scattered to {to} ({landing:?})")))
    }))
}
