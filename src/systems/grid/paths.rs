//! Hands each problem to the path that a backend names, in units that suit that path's precision.

use super::explicit::{Diffusion, Stepper};
use super::field::Field;
use super::medium::Matrix;
use super::picture::View;
use super::solver::Corrector;
use super::{classic, cpu, tuned};
use crate::error::{Result, refuse};
use crate::stream::{Backend, Shape, Variant};

/// A bound on the error of an explicit step, in roundings of the largest value. A stable step moves a value by
/// at most 8/3 of that; each of the move's 8 terms takes 8 roundings besides those in k, and their sum 7.
/// The conversion and the last sum take 3 more.
fn roundings_per_step(in_k: f64) -> f64 {
    8.0 / 3.0 * (in_k + 8.0 + 7.0) + 3.0
}

/// A stepper, with the units in which it holds its values.
pub(super) struct Explicit {
    stepper: Box<dyn Stepper>,
    units: Units,
    roundings_per_step: f64,
}

/// A value is `origin` + `unit` times what the path holds, which is at most 1 in magnitude.
#[derive(Clone, Copy)]
struct Units {
    origin: f64,
    unit: f64,
    epsilon: f64,
}

impl Units {
    /// Diffusion is unchanged by adding a constant, so one is subtracted to save f32's digits: the value
    /// nearest to zero in the range where the field will `settle`.
    fn new(backend: &Backend, (low, high): (f64, f64), settle: (f64, f64)) -> Self {
        let (origin, epsilon) = match backend {
            Backend::Gl(..) => (0f64.clamp(settle.0, settle.1), f32::EPSILON.into()),
            Backend::Cpu => (0.0, f64::EPSILON),
        };
        // A power of two divides without rounding.
        let largest = (high - origin).max(origin - low).max(1e-200);
        Self { origin, unit: 2f64.powi(largest.log2().ceil() as i32), epsilon }
    }

    fn inward(self, field: &Field) -> Field {
        Field::tabulate(field.columns, field.rows, |x, y| (field.at(x, y) - self.origin) / self.unit)
    }
}

impl Explicit {
    pub(super) fn step(&mut self) -> Result<()> {
        self.stepper.step()
    }

    pub(super) fn read(&self) -> Result<Vec<Field>> {
        let mut channels = self.stepper.read()?;
        for value in channels.iter_mut().flat_map(|channel| &mut channel.values) {
            *value = self.units.origin + self.units.unit * *value;
        }
        Ok(channels)
    }

    pub(super) fn view(&self) -> View<'_> {
        View { state: self.stepper.state(), origin: self.units.origin, unit: self.units.unit }
    }

    /// The rounding errors of so many steps, added up.
    pub(super) fn error_bound(&self, steps: u64) -> f64 {
        let Units { origin, unit, epsilon } = self.units;
        steps.max(1) as f64 * self.roundings_per_step * epsilon / 2.0 * unit + f64::EPSILON * origin.abs()
    }
}

/// Refuses a grid that is past the device's textures, before anything of its size is made.
pub(crate) fn check_fits(backend: &Backend, columns: usize, rows: usize) -> Result<()> {
    let (gpu, texels) = match backend {
        Backend::Gl(gpu, Variant::Classic) => (gpu, Shape::plane(columns, rows)),
        Backend::Gl(gpu, Variant::Tuned) => (gpu, tuned::texels(columns, rows)),
        Backend::Cpu => return Ok(()),
    };
    if gpu.texture_size(texels).is_err() {
        let side = gpu.limits().texture_size;
        refuse!(
            "a grid of {columns}x{rows} needs {texels} texels, and this device's largest texture is \
             {side}x{side}; use a smaller size"
        );
    }
    Ok(())
}

pub(super) fn corrector(backend: &Backend, matrix: &Matrix) -> Result<Box<dyn Corrector>> {
    Ok(match backend {
        Backend::Gl(gpu, Variant::Classic) => Box::new(classic::Vectors::new(gpu, matrix)?),
        Backend::Gl(gpu, Variant::Tuned) => Box::new(tuned::Vectors::new(gpu, matrix)?),
        Backend::Cpu => Box::new(cpu::Vectors::new(matrix)),
    })
}

/// Steps u' = u − Au. `edges` is the range of the outer nodes.
pub(super) fn heat(
    backend: &Backend,
    matrix: &Matrix,
    initial: &Field,
    edges: (f64, f64),
) -> Result<Explicit> {
    let units = Units::new(backend, initial.range(), edges);
    let u = units.inward(initial);
    let stepper: Box<dyn Stepper> = match backend {
        Backend::Gl(gpu, Variant::Classic) => Box::new(classic::Heat::new(gpu, matrix, &u)?),
        Backend::Gl(gpu, Variant::Tuned) => Box::new(tuned::Heat::new(gpu, matrix, &u)?),
        Backend::Cpu => Box::new(cpu::Heat::new(matrix, u)),
    };
    Ok(Explicit { stepper, units, roundings_per_step: roundings_per_step(1.0) })
}

pub(super) fn denoise(
    backend: &Backend,
    channels: &[Field],
    range: (f64, f64),
    diffusion: Diffusion,
) -> Result<Explicit> {
    let units = Units::new(backend, range, range);
    let channels: Vec<Field> = channels.iter().map(|channel| units.inward(channel)).collect();
    let diffusion = Diffusion { lambda: diffusion.lambda / units.unit, ..diffusion };
    let stepper: Box<dyn Stepper> = match backend {
        Backend::Gl(gpu, Variant::Classic) => Box::new(classic::Denoise::new(gpu, &channels, diffusion)?),
        Backend::Gl(gpu, Variant::Tuned) => Box::new(tuned::Denoise::new(gpu, &channels, diffusion)?),
        Backend::Cpu => Box::new(cpu::Denoise { channels, diffusion }),
    };
    Ok(Explicit { stepper, units, roundings_per_step: roundings_per_step(16.0) })
}
