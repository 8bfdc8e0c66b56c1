//! What `quadpass bench` times: each hopping term, each solver's iteration, and the heat bath.
//!
//! Rates count 1320 or 570 operations for each site that is hopped onto, and nothing else. So the linear
//! algebra of an iteration earns nothing, and its rate over the hopping term's is its efficiency.

use std::rc::Rc;

use super::chain::{Chain, Ensemble};
use super::classic::Classic;
use super::cpu::{self, Cpu};
use super::dirac::{Dirac, Fermion, Fields, Hop, Path};
use super::gauge::Gauge;
use super::lattice::{Lattice, Parity};
use super::normal::{Inverter, NormalEquations};
use super::su3::{Colour, NO_COLOUR, dot, norm2};
use super::tuned::Tuned;
use super::{compare, samples};
use crate::bench::{self, Scale, Trial, Work, Workload};
use crate::error::Result;
use crate::solve::Goal;
use crate::solve::multishift::multishift;
use crate::stream::{Backend, Variant};
use crate::verify::Comparison;

const TEXEL_BYTES: f64 = 16.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Task {
    Hop,
    Iteration,
    /// An iteration for all of [`MASSES`] at once. Staggered quarks only.
    Multishift,
}

/// The lightest comes first.
pub(super) const MASSES: [f64; 4] = [0.05, 0.1, 0.2, 0.4];

pub(super) fn workloads() -> Vec<Workload> {
    let mut workloads = Vec::new();
    for fermion in Fermion::BOTH {
        for (task, suffix) in [(Task::Hop, ""), (Task::Iteration, "-cg")] {
            workloads.push(Workload::new(
                format!("qcd/{fermion}{suffix}"),
                "GFLOP/s",
                move |backend, scale| {
                    trial(
                        backend,
                        scale,
                        Rc::new(samples::gauge(lattice(backend, scale)?, 1)?),
                        fermion,
                        task,
                    )
                },
            ));
        }
    }
    workloads
        .push(Workload::new("qcd/sweep", "Mlink/s", sweep).only(&[bench::Path::Tuned, bench::Path::Cpu]));
    workloads
}

/// The lattice to time. The classic and CPU paths reach their full rate on a smaller one.
fn lattice(backend: &Backend, scale: Scale) -> Result<Lattice> {
    let full_time = if matches!(backend, Backend::Gl(_, Variant::Tuned)) { 64 } else { 16 };
    let side = scale.side(4, 4, 8, 16).next_multiple_of(2);
    let volume = scale.count(4usize.pow(4), 8usize.pow(4), 16usize.pow(3) * full_time);
    Lattice::new([side, side, side, 2 * (volume / side.pow(3)).div_ceil(2).max(1)])
}

pub(super) fn trial(
    backend: &Backend,
    scale: Scale,
    gauge: Rc<Gauge>,
    fermion: Fermion,
    task: Task,
) -> Result<Trial> {
    let variant = if let Backend::Gl(_, variant) = backend { Some(*variant) } else { None };
    let repeats = scale.pick(2, 4, if variant == Some(Variant::Tuned) { 30 } else { 5 });
    let work = work(variant, fermion, task, (gauge.lattice.volume() * repeats) as f64);
    let bench = Bench { gauge: gauge.clone(), fermion, repeats, work };
    match backend {
        Backend::Gl(gpu, Variant::Classic) => bench.trial(Classic::new(gpu, &gauge, fermion)?, task),
        Backend::Gl(gpu, Variant::Tuned) => bench.trial(Tuned::new(gpu, &gauge, fermion)?, task),
        Backend::Cpu => bench.trial(Cpu::new(gauge, fermion), task),
    }
}

