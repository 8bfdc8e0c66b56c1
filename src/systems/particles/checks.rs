//! What `verify` runs. The states are random, so that every branch of a kernel is taken by some particle.
//!
//! Each starts from a state that the host made, so nothing that is expected has been through the driver.

use glam::{DVec3, UVec3};
use rand::Rng;

use super::compare::Agreement;
use super::field::ForceField;
use super::passes::{BATCH, ROUND_SIZE};
use super::scene::{Cuboid, Scene, SceneFile};
use super::simulation::{Path, Simulation};
use super::{cpu, rounding};
use crate::error::{Error, Result};
use crate::stream::{Backend, Gpu, Variant};
use crate::verify::{Check, Comparison, sample};

pub(super) fn checks() -> Vec<Check> {
    let on_both_paths = [
        Check::both("particles/motion", motion),
        Check::both("particles/blow-up", blow_up),
        Check::both("particles/cloth", cloth),
        Check::both("particles/collisions", collisions),
        Check::both("particles/water", water),
    ];
    let on_one = [
        Check::new("particles/batches", Variant::Tuned, batches),
        Check::new("particles/distance-maps", Variant::Classic, distance_maps),
        Check::new("particles/crowded-cell", Variant::Classic, crowded_cell),
        Check::new("particles/crowded-water", Variant::Tuned, crowded_water),
        Check::new("particles/grazing-contacts", Variant::Classic, grazing_contacts),
    ];
    on_both_paths.into_iter().flatten().chain(on_one).collect()
}

/// One of each kind of emitter, force and boundary, or two where they form a list.
const EVERYTHING: &str = "
    dt = 0.04
    radius = 0.02
    seed = 5
    gravity = [0.5, -9, 1]
    drag = 8
    emitter = [
        { position = [0.5, 0.9, 0], radius = 0.1, velocity = [1, 2, 3], spread = 0.5, lifetime = 0.28 },
        { position = [0, 0.7, 0.5], radius = 0.2, velocity = [-2, 0, 1], spread = 2, lifetime = 1.2 },
        { position = [-0.3, -0.2, 0.1], radius = 0.3, velocity = [0, 1, -1], spread = 1, lifetime = 0.2 },
    ]
    force = [
        { position = [0, 0.5, 0], strength = 3, softening = 0.2, velocity = [2, 0, 1] },
        { position = [0, 0, 0], strength = -1, softening = 0.3, orbit = [[1,0,0], [0,1,0]], period = 0.2 },
    ]
    mesh.shape = 'statue'
    mesh.position = [0.2, -0.6, -0.15]
    mesh.height = 1.6
    mesh.resolution = 24
    mesh.restitution = 0.4
    mesh.friction = 0.2
    box = [
        { min = [0.4, -0.7, -0.8], max = [0.9, 0.1, 0.3], restitution = 0.7, friction = 0.5 },
        { min = [-0.9, -0.5, -0.9], max = [-0.5, 0, -0.4], restitution = 0.1, friction = 0.05 },
    ]
    sphere = [
        { centre = [-0.6, 0.3, 0.2], radius = 0.35, restitution = 0.9, friction = 0.1 },
        { centre = [0, 0, 0], radius = 1.3, hollow = true, restitution = 0.2 },
    ]
    plane = [{ point = [0, -0.8, 0], normal = [0.3, 1, 0.1], restitution = 0.5, friction = 3 }]
";

/// The coupled checks all have just these walls, so that one compiled step serves them.
const WALLS: &str = "container = { min = [-1, -1, -1], max = [1, 1, 1], restitution = 0.3, friction = 0.4 }";

/// Software drivers compile a kernel again for each shape of array, so the checks keep to few.
const COUNT: usize = 200;

fn scene(keys: &str, walls: &str, state: Vec<[f64; 6]>, step: usize) -> Result<Scene> {
    SceneFile::parse(format!("version = 1\n{keys}\n{walls}").as_bytes())?.scene_from(state, step)
}

fn start(gpu: &Gpu, variant: Variant, scene: Scene) -> Result<Simulation> {
    Simulation::new(&Backend::Gl(gpu.clone(), variant), scene)
}

/// The first state's contacts or densities, and the first step.
fn first_step(gpu: &Gpu, variant: Variant, scene: Scene) -> Result<Comparison> {
    let (mut particles, maps) = (scene.start(), cpu::draw_maps(&scene));
    let mut simulation = start(gpu, variant, scene)?;
    // Drivers may rightly differ on the texels at a triangle's edge, so drawing the maps has a check of its own.
    if let Path::Gl(gl) = &mut simulation.path {
        gl.upload_maps(&simulation.scene, &maps)?;
    }
    let measures = simulation.compare_measures(&particles)?.map(|(_, worst)| worst);
    let step = simulation.compare_step(&mut particles, &maps, |_| true)?.worst();
    Ok(measures.into_iter().fold(step, Comparison::or_worse))
}

