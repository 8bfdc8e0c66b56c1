//! The force sum as in section 4.7 of Geldof's thesis: all of the host's code. The kernel is
//! `glsl/nbody/classic.frag`.
//!
//! A body is a texel, and a fragment sums the force on one body. The loop over the other bodies is on the
//! host: pass k adds to each body i the pull of body (i + k) mod N, so that after N − 1 passes each has felt
//! all the others. A pass cannot add to a texture that it reads, so two sets of sums take turns as input and
//! output.

use crate::error::Result;
use crate::stream::{Array, Gpu, Kernel, PingPong, Region, Shape, Source};

/// An RGBA texel: x, y, z, and room for one more number.
pub(super) type Vector = [f32; 4];

pub(super) struct ClassicSum {
    add_one_source: Kernel,
    /// The square of the softening length, which keeps the force of a close pair finite.
    softening2: f32,
    mass: Array<f32>,
    position: Array<Vector>,
    velocity: Array<Vector>,
    sums: PingPong<Sums>,
}

/// Seven numbers for each body need two render targets. The jerk is the acceleration's rate of change.
struct Sums {
    acceleration: Array<Vector>,
    jerk_and_potential: Array<Vector>,
}

impl ClassicSum {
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

    /// Replaces all the bodies. Their masses are multiplied by G.
    pub(super) fn upload(&mut self, mass: &[f32], position: &[Vector], velocity: &[Vector]) -> Result<()> {
        self.mass.upload(mass)?;
        self.position.upload(position)?;
        self.velocity.upload(velocity)
    }

    /// The acceleration, and the jerk and potential, of each of the first `count` bodies.
    pub(super) fn sum(&mut self, count: usize) -> Result<(Vec<Vector>, Vec<Vector>)> {
        self.sums.current_mut().acceleration.fill([0.0; 4])?;
        self.sums.current_mut().jerk_and_potential.fill([0.0; 4])?;

        // Only the texels of these bodies are drawn, but every body pulls on them.
        let (targets, bodies) = (Region::first(count), self.mass.shape().len());
        for k in 1..bodies {
            self.sums.advance(|old, new| {
                self.add_one_source
                    .pass()
                    .read("mass", &self.mass)
                    .read("position", &self.position)
                    .read("velocity", &self.velocity)
                    .read("acceleration_so_far", &old.acceleration)
                    .read("jerk_and_potential_so_far", &old.jerk_and_potential)
                    .set("bodies", bodies as i32)
                    .set("k", k as i32)
                    .set("softening2", self.softening2)
                    .region(targets.clone())
                    .write((&mut new.acceleration, &mut new.jerk_and_potential))
            })?;
        }

        let (mut accelerations, mut jerks) = (vec![[0.0; 4]; count], vec![[0.0; 4]; count]);
        self.sums.current().acceleration.download_region(targets.clone(), &mut accelerations)?;
        self.sums.current().jerk_and_potential.download_region(targets, &mut jerks)?;
        Ok((accelerations, jerks))
    }
}
