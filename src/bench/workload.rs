//! A workload: a computation to time, with an account of its work and a check of its result.

use std::fmt;

use crate::error::Result;
use crate::stream::{Backend, Gpu, Variant};
use crate::verify::Comparison;

/// One of the three paths, before a GPU is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Path {
    Classic,
    Tuned,
    Cpu,
}

impl Path {
    pub(crate) const ALL: [Self; 3] = [Self::Classic, Self::Tuned, Self::Cpu];

    pub(crate) fn on(self, gpu: &Gpu) -> Backend {
        match self {
            Self::Classic => Backend::Gl(gpu.clone(), Variant::Classic),
            Self::Tuned => Backend::Gl(gpu.clone(), Variant::Tuned),
            Self::Cpu => Backend::Cpu,
        }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Classic => "classic",
            Self::Tuned => "tuned",
            Self::Cpu => "cpu",
        })
    }
}

/// How large a workload should make itself: one of three sizes, times a factor.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    size: Size,
    factor: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Size {
    Smoke,
    Small,
    Full,
}

impl Scale {
    /// Just enough to run every line.
    pub const SMOKE: Self = Self { size: Size::Smoke, factor: 1.0 };
    /// For software drivers and `--quick`: a run takes about a tenth of a second on llvmpipe.
    pub const SMALL: Self = Self { size: Size::Small, factor: 1.0 };
    /// For a GPU: the sizes in docs/performance.md.
    pub const FULL: Self = Self { size: Size::Full, factor: 1.0 };

    /// With `factor` times the elements.
    pub(crate) fn times(self, factor: f64) -> Self {
        Self { factor, ..self }
    }

    pub(crate) fn is_smoke(self) -> bool {
        self.size == Size::Smoke
    }

    /// The one of these that goes with this size.
    pub fn pick<T>(self, smoke: T, small: T, full: T) -> T {
        match self.size {
            Size::Smoke => smoke,
            Size::Small => small,
            Size::Full => full,
        }
    }

    /// A number of elements, picked and multiplied by the factor.
    pub fn count(self, smoke: usize, small: usize, full: usize) -> usize {
        self.side(1, smoke, small, full)
    }

    /// The same for the side of something with `dimensions`. It never falls below 4.
    pub fn side(self, dimensions: u8, smoke: usize, small: usize, full: usize) -> usize {
        let stretch = self.factor.powf(f64::from(dimensions).recip());
        ((self.pick(smoke, small, full) as f64 * stretch).round() as usize).max(4)
    }
}

/// What one run did. The fields after the first set it against the device's ceilings, so they count what
/// the kernels really execute; one that cannot bind may stay 0. The GPU itself counts passes, transfers, and
/// what quads and points write.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    /// In the workload's unit: this over the seconds is the rate.
    pub amount: f64,
    /// Float instructions times two, as if each were a multiply-add: all take one slot of the same unit.
    pub flops: f64,
    /// Integer instructions; one may be any function of the bits of three words.
    pub logic: f64,
    /// Calls of `inversesqrt` and the other special functions.
    pub roots: f64,
    /// Bytes fetched from textures.
    pub read: f64,
    /// The number of fetches, which binds before their bytes do if texels are narrow.
    pub fetches: f64,
    pub(crate) triangles: Coverage,
}

/// The fragments that triangles cover, with the bytes that they write, and those of them that are blended.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Coverage {
    pub(crate) fragments: f64,
    pub(crate) written: f64,
    pub(crate) blended: f64,
}

impl Work {
    /// An `amount` that took `fetches` of texels of so many `bytes`.
    pub fn fetching(amount: f64, fetches: f64, bytes: f64) -> Self {
        Self { amount, fetches, read: fetches * bytes, ..Self::default() }
    }

    /// The work of `count` such things, which is worth `amount`.
    pub(crate) fn repeated(self, count: f64, amount: f64) -> Self {
        let Coverage { fragments, written, blended } = self.triangles;
        let [fragments, written, blended] = [fragments, written, blended].map(|each| each * count);
        let [flops, logic, roots, read, fetches] =
            [self.flops, self.logic, self.roots, self.read, self.fetches].map(|each| each * count);
        Self {
            amount,
            flops,
            logic,
            roots,
            read,
            fetches,
            triangles: Coverage { fragments, written, blended },
        }
    }
}

/// A workload that has been set up.
pub struct Trial {
    /// Its size in words, such as `16384x16384`.
    pub(crate) size: String,
    steps: Box<dyn Steps>,
}

impl Trial {
    /// `run` is timed, several times over. `check` then judges what the last run left in `state`.
    pub fn new<S: 'static>(
        size: impl fmt::Display,
        state: S,
        run: impl Fn(&mut S) -> Result<Work> + 'static,
        check: impl Fn(&mut S) -> Result<Comparison> + 'static,
    ) -> Self {
        Self { size: size.to_string(), steps: Box::new((state, run, check)) }
    }

    pub(crate) fn run(&mut self) -> Result<Work> {
        self.steps.run()
    }

    pub(crate) fn check(&mut self) -> Result<Comparison> {
        self.steps.check()
    }
}

impl fmt::Debug for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Trial({})", self.size)
    }
}

/// Hides the type of a trial's state.
trait Steps {
    fn run(&mut self) -> Result<Work>;
    fn check(&mut self) -> Result<Comparison>;
}

impl<S, R: Fn(&mut S) -> Result<Work>, C: Fn(&mut S) -> Result<Comparison>> Steps for (S, R, C) {
    fn run(&mut self) -> Result<Work> {
        self.1(&mut self.0)
    }

    fn check(&mut self) -> Result<Comparison> {
        self.2(&mut self.0)
    }
}

type Prepare = dyn Fn(&Backend, Scale) -> Result<Trial>;

/// A computation to time.
pub struct Workload {
    /// Starts with its system, as in `life/step`.
    pub(crate) name: String,
    /// The unit of the rate, such as `Gcell/s`.
    pub(crate) unit: &'static str,
    pub(crate) paths: &'static [Path],
    pub(crate) prepare: Box<Prepare>,
}

impl fmt::Debug for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Workload({})", self.name)
    }
}

impl Workload {
    /// A workload for all three paths. `name` starts with the system, and `unit` is that of the rate.
    pub fn new(
        name: impl Into<String>,
        unit: &'static str,
        prepare: impl Fn(&Backend, Scale) -> Result<Trial> + 'static,
    ) -> Self {
        Self { name: name.into(), unit, paths: &Path::ALL, prepare: Box::new(prepare) }
    }

    pub(crate) fn only(self, paths: &'static [Path]) -> Self {
        Self { paths, ..self }
    }
}
