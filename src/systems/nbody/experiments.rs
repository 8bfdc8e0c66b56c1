//! The papers' experiments, for `bench --paper`. Here are those of Geldof's thesis.

mod rk2;

use std::time::Instant;

use serde_json::json;

use super::checkpoint::Checkpoint;
use super::models::plummer;
use super::settings::{Criterion, Precision, Settings};
use super::simulation::Simulation;
use super::workloads::SOFTENING;
use crate::bench::{Experiment, Findings, Path, Setup};
use crate::error::{Error, Result};
use crate::formats::plot::{Axis, Panel, Plot, Style};
use crate::formats::snapshot::Snapshot;

pub(super) const ALL: [Experiment; 3] = [
    Experiment { name: "nbody", run: time_against_size },
    Experiment { name: "precision", run: error_against_eta },
    Experiment { name: "rk2", run: rk2::benchmark },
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
    // The thesis starts at 256 bodies. Below that, the classic path can finish within a short budget.
    let counts = setup.scale.pick(3..=4, 4..=19, 4..=19).map(|power| 1_usize << power);
    let (mut rows, mut cut_short) = (Vec::new(), false);
    let mut panel = Panel::new(Axis::log("bodies"), Axis::log("seconds from t = 0.25 to 0.5"));
    let mut halves = Vec::new();
    for (paths_left, path) in [(3, Path::Tuned), (2, Path::Cpu), (1, Path::Classic)] {
        let share = setup.share_among(paths_left);
        let (mut whole, mut scaled) = (Vec::new(), Vec::new());
        for (index, count) in counts.clone().enumerate() {
            // Twice the bodies are over four times the work.
            let is_in_reach = share.has_time_for(whole.last().map_or(0.0, |&(_, seconds)| 4.0 * seconds));
            let timing = match (path, halves.get(index)) {
                (Path::Tuned, _) if is_in_reach => first_half(&share, count)?.map_or(Ok(None), |half| {
                    let timing = second_half(&share, path, &half, None)?;
                    halves.extend(timing.as_ref().map(|timing| (half, timing.blocks)));
                    Ok::<_, Error>(timing)
                })?,
                (Path::Cpu, Some((half, _))) if is_in_reach => second_half(&share, path, half, None)?,
                (Path::Classic, Some((half, blocks))) if share.has_time_for(0.0) => {
                    second_half(&share.share_among(halves.len() - index), path, half, Some(*blocks))?
                }
                _ => None,
            };
            let Some(Timing { seconds, blocks, interactions, energy_error, share_timed }) = timing else {
                cut_short = true;
                break;
            };
            if share_timed < 1.0 { &mut scaled } else { &mut whole }.push((count as f64, seconds));
            let work = [json!(blocks), json!(interactions), json!(energy_error), json!(share_timed)];
            rows.push(
                [json!(path.to_string()), json!(count), json!(seconds)].into_iter().chain(work).collect(),
            );
        }
        panel = panel.series(path.to_string(), Style::Joined, whole);
        if !scaled.is_empty() {
            panel = panel.series("classic, from its first blocks", Style::Joined, scaled);
        }
    }
    let notes = [
        &format!("After figure 4.1 of {THESIS}: softening 1/256, steps of 0.01 |a|/|j| and at most 0.125."),
        "Its method is the classic path, and its sizes run from 256 bodies to over half a million.",
        "Its text gives no times. It has the GPU slower than the CPU at small N, and 5 to 10 times faster at large N.",
        "Every path starts from the tuned path's state at t = 0.25. A classic block takes N - 1 passes whatever its \
         size, so where share_timed is below 1, that share of the blocks was timed and the time scaled up.",
    ];
    Ok(Findings {
        columns: vec!["kernel", "bodies", "seconds", "blocks", "interactions", "energy_error", "share_timed"],
        rows,
        notes: notes.map(str::to_owned).into(),
        cut_short,
        plot: Plot::new("A Plummer model in block time steps").panel(panel),
    })
}

/// The run from t = 0.25 to 0.5. Of one that did not finish, only the blocks are known.
struct Timing {
    seconds: f64,
    blocks: u64,
    interactions: Option<u64>,
    energy_error: Option<f64>,
    share_timed: f64,
}

/// The part that the thesis does not time.
fn first_half(setup: &Setup, count: usize) -> Result<Option<Checkpoint>> {
    let mut run = Simulation::new(&Path::Tuned.on(&setup.gpu), &plummer(count, 1)?, &thesis_settings())?;
    arrives(&mut run, 0.25, setup)?.then(|| run.checkpoint()).transpose()
}

