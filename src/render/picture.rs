//! What a system hands over to be looked at. It only lends its arrays, so looking cannot change a result.

use std::ops::Deref;

use crate::error::Result;
use crate::stream::{Array, Gpu, Shape, Texel};

/// A state, described for drawing. A heatmap, cells and a scene convert with `into()`.
#[derive(Debug)]
#[non_exhaustive]
pub enum Picture<'a> {
    /// Numbers as colours.
    Heatmap(Heatmap<'a>),
    /// A plane of red, green and blue from 0 to 1, with row 0 on top.
    Photo(Values<'a, [f32; 4]>),
    /// A board of Life.
    Cells(Cells<'a>),
    /// Particles.
    Scene(Scene<'a>),
}

/// Numbers to draw: a state texture as it is, or the CPU path's state, which is uploaded for the picture.
#[derive(Debug)]
#[non_exhaustive]
pub enum Values<'a, T> {
    /// The state's own array.
    Gpu(&'a Array<T>),
    /// What a pass has unpacked from the state, for this picture alone.
    Made(Array<T>),
    /// Elements in the host's memory.
    Host(Shape, Vec<T>),
}

impl<'a, T> From<&'a Array<T>> for Values<'a, T> {
    fn from(array: &'a Array<T>) -> Self {
        Self::Gpu(array)
    }
}

/// A list is a line.
impl<T> From<Vec<T>> for Values<'_, T> {
    fn from(elements: Vec<T>) -> Self {
        Self::Host(Shape::line(elements.len()), elements)
    }
}

impl<T: Texel> Values<'_, T> {
    pub(crate) fn shape(&self) -> Shape {
        match self {
            Self::Gpu(array) => array.shape(),
            Self::Made(array) => array.shape(),
            Self::Host(shape, _) => *shape,
        }
    }

    pub(crate) fn on(&self, gpu: &Gpu, name: &str) -> Result<Resident<'_, T>> {
        Ok(match self {
            Self::Gpu(array) => Resident::Lent(array),
            Self::Made(array) => Resident::Lent(array),
            Self::Host(shape, elements) => Resident::Uploaded(gpu.upload(name, *shape, elements)?),
        })
    }
}

/// [`Values`] that are on the GPU.
pub(crate) enum Resident<'a, T> {
    Lent(&'a Array<T>),
    Uploaded(Array<T>),
}

impl<T> Deref for Resident<'_, T> {
    type Target = Array<T>;

    fn deref(&self) -> &Array<T> {
        match self {
            Self::Lent(array) => array,
            Self::Uploaded(array) => array,
        }
    }
}

/// The colours from a low value to a high one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Palette {
    /// Blue, through white, to red.
    Temperature,
    /// Black, through red, to pale yellow.
    Heat,
    /// Purple, through green, to yellow.
    Viridis,
    /// Deep blue to white.
    Water,
    /// Black to white, with each value a sharp square and no contour lines: for photographs.
    Grey,
}

/// A number at each node of a plane, with row 0 on top; or of a volume, which is seen a z slice at a time.
#[derive(Debug)]
pub struct Heatmap<'a> {
    /// What the legend calls it.
    pub(crate) name: &'a str,
    pub(crate) values: Values<'a, f32>,
    pub(crate) palette: Palette,
    /// Whether each value is a square of one colour, with no contour lines.
    pub(crate) is_sharp: bool,
    /// The values at the palette's two ends; by default the least and the greatest seen.
    pub range: Option<[f32; 2]>,
}

impl<'a> Heatmap<'a> {
    /// `name` is for the legend.
    pub fn new(name: &'a str, values: impl Into<Values<'a, f32>>, palette: Palette) -> Self {
        Self { name, values: values.into(), palette, is_sharp: palette == Palette::Grey, range: None }
    }
}

/// A board of live and dead cells, with y down. Only the system knows its packing, so it draws them itself.
pub struct Cells<'a> {
    /// What to frame: x, y, width and height.
    pub(crate) content: [i64; 4],
    /// The same for the whole board, unless it has no edge.
    pub(crate) board: Option<[i64; 4]>,
    /// Fills a plane of zeros with the share, from 0 to 1, of live cells under each of its texels.
    pub(crate) draw: Box<DrawCells<'a>>,
}

impl std::fmt::Debug for Cells<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Cells({:?})", self.content)
    }
}

pub(crate) type DrawCells<'a> = dyn Fn(CellView, &mut Array<f32>) -> Result<()> + 'a;

/// Texel (i, j) covers the square of side `cells_per_texel` from `origin + (i, j) * cells_per_texel` on,
/// where cell (x, y) covers the unit square from (x, y) on. It may lie off the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CellView {
    pub(crate) origin: [f64; 2],
    pub(crate) cells_per_texel: f64,
}

/// Particles in space, with y up.
#[derive(Debug)]
pub struct Scene<'a> {
    /// x, y and z of each particle.
    pub(crate) positions: Values<'a, [f32; 4]>,
    pub(crate) velocities: Values<'a, [f32; 4]>,
    /// How many of the arrays' elements are particles.
    pub(crate) count: usize,
    pub(crate) form: Form,
    pub(crate) measure: Measure,
    pub(crate) palette: Palette,
    /// The measure at the palette's two ends; by default, what most particles lie between.
    pub(crate) range: Option<[f32; 2]>,
    /// Leaves out the particles whose position has a negative fourth channel.
    pub(crate) hide_negative_w: bool,
    pub(crate) solids: Vec<Solid>,
    /// The least and the greatest corner of what to frame; by default, of where most particles are.
    pub(crate) bounds: Option<[[f32; 3]; 2]>,
}

impl<'a> Scene<'a> {
    /// Glowing points, coloured by the spread of their neighbours' velocities. Each element has x, y and z first.
    pub fn new(
        positions: impl Into<Values<'a, [f32; 4]>>,
        velocities: impl Into<Values<'a, [f32; 4]>>,
    ) -> Self {
        let positions = positions.into();
        Self {
            count: positions.shape().len(),
            positions,
            velocities: velocities.into(),
            form: Form::Stars,
            measure: Measure::Dispersion,
            palette: Palette::Temperature,
            range: None,
            hide_negative_w: false,
            solids: Vec::new(),
            bounds: None,
        }
    }
}

/// What the particles are drawn as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// Glowing spheres of a size that suits their number, first seen from along z.
    Stars,
    /// Lit spheres that cast shadows.
    Balls { radius: f32 },
    /// A lit surface through the particles, which are numbered row by row.
    Cloth { columns: usize, rows: usize },
}

/// What a particle's colour shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    /// The spread of its neighbours' velocities: the temperature of a gas of stars.
    Dispersion,
    /// The logarithm of the number of particles in a unit volume around it.
    Density,
    Speed,
}

/// Something that stands among the particles.
#[derive(Clone, Debug)]
pub(crate) enum Solid {
    /// A level floor with no edge, at this y.
    Floor(f32),
    Ball {
        centre: [f32; 3],
        radius: f32,
    },
    /// A box, by its least and its greatest corner.
    Block([[f32; 3]; 2]),
    /// Only the edges of such a box.
    Outline([[f32; 3]; 2]),
    Triangles(Vec<[[f32; 3]; 3]>),
}

macro_rules! pictures {
    ($($kind:ident),*) => {$(
        impl<'a> From<$kind<'a>> for Picture<'a> {
            fn from(picture: $kind<'a>) -> Self {
                Self::$kind(picture)
            }
        }
    )*};
}

pictures!(Heatmap, Cells, Scene);
