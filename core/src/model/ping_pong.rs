//! Ping-pong: a pass cannot update an array in place, so two arrays take turns as input and output.

use super::{Array, Texel};
use crate::error::Result;

/// Two copies of a state, of which one is current. The state may be one array or any group of them.
///
/// ```
/// use quadpass_core::{Gpu, PingPong, Shape};
///
/// let gpu = Gpu::headless()?;
/// let double = gpu.kernel(
///     "#version 330 core
///      uniform sampler2D old;
///      out float next;
///      void main() { next = 2.0 * texelFetch(old, ivec2(gl_FragCoord.xy), 0).r; }",
/// )?;
/// let mut state = PingPong::with_twin(gpu.upload("state", Shape::line(3), &[1.0f32, 2.0, 3.0])?)?;
/// for _ in 0..3 {
///     state.advance(|old, new| double.pass().read("old", old).write(new))?;
/// }
/// assert_eq!(state.current().download()?, [8.0, 16.0, 24.0]);
/// # Ok::<(), quadpass_core::Error>(())
/// ```
#[derive(Debug)]
pub struct PingPong<S> {
    current: S,
    spare: S,
}

impl<S> PingPong<S> {
    /// Starts from `current`; the first step overwrites `spare`.
    pub fn new(current: S, spare: S) -> Self {
        Self { current, spare }
    }

    /// Lets `step` compute the new state from the old one, then swaps their roles. Nothing is copied.
    /// If `step` fails, the old state stays current.
    pub fn advance(&mut self, step: impl FnOnce(&S, &mut S) -> Result<()>) -> Result<()> {
        step(&self.current, &mut self.spare)?;
        std::mem::swap(&mut self.current, &mut self.spare);
        Ok(())
    }

    /// The latest state.
    pub fn current(&self) -> &S {
        &self.current
    }

    /// The latest state, to upload to or draw into.
    pub fn current_mut(&mut self) -> &mut S {
        &mut self.current
    }
}

impl<T: Texel> PingPong<Array<T>> {
    /// Pairs an array with a zeroed twin, whose name is the same with a prime.
    pub fn with_twin(array: Array<T>) -> Result<Self> {
        let mut twin = array.gpu().zeros(&format!("{}'", array.name()), array.shape())?;
        let (filter, wrap) = array.as_any().sampling();
        twin.set_sampling(filter, wrap)?;
        Ok(Self::new(array, twin))
    }
}
