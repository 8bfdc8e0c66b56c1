//! How a force sum is cut up among batches and fragments. That depends on the counts alone, never on timing.

use super::sum::GROUP;
use super::words::TILE;

/// A small block's totals are left in parts, until they fill this many groups. More would slow the readback.
const MOST_PART_GROUPS: usize = 128;
/// A part has at least this many slices.
const SHORTEST_PART: usize = 16;
/// A GPU adds about this many pulls while the host corrects one body,
const PULLS_A_CORRECTION: usize = 3072;
/// and could add this many in the time that one more batch leaves it idle.
const PULLS_A_BATCH: usize = 1 << 21;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cut {
    /// The sources that a fragment of force.frag adds.
    pub(super) slice_length: usize,
    /// The slices that a fragment of total.frag adds: those of one part.
    pub(super) part_length: usize,
    /// How many totals of each quantity are left for the host to add.
    pub(super) parts: usize,
}

impl Cut {
    /// With the fewest partial sums, and nothing left to add.
    pub(super) fn coarse(bodies: usize) -> Self {
        // A slice is summed plainly, so there are at least 32 of them, over which their rounding errors average
        // out. Its loop stays far below the budget.
        let slice_length = (bodies / 32).next_power_of_two().clamp(TILE, 1024);
        Self { slice_length, part_length: bodies.div_ceil(slice_length), parts: 1 }
    }

    /// For so many `groups` on a GPU, where a pass of few fragments takes as long as one of them does.
    ///
    /// Halving the slices halves that wait, and doubles the partial sums that are written. The two costs meet
    /// where there are 64 times as many fragments as each has sources.
    pub(super) fn fine(bodies: usize, groups: usize) -> Self {
        let coarse = Self::coarse(bodies);
        let slice_length =
            ((groups * bodies / 64).isqrt().next_power_of_two()).clamp(TILE, coarse.slice_length);
        let slices = bodies.div_ceil(slice_length);
        let parts = (slices / SHORTEST_PART).min(MOST_PART_GROUPS / groups).max(1);
        Self { slice_length, part_length: slices.div_ceil(parts), parts }
    }

    /// Any past the last source are empty.
    pub(super) fn slices(self) -> usize {
        self.parts * self.part_length
    }
}

/// How many of `groups` go first. Enough are left to keep the GPU busy while the host corrects those, but never
/// more than half.
pub(super) fn leading_groups(bodies: usize, groups: usize) -> usize {
    let trailing = (groups * PULLS_A_CORRECTION / bodies).min(groups / 2);
    if GROUP * trailing * bodies > PULLS_A_BATCH { groups - trailing } else { groups }
}

/// The most additions that a term passes through in its slice, and then among the slices. No cut has more of the
/// first, or of both together.
pub(in super::super) fn most_additions(bodies: usize) -> [usize; 2] {
    let Cut { slice_length, part_length, .. } = Cut::coarse(bodies);
    [slice_length, part_length]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fine_cut_takes_in_every_source_and_rounds_no_more_than_the_coarse_one() {
        for bodies in
            (1..3000).chain((12..25).flat_map(|power| [-1, 0, 1].map(|off| ((1 << power) + off) as usize)))
        {
            let [in_a_slice, among_slices] = most_additions(bodies);
            for groups in 1..=bodies.div_ceil(4).min(300) {
                let cut = Cut::fine(bodies, groups);
                assert!(cut.slices() * cut.slice_length >= bodies, "{bodies}, {groups}: {cut:?}");
                assert!(cut.slice_length <= in_a_slice && cut.slice_length.is_multiple_of(TILE));
                assert!(
                    cut.slice_length + cut.part_length <= in_a_slice + among_slices,
                    "{bodies}, {groups}: {cut:?}"
                );
            }
        }
    }
}
