//! A path's results beside the CPU path's, with the bounds that rounding allows: for `--check`, `verify`
//! and `bench` alike.

use rayon::prelude::*;

use super::chain::{Chain, Ensemble, Step, parts};
use super::cpu;
use super::dirac::{Fermion, Hop, Term};
use super::gauge::{Gauge, Observables};
use super::lattice::{Parity, TIME};
use super::pion::{Pion, Quarks};
use super::su3::{Colour, NO_COLOUR};
use crate::error::Result;
use crate::stream::Backend;
use crate::verify::{Comparison, F32_ROUNDING, Verdict};

/// What the GL paths promise for a mean over a whole configuration.
const MEAN_ERROR: f64 = 1e-6;

/// The least singular value that is assumed of a Wilson operator for which none can be proved.
const ASSUMED_GAP: f64 = 1e-3;

fn reals(field: &[Colour]) -> impl Iterator<Item = f64> {
    field.as_flattened().iter().flat_map(|entry| [entry.re, entry.im])
}

/// The plaquette that a chain reported for `gauge`.
pub(crate) fn plaquette(gauge: &Gauge, actual: f64) -> Verdict {
    let worst = Comparison::scalar("the plaquette", actual, cpu::measure(gauge).plaquette(), MEAN_ERROR);
    Verdict::new("the last plaquette", worst)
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
    let bounds = slice_bounds(quarks, parameter, actual, exact, exact_residual);
    Comparison::within(actual.correlator.iter().copied(), exact.iter().copied(), |t| bounds[t])
        .of(format!("the correlator at {} {parameter}", quarks.fermion.parameter_name()))
}

fn slice_bounds(
    quarks: &Quarks,
    parameter: f64,
    actual: &Pion,
    exact: &[f64],
    exact_residual: f64,
) -> Vec<f64> {
    let gap = match quarks.fermion {
        Fermion::Wilson => (1.0 - 8.0 * parameter).max(ASSUMED_GAP),
        Fermion::Staggered => parameter,
    };
    // A solve that missed its tolerance gets no wider bound, and no residual is measured to better than f64.
    let residuals = actual.residual.min(quarks.tolerance()) + exact_residual + 16.0 * f64::EPSILON;
    let distance = (quarks.sources() as f64).sqrt() * residuals / gap;
    exact.iter().map(|slice| distance * (2.0 * slice.sqrt() + distance)).collect()
}

/// A slice that is smaller than its bound could be anything, so it is not counted among those compared.
pub(crate) fn pions(quarks: &Quarks, actual: &[Pion], exact: &[Pion]) -> Verdict {
    let of_one = |((&parameter, actual), exact): ((&f64, &Pion), &Pion)| {
        let Pion { correlator: slices, residual, .. } = exact;
        let bounds = slice_bounds(quarks, parameter, actual, slices, *residual);
        let sound = bounds.iter().zip(slices).filter(|(bound, slice)| bound < slice).count();
        let name = quarks.fermion.parameter_name();
        let what = format!("{sound} of {} time slices at {name} {parameter}", slices.len());
        let [bound, size] = [&bounds, slices].map(|values| values.iter().copied().fold(0.0, f64::max));
        let worst = correlator(quarks, parameter, actual, slices, *residual);
        Verdict::new(what, worst).with_bound(bound).against_change(size)
    };
    let verdicts = quarks.parameters.iter().zip(actual).zip(exact).map(of_one);
    verdicts.reduce(Verdict::and).unwrap_or_else(|| Verdict::nothing("no quark was solved for"))
}

/// One over-relaxation and one heat bath of `gauge`, each of the links of one direction and parity.
pub(crate) fn updates(backend: &Backend, gauge: &Gauge, ensemble: Ensemble) -> Result<Comparison> {
    let heat_bath = Step::HeatBath { beta: ensemble.beta, seed: ensemble.seed, sweep: 1 };
    let updates = [(Step::Overrelax, 1, Parity::Even), (heat_bath, TIME, Parity::Odd)];
    Ok(follow(backend, gauge, updates.into_iter())?.0)
}

