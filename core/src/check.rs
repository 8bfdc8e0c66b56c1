//! A result against its CPU twin, with a bound: how far it is from the right one, told by its worst element.
//!
//! ```
//! use quadpass_core::check::{Comparison, F32_ROUNDING};
//!
//! let exact = [0.1f64, 0.2, 0.3];
//! let rounded = exact.map(|x| x as f32);
//! assert!(Comparison::within(rounded, exact, |i| F32_ROUNDING * exact[i]).ok());
//! assert!(!Comparison::exact(rounded, exact).ok());
//! ```

mod canary;
pub(crate) mod witness;

use std::fmt;

pub use canary::canary;

use crate::error::Result;

/// The relative error of one rounding to f32: 2⁻²⁴. Bounds are multiples of it.
pub const F32_ROUNDING: f64 = f32::EPSILON as f64 / 2.0;

/// The element that comes nearest to its bound, or goes furthest past it.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// Which element that is, in words.
    pub element: String,
    /// What the result has there.
    pub actual: f64,
    /// What it should have.
    pub expected: f64,
    /// By how much the two may differ.
    pub bound: f64,
}

impl Comparison {
    /// One number, which `element` names, may be off by `bound`.
    pub fn scalar(element: impl Into<String>, actual: f64, expected: f64, bound: f64) -> Self {
        Self { element: element.into(), actual, expected, bound }
    }

    /// Every element must be equal.
    pub fn exact<A: Into<f64>, E: Into<f64>>(
        actual: impl IntoIterator<Item = A>,
        expected: impl IntoIterator<Item = E>,
    ) -> Self {
        Self::within(actual, expected, |_| 0.0)
    }

    /// Element `i` may be off by `bound(i)`. Results of different lengths fail.
    pub fn within<A: Into<f64>, E: Into<f64>>(
        actual: impl IntoIterator<Item = A>,
        expected: impl IntoIterator<Item = E>,
        bound: impl Fn(usize) -> f64,
    ) -> Self {
        let (mut actual, mut expected) = (actual.into_iter(), expected.into_iter());
        let (mut worst, mut highest) = (None, f64::NEG_INFINITY);
        let mut witnessed = witness::present().map(|witness| (witness, Vec::new()));
        for index in 0.. {
            let this = match (actual.next(), expected.next()) {
                (Some(a), Some(e)) => Self::scalar(String::new(), a.into(), e.into(), bound(index)),
                (None, None) => break,
                (a, e) => {
                    let lengths = [a.iter().count() + actual.count(), e.iter().count() + expected.count()];
                    let [actual, expected] = lengths.map(|rest| (index + rest) as f64);
                    return Self::scalar("the number of elements", actual, expected, 0.0);
                }
            };
            if let Some((_, pairs)) = &mut witnessed {
                pairs.push([this.actual, this.expected]);
            }
            let severity = this.severity();
            if severity > highest {
                (worst, highest) = (Some((index, this)), severity);
            }
        }
        if let (Some((witness, pairs)), Some((index, worst)), true) = (witnessed, &worst, highest > 1.0) {
            witness.borrow_mut().failed(worst, *index, &pairs);
        }
        match worst {
            Some((index, worst)) => Self { element: format!("element {index}"), ..worst },
            None => Self::scalar("the number of elements", 0.0, 0.0, 0.0),
        }
    }

    /// The worst of several cases, of which there must be at least one.
    pub fn worst_of(cases: impl IntoIterator<Item = Result<Self>>) -> Result<Self> {
        let cases: Vec<Self> = cases.into_iter().collect::<Result<_>>()?;
        Ok(cases.into_iter().reduce(Self::or_worse).unwrap_or(Self::scalar(
            "the number of cases",
            0.0,
            1.0,
            0.0,
        )))
    }

    /// Whichever of the two uses more of its bound.
    #[must_use]
    pub fn or_worse(self, other: Self) -> Self {
        if other.severity() > self.severity() { other } else { self }
    }

    /// Says what the element belongs to: `element 7` becomes `element 7 of the jerk`.
    #[must_use]
    pub fn of(self, whole: impl fmt::Display) -> Self {
        Self { element: format!("{} of {whole}", self.element), ..self }
    }

    /// Zero for equal infinities and for two NaNs, and infinite where only one is NaN.
    pub fn error(&self) -> f64 {
        if self.actual == self.expected || (self.actual.is_nan() && self.expected.is_nan()) {
            return 0.0;
        }
        let error = (self.actual - self.expected).abs();
        if error.is_nan() { f64::INFINITY } else { error }
    }

    /// Whether the error is within the bound.
    pub fn ok(&self) -> bool {
        self.severity() <= 1.0
    }

    /// The error as a share of the bound. An infinite or NaN bound vouches for nothing.
    pub(crate) fn severity(&self) -> f64 {
        match self.error() {
            0.0 => 0.0,
            error if self.bound.is_finite() && self.bound > 0.0 => error / self.bound,
            _ => f64::INFINITY,
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { element, actual, expected, bound } = self;
        write!(
            f,
            "{element} is {actual:?}, expected {expected:?}: error {:.2e}, bound {bound:.2e}",
            self.error()
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worst_element_is_judged_against_its_own_bound() {
        let worst = Comparison::within([1.5, 2.2, 3.0], [1.0, 2.0, 3.0], |i| [1.0, 0.1, 0.0][i]);
        assert_eq!((worst.element.as_str(), worst.ok()), ("element 1", false));
        assert!(Comparison::within([1.5], [1.0], |_| 0.5).ok());
    }

    #[test]
    fn nothing_doubtful_passes() {
        assert!(!Comparison::within([f64::NAN, 1.0], [1.0, 1.0], |_| 9.0).ok());
        assert!(!Comparison::within([2.0], [1.0], |_| f64::NAN).ok());
        assert!(!Comparison::within([2.0], [1.0], |_| f64::INFINITY).ok());
        assert!(!Comparison::exact([1.0], [1.0, 2.0]).ok());
        assert!(!Comparison::worst_of([]).unwrap().ok());
        assert!(Comparison::exact([f64::NAN, f64::INFINITY], [f64::NAN, f64::INFINITY]).ok());
    }
}
