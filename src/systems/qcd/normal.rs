//! The positive matrix that conjugate gradients inverts in place of M, written once for all three paths.
//!
//! Wilson: A = K K†, and x = K† A⁻¹ b. K is M itself, or on an even-odd path its Schur complement 1 − κ²H².
//! Staggered: A = M M† = m² − ¼H², and x = M† A⁻¹ b. A never joins sites of opposite parity.
//!
//! Either way the residual of A is that of M. And since p·Ap is a sum of squares, α is known before A has
//! been applied to the end, so the last hop can update the residual and Ap is never written.

use std::mem::swap;

use super::dirac::{Dirac, Fermion, FermionField, Fields, Hop, Path, Term};
use super::lattice::Parity::{Even, Odd};
use super::su3::Colour;
use crate::error::Result;
use crate::solve::Krylov;
use crate::solve::multishift::Shifted;

/// A [`NormalEquations`] of any path.
pub(super) trait Inverter: Shifted {
    /// Whether it solves for the even sites only.
    fn is_even_odd(&self) -> bool;

    /// See [`Path::ATTAINABLE_RESIDUAL`].
    fn attainable_residual(&self) -> f64;

    /// Sets the operator and the right-hand side of the next solve.
    fn load(&mut self, dirac: Dirac, source: &[Colour]) -> Result<()>;

    /// Fetches x of the last solve, or of one of its shifts, whose operator `dirac` must be.
    fn unload(&mut self, dirac: Dirac, shift: Option<usize>, solution: &mut [Colour]) -> Result<()>;
}

pub(super) struct NormalEquations<P: Path> {
    operator: Operator<P>,
    residual: FermionField<P>,
    /// A pass cannot write the residual that it reads.
    next_residual: FermionField<P>,
    /// K†p or ½Hp: the direction, with half of A applied.
    halfway: FermionField<P>,
    unshifted: Iterate<P>,
    shifted: Vec<Iterate<P>>,
}

/// A system's approximation y of A⁻¹b, and its direction p.
struct Iterate<P: Path> {
    y: FermionField<P>,
    p: FermionField<P>,
}

impl<P: Path> Iterate<P> {
    fn new(fields: &P::Fields, suffix: &str) -> Result<Self> {
        Ok(Self { y: fields.zeros(&format!("y{suffix}"))?, p: fields.zeros(&format!("p{suffix}"))? })
    }
}

struct Operator<P: Path> {
    path: P,
    dirac: Dirac,
    /// The odd sites between the two hops of a Schur complement.
    between: Option<FermionField<P>>,
}

impl<P: Path> Operator<P> {
    /// Sets result = weight · Kψ + `plus`, or the same with K†, for Wilson quarks.
    fn wilson(
        &mut self,
        adjoint: bool,
        (weight, psi): Term<FermionField<P>>,
        plus: Option<Term<FermionField<P>>>,
        result: &mut FermionField<P>,
    ) -> Result<()> {
        let hopping = self.dirac.hopping;
        let hopped = match &mut self.between {
            Some(between) => {
                self.path.hop(Hop { scale: -hopping, adjoint, onto: Odd }, psi, &[], between)?;
                &*between
            }
            None => psi,
        };
        let hop = Hop { scale: weight * hopping, adjoint, onto: Even };
        match plus {
            Some(plus) => self.path.hop(hop, hopped, &[(weight, psi), plus], result),
            None => self.path.hop(hop, hopped, &[(weight, psi)], result),
        }
    }
}

impl<P: Path> NormalEquations<P> {
    pub(super) fn new(mut path: P, dirac: Dirac) -> Result<Self> {
        let fields = path.fields();
        let has_complement = P::EVEN_ODD && dirac.fermion == Fermion::Wilson;
        let between = has_complement.then(|| fields.zeros("odd")).transpose()?;
        Ok(Self {
            residual: fields.zeros("r")?,
            next_residual: fields.zeros("r'")?,
            halfway: fields.zeros("halfway")?,
            unshifted: Iterate::new(fields, "")?,
            shifted: Vec::new(),
            operator: Operator { path, dirac, between },
        })
    }

    /// Like [`Inverter::load`] for the same operator, from a field that the path already holds.
    pub(super) fn reload(&mut self, source: &FermionField<P>) -> Result<()> {
        self.operator.path.fields().combine((1.0, source), 0.0, &mut self.residual)
    }
}

