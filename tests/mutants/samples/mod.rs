//! Sample runs: small jobs of the kind that users run, which share nothing with the checks. They decide whether a
//! mutant that no check catches matters.

mod stream;
mod systems;

use std::fmt;
use std::rc::Rc;

use quadpass::{Backend, Gpu, Result, Variant};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// What a run gives its user: one list for each quantity, since each has a scale of its own.
pub type Results = Vec<Vec<f64>>;

type Run = dyn Fn(&Gpu, &Backend) -> Result<Results>;

/// The floors, as shares of a quantity's largest value: for whole numbers, and for a short run in single precision.
const EXACT: f64 = 0.0;
const SINGLE: f64 = 1e-6;

pub struct Sample {
    pub name: String,
    variant: Variant,
    /// A change below this share of the largest value never counts.
    pub floor: f64,
    /// Files that it draws with where no observer sees.
    pub unobserved: &'static [&'static str],
    pub run: Rc<Run>,
}

impl Sample {
    /// The same run on the classic and on the tuned path.
    fn both(name: &str, floor: f64, run: impl Fn(&Gpu, &Backend) -> Result<Results> + 'static) -> [Self; 2] {
        let run: Rc<Run> = Rc::new(run);
        [Variant::Classic, Variant::Tuned].map(|variant| Self {
            name: name.to_owned(),
            variant,
            floor,
            unobserved: &[],
            run: run.clone(),
        })
    }

    /// A run of what has one kernel for both paths.
    fn tuned(name: &str, floor: f64, run: impl Fn(&Gpu, &Backend) -> Result<Results> + 'static) -> Self {
        let [_, tuned] = Self::both(name, floor, run);
        tuned
    }

    pub fn run_gl(&self, gpu: &Gpu) -> Result<Results> {
        (self.run)(gpu, &Backend::Gl(gpu.clone(), self.variant))
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.variant)
    }
}

pub fn all() -> Vec<Sample> {
    stream::samples().into_iter().chain(systems::samples()).collect()
}

/// The results with the right shaders, each with how far rounding alone may move it.
pub struct Reference(Vec<(Vec<f64>, f64)>);

impl Reference {
    /// Rounding is measured: it is four times the distance from the CPU path's results, and at least the floor.
    /// Paths that are far apart differ in method, and then the floor alone counts.
    pub fn new(results: Results, exact: &Results, floor: f64) -> Self {
        let with_rounding = |(result, exact): (Vec<f64>, &Vec<f64>)| {
            let (size, error) = (largest(&result), distance(&result, exact));
            let measured = if error < 1e-3 * size { 4.0 * error } else { 0.0 };
            (result, measured.max(floor * size))
        };
        Self(results.into_iter().zip(exact).map(with_rounding).collect())
    }

    /// By how much `results` differ, if that is more than rounding.
    pub fn change(&self, results: &Results) -> Option<String> {
        self.0.iter().zip(results).enumerate().find_map(|(number, ((usual, rounding), result))| {
            let (change, size) = (distance(usual, result), largest(usual));
            let shares = format!("{:.1e}, rounding {:.1e}", change / size, rounding / size);
            (change > *rounding).then(|| format!("changes result {number} by {shares}"))
        })
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(usual, rounding)| write!(f, " {:.1e}", rounding / largest(usual)))
    }
}

fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, value| value.abs().max(most))
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    let gaps = Vec::from_iter(a.iter().zip(b).map(|(a, b)| a - b));
    if a.len() != b.len() || gaps.iter().any(|gap| gap.is_nan()) { f64::INFINITY } else { largest(&gaps) }
}

/// Numbers spread evenly from 0 to 1.
fn noise(seed: u64, count: usize) -> Vec<f32> {
    ChaCha8Rng::seed_from_u64(seed).random_iter().take(count).collect()
}

fn wide<T: Into<f64>>(values: impl IntoIterator<Item = T>) -> Vec<f64> {
    values.into_iter().map(Into::into).collect()
}
