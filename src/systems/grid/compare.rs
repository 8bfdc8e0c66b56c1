//! Judging a result by the CPU path, for `--check`, `verify` and `bench` alike.

use super::denoise::Denoise;
use super::examples;
use super::explicit::Rule;
use super::field::Field;
use super::heat::{Heat, HeatSettings};
use super::medium::Medium;
use super::poisson::{Poisson, Solution};
use super::solver::Accuracy;
use super::state::Explicit;
use super::twin::{self, Image};
use crate::error::Result;
use crate::stream::Backend;
use crate::verify::{Comparison, F32_ROUNDING, Verdict};

/// A bound is sharp while it is below this share of what the run changed.
const SHARP: f64 = 1e-3;
/// The tuned layout of heat comes full circle in two steps, and so do any two arrays that take turns.
pub(super) const FEW_STEPS: u64 = 3;
/// The most steps that are compared beyond the end of a run.
const LONGEST_SEQUEL: u64 = 16;
/// A step this much shorter than the default is always taken with two floats.
const TINY_STEP: f64 = 1.0 / 4096.0;

/// Each of the two solutions is as near to the exact one as its tolerance promises.
pub(crate) fn poisson(
    solution: &Solution,
    medium: &Medium,
    f: &Field,
    fixed: Option<&Field>,
) -> Result<Verdict> {
    let mut poisson = Poisson::new(&Backend::Cpu, medium, f.columns, f.rows, Accuracy::default())?;
    let magnification = poisson.magnification()?;
    fixed.map(|values| poisson.set_fixed_values(values)).transpose()?;
    let reference = poisson.solve(f)?;
    let (low, high) = reference.field.range();
    let bound =
        magnification * (solution.defect_bound + reference.defect_bound) + f64::EPSILON * high.max(-low);
    let verdict =
        Verdict::new("every node of the solution", fields(&solution.field, &reference.field, bound));
    // Where the solution is a constant, its level is all that there is to find.
    Ok(verdict.against_change(if high > low { high - low } else { high.abs() }))
}

/// The whole run from `initial`. If that is blunt, or has settled, its kernel also takes a few steps of rough
/// data, which can fail the check but not pass it.
pub(crate) fn heat(
    run: &Heat,
    backend: &Backend,
    initial: &Field,
    settings: &HeatSettings,
) -> Result<Verdict> {
    let (verdict, is_sharp) = whole_heat(run, initial, settings)?;
    let Some(explicit) = run.explicit().filter(|_| !is_sharp) else { return Ok(verdict) };
    let rough = examples::noise(0, initial.columns, initial.rows, -1.0..1.0)?;
    let mut settings = HeatSettings { dt: None, ..settings.clone() };
    let mut probe = Heat::new(backend, &rough, &settings)?;
    if explicit.rounding_after(explicit.steps) < F32_ROUNDING {
        settings.dt = Some(probe.dt() * TINY_STEP);
        probe = Heat::new(backend, &rough, &settings)?;
    }
    probe.advance(FEW_STEPS)?;
    let (expected, bound) = expected_heat(&probe, &rough, &settings)?;
    let worst = fields(&probe.field()?, &expected, bound).of("the noise");
    let noise = Verdict::new(format!("{FEW_STEPS} steps of noise on the same grid"), worst);
    Ok(unless_stalled(verdict.and(noise), run.rounding_warning().is_some()))
}

/// A run that has lost steps may keep within a blunt bound, but is not to be called right.
fn unless_stalled(verdict: Verdict, has_stalled: bool) -> Verdict {
    if has_stalled {
        verdict.and(Verdict::nothing("rounding has stalled many of the values"))
    } else {
        verdict
    }
}

fn whole_heat(run: &Heat, initial: &Field, settings: &HeatSettings) -> Result<(Verdict, bool)> {
    let ((expected, bound), steps) = (expected_heat(run, initial, settings)?, run.steps_done());
    let verdict =
        Verdict::new(format!("every node after {steps} steps"), fields(&run.field()?, &expected, bound));
    if steps == 0 {
        return Ok((verdict, true));
    }
    let change = distance(std::slice::from_ref(initial), std::slice::from_ref(&expected));
    // A run that has settled ends at the same state at any pace, however far it has come.
    let is_sharp = bound <= SHARP * change.min(steps as f64 * next_change(run, &expected));
    Ok((verdict.against_change(change), is_sharp))
}

/// The most that one more explicit step would change `u`.
fn next_change(run: &Heat, u: &Field) -> f64 {
    let Some(Explicit { rule: Rule::Heat(matrix), .. }) = run.explicit() else { return f64::INFINITY };
    Field::largest(matrix.unknowns, |x, y| matrix.row_times(u, x, y).0.abs() / matrix.area(x, y))
}

