//! Sample runs of the stream library.

use quadpass::stream::banded::{BandMatrix, Product, Stencil};
use quadpass::stream::compact::Compact;
use quadpass::stream::fft::Fft;
use quadpass::stream::gather::Gather;
use quadpass::stream::reduce::{self, Operation, Reducer};
use quadpass::stream::scatter::{Landing, Method, Scatter, Shift};
use quadpass::stream::{scan, sort};
use quadpass::{Array, Backend, Gpu, Result, Shape, Source, Variant};

use super::{EXACT, Results, SINGLE, Sample, noise, wide};

const LINE: Shape = Shape::line(20_011);
const BOX: Shape = Shape::volume(14, 9, 10);

pub fn samples() -> Vec<Sample> {
    let both = [
        Sample::both("stream/reduce", SINGLE, reductions),
        Sample::both("stream/scan", SINGLE, |_, path| {
            Ok(vec![wide(scan::slice(path, &noise(1, LINE.len()))?)])
        }),
        Sample::both("stream/sort", EXACT, sorts),
        Sample::both("stream/compact", EXACT, compaction),
        Sample::both("stream/scatter", EXACT, scatters),
    ];
    let tuned = [
        Sample::tuned("stream/gather", EXACT, gather_and_shift),
        Sample::tuned("stream/fft", SINGLE, transforms),
        Sample::tuned("stream/banded", SINGLE, products),
    ];
    both.into_iter().flatten().chain(tuned).collect()
}

/// What takes a `Gpu` and no `Backend` has no CPU path here, so only its floor counts as rounding.
fn variant(path: &Backend) -> Variant {
    if let Backend::Gl(_, variant) = path { *variant } else { Variant::Tuned }
}

fn whole(seed: u64, shape: Shape, below: usize) -> Vec<u32> {
    noise(seed, shape.len()).iter().map(|share| (share * below as f32) as u32).collect()
}

/// Whole numbers, which add exactly in any order.
fn counts(gpu: &Gpu, seed: u64, shape: Shape) -> Result<Array<f32>> {
    gpu.upload("counts", shape, &Vec::from_iter(whole(seed, shape, 500).iter().map(|&count| count as f32)))
}

fn reductions(gpu: &Gpu, path: &Backend) -> Result<Results> {
    let mut results = Vec::new();
    for operation in [Operation::Sum, Operation::Min, Operation::Max] {
        let values = Vec::from_iter(noise(2, 70_001).iter().map(|value| value + 0.25));
        results.push(vec![reduce::slice(path, operation, &values)?]);
        let words = gpu.upload("words", BOX, &whole(3, BOX, 900))?;
        results.push(vec![Reducer::new(gpu, variant(path), operation, BOX)?.total(&words)?]);
    }
    let plane = Shape::plane(75, 41);
    let mut reducer = Reducer::new(gpu, variant(path), Operation::Sum, plane)?;
    results.push(vec![reducer.dot(&counts(gpu, 4, plane)?, &counts(gpu, 5, plane)?)?]);
    Ok(results)
}

fn sorts(_: &Gpu, path: &Backend) -> Result<Results> {
    let floats = sort::slice(path, &Vec::from_iter(noise(6, 70_001).iter().map(|key| key - 0.5)))?;
    let with_ties = sort::slice(path, &whole(7, BOX, 40))?;
    Ok(vec![wide(floats.0), wide(floats.1), wide(with_ties.0), wide(with_ties.1)])
}

fn compaction(gpu: &Gpu, path: &Backend) -> Result<Results> {
    let (keep, mut kept) = (gpu.upload("keep", LINE, &whole(8, LINE, 2))?, gpu.zeros("kept", LINE)?);
    let count = Compact::new(gpu, LINE, variant(path))?.run(&counts(gpu, 9, LINE)?, &keep, &mut kept)?;
    Ok(vec![wide(kept.download()?), vec![count as f64]])
}

fn scatters(gpu: &Gpu, path: &Backend) -> Result<Results> {
    let line = Shape::line(900);
    let near = whole(10, line, 7)
        .into_iter()
        .zip(0..)
        .map(|(step, from): (u32, u32)| (from + step).saturating_sub(3));
    let (near, mut results) = (gpu.upload("destinations", line, &Vec::from_iter(near))?, Vec::new());
    for method in [Method::Points, Method::Sorted(variant(path)), Method::Gather { reach: 3 }] {
        for landing in [Landing::Add, Landing::Replace] {
            let mut target = counts(gpu, 11, line)?;
            Scatter::new(gpu, line, method)?.run(&counts(gpu, 12, line)?, &near, landing, &mut target)?;
            results.push(wide(target.download()?));
        }
    }
    Ok(results)
}

fn gather_and_shift(gpu: &Gpu, _: &Backend) -> Result<Results> {
    let (values, mut target) = (counts(gpu, 13, BOX)?, gpu.zeros("target", BOX)?);
    Gather::new(gpu)?.run(&values, &gpu.upload("sources", BOX, &whole(14, BOX, BOX.len()))?, &mut target)?;
    let mut results = vec![wide(target.download()?)];
    for (offset, landing) in [([2, -1, 3], Landing::Add), ([-3, 0, 0], Landing::Replace)] {
        Shift::new(gpu)?.run(&values, offset, landing, &mut target)?;
        results.push(wide(target.download()?));
    }
    Ok(results)
}

fn transforms(gpu: &Gpu, _: &Backend) -> Result<Results> {
    let mut results = Vec::new();
    for shape in [Shape::line(1024), BOX] {
        let signal = Vec::from_iter(noise(15, 2 * shape.len()).chunks(2).map(|z| [z[0] - 0.5, z[1] - 0.5]));
        let (signal, mut result) = (gpu.upload("signal", shape, &signal)?, gpu.zeros("result", shape)?);
        let mut fft = Fft::new(gpu, shape)?;
        for transform in [Fft::forward, Fft::inverse] {
            transform(&mut fft, &signal, &mut result)?;
            results.push(wide(result.download()?.into_flattened()));
        }
    }
    Ok(results)
}

fn products(gpu: &Gpu, _: &Backend) -> Result<Results> {
    let (plane, drift) = (Shape::plane(45, 28), [0.5f32, 0.75]);
    let (k, vector) = (gpu.upload("k", plane, &noise(16, plane.len()))?, counts(gpu, 17, plane)?);
    let stencil =
        Stencil::new(gpu, Source::library("stream/banded/drift_diffusion.frag"), Stencil::NINE_POINT)?;
    let mut product = gpu.zeros("product", plane)?;
    stencil.multiply(&vector, &mut product, |pass| pass.read("conductivity", &k).set("drift", drift))?;
    let mut results = vec![wide(product.download()?)];
    for form in [Product::Gather, Product::Scatter] {
        let mut matrix = BandMatrix::new(&stencil, plane, form)?;
        matrix.assemble(|pass| pass.read("conductivity", &k).set("drift", drift))?;
        matrix.multiply(&vector, &mut product)?;
        results.push(wide(product.download()?));
    }
    Ok(results)
}
