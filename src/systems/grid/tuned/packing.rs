//! The host's side of the layout in `packed.glsl`: 2 x 2 nodes to a texel.

use super::super::boundary::Unknowns;
use super::super::field::{Field, for_each};
use super::super::matrix::Matrix;
use super::super::picture::State;
use super::transfer;
use crate::error::Result;
use crate::stream::{Array, Gpu, Kernel, Pass, Shape};

pub(super) type Packed = Array<[f32; 4]>;

/// A grid, and where its nodes lie in the texels.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    columns: usize,
    rows: usize,
    /// Texel (0, 0) starts this many nodes before node (0, 0), both ways.
    pub(super) shift: usize,
}

impl Packing {
    pub(super) fn new(columns: usize, rows: usize) -> Self {
        Self { columns, rows, shift: 0 }
    }

    pub(super) fn of(Unknowns { nodes: [columns, rows], .. }: Unknowns) -> Self {
        Self::new(columns, rows)
    }

    /// Begins a pass of a kernel that includes `packed.glsl`.
    pub(super) fn pass(kernel: &Kernel, grid: Unknowns) -> Pass<'_> {
        let mut pass = kernel.pass();
        pass.set("nodes", Self::of(grid).nodes()).set("free_sides", grid.free_sides());
        pass
    }

    /// The other of the two layouts between which explicit heat alternates.
    pub(super) fn staggered(self) -> Self {
        Self { shift: 1 - self.shift, ..self }
    }

    /// The uniform `nodes`.
    pub(super) fn nodes(self) -> [i32; 2] {
        [self.columns as i32, self.rows as i32]
    }

    pub(super) fn shape(self) -> Shape {
        Shape::plane(texels_for(self.columns), texels_for(self.rows))
    }

    /// The four `value(column, row)` of a texel, with zero beyond the grid.
    #[inline(always)]
    pub(super) fn texel(self, across: usize, up: usize, value: &impl Fn(usize, usize) -> f64) -> [f64; 4] {
        let node = |x: usize, y: usize| {
            let (x, y) = (x.wrapping_sub(self.shift), y.wrapping_sub(self.shift));
            if x < self.columns && y < self.rows { value(x, y) } else { 0.0 }
        };
        let (x, y) = (2 * across, 2 * up);
        [node(x, y), node(x + 1, y), node(x, y + 1), node(x + 1, y + 1)]
    }

    pub(super) fn send(self, array: &mut Packed, value: impl Fn(usize, usize) -> f64 + Sync) -> Result<()> {
        transfer::send(array, |across, up| self.texel(across, up, &value).map(|value| value as f32))
    }

    /// Adds `scale` times the sum of two `parts` to `field`. The layout has no shift.
    pub(super) fn add_to(self, field: &mut Field, scale: f64, parts: [&Packed; 2]) -> Result<()> {
        transfer::receive(parts, |first, [high, low]| {
            let rows =
                [first, first + high.len() / texels_for(self.columns)].map(|row| self.rows.min(2 * row));
            let band = &mut field.values[rows[0] * self.columns..rows[1] * self.columns];
            for_each(band, self.columns, |x, y, value| {
                *value += scale * (self.node(high, x, y) + self.node(low, x, y));
            });
        })
    }

    #[inline(always)]
    fn node(self, texels: &[[f32; 4]], x: usize, y: usize) -> f64 {
        let (x, y) = (x + self.shift, y + self.shift);
        texels[y / 2 * texels_for(self.columns) + x / 2][y % 2 * 2 + x % 2].into()
    }

    pub(super) fn upload(
        self,
        gpu: &Gpu,
        name: &str,
        value: impl Fn(usize, usize) -> f64 + Sync,
    ) -> Result<Packed> {
        let mut array = gpu.zeros(name, self.shape())?;
        self.send(&mut array, value)?;
        Ok(array)
    }

    /// The nearest f32 to each value, and what that leaves over.
    pub(super) fn upload_split(self, gpu: &Gpu, name: &str, field: &Field) -> Result<[Packed; 2]> {
        let high = self.upload(gpu, &format!("{name} high"), |x, y| field.at(x, y))?;
        Ok([high, self.upload(gpu, &format!("{name} low"), |x, y| low_part(field.at(x, y)))?])
    }

    pub(super) fn state(self, colours: [&Packed; 3]) -> State<'_> {
        State::Packed { colours, nodes: Shape::plane(self.columns, self.rows), shift: self.shift }
    }

    pub(super) fn download(self, array: &Packed) -> Result<Field> {
        let texels = array.download()?;
        Ok(Field::tabulate(self.columns, self.rows, |x, y| self.node(&texels, x, y)))
    }
}

/// The texels along a side, plus one if their number is a power of two. llvmpipe recompiles a kernel for each
/// mix of power-of-two and other sizes among its inputs, which takes seconds over the levels of a multigrid.
/// A side that may be at the driver's limit is left alone.
#[inline(always)]
fn texels_for(nodes: usize) -> usize {
    let needed = (nodes / 2 + 1).max(2);
    needed + usize::from(needed.is_power_of_two() && needed < 1024)
}

/// What rounding to f32 loses.
#[inline(always)]
pub(super) fn low_part(value: f64) -> f64 {
    value - f64::from(value as f32)
}

/// Uploads the k of `matrix` in the given layout.
pub(super) fn conductivity(gpu: &Gpu, matrix: &Matrix, packing: Packing) -> Result<Packed> {
    packing.upload(gpu, "k", |x, y| matrix.conductivity(x, y))
}
