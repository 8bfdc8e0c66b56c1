//! The sum as a convolution with −1/r, by FFTs that never store or transform the zero padding.
//!
//! A product of spectra of length L is a cyclic convolution: mass also acts from L cells to either side. The
//! usual cure pads each axis with zeros to 2L. Half of that longer transform's frequencies make a transform
//! of length L by themselves, and so the zeros need not exist:
//!
//! - At the frequencies k + ¼, whatever wraps around the axis is multiplied by ±i. At the mirrored
//!   frequencies −(k + ¼) it is multiplied by ∓i, so in the mean of the two results the images cancel.
//! - For a real density the two results are complex conjugates. So one axis needs only one of them, and the
//!   real part is taken at the end.
//! - −1/r is even, so one spectrum of it serves every choice of mirrored axes.
//!
//! The axes branch one after another into 1, 2 and 4 transforms. With those of −1/r and the way back, that
//! is 17 sweeps over L³ cells, where three transforms of the padded cube would make 72.
//!
//! A fetch of four channels costs no more than one of two, so a texel holds two cells: the even cells along
//! x and the odd ones are transformed side by side, and meet only in multiply.frag.

use std::mem::swap;

use super::ProgressCallback;
use super::grid::extents;
use crate::error::Result;
use crate::stream::fft::{self, Step};
use crate::stream::{Array, Gpu, Kernel, PingPong, Shape, Source};

/// Two complex numbers.
pub(super) type Pair = [f32; 4];
type Work = PingPong<Array<Pair>>;

/// The most arrays of pairs that a [`Convolution`] has.
pub(super) const ARRAYS_OF_PAIRS: usize = 7;

/// Computes potentials of one shape without allocating.
pub(super) struct Convolution {
    /// The steps of each axis that is longer than one texel. x comes last.
    axes: Vec<Vec<Step<Pair>>>,
    green: Kernel,
    multiply: Kernel,
    pack: Kernel,
    unpack: Kernel,
    green_spectrum: Array<Pair>,
    work: Work,
    /// One for each axis but the first.
    forks: Vec<Fork>,
    potential: Array<f32>,
}

/// Where an axis branches: what both transforms start from, and the result of the first.
struct Fork {
    input: Array<Pair>,
    plain: Array<Pair>,
    join: Kernel,
}

/// The pairs that hold a grid of `shape`, with each side rounded up to a length that the FFT is quick at.
pub(super) fn shape_in_pairs(shape: Shape) -> Shape {
    let [width, height, depth] = shape.extents();
    let fast = |side| fft::fast_length(side).unwrap_or(side);
    Shape::volume(fast(width.div_ceil(2)), fast(height), fast(depth))
}

impl Convolution {
    pub(super) fn new(gpu: &Gpu, shape: Shape) -> Result<Self> {
        let texels = shape_in_pairs(shape);
        let axes = Step::for_axes(gpu, texels, 0.25)?;
        let fork = |_| {
            let (input, plain) = (gpu.zeros("fork input", texels)?, gpu.zeros("plain branch", texels)?);
            Ok(Fork { input, plain, join: gpu.kernel(Source::library("potential/join.frag"))? })
        };
        Ok(Self {
            green: gpu.kernel(Source::library("potential/green.frag"))?,
            multiply: gpu.kernel(Source::library("potential/multiply.frag"))?,
            pack: gpu.kernel(Source::library("potential/pack.frag"))?,
            unpack: gpu.kernel(Source::library("potential/unpack.frag"))?,
            green_spectrum: gpu.zeros("spectrum", texels)?,
            work: PingPong::with_twin(gpu.zeros("transform", texels)?)?,
            forks: (1..axes.len()).map(fork).collect::<Result<_>>()?,
            potential: gpu.zeros("potential", shape)?,
            axes,
        })
    }

