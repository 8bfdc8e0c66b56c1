//! The operator −div(k grad u): its stencils, its coefficient and its sides.

use std::sync::Arc;

use super::boundary::{Side, Unknowns};
use super::field::{Field, Window};
use super::matrix::Matrix;
use crate::error::{Result, refuse};

/// The values that a coefficient may take.
const COEFFICIENT_RANGE: std::ops::RangeInclusive<f64> = 1e-50..=1e50;
/// The largest ratio of two coefficients. Far below it, rounding already limits the residual.
const MAX_CONTRAST: f64 = 1e15;

/// How −div(k grad u) is discretised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stencil {
    /// Finite differences. k on a face is a mean of its two nodes.
    #[default]
    FivePoint,
    /// Bilinear finite elements with a lumped mass. An element's k is the mean of its corners.
    NinePoint,
}

/// How five points take k on a face from its two nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaceMean {
    /// (a + b) / 2: of second order where k is smooth, and of first order across a jump.
    #[default]
    Arithmetic,
    /// 2ab / (a + b), as for two layers in series: of second order also across a jump midway between nodes.
    Harmonic,
}

impl Stencil {
    pub(crate) fn points(self) -> u32 {
        match self {
            Self::FivePoint => 5,
            Self::NinePoint => 9,
        }
    }

    /// How strongly the middle node is linked to each neighbour: minus the off-diagonal entries of its row
    /// of h² times the operator. The diagonal entry is their sum.
    #[inline(always)]
    pub(super) fn weights(self, k: &Window) -> Window {
        match self {
            Self::FivePoint => faces(k, |a, b| (a + b) / 2.0),
            Self::NinePoint => {
                // An element links the ends of each side by k/6, and of each diagonal by k/3.
                let side =
                    |y: usize, x: usize| (k[y][x] + k[y][x + 1] + k[y + 1][x] + k[y + 1][x + 1]) / 24.0;
                let (sw, se, nw, ne) = (side(0, 0), side(0, 1), side(1, 0), side(1, 1));
                [[2.0 * sw, sw + se, 2.0 * se], [sw + nw, 0.0, se + ne], [2.0 * nw, nw + ne, 2.0 * ne]]
            }
        }
    }

    /// No eigenvalue exceeds this many times the largest diagonal entry. It is that ratio for a single face
    /// or element, and so holds for any sum of them; for a constant k it is sharp.
    pub(super) fn spectral_ratio(self) -> f64 {
        match self {
            Self::FivePoint => 2.0,
            Self::NinePoint => 1.5,
        }
    }
}

/// What heat flows through: a coefficient k, the stencil that discretises it, and four sides. The default is
/// k = 1 with five points and fixed sides, and fits a grid of any shape.
#[derive(Clone, Debug, Default)]
pub struct Medium {
    pub(super) stencil: Stencil,
    pub(super) face_mean: FaceMean,
    pub(super) sides: [Side; 4],
    coefficient: Option<Coefficient>,
}

#[derive(Clone, Debug)]
struct Coefficient {
    field: Arc<Field>,
    range: (f64, f64),
}

impl Medium {
    /// k = 1 everywhere.
    pub fn uniform(stencil: Stencil) -> Self {
        Self { stencil, ..Self::default() }
    }

    /// k on each node: from 10⁻⁵⁰ to 10⁵⁰, the largest at most 10¹⁵ times the smallest.
    pub fn varying(stencil: Stencil, coefficient: Field) -> Result<Self> {
        if let Some(at) = coefficient.values.iter().position(|k| !COEFFICIENT_RANGE.contains(k)) {
            let (row, column) = (at / coefficient.columns, at % coefficient.columns);
            refuse!(
                "the coefficient at row {row}, column {column} is {:e}; it must be positive, from {:e} to {:e}",
                coefficient.values[at],
                COEFFICIENT_RANGE.start(),
                COEFFICIENT_RANGE.end()
            );
        }
        let (low, high) = coefficient.range();
        if high > low * MAX_CONTRAST {
            refuse!(
                "the coefficient runs from {low:e} to {high:e}; raise the small values so that the ratio is \
                 at most {MAX_CONTRAST:e}"
            );
        }
        let coefficient = Some(Coefficient { field: Arc::new(coefficient), range: (low, high) });
        Ok(Self { coefficient, ..Self::uniform(stencil) })
    }

