//! Output regions. A kernel needs no branch for a boundary if the boundary is simply not drawn.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::AnyArray;
use crate::error::{Error, Result};
use crate::gl::Rectangle;

/// The elements that a pass computes. The rest of its targets keep their values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region(Kind);

/// Its serialised form is that of a region in a program's file, and in a recording.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    #[default]
    All,
    Elements([usize; 2]),
    Rectangle([usize; 4]),
    Interior(usize),
    /// A margin of columns and one of rows.
    UnevenBorder([usize; 2]),
}

/// Any region is at most four quads, drawn together.
pub(super) type Rectangles = SmallVec<[Rectangle; 4]>;

impl Region {
    /// Every element.
    pub const fn all() -> Self {
        Self(Kind::All)
    }

    /// The first `count` elements, in the host's order.
    pub const fn first(count: usize) -> Self {
        Self::elements(0..count)
    }

    /// A run of elements, in the host's order.
    pub const fn elements(range: Range<usize>) -> Self {
        Self(Kind::Elements([range.start, range.end]))
    }

    /// A rectangle of a plane.
    pub const fn rectangle(x: usize, y: usize, width: usize, height: usize) -> Self {
        Self(Kind::Rectangle([x, y, width, height]))
    }

    /// A plane without its outer `margin` rows and columns.
    pub const fn interior(margin: usize) -> Self {
        Self(Kind::Interior(margin))
    }

    /// What [`interior`](Self::interior) leaves out.
    pub const fn border(margin: usize) -> Self {
        Self::uneven_border([margin; 2])
    }

    /// The outer columns and rows of a plane, so many of each.
    pub const fn uneven_border(margins: [usize; 2]) -> Self {
        Self(Kind::UnevenBorder(margins))
    }

    /// The x, y, width and height of each of the up to four rectangles that it covers in the texture of `array`.
    pub fn rectangles_in(&self, array: &AnyArray) -> Result<Vec<[i32; 4]>> {
        Ok(self.rectangles(array)?.into_iter().map(Rectangle::to_gl).collect())
    }

    /// The region's texels in `array`, as disjoint rectangles in the order of their rows.
    pub(super) fn rectangles(&self, array: &AnyArray) -> Result<Rectangles> {
        let (shape, [width, height, _]) = (array.shape, array.shape.extents());
        let rectangle = |x, y, width, height| Rectangle { x, y, width, height };
        let inner = |side: usize, margin: usize| side.saturating_sub(margin.saturating_mul(2));
        let mut rectangles = match self.0 {
            Kind::All => rows_of(0..shape.len(), array.texture.width),
            Kind::Elements([start, end]) if start <= end && end <= shape.len() => {
                rows_of(start..end, array.texture.width)
            }
            Kind::Elements([start, end]) => {
                return Err(Error::Binding(format!("{array} has no elements {start}..{end}")));
            }
            _ if shape.rank() != 2 => {
                return Err(Error::Binding(format!(
                    "{array} is not a plane, so it has no rectangle, interior or border; use Region::elements"
                )));
            }
            Kind::Rectangle([x, y, across, up]) => {
                let inner = rectangle(x, y, across, up);
                if inner.x.saturating_add(inner.width) > width
                    || inner.y.saturating_add(inner.height) > height
                {
                    let Rectangle { x, y, width, height } = inner;
                    return Err(Error::Binding(format!(
                        "{width}x{height} texels at ({x}, {y}) leave {array}"
                    )));
                }
                Rectangles::from_slice(&[inner])
            }
            Kind::Interior(margin) => Rectangles::from_slice(&[rectangle(
                margin,
                margin,
                inner(width, margin),
                inner(height, margin),
            )]),
            Kind::UnevenBorder([columns, rows]) => {
                let (across, up) = (inner(width, columns), inner(height, rows));
                match across * up {
                    0 => Rectangles::from_slice(&[rectangle(0, 0, width, height)]),
                    _ => Rectangles::from([
                        rectangle(0, 0, width, rows),
                        rectangle(0, rows, columns, up),
                        rectangle(width - columns, rows, columns, up),
                        rectangle(0, height - rows, width, rows),
                    ]),
                }
            }
        };
        rectangles.retain(|rectangle| rectangle.area() > 0);
        Ok(rectangles)
    }
}

/// A run of elements is the end of one row, some whole rows, and the start of another.
fn rows_of(elements: Range<usize>, width: usize) -> Rectangles {
    let mut rectangles = Rectangles::new();
    let mut next = elements.start;
    while next < elements.end {
        let (x, y, left) = (next % width, next / width, elements.end - next);
        let rectangle = match x {
            0 if left >= width => Rectangle { x, y, width, height: left / width },
            _ => Rectangle { x, y, width: left.min(width - x), height: 1 },
        };
        next += rectangle.area();
        rectangles.push(rectangle);
    }
    rectangles
}