    pub(super) fn potential(
        &mut self,
        masses: &Array<f32>,
        progress: &mut dyn ProgressCallback,
    ) -> Result<&Array<f32>> {
        let (cells, texels) = (extents(masses.shape()), extents(self.green_spectrum.shape()));
        let (work, branches) = (&mut self.work, 1 << self.forks.len());
        // The forks add their branches up, and this weight makes the sum a mean.
        let weight = 1.0 / branches as f32;
        self.green.pass().set("texels", texels).set("weight", weight).write(work.current_mut())?;
        self.axes.iter().try_for_each(|steps| forward(steps, false, work))?;
        swap(work.current_mut(), &mut self.green_spectrum);

        let mut done = 0;
        let mut multiply = |work: &mut Work, mirrored: bool| {
            masses.gpu().finish()?;
            done += 1;
            progress.advanced(f64::from(done) / f64::from(branches + 1));
            work.advance(|old, new| {
                let mut pass = self.multiply.pass();
                pass.read("spectra", old)
                    .read("green", &self.green_spectrum)
                    .set("mirrored", mirrored)
                    .write(new)
            })
        };
        let (first, others) = match &self.axes[..] {
            [first, others @ ..] => (&first[..], others),
            [] => Default::default(),
        };
        let mut pack = self.pack.pass();
        pack.read("masses", masses).set("cells", cells).set("texels", texels).write(work.current_mut())?;
        forward(first, false, work)?;
        branch(others, &mut self.forks, false, work, &mut multiply)?;
        inverse(first, false, work)?;
        let mut unpack = self.unpack.pass();
        unpack
            .read("pairs", work.current())
            .set("cells", cells)
            .set("texels", texels)
            .write(&mut self.potential)?;
        Ok(&self.potential)
    }

    /// The result of the latest [`potential`](Self::potential).
    pub(super) fn result(&self) -> &Array<f32> {
        &self.potential
    }

    /// The radix of each FFT pass that [`potential`](Self::potential) draws.
    pub(super) fn radices(&self) -> impl Iterator<Item = usize> {
        let sweeps = |(axis, steps): (usize, _)| std::iter::repeat_n(steps, 1 + (2 << axis));
        self.axes.iter().enumerate().flat_map(sweeps).flatten().map(|step: &Step<Pair>| step.radix)
    }
}

/// Transforms `work` along each of `axes` both plainly and mirrored, lets `multiply` act on every full
/// spectrum, transforms back, and leaves the sum of the results in `work`.
fn branch(
    axes: &[Vec<Step<Pair>>],
    forks: &mut [Fork],
    last_axis_mirrored: bool,
    work: &mut Work,
    multiply: &mut dyn FnMut(&mut Work, bool) -> Result<()>,
) -> Result<()> {
    let ([steps, axes @ ..], [fork, forks @ ..]) = (axes, forks) else {
        return multiply(work, last_axis_mirrored);
    };
    let (outermost, inner) = (&steps[0], &steps[1..]);
    swap(work.current_mut(), &mut fork.input);
    for mirrored in [false, true] {
        outermost.forward(&fork.input).set("mirrored", mirrored).write(work.current_mut())?;
        forward(inner, mirrored, work)?;
        branch(axes, forks, mirrored, work, multiply)?;
        inverse(inner, mirrored, work)?;
        // The second branch was the input's last reader.
        let result = if mirrored { &mut fork.input } else { &mut fork.plain };
        outermost.inverse(work.current()).set("mirrored", mirrored).write(result)?;
    }
    fork.join.pass().read("plain", &fork.plain).read("mirrored", &fork.input).write(work.current_mut())
}

fn forward(steps: &[Step<Pair>], mirrored: bool, work: &mut Work) -> Result<()> {
    for step in steps {
        work.advance(|old, new| step.forward(old).set("mirrored", mirrored).write(new))?;
    }
    Ok(())
}

fn inverse(steps: &[Step<Pair>], mirrored: bool, work: &mut Work) -> Result<()> {
    for step in steps.iter().rev() {
        work.advance(|old, new| step.inverse(old).set("mirrored", mirrored).write(new))?;
    }
    Ok(())
}
