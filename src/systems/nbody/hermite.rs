//! The fourth-order Hermite integrator: predict all, sum the forces on the block that is due, correct it.

use std::collections::BTreeMap;

use super::forces::{Force, ForceSolver, Star, all_indices};
use super::method::{Method, State, Stop, Work};
use super::settings::Scheme;
use super::timestep::StepRule;
use super::units::power_of_two_below;
use crate::error::Result;
use crate::render::picture::Scene;

/// A step shorter than this has collapsed: two bodies are falling into each other.
pub(super) const SHORTEST_STEP: f64 = 1.0 / (1_u64 << 40) as f64;
/// A step has also collapsed if it is below this share of the time, since adding the two would round.
const CLOCK_RESOLUTION: f64 = 1.0 / (1_u64 << 48) as f64;

/// The powers of two from the shortest step to past the longest that a run admits.
const LEVELS: usize = 72;

pub(super) struct Hermite {
    solver: Box<dyn ForceSolver>,
    rule: StepRule,
    stars: Vec<Star>,
    /// The stars that fall due at each time. A positive float's bits sort as it does.
    due: BTreeMap<u64, Vec<u32>>,
    /// The stars of the last block as they were before it, by their indices, in case its step fails.
    replaced: Vec<(u32, Star)>,
    /// Room to sort a block by its steps, each of which is a power of two.
    levels: Vec<Vec<u32>>,
    time: f64,
    work: Work,
}

impl Hermite {
    /// Gives each star its first step from `forces`, which `solver` has just summed.
    pub(super) fn start(
        solver: Box<dyn ForceSolver>,
        rule: StepRule,
        mut stars: Vec<Star>,
        forces: &[Force],
        mut work: Work,
    ) -> Result<Self> {
        for (star, force) in stars.iter_mut().zip(forces) {
            let step = rule.first(force).max(shortest_at(star.time));
            *star = Star { step, acceleration: force.acceleration, jerk: force.jerk, ..*star };
        }
        share_steps(&rule, &mut stars);
        if rule.scheme == Scheme::Block && rule.fixed.is_none() && stars[0].time > 0.0 {
            // Blocks fall due at multiples of their steps, so all first go to one such time together.
            let (now, unit) = (stars[0].time, shortest_step(&stars));
            let step = ((now / unit).floor() + 2.0) * unit - now;
            stars.iter_mut().for_each(|star| star.step = step);
        }
        work.add_sum(stars.len(), stars.len());
        Self::resume(solver, rule, stars, work)
    }

    pub(super) fn resume(
        solver: Box<dyn ForceSolver>,
        rule: StepRule,
        stars: Vec<Star>,
        work: Work,
    ) -> Result<Self> {
        let time = stars.iter().map(|star| star.time).fold(0.0, f64::max);
        let mut hermite = Self {
            solver,
            rule,
            stars,
            due: BTreeMap::new(),
            replaced: Vec::new(),
            levels: vec![Vec::new(); LEVELS],
            time,
            work,
        };
        let all = hermite.store(all_indices(&hermite.stars))?;
        hermite.schedule(&all);
        Ok(hermite)
    }

    /// Gives the stars of `block`, in input order, to the solver. Returns the order in which it stores them.
    ///
    /// They are stored by step length. A block holds every star whose step is below some power of two, before
    /// the step and after it, so every later block is a prefix of the stored order, whatever the run's
    /// history.
    fn store(&mut self, mut block: Vec<u32>) -> Result<Vec<u32>> {
        if self.rule.scheme == Scheme::Block {
            let level = |index: u32| {
                (exponent(self.stars[index as usize].step) - exponent(SHORTEST_STEP)).min(LEVELS - 1)
            };
            block.drain(..).for_each(|index| self.levels[level(index)].push(index));
            self.levels.iter_mut().for_each(|level| block.append(level));
        }
        self.solver.update(&self.stars, &block)?;
        Ok(block)
    }

    fn schedule(&mut self, block: &[u32]) {
        let due =
            |&index: &u32| (self.stars[index as usize].time + self.stars[index as usize].step).to_bits();
        for together in block.chunk_by(|a, b| due(a) == due(b)) {
            self.due.entry(due(&together[0])).or_default().extend(together);
        }
    }

    /// Takes the stars of `block` to `time`, or else leaves them as they were.
    fn step_block(&mut self, block: &[u32], time: f64) -> Result<(), Stop> {
        let Self { solver, rule, stars, replaced, .. } = self;
        let shortest = shortest_at(time);
        let outcome = advance(&mut **solver, rule, stars, block, time, replaced).and_then(|()| {
            let collapsed = block.iter().find(|&&index| stars[index as usize].step < shortest);
            collapsed.map_or(Ok(()), |&index| Err(Stop::Collapse(index as usize)))
        });
        outcome.inspect_err(|_| replaced.iter().for_each(|&(index, old)| stars[index as usize] = old))
    }
}

