//! What `bench` times: the force kernels alone, and a whole run in block steps.

use super::compare;
use super::engine::Engine;
use super::fixed::Stepper;
use super::forces::{Force, ForceSolver, Star, all_indices};
use super::models::plummer;
use super::settings::{Integrator, Precision, Settings};
use super::simulation::Simulation;
use super::units::Units;
use crate::bench::{Path, Scale, Trial, Work, Workload};
use crate::error::Result;
use crate::stream::{Backend, Variant};
use crate::verify::Comparison;

/// The softening length of the thesis.
pub(super) const SOFTENING: f64 = 1.0 / 256.0;
const UNIT: &str = "G interactions/s";
/// Instructions for one interaction, counted in force.frag: the root takes a slot.
const ACCELERATION_INSTRUCTIONS: f64 = 13.0;
const HERMITE_INSTRUCTIONS: f64 = 28.0;
const LOW_WORD_INSTRUCTIONS: f64 = 6.0;
const TEXEL_BYTES: f64 = 16.0;

pub(super) fn workloads() -> Vec<Workload> {
    let (single, double) = (Precision::Single, Precision::DoubleSingle);
    let tuned = &[Path::Tuned];
    vec![
        Workload::new("nbody/hermite-single", UNIT, move |backend, scale| hermite(backend, scale, single)),
        Workload::new("nbody/hermite-double-single", UNIT, move |backend, scale| {
            hermite(backend, scale, double)
        })
        .only(tuned),
        Workload::new("nbody/acceleration-single", UNIT, move |backend, scale| {
            acceleration(backend, scale, single)
        })
        .only(&[Path::Tuned, Path::Cpu]),
        Workload::new("nbody/acceleration-double-single", UNIT, move |backend, scale| {
            acceleration(backend, scale, double)
        })
        .only(tuned),
        Workload::new("nbody/block-steps", UNIT, block_steps).only(&[Path::Tuned, Path::Cpu]),
    ]
}

fn is_tuned(backend: &Backend) -> bool {
    matches!(backend, Backend::Gl(_, Variant::Tuned))
}

/// A Plummer model, smaller at full scale for the paths that would take seconds over the large one.
fn cluster(backend: &Backend, scale: Scale, precision: Precision) -> Result<(Engine, Vec<Star>)> {
    let count = scale.count(64, 2048, if is_tuned(backend) { 65536 } else { 16384 });
    let stars = plummer(count, 1)?.bodies.iter().map(|body| Units::ONE.star(body, 1.0)).collect();
    Ok((Engine::new(backend.clone(), precision, SOFTENING), stars))
}

/// The work of `interactions`, each of `instructions`, with `fetches` for each source in single precision.
fn work(engine: &Engine, interactions: f64, instructions: f64, fetches: f64) -> Work {
    let low_words = f64::from(engine.float_precision() == Some(Precision::DoubleSingle));
    let counted = Work {
        amount: interactions / 1e9,
        flops: 2.0 * interactions * (instructions + low_words * LOW_WORD_INSTRUCTIONS),
        roots: interactions,
        ..Work::default()
    };
    if is_tuned(&engine.backend) {
        return Work { read: interactions * (fetches + low_words) * TEXEL_BYTES / 4.0, ..counted };
    }
    // Each term is a fragment, which reads six texels and a mass.
    Work { read: interactions * 6.25 * TEXEL_BYTES, ..counted }
}

fn pairs(stars: &[Star]) -> f64 {
    stars.len() as f64 * (stars.len() - 1) as f64
}

/// Prediction, the sum and the readback, for a block of every body.
fn hermite(backend: &Backend, scale: Scale, precision: Precision) -> Result<Trial> {
    type State = (Box<dyn ForceSolver>, Vec<Star>, Vec<Force>);
    let (engine, stars) = cluster(backend, scale, precision)?;
    let (mut solver, block) = (engine.solver(stars.len())?, all_indices(&stars));
    solver.update(&stars, &block)?;
    let work = work(&engine, pairs(&stars), HERMITE_INSTRUCTIONS, 2.0);
    let run = move |(solver, stars, forces): &mut State| {
        *forces = solver.forces(stars, 0.0, &block)?;
        Ok(work)
    };
    let check = move |(_, stars, forces): &mut State| Ok(compare::all_forces(&engine, stars, forces).worst);
    Ok(Trial::new(format!("N = {}", stars.len()), (solver, stars, Vec::new()), run, check))
}

/// The upload, and one kick of a fixed-step integrator.
fn acceleration(backend: &Backend, scale: Scale, precision: Precision) -> Result<Trial> {
    let (engine, stars) = cluster(backend, scale, precision)?;
    let (stepper, at_rest) = (engine.stepper(Integrator::Leapfrog, stars.len())?, compare::at_rest(&stars));
    let (size, work) =
        (format!("N = {}", stars.len()), work(&engine, pairs(&stars), ACCELERATION_INSTRUCTIONS, 1.0));
    let run = move |stepper: &mut Box<dyn Stepper>| {
        stepper.load(&at_rest)?;
        stepper.stage(compare::UNIT_KICK)?;
        Ok(work)
    };
    Ok(Trial::new(size, stepper, run, move |stepper| Ok(compare::kicked(&engine, &stars, &stepper.read()?))))
}

/// The default integrator over one longest step, which holds blocks of every size in their true shares.
fn block_steps(backend: &Backend, scale: Scale) -> Result<Trial> {
    /// The default η gives about 10⁻⁸ in each unit of time.
    const ENERGY_BOUND: f64 = 1e-6;
    let count = scale.count(32, 512, if is_tuned(backend) { 16384 } else { 2048 });
    let settings = Settings { softening: SOFTENING, ..Settings::default() };
    let engine = Engine::new(backend.clone(), settings.precision, SOFTENING);
    let simulation = Simulation::new(backend, &plummer(count, 1)?, &settings)?;
    let run = move |simulation: &mut Simulation| {
        let (before, until) = (simulation.interactions(), simulation.time() + 0.125);
        while !simulation.step_towards(until)? {}
        Ok(work(&engine, (simulation.interactions() - before) as f64, HERMITE_INSTRUCTIONS, 2.0))
    };
    let check = |simulation: &mut Simulation| {
        Ok(Comparison::scalar("the energy error", simulation.energy_error()?, 0.0, ENERGY_BOUND))
    };
    Ok(Trial::new(format!("N = {count}"), simulation, run, check))
}
