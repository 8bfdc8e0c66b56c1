//! RK2 and leapfrog wholly in shaders, as section 6.2 of Geldof's thesis foresaw.

use std::ops::Range;

use glam::{DVec3, Vec4};
use rayon::prelude::*;

use super::super::fixed::{Base, Phase, Stage, Stepper};
use super::super::forces::{Force, ForceSolver, Star};
use super::super::settings::Precision;
use super::sum::{ForceSum, Quantities};
use super::words::{self, Texture, split, split_vector};
use super::{Layout, TunedSolver, self_test};
use crate::error::Result;
use crate::render::picture::Scene;
use crate::stream::{Kernel, Region};

/// Fewer bodies than this are not worth handing to another thread.
const BODIES_PER_TASK: usize = 4096;

pub(in super::super) struct TunedStepper {
    layout: Layout,
    /// The textures hold them only as floats.
    masses: Vec<f64>,
    stage: Kernel,
    sum: ForceSum,
    /// The current state, the previous one and the next. Each is position, velocity, and perhaps the low
    /// words of both. RK2's second stage reads two states, so ping-pong needs a third.
    states: [Vec<Texture>; 3],
}

impl TunedStepper {
    /// Refuses double-single precision if this driver does not keep the low words.
    pub(in super::super) fn new(layout: &Layout) -> Result<Self> {
        if layout.precision == Precision::DoubleSingle {
            self_test::judge(layout, self_test::fixed_step(layout)?)?;
        }
        Self::untested(layout)
    }

    pub(super) fn untested(layout: &Layout) -> Result<Self> {
        let &Layout { ref gpu, bodies, precision, .. } = layout;
        let state = |letter: char| {
            let [x, v, x_low, v_low] = ["position", "velocity", "position, low words", "velocity, low words"]
                .map(|name| format!("{name} ({letter})"));
            words::textures(gpu, bodies, precision, &[&x, &v], &[&x_low, &v_low])
        };
        Ok(Self {
            layout: layout.clone(),
            masses: Vec::new(),
            stage: gpu.kernel(words::shader("nbody/stage.frag", precision))?,
            sum: ForceSum::new(layout, Quantities::Acceleration)?,
            states: [state('A')?, state('B')?, state('C')?],
        })
    }
}

impl Stepper for TunedStepper {
    fn load(&mut self, phases: &[Phase]) -> Result<()> {
        // What `read` returned comes back word for word, since its first part is already a float.
        let words = |[first, second]: [DVec3; 2]| {
            let [high, low] = split_vector(first);
            [high, low + second.as_vec3()]
        };
        let mut texels = Vec::new();
        for (index, texture) in self.states[0].iter_mut().enumerate() {
            let texel = |phase: &Phase| {
                let vector = if index % 2 == 0 { phase.position } else { phase.velocity };
                let [high, low] = words(vector);
                if index < 2 { high } else { low }.extend(phase.mass as f32).to_array()
            };
            phases.par_iter().with_min_len(BODIES_PER_TASK).map(texel).collect_into_vec(&mut texels);
            texture.upload_region(Region::first(self.layout.bodies), &texels)?;
        }
        phases
            .par_iter()
            .with_min_len(BODIES_PER_TASK)
            .map(|phase| phase.mass)
            .collect_into_vec(&mut self.masses);
        Ok(())
    }

    fn stage(&mut self, Stage { base, drift, kick }: Stage) -> Result<()> {
        let [current, previous, next] = &mut self.states;
        let (current, base) = (&*current, if base == Base::Current { &*current } else { &*previous });
        let mut advance = |batch: Range<usize>, totals: &Texture| {
            let mut pass = self.stage.pass();
            let names = ["base_position", "base_velocity", "base_position_low", "base_velocity_low"];
            let velocities = ["velocity", "velocity_low"].into_iter().zip(current.iter().skip(1).step_by(2));
            for (name, texture) in names.into_iter().zip(base).chain(velocities) {
                pass.read(name, texture);
            }
            pass.read("totals", totals)
                .set("first_body", batch.start as i32)
                .set("drift", split(drift))
                .set("kick", split(kick))
                .region(Region::elements(batch))
                .write(&mut *next)
        };
        if kick == 0.0 {
            advance(0..self.layout.bodies, self.sum.totals())?;
        } else {
            self.sum.run(current, 0..self.layout.bodies, advance)?;
        }
        self.states.rotate_right(1);
        Ok(())
    }

    fn read(&mut self) -> Result<Vec<Phase>> {
        let mut phases: Vec<Phase> =
            self.masses.iter().map(|&mass| Phase { mass, ..Phase::default() }).collect();
        for (index, texture) in self.states[0].iter().enumerate() {
            for (phase, texel) in phases.iter_mut().zip(texture.download()?) {
                let vector = if index % 2 == 0 { &mut phase.position } else { &mut phase.velocity };
                vector[index / 2] = Vec4::from(texel).truncate().as_dvec3();
            }
        }
        Ok(phases)
    }

    fn scene(&mut self) -> Result<Scene<'_>> {
        Ok(Scene { count: self.layout.bodies, ..Scene::new(&self.states[0][0], &self.states[0][1]) })
    }

    fn forces_on(&mut self, copy: &[Star]) -> Result<Vec<Force>> {
        TunedSolver::new(&self.layout)?.forces_on_all(copy)
    }
}
