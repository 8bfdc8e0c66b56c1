//! Floats are densest near zero. So a scene that lies far from there, as one in map coordinates does, is
//! computed about an origin of its own, and only its results are moved back.

use glam::DVec3;

use super::super::quantile;
use super::start::Start;
use super::{Coupling, Cuboid, Scene, tables};

/// The origin moves along an axis if the particles are this many times their extent away: three bits' worth.
const FAR: f64 = 8.0;

impl Scene {
    /// Moves the origin to the particles, if they are far from it. `blocks` are the file's.
    pub(super) fn about_a_near_origin(mut self, blocks: &[tables::Block]) -> Self {
        // The file comes first, so that a run from a saved state finds the origin that it was saved with.
        if let Some((region, speed)) = self.own_start(blocks) {
            self.move_origin_to(region.centre(), region.size().max_element(), speed);
        }
        let Start::State(rows) = &self.start else { return self };
        let fits_a_float = |x: &f64| f64::from(*x as f32) == *x;
        if self.first_step > 0 && rows.iter().all(|row| row[..3].iter().all(fits_a_float)) {
            return self;
        }
        // Quartiles, since a few strays must not count.
        let places =
            |share| DVec3::from([0, 1, 2].map(|axis| quantile(rows.iter().map(|row| row[axis]), share)));
        let speed = quantile(rows.iter().map(|row| DVec3::from_slice(&row[3..]).length()), 0.75);
        let (centre, size) = (places(0.5), 2.0 * (places(0.75) - places(0.25)).max_element());
        self.move_origin_to(centre, size, speed);
        self
    }

    /// Where the file starts the particles or at least holds them, and how fast.
    fn own_start(&self, blocks: &[tables::Block]) -> Option<(Cuboid, f64)> {
        let mut places: Vec<_> = blocks.iter().flat_map(|block| [block.min.0, block.max.0]).collect();
        places.extend(self.emitters.iter().flat_map(|e| [e.position - e.radius, e.position + e.radius]));
        if let Coupling::Cloth(cloth) = &self.coupling {
            places.extend([0, cloth.columns - 1, self.count - 1].map(|index| cloth.rest_position(index)));
        }
        if places.is_empty() {
            return self.boundaries.container.map(|(walls, _)| (walls, 0.0));
        }
        let jets = self.emitters.iter().map(|emitter| emitter.velocity.length() + emitter.spread);
        let speeds = blocks.iter().map(|block| block.velocity.0.length() + block.spread.0).chain(jets);
        Some((Cuboid::around(places), speeds.fold(0.0, f64::max)))
    }

    /// For particles that lie within `size` of one another about `centre`.
    fn move_origin_to(&mut self, centre: DVec3, size: f64, speed: f64) {
        let room = self.boundaries.container.map_or(f64::INFINITY, |(walls, _)| walls.size().max_element());
        let extent = size.max(speed * self.duration).min(room).max(2.0 * self.radius);
        let mut far = centre.abs().cmpgt(DVec3::splat(FAR * extent));
        // Particles that are dropped from a height need their digits at the floor.
        let floors =
            self.boundaries.planes_and_walls().filter(|(plane, _)| plane.normal.dot(self.gravity) < 0.0);
        for (floor, _) in floors {
            let landing = centre - (floor.normal.dot(centre) - floor.offset) * floor.normal;
            far &= landing.abs().cmpgt(0.5 * centre.abs());
        }
        // A number of few bits is subtracted exactly.
        let unit = (extent.log2().floor() - 4.0).exp2();
        if far.any() {
            self.move_origin(DVec3::select(far, (centre / unit).round() * unit, DVec3::ZERO));
        }
    }

    fn move_origin(&mut self, by: DVec3) {
        self.origin += by;
        let shift = |point: &mut DVec3| *point -= by;
        let shift_box = |cuboid: &mut Cuboid| [&mut cuboid.min, &mut cuboid.max].into_iter().for_each(shift);
        match &mut self.start {
            Start::Emitters | Start::Cloth => {}
            Start::Blocks(blocks) => {
                blocks.iter_mut().flat_map(|b| [&mut b.min.0, &mut b.max.0]).for_each(shift)
            }
            Start::State(rows) => {
                rows.iter_mut().for_each(|row| (DVec3::from_slice(row) - by).write_to_slice(row));
            }
        }
        match &mut self.coupling {
            Coupling::None | Coupling::Collisions(_) => {}
            Coupling::Cloth(cloth) => shift(&mut cloth.corner),
            Coupling::Fluid(fluid) => shift_box(&mut fluid.tank),
        }
        self.emitters.iter_mut().for_each(|emitter| shift(&mut emitter.position));
        self.forces.iter_mut().for_each(|force| shift(&mut force.position));
        self.field.iter_mut().for_each(|field| shift_box(&mut field.bounds));
        self.framing.bounds.iter_mut().for_each(shift_box);
        let solid = &mut self.boundaries;
        solid.boxes.iter_mut().chain(&mut solid.container).for_each(|(cuboid, _)| shift_box(cuboid));
        solid.spheres.iter_mut().for_each(|(sphere, _)| shift(&mut sphere.centre));
        solid.planes.iter_mut().for_each(|(plane, _)| plane.offset -= plane.normal.dot(by));
        if let Some((obstacle, _)) = &mut solid.obstacle {
            obstacle.mesh.triangles.as_flattened_mut().iter_mut().for_each(shift);
            shift(&mut obstacle.views.centre);
        }
    }
}
