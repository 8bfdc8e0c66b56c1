//! Hands each problem to the path that a backend names.

use super::explicit::{Rule, Stepper};
use super::field::Field;
use super::matrix::Matrix;
use super::solver::Corrector;
use super::{classic, cpu, tuned};
use crate::error::{Result, refuse};
use crate::stream::{Backend, Shape, Variant};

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

/// Starts from `channels`, of which heat has one. Only the tuned path can keep `two_floats` for a value.
pub(super) fn stepper(
    backend: &Backend,
    rule: &Rule,
    mut channels: Vec<Field>,
    two_floats: bool,
) -> Result<Box<dyn Stepper>> {
    use Variant::{Classic, Tuned};
    Ok(match (backend, rule) {
        (Backend::Gl(gpu, Tuned), _) if two_floats => Box::new(tuned::TwoFloats::new(gpu, rule, &channels)?),
        (Backend::Gl(gpu, Classic), Rule::Heat(matrix)) => {
            Box::new(classic::Heat::new(gpu, matrix, &channels[0])?)
        }
        (Backend::Gl(gpu, Tuned), Rule::Heat(matrix)) => {
            Box::new(tuned::Heat::new(gpu, matrix, &channels[0])?)
        }
        (Backend::Cpu, Rule::Heat(matrix)) => Box::new(cpu::Heat::new(matrix, channels.remove(0))),
        (Backend::Gl(gpu, Classic), &Rule::Denoise(how)) => {
            Box::new(classic::Denoise::new(gpu, &channels, how)?)
        }
        (Backend::Gl(gpu, Tuned), &Rule::Denoise(how)) => Box::new(tuned::Denoise::new(gpu, &channels, how)?),
        (Backend::Cpu, &Rule::Denoise(diffusion)) => Box::new(cpu::Denoise { channels, diffusion }),
    })
}
