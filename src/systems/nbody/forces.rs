//! What the integrators ask of a path: the gravity of all bodies at the places of some.

use glam::DVec3;

use crate::error::Result;
use crate::render::picture::Scene;

/// A body in internal units, as of its own last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Star {
    /// The mass multiplied by G.
    pub(super) mass: f64,
    pub(super) time: f64,
    /// The length of its next step.
    pub(super) step: f64,
    pub(super) position: DVec3,
    pub(super) velocity: DVec3,
    pub(super) acceleration: DVec3,
    pub(super) jerk: DVec3,
}

impl Star {
    /// Position and velocity at `time`, by Taylor series.
    pub(super) fn predict(&self, time: f64) -> (DVec3, DVec3) {
        let dt = time - self.time;
        let position =
            self.position + dt * (self.velocity + dt / 2.0 * (self.acceleration + dt / 3.0 * self.jerk));
        (position, self.velocity + dt * (self.acceleration + dt / 2.0 * self.jerk))
    }
}

/// The pull of all other bodies on one, for each unit of its mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Force {
    pub(super) acceleration: DVec3,
    pub(super) jerk: DVec3,
    pub(super) potential: f64,
}

impl Force {
    /// `ax ay az jx jy jz potential`.
    pub(super) fn to_row(self) -> [f64; 7] {
        let Self { acceleration: a, jerk: j, potential } = self;
        [a.x, a.y, a.z, j.x, j.y, j.z, potential]
    }

    pub(super) fn is_finite(&self) -> bool {
        self.acceleration.is_finite() && self.jerk.is_finite() && self.potential.is_finite()
    }
}

/// What is done with the stars once the forces on some of them, given by their indices, are known.
pub(super) type Correct<'a> = &'a mut dyn FnMut(&mut [Star], &[u32], &[Force]);

/// A way to sum forces. Indices are into `stars`, whose length never changes.
pub(super) trait ForceSolver {
    /// The relative rounding error of one operation in the sum.
    fn rounding(&self) -> f64;

    /// Tells a solver that keeps its own copy which stars have changed. In that copy they share out the slots
    /// that they held before, in the order of `changed`.
    fn update(&mut self, _stars: &[Star], _changed: &[u32]) -> Result<()> {
        Ok(())
    }

    /// Predicts every star to `time`, and sums the forces on those of `block`, in that order.
    fn forces(&mut self, stars: &[Star], time: f64, block: &[u32]) -> Result<Vec<Force>>;

    /// As [`Self::forces`], but hands them to `correct`, perhaps a few at a time and in another order. A GPU can
    /// then go on with the later ones while the host is busy with the first.
    fn correct(&mut self, stars: &mut [Star], time: f64, block: &[u32], correct: Correct) -> Result<()> {
        let forces = self.forces(stars, time, block)?;
        correct(stars, block, &forces);
        Ok(())
    }

    /// The forces on all of `stars`, which are new to the solver and share one time.
    fn forces_on_all(&mut self, stars: &[Star]) -> Result<Vec<Force>> {
        let all = all_indices(stars);
        self.update(stars, &all)?;
        self.forces(stars, stars[0].time, &all)
    }

    /// As [`Self::forces_on_all`], for an integrator that needs no jerk and no potential.
    fn accelerations(&mut self, stars: &[Star]) -> Result<Vec<DVec3>> {
        Ok(self.forces_on_all(stars)?.iter().map(|force| force.acceleration).collect())
    }

    /// The stars predicted to `time`, to be drawn.
    fn scene(&mut self, stars: &[Star], time: f64) -> Result<Scene<'_>> {
        let (positions, velocities) = predicted_texels(stars, time);
        Ok(Scene::new(positions, velocities))
    }
}

/// The positions and the velocities at `time`, as floats.
pub(super) fn predicted_texels<'a>(
    stars: impl IntoIterator<Item = &'a Star>,
    time: f64,
) -> (Vec<[f32; 4]>, Vec<[f32; 4]>) {
    let texel = |vector: DVec3| vector.as_vec3().extend(0.0).to_array();
    stars.into_iter().map(|star| star.predict(time)).map(|(x, v)| (texel(x), texel(v))).unzip()
}

/// The block that holds every star: the indices from 0 to N − 1.
pub(super) fn all_indices(stars: &[Star]) -> Vec<u32> {
    (0..stars.len() as u32).collect()
}