/// Brings the `stars` of `block` to the end of a step at `time`, each with the step that it would take next.
/// `replaced` gets them as they were.
fn advance(
    solver: &mut dyn ForceSolver,
    rule: &StepRule,
    stars: &mut [Star],
    block: &[u32],
    time: f64,
    replaced: &mut Vec<(u32, Star)>,
) -> Result<(), Stop> {
    let mut not_finite = Vec::new();
    replaced.clear();
    solver.correct(stars, time, block, &mut |stars, indices, forces| {
        // Three short loops let the processor overlap the work on several stars. One long loop would stall on
        // each star's cache misses and square roots.
        replaced.extend(indices.iter().map(|&index| (index, stars[index as usize])));
        let olds = || replaced[replaced.len() - indices.len()..].iter().zip(forces);
        for ((index, old), force) in olds() {
            let new = &mut stars[*index as usize];
            *new = correct(old, force, time);
            if rule.single_state {
                [new.position, new.velocity] = [new.position, new.velocity].map(|x| x.as_vec3().as_dvec3());
            }
            not_finite.extend((!force.is_finite()).then_some(*index));
        }
        for ((index, old), force) in olds() {
            stars[*index as usize].step = rule.next(old, force, time);
        }
    })?;
    not_finite.into_iter().min().map_or(Ok(()), |index| Err(Stop::NotFinite(index as usize)))
}

/// Integrates the cubic that has the acceleration and the jerk of both ends of the step.
pub(super) fn correct(old: &Star, new: &Force, time: f64) -> Star {
    let dt = time - old.time;
    let (a0, j0, a1, j1) = (old.acceleration, old.jerk, new.acceleration, new.jerk);
    let dv = dt * ((a0 + a1) / 2.0 + dt * (j0 - j1) / 12.0);
    let dx = dt * (old.velocity + dt * ((7.0 * a0 + 3.0 * a1) / 20.0 + dt * (3.0 * j0 - 2.0 * j1) / 60.0));
    Star {
        time,
        position: old.position + dx,
        velocity: old.velocity + dv,
        acceleration: a1,
        jerk: j1,
        ..*old
    }
}

/// The shortest step that has not collapsed. It is a power of two.
fn shortest_at(time: f64) -> f64 {
    SHORTEST_STEP.max(power_of_two_below(2.0 * CLOCK_RESOLUTION * time))
}

fn exponent(step: f64) -> usize {
    (step.to_bits() >> (f64::MANTISSA_DIGITS - 1)) as usize
}

fn shortest_step(stars: &[Star]) -> f64 {
    stars.iter().map(|star| star.step).fold(f64::INFINITY, f64::min)
}

fn share_steps(rule: &StepRule, stars: &mut [Star]) {
    if rule.scheme == Scheme::Shared {
        let shortest = shortest_step(stars);
        stars.iter_mut().for_each(|star| star.step = shortest);
    }
}

impl Method for Hermite {
    fn time(&self) -> f64 {
        self.time
    }

    fn is_due(&self, until: f64) -> bool {
        self.due.first_key_value().is_some_and(|(&time, _)| f64::from_bits(time) <= until)
    }

    fn step(&mut self) -> Result<(), Stop> {
        let Some((&key, block)) = self.due.first_key_value() else { return Ok(()) };
        let (time, mut block) = (f64::from_bits(key), block.clone());
        // A resumed run has filled the queue in another order, and must sum in the same one.
        block.sort();
        self.step_block(&block, time)?;
        share_steps(&self.rule, &mut self.stars);

        self.due.remove(&key);
        self.time = time;
        self.work.blocks += 1;
        self.work.add_sum(block.len(), self.stars.len());
        let block = self.store(block)?;
        self.schedule(&block);
        Ok(())
    }

    fn copy_at(&mut self, time: f64) -> Result<Vec<Star>, Stop> {
        let mut behind = all_indices(&self.stars);
        behind.retain(|&index| self.stars[index as usize].time != time);
        let mut copy = self.stars.clone();
        if !behind.is_empty() {
            advance(&mut *self.solver, &self.rule, &mut copy, &behind, time, &mut self.replaced)?;
        }
        Ok(copy)
    }

    fn forces_on(&mut self, copy: &[Star]) -> Result<Vec<Force>> {
        let forces = self.solver.forces_on_all(copy);
        self.store(all_indices(&self.stars))?;
        forces
    }

    fn state(&mut self) -> Result<State, Stop> {
        Ok(State::Hermite(self.stars.clone()))
    }

    fn scene(&mut self, time: f64) -> Result<Scene<'_>> {
        self.solver.scene(&self.stars, time)
    }

    fn work(&self) -> Work {
        self.work
    }
}
