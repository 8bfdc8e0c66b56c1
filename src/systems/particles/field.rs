//! A static force field: vectors on the nodes of a 3-D grid, given as values or read from `.npy`.

use std::path::Path;

use glam::{DVec3, UVec3};

use super::scene::{Cuboid, LARGEST};
use crate::error::{Result, refuse};
use crate::formats::{self, Input, npy};

const MAX_NODES: usize = 1 << 24;
/// Enough for the most nodes in f64.
const MAX_BYTES: u64 = 512 << 20;

#[derive(Debug, Clone)]
pub(super) struct ForceField {
    /// The first and last nodes are its corners. There is no force outside it.
    pub(super) bounds: Cuboid,
    pub(super) nodes: UVec3,
    /// x runs fastest.
    pub(super) forces: Vec<DVec3>,
}

impl ForceField {
    pub(super) fn read(path: &Path, bounds: Cuboid, strength: f64) -> Result<Self> {
        formats::load(path, MAX_BYTES, |input| Self::from_input(input, bounds, strength))
    }

    fn from_input(input: Input, bounds: Cuboid, strength: f64) -> Result<Self> {
        let shape = nodes(input.start())?;
        Self::new(shape, &npy::parse(&input.bytes()?)?.values, bounds, strength)
    }

    /// From the nodes along z, y and x, and three numbers for each node.
    pub(super) fn new(
        [depth, height, width]: [usize; 3],
        values: &[f64],
        bounds: Cuboid,
        strength: f64,
    ) -> Result<Self> {
        checked_shape(&[depth, height, width, 3])?;
        if values.len() != 3 * depth * height * width {
            refuse!(
                "a field of {width}x{height}x{depth} needs a vector for each node, but has {}",
                values.len() / 3
            );
        }
        if let Some(at) = values.iter().position(|value| !(-LARGEST..=LARGEST).contains(value)) {
            let (node, value) = (at / 3, values[at]);
            let (z, y, x) = (node / width / height, node / width % height, node % width);
            refuse!("the value at [{z}, {y}, {x}, {}] is {value}; all must lie within ±{LARGEST:e}", at % 3);
        }
        let forces = values.chunks(3).map(|force| strength * DVec3::from_slice(force)).collect();
        Ok(Self { bounds, nodes: UVec3::new(width as u32, height as u32, depth as u32), forces })
    }
}

/// The nodes along z, y and x in the file that starts with these bytes.
fn nodes(start: &[u8]) -> Result<[usize; 3]> {
    checked_shape(&npy::shape(start)?)
}

fn checked_shape(shape: &[usize]) -> Result<[usize; 3]> {
    let [depth @ (2..), height @ (2..), width @ (2..), 3] = shape[..] else {
        let shape = npy::describe_shape(shape);
        refuse!("the shape is {shape}; a field is (nz, ny, nx, 3), with at least 2 nodes each way");
    };
    if depth.saturating_mul(height).saturating_mul(width) > MAX_NODES {
        refuse!(
            "a field of {width}x{height}x{depth} is past the limit of {MAX_NODES} nodes; make it coarser"
        );
    }
    Ok([depth, height, width])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_alone_shows_that_there_are_too_many_nodes() {
        assert_eq!(nodes(&npy::header_of_bytes(&[256, 256, 256, 3])).unwrap(), [256; 3]);
        let error = nodes(&npy::header_of_bytes(&[256, 256, 257, 3])).unwrap_err().to_string();
        assert!(error.contains("257x256x256 is past the limit"), "{error}");
    }
}