/// What the CPU path makes of `initial`, and the most by which `run` may differ.
fn expected_heat(run: &Heat, initial: &Field, settings: &HeatSettings) -> Result<(Field, f64)> {
    let (low, high) = initial.range();
    let last_rounding = 2.0 * f64::EPSILON * high.max(-low);
    if let Some(explicit @ Explicit { rule: Rule::Heat(matrix), units, .. }) = run.explicit() {
        let held = units.inward(std::slice::from_ref(initial)).remove(0);
        let (expected, bound) =
            twin::heat(matrix, held, explicit.steps, |steps| explicit.rounding_after(steps))?;
        return Ok((units.outward(expected).remove(0), bound * units.unit + last_rounding));
    }
    let settings = HeatSettings { accuracy: Accuracy::default(), ..settings.clone() };
    let mut reference = Heat::new(&Backend::Cpu, initial, &settings)?;
    reference.advance(run.steps_done())?;
    Ok((reference.field()?, run.error_of_solves() + reference.error_of_solves() + last_rounding))
}

/// The whole run from `initial`, if rounding allows. Edges magnify any difference, so it is more often a
/// stretch from the start, and one that goes on from the end.
pub(crate) fn denoise(run: &mut Denoise, backend: &Backend, initial: &[Field]) -> Result<Verdict> {
    let has_stalled = run.rounding_warning().is_some();
    Ok(unless_stalled(stretches(run, backend, initial)?, has_stalled))
}

fn stretches(run: &mut Denoise, backend: &Backend, initial: &[Field]) -> Result<Verdict> {
    let (state, diffusion) = (&run.state, run.held_diffusion());
    let stretch = |start: Image, steps_before: u64, most: u64| -> Result<_> {
        let (mut image, mut steps, mut change) = (start.clone(), 0, 0.0);
        while steps < most {
            let next = image.step(diffusion, state.rounding_after(steps_before + steps + 1))?;
            let next_change = distance(&start.channels, &next.channels);
            if steps >= FEW_STEPS && next.bounds.range().1 > SHARP * next_change {
                break;
            }
            (image, steps, change) = (next, steps + 1, next_change);
        }
        Ok(Stretch { image, steps, change })
    };
    let first = stretch(Image::new(state.units.inward(initial), state.rounding_after(0)), 0, state.steps)?;
    if first.steps == state.steps {
        return first.verdict(state, format!("every pixel after {} steps", first.steps));
    }
    let last = stretch(Image::new(state.stepper.read()?, 0.0), state.steps, LONGEST_SEQUEL)?;
    let mut again = Denoise::new(backend, initial, run.settings())?;
    again.advance(first.steps)?;
    run.advance(last.steps)?;
    let start = first.verdict(&again.state, format!("every pixel after the first {} steps", first.steps))?;
    Ok(start.or(last.verdict(&run.state, format!("every pixel {} steps on from the result", last.steps))?))
}

/// Where the CPU path has come in so many steps, and the most that they changed.
struct Stretch {
    image: Image,
    steps: u64,
    change: f64,
}

impl Stretch {
    fn verdict(&self, state: &Explicit, what: String) -> Result<Verdict> {
        let (units, bounds) = (state.units, &self.image.bounds);
        let outward = |bound: f64| units.unit * bound + 2.0 * f64::EPSILON * units.origin.abs();
        let pairs = state.read()?.into_iter().zip(units.outward(self.image.channels.clone())).enumerate();
        let worst = Comparison::worst_of(pairs.map(|(n, (actual, expected))| {
            Ok(nodes(&actual, &expected, |at| outward(bounds.values[at])).of(format!("channel {n}")))
        }))?;
        let verdict = Verdict::new(what, worst).with_bound(outward(bounds.range().1));
        Ok(if self.steps == 0 { verdict } else { verdict.against_change(units.unit * self.change) })
    }
}

/// For a made-up case, in which a comparison that shows nothing is a failure.
pub(super) fn strictly(verdict: &Verdict) -> Comparison {
    match verdict.doubt() {
        Some(doubt) => {
            Comparison::scalar(format!("the number of sound comparisons ({doubt})"), 0.0, 1.0, 0.0)
        }
        None => verdict.worst(),
    }
}

fn distance(a: &[Field], b: &[Field]) -> f64 {
    let pairs = a.iter().zip(b).flat_map(|(a, b)| a.values.iter().zip(&b.values));
    pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

pub(super) fn fields(actual: &Field, expected: &Field, bound: f64) -> Comparison {
    nodes(actual, expected, |_| bound)
}

/// Names the worst node by its row and column.
pub(super) fn nodes(actual: &Field, expected: &Field, bound: impl Fn(usize) -> f64) -> Comparison {
    let node =
        |at: usize| Comparison::scalar(String::new(), actual.values[at], expected.values[at], bound(at));
    let share = |at: usize| node(at).error() / bound(at).max(f64::MIN_POSITIVE);
    let worst = (0..expected.values.len()).max_by(|&a, &b| share(a).total_cmp(&share(b))).unwrap_or(0);
    let element = format!("row {}, column {}", worst / expected.columns, worst % expected.columns);
    Comparison { element, ..node(worst) }
}
