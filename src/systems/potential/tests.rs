use proptest::prelude::*;

use super::grid::{cell_of, index_of};
use super::masses::Masses;
use super::*;
use crate::formats::snapshot::Body;
use crate::stream::{Backend, Shape, Variant};
use crate::testing::{gpu, seeded};
use crate::verify::sample;

/// Every path with every method that it has.
fn ways() -> [(Backend, Method); 5] {
    let gl = |variant| Backend::Gl(gpu(), variant);
    [
        (gl(Variant::Tuned), Method::Fft),
        (gl(Variant::Tuned), Method::Direct),
        (Backend::Cpu, Method::Fft),
        (Backend::Cpu, Method::Direct),
        (gl(Variant::Classic), Method::Direct),
    ]
}

fn density_of(shape: Shape, values: impl IntoIterator<Item = f64>) -> Density {
    Density::grid(Grid::new(shape, values.into_iter().collect()).unwrap(), 1.0).unwrap()
}

/// The largest difference, as a share of max |φ|.
fn error(actual: &Grid, expected: &Grid) -> f64 {
    let differences = actual.values().iter().zip(expected.values()).map(|(a, e)| (a - e).abs());
    differences.fold(0.0, f64::max) / expected.largest_magnitude().max(f64::MIN_POSITIVE)
}

fn distance(a: [usize; 3], b: [usize; 3]) -> f64 {
    (0..3).map(|axis| (a[axis].abs_diff(b[axis]) as f64).powi(2)).sum::<f64>().sqrt()
}

#[test]
fn a_mass_in_a_corner_gives_one_over_r_even_in_the_far_corner() {
    let shape = Shape::volume(50, 33, 41);
    for corner in [[0, 0, 0], [49, 0, 40]] {
        let cells = || (0..shape.len()).map(|index| cell_of(index, shape));
        let density = density_of(shape, cells().map(|cell| f64::from(cell == corner)));
        for (backend, method) in ways() {
            let potential = density.potential(&backend, method).unwrap();
            for cell in cells() {
                let expected = if cell == corner { 0.0 } else { -1.0 / distance(cell, corner) };
                assert!((potential.at(cell) - expected).abs() < 1e-6, "{method} on {backend:?} at {cell:?}");
            }
        }
    }
}

#[test]
fn thousands_of_equal_sources_keep_their_accuracy() {
    let shape = Shape::volume(21, 13, 17);
    let density = density_of(shape, vec![0.1; shape.len()]);
    let exact = density.potential(&Backend::Cpu, Method::Direct).unwrap();
    for (backend, method) in ways() {
        let error = error(&density.potential(&backend, method).unwrap(), &exact);
        assert!(error < 2e-6, "{method} on {backend:?}: {error}");
    }
}

#[test]
fn any_units_work_until_f64_overflows() {
    let with = |value, spacing| {
        Density::grid(Grid::new(Shape::line(3), vec![value, 0.0, 0.0]).unwrap(), spacing).unwrap()
    };
    for (backend, method) in ways() {
        for (value, spacing) in [(1e-200, 1e-30), (-1e200, 1e21), (0.0, 1.0)] {
            let expected = -value * spacing * spacing / 2.0;
            let actual = with(value, spacing).potential(&backend, method).unwrap().at([2, 0, 0]);
            assert!((actual - expected).abs() <= 1e-6 * expected.abs(), "{method} on {backend:?}: {actual}");
        }
        assert!(with(1e300, 1e9).potential(&backend, method).unwrap_err().to_string().contains("overflows"));
    }
}

#[test]
fn a_sphere_includes_its_surface() {
    // The numbers of lattice points within 3 and within 10 of one.
    for (radius, spacing, cells) in [(0.3, 0.1, 123.0), (10.0, 1.0, 4169.0)] {
        let density = Density::model(Model::Uniform { radius }, 22, spacing).unwrap();
        let on_gpu = Masses::new(&gpu(), &density).unwrap().array.download().unwrap();
        assert_eq!(on_gpu.into_iter().map(f64::from).sum::<f64>(), cells);
        assert_eq!(cpu::density(&density).values().iter().sum::<f64>(), cells);
    }
}

