//! The classic force sum as a [`ForceSolver`]. As in the thesis, for each block the host sorts the bodies,
//! predicts them all and uploads them all.

use glam::Vec4;

use super::classic::{ClassicSum, Vector};
use super::forces::{Force, ForceSolver, Star, predicted_texels};
use crate::error::Result;
use crate::verify::F32_ROUNDING;

impl ForceSolver for ClassicSum {
    fn rounding(&self) -> f64 {
        F32_ROUNDING
    }

    fn forces(&mut self, stars: &[Star], time: f64, block: &[u32]) -> Result<Vec<Force>> {
        let sorted = sorted_by_step(stars, block);
        let masses: Vec<f32> = sorted.iter().map(|star| star.mass as f32).collect();
        let (positions, velocities) = predicted_texels(sorted, time);
        self.upload(&masses, &positions, &velocities)?;
        let (accelerations, jerks) = self.sum(block.len())?;

        let vector = |texel: Vector| Vec4::from(texel).truncate().as_dvec3();
        let force = |(acceleration, jerk): (Vector, Vector)| Force {
            acceleration: vector(acceleration),
            jerk: vector(jerk),
            potential: jerk[3].into(),
        };
        Ok(accelerations.into_iter().zip(jerks).map(force).collect())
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
