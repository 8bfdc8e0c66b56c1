//! Judges a finished run against the CPU path.
//!
//! Particles that meet are chaotic, and even a lone one may bounce a step sooner for its last bit. But a run gives
//! the same bits however it is cut up. So it is run again, partly a step at a time; each of those steps is held
//! to the CPU path's from the same state, and the end to the answer. No error has time to grow, so rounding sets
//! no limit to the length of such a stretch.

use super::compare::{Agreement, Finding};
use super::passes::BATCH;
use super::rounding::{self, Bounded};
use super::scene::{Coupling, Particle};
use super::simulation::{Path, Simulation};
use super::{Scene, cpu};
use crate::error::Result;
use crate::systems::Stepping;
use crate::verify::{Comparison, F32_ROUNDING, Verdict};

/// A compared step costs about eight of the CPU path's. So two stretches of this share cost as much as its run.
const STRETCH_SHARE: usize = 16;

impl Simulation {
    /// Whether the state that this run has reached is right.
    pub(crate) fn judge(mut self) -> Result<Verdict> {
        let (answer, warning) = (self.particles()?, self.precision_warning()?);
        let maps = self.compare_maps()?.map(|worst| Verdict::new("the distance maps", worst));
        let measures = self.compare_measures(&answer)?.map(|(name, worst)| Verdict::new(name, worst));
        let motion = if self.steps_done() == self.scene.first_step {
            let start = rows(&self.scene.start());
            let bound = |i: usize| F32_ROUNDING * start[i].abs() + f64::from(f32::MIN_POSITIVE);
            Verdict::new("the first state", Comparison::within(rows(&answer), start.iter().copied(), bound))
        } else {
            self.judge_motion(&answer)?
        };
        Ok(maps.into_iter().chain(measures).chain(warning.map(Verdict::nothing)).fold(motion, Verdict::and))
    }

    fn judge_motion(&mut self, answer: &[Particle]) -> Result<Verdict> {
        let (first, last, maps) = (self.scene.first_step, self.steps_done(), self.maps()?);
        let (whole, sensitive) = judge_whole(&self.scene, last, answer);
        let following = sensitive.iter().filter(|&&is| is).count();
        let batch = if whole.is_some() { BATCH } else { Self::BATCH as usize };
        let length = (batch + 1).max((last - first) / STRETCH_SHARE);
        let middle = if last - first > 2 * length { first + length..last - length } else { last..last };

        let mut particles = self.scene.start();
        self.restore(&particles, first)?;
        let at_once = self.look_ahead(middle.start - first)?;
        let mut agreement = self.compare_step(&mut particles, &maps, |_| true)?;
        let mut replays = Vec::new();
        loop {
            let now = self.steps_done();
            if now == middle.start {
                replays.push(same_bits(&at_once, &particles, now));
            }
            if now == last || !agreement.worst().ok() || !replays.iter().all(Comparison::ok) {
                break;
            } else if following == 0 && middle.contains(&now) {
                self.advance(middle.len())?;
                particles = self.particles()?;
            } else {
                let chosen = |i: usize| !middle.contains(&now) || sensitive[i];
                agreement = agreement.and(self.compare_step(&mut particles, &maps, chosen)?);
            }
        }
        if self.steps_done() == last {
            replays.push(same_bits(answer, &particles, last));
        }

        let mut steps = format!("after each step from {} to {}", first + 1, middle.start);
        if !middle.is_empty() {
            steps += &format!(" and from {} to {last}", middle.end + 1);
            if following > 0 {
                steps += &format!(", and in between for the {following} whose paths magnify rounding");
            }
        }
        let stepwise = verdict(agreement, &steps);
        let replay = replays.into_iter().reduce(Comparison::or_worse);
        let replay = replay.map(|worst| Verdict::new("the run with its replay in single steps", worst));
        Ok(replay.into_iter().fold(whole.into_iter().rfold(stepwise, |b, a| a.or(b)), Verdict::and))
    }

    /// For a benchmark: the next step, and a batch against its single steps.
    pub(super) fn compare_next_steps(&mut self) -> Result<Comparison> {
        self.ensure_sound()?;
        let Path::Gl(gl) = &self.path else {
            return Ok(Comparison::scalar("the CPU path's difference from itself", 0.0, 0.0, 0.0));
        };
        let (batch, maps, mut particles) = (gl.batch(), self.maps()?, self.particles()?);
        let measures = self.compare_measures(&particles)?.map(|(_, worst)| worst);
        let at_once = self.look_ahead(batch)?;
        let step = self.compare_step(&mut particles, &maps, |_| true)?.worst();
        (1..batch).try_for_each(|_| self.advance(1))?;
        let replay = same_bits(&at_once, &self.particles()?, self.steps_done());
        Ok(measures.into_iter().chain([replay]).fold(step, Comparison::or_worse))
    }

    /// The particles after `steps` more steps, which are then taken back.
    fn look_ahead(&mut self, steps: usize) -> Result<Vec<Particle>> {
        let (before, steps_done) = (self.particles()?, self.steps_done());
        self.advance(steps)?;
        let after = self.particles()?;
        self.restore(&before, steps_done)?;
        Ok(after)
    }
}

/// Holds uncoupled particles to the CPU path's whole run. One that is farther off than the roundings add up to is
/// either wrong or on a path that magnifies them. Only its single steps can tell which, so it is marked instead.
fn judge_whole(scene: &Scene, last: usize, answer: &[Particle]) -> (Option<Verdict>, Vec<bool>) {
    if !matches!(scene.coupling, Coupling::None) {
        return (None, vec![false; scene.count]);
    }
    let (start, maps) = (scene.start(), cpu::draw_maps(scene));
    let ends = cpu::for_all(scene.count, |i| rounding::bounded_run(scene, &maps, i, start[i], last));
    let judge = |expected: &[Option<Bounded>]| {
        verdict(
            Agreement::new(last, &start, answer, expected),
            &format!("after all {} steps", last - scene.first_step),
        )
    };
    let agreeing: Vec<_> =
        ends.into_iter().zip(answer).map(|(end, p)| end.admits(p).then_some(end)).collect();
    let whole = match agreeing.iter().any(Option::is_some) {
        true => judge(&agreeing),
        false => Verdict::nothing("no particle ends where the CPU path's does"),
    };
    (Some(whole), agreeing.iter().map(Option::is_none).collect())
}

/// Either the positions or the velocities may show that something happened: the other can rightly stand still.
fn verdict(Agreement([positions, velocities]): Agreement, when: &str) -> Verdict {
    let part = |what: String, Finding { worst, bound, change }| {
        Verdict::new(what, worst).with_bound(bound).against_change(change)
    };
    let what = |name: &str| format!("the {name} {when} (bound for 99%)");
    part(what("positions"), positions).or(part(what("velocities"), velocities))
}

fn same_bits(at_once: &[Particle], singly: &[Particle], step: usize) -> Comparison {
    Comparison::exact(rows(at_once), rows(singly))
        .of(format_args!("the state after step {step}, against the same steps taken singly,"))
}

fn rows(particles: &[Particle]) -> Vec<f64> {
    particles.iter().flat_map(Particle::row).collect()
}
