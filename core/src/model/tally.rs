//! Counts of what a [`Gpu`] has been asked to do, for setting a time against the device's ceilings.

use serde::Serialize;

use super::{AnyArray, Blend, Geometry, Gpu, Pass};
use crate::gl::Rectangle;

/// What a [`Gpu`] has been asked to do. What triangles cover is not known on the host, so their fragments and bytes
/// are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Fragments of quads and points.
    pub fragments: usize,
    /// Points drawn.
    pub points: usize,
    /// Bytes that passes wrote.
    pub written: usize,
    /// Those of them that were blended.
    pub blended: usize,
    /// Readbacks, each of which waits for the GPU.
    pub readbacks: usize,
    /// Bytes copied to arrays.
    pub uploaded: usize,
    /// Bytes copied from arrays.
    pub downloaded: usize,
    /// The most bytes that were held during any pass.
    #[serde(skip)]
    pub memory: usize,
}

impl Gpu {
    /// The counts since the last call.
    pub fn take_tally(&self) -> Tally {
        self.0.tally.take()
    }

    pub(super) fn count_pass(&self, pass: &Pass<'_>, targets: &[&AnyArray], rectangles: &[Rectangle]) {
        let (fragments, points) = match pass.geometry {
            Geometry::Quad => (rectangles.iter().map(|rectangle| rectangle.area()).sum(), 0),
            Geometry::Points(count) => (count, count),
            Geometry::Triangles(_) => (0, 0),
        };
        let bytes = fragments.saturating_mul(targets.iter().map(|each| each.texture.format.bytes()).sum());
        let mut tally = self.0.tally.borrow_mut();
        add(&mut tally.fragments, fragments);
        add(&mut tally.points, points);
        add(&mut tally.written, bytes);
        add(&mut tally.blended, if pass.blend == Blend::Replace { 0 } else { bytes });
        tally.memory = tally.memory.max(self.memory());
    }

    pub(super) fn count_upload(&self, bytes: usize) {
        add(&mut self.0.tally.borrow_mut().uploaded, bytes);
    }

    pub(super) fn count_readback(&self, bytes: usize) {
        let mut tally = self.0.tally.borrow_mut();
        add(&mut tally.readbacks, 1);
        add(&mut tally.downloaded, bytes);
    }
}

fn add(count: &mut usize, more: usize) {
    *count = count.saturating_add(more);
}
