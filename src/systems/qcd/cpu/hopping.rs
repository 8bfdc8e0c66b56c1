//! The two hopping terms on the host. Every path's true residual is measured with these.

use std::borrow::Borrow;

use num_complex::Complex64 as Complex;
use rayon::prelude::*;

use super::TASK_SITES;
use crate::error::Result;
use crate::systems::qcd::dirac::{Dirac, Fermion, Fields, Hop, Path, Term, eta};
use crate::systems::qcd::gauge::{Gauge, filled};
use crate::systems::qcd::lattice::{Parity, Site};
use crate::systems::qcd::su3::{Colour, NO_COLOUR, norm2};

const ONE: Complex = Complex::ONE;
const I: Complex = Complex::I;
const MINUS_ONE: Complex = Complex::new(-1.0, 0.0);
const MINUS_I: Complex = Complex::new(0.0, -1.0);

/// γ_x, γ_y, γ_z and γ_t in the Dirac–Pauli basis. Each row has one entry: its column and its value.
const GAMMA: [[(usize, Complex); 4]; 4] = [
    [(3, MINUS_I), (2, MINUS_I), (1, I), (0, I)],
    [(3, MINUS_ONE), (2, ONE), (1, ONE), (0, MINUS_ONE)],
    [(2, MINUS_I), (3, I), (0, I), (1, MINUS_I)],
    [(0, ONE), (1, ONE), (2, MINUS_ONE), (3, MINUS_ONE)],
];

/// Adds scale · H ψ to `sum`, on all sites or on `only` those of one parity.
pub(crate) fn add_hop(
    gauge: &Gauge,
    fermion: Fermion,
    Hop { scale, adjoint, .. }: Hop,
    only: Option<Parity>,
    psi: &[Colour],
    sum: &mut [Colour],
) {
    // H† is H with the signs of the γ matrices, or of the η, reversed.
    let sense = if adjoint { -1.0 } else { 1.0 };
    sum.par_chunks_mut(fermion.spins()).with_min_len(TASK_SITES).enumerate().for_each(|(index, sum)| {
        let site = gauge.lattice.site(index);
        if only.is_none_or(|parity| parity == Parity::of(site)) {
            match fermion {
                Fermion::Wilson => add_wilson(gauge, scale, sense, psi, site, sum),
                Fermion::Staggered => add_staggered(gauge, scale * sense, psi, site, &mut sum[0]),
            }
        }
    });
}

/// Σ_μ (1 − γ_μ) U_μ(x) ψ(x + μ) + (1 + γ_μ) U_μ(x − μ)† ψ(x − μ)
fn add_wilson(gauge: &Gauge, scale: f64, sense: f64, psi: &[Colour], site: Site, sum: &mut [Colour]) {
    let lattice = gauge.lattice;
    for (mu, gamma) in GAMMA.iter().enumerate() {
        let (next, last) = (lattice.ahead(site, mu), lattice.behind(site, mu));
        let (link, link_back) = (gauge.link(site, mu), gauge.link(last, mu));
        let (psi_next, psi_last) = (&psi[4 * lattice.index(next)..], &psi[4 * lattice.index(last)..]);
        let (sign, sign_back) = (lattice.boundary_sign(site, mu), lattice.boundary_sign(last, mu));
        let (mut forward, mut backward) = ([NO_COLOUR; 4], [NO_COLOUR; 4]);
        for spin in 0..4 {
            add(&mut forward[spin], scale * sign, &link.times(&psi_next[spin]));
            add(&mut backward[spin], scale * sign_back, &link_back.adjoint_times(&psi_last[spin]));
        }
        for (spin, &(column, entry)) in gamma.iter().enumerate() {
            for c in 0..3 {
                sum[spin][c] += forward[spin][c] + backward[spin][c];
                sum[spin][c] += sense * entry * (backward[column][c] - forward[column][c]);
            }
        }
    }
}

