//! The thesis's figure 3.1: the time of 1000 steps from the R-pentomino, against the size of the grid.

use serde_json::{Value, json};

use super::workloads::{THESIS_STEPS, thesis_run};
use crate::bench::{Findings, Path, Setup};
use crate::error::{Error, Result};
use crate::formats::plot::{Axis, Panel, Plot, Style};

/// Powers of two and, as in the thesis, a size between each two.
const SIDES: [u32; 7] = [128, 192, 256, 384, 512, 768, 1024];
/// The one time that the text states: "a little more than half a second".
const GEFORCE_8800_GTX: (f64, f64) = (1024.0, 0.5);

pub(super) fn figure_3_1(setup: &Setup) -> Result<Findings> {
    let sides = &SIDES[..setup.scale.pick(1, SIDES.len(), SIDES.len())];
    let mut series = Path::ALL.map(|_| Vec::<(f64, f64)>::new());
    let (mut rows, mut cut_short) = (Vec::new(), false);
    for &side in sides {
        let (mut times, mut populations) = (Vec::new(), Vec::new());
        for (path, points) in Path::ALL.into_iter().zip(&mut series) {
            let expected =
                points.last().map_or(0.0, |(last, seconds)| seconds * (f64::from(side) / last).powi(2));
            if !setup.has_time_for(expected) {
                cut_short = true;
                times.push(Value::Null);
                continue;
            }
            let backend = path.on(&setup.gpu);
            if points.is_empty() {
                // Drivers finish compiling at the first draw.
                thesis_run(&backend, 8)?;
            }
            let (population, seconds) = setup.time(|| thesis_run(&backend, side))?;
            points.push((side.into(), seconds));
            times.push(seconds.into());
            populations.push(population);
        }
        let Some(&population) = populations.first() else { break };
        if populations.iter().any(|&other| other != population) {
            return Err(Error::Numerics(format!(
                "the paths end with {populations:?} cells on {side}x{side}"
            )));
        }
        rows.push([vec![json!(side), json!(population)], times].concat());
    }

    let mut panel = Panel::new(Axis::log("side of the grid"), Axis::log("seconds"));
    for (path, points) in Path::ALL.into_iter().zip(series) {
        panel = panel.series(path.to_string(), Style::Joined, points);
    }
    let panel = panel.series("GeForce 8800 GTX (2007)", Style::Points, [GEFORCE_8800_GTX]);
    Ok(Findings {
        columns: vec!["side", "population", "classic_seconds", "tuned_seconds", "cpu_seconds"],
        rows,
        notes: vec![
            format!(
                "Geldof, Generic Computing on a Graphics Processing Unit (2007), figure 3.1: {THESIS_STEPS} steps \
                 from the R-pentomino, with a dead border. Our times take in the upload and the readback."
            ),
            "The thesis states a little over 0.5 s at 1024x1024 on a GeForce 8800 GTX, about 50 times as fast as a \
             3.4 GHz Xeon. It puts a Quadro FX 4000 at over 5 times that CPU, and a Quadro FX 1400 and a GeForce \
             6800 at about 3.4 times."
                .to_owned(),
        ],
        cut_short,
        plot: Plot::new(format!("Life: {THESIS_STEPS} steps from the R-pentomino")).panel(panel),
    })
}
