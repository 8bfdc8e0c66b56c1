//! From a scene's tables to a [`Scene`]: the rules that tie one key to another, and the defaults.

mod boundaries;
mod coupling;

use glam::DVec3;
use toml::Spanned;

use self::boundaries::boundaries;
use self::coupling::{check_combination, coupling};
use super::start::{self, Start};
use super::tables::{self, Integrator};
use super::values::Vector;
use super::{
    Coupling, Cuboid, Emitter, FARTHEST, Framing, LARGEST, MAX_COUNT, MAX_STEPS, PointForce, Scene,
    SceneFile, stability,
};
use crate::error::{Result, refuse};
use crate::systems::particles::field::ForceField;

/// The most tables of each repeated kind. All of them must fit a kernel's uniforms.
const MAX_TABLES: usize = 8;
/// The step of uncoupled particles, if the scene gives none.
const DEFAULT_DT: f64 = 0.004;

pub(super) fn scene(file: &SceneFile, state: Option<(Vec<[f64; 6]>, usize)>) -> Result<Scene> {
    let document = &file.document;
    let first_step = state.as_ref().map_or(0, |(_, step)| *step);
    if first_step > MAX_STEPS {
        refuse!("a run cannot start at step {first_step}; the last is {MAX_STEPS}");
    }
    check_combination(file)?;
    let boundaries = boundaries(file)?;
    let container = boundaries.container.map(|(walls, _)| walls);
    let blocks = each(file, &document.block, |block| {
        let bounds = cuboid(file, block, block.get_ref().min, block.get_ref().max)?;
        keep_within(file, block, container, [bounds.min, bounds.max])?;
        Ok(block.get_ref().clone())
    })?;
    let (count, start) = start(file, state.map(|(rows, _)| rows), &blocks, container)?;
    let spacing = (!blocks.is_empty()).then(|| start::spacing(&blocks, count));
    let (coupling, radius) = coupling(file, count, spacing, container)?;
    if let Some(table) = &document.container
        && container.is_some_and(|walls| walls.size().min_element() < 2.0 * radius)
    {
        return file
            .fault(table, format!("particles of radius {radius:.3e} do not fit; widen it, or shrink them"));
    }
    let forces = each(file, &document.force, |force| point_force(file, force))?;
    let integrator = document.integrator.as_ref().map_or(Integrator::Leapfrog, |given| *given.get_ref());
    let dt = time_step(file, integrator, &coupling, &forces)?;
    let scene = Scene {
        count,
        origin: DVec3::ZERO,
        start,
        first_step,
        duration: document.duration.map_or(1.0, |given| given.0),
        dt,
        integrator,
        radius,
        seed: document.seed.0 as u32,
        gravity: document.gravity.0,
        drag: document.drag.0,
        emitters: emitters(file, count, dt, container)?,
        forces,
        field: document.field.as_ref().map(|table| field(file, table)).transpose()?,
        boundaries,
        coupling,
        framing: document.picture.as_ref().map_or(Ok(Framing::default()), |table| framing(file, table))?,
    };
    Ok(scene.about_a_near_origin(&blocks))
}

fn start(
    file: &SceneFile,
    state: Option<Vec<[f64; 6]>>,
    blocks: &[tables::Block],
    container: Option<Cuboid>,
) -> Result<(usize, Start)> {
    let document = &file.document;
    if let Some(rows) = state {
        check_state(&rows, container)?;
        return Ok((rows.len(), Start::State(rows)));
    }
    let start = if !blocks.is_empty() {
        Start::Blocks(blocks.to_vec())
    } else if document.cloth.is_some() {
        Start::Cloth
    } else if !document.emitter.is_empty() {
        Start::Emitters
    } else {
        refuse!(
            "nothing places the particles; add an [[emitter]], a [[block]] or a [cloth], or give a state \
             to `SceneFile::scene_from`"
        );
    };
    match &document.count {
        Some(count) => Ok((count.get_ref().0, start)),
        None => refuse!("the number of particles is missing; add a line such as `count = 4096` at the top"),
    }
}

fn check_state(rows: &[[f64; 6]], container: Option<Cuboid>) -> Result<()> {
    if !(1..=MAX_COUNT).contains(&rows.len()) {
        refuse!("the state has {} particles; give from 1 to {MAX_COUNT}", rows.len());
    }
    for (number, row) in (1..).zip(rows) {
        if let Some(value) = row.iter().find(|value| !(-FARTHEST..=FARTHEST).contains(*value)) {
            refuse!("row {number} of the state holds {value:e}; every value must lie within ±{FARTHEST:e}");
        }
        let position = DVec3::from_slice(row);
        if container.is_some_and(|walls| !walls.contains(position)) {
            refuse!("row {number} of the state, at {position}, is outside the [container]; move one of them");
        }
    }
    Ok(())
}

