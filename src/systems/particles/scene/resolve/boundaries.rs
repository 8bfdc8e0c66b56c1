//! The tables of what the particles bounce off.

use toml::Spanned;

use super::{cuboid, each};
use crate::error::Result;
use crate::systems::particles::maps::Views;
use crate::systems::particles::mesh::Mesh;
use crate::systems::particles::scene::values::{Fraction, NotNegative};
use crate::systems::particles::scene::{
    Boundaries, Material, MeshObstacle, Plane, SceneFile, Sphere, tables,
};

pub(super) fn boundaries(file: &SceneFile) -> Result<Boundaries> {
    let document = &file.document;
    let walls = |table: &Spanned<tables::Cuboid>| {
        let walls = table.get_ref();
        Ok((cuboid(file, table, walls.min, walls.max)?, material(walls.restitution, walls.friction)))
    };
    Ok(Boundaries {
        obstacle: document.mesh.as_ref().map(|table| obstacle(file, table)).transpose()?,
        boxes: each(file, &document.cuboid, walls)?,
        spheres: each(file, &document.sphere, |table| {
            let &tables::Sphere { centre, radius, hollow, restitution, friction } = table.get_ref();
            let side = if hollow { -1.0 } else { 1.0 };
            Ok((Sphere { centre: centre.0, radius: radius.0, side }, material(restitution, friction)))
        })?,
        planes: each(file, &document.plane, |table| {
            let &tables::Plane { point, normal, restitution, friction } = table.get_ref();
            let Some(normal) = normal.0.try_normalize() else {
                return file.fault(table, "the normal has no length; point it to where the particles are");
            };
            Ok((Plane { normal, offset: normal.dot(point.0) }, material(restitution, friction)))
        })?,
        container: document.container.as_ref().map(walls).transpose()?,
    })
}

fn obstacle(file: &SceneFile, table: &Spanned<tables::Mesh>) -> Result<(MeshObstacle, Material)> {
    let keys = table.get_ref();
    let diagonals = match &keys.directions {
        None => true,
        Some(count) if [6.0, 14.0].contains(&count.get_ref().0) => count.get_ref().0 == 14.0,
        Some(line) => return file.fault(line, "give 6 (along the axes) or 14 (and along the diagonals)"),
    };
    let mesh = match (&keys.file, keys.shape, &file.document.arrays.triangles) {
        (None, None, Some(triangles)) => Mesh::new(triangles),
        (_, _, Some(_)) => return file.fault(table, "its triangles are given; remove `file` and `shape`"),
        (Some(path), None, None) => Mesh::read(&file.beside(path)),
        (None, Some(tables::Shape::Statue), None) => Ok(Mesh::statue()),
        _ => return file.fault(table, "give either `file = \"NAME.obj\"` or `shape = \"statue\"`"),
    };
    let mesh = mesh
        .and_then(|mesh| mesh.placed(keys.position.map(|at| at.0), keys.height.map(|height| height.0)))
        .or_else(|error| file.fault(table, error))?;
    let views = Views::of(&mesh, diagonals, keys.resolution.map_or(256, |texels| texels.0));
    Ok((MeshObstacle { mesh, views }, material(keys.restitution, keys.friction)))
}

fn material(restitution: Fraction, friction: NotNegative) -> Material {
    Material { restitution: restitution.0, friction: friction.0 }
}
