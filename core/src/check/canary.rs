//! The least that a driver must get right.

use super::Comparison;
use crate::error::{Error, Result};
use crate::glsl::Source;
use crate::model::{Gpu, Shape};

const SIDE: usize = 4;

/// Uploads, clears, draws and reads back a few texels. A driver that gets any of them wrong, or executes nothing, is
/// named in an [`Error::Driver`]. No observer sees this, and it counts in none of the `Gpu`'s figures.
pub fn canary(gpu: &Gpu) -> Result<Comparison> {
    let fault = match gpu.aside(|| trial(gpu)) {
        Ok(comparison) if comparison.ok() => return Ok(comparison),
        Ok(comparison) => comparison.to_string(),
        Err(error) => error.to_string(),
    };
    Err(Error::Driver(format!(
        "the driver is broken, so no result of it can be trusted: {} ({}) fails the canary, a tiny upload, clear, \
         draw and readback; choose another device, or `Backend::Cpu`. The fault: {fault}",
        gpu.device().renderer,
        gpu.device().version
    )))
}

fn trial(gpu: &Gpu) -> Result<Comparison> {
    let shape = Shape::plane(SIDE, SIDE);
    // Beyond 0 to 1 on both sides, in more bits than a half float has, and all exact in f32.
    let ys = Vec::from_iter((0..4 * SIDE * SIDE).map(|i| 4097.0 * i as f32 - 65536.25));
    let xs = ys.iter().enumerate().map(|(i, y)| 2.0 * y + (i / 4 % SIDE) as f32 + 0.5);
    let y = gpu.upload::<[f32; 4]>("y", shape, bytemuck::cast_slice(&ys))?;
    let mut x = gpu.zeros::<[f32; 4]>("x", shape)?;
    x.fill([-7.5; 4])?;
    let cleared = x.download()?.concat();
    let kernel = gpu.kernel(Source::text("canary", include_str!("canary.frag")).vertex(Gpu::cover()))?;
    kernel.pass().read("y", &y).set("a", 2.0f32).triangles(1).write(&mut x)?;
    let uploaded = Comparison::exact(y.download()?.concat(), ys.iter().copied()).of("an upload");
    let cleared = Comparison::exact(cleared, [-7.5; 4 * SIDE * SIDE]).of("a clear");
    Ok(uploaded.or_worse(cleared).or_worse(Comparison::exact(x.download()?.concat(), xs).of("a draw")))
}
