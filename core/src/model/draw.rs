//! The one place where anything is drawn or dispatched, and so where passes are counted and long ones are split.

use serde::{Deserialize, Serialize};

use super::compute::ComputeProgram;
use super::{AnyArray, Gpu, Pass, Region};
use crate::error::{Error, Result};
use crate::gl::{Attachments, DrawState, Primitive, Rectangle};

/// What a pass draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Geometry {
    /// A quad over each rectangle of the region.
    Quad,
    /// So many points.
    Points(usize),
    /// So many triangles.
    Triangles(usize),
}

/// Draws a pass that has been checked.
pub(super) fn draw(pass: &Pass<'_>, targets: &[&AnyArray], rectangles: &[Rectangle]) -> Result<()> {
    let Some(bounds) = bounding_box(rectangles) else { return Ok(()) };
    let (gpu, context) = (&pass.kernel.gpu, pass.kernel.gpu.context());
    let _held = context.hold()?;
    gpu.count_pass(pass, targets, rectangles);
    if let Some(program) = ComputeProgram::for_pass(pass, targets)? {
        return dispatch(pass, &program, targets, rectangles);
    }
    set_state(pass, targets, rectangles)?;
    let share = items_within(gpu.0.queue.budget, pass);
    let submit = |primitive, vertices, scissor, items: usize| -> Result<()> {
        if !pass.kernel.compiled.drawn_before.replace(true) {
            gpu.compiling(|| context.finish_compiling(primitive))?;
        }
        enqueue(gpu, work_of(items, pass), || context.draw(primitive, vertices, scissor))
    };
    let (primitive, count, corners) = match pass.geometry {
        // Every piece draws the same quads through a different scissor, so each fragment sees the same inputs.
        Geometry::Quad => {
            let vertices = 0..6 * rectangles.len();
            return tiles(bounds, share)
                .try_for_each(|tile| submit(Primitive::Triangles, vertices.clone(), tile, tile.area()));
        }
        Geometry::Points(count) => (Primitive::Points, count, 1),
        Geometry::Triangles(count) => (Primitive::Triangles, count, 3),
    };
    if count > i32::MAX as usize / corners {
        return Err(Error::Binding(format!("{count} primitives are more than OpenGL can number")));
    }
    let share = share.min(gpu.context().quirks.vertices_in_a_draw / corners);
    // One scissor cannot follow a region of several rectangles. For a whole array, its padding is near enough.
    let scissors = if pass.region == Region::all() { &[bounds][..] } else { rectangles };
    for &scissor in scissors {
        for first in (0..count).step_by(share) {
            let items = share.min(count - first);
            submit(primitive, first * corners..(first + items) * corners, scissor, items)?;
        }
    }
    Ok(())
}

fn dispatch(
    pass: &Pass<'_>,
    program: &ComputeProgram,
    targets: &[&AnyArray],
    rectangles: &[Rectangle],
) -> Result<()> {
    let (gpu, width) = (&pass.kernel.gpu, pass.kernel.gpu.0.dispatch_width);
    program.set_state(pass, targets)?;
    let share = items_within(gpu.0.queue.budget.saturating_mul(width), pass);
    for tile in rectangles.iter().flat_map(|&rectangle| tiles(rectangle, share)) {
        gpu.0.compute_passes.set(gpu.compute_passes() + 1);
        enqueue(gpu, work_of(tile.area(), pass) / width, || program.dispatch(gpu, tile))?;
    }
    Ok(())
}

fn items_within(budget: u64, pass: &Pass<'_>) -> usize {
    usize::try_from(budget / pass.cost as u64).unwrap_or(usize::MAX).max(1)
}

fn work_of(items: usize, pass: &Pass<'_>) -> u64 {
    (items as u64).saturating_mul(pass.cost as u64)
}

/// Counts one draw or dispatch of so much `work`, and flushes before or after it as the queue says.
fn enqueue(gpu: &Gpu, work: u64, submit: impl FnOnce() -> Result<()>) -> Result<()> {
    let queue = &gpu.0.queue;
    let flush = || gpu.context().flush().map(|()| queue.note_flush());
    if queue.has_no_room_for(work) {
        flush()?;
    }
    gpu.0.passes.set(gpu.passes() + 1);
    submit()?;
    queue.add(work);
    if queue.is_worth_flushing() { flush() } else { Ok(()) }
}

fn set_state(pass: &Pass<'_>, targets: &[&AnyArray], rectangles: &[Rectangle]) -> Result<()> {
    let compiled = &pass.kernel.compiled;
    let mut attachments = Attachments::default();
    for (output, target) in compiled.outputs.iter().zip(targets) {
        attachments.attach(output.location, &target.texture);
    }
    if let Some(depth) = pass.depth {
        attachments.attach(0, &depth.texture);
    }
    let viewport = targets[0].texture.whole();
    let quads: [[i32; 4]; 4] =
        std::array::from_fn(|i| rectangles.get(i).copied().unwrap_or_default().to_gl());
    let (size, quads) = ([viewport.width as i32, viewport.height as i32].into(), quads[..].into());
    let built_in = [(&compiled.output_size, size), (&compiled.output_rectangles, quads)];
    let built_in = built_in.into_iter().filter_map(|(uniform, value)| Some((uniform.as_ref()?, value)));
    let given = compiled.parameters.iter().map(|each| &each.uniform).zip(pass.values.iter().flatten());
    let blocks = pass.blocks.iter().flatten().enumerate();
    pass.kernel.gpu.context().set_state(DrawState {
        program: &compiled.program,
        attachments,
        viewport,
        blend: pass.blend,
        textures: &mut pass.inputs.iter().flatten().map(|array| &array.texture).enumerate(),
        blocks: &mut blocks.map(|(point, (buffer, bytes))| (point, *buffer, bytes.clone())),
        uniforms: &mut given.map(|(uniform, &value)| (uniform, value)).chain(built_in),
    })
}

fn bounding_box(rectangles: &[Rectangle]) -> Option<Rectangle> {
    rectangles.iter().copied().reduce(|a, b| {
        let (x, y) = (a.x.min(b.x), a.y.min(b.y));
        let (right, top) = ((a.x + a.width).max(b.x + b.width), (a.y + a.height).max(b.y + b.height));
        Rectangle { x, y, width: right - x, height: top - y }
    })
}

/// Cuts `bounds` into tiles of at most `most` texels: bands of whole rows while those are thick enough.
fn tiles(bounds: Rectangle, most: usize) -> impl Iterator<Item = Rectangle> {
    // GPUs shade small blocks of texels together, and a cut through a block wastes part of it.
    const BLOCK: usize = 16;
    let aligned = |side: usize| if side > BLOCK { side / BLOCK * BLOCK } else { side };
    let (width, height) = if most >= bounds.area() {
        (bounds.width, bounds.height)
    } else if most >= bounds.width * BLOCK {
        (bounds.width, aligned(most / bounds.width))
    } else {
        let height = BLOCK.min(most.isqrt()).min(bounds.height);
        (aligned(most / height), height)
    };
    let (right, top) = (bounds.x + bounds.width, bounds.y + bounds.height);
    (bounds.y..top).step_by(height).flat_map(move |y| {
        let tile = move |x| Rectangle { x, y, width: width.min(right - x), height: height.min(top - y) };
        (bounds.x..right).step_by(width).map(tile)
    })
}
