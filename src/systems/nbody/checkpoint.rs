//! The checkpoint: all that a run needs to go on with the same bits.
//!
//! | Bytes | Contents, little-endian |
//! |---|---|
//! | 16 | `QUADPASS NBODY\r\n` |
//! | 4 | the version, 2 |
//! | 4 | the length of the header |
//! | | the header: [`Run`] as JSON |
//! | | a row of `f64` for each body: its mass as it was read, then its state in internal units |
//! | 4 | the CRC-32 of all that comes before |
//!
//! Hermite's state is mass, time, step, position, velocity, acceleration and jerk. A fixed step's is mass, the
//! two parts of the position and the two of the velocity. Version 1 has no origin or drift in its units, and
//! neither an energy error nor a structure in its rows of diagnostics.

use std::path::Path;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::diagnostics::Diagnostics;
use super::fixed::Phase;
use super::forces::Star;
use super::hermite::SHORTEST_STEP;
use super::history::Row;
use super::method::{State, Work};
use super::settings::{Integrator, Settings};
use super::units::Units;
use crate::error::{Error, Result, refuse};
use crate::formats::text::{LINE, excerpt};
use crate::formats::{self, Input, atomic, snapshot};

const MAGIC: &[u8; 16] = b"QUADPASS NBODY\r\n";
const VERSION: u32 = 2;
/// Room for the most bodies and a long table of diagnostics.
const MAX_BYTES: u64 = 1 << 30;
const HERMITE_ROW: usize = 16;
const FIXED_ROW: usize = 14;

/// What a run is and how far it has come, apart from its bodies. Its fields are part of the file format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Run {
    pub(super) settings: Settings,
    pub(super) units: Units,
    /// The path that took the last steps.
    pub(super) path: String,
    /// The time of the input.
    pub(super) start: f64,
    /// The time reached.
    pub(super) time: f64,
    /// The same in internal units, counted from the start.
    pub(super) elapsed: f64,
    /// The time that the run was bound for.
    pub(super) goal: f64,
    pub(super) work: Work,
    /// What the energy error is measured from.
    pub(super) initial: Diagnostics,
    pub(super) history: Vec<Row>,
    /// The time between the snapshots that the run last wrote, if it wrote any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) snapshot_interval: Option<f64>,
}

/// A run saved by [`Simulation::checkpoint`](super::Simulation::checkpoint).
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    pub(super) run: Run,
    pub(super) masses: Vec<f64>,
    pub(super) state: State,
}

impl Checkpoint {
    /// Reads a file.
    pub fn read(path: &Path) -> Result<Self> {
        formats::load(path, MAX_BYTES, Self::from_input)
    }

