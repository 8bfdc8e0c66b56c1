//! Sorting, by Batcher's bitonic network.
//!
//! A network decides beforehand which elements meet, so each output knows where to read and nothing has
//! to scatter. The price is about n log²n / 4 comparisons. Stage after stage, it merges sorted runs into
//! runs twice as long; each stage compares elements half a run apart, then a quarter, down to neighbours.
//!
//! What is sorted is each key together with its index. That makes the sort stable, and lets values of any
//! type follow in one gather at the end. The order is NumPy's: −∞, the numbers with −0 equal to +0, +∞,
//! and last every NaN. No key has a bit changed.

mod classic;
#[cfg(test)]
mod tests;
mod tuned;

use std::cmp::Ordering;

use rayon::slice::ParallelSliceMut;

use self::classic::Classic;
use self::tuned::Tuned;
use super::gather::Gather;
use super::generic::{for_texel, require_shape};
use super::{Array, Backend, Gpu, Kernel, Shape, Texel, Variant};
use crate::error::{Error, Result};

/// What can be sorted by: `f32`, `i32` or `u32`.
pub trait Key: Texel + PartialOrd + Send + Sync {}
impl Key for f32 {}
impl Key for i32 {}
impl Key for u32 {}

/// Sorts keys of one shape into ascending order, as often as needed, with no allocation or readback.
///
/// ```
/// use quadpass::stream::sort::Sort;
/// use quadpass::{Gpu, Shape, Variant};
///
/// let (gpu, shape) = (Gpu::headless()?, Shape::line(5));
/// let keys = gpu.upload("keys", shape, &[2.5, f32::INFINITY, -1.0, 2.5, 0.0])?;
/// let (mut sorted, mut order) = (gpu.zeros("sorted", shape)?, gpu.zeros("order", shape)?);
/// Sort::new(&gpu, shape, Variant::Tuned)?.order(&keys, &mut sorted, &mut order)?;
/// assert_eq!(sorted.download()?, [-1.0, 0.0, 2.5, 2.5, f32::INFINITY]);
/// assert_eq!(order.download()?, [2, 4, 0, 3, 1]);
/// # Ok::<(), quadpass::Error>(())
/// ```
#[derive(Debug)]
pub struct Sort<K> {
    shape: Shape,
    rank: Kernel,
    /// The keys as unsigned numbers in the same order, so that one network serves every type.
    ranks: Array<u32>,
    network: Network,
    gather: Gather<K>,
}

#[derive(Debug)]
enum Network {
    Classic(Box<Classic>),
    Tuned(Box<Tuned>),
}

impl<K: Key> Sort<K> {
    /// Compiles the kernels and makes room for keys of `shape`, which are taken in the host's order.
    pub fn new(gpu: &Gpu, shape: Shape, variant: Variant) -> Result<Self> {
        Self::with_steps(gpu, shape, variant, tuned::steps_in_a_pass(gpu))
    }

    /// As [`new`](Self::new), but a tuned pass takes up to `steps`, 1 to 3, whatever suits the driver.
    pub(crate) fn with_steps(gpu: &Gpu, shape: Shape, variant: Variant, steps: usize) -> Result<Self> {
        let ranks = gpu.zeros("ranks", Shape::line(shape.len()))?;
        let network = match variant {
            Variant::Tuned if gpu.limits().render_targets >= tuned::TARGETS => {
                Network::Tuned(Box::new(Tuned::new(gpu, shape.len(), steps)?))
            }
            // The same network with one target, which is also the shape for OpenGL ES that grants too few.
            _ => Network::Classic(Box::new(Classic::new(gpu, shape.len())?)),
        };
        let rank = gpu.kernel(for_texel::<K>("stream/sort/rank.frag"))?;
        Ok(Self { shape, rank, ranks, network, gather: Gather::new(gpu)? })
    }

    /// Writes the `sorted` keys, and in `order` the index that each had in `keys`. Equal keys keep their order.
    /// The two outputs share a shape, which may be any with as many elements as `keys`.
    pub fn order(&mut self, keys: &Array<K>, sorted: &mut Array<K>, order: &mut Array<u32>) -> Result<()> {
        require_shape("sort", keys, self.shape)?;
        if order.shape().len() != self.shape.len() {
            return Err(Error::Binding(format!("the order of {keys:?} does not fit {order:?}")));
        }
        self.rank.pass().read("keys", keys).write(&mut self.ranks)?;
        match &mut self.network {
            _ if self.shape.is_empty() => {}
            Network::Classic(classic) => classic.order(&self.ranks, order)?,
            Network::Tuned(tuned) => tuned.order(&self.ranks, order)?,
        }
        self.gather.run(keys, order, sorted)
    }

