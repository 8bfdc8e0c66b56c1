//! What `bench` times: whole steps, in steps a second.

use glam::DVec3;
use rand::Rng;
use rand::seq::SliceRandom;

use super::cpu;
use super::passes::{BATCH, sums_in_rounds};
use super::scene::{Coupling, MAX_COUNT, MeshObstacle, Particle, Scene, SceneFile};
use super::simulation::Simulation;
use crate::bench::{Coverage, Scale, Trial, Work, Workload};
use crate::error::Result;
use crate::stream::sort::Sort;
use crate::stream::{Backend, Shape, Variant};
use crate::verify::sample;

pub(super) fn workloads() -> Vec<Workload> {
    vec![
        Workload::new("particles/uncoupled", "steps/s", |backend, scale| {
            uncoupled(backend, scale, "fountain")
        }),
        Workload::new("particles/distance-maps", "steps/s", |backend, scale| {
            uncoupled(backend, scale, "statue")
        }),
        Workload::new("particles/cloth", "steps/s", cloth),
        Workload::new("particles/collisions", "steps/s", collisions),
        Workload::new("particles/water", "steps/s", water),
    ]
}

const TEXEL_BYTES: f64 = 16.0;

fn is_tuned(backend: &Backend) -> bool {
    matches!(backend, Backend::Gl(_, Variant::Tuned))
}

fn uncoupled(backend: &Backend, scale: Scale, name: &str) -> Result<Trial> {
    let file = SceneFile::built_in(name)?.with_count(count(scale))?;
    // Copies of a small run in mid-flight fill the arrays, with no particle left waiting.
    let mut pilot = Simulation::new(backend, file.clone().with_count(1 << 8)?.scene()?)?;
    pilot.advance(scale.pick(8, 600, 600))?;
    let (flying, count) = (pilot.state()?, file.scene()?.count);
    let scene = file.scene_from((0..count).map(|i| flying[i * flying.len() / count]).collect(), 0)?;

    let steps = scale.pick(8, if is_tuned(backend) { BATCH } else { 8 }, 2 * BATCH);
    let passes = if is_tuned(backend) { 1.0 / steps.min(BATCH) as f64 } else { 1.0 };
    // Only a particle near the mesh consults its maps.
    let maps = scene.boundaries.obstacle.as_ref().map_or(0.0, |(MeshObstacle { views, .. }, _)| {
        let near = flying.iter().filter(|row| DVec3::from_slice(*row).distance(views.centre) < views.radius);
        (views.frames.len() * near.count()) as f64 / flying.len() as f64
    });
    // Instructions: of a step, of a map, and of the random numbers that each pass draws for the next launch.
    let flops = 2.0 * (70.0 + 40.0 * maps + 280.0 * passes);
    let each = Work { flops, ..Work::fetching(0.0, 2.0 * passes + maps, TEXEL_BYTES) };
    Ok(trial(backend, Simulation::new(backend, scene)?, String::new(), steps, each))
}

fn cloth(backend: &Backend, scale: Scale) -> Result<Trial> {
    let scene = SceneFile::built_in("cloth")?.with_count(count(scale))?.scene()?;
    // Thirteen particles of two texels. The classic step then loads its own again, and the force.
    let fetches = 26.0 + if is_tuned(backend) { 0.0 } else { 3.0 };
    let each = Work { flops: 2.0 * (12.0 * 35.0 + 90.0), ..Work::fetching(0.0, fetches, TEXEL_BYTES) };
    Ok(trial(backend, Simulation::new(backend, scene)?, String::new(), scale.pick(1, 2, 16), each))
}

/// A close-packed pile, the densest that balls can settle to. Its unit of length is a ball's diameter.
fn collisions(backend: &Backend, scale: Scale) -> Result<Trial> {
    let (side, layers) = (scale.side(2, 8, 32, 128), scale.pick(4, 16, 32));
    // Face-centred cubic packing is every other site of a cubic lattice.
    let spacing = 0.5f64.sqrt();
    let sites = lattice(side, layers).filter(|site| site.element_sum() % 2.0 == 0.0);
    let far_wall = 1.0 + spacing * (side - 1) as f64;
    let keys = format!(
        "radius = 0.5
         gravity = [0, -2e-4, 0]
         drag = 0.1
         collisions = {{ sound_speed = 1, restitution = 0.5 }}
         container = {{ min = [0, 0, 0], max = [{far_wall}, {layers}, {far_wall}] }}"
    );
    let scene = shuffled(&keys, sites.map(|site| 0.5 + spacing * site), 0.005)?;
    let settling_steps = match backend {
        Backend::Gl(_, Variant::Tuned) => 200,
        Backend::Gl(_, Variant::Classic) => 20,
        Backend::Cpu => 2,
    };
    settled(backend, scene, scale.pick(1, 20, settling_steps), scale.pick(1, 2, 16))
}

