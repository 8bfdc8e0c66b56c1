//! A pass whose shader has a loop. Its text does not say how long it takes, or whether the driver cuts the loop short,
//! so it is tried out.

use std::time::Duration;

use super::Memo;
use crate::error::Result;
use crate::program::dialect::snippet;
use crate::program::plan::steps::{Draw, Extent};
use crate::program::shader::{Bindings, Shader};
use crate::stream::{AnyArray, Blend, Gpu, Kernel, Pass, Region, Scalar, ValueType, foreign};

/// Twice the only cap that a driver is known to have.
const LONGEST_PROBE: u32 = 1 << 17;
/// What one draw should take. The strictest watchdog, Intel's on Linux, allows 640 ms.
const DRAW: Duration = Duration::from_millis(50);
/// A sample that takes this long tells enough, once its time grows with its size.
const ENOUGH: Duration = Duration::from_millis(4);
/// The fragments, points or triangles of the first sample.
const FEWEST: usize = 64;
/// Samples are taken from three places in each direction.
const PLACES: usize = 9;

/// A shader whose loops the driver ended early, so that its results are wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CutLoop {
    /// The file and line of its first loop.
    pub place: String,
    /// The iterations that the driver grants all the loops of a fragment together.
    pub cap: u32,
}

/// Whether a pass is tried out at this use of it, counted from 1. Its data may change how long it takes.
fn is_due(uses: u64) -> bool {
    uses.is_power_of_two() && uses.ilog2().is_multiple_of(3)
}

impl Memo {
    /// Counts a use of a pass, and tries it out first if it has loops and a trial is due.
    pub(super) fn count_use(
        &mut self,
        draw: &Draw,
        bindings: &Bindings<'_>,
        targets: &mut [AnyArray],
        granted: &mut Option<u32>,
        cuts: &mut Vec<CutLoop>,
    ) -> Result<()> {
        self.uses += 1;
        let is_due = std::mem::take(&mut self.is_due) || is_due(self.uses);
        if draw.shader.translation.first_loop.is_none() || !(is_due || self.uses <= self.watched_uses) {
            return Ok(());
        }
        let gpu = &targets[0].gpu().clone();
        gpu.uncounted(|| {
            note_cut(draw, bindings, targets, granted, cuts)?;
            if is_due {
                // The pass itself will write over these samples.
                let targets = if draw.covers_its_region() { targets } else { &mut scratch(targets)? };
                self.most_in_a_draw = Some(draw.measure(gpu, bindings, targets)?);
            }
            Ok(())
        })
    }
}

/// Zeros in the place of the `targets`.
fn scratch(targets: &[AnyArray]) -> Result<Vec<AnyArray>> {
    targets.iter().map(|target| target.gpu().zeros_any("a trial", target.shape(), target.format())).collect()
}

/// Adds a pass to the `cuts` if the driver ends one of its loops early. It draws nothing on a driver with no cap.
fn note_cut(
    draw: &Draw,
    bindings: &Bindings<'_>,
    targets: &[AnyArray],
    granted: &mut Option<u32>,
    cuts: &mut Vec<CutLoop>,
) -> Result<()> {
    let gpu = targets[0].gpu();
    let cap = granted.map_or_else(|| foreign::iterations_granted(gpu, LONGEST_PROBE), Ok)?;
    *granted = Some(cap);
    let cut = CutLoop { place: draw.shader.translation.first_loop.clone().unwrap_or_default(), cap };
    if cap < LONGEST_PROBE && !cuts.contains(&cut) && draw.is_cut(gpu, bindings, &mut scratch(targets)?)? {
        cuts.push(cut);
    }
    Ok(())
}

impl Extent {
    fn len(&self) -> usize {
        match self {
            Self::Rectangle([.., width, height]) => width * height,
            Self::Elements(range) => range.len(),
            Self::Points(count) | Self::Triangles(count) => *count,
        }
    }

