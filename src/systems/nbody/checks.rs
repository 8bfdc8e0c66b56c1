//! What `verify` runs: each kernel against the CPU path, and each integrator against a known orbit.

use glam::DVec3;
use rand::Rng;

use super::compare;
use super::engine::Engine;
use super::fixed::{self, Phase};
use super::forces::{Star, all_indices};
use super::rounding::ACCELERATION_ROUNDINGS;
use super::settings::{Integrator, Precision, Settings};
use super::simulation::Simulation;
use super::tuned::self_test;
use super::tuned::tuning::Tuning;
use super::twin::Twin;
use crate::error::Result;
use crate::formats::snapshot::{Body, Snapshot};
use crate::stream::{Backend, Variant};
use crate::verify::{Check, Comparison, F32_ROUNDING, sample};

type Run = fn(&Engine) -> Result<Comparison>;

pub(super) fn checks() -> Vec<Check> {
    let on_every_path: [(&str, Run); 5] = [
        ("force", force),
        ("block", block),
        ("acceleration", acceleration),
        ("steps", steps),
        ("orbit", |engine| {
            Comparison::worst_of(ORDERS.map(|(integrator, order)| orbit(engine, integrator, order)))
        }),
    ];
    let paths = [
        ("", Variant::Classic, Precision::Single),
        ("-single", Variant::Tuned, Precision::Single),
        ("-double-single", Variant::Tuned, Precision::DoubleSingle),
    ];
    let check = |(name, run): (&str, Run), (suffix, variant, precision): (&str, Variant, Precision)| {
        Check::new(format!("nbody/{name}{suffix}"), variant, move |gpu| {
            run(&Engine::new(Backend::Gl(gpu.clone(), variant), precision, 0.0))
        })
    };
    let mut checks: Vec<Check> =
        on_every_path.iter().flat_map(|&case| paths.map(|path| check(case, path))).collect();
    let on_tuned_paths: [(&str, Run); 2] = [("batches", batches), ("pages", pages)];
    checks.extend(on_tuned_paths.iter().flat_map(|&case| [check(case, paths[1]), check(case, paths[2])]));
    let in_double_single: [(&str, Run); 3] =
        [("drift", drift), ("cancellation", cancellation), ("other-loops", other_loops)];
    checks.extend(in_double_single.map(|case| check(case, paths[2])));
    checks
}

