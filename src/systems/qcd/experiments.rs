//! `bench --paper qcd`: the speed of both operators against the volume.

use std::rc::Rc;

use serde_json::json;

use super::dirac::Fermion;
use super::lattice::Lattice;
use super::samples;
use super::workloads::{MASSES, Task, trial};
use crate::bench::{Findings, Path, Setup, Trial};
use crate::error::{Error, Result};
use crate::formats::plot::{Axis, Panel, Plot, Style};

/// The lattices of the paper's figure.
const LATTICES: [[usize; 4]; 5] =
    [[8, 8, 8, 8], [8, 8, 8, 16], [16, 16, 16, 8], [16, 16, 16, 24], [16, 16, 16, 64]];

/// The sites of the largest, and the GFLOP/s that the slides state for "large lattices".
const STATED_MULTISHIFT: (f64, f64) = (262_144.0, 25.0);

const NOTES: [&str; 3] = [
    "Egri, Fodor, Hoelbling, Katz, Nógrádi and Szabó, \"Lattice QCD as a video game\" (2007), in the slides of \
     their talk.",
    "They state about 30 GFLOP/s on a GeForce 8800 GTX, some ten times a 3 GHz Pentium 4, and 25 for \
     staggered multishift CG on large lattices, with no number of shifts. Their rate rises with the volume, and is similar for both operators.",
    "Our rates count 1320 (Wilson) or 570 (staggered) operations a site, and none for the linear algebra of CG. \
     The slides do not say how they count.",
];

struct Point {
    lattice: Lattice,
    fermion: Fermion,
    path: Path,
    hop: f64,
    iteration: f64,
    multishift: Option<f64>,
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
        names
            .map(Into::into)
            .into_iter()
            .chain([json!(point.hop), json!(point.iteration), json!(point.multishift)])
            .collect()
    };
    Ok(Findings {
        columns: vec!["lattice", "fermion", "kernel", "operator_gflops", "cg_gflops", "multishift_gflops"],
        rows: points.iter().map(row).collect(),
        notes: NOTES
            .map(str::to_owned)
            .into_iter()
            .chain([format!("Our multishift solves for the masses {MASSES:?}.")])
            .collect(),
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
                multishift: (fermion == Fermion::Staggered).then(|| rate(Task::Multishift)).transpose()?,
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
    let panel = |fermion: Fermion, what: &str, rate: fn(&Point) -> Option<f64>| {
        let empty = Panel::new(Axis::log("sites"), Axis::log(format!("{fermion} {what}, GFLOP/s")));
        Path::ALL.into_iter().fold(empty, |panel, path| {
            let series = points.iter().filter(|point| (point.fermion, point.path) == (fermion, path));
            let series = series.filter_map(|point| Some((point.lattice.volume() as f64, rate(point)?)));
            panel.series(path.to_string(), Style::Joined, series)
        })
    };
    let operators = Fermion::BOTH.map(|fermion| panel(fermion, "operator", |point| Some(point.hop)));
    let multishift = panel(Fermion::Staggered, "multishift CG", |point| point.multishift);
    let multishift = multishift.series("GeForce 8800 GTX (2007)", Style::Points, [STATED_MULTISHIFT]);
    operators
        .into_iter()
        .chain([multishift])
        .fold(Plot::new("The Dirac operators against the volume"), Plot::panel)
}
