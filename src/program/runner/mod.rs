//! Carrying a plan out, a pass at a time.

mod draw;
mod kept;
mod loops;
mod results;
mod store;

use std::collections::HashMap;

pub use self::kept::{KeptArray, KeptShader};
pub use self::loops::CutLoop;
use self::store::{AnyReducer, Store};
use super::plan::Plan;
use super::plan::steps::{Loop, Op};
use crate::error::{Error, Result};

/// A program's state on the GPU, and its place among its passes.
#[derive(Debug)]
pub struct Runner {
    plan: Plan,
    /// One for each of the plan's arrays.
    stores: Vec<Store>,
    /// One for each of its operations.
    memos: Vec<Memo>,
    /// What counters and reductions have set.
    values: HashMap<String, Vec<f64>>,
    steps: u64,
    /// The next operation, and the turns that each loop around it has finished.
    next: usize,
    turns: Vec<u64>,
    stops_on_nan: bool,
    first_nan: Option<FirstNan>,
    /// The iterations that the driver grants, once it has been asked.
    granted: Option<u32>,
    cut_loops: Vec<CutLoop>,
}

/// What an operation keeps from one use to the next.
#[derive(Debug, Default)]
struct Memo {
    uses: u64,
    is_due: bool,
    /// In so many of its first uses a cut loop is looked for, though no trial is due.
    watched_uses: u64,
    most_in_a_draw: Option<usize>,
    reducer: Option<AnyReducer>,
}

/// What [`Runner::pass`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Passed {
    /// The shader's name, or `reduce`.
    pub name: String,
    /// The arrays that it read.
    pub read: Vec<String>,
    /// The arrays that it wrote, or the uniform that it reduced into.
    pub written: Vec<String>,
}

/// Where a pass first wrote a NaN.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FirstNan {
    /// From 0, which is also the set-up's.
    pub step: u64,
    /// The name of the pass's shader.
    pub shader: String,
    /// The array that it wrote.
    pub array: String,
    /// The row, the column and the channel.
    pub element: [usize; 3],
}

impl Runner {
    /// Uploads the plan's arrays.
    pub fn new(plan: Plan) -> Result<Self> {
        Ok(Self {
            stores: plan
                .arrays
                .iter()
                .map(|array| Store::new(&plan.gpu, array, array.first.as_deref()))
                .collect::<Result<_>>()?,
            memos: plan.ops.iter().map(|_| Memo::default()).collect(),
            values: plan.first_values.clone(),
            plan,
            steps: 0,
            next: 0,
            turns: Vec::new(),
            stops_on_nan: false,
            first_nan: None,
            granted: None,
            cut_loops: Vec::new(),
        })
    }

    /// What it runs.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The steps that it has finished.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The name of each uniform that a reduction has set, and its numbers.
    pub fn reductions(&self) -> impl Iterator<Item = (&str, &[f64])> {
        let names = self
            .plan
            .ops
            .iter()
            .filter_map(|op| if let Op::Reduce { into, .. } = op { Some(into) } else { None });
        names.filter_map(|name| Some((name.as_str(), &self.values.get(name)?[..])))
    }

    /// Has a pass that writes a NaN fail with [`Error::Numerics`]. Each pass is then read back.
    pub fn stop_on_nan(&mut self, stops: bool) {
        self.stops_on_nan = stops;
    }

    /// What stopped it so.
    pub fn first_nan(&self) -> Option<&FirstNan> {
        self.first_nan.as_ref()
    }

    /// The shaders whose loops were found to be cut short. A pass is tried at its uses 1, 8, 64 and so on.
    pub fn cut_loops(&self) -> &[CutLoop] {
        &self.cut_loops
    }

    /// Has each pass with a loop tried at its next use too, as suits the last step of a run.
    pub fn try_loops_again(&mut self) {
        self.memos.iter_mut().for_each(|memo| memo.is_due = true);
    }

