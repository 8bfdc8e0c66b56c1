//! `bench --paper qcd`: the speed of both operators against the volume.

use std::rc::Rc;

use serde_json::json;

use super::dirac::Fermion;
use super::lattice::Lattice;
use super::samples;
use super::workloads::{Task, trial};
use crate::bench::{Findings, Path, Setup, Trial};
use crate::error::{Error, Result};
use crate::formats::plot::{Axis, Panel, Plot, Style};

/// The lattices of the paper's figure.
const LATTICES: [[usize; 4]; 5] =
    [[8, 8, 8, 8], [8, 8, 8, 16], [16, 16, 16, 8], [16, 16, 16, 24], [16, 16, 16, 64]];

const NOTES: [&str; 3] = [
    "Egri, Fodor, Hoelbling, Katz, Nógrádi and Szabó, \"Lattice QCD as a video game\" (2007), in the slides of \
     their talk.",
    "They state about 30 GFLOP/s on a GeForce 8800 GTX, and 25 for multishift CG on large lattices: some ten \
     times a 3 GHz Pentium 4. Their rate rises with the volume, and is similar for both operators.",
    "Our rates count 1320 (Wilson) or 570 (staggered) operations a site, and none for the linear algebra of CG. \
     The slides do not say how they count.",
];

struct Point {
    lattice: Lattice,
    fermion: Fermion,
    path: Path,
    hop: f64,
    iteration: f64,
}

pub(super) fn speed_against_volume(setup: &Setup) -> Result<Findings> {
    let lattices: &[[usize; 4]] = if setup.scale.is_smoke() { &[[4; 4]] } else { &LATTICES };
    let (mut points, mut seconds_a_site, mut cut_short) = (Vec::new(), 0.0, false);
    for &dims in lattices {
        let lattice = Lattice::new(dims)?;
        if !points.is_empty() && !setup.has_time_for(seconds_a_site * lattice.volume() as f64) {
            cut_short = true;
            break;
        }
        let (found, seconds) = setup.time(|| points_at(setup, lattice))?;
        points.extend(found);
        seconds_a_site = seconds / lattice.volume() as f64;
    }
    let row = |point: &Point| {
        let names = [point.lattice.to_string(), point.fermion.to_string(), point.path.to_string()];
        names.map(Into::into).into_iter().chain([json!(point.hop), json!(point.iteration)]).collect()
    };
    Ok(Findings {
        columns: vec!["lattice", "fermion", "kernel", "operator_gflops", "cg_gflops"],
        rows: points.iter().map(row).collect(),
        notes: NOTES.map(str::to_owned).to_vec(),
        cut_short,
        plot: plot(&points),
    })
}

fn points_at(setup: &Setup, lattice: Lattice) -> Result<Vec<Point>> {
    let (gauge, mut points) = (Rc::new(samples::gauge(lattice, 1)?), Vec::new());
    for fermion in Fermion::BOTH {
        for path in Path::ALL {
            let backend = path.on(&setup.gpu);
            let rate = |task| rate(setup, trial(&backend, setup.scale, gauge.clone(), fermion, task)?);
            points.push(Point {
                lattice,
                fermion,
                path,
                hop: rate(Task::Hop)?,
                iteration: rate(Task::Iteration)?,
            });
        }
    }
    Ok(points)
}

/// The rate of a run after one to warm up.
fn rate(setup: &Setup, mut trial: Trial) -> Result<f64> {
    trial.run()?;
    let (work, seconds) = setup.time(|| trial.run())?;
    match trial.check()? {
        check if check.ok() => Ok(work.amount / seconds),
        check => Err(Error::Numerics(format!("on a {} lattice, {check}", trial.size))),
    }
}

fn plot(points: &[Point]) -> Plot {
    let panel = |fermion: Fermion| {
        let empty = Panel::new(Axis::log("sites"), Axis::log(format!("{fermion} operator, GFLOP/s")));
        Path::ALL.into_iter().fold(empty, |panel, path| {
            let series = points.iter().filter(|point| (point.fermion, point.path) == (fermion, path));
            panel.series(
                path.to_string(),
                Style::Joined,
                series.map(|point| (point.lattice.volume() as f64, point.hop)),
            )
        })
    };
    Fermion::BOTH
        .map(panel)
        .into_iter()
        .fold(Plot::new("The Dirac operators against the volume"), Plot::panel)
}
