//! What `quadpass verify` runs.

use super::chain::{Chain, Ensemble};
use super::classic::Classic;
use super::dirac::{Fermion, FermionField, Fields, Hop, Path};
use super::gauge::Gauge;
use super::lattice::{Lattice, Parity};
use super::pion::{Quarks, pion};
use super::su3::{Colour, NO_COLOUR, norm2};
use super::textures::{GlFields, Layout};
use super::tuned::Tuned;
use super::{compare, cpu, free, samples};
use crate::error::Result;
use crate::stream::{Backend, Gpu, Variant};
use crate::verify::{Check, Comparison, F32_ROUNDING};

/// In the first lattice, a site's forward and backward neighbours differ even where a texel holds two sites.
/// In the second, swapping any two axes would show, and a texel is its own neighbour. No texture's side is a
/// power of two in any check, because llvmpipe would compile each shader once more for that.
const LATTICES: [[usize; 4]; 2] = [[6, 6, 4, 6], [2, 10, 6, 4]];

pub(super) fn checks() -> Vec<Check> {
    let mut checks = Vec::new();
    for fermion in Fermion::BOTH {
        checks.extend(Check::both(format!("qcd/{fermion}-hop"), move |gpu, variant| {
            on_each_lattice(|gauge| match variant {
                Variant::Classic => hops(&mut Classic::new(gpu, gauge, fermion)?, gauge, fermion),
                Variant::Tuned => hops(&mut Tuned::new(gpu, gauge, fermion)?, gauge, fermion),
            })
        }));
        checks.push(Check::new(format!("qcd/{fermion}-hop-by-direction"), Variant::Classic, move |gpu| {
            on_each_lattice(|gauge| {
                hops(&mut Classic::with_passes(gpu, gauge, fermion, false)?, gauge, fermion)
            })
        }));
        checks.extend(Check::both(format!("qcd/{fermion}-norm"), move |gpu, variant| {
            norms(gpu, variant, fermion)
        }));
        checks.extend(Check::both(format!("qcd/{fermion}-free-pion"), move |gpu, variant| {
            free_pion(&Backend::Gl(gpu.clone(), variant), fermion)
        }));
    }
    checks.extend(Check::both("qcd/plaquette", |gpu, variant| {
        on_each_lattice(|gauge| {
            Ok(compare::observables(gauge, &gauge.measure(&Backend::Gl(gpu.clone(), variant))?))
        })
    }));
    // At this coupling random links need both of the heat bath's samplers. Both words of the seed count.
    checks.push(Check::new("qcd/heat-bath", Variant::Tuned, |gpu| {
        let backend = Backend::Gl(gpu.clone(), Variant::Tuned);
        on_each_lattice(|gauge| compare::updates(&backend, gauge, Ensemble::new(1.0, 0x1234_5678_9abc)))
    }));
    // Smooth links magnify rounding least, so here the bounds are tightest.
    checks.push(Check::new("qcd/sweep", Variant::Tuned, |gpu| {
        let ensemble = Ensemble { overrelaxations: 1, ..Ensemble::new(9.0, 7) };
        let mut chain = Chain::new(&Backend::Cpu, &Gauge::unit(Lattice::new(LATTICES[1])?)?, ensemble)?;
        chain.sweep()?;
        Ok(compare::sweep(&Backend::Gl(gpu.clone(), Variant::Tuned), &chain.gauge()?, ensemble, 1)?.worst())
    }));
    checks
}

fn on_each_lattice(check: impl Fn(&Gauge) -> Result<Comparison>) -> Result<Comparison> {
    Comparison::worst_of(LATTICES.map(|dims| {
        let lattice = Lattice::new(dims)?;
        Ok(check(&samples::gauge(lattice, 1)?)?.of(format!("a {lattice} lattice")))
    }))
}

