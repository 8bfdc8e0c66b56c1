//! The paper's experiment: time and speed-up against N for the three densities (figures 3.2, 3.4 and 3.6).

use serde_json::json;

use super::workloads::CHECKED_PAIRS;
use super::{Density, Method, Model, cpu};
use crate::bench::{Experiment, Findings, Path, Setup};
use crate::error::{Error, Result};
use crate::formats::plot::{Axis, Panel, Plot, Style};

pub(super) const ALL: [Experiment; 1] = [Experiment { name: "potential", run }];

/// Each density, with the speed-up that the paper states for it at N = 121.
const MODELS: [(Model, f64); 3] = [
    (Model::Uniform { radius: 10.0 }, 52.6),
    (Model::Quadratic { radius: 10.0 }, 52.6),
    (Model::Gaussian, 111.7),
];
const STATED_SIZE: usize = 121;
/// What it states for the Gaussian with the density made on the host.
const STATED_WITH_HOST_DENSITY: f64 = 88.0;

/// The CPU comes first: the others are measured against it.
const SERIES: [(&str, Path, Method); 5] = [
    ("cpu", Path::Cpu, Method::Direct),
    ("classic", Path::Classic, Method::Direct),
    ("direct", Path::Tuned, Method::Direct),
    ("fft", Path::Tuned, Method::Fft),
    ("classic, host density", Path::Classic, Method::Direct),
];
/// That last series is the paper's "GPU", against which `classic` is its "GPU+". It compares them on the Gaussian.
const HOST_DENSITY: usize = 4;
/// The order of measuring: the time that a fast series leaves over goes to the slower ones.
const FASTEST_FIRST: [usize; 5] = [3, 2, 0, HOST_DENSITY, 1];

const NOTES: [&str; 3] = [
    "Miočić, Gravitational potential modelling using a graphic processing unit with CUDA (2011), on a GeForce \
     GTX 285 against one core of a Xeon E5520. For the Gaussian it states 88.0 with the density made on the \
     CPU (its GPU, our host_density), and 111.7 with it made on the GPU (its GPU+, our classic).",
    "Times are seconds for the whole run, and a speed-up is the CPU's time over another. Our CPU path sums \
     directly in f64 on every core, so these speed-ups do not compare with the paper's.",
    "The Gaussian is below the range of f32 beyond r = 9.3, so it has about as many sources as the spheres.",
];

/// The seconds that each of [`SERIES`] took, if there was time for it.
struct Row {
    model: Model,
    size: usize,
    seconds: [Option<f64>; SERIES.len()],
}

fn is_run(model: Model, way: usize) -> bool {
    way != HOST_DENSITY || model == Model::Gaussian
}

impl Row {
    fn speed_up(&self, way: usize) -> Option<f64> {
        Some(self.seconds[0]? / self.seconds[way]?)
    }
}

fn run(setup: &Setup) -> Result<Findings> {
    let sizes: &[usize] =
        setup.scale.pick(&[5, 7], &[21, 31, 41, 61, 81, 121], &[21, 41, 61, 81, 121, 161, 201]);
    let empty_rows = |&size| MODELS.map(|(model, _)| Row { model, size, seconds: [None; SERIES.len()] });
    let mut rows: Vec<Row> = sizes.iter().flat_map(empty_rows).collect();
    for (done, way) in FASTEST_FIRST.into_iter().enumerate() {
        let (share, mut last) = (setup.share_among(SERIES.len() - done), None);
        for row in rows.iter_mut().filter(|row| is_run(row.model, way)) {
            // The sources stay the same as the grid grows, so every time grows with the cells.
            let cells = (row.size as f64).powi(3);
            if !share.has_time_for(last.map_or(0.0, |seconds_a_cell| seconds_a_cell * cells)) {
                break;
            }
            let seconds = measure(setup, &Density::model(row.model, row.size, 1.0)?, way)?;
            (row.seconds[way], last) = (Some(seconds), Some(seconds / cells));
        }
    }
    let cut_short = rows
        .iter()
        .any(|row| (0..SERIES.len()).any(|way| is_run(row.model, way) && row.seconds[way].is_none()));
    rows.retain(|row| row.seconds != [None; SERIES.len()]);
    Ok(Findings {
        columns: vec![
            "density",
            "n",
            "cpu",
            "classic",
            "direct",
            "fft",
            "classic_speed_up",
            "direct_speed_up",
            "fft_speed_up",
            "paper_speed_up",
            "host_density",
            "host_density_speed_up",
            "paper_host_density_speed_up",
        ],
        rows: table(&rows),
        notes: NOTES.map(String::from).into(),
        cut_short,
        plot: plot(&rows),
    })
}