impl<P: Path> Krylov for NormalEquations<P> {
    fn start(&mut self) -> Result<f64> {
        let fields = self.operator.path.fields();
        fields.combine((0.0, &self.residual), 0.0, &mut self.unshifted.y)?;
        fields.norm2(&[(1.0, &self.residual)])
    }

    fn search(&mut self, beta: f64) -> Result<f64> {
        let Self { operator, residual, halfway, unshifted: Iterate { p, .. }, .. } = self;
        operator.path.fields().combine((1.0, residual), beta, p)?;
        match operator.dirac {
            Dirac { fermion: Fermion::Wilson, .. } => {
                operator.wilson(true, (1.0, p), None, halfway)?;
                operator.path.norm2_of_hop((0.0, p), halfway)
            }
            Dirac { fermion: Fermion::Staggered, diagonal: mass, hopping } => {
                operator.path.hop(Hop::onto(Odd, hopping), p, &[], halfway)?;
                operator.path.norm2_of_hop((mass * mass, p), halfway)
            }
        }
    }

    fn advance(&mut self, alpha: f64) -> Result<f64> {
        let Self { operator, residual, next_residual, halfway, unshifted: Iterate { y, p }, .. } = self;
        match operator.dirac {
            Dirac { fermion: Fermion::Wilson, .. } => {
                operator.path.fields().combine((alpha, p), 1.0, y)?;
                operator.wilson(false, (-alpha, halfway), Some((1.0, residual)), next_residual)?;
            }
            Dirac { fermion: Fermion::Staggered, diagonal: mass, hopping } => {
                let terms = [(-alpha * mass * mass, &*p), (1.0, &*residual)];
                let hop = Hop::onto(Even, alpha * hopping);
                operator.path.hop_and_step(hop, halfway, &terms, next_residual, (alpha, y))?;
            }
        }
        swap(residual, next_residual);
        operator.path.norm2_of_hop((0.0, halfway), residual)
    }
}

impl<P: Path> Shifted for NormalEquations<P> {
    fn start_shifts(&mut self, count: usize) -> Result<()> {
        let fields = self.operator.path.fields();
        for index in self.shifted.len()..count {
            self.shifted.push(Iterate::new(fields, &format!(" of shift {index}"))?);
        }
        self.shifted.iter_mut().try_for_each(|shift| fields.combine((0.0, &self.residual), 0.0, &mut shift.y))
    }

    fn search_shift(&mut self, shift: usize, zeta: f64, beta: f64) -> Result<()> {
        self.operator.path.fields().combine((zeta, &self.residual), beta, &mut self.shifted[shift].p)
    }

    fn advance_shift(&mut self, shift: usize, alpha: f64) -> Result<()> {
        let Iterate { y, p } = &mut self.shifted[shift];
        self.operator.path.fields().combine((alpha, p), 1.0, y)
    }
}

impl<P: Path> Inverter for NormalEquations<P> {
    fn is_even_odd(&self) -> bool {
        P::EVEN_ODD
    }

    fn attainable_residual(&self) -> f64 {
        P::ATTAINABLE_RESIDUAL
    }

    fn load(&mut self, dirac: Dirac, source: &[Colour]) -> Result<()> {
        self.operator.dirac = dirac;
        self.operator.path.fields().upload(source, Even, &mut self.residual)
    }

    fn unload(&mut self, dirac: Dirac, shift: Option<usize>, solution: &mut [Colour]) -> Result<()> {
        let y = shift.map_or(&self.unshifted.y, |shift| &self.shifted[shift].y);
        let (operator, x) = (&mut self.operator, &mut self.halfway);
        match dirac.fermion {
            Fermion::Wilson => operator.wilson(true, (1.0, y), None, x)?,
            // Hy lies wholly on the odd sites.
            Fermion::Staggered if P::EVEN_ODD => {
                operator.path.fields().combine((dirac.diagonal, y), 0.0, x)?
            }
            Fermion::Staggered => {
                operator.path.hop(Hop::onto(Even, -dirac.hopping), y, &[(dirac.diagonal, y)], x)?;
            }
        }
        operator.path.fields().download(x, Even, solution)
    }
}
