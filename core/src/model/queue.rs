//! When queued draws are handed to the GPU.
//!
//! A driver keeps draws to itself until it is told to flush or a readback needs them. A GPU that a readback has
//! left idle would then wait for the host to prepare every pass of the next round. But a flush takes time too, so
//! they grow rarer: each hands over at least as much work as all the others since the host last waited.

use std::cell::Cell;

/// The least work that is worth a flush, which takes a few microseconds.
const WORTH_A_FLUSH: u64 = 1 << 19;

/// Counts operations, as [`Pass::cost`](super::Pass::cost) states them.
pub(super) struct Queue {
    /// The most in one draw, and between two flushes.
    pub(super) budget: u64,
    unflushed: Cell<u64>,
    /// Since the host last waited for the GPU.
    flushed: Cell<u64>,
}

impl Queue {
    pub(super) fn new(budget: u64) -> Self {
        Self { budget: budget.max(1), unflushed: Cell::new(0), flushed: Cell::new(0) }
    }

    /// Whether a draw of so much `work` must start a new job, lest a watchdog see one that is too long.
    pub(super) fn has_no_room_for(&self, work: u64) -> bool {
        self.unflushed.get().saturating_add(work) > self.budget
    }

    pub(super) fn add(&self, work: u64) {
        self.unflushed.set(self.unflushed.get().saturating_add(work));
    }

    /// Whether the GPU may be running out of work while enough is waiting.
    pub(super) fn is_worth_flushing(&self) -> bool {
        self.unflushed.get() >= self.flushed.get().max(WORTH_A_FLUSH)
    }

    pub(super) fn note_flush(&self) {
        self.flushed.set(self.flushed.get().saturating_add(self.unflushed.take()));
    }

    /// The host has waited for every draw.
    pub(super) fn note_idle(&self) {
        self.unflushed.set(0);
        self.flushed.set(0);
    }
}
