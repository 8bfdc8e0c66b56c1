//! The papers' experiments, for `bench --paper`.

use std::time::Instant;

use serde_json::{Value, json};

use super::models::plummer;
use super::settings::{Criterion, Integrator, Precision, Settings};
use super::simulation::Simulation;
use super::workloads::SOFTENING;
use crate::bench::{Experiment, Findings, Path, Setup};
use crate::error::{Error, Result};
use crate::formats::plot::{Axis, Panel, Plot, Style};

pub(super) const ALL: [Experiment; 3] = [
    Experiment { name: "nbody", run: time_against_size },
    Experiment { name: "precision", run: error_against_eta },
    Experiment { name: "rk2", run: rk2_benchmark },
];

const THESIS: &str = "Geldof, Generic Computing on a Graphics Processing Unit (2007)";

/// The thesis's steps: η |a| / |j| in blocks. An experiment reports its energy errors, and never stops for one.
fn thesis_settings() -> Settings {
    Settings {
        softening: SOFTENING,
        criterion: Criterion::Jerk,
        max_energy_error: f64::MAX,
        ..Settings::default()
    }
}

/// Steps to `until`, unless the time runs out or plainly will.
fn arrives(simulation: &mut Simulation, until: f64, setup: &Setup) -> Result<bool> {
    let (started, from) = (Instant::now(), simulation.time());
    loop {
        let done = (simulation.time() - from) / (until - from);
        // The pace so far may include compiling, so it is trusted only to a factor of two.
        let least =
            if done > 0.05 { 0.5 * started.elapsed().as_secs_f64() * (1.0 - done) / done } else { 0.0 };
        if !setup.has_time_for(least) {
            return Ok(false);
        }
        if simulation.step_towards(until)? {
            return Ok(true);
        }
    }
}

/// Figure 4.1.
fn time_against_size(setup: &Setup) -> Result<Findings> {
    let powers = setup.scale.pick(3..=4, 8..=19, 8..=19);
    let (mut rows, mut cut_short) = (Vec::new(), false);
    let mut panel = Panel::new(Axis::log("bodies"), Axis::log("seconds from t = 0.25 to 0.5"));
    for (paths_left, path) in [(3, Path::Classic), (2, Path::Cpu), (1, Path::Tuned)] {
        let share = setup.share_among(paths_left);
        let mut points = Vec::new();
        for count in powers.clone().map(|power| 1_usize << power) {
            // Twice the bodies are over four times the work, and the untimed half comes first.
            let expected = points.last().map_or(0.0, |&(_, seconds)| 2.0 * 4.0 * seconds);
            let timed =
                if share.has_time_for(expected) { time_second_half(&share, path, count)? } else { None };
            let Some((seconds, row)) = timed else {
                cut_short = true;
                break;
            };
            points.push((count as f64, seconds));
            rows.push(row);
        }
        panel = panel.series(path.to_string(), Style::Joined, points);
    }
    Ok(Findings {
        columns: vec!["kernel", "bodies", "seconds", "blocks", "interactions", "energy_error"],
        rows,
        notes: vec![
            format!("After figure 4.1 of {THESIS}: softening 1/256, steps of 0.01 |a|/|j| and at most 0.125."),
            "Its text gives no times. It has the GPU slower than the CPU at small N, and 5 to 10 times faster at large N."
                .to_owned(),
        ],
        cut_short,
        plot: Plot::new("A Plummer model in block time steps").panel(panel),
    })
}

fn time_second_half(setup: &Setup, path: Path, count: usize) -> Result<Option<(f64, Vec<Value>)>> {
    let mut run = Simulation::new(&path.on(&setup.gpu), &plummer(count, 1)?, &thesis_settings())?;
    if !arrives(&mut run, 0.25, setup)? {
        return Ok(None);
    }
    let before = (run.blocks(), run.interactions());
    let (true, seconds) = setup.time(|| arrives(&mut run, 0.5, setup))? else { return Ok(None) };
    let (blocks, interactions) = (run.blocks() - before.0, run.interactions() - before.1);
    let row = [json!(path.to_string()), json!(count), json!(seconds), json!(blocks), json!(interactions)];
    Ok(Some((seconds, row.into_iter().chain([json!(run.energy_error()?)]).collect())))
}

/// Each kind of arithmetic: its name, its path, its precision, and whether the host's state is rounded too.
const ARITHMETICS: [(&str, Path, Precision, bool); 4] = [
    ("all-f32", Path::Tuned, Precision::Single, true),
    ("single", Path::Tuned, Precision::Single, false),
    ("double-single", Path::Tuned, Precision::DoubleSingle, false),
    ("f64", Path::Cpu, Precision::DoubleSingle, false),
];

