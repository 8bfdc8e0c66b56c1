//! The classic path: section 4.7 of Geldof's thesis, pass for pass.
//!
//! For each block the host sorts the bodies, predicts them all and uploads them all. Then N − 1 passes each add
//! one more body's pull to every body of the block, and the sums are read back.

use glam::Vec4;

use super::field::{Field, Force, Star, predicted_texels};
use crate::error::Result;
use crate::stream::{Array, Gpu, Kernel, PingPong, Region, Shape, Source};
use crate::verify::F32_ROUNDING;

pub(super) struct ClassicField {
    add_one_source: Kernel,
    softening2: f32,
    mass: Array<f32>,
    position: Array<[f32; 4]>,
    velocity: Array<[f32; 4]>,
    sums: PingPong<Sums>,
}

/// The two render targets.
struct Sums {
    acceleration: Array<[f32; 4]>,
    jerk_and_potential: Array<[f32; 4]>,
}

impl ClassicField {
    pub(super) fn new(gpu: &Gpu, bodies: usize, softening: f64) -> Result<Self> {
        let shape = Shape::line(bodies);
        let sums = |prime: &str| -> Result<Sums> {
            Ok(Sums {
                acceleration: gpu.zeros(&format!("acceleration{prime}"), shape)?,
                jerk_and_potential: gpu.zeros(&format!("jerk and potential{prime}"), shape)?,
            })
        };
        Ok(Self {
            add_one_source: gpu.kernel(Source::library("nbody/classic.frag"))?,
            softening2: (softening * softening) as f32,
            mass: gpu.zeros("mass", shape)?,
            position: gpu.zeros("position", shape)?,
            velocity: gpu.zeros("velocity", shape)?,
            sums: PingPong::new(sums("")?, sums("'")?),
        })
    }

    fn upload(&mut self, sorted: &[&Star], time: f64) -> Result<()> {
        let (positions, velocities) = predicted_texels(sorted.iter().copied(), time);
        self.mass.upload(&sorted.iter().map(|star| star.mass as f32).collect::<Vec<_>>())?;
        self.position.upload(&positions)?;
        self.velocity.upload(&velocities)
    }
}

/// The block, then the other stars by their steps. The block's steps are the shortest, so this is the thesis's
/// order, in which one index tells the bodies that are due from those that are not.
fn sorted_by_step<'a>(stars: &'a [Star], block: &[u32]) -> Vec<&'a Star> {
    let mut waiting: Vec<Option<&Star>> = stars.iter().map(Some).collect();
    let mut sorted: Vec<&Star> = block.iter().filter_map(|&index| waiting[index as usize].take()).collect();
    sorted.extend(waiting.into_iter().flatten());
    sorted[block.len()..].sort_by(|a, b| a.step.total_cmp(&b.step));
    sorted
}

impl Field for ClassicField {
    fn rounding(&self) -> f64 {
        F32_ROUNDING
    }

    fn forces(&mut self, stars: &[Star], time: f64, block: &[u32]) -> Result<Vec<Force>> {
        self.upload(&sorted_by_step(stars, block), time)?;
        self.sums.current_mut().acceleration.fill([0.0; 4])?;
        self.sums.current_mut().jerk_and_potential.fill([0.0; 4])?;

        let due = Region::first(block.len());
        for k in 1..stars.len() {
            self.sums.advance(|old, new| {
                self.add_one_source
                    .pass()
                    .read("mass", &self.mass)
                    .read("position", &self.position)
                    .read("velocity", &self.velocity)
                    .read("acceleration_so_far", &old.acceleration)
                    .read("jerk_and_potential_so_far", &old.jerk_and_potential)
                    .set("bodies", stars.len() as i32)
                    .set("k", k as i32)
                    .set("softening2", self.softening2)
                    .region(due.clone())
                    .write((&mut new.acceleration, &mut new.jerk_and_potential))
            })?;
        }

        let (mut accelerations, mut jerks) = (vec![[0.0; 4]; block.len()], vec![[0.0; 4]; block.len()]);
        self.sums.current().acceleration.download_region(due.clone(), &mut accelerations)?;
        self.sums.current().jerk_and_potential.download_region(due, &mut jerks)?;
        let vector = |texel: [f32; 4]| Vec4::from(texel).truncate().as_dvec3();
        let force = |(acceleration, jerk): ([f32; 4], [f32; 4])| Force {
            acceleration: vector(acceleration),
            jerk: vector(jerk),
            potential: jerk[3].into(),
        };
        Ok(accelerations.into_iter().zip(jerks).map(force).collect())
    }
}