/// A pool at rest. Its unit of length is the particles' spacing.
fn water(backend: &Backend, scale: Scale) -> Result<Trial> {
    let (side, layers) = (scale.side(2, 5, 12, 32), scale.pick(4, 14, 64));
    let keys = format!(
        "radius = 0.5
         gravity = [0, -{gravity}, 0]
         drag = {drag}
         fluid = {{ sound_speed = 1 }}
         container = {{ min = [0, 0, 0], max = [{side}, {height}, {side}] }}",
        gravity = 0.01 / layers as f64,
        drag = 3.0 / layers as f64,
        height = 2 * layers,
    );
    let scene = shuffled(&keys, lattice(side, layers).map(|site| site + 0.5), 0.1)?;
    settled(
        backend,
        scene,
        scale.pick(1, 4, if is_tuned(backend) { 200 } else { 4 }),
        scale.pick(1, 2, if is_tuned(backend) { 8 } else { 2 }),
    )
}

fn lattice(side: usize, layers: usize) -> impl Iterator<Item = DVec3> {
    (0..side * side * layers)
        .map(move |n| DVec3::from([n % side, n / side / side, n / side % side].map(|i| i as f64)))
}

/// The particles in random order, as they are once they have mixed, and each a little out of place.
fn shuffled(keys: &str, places: impl Iterator<Item = DVec3>, jitter: f64) -> Result<Scene> {
    let mut random = sample::generator(1);
    let mut at_rest = |place: DVec3| {
        let position = place + DVec3::from([(); 3].map(|()| random.random_range(-jitter..jitter)));
        Particle { position, velocity: DVec3::ZERO, age: 0.0 }.row()
    };
    let mut state: Vec<_> = places.map(&mut at_rest).collect();
    state.shuffle(&mut random);
    SceneFile::parse(format!("version = 1\n{keys}").as_bytes())?.scene_from(state, 0)
}

/// A software driver or a slower path can afford only a few `settling_steps`, so the size states the neighbours.
fn settled(backend: &Backend, scene: Scene, settling_steps: usize, steps: usize) -> Result<Trial> {
    // A search covers about this many times the volume within reach, and water searches twice.
    let (reach, candidates_each, searches) = match &scene.coupling {
        Coupling::Fluid(fluid) => (fluid.reach, 2.7, 2.0),
        _ => (2.0 * scene.radius, 4.0, 1.0),
    };
    let has_footprints =
        matches!((&scene.coupling, backend), (Coupling::Fluid(_), Backend::Gl(_, Variant::Classic)));
    let sort_fetches = match backend {
        Backend::Gl(gpu, variant) if !has_footprints => {
            Sort::<u32>::new(gpu, Shape::line(scene.count), *variant)?.fetches() as f64 / scene.count as f64
        }
        _ => 0.0,
    };
    let draws = if backend.gpu().is_some_and(|gpu| sums_in_rounds(gpu, &scene)) { searches } else { 0.0 };
    let mut simulation = Simulation::new(backend, scene)?;
    simulation.advance(settling_steps)?;
    let counts = cpu::contacts(&simulation.particles()?, reach);
    let neighbours = counts.iter().map(|&count| f64::from(count)).sum::<f64>() / counts.len() as f64;
    let each = if has_footprints {
        let bytes = 512.0 * (4.0 + 32.0);
        Work {
            triangles: Coverage { fragments: 2.0 * 512.0, written: bytes, blended: bytes },
            ..Work::default()
        }
    } else {
        let candidates = searches * candidates_each * neighbours;
        // Three passes load a particle, and a search looks up both ends of nine rows.
        let (wide, narrow) = (sort_fetches + candidates + neighbours + 6.0, searches * 18.0);
        Work {
            flops: 2.0 * (15.0 * candidates + searches * (20.0 * neighbours + 9.0 * 30.0)),
            read: TEXEL_BYTES * wide + 4.0 * narrow,
            fetches: wide + narrow,
            triangles: Coverage { fragments: draws, written: 16.0 * draws, blended: 16.0 * draws },
            ..Work::default()
        }
    };
    Ok(trial(backend, simulation, format!(", {neighbours:.1} neighbours"), steps, each))
}

/// `each` is the work of one particle in one step.
fn trial(backend: &Backend, simulation: Simulation, remark: String, steps: usize, each: Work) -> Trial {
    let steps = if backend.gpu().is_some() { steps } else { steps.div_ceil(8) };
    let work = each.repeated((steps * simulation.scene.count) as f64, steps as f64);
    let size = format!("{} particles{remark}", simulation.scene.count);
    Trial::new(
        size,
        simulation,
        move |simulation| simulation.advance(steps).map(|()| work),
        Simulation::compare_next_steps,
    )
}

/// The particles of a built-in scene.
fn count(scale: Scale) -> usize {
    scale.count(1 << 8, 1 << 16, 1 << 20).min(MAX_COUNT)
}