/// Figure 4.2.
fn error_against_eta(setup: &Setup) -> Result<Findings> {
    let (counts, halvings): (&[usize], i32) = setup.scale.pick((&[8], 1), (&[128], 8), (&[1024, 16384], 8));
    let (mut rows, mut cut_short) = (Vec::new(), false);
    let mut plot = Plot::new("Energy error at t = 0.5");
    for &count in counts {
        let model = plummer(count, 1)?;
        let mut series = ARITHMETICS.map(|_| Vec::new());
        for eta in (0..=halvings).map(|halving| 0.1 / 2_f64.powi(halving)) {
            let mut errors = Vec::new();
            for ((_, path, precision, single_state), points) in ARITHMETICS.into_iter().zip(&mut series) {
                let settings = Settings { eta, precision, single_state, ..thesis_settings() };
                let mut run = Simulation::new(&path.on(&setup.gpu), &model, &settings)?;
                match arrives(&mut run, 0.5, setup) {
                    Ok(true) => {
                        let error = run.energy_error()?;
                        points.push((eta, error));
                        errors.push(json!(error));
                        continue;
                    }
                    Ok(false) => cut_short = true,
                    Err(Error::Numerics(_)) => {}
                    Err(other) => return Err(other),
                }
                errors.push(Value::Null);
            }
            if errors.iter().any(Value::is_number) {
                rows.push([json!(count), json!(eta)].into_iter().chain(errors).collect());
            }
            if cut_short {
                break;
            }
        }
        let empty = Panel::new(Axis::log(format!("η, for {count} bodies")), Axis::log("|ΔE/E|"));
        let named = ARITHMETICS.iter().zip(series);
        plot = plot.panel(
            named.fold(empty, |panel, ((name, ..), points)| panel.series(*name, Style::Joined, points)),
        );
        if cut_short {
            break;
        }
    }
    Ok(Findings {
        columns: ["bodies", "eta"].into_iter().chain(ARITHMETICS.map(|(name, ..)| name)).collect(),
        rows,
        notes: vec![
            format!("After figure 4.2 of {THESIS}, for 1024 and 16384 bodies in steps of η |a|/|j|."),
            "Its text puts the GPU's error at least three orders of magnitude above that of double precision.".to_owned(),
            "all-f32 rounds the state to floats after each step; single and double-single keep it in f64.".to_owned(),
        ],
        cut_short,
        plot,
    })
}

/// The benchmark's sizes, and the steps for each.
const RK2_RUNS: [(usize, u32); 6] =
    [(1024, 1000), (2048, 1000), (4096, 1000), (8192, 1000), (16384, 500), (32768, 250)];
/// The paper's table 1: each card's cores, score and efficiency.
const RK2_CARDS: [(&str, u32, u32, f64); 5] = [
    ("GTX260+", 216, 7373, 25.6),
    ("9600M GT", 32, 1867, 58.3),
    ("9400GT", 16, 1245, 70.7),
    ("9400M", 16, 970, 67.4),
    ("8800GTS", 96, 4637, 48.3),
];
/// The clock, in MHz, at which the efficiency is the score for each core.
const RK2_REFERENCE_CLOCK: f64 = 500.0;

fn rk2_benchmark(setup: &Setup) -> Result<Findings> {
    const DT: f64 = 1.0 / 4096.0;
    let shrink = setup.scale.pick(128, 1, 1);
    let settings = Settings {
        integrator: Integrator::Rk2,
        dt: Some(DT),
        precision: Precision::Single,
        ..thesis_settings()
    };
    let (mut rows, mut points) = (Vec::new(), Vec::new());
    // Seconds for each interaction so far; a first few steps measure it.
    let mut pace = None;
    for (count, steps) in RK2_RUNS.map(|(count, steps)| (count / shrink as usize, steps / shrink)) {
        let start = || Simulation::new(&Path::Tuned.on(&setup.gpu), &plummer(count, 1)?, &settings);
        let time = |run: &mut Simulation, steps: u32| {
            let whole_run = || {
                while !run.step_towards(f64::from(steps) * DT)? {}
                run.snapshot()
            };
            setup.time(whole_run).map(|(_, seconds)| seconds)
        };
        let pairs = (count * count) as f64;
        // The first of these warms up.
        let first_pace =
            || time(&mut start()?, 4).and(time(&mut start()?, 4)).map(|seconds| seconds / (4.0 * pairs));
        let known_pace = pace.map_or_else(first_pace, Ok)?;
        if !setup.has_time_for(known_pace * pairs * f64::from(steps)) {
            break;
        }
        let mut run = start()?;
        let seconds = time(&mut run, steps)?;
        pace = Some(seconds / (pairs * f64::from(steps)));
        rows.push(vec![
            json!(count),
            json!(steps),
            json!(seconds),
            json!(pairs / seconds),
            json!(run.energy_error()?),
        ]);
        points.push((count as f64, seconds));
    }
    let cut_short = points.len() < RK2_RUNS.len();
    let score = points.iter().fold(0.0, |sum, (count, seconds)| sum + count * count / seconds);
    let efficiency =
        setup.cores_and_clock.map(|(cores, clock)| score / f64::from(cores) * RK2_REFERENCE_CLOCK / clock);
    let mut notes = vec![
        "After Playne, Johnson and Hawick, Benchmarking GPU Devices with N-Body Simulations (2009), in single precision."
            .to_owned(),
        format!("Score, the sum of N²/t over {} of its 6 sizes: {score:.4e}, with t in seconds for the whole run.", points.len()),
        efficiency.map_or("Give `Setup::cores_and_clock` for the efficiency.".to_owned(), |value| {
            format!("Efficiency, the score times 500 over cores and MHz: {value:.4e}.")
        }),
        "The paper does not state its unit of time, so its scores cannot be compared with this one:".to_owned(),
    ];
    let card = |(name, cores, score, efficiency)| {
        format!("  {name:<9}{cores:>4} cores, score {score:>4}, efficiency {efficiency}")
    };
    notes.extend(RK2_CARDS.map(card));
    let panel =
        Panel::new(Axis::log("bodies"), Axis::log("seconds for the run")).series("", Style::Joined, points);
    Ok(Findings {
        columns: vec!["bodies", "steps", "seconds", "score", "energy_error"],
        rows,
        notes,
        cut_short,
        plot: Plot::new("The RK2 benchmark").panel(panel),
    })
}
