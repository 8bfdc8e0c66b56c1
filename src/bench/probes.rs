//! Kernels that each strain one part of the pipeline. Their amounts are plain counts.

use crate::bench::{Scale, Trial, Work};
use crate::error::Result;
use crate::stream::{Array, Blend, Gpu, Pass, PingPong, Region, Shape, Source, Texel};
use crate::verify::{Comparison, F32_ROUNDING, sample};

const ROUNDS: usize = 64;
/// A stride at which fragments fetch what their neighbours have just brought into the cache.
const NEAR: usize = 4;

fn counted(amount: usize) -> Result<Work> {
    Ok(Work { amount: amount as f64, ..Work::default() })
}

/// Runs a looping kernel of `operations` a round over a square, and judges the top row by `expected(x)`.
fn arithmetic<T: Texel + Into<f64>>(
    gpu: &Gpu,
    side: usize,
    (path, operations): (&str, usize),
    bind: fn(&mut Pass<'_>),
    (expected, bound): (fn(usize) -> f64, f64),
) -> Result<Trial> {
    let kernel = gpu.kernel(Source::library(path))?;
    let run = move |totals: &mut Array<T>| {
        let mut pass = kernel.pass();
        bind(&mut pass);
        pass.set("rounds", ROUNDS as i32).cost(ROUNDS * operations).write(totals)?;
        counted(side * side * ROUNDS * operations)
    };
    let check = move |totals: &mut Array<T>| {
        let mut row = vec![T::zeroed(); side];
        totals.download_region(Region::rectangle(0, side - 1, side, 1), &mut row)?;
        Ok(Comparison::within(row, (0..side).map(expected), |_| bound))
    };
    Ok(Trial::new(side, gpu.zeros("totals", Shape::plane(side, side))?, run, check))
}

pub(super) fn multiply_add(gpu: &Gpu, scale: Scale) -> Result<Trial> {
    // With a factor of 1 each chain counts its steps, exactly.
    let expected = |x: usize| (16 * (x + 16 * ROUNDS) + 120) as f64;
    let bind = |pass: &mut Pass<'_>| _ = pass.set("factor", 1.0);
    arithmetic::<f32>(
        gpu,
        scale.pick(8, 256, 1024),
        ("bench/multiply_add.frag", 2 * 256),
        bind,
        (expected, 0.0),
    )
}

pub(super) fn logic(gpu: &Gpu, scale: Scale) -> Result<Trial> {
    let expected = |x: usize| {
        let start = [1u32, 2, 3, 4].map(|n| n.wrapping_mul(2_654_435_761).wrapping_add(x as u32));
        let mut words = [1, 2, 3, 4].map(|power| start.map(|word| word.wrapping_pow(power)));
        for line in (0..4).cycle().take(4 * 16 * ROUNDS) {
            let (first, second) = (words[(line + 1) % 4], words[(line + 2) % 4]);
            for (i, word) in words[line].iter_mut().enumerate() {
                *word ^= if line % 2 == 0 {
                    first[i] | second[(i + 1) % 4]
                } else {
                    first[i] & second[(i + 1) % 4]
                };
            }
        }
        f64::from(words.as_flattened().iter().fold(0u32, |sum, &word| sum.wrapping_add(word)))
    };
    arithmetic::<u32>(gpu, scale.pick(8, 256, 1024), ("bench/logic.frag", 256), |_| {}, (expected, 0.0))
}

pub(super) fn root(gpu: &Gpu, scale: Scale) -> Result<Trial> {
    // Every chain contracts to the fixed point of 1 / sqrt(x + 3.5), which is 0.5; each may be 8 roundings off.
    let bind = |pass: &mut Pass<'_>| _ = pass.set("offset", 3.5);
    let judge = ((|_| 4.0) as fn(usize) -> f64, 4.0 * 16.0 * F32_ROUNDING);
    arithmetic::<f32>(gpu, scale.pick(8, 192, 1024), ("bench/root.frag", 64), bind, judge)
}

/// A GPU reads a large texture as fast as a small one. A software driver is at its best within the caches.
pub(super) fn read(gpu: &Gpu, scale: Scale) -> Result<Trial> {
    let far = 512.min(gpu.limits().texture_size / 8);
    let (tile, stride, repeats) = scale.pick((8, 8, 1), (192, NEAR, 4), (far, far, 16));
    reading::<[f32; 4]>(gpu, Source::library("bench/read.frag"), [tile, stride, repeats], 16)
}

pub(super) fn fetches(gpu: &Gpu, scale: Scale) -> Result<Trial> {
    let (tile, repeats) = scale.pick((8, 1), (192, 4), (960, 4));
    reading::<f32>(gpu, Source::library("bench/read.frag").define("NARROW", 1), [tile, NEAR, repeats], 1)
}

/// Fills a square `tile` with sums of many fetches, each of which counts as `worth`.
fn reading<T: Texel>(gpu: &Gpu, source: Source, sizes: [usize; 3], worth: usize) -> Result<Trial> {
    let ([tile, stride, repeats], channels) = (sizes, size_of::<T>() / size_of::<f32>());
    // A CPU is fastest on a short program.
    let across = if gpu.device().software { 4 } else { 8 };
    let (side, fetches) = (tile + (across - 1) * stride, across * across);
    // Random, since a GPU compresses a uniform texture; whole numbers, so that the sums are exact.
    // Each row starts one texel further into them.
    let numbers = sample::integers(1, 2 * side * channels, 0..1 << 16);
    let numbers: Vec<f32> = numbers.into_iter().map(|n| n as f32).collect();
    let rows: Vec<_> = (0..side).map(|y| &numbers[y * channels..][..side * channels]).collect();
    let values = gpu.upload::<T>("values", Shape::plane(side, side), bytemuck::cast_slice(&rows.concat()))?;
    let kernel = gpu.kernel(source.define("SIDE", across).define("STRIDE", stride))?;
    let run = move |totals: &mut Array<T>| {
        for _ in 0..repeats {
            kernel.pass().read("values", &values).cost(512).write(&mut *totals)?;
        }
        counted(repeats * tile * tile * fetches * worth)
    };
    let check = move |totals: &mut Array<T>| {
        let sum = |n: usize| {
            (0..fetches).map(|i| numbers[n + (i % across + i / across) * stride * channels]).sum::<f32>()
        };
        let totals = totals.download()?;
        let first_row: &[f32] = bytemuck::cast_slice(&totals[..tile]);
        Ok(Comparison::exact(first_row.iter().copied(), (0..tile * channels).map(sum)))
    };
    Ok(Trial::new(side, gpu.zeros("totals", Shape::plane(tile, tile))?, run, check))
}

pub(super) fn write(gpu: &Gpu, scale: Scale, blend: Blend) -> Result<Trial> {
    type Targets = (Vec<Array<[f32; 4]>>, usize);
    let (side, repeats) = scale.pick((32, 1), (512, 2), (2048.min(gpu.limits().texture_size), 4));
    let kernel = gpu.kernel(Source::library("bench/write.frag"))?;
    let targets =
        (0..4).map(|_| gpu.zeros("places", Shape::plane(side, side))).collect::<Result<Vec<_>>>()?;
    let run = move |(targets, done): &mut Targets| {
        for _ in 0..repeats {
            *done += 1;
            kernel.pass().set("stamp", *done as f32).blend(blend).write(&mut *targets)?;
        }
        counted(repeats * side * side * 64)
    };
    let check = move |(targets, done): &mut Targets| {
        let mut corner = [[0.0; 4]];
        targets[3].download_region(Region::rectangle(side - 1, side - 1, 1, 1), &mut corner)?;
        let stamps = if blend == Blend::Add { 1..=*done } else { *done..=*done };
        let written = |stamp: usize| [side as f64 - 0.5, side as f64 - 0.5, stamp as f64, 3.0];
        let sum = |channel: usize| stamps.clone().map(|stamp| written(stamp)[channel]).sum::<f64>();
        Ok(Comparison::exact(corner[0], (0..4).map(sum)))
    };
    Ok(Trial::new(side, (targets, 0), run, check))
}

pub(super) fn points(gpu: &Gpu, scale: Scale) -> Result<Trial> {
    let side = scale.pick(16, 256, 2048.min(gpu.limits().texture_size));
    let kernel =
        gpu.kernel(Source::library("bench/point.frag").vertex(Source::library("bench/point.vert")))?;
    let run = move |columns: &mut Array<f32>| {
        kernel.pass().points(side * side).write(columns)?;
        counted(side * side)
    };
    let check = move |columns: &mut Array<f32>| {
        Ok(Comparison::exact(columns.download()?, (0..side * side).map(|i| (i % side) as f64 + 0.5)))
    };
    Ok(Trial::new(side, gpu.zeros("columns", Shape::plane(side, side))?, run, check))
}

pub(super) fn upload(gpu: &Gpu, scale: Scale) -> Result<Trial> {
    transfers(gpu, scale, |array, host| array.upload(host))
}

pub(super) fn download(gpu: &Gpu, scale: Scale) -> Result<Trial> {
    transfers(gpu, scale, |array, host| array.download_region(Region::all(), host))
}

type Copier = fn(&mut Array<[f32; 4]>, &mut [[f32; 4]]) -> Result<()>;

/// The array and the host's memory start unlike, and `copy` must make them alike.
fn transfers(gpu: &Gpu, scale: Scale, copy: Copier) -> Result<Trial> {
    type Ends = (Array<[f32; 4]>, Vec<[f32; 4]>);
    let side = scale.pick(16, 512, 1024);
    let texels = |first: usize| Vec::from_iter((first..first + side * side).map(|i| [i as f32; 4]));
    let ends = (gpu.upload("values", Shape::plane(side, side), &texels(0))?, texels(1));
    let run = move |(array, host): &mut Ends| copy(array, host).and_then(|()| counted(side * side * 16));
    let check = |(array, host): &mut Ends| {
        Ok(Comparison::exact(array.download()?.into_flattened(), host.as_flattened().iter().copied()))
    };
    Ok(Trial::new(side, ends, run, check))
}

pub(super) fn fragments(gpu: &Gpu, scale: Scale) -> Result<Trial> {
    let side = scale.pick(32, 500, 4096.min(gpu.limits().texture_size));
    counting(gpu, side, scale.pick(1, 8, 8), false)
}

pub(super) fn passes(gpu: &Gpu, scale: Scale, read_back: bool) -> Result<Trial> {
    counting(gpu, 1, scale.pick(4, 200, 1000), read_back)
}

/// Ping-pongs a square of counters, each pass waiting for the one before.
fn counting(gpu: &Gpu, side: usize, passes: usize, read_back: bool) -> Result<Trial> {
    type Counters = (PingPong<Array<f32>>, usize);
    let kernel = gpu.kernel(Source::library("bench/count.frag"))?;
    let first = |counters: &PingPong<Array<f32>>| {
        let mut count = [0.0];
        counters.current().download_region(Region::first(1), &mut count).map(|()| count[0])
    };
    let run = move |(counters, done): &mut Counters| {
        for _ in 0..passes {
            counters.advance(|old, new| kernel.pass().read("counts", old).write(new))?;
            if read_back {
                first(counters)?;
            }
        }
        *done += passes;
        counted(passes * side * side)
    };
    let check =
        move |(counters, done): &mut Counters| Ok(Comparison::exact([first(counters)?], [*done as f64]));
    Ok(Trial::new(
        side,
        (PingPong::with_twin(gpu.zeros("counts", Shape::plane(side, side))?)?, 0),
        run,
        check,
    ))
}