/// Where a cloud lies. In double-single it is so far out that the low words hold much of each separation.
fn centre(engine: &Engine) -> DVec3 {
    let is_far = engine.float_precision() == Some(Precision::DoubleSingle);
    DVec3::new(0.3, -0.7, 0.5) * if is_far { 1e6 } else { 1.0 }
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

/// Body counts that are no multiple of the tuned path's group, tile or slice, and one that fills them all. Two
/// bodies coincide; without softening they are massless.
fn on_awkward_clouds(
    engine: &Engine,
    compare: impl Fn(&Engine, &[Star]) -> Result<Comparison>,
) -> Result<Comparison> {
    let cases =
        [(1, 0.0, [0, 0]), (2, 0.0, [0, 0]), (13, 0.0, [4, 9]), (32, 0.5, [0, 0]), (101, 0.01, [0, 100])];
    Comparison::worst_of(cases.map(|(count, softening, [a, b])| {
        let mut stars = cloud(count, centre(engine));
        stars[a].position = stars[b].position;
        Ok(compare(&Engine { softening, ..engine.clone() }, &stars)?.of(count))
    }))
}

/// A comparison that has left a body out fails.
fn of_every_body(found: compare::Agreement, bodies: usize) -> Comparison {
    found.worst.or_worse(Comparison::scalar(
        "the number of bodies compared",
        found.bodies as f64,
        bodies as f64,
        0.0,
    ))
}

fn force(engine: &Engine) -> Result<Comparison> {
    on_awkward_clouds(engine, sum)
}

fn sum(engine: &Engine, stars: &[Star]) -> Result<Comparison> {
    let found = engine.solver(stars.len())?.forces_on_all(stars)?;
    Ok(of_every_body(compare::all_forces(engine, stars, &found), stars.len()))
}

fn acceleration(engine: &Engine) -> Result<Comparison> {
    on_awkward_clouds(engine, kick)
}

pub(super) fn kick(engine: &Engine, stars: &[Star]) -> Result<Comparison> {
    let mut stepper = engine.stepper(Integrator::Leapfrog, stars.len())?;
    stepper.load(&compare::at_rest(stars))?;
    stepper.stage(compare::UNIT_KICK)?;
    Ok(compare::kicked(engine, stars, &stepper.read()?))
}

/// Fixed steps, as many as it takes for each of the three states to have had each part.
fn steps(engine: &Engine) -> Result<Comparison> {
    // The classic path's leapfrog has no kernel of its own.
    let integrators = &[Integrator::Rk2, Integrator::Leapfrog][..if engine.is_tuned() { 2 } else { 1 }];
    Comparison::worst_of(
        integrators.iter().map(|&integrator| {
            on_awkward_clouds(engine, |engine, stars| follow(engine, integrator, stars, 3))
        }),
    )
}

fn follow(engine: &Engine, integrator: Integrator, stars: &[Star], steps: usize) -> Result<Comparison> {
    const DT: f64 = 0.03;
    let phases: Vec<Phase> = stars.iter().map(Phase::of).collect();
    let as_stars = |phases: &[Phase]| phases.iter().map(Phase::star).collect::<Vec<_>>();
    let mut twin = Twin::new(engine, integrator, as_stars(&phases));
    let mut stepper = engine.stepper(integrator, stars.len())?;
    stepper.load(&phases)?;
    for _ in 0..steps {
        fixed::stages(integrator, DT).into_iter().try_for_each(|stage| stepper.stage(stage))?;
        twin.follow(&as_stars(&stepper.read()?), 0.0, DT);
    }
    let unjudged =
        Comparison::scalar("the bodies left unjudged", twin.unjudged.iter().count() as f64, 0.0, 0.0);
    Ok(twin.positions.worst.or_worse(twin.velocities.worst).or_worse(unjudged))
}

/// One block step as it is late in a run, with each body at its own time: some bodies are updated and
/// reordered, all are predicted, and the forces on a few are summed. With many bodies, a GPU leaves partial
/// sums for the host to add.
fn block(engine: &Engine) -> Result<Comparison> {
    let (changed, block) = ([69, 0, 60, 5, 37], [1, 5, 6, 40, 68, 69]);
    let among = |count| block_among(engine, cloud(count, centre(engine)), &changed, &block);
    // Of two bodies, the errors of no others hide the predictor's.
    let pair = block_among(engine, cloud(2, centre(engine)), &[1], &[0, 1]);
    Comparison::worst_of([pair, among(70), among(550)])
}

fn block_among(engine: &Engine, mut stars: Vec<Star>, changed: &[u32], block: &[u32]) -> Result<Comparison> {
    // So late that the low word holds much of a step.
    const NOW: f64 = 1_000_000.1;
    (0..).zip(&mut stars).for_each(|(index, star)| star.time = NOW - f64::from((index + 7) % 11) / 17.0);
    let mut solver = engine.solver(stars.len())?;
    solver.update(&stars, &all_indices(&stars))?;
    changed.iter().for_each(|&index| stars[index as usize].velocity *= -0.5);
    solver.update(&stars, changed)?;
    let found = solver.forces(&stars, NOW, block)?;
    Ok(of_every_body(compare::forces(engine, &stars, NOW, block, &found), block.len()))
}

/// Several batches, each of more than a row of totals, over slices that fill several turns of their loop.
fn batches(engine: &Engine) -> Result<Comparison> {
    let engine = &Engine { tuning: engine.tuning.in_small_batches(), softening: 0.1, ..engine.clone() };
    let stars = cloud(299, centre(engine));
    Comparison::worst_of([sum(engine, &stars), follow(engine, Integrator::Rk2, &stars, 1)])
}

/// More bodies than a page of records holds, in the longest slices. Only those at the ends of slices have mass,
/// so that the loss of any one would show.
fn pages(engine: &Engine) -> Result<Comparison> {
    const LAST: u32 = 65_600;
    let mut stars = cloud(LAST as usize + 1, centre(engine));
    for (index, star) in (0..).zip(&mut stars) {
        star.mass = if (index + 1) % 1024 < 2 || index == LAST { 0.01 } else { 0.0 };
    }
    block_among(engine, stars, &[65_536, 65_535, LAST], &[65_534, 65_535, 65_536, LAST])
}

/// The loops that another kind of driver gets: unrolled for a GPU, and not for software.
fn other_loops(engine: &Engine) -> Result<Comparison> {
    let is_software = engine.backend.gpu().is_some_and(|gpu| gpu.device().software);
    let tuning = if is_software { Tuning::HARDWARE } else { Tuning::SOFTWARE };
    let engine = &Engine { tuning: tuning.in_small_batches(), softening: 0.1, ..engine.clone() };
    sum(engine, &cloud(299, centre(engine)))
}

/// A pull that only a compensated sum keeps, between two that cancel exactly.
fn cancellation(engine: &Engine) -> Result<Comparison> {
    let expected = self_test::EXPECTED.to_array();
    let layouts = engine.backend.gpu().map(|gpu| engine.layout(gpu, 0));
    let found = layouts.iter().flat_map(|layout| [self_test::hermite(layout), self_test::fixed_step(layout)]);
    let bound = |axis: usize| ACCELERATION_ROUNDINGS * F32_ROUNDING * expected[axis];
    Comparison::worst_of(found.map(|found| Ok(Comparison::within(found?.to_array(), expected, bound))))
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
fn drift(engine: &Engine) -> Result<Comparison> {
    let body = Body { mass: 1.0, position: [0.1, -0.2, 0.3], velocity: [0.7, 1.0 / 3.0, -0.9] };
    let settings = Settings { integrator: Integrator::Rk2, dt: Some(0.1), ..Settings::default() };
    let mut run = Simulation::new(&engine.backend, &Snapshot::new(0.0, vec![body]), &settings)?;
    run.advance_to(1.0)?;
    let expected = DVec3::from(body.position) + DVec3::from(body.velocity);
    let bound = 4.0 * F32_ROUNDING / 2048.0;
    Ok(Comparison::within(run.snapshot()?.bodies[0].position, expected.to_array(), |_| bound)
        .of("the position"))
}
