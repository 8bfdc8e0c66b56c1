//! What the two Dirac operators have in common, and what a path must implement to have them inverted.

use std::fmt;

use super::lattice::{Parity, Site};
use super::su3::Colour;
use crate::error::Result;

/// The two ways to put a quark on a lattice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fermion {
    /// M = 1 − κH, on four spins of three colours.
    Wilson,
    /// M = m + ½H, on three colours.
    Staggered,
}

impl Fermion {
    pub(super) const BOTH: [Self; 2] = [Self::Wilson, Self::Staggered];

    /// A field on the host has this many [`Colour`]s for each site, in natural order.
    pub(crate) fn spins(self) -> usize {
        match self {
            Self::Wilson => 4,
            Self::Staggered => 1,
        }
    }

    /// What the one parameter of the operator is called.
    pub(crate) fn parameter_name(self) -> &'static str {
        match self {
            Self::Wilson => "kappa",
            Self::Staggered => "mass",
        }
    }

    /// The customary count of operations for H at one site. Rebuilding third rows is not in it.
    pub(super) fn flops(self) -> usize {
        match self {
            Self::Wilson => 1320,
            Self::Staggered => 570,
        }
    }
}

impl fmt::Display for Fermion {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Wilson => "wilson",
            Self::Staggered => "staggered",
        })
    }
}

/// M = diagonal + hopping · H, where the hopping term H joins each site to its eight neighbours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dirac {
    pub(super) fermion: Fermion,
    pub(super) diagonal: f64,
    pub(super) hopping: f64,
}

impl Dirac {
    /// `parameter` is κ or m.
    pub(super) fn new(fermion: Fermion, parameter: f64) -> Self {
        match fermion {
            Fermion::Wilson => Self { fermion, diagonal: 1.0, hopping: -parameter },
            Fermion::Staggered => Self { fermion, diagonal: parameter, hopping: 0.5 },
        }
    }
}

/// The staggered phase η_μ(x): −1 to the sum of the coordinates before μ.
pub(super) fn eta(site: Site, mu: usize) -> f64 {
    if site[..mu].iter().sum::<usize>() % 2 == 0 { 1.0 } else { -1.0 }
}

/// One application of the hopping term.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hop {
    pub(super) scale: f64,
    /// Apply H† instead.
    pub(super) adjoint: bool,
    /// The sites that an even-odd path computes, from a field on the others. Other paths compute all.
    pub(super) onto: Parity,
}

impl Hop {
    pub(super) fn onto(onto: Parity, scale: f64) -> Self {
        Self { scale, adjoint: false, onto }
    }
}

/// A weight and a field.
pub(super) type Term<'a, F> = (f64, &'a F);

/// Where a path keeps its quark fields, and the arithmetic on them that needs no links.
pub(super) trait Fields {
    type FermionField;

    fn zeros(&self, name: &str) -> Result<Self::FermionField>;

    /// Copies from a whole host field; only its sites of `parity` if the path is even-odd.
    fn upload(&self, values: &[Colour], parity: Parity, field: &mut Self::FermionField) -> Result<()>;

    /// The reverse. Sites that the field does not hold keep their values.
    fn download(&self, field: &Self::FermionField, parity: Parity, values: &mut [Colour]) -> Result<()>;

    /// A new field of these values.
    fn uploaded(&self, name: &str, values: &[Colour], parity: Parity) -> Result<Self::FermionField> {
        let mut field = self.zeros(name)?;
        self.upload(values, parity, &mut field)?;
        Ok(field)
    }

    /// Sets y = a x + b y.
    fn combine(&mut self, x: Term<Self::FermionField>, b: f64, y: &mut Self::FermionField) -> Result<()>;

    /// Σ weight · |field|². There is one Wilson term, or up to two staggered ones.
    fn norm2(&mut self, terms: &[Term<Self::FermionField>]) -> Result<f64>;
}

pub(super) type FermionField<P> = <<P as Path>::Fields as Fields>::FermionField;

/// A hopping term on one configuration: classic, tuned or CPU.
pub(super) trait Path {
    type Fields: Fields;

    /// Whether a field holds the sites of one parity only.
    const EVEN_ODD: bool;

    /// The smallest relative residual that its precision lets one solve reach.
    const ATTAINABLE_RESIDUAL: f64;

    fn fields(&mut self) -> &mut Self::Fields;

    /// Sets result = scale · H ψ + Σ weight · field, for up to two terms.
    fn hop(
        &mut self,
        hop: Hop,
        psi: &FermionField<Self>,
        terms: &[Term<FermionField<Self>>],
        result: &mut FermionField<Self>,
    ) -> Result<()>;

    /// A hop of staggered quarks with two terms, which also adds α times the first term's field to y.
    fn hop_and_step(
        &mut self,
        hop: Hop,
        psi: &FermionField<Self>,
        terms: &[Term<FermionField<Self>>; 2],
        result: &mut FermionField<Self>,
        (alpha, y): (f64, &mut FermionField<Self>),
    ) -> Result<()> {
        self.fields().combine((alpha, terms[0].1), 1.0, y)?;
        self.hop(hop, psi, terms, result)
    }

    /// |result|² + weight · |ψ|², straight after the hop from ψ to that result, which a path may have used to
    /// square them. The weight is 0 for Wilson quarks.
    fn norm2_of_hop(&mut self, psi: Term<FermionField<Self>>, result: &FermionField<Self>) -> Result<f64> {
        self.fields().norm2(&[(1.0, result), psi][..if psi.0 == 0.0 { 1 } else { 2 }])
    }
}
