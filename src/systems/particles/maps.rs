//! Distance maps (Kolb, Latta and Rezk-Salama, 2004): a mesh as it is seen from several directions.
//!
//! A texel holds the plane of the nearest triangle there, which gives both the distance and the normal.
//! A point is inside the mesh if it lies behind the surface in every map. So a hollow that no direction
//! can see into counts as solid.

use glam::{DVec2, DVec3, DVec4};

use super::mesh::{self, Mesh};

/// A triangle seen at a smaller cosine than this is left out: it covers next to nothing, and its depth
/// is ill-defined.
pub(super) const EDGE_ON: f64 = 1.0 / 64.0;
/// A particle in front of a surface ignores maps that see it at a smaller cosine than this. The plane
/// of such a texel passes close to points that are far from the mesh.
pub(super) const GLANCING: f64 = 0.3;

/// Parallel projections of the ball that holds a mesh, each onto a square of texels.
#[derive(Debug, Clone)]
pub(super) struct Views {
    pub(super) centre: DVec3,
    pub(super) radius: f64,
    pub(super) resolution: usize,
    pub(super) frames: Vec<Frame>,
}

/// A map's axes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Frame {
    pub(super) right: DVec3,
    pub(super) up: DVec3,
    pub(super) to_eye: DVec3,
}

impl Views {
    /// Both ways along the three axes, and perhaps along the four diagonals.
    pub(super) fn of(mesh: &Mesh, diagonals: bool, resolution: usize) -> Self {
        let centre = mesh.bounds().centre();
        let farthest = mesh.triangles.as_flattened().iter().map(|v| v.distance(centre)).fold(0.0, f64::max);
        let mut lines = DVec3::AXES.to_vec();
        if diagonals {
            lines.extend(
                [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(x, z)| DVec3::new(x, 1.0, z)),
            );
        }
        let frame = |direction: DVec3| {
            let to_eye = direction.normalize();
            let (right, up) = to_eye.any_orthonormal_pair();
            Frame { right, up, to_eye }
        };
        let frames = lines.into_iter().flat_map(|line| [frame(line), frame(-line)]).collect();
        // The rim keeps every triangle clear of its map's edge.
        Self { centre, radius: 1.05 * farthest, resolution, frames }
    }

    /// Where a point, given from the centre, falls in a map, in texels.
    pub(super) fn project(&self, frame: &Frame, point: DVec3) -> DVec2 {
        let across = DVec2::new(frame.right.dot(point), frame.up.dot(point)) / self.radius;
        (0.5 + 0.5 * across) * self.resolution as f64
    }

    /// How deep behind the centre `plane` lies, on the line of sight through the middle of a texel.
    pub(super) fn depth(&self, texel: usize, plane: DVec4) -> f64 {
        if plane == DVec4::ZERO {
            return f64::INFINITY;
        }
        let side = self.resolution;
        let frame = &self.frames[texel / side / side];
        let [x, y] = [texel % side, texel / side % side].map(|i| (2.0 * i as f64 + 1.0) / side as f64 - 1.0);
        let (point, normal) = (self.radius * (x * frame.right + y * frame.up), plane.truncate());
        (normal.dot(point) - plane.w) / normal.dot(frame.to_eye)
    }

    /// Draws the maps on the CPU: for each map, row and column, a normal that faces the eye and its
    /// plane's distance from the centre, or zeros where nothing is seen.
    ///
    /// Every triangle is grown by `slack` texels, or shrunk if that is negative. A driver's maps, whose
    /// corners snap to a grid, lie between the two.
    pub(super) fn draw(&self, mesh: &Mesh, slack: f64) -> Vec<DVec4> {
        let side = self.resolution;
        let mut planes = vec![DVec4::ZERO; self.frames.len() * side * side];
        for triangle in &mesh.triangles {
            let Some(normal) = mesh::normal(triangle) else { continue };
            for (map, frame) in self.frames.iter().enumerate() {
                let cosine = normal.dot(frame.to_eye);
                if cosine.abs() < EDGE_ON * (1.0 - slack) {
                    continue;
                }
                let facing = normal * cosine.signum();
                let plane = facing.extend(facing.dot(triangle[0] - self.centre));
                for (column, row) in
                    covered(triangle.map(|v| self.project(frame, v - self.centre)), slack, side)
                {
                    let texel = (map * side + row) * side + column;
                    if self.depth(texel, plane) < self.depth(texel, planes[texel]) {
                        planes[texel] = plane;
                    }
                }
            }
        }
        planes
    }
}

/// The texels whose middles a flat triangle covers, once grown by `slack`.
fn covered([a, b, c]: [DVec2; 3], slack: f64, side: usize) -> impl Iterator<Item = (usize, usize)> {
    // The tiny extra slack leaves no crack along an edge that two triangles share.
    let (winding, slack) = ((b - a).perp_dot(c - a).signum(), slack + 1e-9);
    let inside = move |point: DVec2| {
        [(a, b), (b, c), (c, a)]
            .iter()
            .all(|&(p, q)| winding * (q - p).perp_dot(point - p) >= -slack * p.distance(q))
    };
    let low = (a.min(b).min(c) - 0.5 - slack).ceil().as_usizevec2();
    let high = (a.max(b).max(c) - 0.5 + slack).floor().as_usizevec2().min(glam::USizeVec2::splat(side - 1));
    (low.y..=high.y)
        .flat_map(move |row| (low.x..=high.x).map(move |column| (column, row)))
        .filter(move |&(column, row)| inside(DVec2::new(column as f64, row as f64) + 0.5))
}
