//! Cloth, by the paper's gather. The classic path gives it a pass; the tuned one fuses it with the step.

use super::super::scene::Cloth;
use super::{State, Vectors, shader};
use crate::error::Result;
use crate::stream::{Gpu, Kernel, Pass, Variant};

/// Operations for the springs of one particle.
pub(super) const COST: usize = 600;

pub(super) struct Springs {
    cloth: Cloth,
    /// On the classic path only.
    kernel: Option<Kernel>,
    /// The `springs` of `cloth.frag`.
    table: Vec<[f32; 4]>,
}

impl Springs {
    pub(super) fn new(gpu: &Gpu, variant: Variant, cloth: &Cloth) -> Result<Self> {
        let kinds = [(1.0, 0.0, 1.0), (1.0, 1.0, cloth.shear), (2.0, 0.0, cloth.bend)];
        let turned =
            |(x, y, strength): (f64, f64, f64)| [(x, y), (-y, x), (-x, -y), (y, -x)].map(|to| (to, strength));
        let table = kinds.into_iter().flat_map(turned).map(|((x, y), strength)| {
            let rest_length = (x * cloth.spacing[0] + y * cloth.spacing[1]).length();
            [x, y, rest_length, strength].map(|number| number as f32)
        });
        let kernel = (variant == Variant::Classic).then(|| gpu.kernel(shader("cloth.frag"))).transpose()?;
        Ok(Self { cloth: cloth.clone(), kernel, table: table.collect() })
    }

    /// Whether it is the step's own pass that finds the forces.
    pub(super) fn fused_with_step(&self) -> bool {
        self.kernel.is_none()
    }

    pub(super) fn forces(&self, state: &State, ahead: f64, forces: &mut Vectors) -> Result<()> {
        let Some(kernel) = &self.kernel else { return Ok(()) };
        self.set(&mut state.pass(kernel, ahead), forces.shape().len()).cost(COST).write(forces)
    }

    pub(super) fn set<'p, 'a>(&'a self, pass: &'p mut Pass<'a>, count: usize) -> &'p mut Pass<'a> {
        pass.set("count", count as i32)
            .set("columns", self.cloth.columns as i32)
            .set("springs", &self.table[..])
            .set("spring_count", self.table.len() as i32)
            .set("stiffness", self.cloth.stiffness as f32)
            .set("damping", self.cloth.damping as f32)
    }
}
