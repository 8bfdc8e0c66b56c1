//! The symmetries of the operators and the behaviour of the solvers, on all three paths.

use num_complex::Complex64 as Complex;

use super::chain::Step;
use super::classic::Classic;
use super::cpu::Cpu;
use super::dirac::{Fields, Hop, Path};
use super::lattice::Parity;
use super::solver::Solver;
use super::su3::{Colour, Matrix, NO_COLOUR, dot, norm2};
use super::tuned::Tuned;
use super::*;
use crate::solve::{Goal, Stop};
use crate::testing::{backends, gpu};
use crate::{Backend, Variant};

fn rough(dims: [usize; 4]) -> Gauge {
    samples::gauge(Lattice::new(dims).unwrap(), 7).unwrap()
}

/// Hψ on the whole lattice.
fn hopped(backend: &Backend, gauge: &Gauge, fermion: Fermion, psi: &[Colour]) -> Vec<Colour> {
    fn on(mut path: impl Path, psi: &[Colour]) -> Vec<Colour> {
        let (mut values, mut result) = (vec![NO_COLOUR; psi.len()], path.fields().zeros("result").unwrap());
        for onto in Parity::BOTH {
            let psi = path.fields().uploaded("psi", psi, onto.other()).unwrap();
            path.hop(Hop::onto(onto, 1.0), &psi, &[], &mut result).unwrap();
            path.fields().download(&result, onto, &mut values).unwrap();
        }
        values
    }
    match backend {
        Backend::Gl(gpu, Variant::Classic) => on(Classic::new(gpu, gauge, fermion).unwrap(), psi),
        Backend::Gl(gpu, Variant::Tuned) => on(Tuned::new(gpu, gauge, fermion).unwrap(), psi),
        Backend::Cpu => on(Cpu::new(gauge, fermion), psi),
    }
}

/// The relative error of one hop, as a norm.
fn rounding(backend: &Backend) -> f64 {
    if backend.gpu().is_some() { 1e-6 } else { 1e-14 }
}

fn relative_distance(a: &[Colour], b: &[Colour]) -> f64 {
    let mut difference = a.to_vec();
    cpu::combine(-1.0, b, 1.0, &mut difference);
    (norm2(&difference) / norm2(b)).sqrt()
}

/// The same physics in another gauge: U_μ(x) becomes g(x) U_μ(x) g(x + μ)†.
fn transformed(gauge: &Gauge, g: &[Matrix]) -> Gauge {
    let lattice = gauge.lattice;
    let link = |site, mu| {
        g[lattice.index(site)] * *gauge.link(site, mu) * g[lattice.index(lattice.ahead(site, mu))].adjoint()
    };
    Gauge { lattice, links: lattice.sites().flat_map(|site| [0, 1, 2, 3].map(|mu| link(site, mu))).collect() }
}

#[test]
fn gamma5_times_the_operator_is_hermitian() {
    let gauge = rough([4, 6, 4, 4]);
    for fermion in Fermion::BOTH {
        // For staggered quarks the sign of a site's parity plays the part of γ₅.
        let gamma5 = |field: &[Colour], index: usize| match fermion {
            Fermion::Wilson => field[index ^ 2],
            Fermion::Staggered if Parity::of(gauge.lattice.site(index)) == Parity::Odd => {
                field[index].map(|z| -z)
            }
            Fermion::Staggered => field[index],
        };
        let product =
            |a: &[Colour], b: &[Colour]| (0..a.len()).map(|i| dot(&a[i], &gamma5(b, i))).sum::<Complex>();
        let [phi, psi] = [1, 2].map(|seed| samples::quarks(gauge.lattice, fermion, seed));
        for backend in backends() {
            let left = product(&phi, &hopped(&backend, &gauge, fermion, &psi));
            let right = product(&hopped(&backend, &gauge, fermion, &phi), &psi);
            assert!(left.norm() > 10.0);
            assert!((left - right).norm() < rounding(&backend) * norm2(&psi), "{fermion} {backend:?}");
        }
    }
}

#[test]
fn operators_are_covariant_and_closed_loops_invariant_under_a_change_of_gauge() {
    let gauge = rough([6, 4, 4, 4]);
    let g: Vec<Matrix> = samples::rotations(3).take(gauge.lattice.volume()).collect();
    let other = transformed(&gauge, &g);
    for backend in backends() {
        for fermion in Fermion::BOTH {
            let turned = |field: &[Colour]| -> Vec<Colour> {
                field.iter().enumerate().map(|(index, v)| g[index / fermion.spins()].times(v)).collect()
            };
            let psi = samples::quarks(gauge.lattice, fermion, 4);
            let before = hopped(&backend, &other, fermion, &turned(&psi));
            let after = turned(&hopped(&backend, &gauge, fermion, &psi));
            assert!(relative_distance(&before, &after) < rounding(&backend), "{fermion} {backend:?}");
        }
        let [one, two] = [&gauge, &other].map(|gauge| gauge.measure(&backend).unwrap());
        assert!((one.plaquette() - two.plaquette()).abs() < rounding(&backend));
        assert!((one.polyakov - two.polyakov).norm() < rounding(&backend));
        assert!((one.link_trace - two.link_trace).abs() > 1e-4);
    }
}