/// The sweep of this `number`, as a chain makes it from `gauge`, but with at most three over-relaxations.
pub(crate) fn sweep(backend: &Backend, gauge: &Gauge, ensemble: Ensemble, number: u32) -> Result<Verdict> {
    let ensemble = Ensemble { overrelaxations: ensemble.overrelaxations.min(3), ..ensemble };
    let updates = ensemble.steps(number).flat_map(|step| parts().map(move |(mu, parity)| (step, mu, parity)));
    let (worst, usual_bound) = follow(backend, gauge, updates)?;
    let what = format!("each update of sweep {}, judged in most links", u64::from(number) + 1);
    Ok(Verdict::new(what, worst).with_bound(usual_bound))
}

/// A chain would amplify rounding without bound, so each update is judged from the links that the last one left.
/// Also gives the bound that half of the links are within at every update.
fn follow(
    backend: &Backend,
    start: &Gauge,
    updates: impl Iterator<Item = (Step, usize, Parity)>,
) -> Result<(Comparison, f64)> {
    // The product of a link and its staples is 6 terms of 4 links, each rounded about 12 times. A new link
    // has that error as its sensitivity magnifies it, and as much again for each of its 3 rotations.
    const ERROR: f64 = 6.0 * 48.0 * F32_ROUNDING;
    // Gram-Schmidt rounds a row's length 8 times and its overlap 16 times, and the third row inherits both rows' errors.
    const NOT_UNITARY: f64 = 2.0 * (8.0 + 8.0 + 16.0) * F32_ROUNDING;
    let (mut chain, mut latest) = (Chain::new(backend, start, Ensemble::new(0.0, 0))?, None);
    let mut usual_bound = 0f64;
    let worst = Comparison::worst_of(updates.map(|(step, mu, parity)| {
        chain.update(step, mu, parity)?;
        let (before, after) = (latest.as_ref().unwrap_or(start), chain.stored()?);
        let is_updated =
            |index: usize| index % 4 == mu && Parity::of(start.lattice.site(index / 4)) == parity;
        let distance_and_bound = |index: usize| {
            let (exact, sensitivity) = match is_updated(index) {
                true => cpu::updated_link(before, step, start.lattice.site(index / 4), mu),
                false => (before.links[index], 0.0),
            };
            // Where a decision was too close for f32 to call, either outcome is right.
            let distance = if sensitivity.is_finite() { after.links[index].distance(&exact) } else { 0.0 };
            (distance, ERROR * (sensitivity + 3.0))
        };
        let (distances, bounds): (Vec<_>, Vec<_>) =
            (0..start.links.len()).into_par_iter().map(distance_and_bound).unzip();
        let mut of_updated =
            Vec::from_iter((0..bounds.len()).filter(|&it| is_updated(it)).map(|it| bounds[it]));
        let middle = of_updated.len() / 2;
        usual_bound = usual_bound.max(*of_updated.select_nth_unstable_by(middle, f64::total_cmp).1);
        let flaw = |index: usize| after.links[index].distance(&after.links[index].reunitarised());
        let flaws = (0..bounds.len()).into_par_iter().filter(|&index| is_updated(index)).map(flaw);
        let flaw = flaws.max_by(f64::total_cmp).unwrap_or_default();
        let unitarity = Comparison::scalar("a new link's distance from SU(3)", flaw, 0.0, NOT_UNITARY);
        latest = Some(after);
        let name = if step == Step::Overrelax { "over-relaxed" } else { "heat bath's" };
        Ok(Comparison::within(distances, vec![0.0; bounds.len()], |index| bounds[index])
            .of(format!("the {name} links' errors"))
            .or_worse(unitarity))
    }))?;
    Ok((worst, usual_bound))
}
