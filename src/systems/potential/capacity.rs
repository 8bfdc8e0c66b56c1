//! Whether a grid fits, and what would.

use std::fs;

use super::Method;
use super::convolution::{ARRAYS_OF_PAIRS, Pair, shape_in_pairs};
use super::grid::{MAX_CELLS, MAX_SIDE, cube};
use crate::error::{Error, Result, refuse};
use crate::stream::{Backend, Gpu, Shape, fft};

/// The most that any direct sum, or the CPU's convolution, holds for each cell.
const BYTES_PER_CELL: usize = 64;
/// What the GPU's convolution holds beside its pairs: masses and potential, there and on the host.
const REAL_BYTES_PER_CELL: usize = 28;

pub(super) fn check(backend: &Backend, method: Method, shape: Shape) -> Result<()> {
    // A GPU that runs out of memory says so. The host would rather kill the process.
    let on_host = backend.gpu().is_none_or(|gpu| gpu.device().software);
    let memory = on_host.then(host_memory).flatten();
    let Some(cause) = obstacle(backend, method, memory, shape) else { return Ok(()) };
    let largest = largest_side(|shape| obstacle(backend, method, memory, shape).is_none());
    refuse!("a grid of {shape} is too large: {cause}; the largest size that fits is {largest} a side")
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
        false => shape.len() * BYTES_PER_CELL,
    }
}

fn obstacle(backend: &Backend, method: Method, memory: Option<usize>, shape: Shape) -> Option<String> {
    // The limit on a side is also as far as f32 can count cells.
    if shape.len() > MAX_CELLS || shape.extents().iter().any(|&side| side > fft::MAX_LENGTH) {
        return Some(format!("the limits are {MAX_CELLS} cells in all and {} along a side", fft::MAX_LENGTH));
    }
    let by_fft = method == Method::Fft && backend.gpu().is_some();
    let pairs = if by_fft { shape_in_pairs(shape).len() } else { 0 };
    let texels = Shape::line(shape.len().max(pairs));
    if let Some(gpu) = backend.gpu().filter(|gpu| gpu.texture_size(texels).is_err()) {
        let side = gpu.limits().texture_size;
        return Some(format!("it needs {texels} texels, and this device's largest texture is {side}x{side}"));
    }
    let bytes = bytes(by_fft, shape);
    let memory = memory.filter(|&memory| bytes > memory)?;
    Some(format!("it needs {} MiB of memory, and this machine has {}", bytes >> 20, memory >> 20))
}

/// The machine's memory in bytes, or its container's if that is less. Only Linux tells.
fn host_memory() -> Option<usize> {
    let table = fs::read_to_string("/proc/meminfo").ok()?;
    let line = table.lines().find_map(|line| line.strip_prefix("MemTotal:"))?;
    let machine = line.trim().strip_suffix(" kB")?.parse::<usize>().ok()?.saturating_mul(1024);
    let container =
        fs::read_to_string("/sys/fs/cgroup/memory.max").ok().and_then(|text| text.trim().parse().ok());
    Some(container.map_or(machine, |container| machine.min(container)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_past_the_memory_is_refused_and_one_within_it_is_not() {
        let obstacle = |side| obstacle(&Backend::Cpu, Method::Direct, Some(64 << 20), cube(side));
        assert_eq!(obstacle(101), None);
        assert!(obstacle(102).unwrap().contains("this machine has 64"));
        assert!(cube(MAX_SIDE).len() <= MAX_CELLS && cube(MAX_SIDE + 1).len() > MAX_CELLS);
    }
}