    /// The fetches of 16 bytes that the network's steps make.
    pub(crate) fn fetches(&self) -> usize {
        match &self.network {
            Network::Classic(_) => classic::fetches(self.shape.len()),
            Network::Tuned(tuned) => tuned.fetches(self.shape.len()),
        }
    }
}

/// A [`Sort`] that carries a value along with each key.
///
/// ```
/// use quadpass::stream::sort::SortPairs;
/// use quadpass::{Gpu, Shape, Variant};
///
/// let (gpu, shape) = (Gpu::headless()?, Shape::line(3));
/// let cells = gpu.upload("cells", shape, &[7u32, 3, 5])?;
/// let places = gpu.upload("places", shape, &[[7.5f32, 0.0], [3.5, 1.0], [5.5, 2.0]])?;
/// let (mut sorted_cells, mut sorted_places) = (gpu.zeros("cells'", shape)?, gpu.zeros("places'", shape)?);
/// SortPairs::new(&gpu, shape, Variant::Tuned)?.run(&cells, &places, &mut sorted_cells, &mut sorted_places)?;
/// assert_eq!(sorted_places.download()?, [[3.5, 1.0], [5.5, 2.0], [7.5, 0.0]]);
/// # Ok::<(), quadpass::Error>(())
/// ```
#[derive(Debug)]
pub struct SortPairs<K, V> {
    sort: Sort<K>,
    order: Array<u32>,
    gather: Gather<V>,
}

impl<K: Key, V: Texel> SortPairs<K, V> {
    /// As [`Sort::new`].
    pub fn new(gpu: &Gpu, shape: Shape, variant: Variant) -> Result<Self> {
        let order = gpu.zeros("order", shape)?;
        Ok(Self { sort: Sort::new(gpu, shape, variant)?, order, gather: Gather::new(gpu)? })
    }

    /// Sorts by key. The values of equal keys keep their order.
    pub fn run(
        &mut self,
        keys: &Array<K>,
        values: &Array<V>,
        sorted_keys: &mut Array<K>,
        sorted_values: &mut Array<V>,
    ) -> Result<()> {
        require_shape("sort", values, self.sort.shape)?;
        self.sort.order(keys, sorted_keys, &mut self.order)?;
        self.gather.run(values, &self.order, sorted_values)
    }
}

/// Sorts a slice on any path. Returns the sorted keys, and the index that each had in `keys`.
pub fn slice<K: Key>(backend: &Backend, keys: &[K]) -> Result<(Vec<K>, Vec<u32>)> {
    let Backend::Gl(gpu, variant) = backend else {
        let order = cpu(keys);
        return Ok((order.iter().map(|&index| keys[index as usize]).collect(), order));
    };
    let shape = Shape::line(keys.len());
    let keys = gpu.upload("keys", shape, keys)?;
    let (mut sorted, mut order) = (gpu.zeros("sorted keys", shape)?, gpu.zeros("order", shape)?);
    Sort::new(gpu, shape, *variant)?.order(&keys, &mut sorted, &mut order)?;
    Ok((sorted.download()?, order.download()?))
}

/// The CPU twin of [`Sort::order`]: the index of the smallest key, then of the next, and so on.
pub fn cpu<K: Key>(keys: &[K]) -> Vec<u32> {
    let mut pairs: Vec<(K, u32)> = keys.iter().copied().zip(0..).collect();
    pairs.par_sort_by(|(a, _), (b, _)| nan_last(a, b));
    pairs.into_iter().map(|(_, index)| index).collect()
}

/// Sorts indices stably by keys in f64. It settles the ties that rounding those keys to f32 has made.
pub(crate) fn settle(order: &mut [u32], keys: &[f64]) {
    order.par_sort_by(|&a, &b| nan_last(&keys.get(a as usize), &keys.get(b as usize)));
}

fn nan_last<K: PartialOrd>(a: &K, b: &K) -> Ordering {
    let is_nan = |key: &K| key.partial_cmp(key).is_none();
    a.partial_cmp(b).unwrap_or_else(|| is_nan(a).cmp(&is_nan(b)))
}
