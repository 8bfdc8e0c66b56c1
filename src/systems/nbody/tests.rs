//! Tests of the force sum at sizes beyond what `verify` has time for.

use super::engine::Engine;
use super::forces::{Star, all_indices};
use super::tuned::tuning::Tuning;
use super::units::Units;
use super::*;
use crate::stream::{Backend, Gpu, Variant};

fn cluster(count: usize) -> Vec<Star> {
    plummer(count, 5).unwrap().bodies.iter().map(|body| Units::ONE.star(body, 1.0)).collect()
}

fn tuned(gpu: &Gpu, precision: Precision) -> Engine {
    Engine::new(Backend::Gl(gpu.clone(), Variant::Tuned), precision, 1.0 / 256.0)
}

/// A cut-off loop would lose whole percents of the potential, and rounding the input loses under a millionth.
fn assert_right_on_a_few(engine: &Engine, stars: &[Star]) {
    let block = [0, 1, 65_535, 65_536, stars.len() as u32 - 1];
    let mut solver = engine.solver(stars.len()).unwrap();
    solver.update(stars, &all_indices(stars)).unwrap();
    let found = solver.forces(stars, 0.0, &block).unwrap();
    let expected = cpu::CpuSolver::new(engine.softening).sum::<true>(stars, 0.0, &block);
    for (found, expected) in found.iter().zip(&expected) {
        assert!((found.potential / expected.potential - 1.0).abs() < 1e-6, "{found:?} for {expected:?}");
    }
    let comparison = compare::forces(engine, stars, 0.0, &block, &found).worst;
    assert!(comparison.ok(), "{comparison}");
}

#[test]
fn seventy_thousand_sources_get_past_llvmpipes_cap_on_loops() {
    let (gpu, stars) = (crate::testing::gpu(), cluster(70_000));
    assert_right_on_a_few(&tuned(&gpu, Precision::Single), &stars);
    assert_right_on_a_few(&tuned(&gpu, Precision::DoubleSingle), &stars);
}

#[test]
fn a_million_bodies_fit_the_least_driver_in_250_bytes_each() {
    let gpu = crate::testing::gpu_with(|options| options.minimum_limits = true);
    assert_right_on_a_few(&tuned(&gpu, Precision::DoubleSingle), &cluster(1_000_000));
    assert!(gpu.peak_memory() <= 250_000_000, "{}", gpu.peak_memory());
}

#[test]
fn a_block_too_large_for_one_batch_is_right_in_every_batch() {
    let gpu = crate::testing::gpu();
    let (engine, stars) = (tuned(&gpu, Precision::Single), cluster(12_001));
    let hermite = compare::all_forces(
        &engine,
        &stars,
        &engine.solver(stars.len()).unwrap().forces_on_all(&stars).unwrap(),
    )
    .worst;
    assert!(hermite.ok(), "{hermite}");
    let kick = checks::kick(&engine, &stars).unwrap();
    assert!(kick.ok(), "{kick}");
}

#[test]
fn splitting_the_passes_into_short_draws_changes_no_bits() {
    let stars = cluster(300);
    let [whole, split] = [None, Some(1 << 18)].map(|draw_budget| {
        let gpu = crate::testing::gpu_with(|options| options.draw_budget = draw_budget);
        let forces =
            tuned(&gpu, Precision::DoubleSingle).solver(stars.len()).unwrap().forces_on_all(&stars).unwrap();
        (forces, gpu.passes())
    });
    assert!(whole.0 == split.0 && split.1 > whole.1 + 10, "{} and {} draws", whole.1, split.1);
}

#[test]
fn a_body_takes_128_bytes_under_hermite_and_192_under_a_fixed_step() {
    const BODIES: usize = 1 << 18;
    let gpu = crate::testing::gpu();
    for (tuning, fixed) in [(Tuning::HARDWARE, 30e6), (Tuning::WHOLE_CARD, 60e6)] {
        let engine = Engine { tuning, ..tuned(&gpu, Precision::DoubleSingle) };
        let fits = |each: usize| (0.0..fixed).contains(&(gpu.memory() as f64 - (each * BODIES) as f64));
        let solver = engine.solver(BODIES).unwrap();
        assert!(fits(128), "{}", gpu.memory());
        drop(solver);
        let _stepper = engine.stepper(Integrator::Rk2, BODIES).unwrap();
        assert!(fits(192), "{}", gpu.memory());
    }
}
