//! One job done by gather and by each of the four scatters: every value moves to the next column.

use super::on_device;
use crate::bench::{Coverage, Path, Scale, Trial, Work, Workload};
use crate::error::{Result, refuse};
use crate::stream::gather::Gather;
use crate::stream::scatter::{Landing, Method, Scatter, Shift};
use crate::stream::sort::Sort;
use crate::stream::{Array, Backend, Shape, Variant};
use crate::verify::Comparison;

#[derive(Clone, Copy)]
enum Way {
    Gather,
    Shift,
    Scatter(Method),
}

type Move = Box<dyn FnMut(&mut Array<u32>) -> Result<()>>;

pub(super) fn workloads() -> Vec<Workload> {
    let ways = [
        ("stream/gather", Way::Gather),
        ("stream/scatter/shift", Way::Shift),
        ("stream/scatter/points", Way::Scatter(Method::Points)),
        ("stream/scatter/as-gather", Way::Scatter(Method::Gather { reach: 1 })),
        ("stream/scatter/sorted", Way::Scatter(Method::Sorted(Variant::Tuned))),
    ];
    let workload = |(name, way)| {
        Workload::new(name, "Melement/s", move |backend, scale| moved(backend, scale, way))
            .only(&[Path::Tuned])
    };
    ways.map(workload).into()
}

fn moved(backend: &Backend, scale: Scale, way: Way) -> Result<Trial> {
    let Some(gpu) = backend.gpu() else { refuse!("this workload compares GL paths only") };
    let side = scale.side(2, 16, 256, 2048) as u32;
    let (shape, indices) = (Shape::plane(side as usize, side as usize), 0..side * side);
    let left = move |index: u32| if index.is_multiple_of(side) { u32::MAX } else { index - 1 };
    let right = |index: u32| if (index + 1).is_multiple_of(side) { u32::MAX } else { index + 1 };
    let values = gpu.upload("values", shape, &Vec::from_iter(indices.clone().map(|index| index + 1)))?;
    let n = shape.len() as f64;
    let one_pass = |fetches: f64| Work::fetching(n / 1e6, fetches * n, 4.0);
    let (work, run): (Work, Move) = match way {
        Way::Gather => {
            let sources = gpu.upload("sources", shape, &Vec::from_iter(indices.clone().map(left)))?;
            let gather = Gather::new(gpu)?;
            (one_pass(2.0), Box::new(move |target| gather.run(&values, &sources, target)))
        }
        Way::Shift => {
            let shift = Shift::new(gpu)?;
            let triangles = Coverage { fragments: n, written: 4.0 * n, blended: 0.0 };
            (
                Work { triangles, ..one_pass(1.0) },
                Box::new(move |target| shift.run(&values, [1, 0, 0], Landing::Replace, target)),
            )
        }
        Way::Scatter(method) => {
            let destinations =
                gpu.upload("destinations", shape, &Vec::from_iter(indices.clone().map(right)))?;
            let mut scatter = Scatter::new(gpu, shape, method)?;
            let work = match method {
                Method::Points => one_pass(2.0),
                Method::Gather { .. } => one_pass(10.0),
                Method::Sorted(variant) => {
                    // Besides the sort: ranks, two gathers, and a binary search for each element.
                    let (rest, sort) = (one_pass(9.0 + n.log2()), Sort::<u32>::new(gpu, shape, variant)?);
                    let sort = sort.fetches() as f64;
                    Work { fetches: rest.fetches + sort, read: rest.read + 16.0 * sort, ..rest }
                }
            };
            (work, Box::new(move |target| scatter.run(&values, &destinations, Landing::Replace, target)))
        }
    };
    // The first column receives nothing, and stays 0.
    let expected = move || indices.clone().map(move |index| left(index).wrapping_add(1));
    let judge = move |target: &[u32]| Comparison::exact(target.iter().copied(), expected());
    Ok(on_device(shape, work, gpu.zeros("target", shape)?, run, judge))
}
