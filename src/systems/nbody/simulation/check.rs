//! A finished run against the CPU path.
//!
//! The run is taken again from its first state, by the same code and so with the same bits, and a [`Twin`] follows
//! it stretch after stretch up to the answer that it gave. If that would take too long, the twin stops part of
//! the way, and follows the run on from its end as well.

use super::super::compare;
use super::super::fixed;
use super::super::forces::Star;
use super::super::method::{Method, State, Stop, Work};
use super::super::twin::Twin;
use super::Simulation;
use crate::error::Result;
use crate::verify::Verdict;

/// No further stretch is begun after this much work, in interactions: some seconds of a processor.
const BUDGET: u64 = 1 << 28;
/// A stretch is cut short at this much, even if rounding would let it go on.
const HARD_BUDGET: u64 = 4 * BUDGET;
/// Reading the state back and copying it costs a step about this many interactions, and these for each body.
const STEP_COST: u64 = 1 << 14;
const BODY_COST: u64 = 8;

/// The state from which a run set out.
pub(crate) struct Beginning {
    state: State,
    work: Work,
    elapsed: f64,
    /// Whether the forces in it are this run's own, and so to be judged.
    has_own_forces: bool,
}

/// How far a twin has followed.
struct Reach {
    elapsed: f64,
    stretches: u64,
    steps: u64,
    /// Whether no step was left to take.
    arrived: bool,
}

impl Simulation {
    /// What [`Self::compare`] needs to know of the run before its first step.
    pub(crate) fn beginning(&mut self) -> Result<Beginning> {
        let state = self.method.state().map_err(|stop| self.explain(stop))?;
        let has_own_forces =
            matches!(state, State::Hermite(_)) && self.run.work.blocks == 0 && self.cache.forces.is_some();
        Ok(Beginning { state, work: self.run.work, elapsed: self.run.elapsed, has_own_forces })
    }

    /// Judges the trajectory since `beginning`, and the forces at its end.
    pub(crate) fn compare(mut self, beginning: Beginning) -> Result<Verdict> {
        let answer = self.stars()?.to_vec();
        let mut verdict = self.compare_forces(&answer)?;
        if self.run.elapsed > beginning.elapsed {
            verdict = self.compare_trajectory(beginning, &answer)?.and(verdict);
        }
        if !self.warnings.is_empty() {
            verdict = Verdict::nothing("the result may be wrong, as the run's warning says").and(verdict);
        }
        Ok(verdict)
    }

    fn compare_forces(&mut self, answer: &[Star]) -> Result<Verdict> {
        let engine = self.plan.engine.clone();
        let found = compare::all_forces(&engine, answer, self.internal_forces()?);
        let what = format!("the forces on {} at t = {}", self.bodies_in_words(found.bodies), self.run.time);
        Ok(match found.bodies {
            0 => Verdict::nothing("rounding could explain any force on these bodies"),
            _ => Verdict::new(what, found.worst).with_bound(found.bound),
        })
    }

    fn compare_trajectory(&mut self, beginning: Beginning, answer: &[Star]) -> Result<Verdict> {
        let Beginning { state, work, elapsed: from, has_own_forces } = beginning;
        let (integrator, end) = (self.run.settings.integrator, self.run.elapsed);
        let mut twin = Twin::new(&self.plan.engine, integrator, state.clone().into_stars());
        if has_own_forces {
            twin.sum_first_forces();
        }
        let mut again = self.plan.resume(state, work)?;
        let first = follow(&mut twin, &mut *again, self.plan.step, end, BUDGET)?;
        drop(again);
        let mut span = self.span_in_words(from, if first.arrived { end } else { first.elapsed }, &first);

        let last_state = self.method.state().map_err(|stop| self.explain(stop))?.into_stars();
        if !first.arrived {
            twin.begin_stretch(last_state.clone());
        }
        twin.follow(answer, end, fixed::rest(self.method.time(), end));
        if !first.arrived {
            twin.begin_stretch(last_state);
            let until = end + (end - from).max(self.plan.step);
            let last = follow(&mut twin, &mut *self.method, self.plan.step, until, 0)?;
            span +=
                &format!(", and on from the end, {}", self.span_in_words(end, last.elapsed.max(end), &last));
        }
        let what = format!("the positions of {} {span}", self.bodies_in_words(twin.followed()));
        let positions = Verdict::new(what, twin.positions.worst).with_bound(twin.positions.bound);
        let velocities =
            Verdict::new("their velocities", twin.velocities.worst).with_bound(twin.velocities.bound);
        let verdict = positions.against_change(twin.change).and(velocities);
        Ok(twin.unjudged.into_iter().fold(verdict, |verdict, body| {
            verdict.and(Verdict::nothing(format!("rounding leaves a step of body {} open", body + 1)))
        }))
    }

    fn bodies_in_words(&self, count: usize) -> String {
        match self.masses.len() {
            1 => "the body".to_owned(),
            all if all == count => format!("all {all} bodies"),
            all => format!("{count} of the {all} bodies"),
        }
    }

    fn span_in_words(&self, from: f64, to: f64, reach: &Reach) -> String {
        let [from, to] = [from, to].map(|elapsed| (self.run.start + elapsed * self.run.units.time) as f32);
        let Reach { steps, stretches, .. } = reach;
        let ending = if *stretches == 1 { "" } else { "es" };
        format!("from t = {from} to {to} ({steps} steps, in {stretches} stretch{ending})")
    }
}

/// Steps `method` up to `until` with `twin` beside it. A stretch that ends within `budget` is followed by another.
/// `dt` is the step, if that is fixed.
fn follow(twin: &mut Twin, method: &mut dyn Method, dt: f64, until: f64, budget: u64) -> Result<Reach> {
    let mut reach = Reach { elapsed: method.time(), stretches: 1, steps: 0, arrived: false };
    let before = twin.interactions;
    let mut take_steps = || -> Result<(), Stop> {
        while method.is_due(until) {
            method.step()?;
            let found = method.state()?.into_stars();
            twin.follow(&found, method.time(), dt);
            (reach.elapsed, reach.steps) = (method.time(), reach.steps + 1);
            let spent =
                twin.interactions - before + reach.steps * (STEP_COST + BODY_COST * found.len() as u64);
            if spent > if twin.stretch_is_over() { budget } else { HARD_BUDGET } {
                // This takes in the bodies that have not fallen due.
                twin.follow(&method.copy_at(reach.elapsed)?, reach.elapsed, 0.0);
                return Ok(());
            }
            if twin.stretch_is_over() {
                twin.begin_stretch(found);
                reach.stretches += 1;
            }
        }
        reach.arrived = true;
        Ok(())
    };
    match take_steps() {
        Err(Stop::Failed(error)) => Err(error),
        // Past its end a run may well meet a collision, and then the stretch ends there.
        _ => Ok(reach),
    }
}
