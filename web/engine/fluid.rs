//! Marks the course's last exercise, which is a whole program.

#[path = "../../examples/gallery/reference.rs"]
mod reference;

use std::cell::OnceCell;
use std::rc::Rc;

use quadpass::program::{Plan, Program, Runner};
use quadpass::verify::Comparison;
use quadpass::{Error, Gpu, Result, Shape};

use crate::marker::Marker;
use reference::Fluid;

const SIDE: usize = 128;
const ARRAYS: [(&str, usize); 2] = [("velocity", 2), ("dye", 3)];
/// What a filter with weights of 8 bits may cost in a step, where neighbours differ by less than a half.
const FILTER_ERROR: f64 = 0.5 / 256.0;

struct Expected {
    /// The CPU's, in the order of [`ARRAYS`].
    arrays: [Vec<f64>; 2],
    /// How far from them the solution ends on this GPU, whose filter is not the student's fault.
    allowance: f64,
}

thread_local! {
    /// No edit changes it.
    static EXPECTED: OnceCell<Rc<Expected>> = const { OnceCell::new() };
}

/// The trace gets the first step.
pub fn mark(
    marker: &mut Marker,
    [answer, solution]: &[Program; 2],
    steps: u32,
    tolerance: f64,
) -> Result<()> {
    let gpu = marker.gpu.clone();
    let mut runner = Runner::new(Plan::new(&gpu, answer)?)?;
    runner.step()?;
    gpu.unobserved(|| {
        (1..steps).try_for_each(|_| runner.step())?;
        let expected = match EXPECTED.with(|known| known.get().cloned()) {
            Some(known) => known,
            None => Rc::new(Expected::new(&gpu, solution, steps)?),
        };
        EXPECTED.with(|known| drop(known.set(expected.clone())));
        for ((name, channels), numbers) in ARRAYS.into_iter().zip(&expected.arrays) {
            if runner.plan().array(name)?.layout.axes() != [SIDE, SIDE, channels] {
                return Err(Error::Input(format!(
                    "the marking needs '{name}' as it was given: {SIDE}x{SIDE}, with {channels} channels"
                )));
            }
            let (subject, actual) = (format!("the {name} after {steps} steps"), values(&runner, name)?);
            let bound = tolerance + expected.allowance;
            marker.compare_numbers(&subject, Shape::plane(SIDE, SIDE), [&actual, numbers], bound)?;
        }
        Ok(())
    })
}

fn values(runner: &Runner, array: &str) -> Result<Vec<f64>> {
    Ok(runner.download(array)?.values().collect())
}

impl Expected {
    fn new(gpu: &Gpu, solution: &Program, steps: u32) -> Result<Self> {
        let mut runner = Runner::new(Plan::new(gpu, solution)?)?;
        runner.set_up()?;
        let (velocity, dye) = (values(&runner, "velocity")?, values(&runner, "dye")?);
        let mut fluid = Fluid { side: SIDE, velocity, dye, pressure: vec![0.0; SIDE * SIDE] };
        for _ in 0..steps {
            fluid.step();
            runner.step()?;
        }
        let drawn = [values(&runner, "velocity")?, values(&runner, "dye")?].concat();
        let arrays = [fluid.velocity, fluid.dye];
        let worst = Comparison::within(drawn, arrays.concat(), |_| f64::from(steps) * FILTER_ERROR);
        if !worst.ok() {
            return Err(Error::Numerics(format!("This GPU gets even the solution wrong: {worst}")));
        }
        Ok(Self { arrays, allowance: worst.error() })
    }
}