/// Contacts are counted exactly, so the host must start from the very numbers that a texture can hold.
fn in_f32(row: [f64; 6]) -> [f64; 6] {
    row.map(|number| f64::from(number as f32))
}

/// Particles within `half_size` of the origin, with velocities up to 3 along each axis.
fn cloud(seed: u64, count: usize, half_size: DVec3) -> Vec<[f64; 6]> {
    let (mut random, [x, y, z]) = (sample::generator(seed), half_size.to_array());
    (0..count)
        .map(|_| [x, y, z, 3.0, 3.0, 3.0].map(|most| random.random_range(-most..most)))
        .map(in_f32)
        .collect()
}

/// Seven steps in, some particles are under way, some are launched, and some still wait. The second
/// emitter's first particle would be launched too, if it were taken for the first emitter's last.
fn everything(integrator: &str) -> Result<Scene> {
    let keys = format!("integrator = '{integrator}'\n{EVERYTHING}");
    let mut scene = scene(&keys, WALLS, cloud(1, 900, DVec3::ONE), 7)?;
    scene.field = Some(ForceField {
        bounds: Cuboid { min: DVec3::new(-0.9, -0.5, -0.7), max: DVec3::new(0.6, 0.8, 0.9) },
        nodes: UVec3::new(5, 4, 3),
        forces: cloud(2, 60, DVec3::splat(20.0)).iter().map(|row| DVec3::from_slice(row)).collect(),
    });
    Ok(scene)
}

fn motion(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    Comparison::worst_of(
        ["euler", "leapfrog"].map(|name| Ok(first_step(gpu, variant, everything(name)?)?.of(name))),
    )
}

/// Two full batches and a short one, for each thing that limits a batch: the kernel, the uniforms that the point
/// forces take, and a lifetime.
fn batches(gpu: &Gpu) -> Result<Comparison> {
    const STEPS: usize = 2 * BATCH + 5;
    // The forces change by at most 2 · strength / softening³ = 1.6 in a unit of length, which in this time
    // magnifies an error by less than cosh(0.69 √1.6) + √1.6 sinh(0.69 √1.6).
    const GROWTH: f64 = 2.7;
    Comparison::worst_of([(2, 0.33), (8, 0.33), (2, 0.05)].map(|(forces, lifetime)| {
        let force = |n: usize| {
            let (strength, period) = (0.8 / forces as f64, 0.1 * (n + 2) as f64);
            let path = format!("velocity = [0, 1, {n}]\norbit = [[1, 0, 0], [0, 0, 1]]\nperiod = {period}");
            format!("[[force]]\nposition = [0, 0, 0]\nstrength = {strength}\nsoftening = 1\n{path}\n")
        };
        let keys = format!(
            "dt = 0.01\ngravity = [0.5, -1, 0]\ndrag = 1\nemitter = [
                {{ position = [0.1, 0, 0], radius = 0.2, velocity = [1, 1, 0], spread = 1, lifetime = {lifetime} }},
                {{ position = [0, 0.1, 0], radius = 0.1, velocity = [0, 1, 1], spread = 1, lifetime = 0.9 }}]"
        );
        let scene = scene(&keys, &(0..forces).map(force).collect::<String>(), cloud(8, COUNT, DVec3::ONE), 3)?;
        let (before, last) = (scene.start(), scene.first_step + STEPS);
        let expected = cpu::for_all(COUNT, |i| {
            let end = rounding::bounded_run(&scene, &[], i, before[i], last);
            Some(rounding::Bounded { bounds: end.bounds.map(|bound| GROWTH * bound), ..end })
        });
        let mut simulation = start(gpu, Variant::Tuned, scene)?;
        simulation.advance(STEPS)?;
        let worst = Agreement::new(last, &before, &simulation.particles()?, &expected).worst();
        Ok(worst.of(format_args!("a run with {forces} forces and a lifetime of {lifetime}")))
    }))
}

fn distance_maps(gpu: &Gpu) -> Result<Comparison> {
    let keys = "mesh = { shape = 'statue', position = [3, 1, -2], height = 2, resolution = 64 }";
    let simulation = start(gpu, Variant::Classic, scene(keys, "", vec![[0.0; 6]], 0)?)?;
    Comparison::worst_of(simulation.compare_maps()?.map(Ok))
}

const CLOTH: &str = "[cloth]\ncorner = [-0.9, 0, -0.5]\nedges = [[1.7, 0.2, 0], [0.1, 0, 1]]\nbend = 0.3";

/// A crumpled sheet with a short last row.
fn cloth(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    let sheet = format!("{CLOTH}\nsound_speed = 3\npins = [[0, 0], [0.5, 1]]");
    first_step(gpu, variant, scene(&format!("dt = 0.004\n{WALLS}"), &sheet, cloud(3, 101, DVec3::ONE), 0)?)
}

