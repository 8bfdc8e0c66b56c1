//! Seeded inputs for checks and benchmarks, the same on every machine.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) fn generator(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// Floats spread evenly over `range`.
pub(crate) fn floats(seed: u64, count: usize, range: Range<f32>) -> Vec<f32> {
    let mut random = generator(seed);
    (0..count).map(|_| random.random_range(range.clone())).collect()
}

/// Complex numbers whose parts are spread evenly from −1 to 1.
pub(crate) fn complex(seed: u64, count: usize) -> Vec<[f32; 2]> {
    floats(seed, 2 * count, -1.0..1.0).as_chunks().0.to_vec()
}

/// Integers spread evenly over `range`.
pub(crate) fn integers(seed: u64, count: usize, range: Range<u32>) -> Vec<u32> {
    let mut random = generator(seed);
    (0..count).map(|_| random.random_range(range.clone())).collect()
}
