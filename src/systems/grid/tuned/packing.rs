//! The host's side of the layout in `packed.glsl`: 2 x 2 nodes to a texel.

use super::super::boundary::Unknowns;
use super::super::field::{Field, each_row, fill_row};
use super::super::matrix::Matrix;
use super::super::picture::State;
use super::super::solver::Values;
use super::transfer;
use crate::error::Result;
use crate::stream::{Array, Gpu, Kernel, Pass, Shape, Texel};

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

    /// Sets each texel from its four `values`, which are zero beyond the grid.
    pub(super) fn send_as<T: Texel + Send>(
        self,
        array: &mut Array<T>,
        values: Values,
        texel: impl Fn([f64; 4]) -> T + Sync,
    ) -> Result<()> {
        transfer::send(array, |up, texels| {
            let [south, north] = [2 * up, 2 * up + 1].map(|y| {
                let mut pairs = vec![[0.0; 2]; texels.len()];
                if let Some(y) = y.checked_sub(self.shift).filter(|&y| y < self.rows) {
                    values(y, &mut pairs.as_flattened_mut()[self.shift..][..self.columns]);
                }
                pairs
            });
            for ((slot, [x, y]), [z, w]) in texels.iter_mut().zip(south).zip(north) {
                *slot = texel([x, y, z, w]);
            }
        })
    }

    pub(super) fn send(self, array: &mut Packed, values: Values) -> Result<()> {
        self.send_as(array, values, |[x, y, z, w]| [x as f32, y as f32, z as f32, w as f32])
    }

    /// Adds `scale` times the sum of two `parts` to `field`. The layout has no shift.
    pub(super) fn add_to(self, field: &mut Field, scale: f64, parts: [&Packed; 2]) -> Result<()> {
        let width = texels_for(self.columns);
        transfer::receive(parts, |first, [high, low]| {
            let rows = [first, first + high.len() / width].map(|row| self.rows.min(2 * row));
            let band = &mut field.values[rows[0] * self.columns..rows[1] * self.columns];
            each_row(band, self.columns, 1, |y, row| {
                let (start, half) = (y / 2 * width, y % 2 * 2);
                for ((pair, high), low) in row.chunks_mut(2).zip(&high[start..]).zip(&low[start..]) {
                    for ((value, &high), &low) in pair.iter_mut().zip(&high[half..]).zip(&low[half..]) {
                        *value += scale * (f64::from(high) + f64::from(low));
                    }
                }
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
        self.send(&mut array, &|y, row| fill_row(row, |x| value(x, y)))?;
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
