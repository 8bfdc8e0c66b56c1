//! Repeating each pass from its recorded inputs.

use std::collections::HashMap;

use super::compare::{self, Difference};
use super::depth;
use super::file::Recording;
use super::recorder::download;
use super::records::{ArrayRecord, Step, UniformRecord};
use super::sources::Replacements;
use crate::error::{Error, Result};
use crate::formats::text::{COMPLAINT, excerpt};
use crate::stream::{AnyArray, Block, DepthBuffer, Format, Gpu, Kernel, Pass, Region, Scalar, Shape, Value};
use crate::trace::Geometry;

/// A pass is split as if it took no more operations than this, so into a few thousand draws at most.
const MOST_WORK: u64 = 1 << 43;

/// A recording on its way through a GPU.
pub(crate) struct Replay<'a> {
    pub(super) gpu: &'a Gpu,
    pub(super) recording: &'a Recording,
    replacements: Replacements<'a>,
    rtol: f64,
    /// By their numbers in the recording, each with whether it is from the recorded text.
    kernels: HashMap<usize, (Kernel, bool)>,
}

/// All that one pass needs, on the GPU.
pub(super) struct Stand {
    pub(super) kernel: Kernel,
    inputs: Vec<(String, AnyArray)>,
    uniforms: Vec<UniformRecord>,
    blocks: Vec<(String, Block<u32>)>,
    targets: Vec<AnyArray>,
    depth: Option<DepthBuffer>,
}

impl<'a> Replay<'a> {
    pub(crate) fn new(
        gpu: &'a Gpu,
        recording: &'a Recording,
        replacements: Replacements<'a>,
        rtol: f64,
    ) -> Self {
        Self { gpu, recording, replacements, rtol, kernels: HashMap::new() }
    }

    /// The number and the shader of the pass at this `place` in the recording.
    pub(crate) fn name(&self, place: usize) -> (u64, &'a str) {
        let step = &self.recording.steps[place];
        (step.pass, self.recording.kernels[step.kernel].fragment.name())
    }

    /// Repeats the pass at this `place`, and compares its outputs with the recorded ones.
    pub(crate) fn repeat(&mut self, place: usize) -> Result<Option<Difference>> {
        let (step, (pass, shader)) = (&self.recording.steps[place], self.name(place));
        let mut outputs = || -> Result<Vec<Vec<u8>>> {
            let mut stand = self.stand(step)?;
            stand.with_pass(step, |pass, targets| pass.write(targets))?;
            stand.targets.iter().chain(stand.depth.as_ref().map(DepthBuffer::as_any)).map(download).collect()
        };
        let outputs = outputs().map_err(|error| match error {
            Error::Input(cause) | Error::Binding(cause) => Error::Input(format!(
                "pass {pass}, of {shader:?}, cannot be repeated: {}",
                excerpt(&cause, COMPLAINT)
            )),
            other => other,
        })?;
        Ok(compare::first_difference(self.recording, place, outputs, self.rtol))
    }

    pub(super) fn stand(&mut self, step: &Step) -> Result<Stand> {
        let (gpu, recording) = (self.gpu, self.recording);
        if !self.kernels.contains_key(&step.kernel) {
            let record = &recording.kernels[step.kernel];
            let kernel = self.replacements.kernel(gpu, recording, record)?;
            self.kernels.insert(step.kernel, (kernel, !self.replacements.touch(record)));
        }
        // What the recording's driver optimised away had no effect, and this one may be given zeros for it.
        let (kernel, is_as_recorded) = self.kernels[&step.kernel].clone();
        let mut inputs = Vec::new();
        for sampler in kernel.samplers().into_iter().filter(|sampler| sampler.used) {
            let array = match step.inputs.iter().find(|input| input.variable == sampler.name) {
                Some(input) => self.upload(input)?,
                None if is_as_recorded => {
                    gpu.zeros_any("unused", Shape::plane(1, 1), Format::Words(sampler.scalar, 1))?
                }
                None => continue,
            };
            inputs.push((sampler.name, array));
        }
        let mut uniforms = Vec::new();
        for uniform in kernel.uniforms().into_iter().filter(|uniform| uniform.used > 0) {
            let recorded = step.uniforms.iter().find(|recorded| recorded.name == uniform.name);
            let recorded = recorded.filter(|recorded| is_as_recorded || !recorded.is_initial).cloned();
            let empty = UniformRecord {
                name: uniform.name,
                kind: uniform.kind,
                words: Vec::new(),
                is_initial: false,
            };
            let Some(mut value) = recorded.or((is_as_recorded && !uniform.has_default).then_some(empty))
            else {
                continue;
            };
            if is_as_recorded {
                value.words.resize(uniform.used * uniform.kind.components(), 0);
            }
            uniforms.push(value);
        }
        let mut blocks = Vec::new();
        for (name, bytes) in kernel.blocks() {
            let recorded =
                step.blocks.iter().find(|block| block.0 == name).map(|block| recording.bytes(block.1));
            let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(recorded.unwrap_or_default());
            // Some drivers round a block's size up.
            words.resize(if is_as_recorded { bytes.div_ceil(4) } else { words.len().next_multiple_of(4) }, 0);
            blocks.push((name.to_owned(), gpu.block(name, &words)?));
        }
        let targets = step.targets.iter().map(|target| self.upload(&target.before)).collect::<Result<_>>()?;
        let depth = step.depth.as_ref().map(|depth| &depth.before);
        let depth =
            depth.map(|depth| depth::upload(gpu, depth.shape, recording.bytes(depth.data))).transpose()?;
        Ok(Stand { kernel, inputs, uniforms, blocks, targets, depth })
    }

    fn upload(&self, record: &ArrayRecord) -> Result<AnyArray> {
        // A sampler reads a depth buffer as it does floats.
        let format =
            if record.format == Format::Depth { Format::Words(Scalar::Float, 1) } else { record.format };
        let mut array = self.gpu.zeros_any(&record.name, record.shape, format)?;
        array.upload_bytes(Region::all(), self.recording.bytes(record.data))?;
        array.set_sampling(record.sampling.0, record.sampling.1).map(|()| array)
    }
}

impl Stand {
    /// Hands `work` the pass, ready to write, and its targets.
    pub(super) fn with_pass<T>(
        &mut self,
        step: &Step,
        work: impl FnOnce(&mut Pass<'_>, &mut [AnyArray]) -> Result<T>,
    ) -> Result<T> {
        let mut pass = self.kernel.pass();
        for (name, array) in &self.inputs {
            pass.read_any(name, array);
        }
        for UniformRecord { name, kind, words, .. } in &self.uniforms {
            pass.set(name, Value::from_words(*kind, words));
        }
        for (name, block) in &self.blocks {
            pass.block(name, block, 0);
        }
        if let Some(buffer) = &mut self.depth {
            pass.depth(buffer);
        }
        if step.drops_channels {
            pass.drop_channels();
        }
        match step.geometry {
            Geometry::Points(count) => pass.points(count),
            Geometry::Triangles(count) => pass.triangles(count),
            _ => &mut pass,
        };
        let items = step.primitives().unwrap_or(self.targets[0].shape().len()).max(1);
        let cost = (step.cost as u64).min(MOST_WORK / items as u64) as usize;
        work(pass.region(step.region.clone()).blend(step.blend).cost(cost), &mut self.targets)
    }
}
