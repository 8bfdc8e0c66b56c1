//! A program's arrays and passes one at a time, for a caller that orders the passes itself.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use smallvec::SmallVec;

use super::store::{AnyReducer, Store};
use super::{CutLoop, Memo};
use crate::error::{Error, Result, refuse};
use crate::program::layout::Layout;
use crate::program::plan::ArrayPlan;
use crate::program::plan::steps::{Draw, Extent};
use crate::program::shader::{ANY_WIDTH, Bindings, Shader};
use crate::stream::reduce::Operation;
use crate::stream::{AnyArray, Filter, Gpu, Scalar, Source, Variant, Wrap, foreign};

/// A test gives a shader new data at each use, and that may lengthen its loops. Each look for a cut one costs a pass, so
/// a simulation is spared it after this many.
const WATCHED_USES: u64 = 64;

/// An array on the GPU that has the axes and channels of one on the host, as a program's arrays do.
#[derive(Debug)]
pub struct KeptArray {
    plan: ArrayPlan,
    store: RefCell<Store>,
    reducers: Vec<(Operation, Option<AnyReducer>)>,
}

impl KeptArray {
    /// An array of these `axes`, as NumPy lists them, whose numbers have the bits of `words` or are zeros. A volume is
    /// folded, and so is a line that is too long for a row.
    pub fn new(
        gpu: &Gpu,
        name: &str,
        axes: &[usize],
        scalar: Scalar,
        sampling: (Filter, Wrap),
        words: Option<&[u32]>,
    ) -> Result<Self> {
        let lay_out = || {
            let layout = Layout::of(axes, None, scalar)?;
            let layout = if layout.require_fit(gpu).is_err() { layout.folded() } else { layout };
            layout.require_fit(gpu).map(|()| layout)
        };
        let mut plan =
            ArrayPlan::zeros(name, lay_out().map_err(|error| error.in_file(format!("'{name}'").as_ref()))?);
        plan.sample(sampling.0, sampling.1)?;
        Ok(Self { store: Store::new(gpu, &plan, words)?.into(), plan, reducers: Vec::new() })
    }

    /// Gives it a second texture, so that a pass may read it and write it.
    pub fn ping_pong(&mut self) -> Result<()> {
        self.store.get_mut().add_spare(&self.plan)
    }

    /// Replaces its numbers by those whose bits are `words`.
    pub fn upload(&mut self, words: &[u32]) -> Result<()> {
        self.store.get_mut().upload(&self.plan, words)
    }

    /// Waits for the passes so far, and reads the bits of its numbers back.
    pub fn download_into(&self, words: &mut [u32]) -> Result<()> {
        self.plan.layout.download_into(self.store.borrow().current(), words)
    }

    /// Combines each channel.
    pub fn reduce(&mut self, operation: Operation) -> Result<Vec<f64>> {
        let place = self.reducers.iter().position(|known| known.0 == operation).unwrap_or_else(|| {
            self.reducers.push((operation, None));
            self.reducers.len() - 1
        });
        self.store.get_mut().reduce(&self.plan, (Variant::Tuned, operation), &mut self.reducers[place].1)
    }
}

/// A [`Shader`] whose passes are checked as they are made, where the borrow checker cannot. Its loops are tried out
/// as a [`Runner`](super::Runner) tries them, and when a uniform or an array has a new size. Each of its first 64 uses
/// looks for a cut loop too.
///
/// ```
/// use quadpass::Gpu;
/// use quadpass::program::{KeptArray, KeptShader};
/// use quadpass::stream::Scalar;
///
/// const COUNT: &str = "#version 330 core
///     uniform usampler2D old;
///     out uint next;
///     void main() { next = texelFetch(old, ivec2(gl_FragCoord.xy), 0).r + 1u; }";
///
/// let gpu = Gpu::headless()?;
/// let mut count = KeptShader::compile(&gpu, COUNT.into(), None)?;
/// let mut state = KeptArray::new(&gpu, "state", &[2], Scalar::Uint, Default::default(), Some(&[3, 5]))?;
/// assert!(count.pass(&[("old", &state)], &[], &[&state]).is_err());
/// state.ping_pong()?;
/// count.pass(&[("old", &state)], &[], &[&state])?;
/// let mut words = [0; 2];
/// state.download_into(&mut words)?;
/// assert_eq!(words, [4, 6]);
/// # Ok::<(), quadpass::Error>(())
/// ```
#[derive(Debug)]
pub struct KeptShader {
    draw: Draw,
    folds: bool,
    /// The sizes, to within a quarter, that each uniform and array has been tried out with. Any may count a loop's turns.
    tried: HashMap<String, BTreeSet<u64>>,
    memo: Memo,
    granted: Option<u32>,
    cut_loops: Vec<CutLoop>,
}

impl KeptShader {
    /// As [`Shader::compile`].
    pub fn compile(gpu: &Gpu, fragment: Source, vertex: Option<Source>) -> Result<Self> {
        let mut shader = Shader::compile(gpu, fragment.clone(), vertex.clone())?;
        if shader.needs_any_width() {
            let define = |source: Source| source.define(ANY_WIDTH.0, ANY_WIDTH.1);
            shader = Shader::compile(gpu, define(fragment), vertex.map(define))?;
        }
        let (tried, granted, cut_loops) = Default::default();
        let memo = Memo { watched_uses: WATCHED_USES, ..Memo::default() };
        Ok(Self { folds: shader.folds(), draw: Draw::plain(shader), tried, memo, granted, cut_loops })
    }

