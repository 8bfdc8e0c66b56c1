//! Neighbour search: the particles sorted by the cube of space that they are in.

use glam::{DVec3, I64Vec3};
use rayon::slice::ParallelSliceMut;

use super::super::scene::Particle;

/// Up to this many cubes from the origin, rounding stays below the cubes' extra width.
const FARTHEST_CUBE: f64 = (1u64 << 32) as f64;

pub(in super::super) struct Cells {
    reach: f64,
    /// Key, index and position, in order.
    sorted: Vec<(i64, usize, DVec3)>,
}

impl Cells {
    pub(in super::super) fn new(particles: &[Particle], reach: f64) -> Self {
        let entry = |(index, p): (usize, &Particle)| (key(cube(p.position, reach)), index, p.position);
        let mut sorted: Vec<_> = particles.iter().enumerate().map(entry).collect();
        sorted.par_sort_unstable_by_key(|&(key, index, _)| (key, index));
        Self { reach, sorted }
    }

    /// Calls `visit(j, point − x[j])` for each particle j closer to `point` than the reach.
    #[inline]
    pub(in super::super) fn around(&self, point: DVec3, mut visit: impl FnMut(usize, DVec3)) {
        self.candidates(point, |index, position| {
            let apart = point - position;
            if apart.length_squared() < self.reach * self.reach {
                visit(index, apart);
            }
        });
    }

    /// Calls `visit(j, x[j])` for each particle j that shares a key with one of the 27 cubes round `point`.
    #[inline]
    pub(in super::super) fn candidates(&self, point: DVec3, mut visit: impl FnMut(usize, DVec3)) {
        let home = cube(point, self.reach);
        for row in 0..9 {
            let middle = key(home + I64Vec3::new(0, row % 3 - 1, row / 3 - 1));
            let first = self.sorted.partition_point(|entry| entry.0 < middle - 1);
            for &(key, index, position) in &self.sorted[first..] {
                if key > middle + 1 {
                    break;
                }
                visit(index, position);
            }
        }
    }
}

fn cube(point: DVec3, reach: f64) -> I64Vec3 {
    // The cubes are a little wide, so that rounding cannot put two neighbours two cubes apart.
    (point / (1.000_001 * reach)).floor().map(|x| x.clamp(-FARTHEST_CUBE, FARTHEST_CUBE)).as_i64vec3()
}

/// Counts along x, and then by rows. The rows' numbers wrap round, so only very distant ones share a key.
fn key(cube: I64Vec3) -> i64 {
    cube.x + (((cube.y + 16_411 * cube.z) & ((1 << 28) - 1)) << 34)
}