    /// Reads the contents of a file, and refuses them if they are damaged.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::from_input(Input::of(bytes))
    }

    fn from_input(input: Input) -> Result<Self> {
        let (_, header, _) = preamble(input.start())?;
        let rows = input.length().unwrap_or(0).saturating_sub(header.into()) / (8 * HERMITE_ROW as u64);
        if rows > snapshot::MAX_BODIES as u64 {
            refuse!("the checkpoint is past the limit of {} bodies", snapshot::MAX_BODIES);
        }
        let bytes = &*input.bytes()?;
        let (version, length, rest) = preamble(bytes)?;
        let cut_short = || cut_short(bytes);
        let (rest, checksum) = rest.split_last_chunk().ok_or_else(cut_short)?;
        if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
            return Err(damaged(format!(
                "its checksum is wrong, so it is altered, or cut short at offset {}",
                bytes.len()
            )));
        }
        let (header, rows) = rest.split_at_checked(length as usize).ok_or_else(cut_short)?;
        let mut run: Run =
            serde_json::from_slice(header).map_err(|cause| damaged(excerpt(&cause.to_string(), LINE)))?;
        for row in run.history.iter_mut().filter(|_| version == 1) {
            row.energy_error = row.diagnostics.energy_error(&run.initial);
        }
        crate::host::require_memory(2 * rows.len() as u64, "the checkpoint")?;
        let checkpoint = Self::decode(run, rows)?;
        checkpoint.validate()?;
        Ok(checkpoint)
    }

    /// Replaces the file wholly or not at all, so that a kill at any moment leaves the last good checkpoint.
    pub fn write(&self, path: &Path) -> Result<()> {
        atomic::write(path, |out| out.write_all(&self.encode()?))
    }

    pub(crate) fn snapshot_interval(&self) -> Option<f64> {
        self.run.snapshot_interval
    }

    /// Records the time between snapshots. A run that writes none keeps that of the run before it.
    pub(crate) fn with_snapshot_interval(mut self, interval: Option<f64>) -> Self {
        self.run.snapshot_interval = interval.or(self.run.snapshot_interval);
        self
    }

    /// The settings that the run had, and will go on with.
    pub fn settings(&self) -> &Settings {
        &self.run.settings
    }

    /// The time that the run had reached.
    pub fn time(&self) -> f64 {
        self.run.time
    }

    /// This setting may change freely, since it does not touch the trajectory.
    pub(crate) fn set_max_energy_error(&mut self, limit: f64) {
        self.run.settings.max_energy_error = limit;
    }

    pub(crate) fn bodies(&self) -> usize {
        self.masses.len()
    }

    pub(crate) fn start(&self) -> f64 {
        self.run.start
    }

    pub(crate) fn goal(&self) -> f64 {
        self.run.goal
    }

    /// `tuned`, `classic` or `cpu`.
    pub(crate) fn path(&self) -> &str {
        &self.run.path
    }

    fn encode(&self) -> serde_json::Result<Vec<u8>> {
        let header = serde_json::to_vec(&self.run)?;
        let mut bytes =
            [MAGIC, &VERSION.to_le_bytes()[..], &(header.len() as u32).to_le_bytes(), &header].concat();
        let mut push = |scalars: &[f64], vectors: [DVec3; 4]| {
            let row = scalars.iter().copied().chain(vectors.into_iter().flat_map(<[f64; 3]>::from));
            bytes.extend(row.flat_map(f64::to_le_bytes));
        };
        for (index, &mass) in self.masses.iter().enumerate() {
            match &self.state {
                State::Hermite(stars) => {
                    let Star { mass: scaled, time, step, position, velocity, acceleration, jerk } =
                        stars[index];
                    push(&[mass, scaled, time, step], [position, velocity, acceleration, jerk]);
                }
                State::Fixed(phases) => {
                    let Phase { mass: scaled, position: [x, x_low], velocity: [v, v_low] } = phases[index];
                    push(&[mass, scaled], [x, x_low, v, v_low]);
                }
            }
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    fn decode(run: Run, bytes: &[u8]) -> Result<Self> {
        let is_hermite = run.settings.integrator == Integrator::Hermite;
        let width = if is_hermite { HERMITE_ROW } else { FIXED_ROW };
        if !bytes.len().is_multiple_of(width * size_of::<f64>()) {
            return Err(damaged("its last body is incomplete"));
        }
        snapshot::check_count(bytes.len() / (width * size_of::<f64>()))?;
        let values: Vec<f64> = bytes.as_chunks().0.iter().map(|&word| f64::from_le_bytes(word)).collect();
        let rows = || values.chunks_exact(width);
        if let Some(body) =
            rows().position(|row| row[0].min(row[1]) < 0.0 || !row.iter().all(|x| x.is_finite()))
        {
            return Err(damaged(format!("body {} is unphysical", body + 1)));
        }
        let vectors = |row: &[f64]| -> [DVec3; 4] {
            std::array::from_fn(|n| DVec3::from_slice(&row[width - 12 + 3 * n..]))
        };
        let star = |row: &[f64]| {
            let [position, velocity, acceleration, jerk] = vectors(row);
            Star { mass: row[1], time: row[2], step: row[3], position, velocity, acceleration, jerk }
        };
        let phase = |row: &[f64]| {
            let [x, x_low, v, v_low] = vectors(row);
            Phase { mass: row[1], position: [x, x_low], velocity: [v, v_low] }
        };
        let state = if is_hermite {
            State::Hermite(rows().map(star).collect())
        } else {
            State::Fixed(rows().map(phase).collect())
        };
        Ok(Self { run, masses: rows().map(|row| row[0]).collect(), state })
    }

    /// A checksum proves only that the file is as it was written. This keeps one written by hand from hanging.
    fn validate(&self) -> Result<()> {
        let Run { settings, units, elapsed, work, .. } = &self.run;
        settings.validate()?;
        units.validate()?;
        let is_current = |star: &Star| {
            let due = star.time + star.step;
            star.time.is_sign_positive()
                && star.time <= *elapsed
                && *elapsed <= due
                && star.time < due
                && star.step >= SHORTEST_STEP
        };
        let in_step = match &self.state {
            State::Hermite(stars) => stars.iter().all(is_current),
            State::Fixed(_) => *elapsed >= 0.0,
        };
        if in_step && work.blocks < 1 << 62 { Ok(()) } else { Err(damaged("its clocks disagree")) }
    }
}

/// The version, the length of the header, and the bytes from its start on.
fn preamble(bytes: &[u8]) -> Result<(u32, u32, &[u8])> {
    let Some(rest) = bytes.strip_prefix(MAGIC) else {
        refuse!("this is not a checkpoint; `Checkpoint::read` takes a file that `Checkpoint::write` wrote");
    };
    let (version, rest) = rest.split_first_chunk().ok_or_else(|| cut_short(bytes))?;
    let version = u32::from_le_bytes(*version);
    if !(1..=VERSION).contains(&version) {
        refuse!(
            "the checkpoint has version {version}, and this quadpass reads 1 to {VERSION}; use a newer one"
        );
    }
    let (length, rest) = rest.split_first_chunk().ok_or_else(|| cut_short(bytes))?;
    Ok((version, u32::from_le_bytes(*length), rest))
}

fn cut_short(bytes: &[u8]) -> Error {
    damaged(format!("it is cut short at offset {}", bytes.len()))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!(
        "the checkpoint is damaged: {cause}; resume from an earlier copy, or from a snapshot"
    ))
}

#[cfg(any(test, fuzzing))]
mod fuzz;
#[cfg(test)]
mod tests;
