//! Finds the two bodies to name when a run has to stop.

use glam::DVec3;

use super::diagnostics::HOST_ENERGY_BODIES;
use super::forces::Star;

/// The inverse square of the time in which two stars would fall together.
fn tightness(a: &Star, b: &Star) -> f64 {
    let mass = a.mass + b.mass;
    if mass == 0.0 { 0.0 } else { mass / a.position.distance(b.position).powi(3) }
}

fn tightest_of(stars: &[Star], pairs: impl Iterator<Item = [usize; 2]>) -> Option<[usize; 2]> {
    let measured = pairs.map(|pair| (tightness(&stars[pair[0]], &stars[pair[1]]), pair));
    measured.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, [a, b])| [a.min(b), a.max(b)])
}

/// `body`, and the one that it would meet soonest.
pub(super) fn with_partner(stars: &[Star], body: usize) -> Option<[usize; 2]> {
    tightest_of(stars, (0..stars.len()).filter(|&other| other != body).map(|other| [body, other]))
}

/// The two that would meet soonest, unless there are too many pairs to try.
pub(super) fn tightest_pair(stars: &[Star]) -> Option<[usize; 2]> {
    let count = if stars.len() <= HOST_ENERGY_BODIES { stars.len() } else { 0 };
    tightest_of(stars, (0..count).flat_map(|a| (0..a).map(move |b| [a, b])))
}

/// Two stars, not both tracers, whose positions are the same once `rounded`.
pub(super) fn coincident_pair(stars: &[Star], rounded: impl Fn(DVec3) -> DVec3) -> Option<[usize; 2]> {
    // Adding zero turns −0 into 0, whose bits differ.
    let place = |star: &Star| (rounded(star.position) + 0.0).to_array().map(f64::to_bits);
    let mut places: Vec<([u64; 3], usize)> = stars.iter().map(place).zip(0..).collect();
    places.sort_unstable();
    let collide = |pair: &&[([u64; 3], usize)]| {
        pair[0].0 == pair[1].0 && stars[pair[0].1].mass + stars[pair[1].1].mass > 0.0
    };
    places.windows(2).find(collide).map(|pair| [pair[0].1, pair[1].1])
}
