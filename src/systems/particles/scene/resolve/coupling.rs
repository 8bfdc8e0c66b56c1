//! The tables of how the particles act on one another, which also fix their size.

use glam::DVec3;
use toml::Spanned;

use super::keep_within;
use crate::error::Result;
use crate::systems::particles::scene::values::Vector;
use crate::systems::particles::scene::{
    Cloth, Collisions, Coupling, Cuboid, Fluid, LARGEST, SceneFile, tables,
};

const MAX_PINS: usize = 4096;
/// The radius of uncoupled particles, if the scene gives none.
const DEFAULT_RADIUS: f64 = 0.01;

/// A scene has at most one coupling, and one kind of place where its particles start.
pub(super) fn check_combination(file: &SceneFile) -> Result<()> {
    let document = &file.document;
    let one_coupling = "a scene has one of [cloth], [collisions] and [fluid]; remove the others";
    match (&document.cloth, &document.collisions, &document.fluid) {
        (Some(_), Some(second), _) => return file.fault(second, one_coupling),
        (Some(_), _, Some(second)) | (_, Some(_), Some(second)) => return file.fault(second, one_coupling),
        _ => {}
    }
    let coupled = document.cloth.is_some() || document.collisions.is_some() || document.fluid.is_some();
    match (document.emitter.first(), document.block.first()) {
        (Some(emitter), _) if coupled => {
            file.fault(emitter, "emitters would launch coupled particles into one another; use [[block]]")
        }
        (Some(_), Some(block)) => file.fault(block, "a scene has emitters or blocks; remove one kind"),
        (_, Some(block)) if document.cloth.is_some() => {
            file.fault(block, "the cloth places all the particles; remove this block")
        }
        _ => Ok(()),
    }
}

/// The coupling, and the particles' radius. `spacing` is that of the blocks' lattices.
pub(super) fn coupling(
    file: &SceneFile,
    count: usize,
    spacing: Option<f64>,
    container: Option<Cuboid>,
) -> Result<(Coupling, f64)> {
    let document = &file.document;
    let given = document.radius.as_ref().map(|radius| radius.get_ref().0);
    let no_radius =
        "with no [[block]] to derive it from, the particles' size is unknown; add `radius` at the top";
    if let Some(table) = &document.cloth {
        let cloth = cloth(file, table, count, container)?;
        let radius = given.unwrap_or(0.5 * cloth.shortest);
        return Ok((Coupling::Cloth(cloth), radius));
    }
    if let Some(table) = &document.collisions {
        let Some(radius) = given.or(spacing.map(|spacing| 0.4 * spacing)) else {
            return file.fault(table, no_radius);
        };
        return Ok((Coupling::Collisions(Collisions::new(table.get_ref(), radius)), radius));
    }
    let Some(table) = &document.fluid else {
        return Ok((Coupling::None, given.unwrap_or(DEFAULT_RADIUS)));
    };
    let radius = match (&document.radius, spacing) {
        (Some(line), Some(_)) => {
            return file.fault(line, "a fluid's radius follows from its blocks and count; remove this line");
        }
        (Some(radius), None) => radius.get_ref().0,
        (None, Some(spacing)) => 0.5 * spacing,
        (None, None) => return file.fault(table, no_radius),
    };
    let Some(tank) = container else {
        return file.fault(table, "a fluid needs walls; add a [container] with `min` and `max`");
    };
    let fluid = Fluid::new(table.get_ref(), radius, tank);
    if tank.size().min_element() < fluid.reach {
        let cause = format!("the container is narrower than a particle's reach, {:.3e}", fluid.reach);
        return file.fault(table, cause + "; use more particles, or widen it");
    }
    Ok((Coupling::Fluid(fluid), radius))
}

fn cloth(
    file: &SceneFile,
    table: &Spanned<tables::Cloth>,
    count: usize,
    walls: Option<Cuboid>,
) -> Result<Cloth> {
    let tables::Cloth { corner: Vector(corner), edges, pins, .. } = table.get_ref();
    let (across, down) = (edges.0.0, edges.1.0);
    let (shorter, longer) = (across.length().min(down.length()), across.length().max(down.length()));
    if shorter < 1.0 / LARGEST || across.cross(down).length() < 1e-3 * shorter * longer {
        return file.fault(table, "the two `edges` span no area; point them in different directions");
    }
    if pins.len() > MAX_PINS {
        return file.fault(table, format!("there are {} pins; the limit is {MAX_PINS}", pins.len()));
    }
    keep_within(file, table, walls, [DVec3::ZERO, across, down, across + down].map(|edge| corner + edge))?;
    Ok(Cloth::new(table.get_ref(), count))
}
