//! Workloads for `bench`: soups that are already on the device, and the thesis's whole run.

use glam::I64Vec2;

use super::checks::{against_cpu, soup};
use super::packing::FRINGE;
use super::rect::Rect;
use super::simulation::largest_side;
use super::tuned::{Tuning, gates};
use super::{Life, Overrides, Pattern, Topology};
use crate::bench::{Path, Scale, Trial, Work, Workload};
use crate::error::Result;
use crate::stream::{Backend, Variant};
use crate::verify::Comparison;

/// The length of the thesis's runs.
pub(super) const THESIS_STEPS: u64 = 1000;
/// What Golly finds at their end, on planes of 128² and of 1024².
const THESIS_POPULATION: f64 = 156.0;
/// Enough to take in whole passes and a remainder, and few enough for the CPU path at full size.
const CHECKED_STEPS: u64 = 7;

pub(super) fn workloads() -> Vec<Workload> {
    let of_soup = |name, rule, topology| {
        Workload::new(name, "Gcell/s", move |backend, scale| soup_trial(backend, scale, rule, topology))
    };
    vec![
        of_soup("life/plane", "Life", Topology::Plane),
        of_soup("life/torus", "Life", Topology::Torus).only(&[Path::Tuned]),
        of_soup("life/day-and-night", "B3678/S34678", Topology::Torus).only(&[Path::Tuned]),
        Workload::new("life/thesis", "Gcell/s", thesis_trial),
    ]
}

fn soup_trial(backend: &Backend, scale: Scale, rule: &str, topology: Topology) -> Result<Trial> {
    // The other paths keep a float or a byte for each cell, and would spend seconds on filling the large grid.
    let (side, steps) = match backend {
        Backend::Gl(_, Variant::Tuned) => (scale.side(2, 128, 2048, 16384), scale.pick(12, 96, 240)),
        _ => (scale.side(2, 128, 1024, 4096), scale.pick(1, 1, 4)),
    };
    let side = (side as u32).min(largest_side(backend));
    let soup = |side| soup(rule, topology, [side; 2], 0.5);
    let pattern = soup(side)?;
    let (life, work) = (Life::new(backend, &pattern)?, work(backend, side, steps));
    let most_checked = largest_side(&Backend::Cpu);
    let pattern = if side > most_checked { soup(most_checked)? } else { pattern };
    let backend = backend.clone();
    // The CPU path could not follow all the timed generations, so the same kernels start again.
    let check = move |_: &mut Life| match backend {
        Backend::Cpu => Ok(check_thesis_population(thesis_run(&backend, 128)?)),
        Backend::Gl(..) => against_cpu(&backend, &pattern, CHECKED_STEPS),
    };
    Ok(Trial::new(format!("{side}x{side}"), life, move |life| life.advance(steps).map(|()| work), check))
}

fn thesis_trial(backend: &Backend, scale: Scale) -> Result<Trial> {
    let side = scale.pick(128, 128, 1024);
    let (backend, work) = (backend.clone(), work(backend, side, THESIS_STEPS));
    let run = move |population: &mut u64| {
        *population = thesis_run(&backend, side)?;
        Ok(work)
    };
    let size = format!("{side}x{side}, {THESIS_STEPS} steps");
    Ok(Trial::new(size, 0, run, |population| Ok(check_thesis_population(*population))))
}

/// The population that the R-pentomino leaves on a plane. It takes in the upload and the readback.
pub(super) fn thesis_run(backend: &Backend, side: u32) -> Result<u64> {
    let pattern = Pattern::r_pentomino(&Overrides { size: Some([side; 2]), ..Overrides::default() })?;
    let mut life = Life::new(backend, &pattern)?;
    life.advance(THESIS_STEPS)?;
    Ok(life.pattern()?.population())
}

fn check_thesis_population(population: u64) -> Comparison {
    Comparison::scalar("the R-pentomino's population", population as f64, THESIS_POPULATION, 0.0)
}

/// The work of a run. For rules other than Conway's, the count of logic operations is a lower bound.
fn work(backend: &Backend, side: u32, steps: u64) -> Work {
    let cells = f64::from(side).powi(2) * steps as f64;
    let work = Work { amount: cells / 1e9, ..Work::default() };
    match backend {
        Backend::Cpu => work,
        Backend::Gl(_, Variant::Classic) => Work::fetching(work.amount, 9.0 * cells, 4.0),
        Backend::Gl(gpu, Variant::Tuned) => {
            let tile = Tuning::of(gpu).tile(gpu, Rect::new(I64Vec2::ZERO, I64Vec2::splat(side.into())));
            let fragments = cells / (tile.element_product() as f64 * FRINGE as f64);
            // Each fetches three texels of every row of its tile and its fringe.
            let rows = tile.y as usize + 2 * FRINGE as usize;
            let [read, logic] = [3 * 16 * rows, gates(tile)].map(|each| each as f64 * fragments);
            Work { read, logic, ..work }
        }
    }
}
