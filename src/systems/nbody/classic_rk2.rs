//! Midpoint RK2 as in section 4 of Playne, Johnson and Hawick: all of the host's code. The kernel is
//! `glsl/nbody/classic_rk2.frag`.
//!
//! A fragment is a body. It sums the pull of all the others and moves its body at once, so a step is two passes
//! and the bodies never leave the GPU. The second pass reads two states and writes a third.

use glam::{DVec3, Vec4};

use super::classic::{ClassicSum, Vector};
use super::fixed::{Base, Phase, Stage, Stepper};
use super::forces::{Force, ForceSolver, Star};
use crate::error::Result;
use crate::render::picture::Scene;
use crate::stream::{Array, Gpu, Kernel, Shape, Source};

/// The paper's largest run. Twice as many would pass llvmpipe's limit on the turns of a loop.
pub(super) const MOST_BODIES: usize = 32768;
const OPERATIONS_PER_INTERACTION: usize = 40;

pub(super) struct ClassicRk2 {
    sum_and_move: Kernel,
    softening: f64,
    /// The textures hold them only as floats.
    masses: Vec<f64>,
    /// The current state, the previous one and the next.
    states: [Bodies; 3],
}

struct Bodies {
    /// With G times the mass.
    position: Array<Vector>,
    velocity: Array<Vector>,
}

impl ClassicRk2 {
    pub(super) fn new(gpu: &Gpu, bodies: usize, softening: f64) -> Result<Self> {
        let state = |letter: char| -> Result<Bodies> {
            Ok(Bodies {
                position: gpu.zeros(&format!("position ({letter})"), Shape::line(bodies))?,
                velocity: gpu.zeros(&format!("velocity ({letter})"), Shape::line(bodies))?,
            })
        };
        let sum_and_move = gpu.kernel(Source::library("nbody/classic_rk2.frag"))?;
        Ok(Self {
            sum_and_move,
            softening,
            masses: Vec::new(),
            states: [state('A')?, state('B')?, state('C')?],
        })
    }
}

impl Stepper for ClassicRk2 {
    fn load(&mut self, phases: &[Phase]) -> Result<()> {
        let texel = |vector: DVec3, mass: f64| vector.extend(mass).as_vec4().to_array();
        let texels = |star: Star| (texel(star.position, star.mass), texel(star.velocity, 0.0));
        let (positions, velocities): (Vec<_>, Vec<_>) = phases.iter().map(Phase::star).map(texels).unzip();
        self.masses = phases.iter().map(|phase| phase.mass).collect();
        self.states[0].position.upload(&positions)?;
        self.states[0].velocity.upload(&velocities)
    }

    fn stage(&mut self, Stage { base, drift, kick }: Stage) -> Result<()> {
        debug_assert_eq!(drift, kick);
        let [current, previous, next] = &mut self.states;
        let start = if base == Base::Current { &*current } else { &*previous };
        self.sum_and_move
            .pass()
            .read("position", &current.position)
            .read("velocity", &current.velocity)
            .read("start_position", &start.position)
            .read("start_velocity", &start.velocity)
            .set("bodies", self.masses.len() as i32)
            .set("softening2", (self.softening * self.softening) as f32)
            .set("dt", kick as f32)
            .cost(self.masses.len() * OPERATIONS_PER_INTERACTION)
            .write((&mut next.position, &mut next.velocity))?;
        self.states.rotate_right(1);
        Ok(())
    }

    fn read(&mut self) -> Result<Vec<Phase>> {
        let (positions, velocities) =
            (self.states[0].position.download()?, self.states[0].velocity.download()?);
        let parts = |texel: Vector| [Vec4::from(texel).truncate().as_dvec3(), DVec3::ZERO];
        let phase = |((&mass, x), v)| Phase { mass, position: parts(x), velocity: parts(v) };
        Ok(self.masses.iter().zip(positions).zip(velocities).map(phase).collect())
    }

    fn scene(&mut self) -> Result<Scene<'_>> {
        Ok(Scene::new(&self.states[0].position, &self.states[0].velocity))
    }

    /// The paper has no jerk and no potential, so an output takes them from Geldof's sum.
    fn forces_on(&mut self, copy: &[Star]) -> Result<Vec<Force>> {
        ClassicSum::new(self.states[0].position.gpu(), copy.len(), self.softening)?.forces_on_all(copy)
    }
}