/// What a task does for this many sites. A hop is onto all of them, in two halves if need be.
fn work(variant: Option<Variant>, fermion: Fermion, task: Task, sites: f64) -> Work {
    // Texels for each site: those of a field, and those that a hop fetches.
    let field = 1.5 * fermion.spins() as f64;
    let fetched = match (variant, fermion) {
        (Some(Variant::Classic), Fermion::Wilson) => 184.0,
        (Some(Variant::Classic), Fermion::Staggered) => 39.5,
        (Some(Variant::Tuned), Fermion::Wilson) => 66.0,
        (Some(Variant::Tuned), Fermion::Staggered) => 35.5,
        (None, _) => 0.0,
    };
    // Hops in an iteration, and whole fields that its sums and norms fetch.
    let (hops, fields_fetched) = match (task, variant, fermion) {
        (Task::Hop, ..) => (1.0, 0.0),
        (_, Some(Variant::Tuned), Fermion::Wilson) => (2.0, 3.5),
        (_, Some(Variant::Tuned), Fermion::Staggered) => (1.0, 2.5),
        (_, Some(Variant::Classic), Fermion::Wilson) => (2.0, 6.0),
        (_, Some(Variant::Classic), Fermion::Staggered) => (2.0, 7.0),
        (_, None, _) => (2.0, 0.0),
    };
    let amount = sites * hops * fermion.flops() as f64 / 1e9;
    Work::fetching(amount, sites * (hops * fetched + fields_fetched * field), TEXEL_BYTES)
}

struct Bench {
    gauge: Rc<Gauge>,
    fermion: Fermion,
    repeats: usize,
    work: Work,
}

impl Bench {
    fn trial<P: Path + 'static>(self, path: P, task: Task) -> Result<Trial> {
        if task == Task::Hop { self.hops(path) } else { self.iterations(path, task) }
    }

    fn hops<P: Path + 'static>(self, mut path: P) -> Result<Trial> {
        let Self { gauge, fermion, repeats, work } = self;
        let psi = samples::quarks(gauge.lattice, fermion, 2);
        let mut halves = Vec::new();
        for &onto in &Parity::BOTH[..if P::EVEN_ODD { 2 } else { 1 }] {
            halves.push((
                onto,
                path.fields().uploaded("psi", &psi, onto.other())?,
                path.fields().zeros("H psi")?,
            ));
        }
        Ok(Trial::new(
            gauge.lattice,
            (path, halves),
            move |(path, halves)| {
                for _ in 0..repeats {
                    for (onto, psi, result) in &mut *halves {
                        path.hop(Hop::onto(*onto, 1.0), psi, &[], result)?;
                    }
                }
                Ok(work)
            },
            move |(path, halves)| {
                let mut actual = vec![NO_COLOUR; psi.len()];
                halves
                    .iter()
                    .try_for_each(|(onto, _, result)| path.fields().download(result, *onto, &mut actual))?;
                let against_cpu =
                    compare::hop((&gauge, fermion), (Hop::onto(Parity::Even, 1.0), None), &psi, &[], &actual);
                Ok(against_cpu.or_worse(adjoint_identity(&gauge, fermion, &psi, &actual)))
            },
        ))
    }

    /// A fixed number of iterations, at a mass so light that they are far from converging.
    fn iterations<P: Path + 'static>(self, mut path: P, task: Task) -> Result<Trial> {
        let Self { gauge, fermion, repeats, work } = self;
        let dirac = Dirac::new(fermion, if fermion == Fermion::Wilson { 0.22 } else { MASSES[0] });
        let heavier = if task == Task::Multishift { &MASSES[1..] } else { &[] };
        let shifts: Vec<f64> = heavier.iter().map(|mass| mass.powi(2) - MASSES[0].powi(2)).collect();
        let mut b = samples::quarks(gauge.lattice, fermion, 2);
        for (site, colours) in gauge.lattice.sites().zip(b.chunks_mut(fermion.spins())) {
            if Parity::of(site) == Parity::Odd {
                colours.fill(NO_COLOUR);
            }
        }
        let source = path.fields().uploaded("b", &b, Parity::Even)?;
        Ok(Trial::new(
            gauge.lattice,
            (NormalEquations::new(path, dirac)?, f64::NAN),
            move |(normal, residual)| {
                normal.reload(&source)?;
                let goal = Goal { tolerance: 0.0, max_iterations: repeats };
                let (outcome, _) = multishift(normal, &shifts, goal, &mut |_, _| Ok(()))?;
                *residual = if outcome.iterations == repeats { outcome.residual } else { f64::NAN };
                Ok(work)
            },
            move |(normal, iterated)| {
                let mut defect = |dirac: Dirac, shift| -> Result<Vec<Colour>> {
                    let (mut x, mut other) = (vec![NO_COLOUR; b.len()], vec![NO_COLOUR; b.len()]);
                    normal.unload(dirac, shift, &mut x)?;
                    if P::EVEN_ODD {
                        other.copy_from_slice(&x);
                        let hop = Hop::onto(Parity::Odd, -dirac.hopping / dirac.diagonal);
                        cpu::add_hop(&gauge, fermion, hop, Some(Parity::Odd), &other, &mut x);
                    }
                    cpu::defect(&gauge, dirac, &b, &x, &mut other);
                    Ok(other)
                };
                // The two residuals part only by rounding: f32's, times the condition number of 1600 at most.
                let lightest = defect(dirac, None)?;
                let true_residual = (norm2(&lightest) / norm2(&b)).sqrt();
                let mut worst = Comparison::scalar("the iterated residual", *iterated, true_residual, 1e-4);
                // Every mass's residual is a multiple of the lightest's.
                for (shift, &mass) in heavier.iter().enumerate() {
                    let own = defect(Dirac::new(fermion, mass), Some(shift))?;
                    let along: f64 = own.iter().zip(&lightest).map(|(a, b)| dot(a, b).re).sum();
                    let across = ((norm2(&own) - along * along / norm2(&lightest)).abs() / norm2(&b)).sqrt();
                    let name =
                        format!("the part of mass {mass}'s residual that is no multiple of the lightest's");
                    worst = worst.or_worse(Comparison::scalar(name, across, 0.0, 1e-4));
                }
                Ok(worst)
            },
        ))
    }
}

