//! Whether single precision was enough for a run.
//!
//! A step adds a small number to a large one, and rounds. In steady motion it rounds the same way every time, so
//! the errors add up; and an increment below half of the last bit is lost whole.

use glam::DVec3;

use super::cpu;
use super::scene::{Coupling, Particle, Scene};
use super::simulation::{Path, Simulation};
use crate::error::Result;
use crate::verify::F32_ROUNDING;

/// The share of a motion or a size that rounding may take without a warning.
const TOLERATED: f64 = 1e-3;

impl Simulation {
    /// A warning, with the cause and the remedy, if rounding to f32 may have changed some particle's motion by
    /// more than a thousandth. It is judged by the first state and the present one. The CPU path has none.
    pub fn precision_warning(&self) -> Result<Option<String>> {
        let (scene, steps) = (&self.scene, self.steps_done() - self.scene.first_step);
        if matches!(self.path, Path::Cpu(_)) {
            return Ok(None);
        }
        let last = self.particles()?;
        let run = Run { scene, steps, first: scene.start(), last };
        let cause = run.coarse_positions().or_else(|| run.lost_increments()).or_else(|| run.huge_solid());
        Ok(cause.map(|cause| format!("single precision is too coarse: {cause}, or use `Backend::Cpu`")))
    }
}

struct Run<'a> {
    scene: &'a Scene,
    steps: usize,
    first: Vec<Particle>,
    last: Vec<Particle>,
}

impl Run<'_> {
    fn time(&self) -> f64 {
        self.steps as f64 * self.scene.dt
    }

    /// The most that particle `i` is known to have had.
    fn speed(&self, i: usize) -> f64 {
        let (first, last) = (&self.first[i], &self.last[i]);
        let mean = first.position.distance(last.position) / self.time().max(self.scene.dt);
        first.velocity.length().max(last.velocity.length()).max(mean)
    }

    fn top_speed(&self) -> f64 {
        (0..self.scene.count).map(|i| self.speed(i)).fold(0.0, f64::max)
    }

    /// The forces between particles come from differences of their positions.
    fn coarse_positions(&self) -> Option<String> {
        let diameter = match &self.scene.coupling {
            Coupling::None => return None,
            Coupling::Cloth(cloth) => cloth.shortest,
            _ => 2.0 * self.scene.radius,
        };
        let rounding = |i: usize| half_bit(self.first[i].position).max(half_bit(self.last[i].position));
        let i = (0..self.scene.count).find(|&i| rounding(i).max_element() > TOLERATED * diameter)?;
        Some(format!(
            "particle {i} is so far out that its position is rounded by {:.1e}, and particles meet at a distance \
             of {diameter:.1e}; keep them closer together",
            rounding(i).max_element()
        ))
    }

    fn lost_increments(&self) -> Option<String> {
        let (scene, dt) = (self.scene, self.scene.dt);
        // A particle that lies almost still is measured by a fall through its own diameter, and by those that can
        // push it.
        let pushed = if matches!(scene.coupling, Coupling::None) { 0.0 } else { self.top_speed() };
        let least_speed = pushed.max((2.0 * scene.radius * scene.gravity.length()).sqrt());
        let ends =
            |i| [(i, &self.first[i], scene.first_step), (i, &self.last[i], scene.first_step + self.steps)];
        let moving = (0..scene.count).flat_map(ends).filter(|(_, p, _)| self.steps > 0 && p.age >= 0.0);
        moving.into_iter().find_map(|(i, p, step)| {
            let speed = self.speed(i).max(least_speed);
            let force = cpu::external_forces(scene, step, p.position).sum::<DVec3>() - scene.drag * p.velocity;
            let [drift, kick] = [(p.position, p.velocity), (p.velocity, force)]
                .map(|(value, rate)| half_bit(value).min(dt * rate.abs()).max_element());
            let (what, lost, increment) = if drift > TOLERATED * dt * speed {
                ("position", drift, dt * self.speed(i))
            } else if kick > TOLERATED * dt * force.length() && self.steps as f64 * kick > TOLERATED * speed {
                ("velocity", kick, dt * force.length())
            } else {
                return None;
            };
            Some(format!(
                "a step adds {increment:.1e} to the {what} of particle {i}, and rounding can take {:.1}% of that; \
                 lengthen dt, keep the particles closer together",
                100.0 * lost / increment
            ))
        })
    }

    /// The distance to a sphere or a box is reckoned from its centre.
    fn huge_solid(&self) -> Option<String> {
        let (solids, speed) = (&self.scene.boundaries, self.top_speed());
        let within_reach = |gap: &dyn Fn(DVec3) -> f64| {
            self.last.iter().any(|p| gap(p.position) <= self.scene.radius + speed * self.time())
        };
        let spheres = solids.spheres.iter().map(|(sphere, _)| sphere);
        let spheres = spheres.filter(|s| within_reach(&|x| s.side * (x.distance(s.centre) - s.radius)));
        let boxes = solids.boxes.iter().map(|(cuboid, _)| cuboid);
        let boxes = boxes.filter(|b| within_reach(&|x| x.distance(x.clamp(b.min, b.max))));
        let sizes = spheres.map(|sphere| sphere.radius).chain(boxes.map(|b| 0.5 * b.size().min_element()));
        let rounding = F32_ROUNDING * sizes.fold(0.0, f64::max);
        (self.steps > 0 && rounding > TOLERATED * self.scene.radius.max(speed * self.scene.dt)).then(|| {
            format!(
                "a [[sphere]] or [[box]] is so large that its surface is rounded by {rounding:.1e}; put a \
                 [[plane]] in its place"
            )
        })
    }
}

/// The most that rounding to f32 changes each component.
fn half_bit(vector: DVec3) -> DVec3 {
    vector.map(|x| f64::from((x as f32).abs().next_up() - (x as f32).abs()) / 2.0)
}
