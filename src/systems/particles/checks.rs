//! What `verify` runs. The states are random, so that every branch of a kernel is taken by some particle.

use glam::{DVec3, UVec3};
use rand::Rng;

use super::field::ForceField;
use super::passes::ROUND_SIZE;
use super::scene::{Cuboid, Scene, SceneFile};
use super::simulation::Simulation;
use crate::error::{Error, Result};
use crate::stream::{Backend, Gpu, Variant};
use crate::verify::{Check, Comparison, sample};

pub(super) fn checks() -> Vec<Check> {
    let on_both_paths = [
        Check::both("particles/motion", motion),
        Check::both("particles/cloth", cloth),
        Check::both("particles/collisions", collisions),
        Check::both("particles/water", water),
    ];
    let on_one = [
        Check::new("particles/batches", Variant::Tuned, batches),
        Check::new("particles/distance-maps", Variant::Classic, distance_maps),
        Check::new("particles/blow-up", Variant::Classic, blow_up),
        Check::new("particles/crowded-cell", Variant::Classic, crowded_cell),
        Check::new("particles/grazing-contacts", Variant::Classic, grazing_contacts),
    ];
    on_both_paths.into_iter().flatten().chain(on_one).collect()
}

/// One of each kind of emitter, force and boundary, or two where they form a list.
const EVERYTHING: &str = "
    dt = 0.01
    radius = 0.02
    seed = 5
    gravity = [0.5, -9, 1]
    drag = 2
    emitter = [
        { position = [0.5, 0.9, 0], radius = 0.1, velocity = [1, 2, 3], spread = 0.5, lifetime = 0.07 },
        { position = [0, 0.7, 0.5], radius = 0.2, velocity = [-2, 0, 1], spread = 2, lifetime = 0.3 },
    ]
    force = [
        { position = [0, 0.5, 0], strength = 3, softening = 0.2, velocity = [2, 0, 1] },
        { position = [0, 0, 0], strength = -1, softening = 0.3, orbit = [[1,0,0], [0,1,0]], period = 0.2 },
    ]
    mesh.shape = 'statue'
    mesh.position = [0, -0.8, 0]
    mesh.height = 1.6
    mesh.directions = 6
    mesh.resolution = 24
    mesh.restitution = 0.4
    mesh.friction = 0.2
    box = [{ min = [0.4, -0.7, -0.8], max = [0.9, 0.1, 0.3], restitution = 0.7, friction = 0.5 }]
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

/// Particles within `half_size` of the origin, with velocities up to 1 along each axis.
fn cloud(seed: u64, count: usize, half_size: DVec3) -> Vec<[f64; 6]> {
    let (mut random, [x, y, z]) = (sample::generator(seed), half_size.to_array());
    (0..count).map(|_| [x, y, z, 1.0, 1.0, 1.0].map(|most| random.random_range(-most..most))).collect()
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
        ["euler", "leapfrog"].map(|name| Ok(start(gpu, variant, everything(name)?)?.compare()?.of(name))),
    )
}

/// Several steps in a pass must give the bits of one step at a time, or looking would change a run.
fn batches(gpu: &Gpu) -> Result<Comparison> {
    let scene = everything("leapfrog")?;
    let (mut at_once, mut singly) =
        (start(gpu, Variant::Tuned, scene.clone())?, start(gpu, Variant::Tuned, scene)?);
    at_once.advance(9)?;
    (0..9).try_for_each(|_| singly.advance(1))?;
    Ok(Comparison::exact(at_once.state()?.into_flattened(), singly.state()?.into_flattened()))
}

fn distance_maps(gpu: &Gpu) -> Result<Comparison> {
    let keys = "mesh = { shape = 'statue', position = [3, 1, -2], height = 2, resolution = 24 }";
    let simulation = start(gpu, Variant::Classic, scene(keys, "", vec![[0.0; 6]], 0)?)?;
    Comparison::worst_of(simulation.compare_maps()?.map(Ok))
}

const CLOTH: &str = "[cloth]\ncorner = [-0.9, 0, -0.5]\nedges = [[1.7, 0.2, 0], [0.1, 0, 1]]\nbend = 0.3";

/// A crumpled sheet with a short last row.
fn cloth(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    let sheet = format!("{CLOTH}\nsound_speed = 3\npins = [[0, 0], [0.5, 1]]");
    start(gpu, variant, scene(WALLS, &sheet, cloud(3, 101, DVec3::ONE), 0)?)?.compare()
}

/// Falling freely at 1 a step, a cloth passes its speed limit of 4.5 in the fifth.
fn blow_up(gpu: &Gpu) -> Result<Comparison> {
    let keys = format!("version = 1\ncount = {COUNT}\ndt = 0.001\ngravity = [0, -1000, 0]\n{WALLS}");
    let file = SceneFile::parse(format!("{keys}\n{CLOTH}\nsound_speed = 0.225").as_bytes())?;
    let mut falling = start(gpu, Variant::Classic, file.scene()?)?;
    falling.advance(9)?;
    let step = falling.failed_at()?.ok_or_else(|| Error::Numerics("the blow-up went unnoticed".into()))?;
    Ok(Comparison::scalar("the step that blew up", step as f64, 5.0, 0.0))
}

const BALLS: &str = "collisions = { sound_speed = 10, restitution = 0.5 }";

/// The cloud has far more cells than there are keys, so the keys wrap round many times.
fn collisions(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    let keys = format!("radius = 0.1\n{BALLS}");
    start(gpu, variant, scene(&keys, WALLS, cloud(4, COUNT, DVec3::new(1.0, 0.3, 1.0)), 0)?)?.compare()
}

/// More balls in one cell than a round takes.
fn crowded_cell(gpu: &Gpu) -> Result<Comparison> {
    let mut state = cloud(5, ROUND_SIZE + 30, DVec3::splat(0.09));
    state.iter_mut().for_each(|row| row[..3].iter_mut().for_each(|x| *x += 0.1));
    let scene = scene(&format!("radius = 0.1\n{BALLS}"), WALLS, state, 0)?;
    start(gpu, Variant::Classic, scene)?.compare()
}

/// Pairs that are two radii apart until they are rounded to f32.
fn grazing_contacts(gpu: &Gpu) -> Result<Comparison> {
    let pair = |row: [f64; 6]| {
        let other = DVec3::from_slice(&row) + 0.2 * DVec3::from_slice(&row[3..]).normalize();
        [row, [other.x, other.y, other.z, 0.0, 0.0, 0.0]]
    };
    let state = cloud(6, COUNT / 2, DVec3::splat(0.3)).into_iter().flat_map(pair).collect();
    start(gpu, Variant::Classic, scene(&format!("radius = 0.1\n{BALLS}"), WALLS, state, 0)?)?.compare()
}

/// Water at about its rest density, in a wide tank and in one so narrow that both walls are within reach.
fn water(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    Comparison::worst_of([(1.0, 0.17), (0.4, 0.125)].map(|(half_depth, radius)| {
        let keys = format!("radius = {radius}\nfluid = {{ sound_speed = 5, viscosity = 0.2 }}");
        let walls = format!("container = {{ min = [-1, -1, -{half_depth}], max = [1, 1, {half_depth}] }}");
        let scene = scene(&keys, &walls, cloud(7, COUNT, DVec3::new(1.0, 1.0, half_depth)), 0)?;
        Ok(start(gpu, variant, scene)?.compare()?.of(format_args!("a tank {} deep", 2.0 * half_depth)))
    }))
}