    /// Its names and types.
    pub fn shader(&self) -> &Shader {
        &self.draw.shader
    }

    /// As [`Runner::cut_loops`](super::Runner::cut_loops).
    pub fn cut_loops(&self) -> &[CutLoop] {
        &self.cut_loops
    }

    /// Runs it for each element of `writes`, which are in the order of its outputs. Where no fragment is drawn, an array
    /// keeps its values. One that is also among the `reads` must be able to [ping-pong](KeptArray::ping_pong).
    pub fn pass(
        &mut self,
        reads: &[(&str, &KeptArray)],
        uniforms: &[(&str, &[f64])],
        writes: &[&KeptArray],
    ) -> Result<()> {
        let is_read = |array: &KeptArray| reads.iter().any(|read| std::ptr::eq(read.1, array));
        self.check(reads, writes, is_read)?;
        let shape = writes[0].plan.layout.shape;
        self.draw.extent = Extent::whole(shape);
        self.memo.is_due = self.has_new_size(reads, uniforms, writes[0]);
        let mut targets: SmallVec<[AnyArray; 2]> =
            writes.iter().map(|array| array.store.borrow_mut().lend(is_read(array))).collect();
        let drawn = (|| {
            let stores: SmallVec<[_; 8]> = reads.iter().map(|read| read.1.store.borrow()).collect();
            let mut bindings = Bindings::new(targets[0].texture_size());
            bindings.arrays.extend(reads.iter().zip(&stores).map(|(read, store)| (read.0, store.current())));
            bindings.uniforms.extend_from_slice(uniforms);
            let Self { draw, memo, granted, cut_loops, .. } = self;
            memo.count_use(draw, &bindings, &mut targets, granted, cut_loops)?;
            for (target, array) in targets.iter_mut().zip(writes) {
                if !draw.covers_its_region() && is_read(array) {
                    foreign::copy(array.store.borrow().current(), target)?;
                }
            }
            draw.shader.with_pass(&bindings, |pass| {
                memo.most_in_a_draw.inspect(|&most| _ = pass.at_most(most));
                pass.write(&mut targets[..])
            })
        })();
        for (target, array) in targets.into_iter().zip(writes) {
            array.store.borrow_mut().take_back(target, drawn.is_ok() || !is_read(array));
        }
        // The trial may not have been made.
        drawn.inspect_err(|_| self.tried.clear())
    }

    /// Whether the shader has a loop, and is given a size that it has not been tried out with.
    fn has_new_size(
        &mut self,
        reads: &[(&str, &KeptArray)],
        uniforms: &[(&str, &[f64])],
        output: &KeptArray,
    ) -> bool {
        if self.draw.shader.translation.first_loop.is_none() {
            return false;
        }
        let arrays = reads.iter().copied().chain([("", output)]).flat_map(|(name, array)| {
            let shape = array.plan.layout.shape;
            shape.extents().into_iter().chain([shape.len()]).map(move |count| (name, count as f64))
        });
        let numbers =
            uniforms.iter().flat_map(|&(name, numbers)| numbers.iter().map(move |&each| (name, each)));
        let mut is_new = false;
        for (name, number) in arrays.chain(numbers) {
            // The sign, the exponent and two more bits.
            let size = number.to_bits() >> 50;
            if !self.tried.get(name).is_some_and(|tried| tried.contains(&size)) {
                is_new |= self.tried.entry(name.to_owned()).or_default().insert(size);
            }
        }
        is_new
    }

    fn check(
        &self,
        reads: &[(&str, &KeptArray)],
        writes: &[&KeptArray],
        is_read: impl Fn(&KeptArray) -> bool,
    ) -> Result<()> {
        let (name, outputs) = (self.shader().name(), self.shader().outputs());
        let mistake = |cause: String| Err(Error::Binding(format!("{name}: {cause}")));
        if writes.len() != outputs.len() {
            let names = Vec::from_iter(outputs.iter().map(|output| format!("'{}'", output.name))).join(", ");
            let count = writes.len();
            let hint = if count > outputs.len() {
                "; a driver may drop an output that is never written"
            } else {
                ""
            };
            return mistake(format!("its outputs are {names}, but the pass writes {count} arrays{hint}"));
        }
        for (place, &array) in writes.iter().enumerate() {
            let own = &array.plan.name;
            if writes[..place].iter().any(|&other| std::ptr::eq(other, array)) {
                return mistake(format!("two outputs write '{own}'; give each its own array"));
            }
            if is_read(array) && !array.store.borrow().has_spare() {
                return mistake(format!(
                    "the pass reads '{own}', which it writes; write another array, or use `KeptArray::ping_pong`"
                ));
            }
        }
        let mut all = reads.iter().map(|read| read.1).chain(writes.iter().copied());
        if let Some(folded) = all.find(|array| !self.folds && array.plan.layout.shape.rank() != 2) {
            refuse!(
                "{name}: '{}' is folded; reshape it to (rows, columns), or include \"lib/array.glsl\" to find its elements",
                folded.plan.name
            );
        }
        Ok(())
    }
}