#[test]
fn multishift_equals_separate_solves_in_fewer_passes() {
    let (gauge, masses) = (rough([4, 4, 2, 4]), [0.4, 0.15, 2.0, 0.15]);
    let goal = Goal { tolerance: 1e-12, max_iterations: 2000 };
    // Not a point: on odd sites, a source gives each mass another right-hand side.
    let spread = samples::quarks(gauge.lattice, Fermion::Staggered, 5);
    let mut point = vec![NO_COLOUR; spread.len()];
    point[0][1] = Complex::ONE;
    for backend in backends() {
        let mut solver = Solver::new(&backend, &gauge, Fermion::Staggered, Precision::Mixed).unwrap();
        for source in [&spread, &point] {
            let mut iterations = [0, 0];
            let mut solve = |masses: &[f64], count: &mut usize| {
                solver
                    .solve(masses, source, goal, &mut |_, _| {
                        *count += 1;
                        Ok(())
                    })
                    .unwrap()
            };
            for (mass, together) in masses.iter().zip(solve(&masses, &mut iterations[0])) {
                let alone = solve(&[*mass], &mut iterations[1]).remove(0);
                assert_eq!([together.outcome.stop, alone.outcome.stop], [Stop::Converged; 2]);
                assert!(relative_distance(&together.x, &alone.x) < 1e-10, "{mass} {backend:?}");
            }
            assert!(
                source == &spread || 10 * iterations[0] < 8 * iterations[1],
                "{iterations:?} {backend:?}"
            );
        }
    }
}

#[test]
fn the_free_field_has_the_pion_of_momentum_space() {
    let lattice = Lattice::new([4, 2, 6, 4]).unwrap();
    for (fermion, parameter) in [(Fermion::Wilson, 0.11), (Fermion::Staggered, 0.2)] {
        let exact = free::correlator(lattice, fermion, parameter);
        for backend in backends() {
            let found =
                pion(&backend, &Gauge::unit(lattice).unwrap(), &Quarks::new(fermion, &[parameter])).unwrap();
            assert!(found[0].correlator.iter().zip(&exact).all(|(a, b)| (a - b).abs() < 1e-8 * b + 1e-18));
        }
    }
}

#[test]
fn sixteen_texture_units_give_the_same_wilson_solve() {
    let least = crate::testing::gpu_with(|options| options.minimum_limits = true);
    let (gauge, quarks) = (rough([2, 2, 2, 2]), Quarks::new(Fermion::Wilson, &[0.1]));
    let [few, many] =
        [least, gpu()].map(|gpu| pion(&Backend::Gl(gpu, Variant::Tuned), &gauge, &quarks).unwrap());
    assert!(compare::pions(&quarks, &few, &many).worst().ok());
}

#[test]
fn over_relaxation_moves_every_link_and_keeps_the_action() {
    let start = rough([4, 4, 4, 6]);
    for backend in &backends()[1..] {
        let mut chain = Chain::new(backend, &start, Ensemble::new(6.0, 0)).unwrap();
        chain.update_all(Step::Overrelax).unwrap();
        let end = chain.gauge().unwrap();
        assert!(
            (cpu::measure(&end).plaquette() - cpu::measure(&start).plaquette()).abs() < rounding(backend)
        );
        assert!(end.links.iter().zip(&start.links).all(|(new, old)| new.distance(old) > 0.01));
    }
}

#[test]
fn strong_coupling_gives_the_first_terms_of_its_series() {
    for backend in &backends()[1..] {
        for beta in [0.0, 1.0] {
            let ensemble = Ensemble { overrelaxations: 0, ..Ensemble::new(beta, 2) };
            let mut chain = Chain::new(backend, &rough([4; 4]), ensemble).unwrap();
            let history: Vec<f64> = (0..45).map(|_| chain.sweep().unwrap()).collect();
            let mean = history[5..].iter().sum::<f64>() / 40.0;
            // A plaquette deviates by 0.24, so the mean of 40 × 1536 by 0.001.
            assert!((mean - (beta / 18.0 + beta * beta / 216.0)).abs() < 0.004, "{beta}: {mean} {backend:?}");
        }
    }
}

/// The slides' operator has up to 32 inputs and 4 outputs: one pass for a staggered field, and one for each half
/// of a Wilson spinor.
#[test]
fn the_classic_hop_takes_all_directions_at_once_where_the_driver_has_the_units() {
    let gauge = rough([2, 2, 2, 2]);
    for (minimum_limits, passes_for_a_triple) in [(false, 1), (true, 1 + 4)] {
        let gpu = crate::testing::gpu_with(|options| options.minimum_limits = minimum_limits);
        assert_eq!(gpu.limits().texture_units >= 32, !minimum_limits);
        for (fermion, triples) in [(Fermion::Staggered, 1), (Fermion::Wilson, 2)] {
            let mut path = Classic::new(&gpu, &gauge, fermion).unwrap();
            let [psi, mut result] = ["psi", "result"].map(|name| path.fields().zeros(name).unwrap());
            let before = gpu.passes();
            path.hop(Hop::onto(Parity::Even, 1.0), &psi, &[], &mut result).unwrap();
            assert_eq!(gpu.passes() - before, triples * passes_for_a_triple, "{fermion}");
        }
    }
}
