//! `quadpass view`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use glam::{DVec2, DVec3};

use super::common::Common;
use super::destination::{Destination, Writes};
use super::report::{Report, noted};
use super::values;
use super::watch::{Slider, Watch};
use crate::error::{Result, refuse};
use crate::formats::snapshot::{Body, Columns, Snapshot};
use crate::render::Viewpoint;
use crate::render::picture::{Measure, Scene};
use crate::systems::nbody;

/// Look at a snapshot of bodies, and slide each along its velocity to x + v t
#[derive(Args)]
#[command(after_help = "\
A window opens unless --image or --movie is given.

Examples:
  quadpass view
  quadpass view cluster.txt --colour density
  quadpass view cluster.txt --time 0.5 --azimuth 30 --image cluster.png")]
pub(super) struct Arguments {
    /// Any file that `nbody` reads, or - for standard input [default: two clusters]
    snapshot: Option<PathBuf>,
    /// What the columns of a table are, as for `nbody`
    #[arg(long, value_name = "LIST", requires = "snapshot")]
    columns: Option<Columns>,
    /// The time t, counted from the snapshot; a movie runs from 0 to here
    #[arg(long, value_name = "T", default_value_t = 0.0, value_parser = values::finite)]
    time: f64,
    /// What the colours show, from blue to red
    #[arg(long, value_enum, alias = "color", default_value_t = Colour::Dispersion)]
    colour: Colour,
    /// Degrees that the eye is turned about the y axis, from z towards x
    #[arg(long, value_name = "DEGREES", default_value_t = 0.0, value_parser = values::finite)]
    azimuth: f64,
    /// Degrees that the eye is raised towards y
    #[arg(long, value_name = "DEGREES", default_value_t = 0.0, value_parser = values::finite)]
    elevation: f64,
    /// The magnification, from 0.02 to 50000; at 1, all but the outliers are in the frame
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = values::within(0.02..=5e4))]
    zoom: f64,
    /// The same as --image
    #[arg(long, value_name = "FILE.png", conflicts_with = "image", value_parser = Writes::ending(&["png"]))]
    out: Option<Destination>,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
enum Colour {
    /// The spread of the neighbours' velocities, which is a cluster's temperature
    Dispersion,
    /// The number of bodies in a unit volume, on a logarithmic scale
    Density,
    /// The body's own speed
    Speed,
}

const BUILT_IN_BODIES: usize = 8192;
/// Distances and speeds are drawn in f32, whose largest value is 3e38. Speeds are also squared.
const FARTHEST: f64 = 1e36;
const FASTEST: f64 = 1e16;
/// The single steps from one end of the slider to the other.
const SLIDER_STEPS: f64 = 200.0;

impl Arguments {
    pub(super) fn execute(mut self) -> Result<Report> {
        if self.common.check {
            refuse!("`view` computes nothing that could be checked; leave out --check");
        }
        let read = |path: &PathBuf| {
            Snapshot::reading(path, self.columns.as_ref()).map(|reading| noted(path, reading))
        };
        let (snapshot, layout) = self.snapshot.as_ref().map(read).transpose()?.unzip();
        let bodies = snapshot.map_or_else(|| nbody::two_clusters(BUILT_IN_BODIES, 1), Ok)?.bodies;
        let scene = self.scene(&bodies)?;
        let slider = self.slider(&bodies);
        let mut viewpoint = Viewpoint::default();
        viewpoint.turn =
            DVec2::new(self.azimuth, self.elevation).map(|degrees| (degrees % 360.0).to_radians());
        viewpoint.zoom = self.zoom.log2();

        self.watch.image = self.watch.image.take().or(self.out.take());
        self.watch.view |= !self.watch.wanted();
        let mut run = self.common.start()?;
        let watcher = self.watch.start(&self.common, &run)?;
        run.timed(|_| watcher.explore(&scene.into(), slider, viewpoint))?;
        let mut report = run.finish()?;
        report.put("bodies", bodies.len()).number("time", self.time).layout(layout);
        Ok(report)
    }

    /// The bodies in f32, about a middle that f64 has taken out, so that a far-off cluster keeps its detail.
    fn scene(&self, bodies: &[Body]) -> Result<Scene<'static>> {
        let middle = middle(bodies);
        let (mut positions, mut velocities) = (Vec::new(), Vec::new());
        for (index, body) in bodies.iter().enumerate() {
            let (x, v) = (DVec3::from(body.position) - middle, DVec3::from(body.velocity));
            let reach = x.length() + (1.0 + v.length()) * self.time.abs();
            if reach > FARTHEST || v.length() > FASTEST {
                refuse!(
                    "body {} cannot be drawn: at --time {:e}, distances must be within {FARTHEST:e} and \
                     speeds within {FASTEST:e}; use larger units or a shorter time",
                    index + 1,
                    self.time
                );
            }
            positions.push(x.as_vec3().extend(0.0).to_array());
            velocities.push(v.as_vec3().extend(0.0).to_array());
        }
        let measure = match self.colour {
            Colour::Dispersion => Measure::Dispersion,
            Colour::Density => Measure::Density,
            Colour::Speed => Measure::Speed,
        };
        Ok(Scene { measure, ..Scene::new(positions, velocities) })
    }

    /// Each way, it reaches the time in which a typical body moves as far as it is from the middle.
    fn slider(&self, bodies: &[Body]) -> Slider {
        let middle = middle(bodies);
        let distance = median(bodies.iter().map(|body| middle.distance(body.position.into())));
        let speed = median(bodies.iter().map(|body| DVec3::from(body.velocity).length()));
        let crossing = Some(distance / speed).filter(|time| (1.0 / FARTHEST..FARTHEST).contains(time));
        let reach = crossing.unwrap_or(1.0).max(self.time.abs());
        Slider {
            name: "t =",
            ends: [-reach, reach],
            start: self.time,
            movie_ends: [0.0, if self.time == 0.0 { reach } else { self.time }],
            step: 2.0 * reach / SLIDER_STEPS,
        }
    }
}

fn middle(bodies: &[Body]) -> DVec3 {
    [0, 1, 2].map(|axis| median(bodies.iter().map(|body| body.position[axis]))).into()
}

/// There must be at least one value.
fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let half = values.len() / 2;
    *values.select_nth_unstable_by(half, f64::total_cmp).1
}