fn measure(setup: &Setup, density: &Density, way: usize) -> Result<f64> {
    let (name, path, method) = SERIES[way];
    let potential = |density: &Density| density.potential(&path.on(&setup.gpu), method);
    let run = || match way {
        HOST_DENSITY => setup.time(|| potential(&Density::grid(cpu::density(density).into_owned(), 1.0)?)),
        _ => setup.time(|| potential(density)),
    };
    let (mut potential, mut seconds) = run()?;
    // A short run may be mostly the driver's doing: llvmpipe compiles again for textures of a new kind.
    if path != Path::Cpu && seconds < 1.0 && !setup.scale.is_smoke() {
        (potential, seconds) = run()?;
    }
    match density.compare_within(CHECKED_PAIRS, &potential) {
        (comparison, _) if comparison.ok() => Ok(seconds),
        (comparison, _) => Err(Error::Numerics(format!("the {name} potential is wrong: {comparison}"))),
    }
}

fn table(rows: &[Row]) -> Vec<Vec<serde_json::Value>> {
    let mut table = Vec::new();
    for (model, stated) in MODELS {
        for row in rows.iter().filter(|row| row.model == model) {
            let paper = |way, stated| (row.size == STATED_SIZE && is_run(model, way)).then_some(stated);
            let speed_ups = (1..HOST_DENSITY).map(|way| row.speed_up(way)).chain([paper(1, stated)]);
            let host_density = [
                row.seconds[HOST_DENSITY],
                row.speed_up(HOST_DENSITY),
                paper(HOST_DENSITY, STATED_WITH_HOST_DENSITY),
            ];
            let figures = row.seconds.into_iter().take(HOST_DENSITY).chain(speed_ups).chain(host_density);
            table.push(
                [json!(model.name()), json!(row.size)].into_iter().chain(figures.map(|x| json!(x))).collect(),
            );
        }
    }
    table
}

fn plot(rows: &[Row]) -> Plot {
    let mut plot = Plot::new("Potential of an N³ grid: time and speed-up");
    for (model, stated) in MODELS {
        let panel = |quantity| Panel::new(Axis::log("N"), Axis::log(format!("{}: {quantity}", model.name())));
        let (mut times, mut speed_ups) = (panel("seconds"), panel("speed-up"));
        for (way, (name, ..)) in SERIES.into_iter().enumerate().filter(|&(way, _)| is_run(model, way)) {
            let rows = || rows.iter().filter(|row| row.model == model);
            times = times.series(
                name,
                Style::Joined,
                rows().filter_map(|row| Some((row.size as f64, row.seconds[way]?))),
            );
            let points = rows().filter_map(|row| Some((row.size as f64, row.speed_up(way)?)));
            speed_ups = speed_ups.series(name, Style::Joined, points);
        }
        let stated =
            [stated].into_iter().chain(is_run(model, HOST_DENSITY).then_some(STATED_WITH_HOST_DENSITY));
        let stated = stated.map(|speed_up| (STATED_SIZE as f64, speed_up));
        plot = plot.panel(times).panel(speed_ups.series("paper", Style::Points, stated));
    }
    plot
}
