//! Sorting random float keys that are already on the device, each with a 32-bit value.

use super::{number_of, on_device, on_host};
use crate::bench::{Scale, Trial, Work, Workload};
use crate::error::Result;
use crate::stream::gather::{self, Gather};
use crate::stream::sort::{self, Sort};
use crate::stream::{Backend, Shape};
use crate::verify::{Comparison, sample};

pub(super) fn workloads() -> Vec<Workload> {
    vec![Workload::new("stream/sort", "Mpair/s", pairs)]
}

fn pairs(backend: &Backend, scale: Scale) -> Result<Trial> {
    let count = scale.count(1 << 8, 1 << 16, 1 << 22);
    let size = number_of(count, "pairs");
    let keys = sample::floats(1, count, -1.0..1.0);
    let values: Vec<u32> = (0..count as u32).map(|index| !index).collect();
    let work = Work { amount: count as f64 / 1e6, ..Work::default() };
    let judge = {
        let keys = keys.clone();
        move |values: &[u32]| {
            // Pairs that strictly ascend are all different, so none has been lost either.
            let pair = |value: u32| keys.get(!value as usize).map(|&key| (key, !value));
            let ascend = |two: &&[u32]| pair(two[0]).is_some() && pair(two[0]) < pair(two[1]);
            let ascents = values.windows(2).filter(ascend).count();
            Comparison::scalar("the number of neighbours in order", ascents as f64, (count - 1) as f64, 0.0)
        }
    };
    let Backend::Gl(gpu, variant) = backend else {
        return Ok(on_host(size, work, move || gather::cpu(&values, &sort::cpu(&keys)), judge));
    };
    let shape = Shape::line(count);
    let (keys, values) = (gpu.upload("keys", shape, &keys)?, gpu.upload("values", shape, &values)?);
    let (mut sorted, mut order) = (gpu.zeros("sorted keys", shape)?, gpu.zeros("order", shape)?);
    let (mut sort, gather) = (Sort::new(gpu, shape, *variant)?, Gather::new(gpu)?);
    let work = Work::fetching(work.amount, sort.fetches() as f64, 16.0);
    let run = move |sorted_values: &mut _| {
        sort.order(&keys, &mut sorted, &mut order)?;
        gather.run(&values, &order, sorted_values)
    };
    Ok(on_device(size, work, gpu.zeros("sorted values", shape)?, run, judge))
}