    /// Goes on under another `plan`, from the start of the present step. An array that has the same name and layout
    /// keeps its values. The set-up runs again only if it writes none of those.
    pub fn reload(&mut self, plan: Plan) -> Result<()> {
        let (mut new, mut kept) = (Self::new(plan)?, Vec::new());
        for (index, (array, store)) in new.plan.arrays.iter().zip(&mut new.stores).enumerate() {
            if let Some(old) =
                self.plan.find(&array.name).ok().filter(|&old| self.plan.arrays[old].layout == array.layout)
            {
                self.stores[old].set_sampling(array)?;
                std::mem::swap(store, &mut self.stores[old]);
                kept.push(index);
            }
        }
        for (name, numbers) in self.values.drain() {
            if new.plan.channels_reduced_into(&name) == Some(numbers.len()) {
                new.values.insert(name, numbers);
            }
        }
        if self.next >= self.plan.step_start && kept.into_iter().any(|index| new.plan.sets_up(index)) {
            new.next = new.plan.step_start;
        }
        *self = Self { steps: self.steps, stops_on_nan: self.stops_on_nan, granted: self.granted, ..new };
        Ok(())
    }

    /// Runs what is left of the set-up passes. [`step`](Self::step) and [`pass`](Self::pass) do so too.
    pub fn set_up(&mut self) -> Result<()> {
        while self.next < self.plan.step_start {
            self.operate()?;
        }
        Ok(())
    }

    /// Runs what is left of the present step.
    pub fn step(&mut self) -> Result<()> {
        while self.next < self.plan.ops.len() {
            self.operate()?;
        }
        (self.steps, self.next) = (self.steps + 1, self.plan.step_start);
        Ok(())
    }

    /// Runs the next draw or reduction. There is none in a step of a program that is all set-up.
    pub fn pass(&mut self) -> Result<Option<Passed>> {
        let mut passed = None;
        while let Some(op) = self.plan.ops.get(self.next) {
            let name = |&index: &usize| self.plan.arrays[index].name.clone();
            passed = match op {
                Op::Draw(_) | Op::Reduce { .. } if passed.is_some() => return Ok(passed),
                Op::Draw(draw) => Some(Passed {
                    name: draw.shader.name().to_owned(),
                    read: draw.reads.iter().map(|(_, index)| name(index)).collect(),
                    written: draw.writes.iter().map(name).collect(),
                }),
                Op::Reduce { of, into, .. } => Some(Passed {
                    name: "reduce".to_owned(),
                    read: vec![name(of)],
                    written: vec![into.clone()],
                }),
                Op::Begin(_) | Op::End(_) => passed,
            };
            self.operate()?;
        }
        self.step().map(|()| passed)
    }

    fn operate(&mut self) -> Result<()> {
        let at = self.next;
        match &self.plan.ops[at] {
            Op::Draw(_) => self.draw(at)?,
            Op::Reduce { operation, of, into } => {
                let (array, reducer) = (&self.plan.arrays[*of], &mut self.memos[at].reducer);
                self.values.insert(
                    into.clone(),
                    self.stores[*of].reduce(array, (self.plan.variant, *operation), reducer)?,
                );
            }
            Op::Begin(Loop { counter, .. }) => {
                self.turns.push(0);
                self.values.extend(counter.iter().map(|(name, first)| (name.clone(), vec![*first])));
            }
            &Op::End(begin) => match self.turns_again(begin)? {
                true => self.next = begin,
                false => _ = self.turns.pop(),
            },
        }
        self.next += 1;
        Ok(())
    }

    /// Ends a turn of the loop that starts at the operation `begin`.
    fn turns_again(&mut self, begin: usize) -> Result<bool> {
        let (Op::Begin(Loop { times, counter, until }), Some(turns)) =
            (&self.plan.ops[begin], self.turns.last_mut())
        else {
            return Ok(false);
        };
        *turns += 1;
        if let Some(until) = until {
            let numbers = self.values.get(&until.uniform).into_iter().flatten();
            let size = numbers.map(|number| number.abs()).max_by(f64::total_cmp).unwrap_or(f64::NAN);
            if size < until.below {
                return Ok(false);
            }
            if *turns >= *times || size.is_nan() {
                let remedy = if size.is_nan() {
                    "look for the pass that makes it"
                } else {
                    "raise `repeat` or `below`"
                };
                return Err(Error::Numerics(format!(
                    "{}: in step {}, '{}' is {size:e} after {turns} turns, which is not below {:e}; {remedy}",
                    until.place, self.steps, until.uniform, until.below
                )));
            }
        }
        self.values.extend(counter.iter().map(|(name, first)| (name.clone(), vec![first + *turns as f64])));
        Ok(*turns < *times)
    }
}
