//! The diagnostics over time, as a table and as a plot.

use std::path::Path;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Diagnostics, Structure};
use crate::error::Result;
use crate::formats::plot::{Axis, Panel, Plot, Style};
use crate::formats::table;

const NAMES: &str = "time energy energy_error kinetic potential virial_ratio px py pz lx ly lz r10 r25 r50 r75 r90 \
    centre_x centre_y centre_z core_radius rd10 rd25 rd50 rd75 rd90 \
    binary_first binary_second binary_energy binary_axis escapers escaping_mass";

/// What was measured at one time. Its fields are part of a checkpoint's format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    #[serde(flatten)]
    pub(super) diagnostics: Diagnostics,
    /// Since the start, or since the last change of settings before this row.
    #[serde(default)]
    pub(super) energy_error: f64,
    /// A checkpoint of version 1 has none.
    pub(super) structure: Option<Structure>,
}

impl Row {
    /// The cells under [`NAMES`], as far as they are known. Where no pair is bound, the binary's are zero.
    fn cells(&self) -> Vec<f64> {
        let row = &self.diagnostics;
        let mut cells =
            vec![row.time, row.energy, self.energy_error, row.kinetic, row.potential, row.virial_ratio];
        cells.extend(row.momentum.into_iter().chain(row.angular_momentum).chain(row.lagrangian_radii));
        if let Some(structure) = self.structure {
            cells.extend(structure.density_centre.into_iter().chain([structure.core_radius]));
            cells.extend(structure.lagrangian_radii);
            cells.extend(structure.hardest_binary.map_or([0.0; 4], |binary| {
                let [first, second] = binary.bodies.map(|index| index as f64 + 1.0);
                [first, second, binary.binding_energy, binary.semi_major_axis]
            }));
            cells.extend([structure.escapers as f64, structure.escaping_mass]);
        }
        cells
    }
}

/// Writes a row for each time.
pub(crate) fn write_csv(path: &Path, history: &[Row]) -> Result<()> {
    table::write_rows(path, NAMES.split(' '), history.iter().map(Row::cells))
}

/// Plots against time what should be conserved, and how the cluster is built. `initial` is the state from which
/// the energy error is now measured.
pub(crate) fn write_plot(path: &Path, history: &[Row], initial: &Diagnostics) -> Result<()> {
    let over_time = |value: &dyn Fn(&Row) -> Option<f64>| {
        history.iter().filter_map(|row| Some((row.diagnostics.time, value(row)?))).collect::<Vec<_>>()
    };
    let of_structure =
        |value: &dyn Fn(&Structure) -> Option<f64>| over_time(&|row| value(row.structure.as_ref()?));
    let first =
        history.first().map(|row| &row.diagnostics).filter(|row| row.time < initial.time).unwrap_or(initial);
    let change = |vector: fn(&Diagnostics) -> [f64; 3]| {
        over_time(&|row| Some(DVec3::from(vector(&row.diagnostics)).distance(vector(first).into())))
    };
    let panel = |y| Panel::new(Axis::linear("time"), y);
    // Without a word, the drop at a change of settings would look like energy that came back.
    let energy = match first.time < initial.time {
        true => format!("energy, afresh at t = {}", initial.time as f32),
        false => "energy, relative".to_owned(),
    };
    let conserved = panel(Axis::log("change since the start"))
        .series(energy, Style::Line, over_time(&|row| Some(row.energy_error)))
        .series("momentum", Style::Line, change(|row| row.momentum))
        .series("angular momentum", Style::Line, change(|row| row.angular_momentum));
    let virial = over_time(&|row| Some(row.diagnostics.virial_ratio));
    let mut radii = panel(Axis::log("Lagrangian radius"));
    let mut core = panel(Axis::log("about the density centre"));
    for (index, share) in Diagnostics::MASS_SHARES.iter().enumerate() {
        let name = format!("{:.0}% of the mass", 100.0 * share);
        radii =
            radii.series(&name, Style::Line, over_time(&|row| Some(row.diagnostics.lagrangian_radii[index])));
        core = core.series(name, Style::Line, of_structure(&|row| Some(row.lagrangian_radii[index])));
    }
    let binding = of_structure(&|row| Some(row.hardest_binary.map_or(0.0, |binary| binary.binding_energy)));
    let escapers = of_structure(&|row| Some(row.escapers as f64));
    Plot::new("N-body diagnostics")
        .panel(conserved)
        .panel(panel(Axis::linear("virial ratio")).series("", Style::Line, virial))
        .panel(radii)
        .panel(core.series("core radius", Style::Line, of_structure(&|row| Some(row.core_radius))))
        .panel(panel(Axis::linear("hardest binary's binding energy")).series("", Style::Line, binding))
        .panel(panel(Axis::linear("escapers")).series("", Style::Line, escapers))
        .write_svg(path)
}