/// Given the `blocks` that it takes, a run that is out of time is scaled up from those that it has taken.
fn second_half(setup: &Setup, path: Path, half: &Checkpoint, blocks: Option<u64>) -> Result<Option<Timing>> {
    let start = || Simulation::resume(&path.on(&setup.gpu), half.clone());
    // The first block of all also compiles.
    start()?.step_towards(0.5)?;
    let mut run = start()?;
    let before = (run.blocks(), run.interactions());
    let (arrived, seconds) = setup.time(|| Ok(run.step_towards(0.5)? || arrives(&mut run, 0.5, setup)?))?;
    let (taken, interactions) = (run.blocks() - before.0, Some(run.interactions() - before.1));
    if arrived {
        let energy_error = Some(run.energy_error()?);
        return Ok(Some(Timing { seconds, blocks: taken, interactions, energy_error, share_timed: 1.0 }));
    }
    Ok(blocks.map(|blocks| {
        let share_timed = taken as f64 / blocks.max(taken + 1) as f64;
        Timing { seconds: seconds / share_timed, blocks, interactions: None, energy_error: None, share_timed }
    }))
}

/// Each kind of arithmetic: its name, its path, its precision, and whether the host's state is rounded too.
type Arithmetic = (&'static str, Path, Precision, bool);

const ARITHMETICS: [Arithmetic; 5] = [
    ("all-f32", Path::Tuned, Precision::Single, true),
    ("single", Path::Tuned, Precision::Single, false),
    ("double-single", Path::Tuned, Precision::DoubleSingle, false),
    ("f64", Path::Cpu, Precision::DoubleSingle, false),
    ("classic", Path::Classic, Precision::Single, false),
];

fn eta(halvings: usize) -> f64 {
    0.1 / f64::from(1 << halvings)
}

/// Figure 4.2.
fn error_against_eta(setup: &Setup) -> Result<Findings> {
    // The first size is not the thesis's, but is one at which the classic path gives a whole curve.
    let (counts, etas): (&[usize], usize) =
        setup.scale.pick((&[8], 2), (&[16, 128], 9), (&[16, 1024, 16384], 9));
    let (mut rows, mut spans, mut cut_short) = (Vec::new(), Vec::new(), false);
    let mut plot = Plot::new("Energy error at t = 0.5");
    for (index, &count) in counts.iter().enumerate() {
        let (share, model) = (setup.share_among(counts.len() - index), plummer(count, 1)?);
        let mut panel = Panel::new(Axis::log(format!("η, for {count} bodies")), Axis::log("|ΔE/E|"));
        let mut curves = Vec::new();
        for (done, arithmetic) in ARITHMETICS.into_iter().enumerate() {
            let errors = curve(&share.share_among(ARITHMETICS.len() - done), &model, arithmetic, etas)?;
            let points =
                errors.iter().enumerate().filter_map(|(halvings, error)| Some((eta(halvings), (*error)?)));
            panel = panel.series(arithmetic.0, Style::Joined, points);
            cut_short |= errors.len() < etas;
            curves.push(errors);
        }
        let longest = curves.iter().map(Vec::len).max().unwrap_or(0);
        rows.extend((0..longest).map(|halvings| {
            let errors = curves.iter().map(|errors| json!(errors.get(halvings)));
            [json!(count), json!(eta(halvings))].into_iter().chain(errors).collect()
        }));
        if longest > 0 {
            let lengths = ARITHMETICS
                .iter()
                .zip(&curves)
                .map(|((name, ..), errors)| format!("{name} {}", errors.len()));
            spans.push(format!("  {count} bodies: {}", lengths.collect::<Vec<_>>().join(", ")));
            plot = plot.panel(panel);
        }
    }
    let notes = [
        &format!(
            "After figure 4.2 of {THESIS}: softening 1/256, and steps of η |a|/|j| with η halved from 0.1."
        ),
        "Its method is the classic path. Its text puts the GPU's error at least three orders of magnitude above that \
         of double precision.",
        "all-f32 rounds the state to floats after each step; the others keep it in f64.",
        "The values of η that were run here, of the figure's 9:",
    ];
    Ok(Findings {
        columns: ["bodies", "eta"].into_iter().chain(ARITHMETICS.map(|(name, ..)| name)).collect(),
        rows,
        notes: notes.map(str::to_owned).into_iter().chain(spans).collect(),
        cut_short,
        plot,
    })
}

/// The energy error for each η in turn, while the time lasts. A run that collides has none.
fn curve(setup: &Setup, model: &Snapshot, arithmetic: Arithmetic, etas: usize) -> Result<Vec<Option<f64>>> {
    let ((_, path, precision, single_state), mut errors, mut seconds) = (arithmetic, Vec::new(), 0.0);
    // Half the η takes at least as long.
    while errors.len() < etas && setup.has_time_for(seconds) {
        let settings = Settings { eta: eta(errors.len()), precision, single_state, ..thesis_settings() };
        let mut run = Simulation::new(&path.on(&setup.gpu), model, &settings)?;
        let started = Instant::now();
        match arrives(&mut run, 0.5, setup) {
            Ok(true) => errors.push(Some(run.energy_error()?)),
            Ok(false) => break,
            Err(Error::Numerics(_)) => errors.push(None),
            Err(other) => return Err(other),
        }
        seconds = started.elapsed().as_secs_f64();
    }
    Ok(errors)
}
