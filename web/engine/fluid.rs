//! Marks the course's last exercise, which is a whole program.

#[path = "../../examples/gallery/reference.rs"]
mod reference;

use std::cell::RefCell;
use std::collections::BTreeMap;

use quadpass::program::{Plan, Program, Runner};
use quadpass::{Error, Gpu, Result, Shape};

use crate::marker::Marker;
use reference::Fluid;

const SIDE: usize = 128;
const STUB: [(&str, &str); 2] = [
    ("program.toml", include_str!("../../docs/exercises/9-stable-fluids/program.toml")),
    ("start.frag", include_str!("../../docs/exercises/9-stable-fluids/start.frag")),
];

thread_local! {
    /// The CPU's velocity and dye after so many steps, which no edit changes.
    static EXPECTED: RefCell<BTreeMap<u32, [Vec<f64>; 2]>> = RefCell::default();
}

/// The trace gets the first step.
pub fn mark(marker: &mut Marker, answer: &Program, steps: u32, tolerance: f64) -> Result<()> {
    let gpu = marker.gpu.clone();
    let mut runner = Runner::new(Plan::new(&gpu, answer)?)?;
    runner.step()?;
    gpu.unobserved(|| {
        (1..steps).try_for_each(|_| runner.step())?;
        if !EXPECTED.with_borrow(|known| known.contains_key(&steps)) {
            let state = on_the_cpu(&gpu, steps)?;
            EXPECTED.with_borrow_mut(|known| known.insert(steps, state));
        }
        let expected = EXPECTED.with_borrow(|known| known[&steps].clone());
        for ((name, channels), expected) in [("velocity", 2), ("dye", 3)].into_iter().zip(expected) {
            let actual = runner.download(name)?;
            if actual.shape() != [SIDE, SIDE, channels] {
                return Err(Error::Input(format!(
                    "the marking needs '{name}' as it was given: {SIDE}x{SIDE}, with {channels} channels"
                )));
            }
            let (subject, actual) =
                (format!("the {name} after {steps} steps"), Vec::from_iter(actual.values()));
            marker.compare_numbers(&subject, Shape::plane(SIDE, SIDE), [&actual, &expected], tolerance)?;
        }
        Ok(())
    })
}

/// It starts as the stub does, whatever the student has made of that.
fn on_the_cpu(gpu: &Gpu, steps: u32) -> Result<[Vec<f64>; 2]> {
    let stub = Program::from_files("program.toml", STUB.map(|(name, text)| (name.into(), text.into())))?;
    let mut start = Runner::new(Plan::new(gpu, &stub)?)?;
    start.set_up()?;
    let values = |name| start.download(name).map(|data| Vec::from_iter(data.values()));
    let mut fluid = Fluid {
        side: SIDE,
        velocity: values("velocity")?,
        dye: values("dye")?,
        pressure: vec![0.0; SIDE * SIDE],
    };
    (0..steps).for_each(|_| fluid.step());
    Ok([fluid.velocity, fluid.dye])
}
