//! Collisions between balls. Classic and tuned share these passes, and differ in how they sort and unsort.

use super::super::scene::{Collisions, Scene};
use super::{Neighbours, State, Vectors};
use crate::error::Result;
use crate::stream::{Gpu, Kernel, Region, Shape, Variant};

pub(super) struct Collider {
    balls: Collisions,
    neighbours: Neighbours,
    collide: Kernel,
    count: Kernel,
    motions: Vectors,
    sums: Vectors,
}

impl Collider {
    pub(super) fn new(gpu: &Gpu, variant: Variant, scene: &Scene, balls: &Collisions) -> Result<Self> {
        // A cube holds about one ball, so slices would gain little.
        let neighbours = Neighbours::new(gpu, variant, scene, balls.diameter, 1)?;
        Ok(Self {
            balls: balls.clone(),
            collide: neighbours.kernel("collide.frag")?,
            count: neighbours.kernel("contacts.frag")?,
            motions: gpu.zeros("sorted velocities", Shape::line(scene.count))?,
            sums: gpu.zeros("sorted sums", Shape::line(scene.count))?,
            neighbours,
        })
    }

    pub(super) fn forces(&mut self, state: &State, ahead: f64, forces: &mut Vectors) -> Result<()> {
        self.neighbours.sort(state, ahead, &mut self.motions)?;
        self.neighbours.clear(&mut self.sums)?;
        self.neighbours
            .sum(&self.collide, self.balls.diameter)
            .read("motions", &self.motions)
            .set("stiffness", self.balls.stiffness as f32)
            .set("damping", self.balls.damping as f32)
            .write(&mut self.sums)?;
        self.neighbours.unsort(&self.sums, forces)
    }

    /// Leaves each ball's number of contacts in the first channel of `counts`.
    pub(super) fn count_contacts(&mut self, state: &State, counts: &mut Vectors) -> Result<()> {
        self.count_sorted(state, Region::all())?;
        self.neighbours.unsort(&self.sums, counts)
    }

    /// Counts for some `slots` of the sorted order.
    fn count_sorted(&mut self, state: &State, slots: Region) -> Result<()> {
        let square = self.balls.diameter * self.balls.diameter;
        self.neighbours.sort(state, 0.0, &mut self.motions)?;
        self.neighbours.clear(&mut self.sums)?;
        self.neighbours
            .sum(&self.count, 1.001 * self.balls.diameter)
            .set("diameter2", [square as f32, (square - f64::from(square as f32)) as f32])
            .region(slots)
            .write(&mut self.sums)
    }
}

#[cfg(test)]
mod tests {
    use super::super::super::scene::{Coupling, SceneFile};
    use super::*;
    use crate::testing::gpu;

    /// llvmpipe ends a fragment's loops after 65535 iterations. All the pairs would take it minutes, so
    /// only a few balls count theirs.
    #[test]
    fn a_ball_finds_more_neighbours_than_a_fragment_may_loop_over() {
        let text = "version = 1\ncount = 70000\nradius = 1\ncollisions = { sound_speed = 1, restitution = 1 }
                    block = [{ min = [0, 0, 0], max = [1, 1, 1] }]";
        let scene = SceneFile::parse(text.as_bytes()).unwrap().scene().unwrap();
        let Coupling::Collisions(balls) = &scene.coupling else { panic!("no collisions") };
        let mut state = State::zeros(&gpu(), scene.count, "").unwrap();
        state.upload(&scene.start()).unwrap();
        let mut collider = Collider::new(&gpu(), Variant::Tuned, &scene, balls).unwrap();
        collider.count_sorted(&state, Region::first(4)).unwrap();
        assert_eq!(
            collider.sums.download().unwrap()[..4].iter().map(|sum| sum[0]).collect::<Vec<_>>(),
            [69999.0; 4]
        );
    }
}
