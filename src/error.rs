//! The core's error type, and the short way to refuse an input.

pub use quadpass_core::{Error, Result};

/// Returns an [`Error::Input`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::Error::Input(format!($($message)+)))
    };
}
pub(crate) use refuse;
