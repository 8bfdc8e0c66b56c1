//! A [`Comparison`] keeps one element. While a trace is attached, that gets all the numbers of one that fails.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::Comparison;

pub(crate) trait Witness {
    /// Each of the `pairs` is an actual and an expected value, and the `worst` is at `place`.
    fn failed(&mut self, worst: &Comparison, place: usize, pairs: &[[f64; 2]]);
}

thread_local! {
    static WITNESS: RefCell<Option<Weak<RefCell<dyn Witness>>>> = const { RefCell::new(None) };
}

/// From now on, and for as long as it lives, `witness` hears of this thread's failures.
pub(crate) fn appoint(witness: &Rc<RefCell<dyn Witness>>) {
    WITNESS.set(Some(Rc::downgrade(witness)));
}

pub(super) fn present() -> Option<Rc<RefCell<dyn Witness>>> {
    WITNESS.with_borrow(|witness| witness.as_ref()?.upgrade())
}
