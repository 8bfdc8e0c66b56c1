//! Whether a grid fits, and what would.

use super::Method;
use super::convolution::{ARRAYS_OF_PAIRS, Pair, shape_in_pairs};
use super::grid::{MAX_CELLS, MAX_SIDE, cube};
use crate::error::{Error, Result, refuse};
use crate::host::FreeMemory;
use crate::stream::{Backend, Gpu, Shape, fft};

/// The most that a direct sum holds for each cell, and the CPU's convolution.
const DIRECT_BYTES_PER_CELL: usize = 36;
const CPU_FFT_BYTES_PER_CELL: usize = 64;
/// What does not grow with the grid: threads, buffers and a driver's compiler. A grid under a MiB is let through.
const FIXED_BYTES: usize = 48 << 20;
/// What the GPU's convolution holds beside its pairs: masses and potential, there and on the host.
const REAL_BYTES_PER_CELL: usize = 28;

pub(super) fn check(backend: &Backend, method: Method, shape: Shape) -> Result<()> {
    if let Some(cause) = obstacle(backend, method, shape) {
        let largest = largest_side(|shape| obstacle(backend, method, shape).is_none());
        refuse!("a grid of {shape} is too large: {cause}; the largest size that fits is {largest} a side");
    }
    // A GPU that runs out of memory says so. The host would rather kill the process.
    let on_host = |shape: Shape| match backend {
        Backend::Cpu if method == Method::Fft => shape.len() * CPU_FFT_BYTES_PER_CELL,
        Backend::Gl(gpu, _) if !gpu.device().software => shape.len() * REAL_BYTES_PER_CELL,
        _ => bytes(method == Method::Fft, shape),
    };
    let Some(free) = (on_host(shape) > 1 << 20).then(FreeMemory::now).flatten() else {
        return Ok(());
    };
    let shortage = |shape| free.shortage((on_host(shape) + FIXED_BYTES) as u64);
    let Some(cause) = shortage(shape) else { return Ok(()) };
    let largest = largest_side(|shape| shortage(shape).is_none());
    let advice = format!("the largest size that fits is about {largest} a side");
    if backend.gpu().is_some_and(|gpu| gpu.device().software) {
        return Err(Error::OutOfMemory(format!("a grid of {shape} (it {cause}; {advice})")));
    }
    refuse!("a grid of {shape} {cause}; {advice}")
}

/// The error for a grid that `gpu` ran out of memory for. OpenGL cannot say how much a card has, so this
/// measures it by allocating until that fails.
pub(super) fn out_of_memory(gpu: &Gpu, method: Method, shape: Shape) -> Error {
    const SLAB_SIDE: usize = 1024;
    const SLAB_BYTES: usize = SLAB_SIDE * SLAB_SIDE * size_of::<Pair>();
    let slab = |_| gpu.zeros::<Pair>("slab", Shape::plane(SLAB_SIDE, SLAB_SIDE)).ok();
    let wanted = bytes(method == Method::Fft, shape);
    let slabs: Vec<_> = (0..wanted / SLAB_BYTES).map_while(slab).collect();
    let free = slabs.len() * SLAB_BYTES;
    let largest = largest_side(|shape| bytes(method == Method::Fft, shape) < free);
    Error::OutOfMemory(format!("a grid of {shape} (the largest size that fits is about {largest} a side)"))
}

fn largest_side(fits: impl Fn(Shape) -> bool) -> usize {
    (1..=MAX_SIDE).rev().find(|&side| fits(cube(side))).unwrap_or(0)
}

/// What a sum holds at most, on the GPU and the host together.
fn bytes(by_fft: bool, shape: Shape) -> usize {
    match by_fft {
        true => {
            shape_in_pairs(shape).len() * ARRAYS_OF_PAIRS * size_of::<Pair>()
                + shape.len() * REAL_BYTES_PER_CELL
        }
        false => shape.len() * DIRECT_BYTES_PER_CELL,
    }
}

fn obstacle(backend: &Backend, method: Method, shape: Shape) -> Option<String> {
    // The limit on a side is also as far as f32 can count cells.
    if shape.len() > MAX_CELLS || shape.extents().iter().any(|&side| side > fft::MAX_LENGTH) {
        return Some(format!("the limits are {MAX_CELLS} cells in all and {} along a side", fft::MAX_LENGTH));
    }
    let by_fft = method == Method::Fft && backend.gpu().is_some();
    let pairs = if by_fft { shape_in_pairs(shape).len() } else { 0 };
    let texels = Shape::line(shape.len().max(pairs));
    let side = backend.gpu().filter(|gpu| gpu.texture_size(texels).is_err())?.limits().texture_size;
    Some(format!("it needs {texels} texels, and this device's largest texture is {side}x{side}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_side_is_that_of_the_most_cells() {
        assert!(cube(MAX_SIDE).len() <= MAX_CELLS && cube(MAX_SIDE + 1).len() > MAX_CELLS);
    }
}
