//! What `verify` runs: each kernel against the CPU path, and each integrator against a known orbit.

use glam::DVec3;
use rand::Rng;

use super::compare::{self, InputError};
use super::engine::Engine;
use super::forces::{Star, all_indices};
use super::settings::{Integrator, Precision, Settings};
use super::simulation::Simulation;
use crate::error::Result;
use crate::formats::snapshot::{Body, Snapshot};
use crate::stream::{Backend, Variant};
use crate::verify::{Check, Comparison, F32_ROUNDING, sample};

type Run = fn(Engine) -> Result<Comparison>;

pub(super) fn checks() -> Vec<Check> {
    let on_every_path: [(&str, Run); 4] = [
        ("force", force),
        ("block", block),
        ("acceleration", acceleration),
        ("orbit", |engine| {
            Comparison::worst_of(ORDERS.map(|(integrator, order)| orbit(&engine, integrator, order)))
        }),
    ];
    let paths = [
        ("", Variant::Classic, Precision::Single),
        ("-single", Variant::Tuned, Precision::Single),
        ("-double-single", Variant::Tuned, Precision::DoubleSingle),
    ];
    let check = |(name, run): (&str, Run), (suffix, variant, precision): (&str, Variant, Precision)| {
        Check::new(format!("nbody/{name}{suffix}"), variant, move |gpu| {
            run(Engine { backend: Backend::Gl(gpu.clone(), variant), precision, softening: 0.0 })
        })
    };
    let mut checks: Vec<Check> =
        on_every_path.iter().flat_map(|&case| paths.map(|path| check(case, path))).collect();
    checks.push(check(("drift", drift), paths[2]));
    checks
}

/// Unequal masses in a cube about `centre`; every fifth is a tracer.
fn cloud(count: usize, centre: DVec3) -> Vec<Star> {
    let mut random = sample::generator(count as u64);
    let mut vector = move || DVec3::from(std::array::from_fn(|_| random.random_range(-1.0..1.0)));
    let star = |index: usize| Star {
        mass: if index % 5 == 4 { 0.0 } else { (1.5 + vector().x) / count as f64 },
        position: centre + vector(),
        velocity: vector(),
        acceleration: vector(),
        jerk: 16.0 * vector(),
        ..Star::default()
    };
    (0..count).map(star).collect()
}

/// Body counts that are no multiple of the tuned path's group, tile or slice. Two bodies coincide; without
/// softening they are massless. Far from the origin, the low floats of double-single positions hold much of
/// each separation.
fn on_awkward_clouds(
    engine: &Engine,
    compare_result: impl Fn(&Engine, &[Star]) -> Result<Comparison>,
) -> Result<Comparison> {
    let cases = [(1, 0.0, [0, 0]), (2, 0.0, [0, 0]), (13, 0.0, [4, 9]), (101, 0.01, [0, 100])];
    Comparison::worst_of(cases.map(|(count, softening, [a, b])| {
        let mut stars = cloud(count, DVec3::new(300.0, -700.0, 500.0));
        stars[a].position = stars[b].position;
        Ok(compare_result(&Engine { softening, ..engine.clone() }, &stars)?.of(count))
    }))
}

fn force(engine: Engine) -> Result<Comparison> {
    on_awkward_clouds(&engine, |engine, stars| {
        Ok(compare::all_forces(engine, stars, &engine.solver(stars.len())?.forces_on_all(stars)?))
    })
}

fn acceleration(engine: Engine) -> Result<Comparison> {
    on_awkward_clouds(&engine, |engine, stars| {
        compare::accelerations(engine, stars, &mut *engine.stepper(stars.len())?)
    })
}

/// One block step as it is late in a run, with each body at its own time: some bodies are updated and
/// reordered, all are predicted, and the forces on a few are summed. With many bodies, a GPU leaves partial
/// sums for the host to add.
fn block(engine: Engine) -> Result<Comparison> {
    Comparison::worst_of([70, 550].map(|count| block_among(&engine, count)))
}

fn block_among(engine: &Engine, count: usize) -> Result<Comparison> {
    const NOW: f64 = 10_000.1;
    let (changed, block) = ([69, 0, 60, 5, 37], [1, 5, 6, 40, 68, 69]);
    let mut stars = cloud(count, DVec3::ZERO);
    (0..).zip(&mut stars).for_each(|(index, star)| star.time = NOW - f64::from(index % 11) / 100.0);
    let mut solver = engine.solver(stars.len())?;
    solver.update(&stars, &all_indices(&stars))?;
    changed.iter().for_each(|&index| stars[index as usize].position *= -0.5);
    solver.update(&stars, &changed)?;
    let found = solver.forces(&stars, NOW, &block)?;

    let predicted = |star: &Star| {
        let (position, velocity) = star.predict(NOW);
        Star { time: NOW, position, velocity, ..*star }
    };
    // Coordinates and speeds stay below 2, and the series has a few roundings at that size.
    let input_error = InputError { position: 8.0 * F32_ROUNDING, velocity: 8.0 * F32_ROUNDING };
    Ok(compare::forces(engine, &stars.iter().map(predicted).collect::<Vec<_>>(), &block, &found, input_error))
}

const ORDERS: [(Integrator, i32); 3] =
    [(Integrator::Hermite, 4), (Integrator::Rk2, 2), (Integrator::Leapfrog, 2)];

/// A radian of a circular orbit of unit radius and speed, which an integrator of order p misses by under dtᵖ.
fn orbit(engine: &Engine, integrator: Integrator, order: i32) -> Result<Comparison> {
    const DT: f64 = 0.06;
    let place = |angle: f64| DVec3::new(angle.cos(), 0.6 * angle.sin(), 0.8 * angle.sin());
    let velocity = place(std::f64::consts::FRAC_PI_2);
    let body = |side: f64| Body {
        mass: 4.0,
        position: (side * place(0.0)).into(),
        velocity: (side * velocity).into(),
    };
    let settings = Settings { integrator, dt: Some(DT), precision: engine.precision, ..Settings::default() };
    let mut run =
        Simulation::new(&engine.backend, &Snapshot::new(0.0, vec![body(1.0), body(-1.0)]), &settings)?;
    run.advance_to(1.0)?;
    let found = run.snapshot()?.bodies[0].position;
    Ok(Comparison::within(found, place(1.0).to_array(), |_| DT.powi(order))
        .of(format!("{integrator:?}'s position")))
}

/// Free flight with a step that f32 cannot represent. Double-single rounds only 2⁻¹¹ of each product.
fn drift(engine: Engine) -> Result<Comparison> {
    let body = Body { mass: 1.0, position: [0.1, -0.2, 0.3], velocity: [0.7, 1.0 / 3.0, -0.9] };
    let settings = Settings { integrator: Integrator::Rk2, dt: Some(0.1), ..Settings::default() };
    let mut run = Simulation::new(&engine.backend, &Snapshot::new(0.0, vec![body]), &settings)?;
    run.advance_to(1.0)?;
    let expected = DVec3::from(body.position) + DVec3::from(body.velocity);
    let bound = 4.0 * F32_ROUNDING / 2048.0;
    Ok(Comparison::within(run.snapshot()?.bodies[0].position, expected.to_array(), |_| bound)
        .of("the position"))
}