/// Σ_μ η_μ(x) [U_μ(x) χ(x + μ) − U_μ(x − μ)† χ(x − μ)]
fn add_staggered(gauge: &Gauge, scale: f64, chi: &[Colour], site: Site, sum: &mut Colour) {
    let lattice = gauge.lattice;
    for mu in 0..4 {
        let (next, last) = (lattice.ahead(site, mu), lattice.behind(site, mu));
        let forward = gauge.link(site, mu).times(&chi[lattice.index(next)]);
        let backward = gauge.link(last, mu).adjoint_times(&chi[lattice.index(last)]);
        add(sum, scale * eta(site, mu) * lattice.boundary_sign(site, mu), &forward);
        add(sum, -scale * eta(site, mu) * lattice.boundary_sign(last, mu), &backward);
    }
}

#[inline]
fn add(sum: &mut Colour, weight: f64, term: &Colour) {
    *sum = [sum[0] + weight * term[0], sum[1] + weight * term[1], sum[2] + weight * term[2]];
}

/// Sets `result` = b − M x.
pub(crate) fn defect(gauge: &Gauge, dirac: Dirac, b: &[Colour], x: &[Colour], result: &mut [Colour]) {
    result.copy_from_slice(b);
    combine(-dirac.diagonal, x, 1.0, result);
    add_hop(gauge, dirac.fermion, Hop::onto(Parity::Even, -dirac.hopping), None, x, result);
}

/// Sets y = a x + b y.
pub(crate) fn combine(a: f64, x: &[Colour], b: f64, y: &mut [Colour]) {
    y.par_iter_mut().zip(x).with_min_len(16 * TASK_SITES).for_each(|(y, x)| {
        *y = [a * x[0] + b * y[0], a * x[1] + b * y[1], a * x[2] + b * y[2]];
    });
}

/// The CPU path's operator, and its fields. It may own its links or borrow them.
pub(crate) struct Cpu<G> {
    gauge: G,
    fermion: Fermion,
}

impl<G: Borrow<Gauge>> Cpu<G> {
    pub(crate) fn new(gauge: G, fermion: Fermion) -> Self {
        Self { gauge, fermion }
    }
}

impl<G: Borrow<Gauge>> Fields for Cpu<G> {
    type FermionField = Vec<Colour>;

    fn zeros(&self, _: &str) -> Result<Vec<Colour>> {
        filled(self.gauge.borrow().lattice.volume() * self.fermion.spins(), NO_COLOUR)
    }

    fn upload(&self, values: &[Colour], _: Parity, field: &mut Vec<Colour>) -> Result<()> {
        field.copy_from_slice(values);
        Ok(())
    }

    fn download(&self, field: &Vec<Colour>, _: Parity, values: &mut [Colour]) -> Result<()> {
        values.copy_from_slice(field);
        Ok(())
    }

    fn combine(&mut self, (a, x): Term<Vec<Colour>>, b: f64, y: &mut Vec<Colour>) -> Result<()> {
        combine(a, x, b, y);
        Ok(())
    }

    fn norm2(&mut self, terms: &[Term<Vec<Colour>>]) -> Result<f64> {
        Ok(terms.iter().map(|(weight, field)| weight * norm2(field)).sum())
    }
}

impl<G: Borrow<Gauge>> Path for Cpu<G> {
    type Fields = Self;
    const EVEN_ODD: bool = false;
    const ATTAINABLE_RESIDUAL: f64 = 1e-14;

    fn fields(&mut self) -> &mut Self {
        self
    }

    fn hop(
        &mut self,
        hop: Hop,
        psi: &Vec<Colour>,
        terms: &[Term<Vec<Colour>>],
        result: &mut Vec<Colour>,
    ) -> Result<()> {
        result.fill(NO_COLOUR);
        terms.iter().for_each(|(weight, field)| combine(*weight, field, 1.0, result));
        add_hop(self.gauge.borrow(), self.fermion, hop, None, psi, result);
        Ok(())
    }
}
