//! Checks of the potential.

use super::grid::index_of;
use super::masses::{BODIES_PER_BATCH, Masses};
use super::{Density, Grid, Method, Model, cpu};
use crate::error::Result;
use crate::formats::snapshot::Body;
use crate::stream::{Backend, Gpu, Shape, Variant};
use crate::verify::{Check, Comparison, F32_ROUNDING, sample};

pub(super) fn checks() -> Vec<Check> {
    let by_fft = |name, run: fn(&Gpu, Variant, Method) -> Result<Comparison>| {
        Check::new(name, Variant::Tuned, move |gpu| run(gpu, Variant::Tuned, Method::Fft))
    };
    let mut checks = vec![
        Check::new("potential/models", Variant::Tuned, models),
        Check::new("potential/deposit", Variant::Tuned, deposit),
        by_fft("potential/fft/random", random),
        by_fft("potential/fft/corner", corner),
        Check::new("potential/direct/long-sum", Variant::Tuned, long_sum),
        Check::new("potential/direct/many-passes", Variant::Classic, many_passes),
    ];
    checks
        .extend(Check::both("potential/direct/random", |gpu, variant| random(gpu, variant, Method::Direct)));
    checks
        .extend(Check::both("potential/direct/corner", |gpu, variant| corner(gpu, variant, Method::Direct)));
    checks
}

/// The GPU's ρ against the CPU's. A cell may be off by `bound` of its own value.
fn densities(gpu: &Gpu, density: &Density, bound: impl Fn(f64) -> f64) -> Result<Comparison> {
    let (Masses { array, scale }, expected) = (Masses::new(gpu, density)?, cpu::density(density));
    let actual =
        array.download()?.into_iter().map(|mass| f64::from(mass) * scale / density.spacing().powi(2));
    Ok(Comparison::within(actual, expected.values().iter().copied(), |index| bound(expected.values()[index])))
}

/// The spheres pass exactly through cells. The Gaussian's bound is the 3 + 2|x| units in the last place that
/// later versions of GLSL allow exp(x), and one more for each unit of x, which is rounded itself.
fn models(gpu: &Gpu) -> Result<Comparison> {
    let models = [Model::Uniform { radius: 1.5 }, Model::Quadratic { radius: 1.5 }, Model::Gaussian];
    Comparison::worst_of(models.map(|model| {
        let last_places = |value: f64| match model {
            Model::Gaussian => 3.0 - 3.0 * value.ln(),
            _ => 0.5,
        };
        let bound = |value| 2.0 * F32_ROUNDING * last_places(value) * value;
        Ok(densities(gpu, &Density::model(model, 12, 0.3)?, bound)?.of(model.name()))
    }))
}

/// Some bodies hang over the edges of the grid, and there are two batches.
fn deposit(gpu: &Gpu) -> Result<Comparison> {
    let numbers = sample::floats(4, 4 * (BODIES_PER_BATCH + 500), -1.0..1.0);
    let body = |&[mass, x, y, z]: &[f32; 4]| Body {
        mass: f64::from(mass) + 2.0,
        position: [x, y, z].map(f64::from),
        ..Body::default()
    };
    let bodies: Vec<Body> = numbers.as_chunks().0.iter().map(body).collect();
    let density = Density::bodies(&bodies, 9, Some(0.21), None)?;
    // The three fractions, their complements, the mass and the three products round too.
    let roundings = (density.deposit_roundings() + 10) as f64;
    let fullest = cpu::density(&density).largest_magnitude();
    densities(gpu, &density, |_| roundings * F32_ROUNDING * fullest)
}

fn compared(backend: &Backend, method: Method, shape: Shape, values: Vec<f64>) -> Result<Comparison> {
    let density = Density::grid(Grid::new(shape, values)?, 0.7)?;
    Ok(density.compare(&density.potential(backend, method)?).0.of(shape))
}

/// Both signs and empty cells; a width that fills no texel; one, two and three axes.
fn random(gpu: &Gpu, variant: Variant, method: Method) -> Result<Comparison> {
    let shapes =
        [Shape::volume(11, 5, 6), Shape::volume(1, 7, 2), Shape::volume(37, 1, 1), Shape::volume(1, 1, 1)];
    Comparison::worst_of(shapes.map(|shape| {
        let values = sample::floats(5, shape.len(), -1.0..2.0).into_iter();
        let values = values.map(|value| if value.abs() < 0.5 { 0.0 } else { value.into() });
        compared(&Backend::Gl(gpu.clone(), variant), method, shape, values.collect())
    }))
}

/// More sources than the classic path sums between two readbacks.
fn many_passes(gpu: &Gpu) -> Result<Comparison> {
    let shape = Shape::volume(6, 30, 7);
    let values = sample::floats(6, shape.len(), 0.5..2.0).into_iter().map(f64::from).collect();
    compared(&Backend::Gl(gpu.clone(), Variant::Classic), Method::Direct, shape, values)
}

/// The farthest offsets of all are those of a mass in a corner, and a periodic image would be its neighbour.
fn corner(gpu: &Gpu, variant: Variant, method: Method) -> Result<Comparison> {
    let shape = Shape::volume(6, 30, 7);
    Comparison::worst_of([[0, 0, 0], [5, 29, 6]].map(|cell| {
        let mut values = vec![0.0; shape.len()];
        values[index_of(cell, shape)] = 3.0;
        compared(&Backend::Gl(gpu.clone(), variant), method, shape, values)
    }))
}

/// Three passes, with one cell to a run. The first and the last each hold a mass, the same distance from the
/// middle cell, and the two cancel there. What the second pass added, far below their last bit, must remain.
fn long_sum(gpu: &Gpu) -> Result<Comparison> {
    let (shape, middle) = (Shape::volume(1, 1, 513), 256);
    let mut values = vec![1e-30; shape.len()];
    (values[0], values[middle + 1], values[2 * middle]) = (1.0, 2f64.powi(-40), -1.0);
    let density = Density::grid(Grid::new(shape, values)?, 1.0)?;
    let potential = density.potential(&Backend::Gl(gpu.clone(), Variant::Tuned), Method::Direct)?;
    let expected = -(2f64.powi(-40));
    Ok(Comparison::scalar(
        "the middle cell",
        potential.values()[middle],
        expected,
        super::compare::ACCURACY * -expected,
    ))
}
