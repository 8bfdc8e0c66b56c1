//! The observer that makes a recording.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::rc::Rc;
use std::{fmt, io};

use super::depth;
use super::file::{MAX_BYTES, MAX_PRIMITIVES, Writer};
use super::records::{
    ArrayRecord, Bytes, KernelRecord, StageRecord, Step, Summary, TargetRecord, UniformRecord,
};
use super::sources::is_embedded;
use crate::error::Result;
use crate::stream::{AnyArray, Format, Gpu, Kernel, Pass, Region, ShaderText};
use crate::trace::{Observer, PassRecord};

/// Keeps the passes of a [`Gpu`], with their shaders, their inputs and their outputs.
///
/// Equal arrays are kept once. It stops at the first pass that would take it past 256 MiB. It only reads, so the
/// run's results stay the same to the bit.
#[derive(Default)]
pub struct Recorder(Rc<RefCell<Tape>>);

impl Recorder {
    /// Becomes an observer of `gpu`, beside any that it has now.
    pub fn attach(&self, gpu: &Gpu) {
        let summary = &mut self.0.borrow_mut().summary;
        (summary.renderer, summary.version) = (gpu.device().renderer.clone(), gpu.device().version.clone());
        summary.stage = gpu.stage().to_string();
        if let Some(other) = gpu.observe(Some(self.0.clone())) {
            gpu.observe(Some(Rc::new(RefCell::new(Both([(other, false), (self.0.clone(), false)])))));
        }
    }

    /// Keeps only these passes, numbered from 1.
    pub fn select(&self, passes: RangeInclusive<u64>) {
        self.0.borrow_mut().chosen = Some(passes);
    }

    /// How many passes were kept, and how many were drawn.
    pub fn passes(&self) -> (usize, u64) {
        let tape = self.0.borrow();
        (tape.kept, tape.summary.passes)
    }

    /// The pass for which there was no room, if it has stopped.
    pub fn stopped_at(&self) -> Option<u64> {
        self.0.borrow().summary.stopped_at
    }

    /// Writes the file.
    pub fn write(&self, out: impl io::Write) -> io::Result<()> {
        let tape = self.0.borrow();
        tape.writer
            .write(out, &Summary { quadpass: env!("CARGO_PKG_VERSION").into(), ..tape.summary.clone() })
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Recorder({} passes)", self.passes().0)
    }
}

#[derive(Default)]
struct Tape {
    writer: Writer,
    summary: Summary,
    chosen: Option<RangeInclusive<u64>>,
    kept: usize,
    /// The number of each kernel, by the texts of its stages.
    kernels: HashMap<[Bytes; 2], usize>,
    /// What the targets held before the pass that is being drawn, and then its depth buffer.
    earlier: Vec<Bytes>,
}

impl Observer for Tape {
    fn wants(&mut self, _: &Pass<'_>) -> bool {
        self.summary.passes += 1;
        let is_chosen = self.chosen.as_ref().is_none_or(|chosen| chosen.contains(&self.summary.passes));
        is_chosen && self.summary.stopped_at.is_none()
    }

    fn before(&mut self, pass: &Pass<'_>, targets: &[&AnyArray]) -> Result<()> {
        let outputs = targets.iter().copied().chain(pass.state().depth);
        self.earlier = targets[0].gpu().uncounted(|| outputs.map(|array| self.store(array)).collect())?;
        Ok(())
    }

    fn drawn(&mut self, PassRecord { pass, targets, .. }: PassRecord<'_, '_>) -> Result<()> {
        let step = targets[0].gpu().uncounted(|| self.step(pass, targets))?;
        let fits = self.summary.stopped_at.is_none() && step.primitives().unwrap_or(0) <= MAX_PRIMITIVES;
        if fits && self.writer.pass(&step) {
            self.kept += 1;
        } else {
            self.summary.stopped_at = Some(step.pass);
        }
        Ok(())
    }
}

