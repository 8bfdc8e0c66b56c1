//! A user's reduction, scan or sort against the CPU path, which is given the values unrounded.

use super::{Comparison, Verdict, sample};
use crate::error::Result;
use crate::stream::reduce::{self, Operation};
use crate::stream::{Backend, Variant, scan, sort};

/// An array as the GL paths take it, and as it was given.
pub(crate) struct Flat {
    pub(crate) values: Vec<f32>,
    /// The values before rounding, if that changed any.
    pub(crate) unrounded: Option<Vec<f64>>,
}

impl Flat {
    /// How much rounding to f32 changed all the values together.
    fn rounding(&self) -> f64 {
        let pairs = self.unrounded.iter().flatten().zip(&self.values).filter(|(exact, _)| exact.is_finite());
        pairs.map(|(exact, &value)| (exact - f64::from(value)).abs()).sum()
    }

    /// The sum of the magnitudes, unless no addition can round: whole numbers below 2²⁴ add exactly in any order.
    pub(crate) fn inexact_magnitudes(&self) -> Option<f64> {
        let magnitudes: f64 = self.values.iter().map(|&value| f64::from(value.abs())).sum();
        let is_exact = magnitudes <= f64::from(1 << f32::MANTISSA_DIGITS)
            && self.unrounded.is_none()
            && self.values.iter().all(|value| value.fract() == 0.0);
        (!is_exact).then_some(magnitudes)
    }

    /// The reduction on the CPU path.
    fn reduced(&self, operation: Operation) -> f64 {
        match &self.unrounded {
            Some(unrounded) => reduce::cpu::reduce(operation, unrounded),
            None => reduce::cpu::reduce(operation, &self.values),
        }
    }

    /// A bound on rounding is too loose to show a few lost elements, so a sum is also taken of exact data.
    pub(crate) fn judge_reduction(
        &self,
        backend: &Backend,
        operation: Operation,
        value: f64,
    ) -> Result<Verdict> {
        let exact = self.reduced(operation);
        let verdict = |bound| Verdict::new("the value", Comparison::scalar("the value", value, exact, bound));
        if operation != Operation::Sum {
            return Ok(verdict(if exact.is_finite() {
                (exact - f64::from(exact as f32)).abs()
            } else {
                0.0
            }));
        }
        let variant = if let Backend::Gl(_, variant) = backend { *variant } else { Variant::default() };
        let bound = match self.inexact_magnitudes() {
            Some(_) if exact.is_finite() => reduce::slice_sum_bound(variant, &self.values) + self.rounding(),
            _ => 0.0,
        };
        // One channel sums at most 2²⁰ of them on the GPU.
        let whole = whole_numbers(self.values.len(), 1..16);
        let [found, expected] = [backend, &Backend::Cpu].map(|path| reduce::slice(path, operation, &whole));
        let worst = Comparison::scalar("the sum of whole numbers", found?, expected?, 0.0);
        Ok(verdict(bound)
            .against_change(exact.abs())
            .and(Verdict::new("the sum of as many whole numbers", worst)))
    }

    /// The same for prefix sums.
    pub(crate) fn judge_scan(&self, backend: &Backend, sums: Vec<f32>) -> Result<Verdict> {
        let verdict = self.every_sum(sums);
        // Steps between whole numbers, so that every run of them sums exactly, however long it is.
        let levels = whole_numbers(self.values.len(), 1..1 << 16);
        let steps = Vec::from_iter([0.0].iter().chain(&levels).zip(&levels).map(|(from, to)| to - from));
        let worst = Comparison::exact(scan::slice(backend, &steps)?, levels).of("the sums of whole numbers");
        Ok(verdict.and(Verdict::new("the sums of as many whole numbers", worst)))
    }

    fn every_sum(&self, sums: Vec<f32>) -> Verdict {
        let (mut exact, mut bounds) = scan::reference(&self.values);
        if let Some(unrounded) = &self.unrounded {
            let (mut sum, mut rounding) = (0.0, 0.0);
            for (index, value) in unrounded.iter().enumerate() {
                (sum, rounding) = (sum + value, rounding + (value - f64::from(self.values[index])).abs());
                (exact[index], bounds[index]) = (sum, bounds[index] + rounding);
            }
        }
        if self.inexact_magnitudes().is_none() {
            bounds.fill(0.0);
        }
        let largest =
            |numbers: &[f64]| numbers.iter().filter(|it| it.is_finite()).fold(0.0, |a, b| b.abs().max(a));
        let worst = Comparison::within(sums, exact.iter().copied(), |index| bounds[index]);
        Verdict::new("every sum", worst).with_bound(largest(&bounds)).against_change(largest(&exact))
    }

    pub(crate) fn judge_sort(&self, sorted: Vec<f32>, order: Vec<u32>) -> Verdict {
        let expected = match &self.unrounded {
            None => sort::cpu(&self.values),
            Some(keys) => {
                let mut order = Vec::from_iter(0..keys.len() as u32);
                sort::settle(&mut order, keys);
                order
            }
        };
        let keys = Comparison::exact(sorted, expected.iter().map(|&index| self.values[index as usize]));
        Verdict::new(
            "every key and its place",
            keys.or_worse(Comparison::exact(order, expected).of("the order")),
        )
    }
}

fn whole_numbers(count: usize, range: std::ops::Range<u32>) -> Vec<f32> {
    sample::integers(16, count, range).into_iter().map(|number| number as f32).collect()
}