/// Each form of hop that the solvers use.
fn hops<P: Path>(path: &mut P, gauge: &Gauge, fermion: Fermion) -> Result<Comparison> {
    let [psi, a, b] = [2, 3, 4].map(|seed| samples::quarks(gauge.lattice, fermion, seed));
    let cases = [(0, false, Parity::Odd), (2, true, Parity::Even), (1, true, Parity::Odd)];
    let used = if P::EVEN_ODD && fermion == Fermion::Wilson { &cases[..] } else { &cases[..2] };
    Comparison::worst_of(used.iter().map(|&(count, adjoint, onto)| {
        let hop = Hop { scale: -0.75, adjoint, onto };
        let fields = path.fields();
        let on_path: [FermionField<P>; 3] = [
            fields.uploaded("psi", &psi, onto.other())?,
            fields.uploaded("a", &a, onto)?,
            fields.uploaded("b", &b, onto)?,
        ];
        let mut result = fields.zeros("result")?;
        let path_terms = [(0.5, &on_path[1]), (-1.25, &on_path[2])];
        if (fermion, count) == (Fermion::Staggered, 2) {
            // The update of y is tested by the check of the free pion.
            let mut y = fields.zeros("y")?;
            path.hop_and_step(hop, &on_path[0], &path_terms, &mut result, (1.0, &mut y))?;
        } else {
            path.hop(hop, &on_path[0], &path_terms[..count], &mut result)?;
        }
        let mut actual = vec![NO_COLOUR; psi.len()];
        path.fields().download(&result, onto, &mut actual)?;
        let only = P::EVEN_ODD.then_some(onto);
        let terms = [(0.5, &a), (-1.25, &b)];
        let field = compare::hop((gauge, fermion), (hop, only), &psi, &terms[..count], &actual);

        let weight = if fermion == Fermion::Wilson { 0.0 } else { 0.25 };
        let exact = norm2(&actual) + weight * norm2_on(gauge.lattice, only.map(Parity::other), &psi);
        Ok(field.or_worse(squared_norm(path.norm2_of_hop((weight, &on_path[0]), &result)?, exact)))
    }))
}

/// The norm of a linear combination.
fn norms(gpu: &Gpu, variant: Variant, fermion: Fermion) -> Result<Comparison> {
    let lattice = Lattice::new(LATTICES[0])?;
    let mut fields = GlFields::new(gpu, Layout { lattice, fermion, variant })?;
    let [x, mut y] = [5, 6].map(|seed| samples::quarks(lattice, fermion, seed));
    let (gl_x, mut gl_y) = (fields.uploaded("x", &x, Parity::Even)?, fields.uploaded("y", &y, Parity::Even)?);
    fields.combine((0.5, &gl_x), -1.5, &mut gl_y)?;
    cpu::combine(0.5, &x, -1.5, &mut y);
    let held = |field| norm2_on(lattice, (variant == Variant::Tuned).then_some(Parity::Even), field);
    let (actual, exact) = match fermion {
        Fermion::Wilson => (fields.norm2(&[(2.0, &gl_y)])?, 2.0 * held(&y)),
        Fermion::Staggered => {
            (fields.norm2(&[(2.0, &gl_y), (0.25, &gl_x)])?, 2.0 * held(&y) + 0.25 * held(&x))
        }
    };
    Ok(squared_norm(actual, exact))
}

/// |field|² on all sites, or on `only` those of one parity.
fn norm2_on(lattice: Lattice, only: Option<Parity>, field: &[Colour]) -> f64 {
    let sites = lattice.sites().zip(field.chunks(field.len() / lattice.volume()));
    let wanted = sites.filter(|(site, _)| only.is_none_or(|only| only == Parity::of(*site)));
    wanted.map(|(_, colours)| norm2(colours)).sum()
}

fn squared_norm(actual: f64, exact: f64) -> Comparison {
    // The terms are positive, and none is rounded more than 32 times on its way down the reduction.
    Comparison::scalar("the squared norm", actual, exact, 32.0 * F32_ROUNDING * exact)
}

/// Whole solves, corrected in f64, against the answer from momentum space.
fn free_pion(backend: &Backend, fermion: Fermion) -> Result<Comparison> {
    let lattice = Lattice::new([2, 6, 2, 6])?;
    let quarks = Quarks::new(fermion, if fermion == Fermion::Wilson { &[0.05] } else { &[0.7, 0.3] });
    let pions = pion(backend, &Gauge::unit(lattice)?, &quarks)?;
    Comparison::worst_of(quarks.parameters.iter().zip(&pions).map(|(&parameter, pion)| {
        Ok(compare::correlator(&quarks, parameter, pion, &free::correlator(lattice, fermion, parameter), 0.0))
    }))
}
