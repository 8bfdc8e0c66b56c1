//! How a force sum is divided among batches and fragments. That depends on the counts alone, never on timing.
//!
//! The targets are taken in groups of four, and the sources in slices; a fragment sums one slice for one
//! group. Consecutive slices make up a part, whose total the GPU adds up, and the host adds the parts.

use super::sum::GROUP;
use super::tuning::Tuning;
use super::words::TILE;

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
    /// The number of slices. Any that lie past the last source are empty.
    pub(super) fn slices(self) -> usize {
        self.parts * self.part_length
    }
}

impl Tuning {
    /// The partition with the fewest partial sums. It leaves the host nothing to add.
    pub(super) fn coarse(&self, bodies: usize) -> Partition {
        // The sum within a slice is not compensated, so there are at least 32 slices, whose rounding errors
        // average out.
        let slice_length = (bodies / 32).next_power_of_two().clamp(TILE, self.longest_slice);
        Partition { slice_length, part_length: bodies.div_ceil(slice_length), parts: 1 }
    }

    /// The partition with the least latency on a GPU, where a small pass takes as long as one fragment does.
    ///
    /// Slices half as long halve that latency, and double the partial sums that are written.
    pub(super) fn fine(&self, bodies: usize, groups: usize) -> Partition {
        let balanced = (groups * bodies / self.fragments_per_source).isqrt().next_power_of_two();
        let [longest, coarse_slices] = self.most_additions(bodies);
        let mut slice_length = balanced.clamp(TILE, longest);
        loop {
            let slices = bodies.div_ceil(slice_length);
            let parts = (slices / self.shortest_part).min(self.most_part_groups / groups).max(1);
            let part_length = slices.div_ceil(parts);
            // No term may pass through more additions than in the coarse partition.
            if slice_length + part_length <= longest + coarse_slices {
                return Partition { slice_length, part_length, parts };
            }
            slice_length *= 2;
        }
    }

    /// How many of `groups` go into the first batch. The rest, at most half, keep the GPU busy while the host
    /// corrects the first.
    pub(super) fn leading_groups(&self, bodies: usize, groups: usize) -> usize {
        let trailing = (groups * self.interactions_per_correction / bodies).min(groups / 2);
        if GROUP * trailing * bodies > self.interactions_per_batch { groups - trailing } else { groups }
    }

    /// The most additions that a term passes through in its slice, and then among the slices. No partition
    /// exceeds the first number, or the sum of both.
    pub(in super::super) fn most_additions(&self, bodies: usize) -> [usize; 2] {
        let Partition { slice_length, part_length, .. } = self.coarse(bodies);
        [slice_length, part_length]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fine_partition_covers_every_source_and_rounds_no_more_than_the_coarse_one() {
        for bodies in
            (1..3000).chain((12..25).flat_map(|power| [-1, 0, 1].map(|off| ((1 << power) + off) as usize)))
        {
            let [in_a_slice, among_slices] = Tuning::HARDWARE.most_additions(bodies);
            let counts = 1..=bodies.div_ceil(4).min(300);
            for (groups, tuning) in
                counts.flat_map(|groups| [(groups, Tuning::HARDWARE), (groups, Tuning::WHOLE_CARD)])
            {
                let partition = tuning.fine(bodies, groups);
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
