//! The CPU path: the sums as they are written, in `f64`.

use glam::DVec3;
use rayon::prelude::*;

use super::forces::{Force, ForceSolver, Star, all_indices};
use crate::error::Result;

/// Less work than this is not worth handing to another thread.
const INTERACTIONS_PER_TASK: usize = 1 << 14;

pub(super) struct CpuSolver {
    softening2: f64,
}

struct Source {
    mass: f64,
    position: DVec3,
    velocity: DVec3,
}

impl CpuSolver {
    pub(super) fn new(softening: f64) -> Self {
        Self { softening2: softening * softening }
    }

    /// Without `JERK`, the jerks and potentials are left at zero.
    pub(super) fn sum<const JERK: bool>(&self, stars: &[Star], time: f64, block: &[u32]) -> Vec<Force> {
        let predicted = |star: &Star| {
            let (position, velocity) = star.predict(time);
            Source { mass: star.mass, position, velocity }
        };
        let sources: Vec<Source> = stars.iter().map(predicted).collect();
        let force = |&index: &u32| self.force_on::<JERK>(&sources, index as usize);
        let per_task = INTERACTIONS_PER_TASK.div_ceil(stars.len());
        if block.len() <= per_task {
            block.iter().map(force).collect()
        } else {
            block.par_iter().with_min_len(per_task).map(force).collect()
        }
    }

    fn force_on<const JERK: bool>(&self, sources: &[Source], index: usize) -> Force {
        let body = &sources[index];
        let mut force = Force::default();
        for (other, source) in sources.iter().enumerate() {
            if other == index || source.mass == 0.0 {
                continue;
            }
            let dx = source.position - body.position;
            let inverse_r2 = 1.0 / (dx.length_squared() + self.softening2);
            let m_over_r = source.mass * inverse_r2.sqrt();
            force.acceleration += m_over_r * inverse_r2 * dx;
            if JERK {
                let dv = source.velocity - body.velocity;
                force.jerk += m_over_r * inverse_r2 * (dv - 3.0 * dx.dot(dv) * inverse_r2 * dx);
                force.potential -= m_over_r;
            }
        }
        force
    }
}

impl ForceSolver for CpuSolver {
    fn rounding(&self) -> f64 {
        f64::EPSILON / 2.0
    }

    fn forces(&mut self, stars: &[Star], time: f64, block: &[u32]) -> Result<Vec<Force>> {
        Ok(self.sum::<true>(stars, time, block))
    }

    fn accelerations(&mut self, stars: &[Star]) -> Result<Vec<DVec3>> {
        let forces = self.sum::<false>(stars, stars[0].time, &all_indices(stars));
        Ok(forces.iter().map(|force| force.acceleration).collect())
    }
}
