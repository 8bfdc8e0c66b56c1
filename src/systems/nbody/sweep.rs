//! Temporary: times variants of the tuned path, one for each line of `QP_NBODY`.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use super::engine::Engine;
use super::forces::all_indices;
use super::units::Units;
use super::{Precision, Settings, Simulation, compare, plummer};
use crate::bench::{Findings, Path, Setup};
use crate::error::Result;
use crate::formats::plot::Plot;

thread_local! {
    static KNOBS: RefCell<Vec<(String, usize)>> = const { RefCell::new(Vec::new()) };
    static LAST: Cell<Option<Instant>> = const { Cell::new(None) };
    static LAPS: RefCell<[f64; 11]> = const { RefCell::new([0.0; 11]) };
    static SIZES: RefCell<[[f64; 11]; 8]> = const { RefCell::new([[0.0; 11]; 8]) };
}

pub(super) fn knob(name: &str, default: usize) -> usize {
    KNOBS.with_borrow(|knobs| knobs.iter().rfind(|knob| knob.0 == name).map_or(default, |knob| knob.1))
}

pub(super) fn lap(slot: usize) {
    if let Some(last) = LAST.get() {
        let now = Instant::now();
        LAPS.with_borrow_mut(|laps| laps[slot] += (now - last).as_secs_f64() * 1e6);
        LAST.set(Some(now));
    }
}

pub(super) fn end(block: usize) {
    if LAST.get().is_some() {
        lap(8);
        let mut laps = LAPS.take();
        (laps[9], laps[10]) = (1.0, block as f64);
        let size = ((block.max(2) - 1).ilog2() as usize / 2).min(7);
        SIZES.with_borrow_mut(|sizes| sizes[size].iter_mut().zip(laps).for_each(|(sum, lap)| *sum += lap));
    }
}

pub(super) fn run(setup: &Setup) -> Result<Findings> {
    let (backend, mut notes) = (Path::Tuned.on(&setup.gpu), Vec::new());
    let settings = Settings { softening: 1.0 / 256.0, ..Settings::default() };
    let (mut half, mut large) = (None, Vec::new());
    for line in std::env::var("QP_NBODY").unwrap_or_default().lines().filter(|_| setup.has_time_for(0.0)) {
        let pairs = line.split(' ').filter_map(|word| word.split_once('='));
        KNOBS.set(pairs.map(|(name, value)| (name.to_owned(), value.parse().unwrap_or(0))).collect());
        if line.starts_with("blocks") {
            let checkpoint = match half.take() {
                Some(known) => known,
                None => {
                    let mut run =
                        Simulation::new(&backend, &plummer(setup.scale.pick(64, 64, 16384), 1)?, &settings)?;
                    while !run.step_towards(0.125)? {}
                    run.checkpoint()?
                }
            };
            let mut run = Simulation::resume(&backend, half.insert(checkpoint).clone())?;
            run.step_towards(0.25)?;
            let (before, until) = (run.interactions(), 0.125 + 0.125 / knob("share", 1) as f64);
            let ((), seconds) = setup.time(|| {
                LAST.set((knob("laps", 0) == 1).then(Instant::now));
                while !run.step_towards(until)? {}
                Ok(())
            })?;
            LAST.set(None);
            notes.push(format!("{line}: {:.2}", (run.interactions() - before) as f64 / seconds / 1e9));
            for size in SIZES.take().iter().filter(|size| size[9] > 0.0) {
                let each: Vec<String> = size[..9].iter().map(|sum| format!("{:.1}", sum / size[9])).collect();
                notes.push(format!("  {} of {:.0}: {}", size[9], size[10] / size[9], each.join(" ")));
            }
        } else {
            if large.is_empty() {
                let model = plummer(setup.scale.pick(64, 64, 65536), 1)?;
                large = model.bodies.iter().map(|body| Units::ONE.star(body, 1.0)).collect();
            }
            let mut rates = String::new();
            for precision in [Precision::Single, Precision::DoubleSingle] {
                let engine = Engine::new(backend.clone(), precision, settings.softening);
                let (mut solver, block) = (engine.solver(large.len())?, all_indices(&large));
                let found = solver.forces_on_all(&large)?;
                let right = compare::forces(
                    &engine,
                    &large,
                    0.0,
                    &block[block.len() - 3..],
                    &found[block.len() - 3..],
                );
                setup.waker.wake()?;
                let mut least = f64::MAX;
                for _ in 0..knob("runs", 5) {
                    LAST.set((knob("laps", 0) == 1).then(Instant::now));
                    LAPS.take();
                    least = least.min(setup.gpu.time(|| solver.forces(&large, 0.0, &block))?.1.as_secs_f64());
                }
                rates += &format!(" {:.1}", (large.len() * large.len()) as f64 / least / 1e9);
                rates += if right.worst.ok() { "" } else { " WRONG" };
                if LAST.take().is_some() {
                    rates += &format!(" {:.0?}", &LAPS.take()[..5]);
                }
            }
            notes.push(format!("{line}:{rates}"));
        }
    }
    Ok(Findings { columns: Vec::new(), rows: Vec::new(), notes, cut_short: false, plot: Plot::new("") })
}
