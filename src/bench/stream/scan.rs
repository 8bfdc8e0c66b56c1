//! Prefix sums and compaction, of arrays whose results have a closed form.

use super::{number_of, on_device, on_host};
use crate::bench::{Scale, Trial, Work, Workload};
use crate::error::Result;
use crate::stream::compact::{self, Compact};
use crate::stream::scan::{self, Scan};
use crate::stream::{Backend, Shape, Variant};
use crate::verify::Comparison;

pub(super) fn workloads() -> Vec<Workload> {
    vec![
        Workload::new("stream/scan", "Melement/s", sums),
        Workload::new("stream/compact", "Melement/s", every_third),
    ]
}

fn line(scale: Scale) -> (Shape, String) {
    let count = scale.count(1 << 8, 1 << 18, 1 << 24);
    (Shape::line(count), number_of(count, "elements"))
}

/// The fetches of a scan of `n` elements.
fn scan_fetches(backend: &Backend, n: f64) -> f64 {
    match backend {
        Backend::Gl(_, Variant::Classic) => 2.0 * n * n.log2(),
        // A third of n fragments make four on the way up, and four thirds make five on the way down.
        _ => 8.0 * n,
    }
}

fn sums(backend: &Backend, scale: Scale) -> Result<Trial> {
    let (shape, size) = line(scale);
    let n = shape.len() as f64;
    let work = Work::fetching(n / 1e6, scan_fetches(backend, n), 4.0);
    let values: Vec<u32> = (0..shape.len() as u32).map(|index| index % 3).collect();
    let expected = move || (0..shape.len() as u32).map(|index| index + u32::from(index % 3 == 2));
    let judge = move |sums: &[u32]| Comparison::exact(sums.iter().copied(), expected());
    let Backend::Gl(gpu, variant) = backend else {
        return Ok(on_host(size, work, move || scan::cpu(values.iter().copied()), judge));
    };
    let (values, mut scan) = (gpu.upload("values", shape, &values)?, Scan::new(gpu, shape, *variant)?);
    Ok(on_device(size, work, gpu.zeros("sums", shape)?, move |sums| scan.run(&values, sums), judge))
}

fn every_third(backend: &Backend, scale: Scale) -> Result<Trial> {
    let (shape, size) = line(scale);
    let (n, kept) = (shape.len() as f64, shape.len().div_ceil(3));
    let (scanned, for_each_kept) = match backend {
        // Two signposts, a search of 12 blocks, a sum, three choices, the value, and a share of a long search.
        Backend::Gl(_, Variant::Tuned) => (n / 4.0, 2.0 + 12f64.log2() + 5.0 + (n / 4.0).log2() / 16.0),
        _ => (n, n.log2() + 1.0),
    };
    let work = Work::fetching(n / 1e6, n + scan_fetches(backend, scanned) + kept as f64 * for_each_kept, 4.0);
    let values: Vec<u32> = (0..shape.len() as u32).collect();
    let keep: Vec<u32> = values.iter().map(|index| u32::from(index % 3 == 0)).collect();
    let judge =
        move |found: &[u32]| Comparison::exact(found.iter().copied(), (0..kept as u32).map(|n| 3 * n));
    let Backend::Gl(gpu, variant) = backend else {
        return Ok(on_host(size, work, move || compact::cpu(&values, &keep), judge));
    };
    let (values, keep) = (gpu.upload("values", shape, &values)?, gpu.upload("keep", shape, &keep)?);
    let mut compact = Compact::new(gpu, shape, *variant)?;
    let run = move |kept: &mut _| compact.run(&values, &keep, kept).map(drop);
    Ok(on_device(size, work, gpu.zeros("kept", Shape::line(kept))?, run, judge))
}
