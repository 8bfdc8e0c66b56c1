//! Checks of what every kernel relies on: transfers, addressing, regions, blocks and exact sums.

use crate::error::Result;
use crate::stream::{Array, Gpu, LOOP_BUDGET, Region, Shape, Source, Variant};
use crate::verify::{Check, Comparison, canary, sample};

pub(super) fn checks() -> Vec<Check> {
    vec![
        Check::new("stream/canary", Variant::Classic, canary),
        Check::new("stream/transfer", Variant::Classic, transfer),
        Check::new("stream/elementwise", Variant::Classic, elementwise),
        Check::new("stream/addressing", Variant::Classic, addressing),
        Check::new("stream/regions", Variant::Classic, regions),
        Check::new("stream/block-loop", Variant::Tuned, block_loop),
        Check::new("stream/two-sum", Variant::Tuned, two_sum),
    ]
}

/// Any bits come back as they went: NaNs, infinities and denormals too. A GPU gets the last shape in two bands.
fn transfer(gpu: &Gpu) -> Result<Comparison> {
    let shapes = [
        Shape::line(1),
        Shape::line(1001),
        Shape::plane(3, 333),
        Shape::volume(5, 7, 3),
        Shape::plane(333, 401),
    ];
    Comparison::worst_of(shapes.map(|shape| {
        let mut floats = sample::floats(1, 2 * shape.len(), -1e30..1e30);
        for (float, special) in floats.iter_mut().zip([f32::NAN, f32::NEG_INFINITY, -0.0, 1e-42]) {
            *float = special;
        }
        let returned = gpu.upload::<[f32; 2]>("floats", shape, bytemuck::cast_slice(&floats))?.download()?;
        let bits = |float: &f32| if float.is_nan() { 0x7fc0_0000 } else { float.to_bits() };
        Ok(Comparison::exact(returned.as_flattened().iter().map(bits), floats.iter().map(bits)).of(shape))
    }))
}

/// The smallest whole program, x = y + z. Whole numbers make the sums exact.
fn elementwise(gpu: &Gpu) -> Result<Comparison> {
    let shape = Shape::plane(37, 11);
    let either_sign = |n: u32| n as f32 - (1 << 20) as f32;
    let [ys, zs] = [6, 7].map(|seed| {
        Vec::from_iter(sample::integers(seed, shape.len(), 0..1 << 21).into_iter().map(either_sign))
    });
    let (y, z, mut x) =
        (gpu.upload("y", shape, &ys)?, gpu.upload("z", shape, &zs)?, gpu.zeros::<f32>("x", shape)?);
    gpu.kernel(Source::library("verify/add.frag"))?.pass().read("y", &y).read("z", &z).write(&mut x)?;
    Ok(Comparison::exact(x.download()?, ys.iter().zip(zs).map(|(y, z)| y + z)))
}

/// Runs mirror.frag over `region`, into targets that start as zeros. `vertex` is an embedded shader.
fn mirror(
    gpu: &Gpu,
    shape: Shape,
    line: &[u32],
    vertex: &str,
    region: Region,
    cost: usize,
) -> Result<(Array<u32>, Array<[i32; 4]>)> {
    let line = gpu.upload("line", shape, line)?;
    let (mut reversed, mut cells) = (gpu.zeros("reversed", shape)?, gpu.zeros("cells", shape)?);
    let source = Source::library("verify/mirror.frag").vertex(Source::library(vertex));
    let kernel = gpu.kernel(source.define("ANY_WIDTH", 1))?;
    let extents = shape.extents().map(|extent| extent as i32);
    kernel
        .pass()
        .read("line", &line)
        .set("extents", extents)
        .region(region)
        .cost(cost)
        .write((&mut reversed, &mut cells))?;
    Ok((reversed, cells))
}

/// Every element is drawn and found, in textures of any width, also when the pass is split into many draws.
fn addressing(gpu: &Gpu) -> Result<Comparison> {
    let cases = [
        (Shape::line(1), 1),
        (Shape::line(4099), 1),
        (Shape::plane(1021, 3), 1),
        (Shape::plane(6, 35), 1),
        (Shape::volume(13, 5, 31), 1),
        (Shape::volume(13, 5, 31), 1 << 28),
    ];
    Comparison::worst_of(cases.map(|(shape, cost)| {
        let line = sample::integers(2, shape.len(), 0..u32::MAX);
        let (reversed, cells) = mirror(gpu, shape, &line, "quad.vert", Region::all(), cost)?;
        let [width, height, _] = shape.extents();
        let expected = (0..shape.len()).flat_map(|i| [i % width, i / width % height, i / width / height, i]);
        let cells = Comparison::exact(cells.download()?.into_flattened(), expected.map(|n| n as f64));
        Ok(Comparison::exact(reversed.download()?, line.into_iter().rev()).or_worse(cells).of(shape))
    }))
}