    /// Narrows a `pass` to at most so many `items` at a `place`, and returns how many that leaves.
    fn sample(&self, pass: &mut Pass<'_>, place: usize, items: usize) -> usize {
        let items = items.min(self.len());
        match *self {
            Self::Rectangle([x, y, width, height]) => {
                let up = (items / items.isqrt().min(width)).min(height);
                let (across, up) =
                    if items == self.len() { (width, height) } else { ((items / up).min(width), up) };
                let corner = [x + (width - across) * (place % 3) / 2, y + (height - up) * (place / 3) / 2];
                pass.region(Region::rectangle(corner[0], corner[1], across, up));
                return across * up;
            }
            Self::Elements(ref range) => {
                let first = range.start + (range.len() - items) * place / (PLACES - 1);
                pass.region(Region::elements(first..first + items))
            }
            Self::Points(_) => pass.points(items),
            Self::Triangles(_) => pass.triangles(items),
        };
        items
    }
}

impl Draw {
    /// Gives a `pass` all but its arrays and uniforms.
    pub(super) fn shape<'a, 'b>(&self, pass: &'b mut Pass<'a>) -> &'b mut Pass<'a> {
        pass.region(self.region.clone()).blend(self.blend);
        match self.extent {
            Extent::Points(count) => pass.points(count),
            Extent::Triangles(count) => pass.triangles(count),
            _ => pass,
        }
    }

    /// The most items that one draw should have, from the time that samples take to be drawn into `targets`.
    fn measure(&self, gpu: &Gpu, bindings: &Bindings<'_>, targets: &mut [AnyArray]) -> Result<usize> {
        if self.extent.len() <= FEWEST {
            return Ok(usize::MAX);
        }
        self.shader.with_pass(bindings, |pass| {
            self.shape(pass);
            let mut time = |place, items| -> Result<(Duration, usize)> {
                let items = self.extent.sample(pass, place, items);
                let mut once = || gpu.time(|| pass.write(&mut *targets)).map(|timed| timed.1);
                // The first draw may wait for the compiler, and any for another process.
                Ok((once()?.min(once()?), items))
            };
            let mut slowest = ((Duration::ZERO, 0), 0);
            for place in 0..PLACES {
                slowest = slowest.max((time(place, FEWEST)?, place));
            }
            // A GPU takes no longer for thousands of fragments than for one, so the sample grows until that ends.
            let (((mut taken, mut items), place), mut wanted, mut is_full) =
                (slowest, FEWEST, gpu.device().software);
            while wanted < self.extent.len() && taken < if is_full { ENOUGH } else { 2 * DRAW } {
                wanted *= 4;
                let before = taken;
                (taken, items) = time(place, wanted)?;
                is_full = taken > 2 * before;
            }
            let most = (items as f64 * DRAW.div_duration_f64(taken)) as usize;
            Ok(if is_full { most } else { most.max(items) })
        })
    }

    /// Whether the driver cuts a loop of any fragment short. `scratch` are zeros in the place of the targets.
    ///
    /// llvmpipe has one budget for all the loops of a fragment, so a short loop after the user's shows if it is spent.
    fn is_cut(&self, gpu: &Gpu, bindings: &Bindings<'_>, scratch: &mut [AnyArray]) -> Result<bool> {
        self.shader.with_pass_of(&with_last_loop(gpu, &self.shader)?, bindings, |pass| {
            self.shape(pass).blend(Blend::Replace).set("quadpass_turns", 3_u32).write(&mut *scratch)
        })?;
        let mut bytes = vec![0; scratch[0].shape().len() * scratch[0].format().bytes()];
        scratch[0].download_bytes(Region::all(), &mut bytes)?;
        Ok(bytes.iter().any(|&byte| byte != 0))
    }
}

fn with_last_loop(gpu: &Gpu, shader: &Shader) -> Result<Kernel> {
    let (text, output) = (&shader.translation.fragment, &shader.outputs()[0]);
    let kind = output.kind.unwrap_or(ValueType::vector(Scalar::Float, 1));
    let first = format!("{}{}", shader.in_kernel(&output.name), if kind.rows > 1 { ".x" } else { "" });
    let main = snippet(include_str!("../glsl/last_loop.glsl"))
        .replace("KIND", &ValueType::vector(kind.scalar, 1).to_string())
        .replace("FIRST", &first);
    let last = text.as_str().lines().count();
    let text = text.rewrite(|number, line| match number {
        1 => format!("{line}\n#define main quadpass_tried"),
        _ if number == last => format!("{line}\n{main}"),
        _ => line.to_owned(),
    });
    gpu.kernel(shader.translation.source_with(text))
}