#[test]
fn the_gaussians_potential_follows_the_error_function() {
    let tabulated = [(0.5, 0.520_499_877_813_046_5), (2.0, 0.995_322_265_018_952_7), (5.9, 1.0), (6.1, 1.0)];
    for (r, erf) in tabulated {
        assert!((Model::Gaussian.potential(r) * r / std::f64::consts::PI.powf(1.5) + erf).abs() < 1e-14);
    }
}

/// The docs state this law. Its factor is the amount by which the sum of 1/r over a cubic lattice falls
/// short of the integral.
#[test]
fn a_smooth_density_errs_by_the_missing_cell() {
    for spacing in [0.25, 0.125] {
        let density = Density::model(Model::Gaussian, (8.0 / spacing) as usize, spacing).unwrap();
        let potential = density.potential(&Backend::Gl(gpu(), Variant::Tuned), Method::Fft).unwrap();
        let error = potential.at(potential.centre()) - Model::Gaussian.potential(0.0);
        assert!((error / (2.837_297 * spacing * spacing) - 1.0).abs() < 0.01, "{error} at {spacing}");
    }
}

#[test]
fn a_body_is_shared_among_its_cells_and_what_hangs_over_the_edge_is_counted() {
    let body = |mass, position| Body { mass, position, ..Body::default() };
    let bodies = [body(8.0, [0.5, -1.0, 0.0]), body(2.0, [0.0, 0.0, 5.0]), body(1.0, [1e300, 0.0, 0.0])];
    let density = Density::bodies(&bodies, 5, Some(2.0), Some([0.0; 3])).unwrap();
    assert_eq!(density.deposited_and_lost(), Some([9.0, 2.0]));
    let mut expected = vec![0.0; 125];
    for (cell, mass) in
        [([2, 1, 2], 3.0), ([2, 2, 2], 3.0), ([3, 1, 2], 1.0), ([3, 2, 2], 1.0), ([2, 2, 4], 1.0)]
    {
        expected[index_of(cell, density.shape())] = mass;
    }
    let Masses { array, scale } = Masses::new(&gpu(), &density).unwrap();
    let on_gpu: Vec<_> =
        array.download().unwrap().into_iter().map(|mass| f64::from(mass) * scale * 2.0).collect();
    let on_cpu: Vec<_> = cpu::density(&density).values().iter().map(|density| density * 8.0).collect();
    assert_eq!((on_gpu, on_cpu), (expected.clone(), expected));
}

#[test]
fn a_sample_of_a_large_grid_notices_a_wrong_corner() {
    let density = Density::model(Model::Uniform { radius: 3.0 }, 20, 1.0).unwrap();
    let mut values = density.potential(&Backend::Cpu, Method::Fft).unwrap().values().to_vec();
    let compared = |values: &[f64]| density.compare_within(0, &Grid::of(density.shape(), values.to_vec()));
    assert!(matches!(compared(&values), (comparison, 32..=42) if comparison.ok()));
    values[19] *= 1.001;
    assert!(
        matches!(compared(&values), (comparison, _) if !comparison.ok() && comparison.element == "cell [0, 0, 19]")
    );
}

proptest! {
    #![proptest_config(seeded(24))]

    /// With both signs, so that max |φ| is far below the sum of the magnitudes.
    #[test]
    fn every_method_agrees_with_the_f64_sum(width in 1..20usize, height in 1..12usize, depth in 1..9usize, seed: u64) {
        let shape = Shape::volume(width, height, depth);
        let density = density_of(shape, sample::floats(seed, shape.len(), -1.0..1.0).into_iter().map(f64::from));
        let exact = density.potential(&Backend::Cpu, Method::Direct).unwrap();
        for (backend, method) in ways() {
            let error = error(&density.potential(&backend, method).unwrap(), &exact);
            let bound = if backend.gpu().is_some() { 1e-5 } else { 1e-13 };
            prop_assert!(error <= bound, "{method} on {backend:?}: {error}");
        }
    }
}
