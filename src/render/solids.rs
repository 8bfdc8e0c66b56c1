//! Floors, balls, boxes and meshes as the triangles that solid.vert reads.

use std::f32::consts::PI;

use glam::{DVec3, Vec3};

use super::viewpoint::Bounds;
use crate::render::picture::Solid;

/// Red, green, blue, and the strength of the check on it.
type Tint = [f32; 4];

const FLOOR: Tint = [0.19, 0.22, 0.29, 0.035];
const STONE: Tint = [0.80, 0.76, 0.68, 0.0];
const WIRE: Tint = [0.55, 0.62, 0.74, 0.0];

/// Three texels for each vertex: its place, its normal and its tint.
#[derive(Default)]
pub(super) struct Triangles(pub(super) Vec<[f32; 4]>);

impl Triangles {
    /// A floor reaches, and an edge is as thick, as suits a picture of `framed`.
    pub(super) fn of(solids: &[Solid], framed: Bounds) -> Self {
        let mut triangles = Self::default();
        for solid in solids {
            match solid {
                Solid::Floor(height) => triangles.floor(*height, framed),
                Solid::Ball { centre, radius } => triangles.ball(Vec3::from(*centre), *radius),
                Solid::Block(corners) => triangles.block(Bounds::of_corners(*corners), STONE),
                Solid::Outline(corners) => {
                    triangles.outline(Bounds::of_corners(*corners), framed.radius() / 400.0)
                }
                Solid::Triangles(list) => {
                    list.iter().for_each(|each| triangles.flat(each.map(Vec3::from), STONE))
                }
            }
        }
        triangles
    }

    pub(super) fn len(&self) -> usize {
        self.0.len() / 9
    }

    fn vertex(&mut self, place: Vec3, normal: Vec3, tint: Tint) {
        self.0.extend([place.extend(1.0).into(), normal.extend(0.0).into(), tint]);
    }

    fn flat(&mut self, [a, b, c]: [Vec3; 3], tint: Tint) {
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
        [a, b, c].into_iter().for_each(|corner| self.vertex(corner, normal, tint));
    }

    /// The corners are in rows: `a` is opposite `d`.
    fn quad(&mut self, corners: [DVec3; 4], tint: Tint) {
        let [a, b, c, d] = corners.map(|corner| corner.as_vec3());
        self.flat([a, b, d], tint);
        self.flat([a, d, c], tint);
    }

    fn floor(&mut self, height: f32, framed: Bounds) {
        // A little low, so that cloth that lies on it stays in sight.
        let middle = framed.centre().with_y(f64::from(height) - framed.radius() / 500.0);
        let corner = |(x, z)| middle + DVec3::new(x, 0.0, z) * 4.0 * framed.radius();
        self.quad([(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(corner), FLOOR);
    }

    fn ball(&mut self, centre: Vec3, radius: f32) {
        const BANDS: usize = 24;
        for (band, sector) in (0..BANDS).flat_map(|band| (0..2 * BANDS).map(move |sector| (band, sector))) {
            for (down, around) in [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)] {
                let [polar, azimuth] =
                    [band + down, sector + around].map(|step| step as f32 * PI / BANDS as f32);
                let normal = Vec3::new(polar.sin() * azimuth.cos(), polar.cos(), polar.sin() * azimuth.sin());
                self.vertex(centre + radius * normal, normal, STONE);
            }
        }
    }

    fn block(&mut self, block: Bounds, tint: Tint) {
        const FACES: [[usize; 4]; 6] =
            [[0, 2, 4, 6], [1, 3, 5, 7], [0, 1, 4, 5], [2, 3, 6, 7], [0, 1, 2, 3], [4, 5, 6, 7]];
        let corners = block.corners();
        FACES.into_iter().for_each(|face| self.quad(face.map(|corner| corners[corner]), tint));
    }

    fn outline(&mut self, block: Bounds, half_thickness: f64) {
        let corners = block.corners();
        for from in 0..8 {
            for to in [from | 1, from | 2, from | 4].into_iter().filter(|&to| to != from) {
                let (least, greatest) = (corners[from] - half_thickness, corners[to] + half_thickness);
                self.block(Bounds { least, greatest }, WIRE);
            }
        }
    }
}