    /// Sets the sides: the first column, the last column, the first row and the last row.
    #[must_use]
    pub fn with_sides(self, sides: [Side; 4]) -> Self {
        Self { sides, ..self }
    }

    /// Sets the mean on a face. Nine points have no faces, and refuse the harmonic one.
    pub fn with_face_mean(self, face_mean: FaceMean) -> Result<Self> {
        if face_mean == FaceMean::Harmonic && self.stencil != Stencil::FivePoint {
            refuse!("the harmonic face mean needs the 5-point stencil; 9 points take k from whole elements");
        }
        Ok(Self { face_mean, ..self })
    }

    /// The largest ratio of k on two neighbouring nodes.
    pub(crate) fn steepest_jump(&self) -> f64 {
        self.field().map_or(1.0, |k| {
            Field::largest(Unknowns::all(k.columns, k.rows), |x, y| {
                let k = k.window(x, y);
                k[1][1] / k[0][1].min(k[1][0]).min(k[1][2]).min(k[2][1])
            })
        })
    }

    pub(super) fn field(&self) -> Option<&Field> {
        self.coefficient.as_ref().map(|k| &*k.field)
    }

    /// The links of a node, with k mirrored beyond the edge. See [`Stencil::weights`].
    #[inline(always)]
    pub(super) fn weights(&self, x: usize, y: usize) -> Window {
        match self.field() {
            Some(k) => self.weights_from(&k.mirrored_window(x, y)),
            None => self.stencil.weights(&[[1.0; 3]; 3]),
        }
    }

    #[inline(always)]
    pub(super) fn weights_from(&self, k: &Window) -> Window {
        match self.face_mean {
            FaceMean::Arithmetic => self.stencil.weights(k),
            FaceMean::Harmonic => faces(k, |a, b| 2.0 * a * b / (a + b)),
        }
    }

    /// The smallest and the largest k.
    pub(super) fn range(&self) -> (f64, f64) {
        self.coefficient.as_ref().map_or((1.0, 1.0), |k| k.range)
    }

    /// The matrix `mass` · I + `gain` · h² · (−div k grad).
    pub(super) fn matrix(&self, columns: usize, rows: usize, mass: f64, gain: f64) -> Result<Matrix> {
        Field::check_shape(columns, rows)?;
        if columns < 3 || rows < 3 {
            refuse!(
                "a grid of {columns} columns and {rows} rows has no inner node; it needs at least 3 of each"
            );
        }
        let unknowns = Unknowns::new(columns, rows, self.sides);
        let matrix = Matrix { medium: self.clone(), columns, rows, unknowns, mass, gain };
        if let Some(coefficient) = &self.coefficient {
            matrix.check_fits(&coefficient.field, "coefficient")?;
        }
        Ok(matrix)
    }
}

#[inline(always)]
fn faces(k: &Window, mean: impl Fn(f64, f64) -> f64) -> Window {
    let face = |neighbour: f64| mean(k[1][1], neighbour);
    [[0.0, face(k[0][1]), 0.0], [face(k[1][0]), 0.0, face(k[1][2])], [0.0, face(k[2][1]), 0.0]]
}

/// What flows from the middle node to its neighbours. Differences come first, so a constant gives exactly 0.
#[inline(always)]
pub(super) fn outflow(weights: &Window, u: &Window) -> f64 {
    let to = |y: usize, x: usize| weights[y][x] * (u[1][1] - u[y][x]);
    (to(0, 0) + to(0, 1) + to(0, 2)) + (to(1, 0) + to(1, 2)) + (to(2, 0) + to(2, 1) + to(2, 2))
}

#[inline(always)]
pub(super) fn total(window: &Window) -> f64 {
    let row = |y: usize| window[y][0] + window[y][1] + window[y][2];
    row(0) + row(1) + row(2)
}