/// A particle that passes a limit, if only just, stays as it was and records the step.
fn blow_up(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    // Falling freely at 1 a step, a cloth passes its speed limit of 4.999 in the fifth.
    let keys = format!("version = 1\ncount = {COUNT}\ndt = 0.001\ngravity = [0, -1000, 0]\n{WALLS}");
    let falling = SceneFile::parse(format!("{keys}\n{CLOTH}\nsound_speed = 0.24995").as_bytes())?.scene()?;
    // This one passes the limit of 1e15 on distance in its second batch.
    let flying = scene("dt = 1", "", vec![[0.0, 0.0, 0.0, 0.0, -1.0002e15 / 35.0, 0.0]], 0)?;
    Comparison::worst_of([(falling, 5, -4.0), (flying, BATCH + 3, -1.0002e15 / 35.0)].map(
        |(scene, step, speed)| {
            let mut simulation = start(gpu, variant, scene)?;
            simulation.advance(step + 4)?;
            let found = simulation
                .failed_at()?
                .ok_or_else(|| Error::Numerics("the blow-up went unnoticed".into()))?;
            let kept = simulation.particles()?[0].velocity.y;
            Ok(Comparison::scalar("the step that blew up", found as f64, step as f64, 0.0)
                .or_worse(Comparison::scalar("the velocity before it", kept, speed, 1e-5 * speed.abs())))
        },
    ))
}

const BALLS: &str = "collisions = { sound_speed = 10, restitution = 0.5 }";

/// In a box that has a key for each cell, and in one that has far too many. There the balls lie in two clouds, one
/// of them so far out that a place in units of cells has no bits left for a fraction.
fn collisions(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    let near = |seed, count| cloud(seed, count, DVec3::new(1.0, 0.3, 1.0));
    let far = near(9, 50).into_iter().map(|[x, y, z, u, v, w]| in_f32([x - 3e3, y, z + 4e6, u, v, w]));
    let hall = "container = { min = [-1e7, -1e7, -1e7], max = [1e7, 1e7, 1e7] }";
    let cases =
        [(0.17, WALLS, near(4, COUNT)), (0.1, hall, near(5, COUNT - 50).into_iter().chain(far).collect())];
    Comparison::worst_of(cases.map(|(radius, walls, state)| {
        let scene = scene(&format!("radius = {radius}\n{BALLS}"), walls, state, 0)?;
        Ok(first_step(gpu, variant, scene)?.of(format_args!("balls of radius {radius}")))
    }))
}

/// More particles than a round takes, within 0.09 of the point (`at`, `at`, `at`).
fn crowd(at: f64) -> Vec<[f64; 6]> {
    let moved = |[x, y, z, u, v, w]: [f64; 6]| in_f32([x + at, y + at, z + at, u, v, w]);
    cloud(5, ROUND_SIZE + 30, DVec3::splat(0.09)).into_iter().map(moved).collect()
}

/// The crowd shares a row of cells, and has to be found among the other balls' keys.
fn crowded_cell(gpu: &Gpu) -> Result<Comparison> {
    let state = [crowd(0.3), cloud(10, 2 * ROUND_SIZE, DVec3::ONE)].concat();
    first_step(gpu, Variant::Classic, scene(&format!("radius = 0.1\ndt = 1e-5\n{BALLS}"), WALLS, state, 0)?)
}

/// Three walls are within its reach, so the images take a second round too.
fn crowded_water(gpu: &Gpu) -> Result<Comparison> {
    let keys = "radius = 0.2\ndt = 1e-4\nfluid = { sound_speed = 5, viscosity = 0.2 }";
    first_step(gpu, Variant::Tuned, scene(keys, WALLS, crowd(0.1), 0)?)
}

/// Pairs that are two radii apart until they are rounded to f32.
fn grazing_contacts(gpu: &Gpu) -> Result<Comparison> {
    let pair = |row: [f64; 6]| {
        let other = DVec3::from_slice(&row) + 0.2 * DVec3::from_slice(&row[3..]).normalize();
        [row, in_f32([other.x, other.y, other.z, 0.0, 0.0, 0.0])]
    };
    let state = cloud(6, COUNT / 2, DVec3::splat(0.3)).into_iter().flat_map(pair).collect();
    first_step(gpu, Variant::Classic, scene(&format!("radius = 0.1\n{BALLS}"), WALLS, state, 0)?)
}

/// Water at about its rest density, in a wide tank and in one so narrow that both walls are within reach.
fn water(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    Comparison::worst_of([(1.0, 0.17), (0.4, 0.125)].map(|(half_depth, radius)| {
        let keys = format!("radius = {radius}\nfluid = {{ sound_speed = 5, viscosity = 0.2 }}");
        let walls = format!("container = {{ min = [-1, -1, -{half_depth}], max = [1, 1, {half_depth}] }}");
        let scene = scene(&keys, &walls, cloud(7, COUNT, DVec3::new(1.0, 1.0, half_depth)), 0)?;
        Ok(first_step(gpu, variant, scene)?.of(format_args!("a tank {} deep", 2.0 * half_depth)))
    }))
}
