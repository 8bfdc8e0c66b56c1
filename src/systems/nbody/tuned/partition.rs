//! How a force sum is divided among batches and fragments. That depends on the counts alone, never on timing.
//!
//! The targets are taken in groups of four, and the sources in slices; a fragment sums one slice for one
//! group. Consecutive slices make up a part, whose total the GPU adds up, and the host adds the parts.

use super::sum::GROUP;
use super::words::TILE;

/// The most groups times parts that are read back for a small block. More would slow the readback.
const MOST_PART_GROUPS: usize = 128;
/// A part has at least this many slices.
const SHORTEST_PART: usize = 16;
/// A GPU computes about this many interactions while the host corrects one body.
const INTERACTIONS_PER_CORRECTION: usize = 3072;
/// A GPU could compute this many interactions in the time that one more batch leaves it idle.
const INTERACTIONS_PER_BATCH: usize = 1 << 21;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Partition {
    /// The sources that a fragment of force.frag adds.
    pub(super) slice_length: usize,
    /// The slices that a fragment of total.frag adds: those of one part.
    pub(super) part_length: usize,
    /// How many totals of each quantity are left for the host to add.
    pub(super) parts: usize,
}

impl Partition {
    /// The partition with the fewest partial sums. It leaves the host nothing to add.
    pub(super) fn coarse(bodies: usize) -> Self {
        // The sum within a slice is not compensated, so there are at least 32 slices, whose rounding errors
        // average out. A slice's loop stays far below the driver's limit on iterations.
        let slice_length = (bodies / 32).next_power_of_two().clamp(TILE, 1024);
        Self { slice_length, part_length: bodies.div_ceil(slice_length), parts: 1 }
    }

    /// The partition with the least latency on a GPU, where a small pass takes as long as one fragment does.
    ///
    /// Slices half as long halve that latency, and double the partial sums that are written. The two costs
    /// balance where the fragments number 64 times the sources in a slice.
    pub(super) fn fine(bodies: usize, groups: usize) -> Self {
        let coarse = Self::coarse(bodies);
        let slice_length =
            ((groups * bodies / 64).isqrt().next_power_of_two()).clamp(TILE, coarse.slice_length);
        let slices = bodies.div_ceil(slice_length);
        let parts = (slices / SHORTEST_PART).min(MOST_PART_GROUPS / groups).max(1);
        Self { slice_length, part_length: slices.div_ceil(parts), parts }
    }

    /// The number of slices. Any that lie past the last source are empty.
    pub(super) fn slices(self) -> usize {
        self.parts * self.part_length
    }
}

/// How many of `groups` go into the first batch. The rest, at most half, keep the GPU busy while the host
/// corrects the first.
pub(super) fn leading_groups(bodies: usize, groups: usize) -> usize {
    let trailing = (groups * INTERACTIONS_PER_CORRECTION / bodies).min(groups / 2);
    if GROUP * trailing * bodies > INTERACTIONS_PER_BATCH { groups - trailing } else { groups }
}

/// The most additions that a term passes through in its slice, and then among the slices. No partition
/// exceeds the first number, or the sum of both.
pub(in super::super) fn most_additions(bodies: usize) -> [usize; 2] {
    let Partition { slice_length, part_length, .. } = Partition::coarse(bodies);
    [slice_length, part_length]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fine_partition_covers_every_source_and_rounds_no_more_than_the_coarse_one() {
        for bodies in
            (1..3000).chain((12..25).flat_map(|power| [-1, 0, 1].map(|off| ((1 << power) + off) as usize)))
        {
            let [in_a_slice, among_slices] = most_additions(bodies);
            for groups in 1..=bodies.div_ceil(4).min(300) {
                let partition = Partition::fine(bodies, groups);
                assert!(
                    partition.slices() * partition.slice_length >= bodies,
                    "{bodies}, {groups}: {partition:?}"
                );
                assert!(partition.slice_length <= in_a_slice && partition.slice_length.is_multiple_of(TILE));
                assert!(
                    partition.slice_length + partition.part_length <= in_a_slice + among_slices,
                    "{bodies}, {groups}: {partition:?}"
                );
            }
        }
    }
}
