//! An array against the user's own result.

use quadpass_core::check::Comparison;

use super::data::Data;
use super::files::Input;
use super::layout::Layout;
use crate::error::{Error, Result};
use crate::formats::npy::describe_shape;
use crate::stream::Scalar;
use crate::trace::Trace;

const FLOAT_TOLERANCE: f64 = 1e-5;
/// Just over half a step of an 8-bit sample.
const PNG_TOLERANCE: f64 = 0.002;

/// How far a value may be from an expected one, `b`. A NaN or an infinity matches only its like.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Tolerance {
    /// This times max(1, |b|). By default it is 1e-5; 0.002 against a PNG; and 0 for integers.
    Scaled(f64),
    /// `atol + rtol |b|`, as in NumPy.
    Close {
        /// The relative part.
        rtol: f64,
        /// The absolute part.
        atol: f64,
    },
}

impl Tolerance {
    fn bound(self, expected: f64) -> f64 {
        let size = if expected.is_finite() { expected.abs() } else { 0.0 };
        let bound = match self {
            Self::Scaled(share) => share * size.max(1.0),
            Self::Close { rtol, atol } => atol + rtol * size,
        };
        bound.min(f64::MAX)
    }

    /// Of `pairs` of an actual and an expected value: the worst, its index, and how many are past their bounds.
    pub fn judge(self, pairs: impl IntoIterator<Item = (f64, f64)>) -> (Comparison, usize, usize) {
        let compare = |(actual, expected)| Comparison::scalar("", actual, expected, self.bound(expected));
        // Of those that are past a bound of zero, the furthest off is the worst.
        let severity = |each: &Comparison| match each.error() {
            0.0 => (0.0, 0.0),
            error => (error / each.bound, error),
        };
        let (mut misses, mut worst) = (0, (0, compare((0.0, 0.0))));
        for (index, this) in pairs.into_iter().map(compare).enumerate() {
            misses += usize::from(!this.ok());
            if index == 0 || severity(&this) > severity(&worst.1) {
                worst = (index, this);
            }
        }
        (Comparison { element: format!("element {}", worst.0), ..worst.1 }, worst.0, misses)
    }
}

/// How an array compares with what was expected of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// The array's name.
    pub array: String,
    /// What it was compared with: a file's name, as a rule.
    pub against: String,
    /// The element that comes nearest to its bound, or goes furthest past it.
    pub worst: Comparison,
    /// How many values are past their bounds.
    pub misses: usize,
    /// How many were compared.
    pub values: usize,
    /// That of the worst.
    pub(super) index: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Expectation {
    pub(super) array: String,
    pub(super) against: String,
    pub(super) is_image: bool,
    layout: Layout,
    data: Data,
    tolerance: Tolerance,
}

impl Expectation {
    pub(super) fn read(
        name: &str,
        layout: Layout,
        input: &Input,
        tolerance: Option<Tolerance>,
    ) -> Result<Self> {
        let differs = |given: &[usize]| {
            let [given, wanted] = [given, &layout.axes()].map(describe_shape);
            Error::Input(format!("its shape is {given}, but '{name}' has the shape {wanted}"))
        };
        let count = |axes: &[usize]| axes.iter().fold(1_usize, |count, &axis| count.saturating_mul(axis));
        let parsed = input.read(name, false, &|given| {
            if count(given) > layout.len() { Err(differs(given)) } else { Ok(()) }
        })?;
        if !layout.matches(&parsed.data.shape) {
            return Err(input.blame(name, differs(&parsed.data.shape)));
        }
        let tolerance = tolerance.unwrap_or(Tolerance::Scaled(match layout.scalar {
            Scalar::Float if parsed.is_image => PNG_TOLERANCE,
            Scalar::Float => FLOAT_TOLERANCE,
            _ => 0.0,
        }));
        let (array, against) = (name.to_owned(), input.label(name));
        Ok(Self { array, against, is_image: parsed.is_image, layout, data: parsed.data, tolerance })
    }

    /// Makes the `trace` open on a `result` that misses.
    pub(super) fn note_miss(&self, result: &Data, trace: &Trace) {
        if let Judgement { misses: 1.., worst, index, .. } = self.judge(result) {
            let [actual, expected] = [result, &self.data].map(|data| Vec::from_iter(data.values()));
            let subject = format!("'{}' against {}", self.array, self.against);
            trace.note_mismatch(&subject, &worst, index, self.layout.shape, [&actual, &expected]);
        }
    }

    pub(super) fn judge(&self, result: &Data) -> Judgement {
        let (worst, index, misses) = self.tolerance.judge(result.values().zip(self.data.values()));
        let worst = Comparison { element: self.layout.place(index), ..worst };
        Judgement {
            array: self.array.clone(),
            against: self.against.clone(),
            worst,
            misses,
            index,
            values: self.layout.len(),
        }
    }
}