fn time_step(
    file: &SceneFile,
    integrator: Integrator,
    coupling: &Coupling,
    forces: &[PointForce],
) -> Result<f64> {
    let document = &file.document;
    let limits: Vec<_> = stability::limits(integrator, coupling, forces, document.drag.0).collect();
    let tightest = limits.iter().min_by(|a, b| a.longest.total_cmp(&b.longest));
    match (tightest, &document.integrator, &document.dt) {
        (Some(limit), Some(line), _) if limit.longest == 0.0 => {
            file.fault(line, format!("with no damping this is unstable at any step; {}", limit.remedy))
        }
        (Some(limit), _, Some(line)) if line.get_ref().0 > limit.longest => {
            let (longest, remedy) = (stability::round_down(limit.longest), limit.remedy);
            let choices =
                format!("use dt = {longest:?} or less, remove the line to have it chosen, or {remedy}");
            file.fault(line, format!("this step is unstable; {choices}"))
        }
        (_, _, Some(line)) => Ok(line.get_ref().0),
        (_, _, None) => {
            let longest = if matches!(coupling, Coupling::None) { DEFAULT_DT } else { LARGEST };
            Ok(stability::round_down(limits.iter().map(|limit| limit.advised).fold(longest, f64::min)))
        }
    }
}

fn emitters(file: &SceneFile, count: usize, dt: f64, container: Option<Cuboid>) -> Result<Vec<Emitter>> {
    let tables = &file.document.emitter;
    let shares = tables.iter().map(|table| table.get_ref().share.map_or(1.0, |share| share.0));
    let mut ends = start::share_out(shares, count);
    each(file, tables, |table| {
        let emitter = table.get_ref();
        keep_within(file, table, container, [emitter.position.0])?;
        let lifetime = (emitter.lifetime.0 / dt).round();
        if !(1.0..=MAX_STEPS as f64).contains(&lifetime) {
            return file.fault(table, format!("the lifetime must be from 1 to {MAX_STEPS} steps of {dt:?}"));
        }
        Ok(Emitter {
            position: emitter.position.0,
            radius: emitter.radius.0,
            velocity: emitter.velocity.0,
            spread: emitter.spread.0,
            lifetime: lifetime as usize,
            end: ends.next().unwrap_or(count),
        })
    })
}

fn point_force(file: &SceneFile, table: &Spanned<tables::Force>) -> Result<PointForce> {
    let force = table.get_ref();
    let (orbit, period) = match (force.orbit, force.period) {
        (Some(axes), Some(period)) => ([axes.0.0, axes.1.0], period.0),
        (None, None) => ([DVec3::ZERO; 2], 1.0),
        _ => return file.fault(table, "`orbit` and `period` go together; give both or neither"),
    };
    let (position, velocity) = (force.position.0, force.velocity.0);
    Ok(PointForce {
        position,
        velocity,
        orbit,
        period,
        strength: force.strength.0,
        softening: force.softening.0,
    })
}

fn field(file: &SceneFile, table: &Spanned<tables::ForceField>) -> Result<ForceField> {
    let field = table.get_ref();
    let bounds = cuboid(file, table, field.min, field.max)?;
    let strength = field.strength.map_or(1.0, |strength| strength.0);
    let made = match &file.document.arrays.vectors {
        Some(([x, y, z], vectors)) => ForceField::new([*z, *y, *x], vectors.as_flattened(), bounds, strength),
        None => ForceField::read(&file.beside(&field.file), bounds, strength),
    };
    made.or_else(|error| file.fault(table, error))
}

fn framing(file: &SceneFile, table: &Spanned<tables::Picture>) -> Result<Framing> {
    let picture = table.get_ref();
    let bounds = match (picture.min, picture.max) {
        (Some(min), Some(max)) => Some(cuboid(file, table, min, max)?),
        (None, None) => None,
        _ => return file.fault(table, "`min` and `max` go together; give both or neither"),
    };
    let speeds = picture.speeds.map(|speeds| [speeds.0.0, speeds.1.0]);
    if speeds.is_some_and(|[slow, fast]| slow >= fast) {
        return file.fault(table, "the `speeds` must rise; give the slower first");
    }
    Ok(Framing { bounds, speeds })
}

fn cuboid<T>(file: &SceneFile, table: &Spanned<T>, min: Vector, max: Vector) -> Result<Cuboid> {
    if (max.0 - min.0).min_element() < 1.0 / LARGEST {
        return file.fault(table, "this has no volume; make `max` exceed `min` in x, y and z");
    }
    Ok(Cuboid { min: min.0, max: max.0 })
}

fn keep_within<T>(
    file: &SceneFile,
    table: &Spanned<T>,
    container: Option<Cuboid>,
    points: impl IntoIterator<Item = DVec3>,
) -> Result<()> {
    match points.into_iter().find(|&point| container.is_some_and(|walls| !walls.contains(point))) {
        Some(point) => file.fault(table, format!("{point} is outside the [container]; move one of them")),
        None => Ok(()),
    }
}

/// Converts the tables of one repeated kind.
fn each<T, U>(
    file: &SceneFile,
    tables: &[Spanned<T>],
    convert: impl FnMut(&Spanned<T>) -> Result<U>,
) -> Result<Vec<U>> {
    match tables.get(MAX_TABLES) {
        Some(extra) => file.fault(extra, format!("a scene has at most {MAX_TABLES} of these; remove some")),
        None => tables.iter().map(convert).collect(),
    }
}
