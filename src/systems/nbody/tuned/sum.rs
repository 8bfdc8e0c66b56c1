//! The tuned force sum: one pass over groups of bodies and slices of sources, and one that adds the slices.
//!
//! The slices' partial sums would outgrow the bodies themselves, so a large block goes through in batches.
//! That also keeps every draw short.

use std::ops::Range;

use glam::{DVec3, DVec4, Vec4};

use super::super::forces::Force;
use super::partition::Partition;
use super::tuning::Tuning;
use super::words::{self, Texture};
use super::{LEAST_SOFTENING2, Layout};
use crate::error::Result;
use crate::stream::{Kernel, Region, Shape};

/// Bodies in a fragment: the lanes of a `vec4`.
pub(super) const GROUP: usize = 4;
/// partials.glsl lays the partial sums out in columns this high, in textures of at most the least driver's height.
const COLUMN: usize = 4;
const PARTIALS_HEIGHT: usize = 1024;
/// Forces are handed on this many at a time, which fit the processor's L1 cache with their stars.
const CHUNK: usize = 64;
const OPERATIONS_PER_INTERACTION: usize = 50;
const OPERATIONS_PER_SLICE_ADDED: usize = 60;

/// What is summed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quantities {
    /// ax, ay, az.
    Acceleration,
    /// Those, then jx, jy, jz and the potential.
    Hermite,
}

impl Quantities {
    const NAMES: [&str; 7] = ["ax", "ay", "az", "jx", "jy", "jz", "potential"];

    pub(super) fn count(self) -> usize {
        if self == Self::Hermite { 7 } else { 3 }
    }
}

pub(super) struct ForceSum {
    /// Each with the partial sums that it writes: one kernel, or two on a driver with too few targets.
    forces: Vec<(Kernel, Range<usize>)>,
    total: Kernel,
    bodies: usize,
    softening2: f32,
    tuning: Tuning,
    partials: Vec<Texture>,
    totals: Texture,
    /// The totals on their way to the host.
    transfer: Vec<[f32; 4]>,
    chunk: Vec<Force>,
}

impl ForceSum {
    pub(super) fn new(layout: &Layout, quantities: Quantities) -> Result<Self> {
        let &Layout { ref gpu, bodies, softening, precision, tuning } = layout;
        let Tuning { source_tile, slice_tile, band, partials_width, .. } = tuning;
        let shader = |path, quantities| {
            words::shader(path, precision)
                .define("HERMITE", u8::from(quantities == Quantities::Hermite))
                .define("PARTIALS_WIDTH", partials_width)
        };
        let groups = bodies.div_ceil(GROUP).min(tuning.batch_groups);
        let rows = (groups * tuning.coarse(bodies).slices()).div_ceil(partials_width);
        let fragments = Shape::plane(partials_width, rows.next_power_of_two().clamp(COLUMN, PARTIALS_HEIGHT));
        let partial = |name: &&str| gpu.zeros(&format!("{name} by slice"), fragments);
        let force = |quantities| shader("nbody/force.frag", quantities).define("TILE", source_tile);
        let (first, all) = (Quantities::Acceleration.count(), quantities.count());
        let forces = if all <= gpu.limits().render_targets {
            vec![(gpu.kernel(force(quantities))?, 0..all)]
        } else {
            let rest = gpu.kernel(force(quantities).define("WITHOUT_ACCELERATION", 1))?;
            vec![(gpu.kernel(force(Quantities::Acceleration))?, 0..first), (rest, first..all)]
        };
        Ok(Self {
            forces,
            total: gpu.kernel(
                shader("nbody/total.frag", quantities)
                    .define("QUANTITIES", quantities.count())
                    .define("BAND", band)
                    .define("TILE", slice_tile),
            )?,
            bodies,
            softening2: ((softening * softening) as f32).max(LEAST_SOFTENING2),
            tuning,
            transfer: Vec::new(),
            chunk: Vec::new(),
            partials: Quantities::NAMES[..quantities.count()].iter().map(partial).collect::<Result<_>>()?,
            totals: gpu.zeros(
                "totals",
                Shape::plane(quantities.count() * band, groups.max(tuning.most_part_groups).div_ceil(band)),
            )?,
        })
    }

    /// The array that [`Self::run`] hands over, for a kernel that must have it bound even when it is unused.
    pub(super) fn totals(&self) -> &Texture {
        &self.totals
    }

    /// Sums the pull of `sources` (position, velocity, and perhaps the position's low words) on those of them
    /// that are `targets`, which start with a group.
    ///
    /// `consume` gets each batch's places, and its totals as total.frag lays them out.
    pub(super) fn run(
        &mut self,
        sources: &[Texture],
        targets: Range<usize>,
        mut consume: impl FnMut(Range<usize>, &Texture) -> Result<()>,
    ) -> Result<()> {
        let partition = self.tuning.coarse(self.bodies);
        let length = self.longest_batch(partition);
        for first in targets.clone().step_by(length) {
            let batch = first..targets.end.min(first + length);
            self.sum(sources, batch.clone(), partition)?;
            consume(batch, &self.totals)?;
        }
        Ok(())
    }