/// |Hψ|² = ψ·H†(Hψ), which judges the CPU path too.
fn adjoint_identity(gauge: &Gauge, fermion: Fermion, psi: &[Colour], hopped: &[Colour]) -> Comparison {
    let mut back = vec![NO_COLOUR; psi.len()];
    cpu::add_hop(
        gauge,
        fermion,
        Hop { scale: 1.0, adjoint: true, onto: Parity::Even },
        None,
        hopped,
        &mut back,
    );
    let product: f64 = psi.iter().zip(&back).map(|(psi, back)| dot(psi, back).re).sum();
    Comparison::scalar("the squared norm of the hopped field", norm2(hopped), product, 1e-6 * product.abs())
}

/// Sweeps of three over-relaxations and a heat bath, each of which counts as an update of every link.
fn sweep(backend: &Backend, scale: Scale) -> Result<Trial> {
    let (lattice, ensemble) = (lattice(backend, scale)?, Ensemble::new(6.0, 1));
    let chain = Chain::new(backend, &Gauge::unit(lattice)?, ensemble)?;
    let updates = 4 * lattice.volume() * (ensemble.overrelaxations + 1);
    // An update finds 19 links and rebuilds their third rows, takes 13 products, and turns two matrices
    // three times. Its result is fetched once more, to be put in place.
    let instructions = 19.0 * (20.0 + 24.0) + 13.0 * 108.0 + 6.0 * 48.0;
    let each = Work { flops: 2.0 * instructions, ..Work::fetching(0.0, 20.0 * 3.0, TEXEL_BYTES) };
    let (work, backend) = (each.repeated(updates as f64, updates as f64 / 1e6), backend.clone());
    Ok(Trial::new(
        lattice,
        chain,
        move |chain| chain.sweep().map(|_| work),
        move |chain| {
            let gauge = chain.gauge()?;
            // From the free field it falls to 0.7 in one sweep, and on to 0.594.
            let settling = Comparison::scalar("the plaquette", cpu::measure(&gauge).plaquette(), 0.65, 0.08);
            Ok(compare::updates(&backend, &gauge, ensemble)?.or_worse(settling))
        },
    ))
}
