//! The paper's two claims of speed: uncoupled particles are interactive up to 1 Mi, and coupled ones far slower.

use serde_json::{Value, json};

use super::{SceneFile, Simulation};
use crate::bench::{Findings, Path, Setup};
use crate::error::{Error, Result};
use crate::formats::plot::{Axis, Panel, Plot, Style};

const COUNTS: [usize; 6] = [1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 18, 1 << 20];

/// What the paper names: Euler's step, a moving point force, and boundaries that are simple primitives.
const SCENE: &str = "version = 1
    count = 1
    integrator = 'euler'
    gravity = [0, -9.81, 0]
    block = [{ min = [0, 0, 0], max = [1, 1, 1], jitter = 1, spread = 1 }]
    force = [{ position = [0, 0.5, 0.5], velocity = [1, 0, 0], strength = -0.25, softening = 0.25 }]
    container = { min = [0, 0, 0], max = [1, 1, 1], restitution = 0.5 }";

/// A name, its keys, and the steps that are timed together.
const COUPLINGS: [(&str, &str, usize); 2] =
    [("uncoupled", "", 64), ("collisions", "collisions = { sound_speed = 20, restitution = 0.5 }", 4)];

pub(super) fn speed_against_count(setup: &Setup) -> Result<Findings> {
    let counts = &COUNTS[..setup.scale.pick(1, COUNTS.len(), COUNTS.len())];
    let mut plot = Plot::new("Particles by Euler's step");
    let (mut rows, mut cut_short) = (Vec::new(), false);
    for (done, (name, keys, steps)) in COUPLINGS.into_iter().enumerate() {
        let setup = setup.share_among(COUPLINGS.len() - done);
        let file = SceneFile::parse(format!("{SCENE}\n{keys}").as_bytes())?;
        let mut series = Path::ALL.map(|_| Vec::<(f64, f64)>::new());
        for &count in counts {
            let mut row = vec![json!(name), json!(count)];
            for (path, points) in Path::ALL.into_iter().zip(&mut series) {
                let run = points.last().map_or(0.0, |(last, rate)| steps as f64 / rate * count as f64 / last);
                // Warming up and checking take about as long again.
                let rate = match setup.has_time_for(3.0 * run) {
                    true => Some(steps_a_second(&setup, path, file.clone().with_count(count)?, steps)?),
                    false => None,
                };
                points.extend(rate.map(|rate| (count as f64, rate)));
                row.push(json!(rate));
                cut_short |= rate.is_none();
            }
            if !row[2..].iter().all(Value::is_null) {
                rows.push(row);
            }
        }
        let panel = Panel::new(Axis::log(format!("particles ({name})")), Axis::log("steps a second"));
        let curve =
            |panel: Panel, (path, points): (Path, _)| panel.series(path.to_string(), Style::Joined, points);
        plot = plot.panel(Path::ALL.into_iter().zip(series).fold(panel, curve));
    }
    Ok(Findings {
        columns: vec!["coupling", "particles", "classic_steps_per_s", "tuned_steps_per_s", "cpu_steps_per_s"],
        rows,
        notes: vec![
            "Strzodka, Doggett and Kolb, Scientific Computation for Simulations on Programmable Graphics Hardware \
             (2005), section 4.2: Euler's step, a moving point force and simple boundaries. The scene is ours."
                .to_owned(),
            "The paper states no time. It says that up to 1 Mi uncoupled particles can be simulated and rendered \
             interactively, and that dynamic coupling is much slower. Our times leave out rendering."
                .to_owned(),
        ],
        cut_short,
        plot,
    })
}

fn steps_a_second(setup: &Setup, path: Path, file: SceneFile, steps: usize) -> Result<f64> {
    let mut simulation = Simulation::new(&path.on(&setup.gpu), file.scene()?)?;
    // Drivers finish compiling at the first draw.
    simulation.advance(1)?;
    let ((), seconds) = setup.time(|| simulation.advance(steps))?;
    match simulation.compare_next_steps()? {
        worst if worst.ok() => Ok(steps as f64 / seconds),
        worst => Err(Error::Numerics(format!("the {path} path differs from the CPU path: {worst}"))),
    }
}