    /// As [`Self::run`], but reads the [`Quantities::Hermite`] back, and hands `take` some places at a time with their forces.
    /// The GPU is given the next batch first, so that it is not idle meanwhile.
    pub(super) fn read(
        &mut self,
        sources: &[Texture],
        targets: Range<usize>,
        mut take: impl FnMut(Range<usize>, &[Force]),
    ) -> Result<()> {
        let mut started = self.start_batch(sources, targets.clone())?;
        while let Some((batch, parts)) = started {
            self.download_totals(parts * batch.len().div_ceil(GROUP))?;
            started = self.start_batch(sources, batch.end..targets.end)?;
            self.unpack_totals(batch, parts, &mut take);
        }
        Ok(())
    }

    /// Queues the passes for the first of `targets`, if there are any. Returns those, and the parts of their totals.
    fn start_batch(
        &mut self,
        sources: &[Texture],
        targets: Range<usize>,
    ) -> Result<Option<(Range<usize>, usize)>> {
        if targets.is_empty() {
            return Ok(None);
        }
        let groups = targets.len().div_ceil(GROUP);
        let (groups, partition) = if self.tuning.hides_latency {
            let groups = self.tuning.leading_groups(self.bodies, groups).min(self.tuning.batch_groups);
            (groups, self.tuning.fine(self.bodies, groups))
        } else {
            (groups, self.tuning.coarse(self.bodies))
        };
        let batch =
            targets.start..targets.end.min(targets.start + self.longest_batch(partition).min(GROUP * groups));
        self.sum(sources, batch.clone(), partition)?;
        Ok(Some((batch, partition.parts)))
    }

    /// The most bodies whose partial sums fit.
    fn longest_batch(&self, partition: Partition) -> usize {
        GROUP * (self.partials[0].shape().len() / partition.slices()).min(self.tuning.batch_groups)
    }

    fn sum(&mut self, sources: &[Texture], batch: Range<usize>, partition: Partition) -> Result<()> {
        self.sum_slices(sources, batch.clone(), partition)?;
        // The partial sums lie slice after slice, so each part can be added up as if it were further groups.
        self.add_slices(partition.parts * batch.len().div_ceil(GROUP), partition.part_length)
    }

    fn download_totals(&mut self, groups: usize) -> Result<()> {
        let [width, ..] = self.totals.shape().extents();
        self.transfer.resize(groups.div_ceil(self.tuning.band) * width, [0.0; 4]);
        self.totals.download_region(Region::first(self.transfer.len()), &mut self.transfer)
    }

    fn unpack_totals(
        &mut self,
        batch: Range<usize>,
        parts: usize,
        mut take: impl FnMut(Range<usize>, &[Force]),
    ) {
        let ([width, ..], band) = (self.totals.shape().extents(), self.tuning.band);
        let groups = batch.len().div_ceil(GROUP);
        let totals = |group: usize| -> [DVec4; 7] {
            let texels = &self.transfer[group / band * width + group % band..];
            std::array::from_fn(|quantity| Vec4::from(texels[quantity * band]).as_dvec4())
        };
        for first in batch.clone().step_by(CHUNK) {
            let places = first..batch.end.min(first + CHUNK);
            self.chunk.clear();
            for group in (places.start - batch.start) / GROUP..(places.end - batch.start).div_ceil(GROUP) {
                let mut sums = totals(group);
                for part in 1..parts {
                    sums.iter_mut().zip(totals(part * groups + group)).for_each(|(sum, total)| *sum += total);
                }
                let [ax, ay, az, jx, jy, jz, potential] = sums.map(<[f64; GROUP]>::from);
                self.chunk.extend((0..GROUP).map(|lane| Force {
                    acceleration: DVec3::new(ax[lane], ay[lane], az[lane]),
                    jerk: DVec3::new(jx[lane], jy[lane], jz[lane]),
                    potential: potential[lane],
                }));
            }
            take(places.clone(), &self.chunk[..places.len()]);
        }
    }

    fn sum_slices(&mut self, sources: &[Texture], batch: Range<usize>, partition: Partition) -> Result<()> {
        let groups = batch.len().div_ceil(GROUP);
        // The fragments that fill up the rectangle find themselves past the last slice, and loop over nothing.
        let columns = (groups * partition.slices()).div_ceil(COLUMN);
        let [width, ..] = self.partials[0].shape().extents();
        let region = Region::rectangle(0, 0, columns.min(width), COLUMN * columns.div_ceil(width));
        for (force, outputs) in &self.forces {
            let mut pass = force.pass();
            for (name, texture) in ["position", "velocity", "position_low"].into_iter().zip(sources) {
                pass.read(name, texture);
            }
            pass.set("first_body", batch.start as i32)
                .set("bodies", self.bodies as i32)
                .set("groups", groups as i32)
                .set("slice_length", partition.slice_length as i32)
                .set("softening2", self.softening2)
                .region(region.clone())
                .cost(GROUP * partition.slice_length * OPERATIONS_PER_INTERACTION)
                .write(&mut self.partials[outputs.clone()])?;
        }
        Ok(())
    }

    fn add_slices(&mut self, groups: usize, slices: usize) -> Result<()> {
        let [width, ..] = self.totals.shape().extents();
        let rows = groups.div_ceil(self.tuning.band);
        self.total
            .pass()
            .read_all("partial", &self.partials)
            .set("groups", groups as i32)
            .set("slices", slices as i32)
            .region(Region::first(rows * width))
            .cost(slices * OPERATIONS_PER_SLICE_ADDED)
            .write(&mut self.totals)
    }
}
