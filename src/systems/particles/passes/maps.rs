//! Renders a mesh's distance maps, once, before the first step.

use glam::{DVec3, DVec4};

use super::super::maps::{EDGE_ON, Frame, Views};
use super::super::mesh;
use super::super::scene::MeshObstacle;
use super::{Vectors, download, shader, vec3, vec4};
use crate::error::Result;
use crate::stream::{Blend, Gpu, Pass, Shape};

/// The maps are tiled in one texture, this many to a row.
const IN_ROW: usize = 4;

pub(super) struct Maps {
    pub(super) planes: Vectors,
    pub(super) frames: Frames,
}

impl Maps {
    pub(super) fn draw(gpu: &Gpu, MeshObstacle { mesh, views }: &MeshObstacle) -> Result<Self> {
        let (triangles, maps, side) = (mesh.triangles.len(), views.frames.len(), views.resolution);
        let corners: Vec<_> =
            mesh.triangles.as_flattened().iter().map(|&v| vec4(v - views.centre, 0.0)).collect();
        let normals: Vec<_> =
            mesh.triangles.iter().map(|t| vec4(mesh::normal(t).unwrap_or_default(), 0.0)).collect();
        let corners = gpu.upload("mesh corners", Shape::line(corners.len()), &corners)?;
        let normals = gpu.upload("mesh normals", Shape::line(triangles), &normals)?;
        let frames = Frames::of(views);
        let draw = |depths: Option<&Vectors>, blend, target: &mut Vectors| {
            let source = shader("map.frag").vertex(shader("map.vert")).define("MAPS", maps);
            let kernel = gpu.kernel(source.define("PLANES", u8::from(depths.is_some())))?;
            let mut pass = kernel.pass();
            frames.set(&mut pass, views);
            if let Some(depths) = depths {
                pass.read("depths", depths);
            }
            pass.read("corners", &corners).read("normals", &normals);
            pass.set("triangles", triangles as i32).set("edge_on", EDGE_ON as f32);
            pass.triangles(maps * triangles).blend(blend).cost(1000).write(target)
        };
        let shape = Shape::plane(IN_ROW * side, maps.div_ceil(IN_ROW) * side);
        let (mut depths, mut planes) = (gpu.zeros("map depths", shape)?, gpu.zeros("distance maps", shape)?);
        depths.fill([f32::MAX; 4])?;
        draw(None, Blend::Min, &mut depths)?;
        draw(Some(&depths), Blend::Replace, &mut planes)?;
        Ok(Self { planes, frames })
    }

    /// The maps one after another, as [`Views::draw`] gives them.
    pub(super) fn download(&self, views: &Views) -> Result<Vec<DVec4>> {
        let tiled = download(&self.planes)?;
        Ok(places_in_tiles(views).map(|texel| tiled[texel]).collect())
    }

    pub(super) fn upload(&mut self, views: &Views, planes: &[DVec4]) -> Result<()> {
        let mut tiled = vec![[0.0; 4]; self.planes.shape().len()];
        places_in_tiles(views).zip(planes).for_each(|(texel, plane)| tiled[texel] = plane.as_vec4().into());
        self.planes.upload(&tiled)
    }
}

/// Where in the texture each texel of one map after another lies.
fn places_in_tiles(views: &Views) -> impl Iterator<Item = usize> {
    let side = views.resolution;
    (0..views.frames.len() * side).flat_map(move |row| {
        let (map, y) = (row / side, row % side);
        let first = ((map / IN_ROW * side + y) * IN_ROW + map % IN_ROW) * side;
        first..first + side
    })
}

/// The uniform arrays of `views.glsl`.
pub(super) struct Frames {
    rights: Vec<[f32; 3]>,
    ups: Vec<[f32; 3]>,
    eyes: Vec<[f32; 3]>,
}

impl Frames {
    fn of(views: &Views) -> Self {
        let axes = |axis: fn(&Frame) -> DVec3| views.frames.iter().map(axis).map(vec3).collect();
        Self { rights: axes(|f| f.right), ups: axes(|f| f.up), eyes: axes(|f| f.to_eye) }
    }

    pub(super) fn set<'a>(&'a self, pass: &mut Pass<'a>, views: &Views) {
        pass.set("map_rights", &self.rights[..])
            .set("map_ups", &self.ups[..])
            .set("map_eyes", &self.eyes[..])
            .set("map_radius", views.radius as f32)
            .set("map_side", views.resolution as i32);
    }
}