/// A region's elements are drawn, and no others.
fn regions(gpu: &Gpu) -> Result<Comparison> {
    type Inside = fn(usize, usize) -> bool;
    let (small, wide) = (Shape::plane(37, 11), Shape::plane(1021, 5));
    let cases: [(Shape, Region, Inside); 7] = [
        (small, Region::interior(2), |x, y| (2..35).contains(&x) && (2..9).contains(&y)),
        (small, Region::border(2), |x, y| !(2..35).contains(&x) || !(2..9).contains(&y)),
        (small, Region::border(6), |_, _| true),
        (small, Region::rectangle(30, 1, 7, 3), |x, y| x >= 30 && (1..4).contains(&y)),
        (small, Region::elements(40..300), |x, y| (40..300).contains(&(37 * y + x))),
        // This far out, a corner that is off by a thousandth is off by a texel.
        (wide, Region::border(1), |x, y| x % 1020 == 0 || y % 4 == 0),
        (wide, Region::rectangle(1015, 1, 2, 3), |x, y| (1015..1017).contains(&x) && (1..4).contains(&y)),
    ];
    let drawings =
        cases.iter().flat_map(|case| ["quad.vert", "verify/inset.vert"].map(|vertex| (case, vertex)));
    Comparison::worst_of(drawings.map(|(&(shape, ref region, inside), vertex)| {
        let (drawn, _) = mirror(gpu, shape, &vec![1; shape.len()], vertex, region.clone(), 1)?;
        let width = shape.extents()[0];
        let expected = (0..shape.len()).map(|i| u8::from(inside(i % width, i / width)));
        Ok(Comparison::exact(drawn.download()?, expected)
            .of(format!("{shape} with {region:?} drawn by {vertex}")))
    }))
}

/// The longest loop that a kernel may have runs to its end, over a block filled on the GPU.
fn block_loop(gpu: &Gpu) -> Result<Comparison> {
    let terms: Vec<[u32; 4]> = bytemuck::pod_collect_to_vec(&sample::integers(3, 4 * 70, 0..1000));
    let mut block = gpu.block("terms", &[[0u32; 4]; 128])?;
    block.copy_from(16, &gpu.upload("terms", Shape::line(70), &terms)?)?;
    let mut sums = gpu.zeros::<[u32; 4]>("sums", Shape::line(3))?;
    let kernel = gpu.kernel(Source::library("verify/block_sum.frag"))?;
    kernel.pass().block("Terms", &block, 16).set("iterations", LOOP_BUDGET as i32).write(&mut sums)?;
    let expected =
        (0..3 * 4).map(|n| (0..LOOP_BUDGET).map(|i| terms[(n / 4 + i * i) % 64][n % 4]).sum::<u32>());
    Ok(Comparison::exact(sums.download()?.into_flattened(), expected))
}

/// The compiler has left two-sum alone: the sum and its error add up to the pair exactly.
fn two_sum(gpu: &Gpu) -> Result<Comparison> {
    let (large, small) = (sample::floats(4, 250, 1.0..100.0), sample::floats(5, 250, 1e-3..1.0));
    let in_both_orders = |(a, b): (f32, f32)| [[a, -b], [b, a], [-a, b], [-b, -a]];
    let pairs: Vec<[f32; 2]> = large.into_iter().zip(small).flat_map(in_both_orders).collect();
    let input = gpu.upload("pairs", Shape::line(pairs.len()), &pairs)?;
    let mut output = gpu.zeros::<[f32; 2]>("sums", input.shape())?;
    gpu.kernel(Source::library("verify/two_sum.frag"))?.pass().read("pairs", &input).write(&mut output)?;
    let exactly = |[a, b]: [f32; 2]| f64::from(a) + f64::from(b);
    Ok(Comparison::exact(output.download()?.into_iter().map(exactly), pairs.into_iter().map(exactly)))
}
