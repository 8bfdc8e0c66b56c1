//! The textures of one array: its values, and a spare for a pass that reads what it writes.

use crate::error::Result;
use crate::program::plan::ArrayPlan;
use crate::stream::reduce::{Operation, Reducer, cpu};
use crate::stream::{AnyArray, Gpu, Region, Scalar, Texel, Variant};

#[derive(Debug)]
pub(super) struct Store {
    /// The last has the values. It is away only while a pass writes it or a reduction reads it.
    textures: Vec<AnyArray>,
    /// The operation that last wrote it, if the two textures agree outside that one's region.
    pub(super) last_writer: Option<usize>,
}

impl Store {
    /// It starts as `first`, or as zeros.
    pub(super) fn new(gpu: &Gpu, plan: &ArrayPlan, first: Option<&[u32]>) -> Result<Self> {
        Ok(Self { textures: vec![texture(gpu, plan, &plan.name, first)?], last_writer: None })
    }

    pub(super) fn current(&self) -> &AnyArray {
        &self.textures[self.textures.len() - 1]
    }

    pub(super) fn upload(&mut self, plan: &ArrayPlan, words: &[u32]) -> Result<()> {
        let last = self.textures.len() - 1;
        plan.layout
            .with_texels(&plan.name, words, |bytes| self.textures[last].upload_bytes(Region::all(), bytes))
    }

    pub(super) fn has_spare(&self) -> bool {
        self.textures.len() > 1
    }

    pub(super) fn set_sampling(&mut self, plan: &ArrayPlan) -> Result<()> {
        self.last_writer = None;
        self.textures
            .iter_mut()
            .try_for_each(|texture| texture.set_sampling(plan.sampling.0, plan.sampling.1))
    }

    pub(super) fn add_spare(&mut self, plan: &ArrayPlan) -> Result<()> {
        if self.textures.len() == 1 {
            self.textures.insert(0, texture(self.current().gpu(), plan, &format!("{}'", plan.name), None)?);
        }
        Ok(())
    }

    /// The texture for a pass to write: the spare, if the pass reads the other.
    pub(super) fn lend(&mut self, spare: bool) -> AnyArray {
        self.textures.remove(if spare { 0 } else { self.textures.len() - 1 })
    }

    pub(super) fn take_back(&mut self, texture: AnyArray, has_the_values: bool) {
        self.textures.insert(if has_the_values { self.textures.len() } else { 0 }, texture);
    }

    /// Combines each channel. The reducer is kept in `reducer` for the next time.
    pub(super) fn reduce(
        &mut self,
        plan: &ArrayPlan,
        how: (Variant, Operation),
        reducer: &mut Option<AnyReducer>,
    ) -> Result<Vec<f64>> {
        let channels = plan.layout.channels;
        if plan.layout.scalar != Scalar::Float {
            // Sums of integers would wrap on the GPU.
            let data = plan.layout.download(self.current())?;
            let channel =
                |first| cpu::reduce(how.1, &Vec::from_iter(data.values().skip(first).step_by(channels)));
            return Ok((0..channels).map(channel).collect());
        }
        let (gpu, shape) = (self.current().gpu(), plan.layout.shape);
        let reducer = match reducer {
            Some(reducer) => reducer,
            none => none.insert(match channels {
                1 => AnyReducer::One(Reducer::new(gpu, how.0, how.1, shape)?),
                2 => AnyReducer::Two(Reducer::new(gpu, how.0, how.1, shape)?),
                _ => AnyReducer::Four(Reducer::new(gpu, how.0, how.1, shape)?),
            }),
        };
        let all = match reducer {
            AnyReducer::One(reducer) => self.reduce_as(reducer),
            AnyReducer::Two(reducer) => self.reduce_as(reducer),
            AnyReducer::Four(reducer) => self.reduce_as(reducer),
        };
        Ok(all?[..channels].to_vec())
    }

    fn reduce_as<T: Texel>(&mut self, reducer: &mut Reducer<T>) -> Result<[f64; 4]> {
        let typed = self.lend(false).into_typed()?;
        let totals = reducer.channels(&typed);
        self.take_back(typed.into_any(), true);
        totals
    }
}

#[derive(Debug)]
pub(super) enum AnyReducer {
    One(Reducer<f32>),
    Two(Reducer<[f32; 2]>),
    Four(Reducer<[f32; 4]>),
}

fn texture(gpu: &Gpu, plan: &ArrayPlan, name: &str, first: Option<&[u32]>) -> Result<AnyArray> {
    let (shape, format) = (plan.layout.shape, plan.layout.format());
    let mut array = match first {
        Some(words) => {
            plan.layout.with_texels(name, words, |bytes| gpu.upload_any(name, shape, format, bytes))?
        }
        None => gpu.zeros_any(name, shape, format)?,
    };
    array.set_sampling(plan.sampling.0, plan.sampling.1)?;
    Ok(array)
}
