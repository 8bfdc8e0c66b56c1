//! The one shape of a system that steps in time.

use crate::error::Result;
use crate::render::picture::Picture;

/// A system that steps in time, on any path.
///
/// Whoever drives one cuts a run into calls as it likes, to draw, save or show progress in between. Neither
/// the cuts nor the pictures may change a bit of the result.
///
/// ```
/// use quadpass::systems::Stepping;
/// use quadpass::systems::life::{Life, Pattern};
/// use quadpass::{Backend, Result};
///
/// fn run<S: Stepping>(system: &mut S, end: S::Time) -> Result<()> {
///     while system.now() < end {
///         system.advance_towards(end, 100)?;
///     }
///     Ok(())
/// }
///
/// let mut blinker = Life::new(&Backend::Cpu, &Pattern::parse(b"x = 3, y = 1\n3o!")?)?;
/// run(&mut blinker, 250)?;
/// assert_eq!(blinker.now(), 250);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub trait Stepping {
    /// A place in a run: `u64` for a count of equal steps, or `f64` for a time.
    type Time: Copy + PartialOrd;

    /// Calls of a multiple of this many steps waste no work, where a pass takes several at once.
    const BATCH: u64 = 1;

    /// The place reached.
    fn now(&self) -> Self::Time;

    /// Steps on to `until`, but returns after about `most_steps` steps if that comes first. It does nothing if
    /// `until` is not ahead.
    fn advance_towards(&mut self, until: Self::Time, most_steps: u64) -> Result<()>;

    /// The present state, described for drawing.
    fn picture(&mut self) -> Result<Picture<'_>>;
}
