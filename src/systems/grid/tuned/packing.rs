//! The host's side of the layout in `packed.glsl`: 2 x 2 nodes to a texel.

use super::super::boundary::Unknowns;
use super::super::field::{Field, fill};
use super::super::matrix::Matrix;
use super::super::picture::State;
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

    /// Fills `texels` with `value(column, row)`, and with zero beyond the grid.
    pub(super) fn pack(self, texels: &mut [[f32; 4]], value: impl Fn(usize, usize) -> f64 + Sync) {
        let node = |x: usize, y: usize| {
            let (x, y) = (x.wrapping_sub(self.shift), y.wrapping_sub(self.shift));
            if x < self.columns && y < self.rows { value(x, y) as f32 } else { 0.0 }
        };
        fill(texels, texels_for(self.columns), |across, up| {
            let (x, y) = (2 * across, 2 * up);
            [node(x, y), node(x + 1, y), node(x, y + 1), node(x + 1, y + 1)]
        });
    }

    #[inline(always)]
    pub(super) fn node(self, texels: &[[f32; 4]], x: usize, y: usize) -> f64 {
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
        let mut texels = vec![[0.0; 4]; self.shape().len()];
        self.pack(&mut texels, value);
        array.upload(&texels)?;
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
