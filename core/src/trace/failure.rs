//! The step of a trace that shows a failure: what was computed, what was expected, and their difference.

use serde_json::{Value as Json, json};

use super::Recording;
use super::excerpt::size_kept;
use crate::check::Comparison;
use crate::check::witness::Witness;
use crate::gl::Rectangle;
use crate::model::{AnyArray, Shape};

/// Later failures are only counted.
const MAX_FAILURES: usize = 8;
/// A check may also make a comparison that is meant to fail, so the worst alone would not do.
const MAX_PENDING: usize = 32;
/// Of the arrays that were read back, so many of the latest are remembered.
const MAX_LAYOUTS: usize = 32;

/// How a list of numbers is laid out as a picture.
#[derive(Clone, PartialEq)]
pub(super) struct Layout {
    shape: Shape,
    channels: usize,
    /// The array that it is borrowed from, where the numbers came with none.
    like: Option<String>,
}

/// The numbers around the worst element of a comparison.
pub(super) struct Evidence {
    worst: Comparison,
    layout: Layout,
    size: [usize; 2],
    area: Rectangle,
    /// Its x, y and channel.
    place: [usize; 3],
    pairs: Vec<[f64; 2]>,
}

#[derive(Default)]
pub(super) struct Failures {
    pub(super) count: usize,
    /// Of the comparisons that have failed since the last failure was noted, the worst first.
    pending: Vec<Evidence>,
    read_back: Vec<Layout>,
}

impl Failures {
    pub(super) fn note_readback(&mut self, array: &AnyArray) {
        let layout = Layout {
            shape: array.shape,
            channels: array.format().channels(),
            like: Some(array.name.clone()),
        };
        self.read_back.retain(|known| *known != layout);
        self.read_back.truncate(MAX_LAYOUTS - 1);
        self.read_back.insert(0, layout);
    }

    /// The numbers behind `worst`, if they were seen.
    pub(super) fn take_evidence(&mut self, worst: &Comparison) -> Option<Evidence> {
        let bits = |each: &Comparison| [each.actual, each.expected, each.bound].map(f64::to_bits);
        self.pending.drain(..).find(|evidence| bits(&evidence.worst) == bits(worst))
    }
}

impl Layout {
    /// Of `count` numbers that fill a `shape` with up to four channels. Any others make a line.
    pub(super) fn of(shape: Shape, count: usize) -> Self {
        let channels = (1..=4).find(|channels| shape.len().checked_mul(*channels) == Some(count));
        Self {
            shape: channels.map_or(Shape::line(count), |_| shape),
            channels: channels.unwrap_or(1),
            like: None,
        }
    }
}

impl Evidence {
    /// `pair` gives the actual and the expected number at an index. The `worst` is at `index`.
    pub(super) fn new(
        worst: &Comparison,
        index: usize,
        layout: Layout,
        pair: impl Fn(usize) -> [f64; 2],
    ) -> Self {
        let Layout { shape, channels, .. } = layout;
        let size = shape.texture_size(usize::MAX).unwrap_or([1; 2]);
        let place = [index / channels % size[0], index / channels / size[0], index % channels];
        let [width, height] = size_kept(size, channels);
        let start = |axis: usize, side: usize| place[axis].saturating_sub(side / 2).min(size[axis] - side);
        let area = Rectangle { x: start(0, width), y: start(1, height), width, height };
        let row = |y: usize| (y * size[0] + area.x) * channels..(y * size[0] + area.x + width) * channels;
        let indices = (area.y..area.y + height).flat_map(row);
        let pairs = indices.map(|at| if at < shape.len() * channels { pair(at) } else { [0.0; 2] }).collect();
        Self { worst: worst.clone(), layout, size, area, place, pairs }
    }
}

impl Witness for Recording {
    fn failed(&mut self, worst: &Comparison, place: usize, pairs: &[[f64; 2]]) {
        let Failures { pending, read_back, .. } = &mut self.failures;
        let rank = pending.partition_point(|known| known.worst.severity() >= worst.severity());
        if rank < MAX_PENDING {
            let alike = read_back.iter().find(|layout| layout.shape.len() * layout.channels == pairs.len());
            let layout = alike.cloned().unwrap_or_else(|| Layout::of(Shape::line(pairs.len()), pairs.len()));
            pending.insert(rank, Evidence::new(worst, place, layout, |at| pairs[at]));
            pending.truncate(MAX_PENDING);
        }
    }
}

impl Recording {
    pub(super) fn add_failure(&mut self, subject: &str, cause: &str, evidence: Option<Evidence>) {
        self.failures.count += 1;
        if self.failures.count > MAX_FAILURES {
            return;
        }
        let mut step = json!({
            "failure": subject,
            "cause": cause,
            "after": self.passes,
            "readbacks": self.readbacks,
            "inputs": [],
            "outputs": [],
        });
        if let Some(evidence) = evidence {
            let difference =
                |[a, e]: [f64; 2]| if Comparison::scalar("", a, e, 0.0).ok() { 0.0 } else { a - e };
            let computed = self.picture(&evidence, 1, "computed", |pair| pair[0]);
            step["inputs"] = json!([computed, self.picture(&evidence, 2, "expected", |pair| pair[1])]);
            step["outputs"] = json!([self.picture(&evidence, 0, "difference", difference)]);
        }
        self.steps.push(step);
    }

    /// As a binding of a pass. The `number` only picks a colour.
    fn picture(
        &mut self,
        evidence: &Evidence,
        number: u32,
        name: &str,
        value: impl Fn([f64; 2]) -> f64,
    ) -> Json {
        let Evidence { layout, size, area, place, pairs, .. } = evidence;
        json!({
            "array": name,
            "like": layout.like,
            "shape": layout.shape.to_string(),
            "elements": layout.shape.len(),
            "folded": layout.shape.rank() != 2,
            "texture": number,
            "format": "F64",
            "channels": layout.channels,
            "size": size,
            "area": area.to_gl(),
            "worst": place,
            "texels": self.excerpts.keep(pairs.iter().flat_map(|&pair| value(pair).to_le_bytes()).collect()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_part_that_is_kept_holds_the_worst_element_wherever_that_is() {
        for (shape, channels) in
            [(Shape::plane(300, 200), 3), (Shape::line(70_001), 1), (Shape::plane(1, 1), 4)]
        {
            let count = shape.len() * channels;
            for index in [0, count / 2, count - 1] {
                let worst = Comparison::scalar("", 1.0, 0.0, 0.0);
                let Evidence { area, place: [x, y, channel], pairs, .. } =
                    Evidence::new(&worst, index, Layout::of(shape, count), |at| [at as f64; 2]);
                assert_eq!(
                    pairs[((y - area.y) * area.width + x - area.x) * channels + channel][0],
                    index as f64
                );
                assert!(pairs.len() <= 128 * 128);
            }
        }
    }
}
