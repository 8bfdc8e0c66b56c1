//! The benchmark of Playne, Johnson and Hawick.

use serde_json::json;

use super::super::models::plummer;
use super::super::settings::{Integrator, Precision, Settings};
use super::super::simulation::Simulation;
use super::thesis_settings;
use crate::bench::{Findings, Path, Setup};
use crate::error::Result;
use crate::formats::plot::{Axis, Panel, Plot, Style};

/// The benchmark's sizes, and the steps for each.
const RUNS: [(usize, u32); 6] =
    [(1024, 1000), (2048, 1000), (4096, 1000), (8192, 1000), (16384, 500), (32768, 250)];
/// The paper's table 1: each card's cores, score and efficiency.
const CARDS: [(&str, u32, u32, f64); 5] = [
    ("GTX260+", 216, 7373, 25.6),
    ("9600M GT", 32, 1867, 58.3),
    ("9400GT", 16, 1245, 70.7),
    ("9400M", 16, 970, 67.4),
    ("8800GTS", 96, 4637, 48.3),
];
/// The clock, in MHz, at which the efficiency is the score for each core.
const REFERENCE_CLOCK: f64 = 500.0;

/// The paper states no step, softening or model. The work does not depend on them.
const DT: f64 = 1.0 / 4096.0;

struct Measurement {
    bodies: usize,
    steps: u32,
    seconds: f64,
    energy_error: f64,
}

impl Measurement {
    fn score(&self) -> f64 {
        (self.bodies * self.bodies) as f64 / self.seconds
    }
}

pub(super) fn benchmark(setup: &Setup) -> Result<Findings> {
    let (mut rows, mut cut_short) = (Vec::new(), false);
    let mut panel = Panel::new(Axis::log("bodies"), Axis::log("seconds for the run"));
    let mut notes = vec![
        "After Playne, Johnson and Hawick, Benchmarking GPU Devices with N-Body Simulations (2009), in single precision."
            .to_owned(),
        "Its method is the classic path. The score is the sum of N²/t, with t in seconds for the whole run.".to_owned(),
    ];
    for (paths_left, path) in [(2, Path::Tuned), (1, Path::Classic)] {
        let series = series(&setup.share_among(paths_left), path)?;
        cut_short |= series.len() < RUNS.len();
        rows.extend(series.iter().map(|run| {
            let sizes = [json!(path.to_string()), json!(run.bodies), json!(run.steps)];
            sizes.into_iter().chain([run.seconds, run.score(), run.energy_error].map(|x| json!(x))).collect()
        }));
        let score = series.iter().fold(0.0, |sum, run| sum + run.score());
        let efficiency = setup.cores_and_clock.map_or(String::new(), |(cores, clock)| {
            format!(", efficiency {:.4e}", score / f64::from(cores) * REFERENCE_CLOCK / clock)
        });
        notes.push(format!("  {path}, over {} of the 6 sizes: score {score:.4e}{efficiency}", series.len()));
        let points = series.iter().map(|run| (run.bodies as f64, run.seconds));
        panel = panel.series(path.to_string(), Style::Joined, points);
    }
    notes.push(match setup.cores_and_clock {
        Some(_) => "The efficiency is the score times 500 over cores and MHz.".to_owned(),
        None => "Give `Setup::cores_and_clock` for the efficiency.".to_owned(),
    });
    notes.push(
        "The paper does not state its unit of time, so its scores cannot be compared with these:".to_owned(),
    );
    notes.extend(CARDS.map(|(name, cores, score, efficiency)| {
        format!("  {name:<9}{cores:>4} cores, score {score:>4}, efficiency {efficiency}")
    }));
    Ok(Findings {
        columns: vec!["kernel", "bodies", "steps", "seconds", "score", "energy_error"],
        rows,
        notes,
        cut_short,
        plot: Plot::new("The RK2 benchmark").panel(panel),
    })
}

/// The sizes in turn, while the time lasts.
fn series(setup: &Setup, path: Path) -> Result<Vec<Measurement>> {
    let shrink = setup.scale.pick(128, 1, 1);
    let runs = RUNS.map(|(bodies, steps)| (bodies / shrink as usize, steps / shrink));
    // A few steps warm up, and a few more give the pace.
    measure(setup, path, runs[0].0, 4)?;
    let (trial, mut series) = (measure(setup, path, runs[0].0, 4)?, Vec::new());
    for (bodies, steps) in runs {
        let last: &Measurement = series.last().unwrap_or(&trial);
        if !setup
            .has_time_for((bodies * bodies) as f64 / last.score() * f64::from(steps) / f64::from(last.steps))
        {
            break;
        }
        series.push(measure(setup, path, bodies, steps)?);
    }
    Ok(series)
}

fn measure(setup: &Setup, path: Path, bodies: usize, steps: u32) -> Result<Measurement> {
    let settings = Settings {
        integrator: Integrator::Rk2,
        dt: Some(DT),
        precision: Precision::Single,
        ..thesis_settings()
    };
    let mut run = Simulation::new(&path.on(&setup.gpu), &plummer(bodies, 1)?, &settings)?;
    let (_, seconds) = setup.time(|| {
        while !run.step_towards(f64::from(steps) * DT)? {}
        run.snapshot()
    })?;
    Ok(Measurement { bodies, steps, seconds, energy_error: run.energy_error()? })
}