impl Tape {
    fn step(&mut self, pass: &Pass<'_>, targets: &[&AnyArray]) -> Result<Step> {
        let (kernel, state, fresh) = (pass.kernel(), pass.state(), pass.kernel().pass());
        let mut inputs = Vec::new();
        for (sampler, array) in kernel.samplers().iter().zip(pass.inputs()) {
            inputs.push(describe(&sampler.name, array, self.store(array)?));
        }
        let variables =
            kernel.outputs().iter().map(|output| (&*output.name, output.kind.map_or(4, |kind| kind.rows)));
        let arrays = targets.iter().copied().chain(state.depth).zip(std::mem::take(&mut self.earlier));
        let mut outputs = Vec::new();
        for ((variable, rows), (array, earlier)) in variables.chain([("gl_FragDepth", 1)]).zip(arrays) {
            let (before, channels) =
                (describe(variable, array, earlier), rows.min(array.format().channels()));
            outputs.push(TargetRecord { before, after: self.store(array)?, channels });
        }
        let blocks = kernel.blocks().zip(pass.download_blocks()?);
        let initial = fresh.state().uniforms;
        let uniform = |&(name, kind, words): &(&str, _, &[u32])| UniformRecord {
            name: name.into(),
            kind,
            words: words.into(),
            is_initial: initial.contains(&(name, kind, words)),
        };
        Ok(Step {
            pass: self.summary.passes,
            kernel: self.kernel(kernel, targets[0].gpu()),
            uniforms: state.uniforms.iter().map(uniform).collect(),
            blocks: blocks.map(|((name, _), bytes)| (name.to_owned(), self.writer.bytes(&bytes))).collect(),
            inputs,
            depth: state.depth.and_then(|_| outputs.pop()),
            targets: outputs,
            region: state.region.clone(),
            geometry: state.geometry,
            blend: state.blend,
            cost: state.cost,
            drops_channels: state.drops_channels,
        })
    }

    /// Once there is no room it reads nothing more, and the pass is given up.
    fn store(&mut self, array: &AnyArray) -> Result<Bytes> {
        if self.writer.is_full() || array.shape().len() * array.format().bytes() > MAX_BYTES {
            self.summary.stopped_at = Some(self.summary.passes);
        }
        if self.summary.stopped_at.is_some() { Ok(0) } else { Ok(self.writer.bytes(&download(array)?)) }
    }

    fn kernel(&mut self, kernel: &Kernel, gpu: &Gpu) -> usize {
        let stages = [kernel.vertex_text(), kernel.fragment_text()];
        let texts = stages.map(|stage| self.writer.bytes(stage.as_str().as_bytes()));
        if !self.kernels.contains_key(&texts) {
            let [vertex, fragment] = stages.map(|stage| self.stage(stage, gpu.options().shaders.as_deref()));
            self.writer.kernel(&KernelRecord { vertex, fragment });
            self.kernels.insert(texts, self.kernels.len());
        }
        self.kernels[&texts]
    }

    /// A file among the `replacements` goes by the name of the embedded one that it replaces.
    fn stage(&mut self, stage: &ShaderText, replacements: Option<&Path>) -> StageRecord {
        let replaced =
            |name: &str| Some(Path::new(name).strip_prefix(replacements?).ok()?.to_str()?.replace('\\', "/"));
        let file = |(name, text): (&str, &str)| {
            let name = replaced(name).filter(|path| is_embedded(path)).unwrap_or_else(|| name.to_owned());
            (name, self.writer.bytes(text.as_bytes()))
        };
        StageRecord {
            files: stage.files().map(file).collect(),
            text: self.writer.bytes(stage.as_str().as_bytes()),
            defines: stage.defines().to_vec(),
            follows_another: stage.follows_another(),
        }
    }
}

fn describe(variable: &str, array: &AnyArray, data: Bytes) -> ArrayRecord {
    let (variable, name) = (variable.to_owned(), array.name().to_owned());
    ArrayRecord {
        variable,
        name,
        shape: array.shape(),
        format: array.format(),
        sampling: array.sampling(),
        data,
    }
}

/// Every element of any array.
pub(super) fn download(array: &AnyArray) -> Result<Vec<u8>> {
    if array.format() == Format::Depth {
        return depth::download(array);
    }
    let mut bytes = vec![0; array.shape().len() * array.format().bytes()];
    array.download_bytes(Region::all(), &mut bytes).map(|()| bytes)
}

/// Two observers, each with whether it wants the present pass.
struct Both([(Rc<RefCell<dyn Observer>>, bool); 2]);

impl Both {
    fn tell(&self, mut news: impl FnMut(&mut dyn Observer) -> Result<()>) -> Result<()> {
        self.0.iter().filter(|each| each.1).try_for_each(|(observer, _)| news(&mut *observer.borrow_mut()))
    }
}

impl Observer for Both {
    fn wants(&mut self, pass: &Pass<'_>) -> bool {
        self.0.iter_mut().for_each(|(observer, wants)| *wants = observer.borrow_mut().wants(pass));
        self.0.iter().any(|each| each.1)
    }

    fn before(&mut self, pass: &Pass<'_>, targets: &[&AnyArray]) -> Result<()> {
        self.tell(|observer| observer.before(pass, targets))
    }

    fn drawn(&mut self, record: PassRecord<'_, '_>) -> Result<()> {
        self.tell(|observer| observer.drawn(record.clone()))
    }

    fn read_back(&mut self, array: &AnyArray, calls: Vec<String>) {
        self.0.iter().for_each(|(observer, _)| observer.borrow_mut().read_back(array, calls.clone()));
    }

    fn prepared(&mut self, what: &str, calls: Vec<String>) {
        self.0.iter().for_each(|(observer, _)| observer.borrow_mut().prepared(what, calls.clone()));
    }
}
