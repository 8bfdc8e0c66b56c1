//! What a runner does, one operation after another.

use std::ops::Range;

use crate::program::document::RegionTable;
use crate::program::shader::Shader;
use crate::stream::reduce::Operation;
use crate::stream::{Blend, Region, Shape};

/// Arrays are named by their places in the plan's list.
#[derive(Clone, Debug)]
pub(in crate::program) enum Op {
    Draw(Box<Draw>),
    Reduce {
        operation: Operation,
        of: usize,
        into: String,
    },
    /// Starts the first turn of a loop.
    Begin(Loop),
    /// Ends a turn of the loop that begins at this operation.
    End(usize),
}

#[derive(Clone, Debug)]
pub(in crate::program) struct Loop {
    pub(in crate::program) times: u64,
    /// A uniform, and its value in the first turn.
    pub(in crate::program) counter: Option<(String, f64)>,
    pub(in crate::program) until: Option<Until>,
}

#[derive(Clone, Debug)]
pub(in crate::program) struct Until {
    pub(in crate::program) uniform: String,
    pub(in crate::program) below: f64,
    /// The file and line that say so.
    pub(in crate::program) place: String,
}

#[derive(Clone, Debug)]
pub(in crate::program) struct Draw {
    pub(in crate::program) shader: Shader,
    /// Each sampler that is read, with its array.
    pub(in crate::program) reads: Vec<(String, usize)>,
    /// In the order of the shader's outputs.
    pub(in crate::program) writes: Vec<usize>,
    pub(in crate::program) fixed: Vec<(String, Vec<f64>)>,
    /// The uniforms that a counter or a reduction sets.
    pub(in crate::program) changing: Vec<String>,
    pub(in crate::program) region: Region,
    pub(in crate::program) extent: Extent,
    pub(in crate::program) blend: Blend,
    /// Whether its arrays are zeroed first.
    pub(in crate::program) clears: bool,
}

impl Draw {
    /// A quad that replaces all of its arrays, with nothing bound yet.
    pub(in crate::program) fn plain(shader: Shader) -> Self {
        let (reads, writes, fixed, changing) = Default::default();
        let (region, extent, blend) = (Region::all(), Extent::Points(0), Blend::Replace);
        Self { shader, reads, writes, fixed, changing, region, extent, blend, clears: false }
    }

    /// Whether it replaces every element of its region.
    pub(in crate::program) fn covers_its_region(&self) -> bool {
        let translation = &self.shader.translation;
        self.blend == Blend::Replace && !translation.discards && translation.vertex.is_none()
    }
}

/// What a pass draws; or of a border, the longest part.
#[derive(Clone, Debug)]
pub(in crate::program) enum Extent {
    /// x, y, width and height.
    Rectangle([usize; 4]),
    Elements(Range<usize>),
    Points(usize),
    Triangles(usize),
}

impl Extent {
    pub(in crate::program) fn whole(shape: Shape) -> Self {
        let [width, height, _] = shape.extents();
        if shape.rank() == 2 {
            Self::Rectangle([0, 0, width, height])
        } else {
            Self::Elements(0..shape.len())
        }
    }
}

impl RegionTable {
    /// The same in an array of `shape`, or why it does not fit one.
    pub(super) fn within(self, shape: Shape) -> Result<(Region, Extent), String> {
        let [width, height, _] = shape.extents();
        let (region, rectangle) = match self {
            Self::Elements([first, end]) if first <= end && end <= shape.len() => {
                return Ok((Region::elements(first..end), Extent::Elements(first..end)));
            }
            Self::Elements(_) => {
                return Err(format!("give [first, end], up to the array's {} elements", shape.len()));
            }
            _ if shape.rank() != 2 => {
                return Err("the array is folded, so its only regions are `elements`".to_owned());
            }
            Self::Rectangle([x, y, across, up])
                if x.saturating_add(across) > width || y.saturating_add(up) > height =>
            {
                return Err(format!(
                    "this leaves the array, which is {shape}; give [x, y, width, height] within it"
                ));
            }
            Self::Rectangle(all @ [x, y, across, up]) => (Region::rectangle(x, y, across, up), all),
            Self::Interior(margin) => {
                let [across, up] = [width, height].map(|side| side.saturating_sub(margin.saturating_mul(2)));
                (Region::interior(margin), [margin, margin, across, up])
            }
            Self::Border(margin) => (Region::border(margin), [0, 0, width, margin.min(height)]),
            Self::UnevenBorder([columns, 0]) => {
                (Region::uneven_border([columns, 0]), [0, 0, columns.min(width), height])
            }
            Self::UnevenBorder(margins @ [_, rows]) => {
                (Region::uneven_border(margins), [0, 0, width, rows.min(height)])
            }
        };
        Ok((region, Extent::Rectangle(rectangle)))
    }
}
