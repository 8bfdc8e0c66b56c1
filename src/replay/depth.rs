//! A depth buffer's contents, in and out. Both go through a pass, since OpenGL ES cannot read one back.

use crate::error::Result;
use crate::stream::{AnyArray, DepthBuffer, Gpu, Kernel, Shape, Source};

fn copy(gpu: &Gpu, sets_depth: bool) -> Result<Kernel> {
    gpu.kernel(
        Source::text("depth.frag", include_str!("depth.frag")).define("SETS_DEPTH", u8::from(sets_depth)),
    )
}

pub(super) fn download(depth: &AnyArray) -> Result<Vec<u8>> {
    let gpu = depth.gpu();
    gpu.unobserved(|| {
        let mut copied = gpu.zeros::<f32>("depths", depth.shape())?;
        copy(gpu, false)?.pass().read_any("depths", depth).write(&mut copied)?;
        Ok(bytemuck::cast_slice(&copied.download()?).to_vec())
    })
}

pub(super) fn upload(gpu: &Gpu, shape: Shape, bytes: &[u8]) -> Result<DepthBuffer> {
    let depths = gpu.upload::<f32>("depths", shape, &bytemuck::pod_collect_to_vec(bytes))?;
    let (mut buffer, mut copied) = (DepthBuffer::new(gpu, shape)?, gpu.zeros::<f32>("depths", shape)?);
    // Each depth then passes the test, or is the furthest already.
    buffer.clear()?;
    gpu.unobserved(|| copy(gpu, true)?.pass().read("depths", &depths).depth(&mut buffer).write(&mut copied))?;
    Ok(buffer)
}
