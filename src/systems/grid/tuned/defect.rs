//! The defect b − Ax in double-single, which spares a solve one trip to the host and back.

use super::super::matrix::Matrix;
use super::super::solver::Values;
use super::multigrid::Operator;
use super::packing::{Packed, Packing, low_part};
use crate::error::Result;
use crate::stream::{Array, Gpu, Kernel};

/// Operations for a fragment.
const COST: usize = 4096;
/// The units of b's rest in its high part: 16 bits span half a rounding each way.
const UNITS: f64 = (1u64 << 39) as f64;

pub(super) struct Defect {
    kernel: Kernel,
    pub(super) b_high: Packed,
    /// What that leaves over, as `defect.frag` reads it.
    b_rest: Array<[i32; 2]>,
    /// What the multigrid's k leaves over, unless k is constant.
    k_low: Option<Packed>,
    constant_k: [f32; 2],
    mass: [f32; 2],
}

impl Defect {
    pub(super) fn new(gpu: &Gpu, matrix: &Matrix) -> Result<Self> {
        let packing = Packing::of(matrix.unknowns);
        let split = |value: f64| [value as f32, low_part(value) as f32];
        let k_low = || packing.upload(gpu, "k low", |x, y| low_part(matrix.conductivity(x, y)));
        Ok(Self {
            kernel: gpu.kernel(matrix.shader("grid/tuned/defect.frag"))?,
            b_high: gpu.zeros("b high", packing.shape())?,
            b_rest: gpu.zeros("b rest", packing.shape())?,
            k_low: (!matrix.is_uniform()).then(k_low).transpose()?,
            constant_k: split(matrix.conductivity(0, 0)),
            mass: split(matrix.mass),
        })
    }

    /// Sends 16 more bits of each value of `b`. A second float would take twice as long.
    pub(super) fn load_rest(&mut self, packing: Packing, b: Values) -> Result<()> {
        // The cast turns the NaN of a zero into 0.
        let rest = |value: f64| i32::from((low_part(value) / value * UNITS) as i16);
        packing.send_as(&mut self.b_rest, b, |[x, y, z, w]| {
            [rest(x) & 0xffff | rest(z) << 16, rest(y) & 0xffff | rest(w) << 16]
        })
    }

    pub(super) fn measure(&self, finest: &Operator, [high, low]: [&Packed; 2], r: &mut Packed) -> Result<()> {
        let mut pass = Packing::pass(&self.kernel, finest.unknowns);
        pass.read("b_high", &self.b_high)
            .read("b_rest", &self.b_rest)
            .read("x_high", high)
            .read("x_low", low);
        pass.read("k_high", &finest.matrix).read("k_low", self.k_low.as_ref().unwrap_or(&finest.matrix));
        pass.set("k_is_constant", i32::from(self.k_low.is_none())).set("constant_k", self.constant_k);
        pass.set("mass", self.mass).cost(COST).write(r)
    }
}
