//! The same network in about a quarter of the passes. Writes are what a sort waits for, so a fragment
//! holds a group of sixteen pairs in eight targets, and takes several steps before it writes them.

use crate::error::Result;
use crate::stream::generic::powers_of_two_below;
use crate::stream::{Array, Gpu, Kernel, PingPong, Shape, Source};

pub(super) const TARGETS: usize = 8;
const GROUP: usize = 2 * TARGETS;
/// Operations to sort or merge one group, roughly.
const GROUP_COST: usize = 1024;

/// Each further step in a pass doubles its reads. A GPU reads seven times as fast as it writes; to a
/// software driver the two cost about the same.
pub(super) fn steps_in_a_pass(gpu: &Gpu) -> usize {
    if gpu.device().software { 2 } else { 3 }
}

#[derive(Debug)]
pub(super) struct Tuned {
    load: Kernel,
    /// For one step between groups, for two, and so on.
    merges: Vec<Kernel>,
    store: Kernel,
    groups: PingPong<Vec<Array<[u32; 4]>>>,
}

impl Tuned {
    pub(super) fn new(gpu: &Gpu, count: usize, steps: usize) -> Result<Self> {
        let groups = count.div_ceil(GROUP);
        let width = groups.isqrt().next_power_of_two();
        // The extra row holds only padding, for partners beyond the end to read.
        let shape = Shape::plane(width, groups.div_ceil(width) + 1);
        let targets = |prime: &str| -> Result<Vec<_>> {
            (0..TARGETS).map(|target| gpu.zeros(&format!("groups{target}{prime}"), shape)).collect()
        };
        let most_steps = steps.min(powers_of_two_below(groups).len());
        let merge =
            |steps| gpu.kernel(Source::library("stream/sort/tuned_merge.frag").define("STEPS", steps));
        Ok(Self {
            groups: PingPong::new(targets("")?, targets("'")?),
            load: gpu.kernel(Source::library("stream/sort/tuned_load.frag"))?,
            merges: (1..=most_steps).map(merge).collect::<Result<_>>()?,
            store: gpu.kernel(Source::library("stream/sort/tuned_store.frag"))?,
        })
    }

    pub(super) fn order(&mut self, keys: &Array<u32>, order: &mut Array<u32>) -> Result<()> {
        let count = keys.shape().len();
        let groups = count.div_ceil(GROUP);
        let last = groups as i32 - 1;
        let mut load = self.load.pass();
        load.read("keys", keys).set("count", count as i32).set("last", last).cost(GROUP_COST);
        load.write(self.groups.current_mut())?;
        for Merge { run, stride, steps } in schedule(groups, self.merges.len()) {
            self.groups.advance(|old, new| {
                let mut pass = self.merges[steps - 1].pass();
                pass.set("last", last).set("run", run as i32).set("stride", stride as i32);
                pass.read_all("groups", old).cost(GROUP_COST).write(new)
            })?;
        }
        self.store.pass().read_all("groups", self.groups.current()).write(order)
    }

    /// See [`Sort::fetches`](super::Sort::fetches).
    pub(super) fn fetches(&self, count: usize) -> usize {
        let groups = count.div_ceil(GROUP);
        schedule(groups, self.merges.len()).map(|merge| (groups * TARGETS) << merge.steps).sum()
    }
}

/// One pass of `tuned_merge.frag`.
struct Merge {
    run: usize,
    stride: usize,
    steps: usize,
}

fn schedule(groups: usize, most_steps: usize) -> impl Iterator<Item = Merge> {
    powers_of_two_below(groups).map(|half| 2 * half).flat_map(move |run| {
        let strides = powers_of_two_below(run).rev().step_by(most_steps);
        strides.map(move |stride| Merge { run, stride, steps: most_steps.min(stride.ilog2() as usize + 1) })
    })
}
