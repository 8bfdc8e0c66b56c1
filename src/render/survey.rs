//! What a picture must know about particles: where most of them are, and how hot each one is.
//!
//! Only a small sample is ever read back, and no outlier can spoil the frame or the colours.

use glam::DVec3;

use super::shader;
use super::viewpoint::Bounds;
use crate::error::Result;
use crate::render::picture::{Measure, Scene};
use crate::stream::{Array, Gpu, Shape, Texel};

const SAMPLE: usize = 2048;
/// The pairs of a particle and a possible neighbour to look at, on a software driver and on hardware.
const PAIR_BUDGET: [usize; 2] = [1 << 24, 1 << 28];
/// The share of a sample at each end that counts as outliers.
const OUTLIERS: f64 = 0.025;

pub(super) struct Survey {
    pub(super) bounds: Bounds,
    /// For each particle, what its colour shows.
    pub(super) measures: Array<f32>,
    pub(super) range: [f32; 2],
}

type Vectors = Array<[f32; 4]>;

impl Survey {
    pub(super) fn new(scene: &Scene<'_>, positions: &Vectors, velocities: &Vectors) -> Result<Self> {
        let (gpu, count) = (positions.gpu(), scene.count);
        let places = sample(positions, count, SAMPLE)?.download()?;
        let shown: Vec<bool> = places.iter().map(|place| !scene.hide_negative_w || place[3] >= 0.0).collect();
        let bulk_of = |sample: &[[f32; 4]], channel: usize| {
            bulk(sample.iter().zip(&shown).filter(|(_, shown)| **shown).map(|(each, _)| each[channel]))
        };
        let bounds = scene.bounds.map(Bounds::of_corners).unwrap_or_else(|| {
            let [x, y, z] = [0, 1, 2].map(|axis| bulk_of(&places, axis));
            padded(Bounds::of_corners([0, 1].map(|end| [x[end], y[end], z[end]])), count)
        });

        let mut measures = gpu.zeros("measures", Shape::line(count))?;
        if scene.measure == Measure::Speed {
            gpu.kernel(shader("speed.frag"))?.pass().read("velocities", velocities).write(&mut measures)?;
        } else {
            let neighbours = neighbours(gpu, count);
            let sample_positions = sample(positions, count, neighbours)?;
            let sample_velocities = sample(velocities, count, neighbours)?;
            gpu.kernel(shader("neighbourhood.frag"))?
                .pass()
                .read("positions", positions)
                .read("velocities", velocities)
                .read("sample_positions", &sample_positions)
                .read("sample_velocities", &sample_velocities)
                .set("sample_count", neighbours as i32)
                .set("unit", bounds.radius() as f32)
                .set("log_particles_per_sample", (count as f32 / neighbours as f32).ln())
                .set("density", scene.measure == Measure::Density)
                .cost(60 * neighbours)
                .write(&mut measures)?;
        }
        let range = match scene.range {
            Some(range) => range,
            None => bulk_of(&sample(&measures, count, SAMPLE)?.download()?, 0),
        };
        Ok(Self { bounds, measures, range })
    }
}

/// How many particles each one is compared with.
fn neighbours(gpu: &Gpu, count: usize) -> usize {
    let budget = PAIR_BUDGET[usize::from(!gpu.device().software)];
    (budget / count.max(1)).clamp(128, SAMPLE).min(count)
}

/// At most `most` of an array's first `count` elements, evenly spaced.
fn sample<T: Texel>(array: &Array<T>, count: usize, most: usize) -> Result<Vectors> {
    let (gpu, taken) = (array.gpu(), count.min(most));
    let mut chosen = gpu.zeros("sample", Shape::line(taken))?;
    gpu.kernel(shader("sample.frag"))?
        .pass()
        .read("array", array)
        .set("count", count as i32)
        .set("spacing", count as f32 / taken as f32)
        .write(&mut chosen)?;
    Ok(chosen)
}

/// The least and the greatest of `values` without their outliers. Fewer than 40 values have none.
fn bulk(values: impl Iterator<Item = f32>) -> [f32; 2] {
    let mut values: Vec<f32> = values.filter(|value| value.is_finite()).collect();
    values.sort_by(f32::total_cmp);
    let dropped = (values.len() as f64 * OUTLIERS) as usize;
    match values[dropped..values.len() - dropped] {
        [least, .., greatest] => [least, greatest],
        [only] => [only; 2],
        [] => [0.0; 2],
    }
}

/// Leaves room for a cluster's halo. A few bodies span their box exactly, and need more room to move in.
fn padded(bounds: Bounds, count: usize) -> Bounds {
    let room = DVec3::splat(bounds.radius() * (0.08 + 0.4 / (count.max(1) as f64).sqrt()));
    Bounds { least: bounds.least - room, greatest: bounds.greatest + room }
}
