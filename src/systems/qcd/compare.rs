//! A path's results beside the CPU path's, with the bounds that rounding allows: for `--check`, `verify`
//! and `bench` alike.

use rayon::prelude::*;

use super::chain::{Chain, Ensemble, Step};
use super::cpu;
use super::dirac::{Fermion, Hop, Term};
use super::gauge::{Gauge, Observables};
use super::lattice::{Parity, TIME};
use super::pion::{Pion, Quarks};
use super::su3::{Colour, NO_COLOUR};
use crate::error::Result;
use crate::stream::Backend;
use crate::verify::{Comparison, F32_ROUNDING};

/// What the GL paths promise for a mean over a whole configuration.
const MEAN_ERROR: f64 = 1e-6;

/// The least singular value that is assumed of a Wilson operator for which none can be proved.
const ASSUMED_GAP: f64 = 1e-3;

fn reals(field: &[Colour]) -> impl Iterator<Item = f64> {
    field.as_flattened().iter().flat_map(|entry| [entry.re, entry.im])
}

pub(crate) fn observables(gauge: &Gauge, actual: &Observables) -> Comparison {
    let exact = cpu::measure(gauge);
    // Files in f32 are unitary to only 5e-7 a link, and that can add up along a loop.
    let loop_error = MEAN_ERROR * gauge.lattice.dims()[TIME] as f64 / 2.0;
    [
        Comparison::scalar(
            "the temporal plaquette",
            actual.plaquette_temporal,
            exact.plaquette_temporal,
            MEAN_ERROR,
        ),
        Comparison::scalar("the link trace", actual.link_trace, exact.link_trace, MEAN_ERROR),
        Comparison::scalar(
            "the Polyakov loop's real part",
            actual.polyakov.re,
            exact.polyakov.re,
            loop_error,
        ),
        Comparison::scalar(
            "the Polyakov loop's imaginary part",
            actual.polyakov.im,
            exact.polyakov.im,
            loop_error,
        ),
    ]
    .into_iter()
    .fold(
        Comparison::scalar(
            "the spatial plaquette",
            actual.plaquette_spatial,
            exact.plaquette_spatial,
            MEAN_ERROR,
        ),
        Comparison::or_worse,
    )
}

/// One hop of fields whose parts are at most 1. `actual` is compared on all sites, or on `only` some.
pub(super) fn hop(
    (gauge, fermion): (&Gauge, Fermion),
    (hop, only): (Hop, Option<Parity>),
    psi: &[Colour],
    terms: &[Term<Vec<Colour>>],
    actual: &[Colour],
) -> Comparison {
    let mut exact = vec![NO_COLOUR; psi.len()];
    terms.iter().for_each(|(weight, field)| cpu::combine(*weight, field, 1.0, &mut exact));
    cpu::add_hop(gauge, fermion, hop, only, psi, &mut exact);
    let sites =
        gauge.lattice.sites().zip(exact.chunks_mut(fermion.spins()).zip(actual.chunks(fermion.spins())));
    for (_, (exact, actual)) in sites.filter(|(site, _)| only.is_some_and(|only| only != Parity::of(*site))) {
        exact.copy_from_slice(actual);
    }
    // Each of eight neighbours gives a unit row times six reals, which a spin projection can double. On its
    // way a number is rounded 7 times in the link and its third row, 7 in the product, and 10 in the sum.
    let projection = if fermion == Fermion::Wilson { 2.0 } else { 1.0 };
    let hopped = hop.scale.abs() * 8.0 * 6f64.sqrt() * projection;
    let magnitude = hopped + terms.iter().map(|(weight, _)| weight.abs()).sum::<f64>();
    Comparison::within(reals(actual), reals(&exact), |_| 24.0 * F32_ROUNDING * magnitude)
        .of("the hopped field")
}

/// Correlators against those of a solve with `exact_residual`.
///
/// Two propagators differ by at most their residuals over the least singular value of M, and a slice's norm
/// by no more than that.
pub(super) fn correlator(
    quarks: &Quarks,
    parameter: f64,
    actual: &Pion,
    exact: &[f64],
    exact_residual: f64,
) -> Comparison {
    let gap = match quarks.fermion {
        Fermion::Wilson => (1.0 - 8.0 * parameter).max(ASSUMED_GAP),
        Fermion::Staggered => parameter,
    };
    // A solve that missed its tolerance gets no wider bound, and no residual is measured to better than f64.
    let residuals = actual.residual.min(quarks.tolerance()) + exact_residual + 16.0 * f64::EPSILON;
    let distance = (quarks.sources() as f64).sqrt() * residuals / gap;
    let bound = |t: usize| distance * (2.0 * exact[t].sqrt() + distance);
    Comparison::within(actual.correlator.iter().copied(), exact.iter().copied(), bound)
        .of(format!("the correlator at {} {parameter}", quarks.fermion.parameter_name()))
}

pub(crate) fn pions(quarks: &Quarks, actual: &[Pion], exact: &[Pion]) -> Result<Comparison> {
    Comparison::worst_of(quarks.parameters.iter().zip(actual).zip(exact).map(
        |((&parameter, actual), exact)| {
            Ok(correlator(quarks, parameter, actual, &exact.correlator, exact.residual))
        },
    ))
}

/// One over-relaxation and one heat bath of `gauge`. A whole sweep would amplify rounding without bound, so
/// each replaces the links of one direction and parity only.
pub(crate) fn updates(backend: &Backend, gauge: &Gauge, ensemble: Ensemble) -> Result<Comparison> {
    let heat_bath = Step::HeatBath { beta: ensemble.beta, seed: ensemble.seed, sweep: 1 };
    Comparison::worst_of([
        update(backend, gauge, Step::Overrelax, 1, Parity::Even),
        update(backend, gauge, heat_bath, TIME, Parity::Odd),
    ])
}

fn update(backend: &Backend, gauge: &Gauge, step: Step, mu: usize, parity: Parity) -> Result<Comparison> {
    // The product of a link and its staples is 6 terms of 4 links, each rounded about 12 times. A new link
    // has that error as its sensitivity magnifies it, and as much again for each of its 3 rotations.
    const ERROR: f64 = 6.0 * 48.0 * F32_ROUNDING;
    let mut chain = Chain::new(backend, gauge, Ensemble::new(0.0, 0))?;
    chain.update(step, mu, parity)?;
    let after = chain.gauge()?;
    let distance_and_bound = |index: usize| {
        let (old, new) = (&gauge.links[index], &after.links[index]);
        let site = gauge.lattice.site(index / 4);
        let (exact, sensitivity) = match index % 4 == mu && Parity::of(site) == parity {
            true => cpu::updated_link(gauge, step, site, mu),
            false => (*old, 0.0),
        };
        // Where a decision was too close for f32 to call, either outcome is right.
        (if sensitivity.is_finite() { new.distance(&exact) } else { 0.0 }, ERROR * (sensitivity + 3.0))
    };
    let (distances, bounds): (Vec<_>, Vec<_>) =
        (0..gauge.links.len()).into_par_iter().map(distance_and_bound).unzip();
    let name = if step == Step::Overrelax { "over-relaxed" } else { "heat bath's" };
    Ok(Comparison::within(distances, vec![0.0; bounds.len()], |index| bounds[index])
        .of(format!("the {name} links' errors")))
}
