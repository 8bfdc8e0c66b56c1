//! The pyramid of ever smaller textures through which an array is reduced.

use super::{Operation, cpu};
use crate::error::{Error, Result};
use crate::stream::{Array, Gpu, Kernel, Region, Shape, Source, Texel, Variant};
use crate::stream::{Format, Scalar, ValueType};

/// Reduces arrays of one shape, again and again, without allocating.
///
/// `T` is `f32` or `u32`, alone or in an array. Sums of `u32` are exact if each channel's is below 2³².
#[derive(Debug)]
pub struct Reducer<T> {
    operation: Operation,
    shape: Shape,
    source: Source,
    step: Kernel,
    /// The first step of a dot product, compiled when one is first asked for.
    product_step: Option<Kernel>,
    cost: usize,
    /// Down to a single texel.
    levels: Vec<Array<T>>,
    /// The levels to draw before the host takes over, and room for the last of them.
    levels_before_host: usize,
    remainder: Vec<T>,
}

/// By how much one pass shrinks each side.
pub(super) fn block_side(variant: Variant) -> usize {
    match variant {
        Variant::Classic => 2,
        Variant::Tuned => 8,
    }
}

impl<T: Texel> Reducer<T> {
    /// Prepares to reduce arrays of `shape`.
    pub fn new(gpu: &Gpu, variant: Variant, operation: Operation, shape: Shape) -> Result<Self> {
        let side = block_side(variant);
        // Reading a thousand texels back costs about as much as one more pass.
        let (source, host_texels) = match variant {
            Variant::Classic => (Source::library("stream/reduce_2x2.frag"), 4),
            Variant::Tuned => {
                let source = Source::library("stream/reduce_tuned.frag").define("TILES", side);
                (source.define("SOFTWARE", u8::from(gpu.device().software)), 1024)
            }
        };
        let source = specialise(source, operation, T::FORMAT)?;
        let mut size = gpu.texture_size(shape)?;
        let mut levels = Vec::new();
        while levels.is_empty() || size != [1, 1] {
            size = size.map(|texels| texels.div_ceil(side));
            levels.push(gpu.zeros(&format!("level {}", levels.len() + 1), Shape::plane(size[0], size[1]))?);
        }
        let too_large =
            levels.iter().take_while(|level: &&Array<T>| level.shape().len() > host_texels).count();
        Ok(Self {
            operation,
            shape,
            step: gpu.kernel(source.clone())?,
            source,
            product_step: None,
            cost: 16 * side * side,
            remainder: vec![T::zeroed(); levels[too_large].shape().len()],
            levels_before_host: too_large + 1,
            levels,
        })
    }

    /// Combines every number in the array.
    pub fn total(&mut self, array: &Array<T>) -> Result<f64> {
        Ok(cpu::fold(self.operation, self.channels(array)?))
    }

    /// Combines the array channel by channel. A channel that `T` lacks gets the operation's identity.
    pub fn channels(&mut self, array: &Array<T>) -> Result<[f64; 4]> {
        self.descend(array, None, self.levels_before_host)?;
        self.finish_on_host()
    }

    /// The sum of the products of the two arrays' numbers. It needs a reducer of floats that sums.
    pub fn dot(&mut self, a: &Array<T>, b: &Array<T>) -> Result<f64> {
        self.descend(a, Some(b), self.levels_before_host)?;
        Ok(self.finish_on_host()?.iter().sum())
    }

    /// Like [`channels`](Self::channels), but the result stays on the GPU, as one texel for the next pass to
    /// read. Nothing waits.
    pub fn texel(&mut self, array: &Array<T>) -> Result<&Array<T>> {
        self.descend(array, None, self.levels.len())?;
        Ok(&self.levels[self.levels.len() - 1])
    }

    /// Draws the first `depth` levels.
    fn descend(&mut self, array: &Array<T>, factors: Option<&Array<T>>, depth: usize) -> Result<()> {
        if let Some(misfit) = [array].into_iter().chain(factors).find(|given| given.shape() != self.shape) {
            return Err(Error::Binding(format!("{misfit:?} does not fit a reducer of {}", self.shape)));
        }
        if factors.is_some() && self.product_step.is_none() {
            if self.operation != Operation::Sum || T::FORMAT.scalar() != Scalar::Float {
                return Err(Error::Binding("a dot product needs a reducer that sums floats".to_owned()));
            }
            self.product_step = Some(array.gpu().kernel(self.source.clone().define("PRODUCT", 1))?);
        }
        let mut input = array;
        let mut product = self.product_step.as_ref().zip(factors);
        for level in &mut self.levels[..depth] {
            let mut pass = product.map_or(&self.step, |(step, _)| step).pass();
            if let Some((_, factors)) = product.take() {
                pass.read("factors", factors);
            }
            pass.read("values", input)
                .set("count", input.shape().len() as i32)
                .cost(self.cost)
                .write(&mut *level)?;
            drop(pass);
            input = level;
        }
        Ok(())
    }

    fn finish_on_host(&mut self) -> Result<[f64; 4]> {
        self.levels[self.levels_before_host - 1].download_region(Region::all(), &mut self.remainder)?;
        let (words, channels): (&[u32], _) = (bytemuck::cast_slice(&self.remainder), T::FORMAT.channels());
        let number = |&word: &u32| match T::FORMAT.scalar() {
            Scalar::Float => f64::from(f32::from_bits(word)),
            _ => f64::from(word),
        };
        Ok(std::array::from_fn(|channel| {
            cpu::fold(
                self.operation,
                words.chunks(channels).filter_map(|texel| texel.get(channel)).map(number),
            )
        }))
    }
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
