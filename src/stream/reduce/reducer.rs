//! The public face of the reduction: the choice of kernel, dot products, and the last step on the host.

use super::classic::{self, Pyramid, descend};
use super::{Operation, cpu};
use crate::error::{Error, Result};
use crate::stream::{Array, Format, Gpu, Kernel, Scalar, Shape, Source, Texel, ValueType, Variant};

/// Reduces arrays of one shape, again and again, without allocating.
///
/// `T` is `f32` or `u32`, alone or in an array. Sums of `u32` are exact if each channel's is below 2³².
#[derive(Debug)]
pub struct Reducer<T> {
    operation: Operation,
    shape: Shape,
    source: Source,
    pyramid: Pyramid<T>,
    /// The first step of a dot product, compiled when one is first asked for.
    product_step: Option<Kernel>,
}

/// By how much one pass shrinks each side.
pub(super) fn block_side(variant: Variant) -> usize {
    match variant {
        Variant::Classic => classic::BLOCK,
        Variant::Tuned => 8,
    }
}

impl<T: Texel> Reducer<T> {
    /// Prepares to reduce arrays of `shape`.
    pub fn new(gpu: &Gpu, variant: Variant, operation: Operation, shape: Shape) -> Result<Self> {
        let side = block_side(variant);
        let (source, host_texels) = match variant {
            Variant::Classic => (Source::library(classic::KERNEL), classic::FEW),
            Variant::Tuned => {
                let source = Source::library("stream/reduce_tuned.frag").define("TILES", side);
                // Reading a thousand texels back costs about as much as one more pass.
                (source.define("SOFTWARE", u8::from(gpu.device().software)), 1024)
            }
        };
        let source = specialise(source, operation, T::FORMAT)?;
        let pyramid = Pyramid::new(gpu, shape, source.clone(), side, host_texels)?;
        Ok(Self { operation, shape, source, pyramid, product_step: None })
    }

    /// Combines every number in the array.
    pub fn total(&mut self, array: &Array<T>) -> Result<f64> {
        Ok(cpu::fold(self.operation, self.channels(array)?))
    }

    /// Combines the array channel by channel. A channel that `T` lacks gets the operation's identity.
    pub fn channels(&mut self, array: &Array<T>) -> Result<[f64; 4]> {
        self.check_shape(array)?;
        Ok(finish_on_host(self.operation, self.pyramid.reduce(array)?))
    }

    /// The sum of the products of the two arrays' numbers. It needs a reducer of floats that sums.
    pub fn dot(&mut self, a: &Array<T>, b: &Array<T>) -> Result<f64> {
        self.check_shape(a)?;
        self.check_shape(b)?;
        if self.operation != Operation::Sum || T::FORMAT.scalar() != Scalar::Float {
            return Err(Error::Binding("a dot product needs a reducer that sums floats".to_owned()));
        }
        let product_step = match &mut self.product_step {
            Some(kernel) => kernel,
            none => none.insert(a.gpu().kernel(self.source.clone().define("PRODUCT", 1))?),
        };
        let Pyramid { step, cost, levels, last, .. } = &mut self.pyramid;
        let (first, rest) = levels[..=*last].split_at_mut(1);
        let count = a.shape().len() as i32;
        product_step
            .pass()
            .read("factors", b)
            .read("values", a)
            .set("count", count)
            .cost(*cost)
            .write(&mut first[0])?;
        descend(step, *cost, &first[0], rest)?;
        Ok(finish_on_host(self.operation, self.pyramid.read_back()?).iter().sum())
    }

    /// Like [`channels`](Self::channels), but the result stays on the GPU, as one texel for the next pass to
    /// read. Nothing waits.
    pub fn texel(&mut self, array: &Array<T>) -> Result<&Array<T>> {
        self.check_shape(array)?;
        let Pyramid { step, cost, levels, .. } = &mut self.pyramid;
        descend(step, *cost, array, levels)?;
        Ok(&levels[levels.len() - 1])
    }

    fn check_shape(&self, array: &Array<T>) -> Result<()> {
        if array.shape() != self.shape {
            return Err(Error::Binding(format!("{array:?} does not fit a reducer of {}", self.shape)));
        }
        Ok(())
    }
}

/// Combines the last few texels in f64, channel by channel.
fn finish_on_host<T: Texel>(operation: Operation, texels: &[T]) -> [f64; 4] {
    let (words, channels): (&[u32], _) = (bytemuck::cast_slice(texels), T::FORMAT.channels());
    let number = |&word: &u32| match T::FORMAT.scalar() {
        Scalar::Float => f64::from(f32::from_bits(word)),
        _ => f64::from(word),
    };
    std::array::from_fn(|channel| {
        cpu::fold(operation, words.chunks(channels).filter_map(|texel| texel.get(channel)).map(number))
    })
}

/// Defines the macros that reduce_operation.glsl asks for.
fn specialise(source: Source, operation: Operation, format: Format) -> Result<Source> {
    let source = match format {
        Format::Words(Scalar::Float, _) => source,
        Format::Words(Scalar::Uint, _) => source.define("UNSIGNED", 1),
        _ => return Err(Error::Binding(format!("only f32 and u32 arrays can be reduced, not {format}"))),
    };
    let name = match operation {
        Operation::Sum => "SUM",
        Operation::Min => "MIN",
        Operation::Max => "MAX",
    };
    Ok(source.define(name, 1).define("TEXEL", ValueType::vector(format.scalar(), format.channels())))
}
