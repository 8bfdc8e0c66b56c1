//! The product with a nine-band matrix in each of its three forms, to show which suits this driver.

use crate::bench::{Path, Scale, Trial, Work, Workload};
use crate::error::{Result, refuse};
use crate::stream::banded::{Product, Stencil};
use crate::stream::{Backend, Shape};
use crate::verify::stream::banded::{DriftDiffusion, FORMS};

pub(super) fn workloads() -> Vec<Workload> {
    let workload = |(name, form)| {
        let prepare = move |backend: &Backend, scale| products(backend, scale, form);
        Workload::new(format!("stream/banded/{name}"), "Mnode/s", prepare).only(&[Path::Tuned])
    };
    FORMS.map(workload).into()
}

fn products(backend: &Backend, scale: Scale, form: Option<Product>) -> Result<Trial> {
    let Some(gpu) = backend.gpu() else { refuse!("this workload compares GL paths only") };
    let (side, repeats) = (scale.side(2, 17, 257, 2049), scale.pick(1, 8, 8));
    let shape = Shape::plane(side, side);
    // For each node. Nine bands fill three texels of 16 bytes.
    let (wide, narrow) = match form {
        Some(Product::Gather) => (3.0, 9.0),
        Some(Product::Scatter) => (3.0 + 9.0, 1.0),
        _ => (0.0, 18.0),
    };
    let each = Work { fetches: wide + narrow, read: 16.0 * wide + 4.0 * narrow, ..Work::default() };
    let nodes = (repeats * shape.len()) as f64;
    let work = each.repeated(nodes, nodes / 1e6);
    let run =
        move |problem: &mut DriftDiffusion| (0..repeats).try_for_each(|_| problem.multiply()).map(|()| work);
    Ok(Trial::new(shape, DriftDiffusion::new(gpu, form, shape, Stencil::NINE_POINT)?, run, |problem| {
        problem.judge()
    }))
}
