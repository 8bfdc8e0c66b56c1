//! Watching passes as they are drawn, for traces and for tests of the shaders.

use std::cell::RefCell;
use std::fmt::Display;
use std::rc::Rc;

use super::{AnyArray, Gpu, Pass, Stage};
use crate::error::Result;

/// A pass that has just been drawn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PassRecord<'a, 'bound> {
    /// Its kernel and what was bound to it.
    pub pass: &'a Pass<'bound>,
    /// The arrays written, in the order of the kernel's outputs.
    pub targets: &'a [&'a AnyArray],
    /// Whether it was drawn or dispatched.
    pub stage: Stage,
    /// The GL calls that it took.
    pub calls: Vec<String>,
}

/// Told of the work of a [`Gpu`]. What it does in these calls, such as reading arrays back, is not observed.
pub trait Observer {
    /// Whether to record the pass about to be drawn.
    fn wants(&mut self, _pass: &Pass<'_>) -> bool {
        true
    }

    /// Called before each pass that it wanted, while the `targets` hold what they did.
    fn before(&mut self, _pass: &Pass<'_>, _targets: &[&AnyArray]) -> Result<()> {
        Ok(())
    }

    /// Called after each pass that it wanted. An error becomes that of the pass.
    fn drawn(&mut self, record: PassRecord<'_, '_>) -> Result<()>;

    /// Called after each readback, with the GL calls that it took.
    fn read_back(&mut self, _array: &AnyArray, _calls: Vec<String>) {}

    /// Called after an array is made, after an upload and after a kernel is compiled, with that in words and the GL
    /// calls that it took.
    fn prepared(&mut self, _what: &str, _calls: Vec<String>) {}
}

impl Gpu {
    /// Sets the observer or removes it, and returns the one before.
    pub fn observe(&self, observer: Option<Rc<RefCell<dyn Observer>>>) -> Option<Rc<RefCell<dyn Observer>>> {
        self.0.observer.replace(observer)
    }

    /// Whether it has an observer.
    pub fn is_observed(&self) -> bool {
        self.0.observer.borrow().is_some()
    }

    /// Runs `work` unseen by the observer: for passes that are no part of the computation.
    pub fn unobserved<T>(&self, work: impl FnOnce() -> T) -> T {
        let observer = self.observe(None);
        let result = work();
        self.observe(observer);
        result
    }

    pub(super) fn observed_pass(
        &self,
        pass: &Pass<'_>,
        targets: &[&AnyArray],
        draw: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        self.with_observer(|observer| {
            let Some(observer) = observer else { return draw() };
            if !observer.wants(pass) {
                return draw();
            }
            observer.before(pass, targets)?;
            let dispatches = self.compute_passes();
            let ((), calls) = self.context().record(draw)?;
            let stage = if self.compute_passes() > dispatches { Stage::Compute } else { Stage::Fragment };
            observer.drawn(PassRecord { pass, targets, stage, calls })
        })
    }

    pub(super) fn observed_readback(
        &self,
        array: &AnyArray,
        read: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        self.with_observer(|observer| {
            let Some(observer) = observer else { return read() };
            let ((), calls) = self.context().record(read)?;
            observer.read_back(array, calls);
            Ok(())
        })
    }

    pub(super) fn observed_preparation<T>(
        &self,
        what: impl Display,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.with_observer(|observer| {
            let Some(observer) = observer else { return work() };
            let (result, calls) = self.context().record(work)?;
            observer.prepared(&what.to_string(), calls);
            Ok(result)
        })
    }

    /// Takes the observer out while `work` runs, so that it never sees its own doings.
    fn with_observer<T>(&self, work: impl FnOnce(Option<&mut dyn Observer>) -> Result<T>) -> Result<T> {
        let Some(observer) = self.observe(None) else { return work(None) };
        let result = work(Some(&mut *observer.borrow_mut()));
        self.observe(Some(observer));
        result
    }
}
