//! The one error type. Its variants follow what the caller can do about the failure.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// A result whose error is quadpass's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done. Each message names the place and the cause, and says what to do.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A file, an argument or a setting is wrong, or past a stated limit.
    Input(String),
    /// A file could not be read or written.
    Io {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        source: io::Error,
    },
    /// A shader does not compile or link. The message quotes the file, the line and its text.
    Shader(String),
    /// A pass does not fit its kernel: a wrong name, type or shape, or an input left unbound.
    Binding(String),
    /// The computation ran, and its result cannot be trusted.
    Numerics(String),
    /// No usable context could be made. The message lists what was tried.
    NoDriver(String),
    /// The driver has no memory left for the named object.
    OutOfMemory(String),
    /// The driver dropped the context, and every array with it.
    ContextLost,
    /// The driver failed in another way.
    Driver(String),
    /// The driver is sound, but lacks something that OpenGL ES leaves optional. The message names it.
    Unsupported(String),
    /// The user asked the run to stop.
    Interrupted,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(message)
            | Self::Shader(message)
            | Self::Binding(message)
            | Self::Numerics(message)
            | Self::NoDriver(message)
            | Self::Unsupported(message)
            | Self::Driver(message) => f.write_str(message),
            Self::Io { path, source } => write!(f, "{}: {source}", path.display()),
            Self::OutOfMemory(object) => write!(
                f,
                "the driver ran out of memory for {object}; use a smaller size, or a device with more memory"
            ),
            Self::ContextLost => f.write_str(
                "the OpenGL context was lost, so no result can be trusted; the GPU was reset, perhaps by a \
                 watchdog: run again, on a GPU that drives no display if there is one",
            ),
            Self::Interrupted => f.write_str("interrupted"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::Io { source, .. } = self { Some(source) } else { None }
    }
}

impl Error {
    /// For `map_err`: ties an I/O failure to its file.
    pub fn io(path: &Path) -> impl FnOnce(io::Error) -> Self + '_ {
        move |source| Self::Io { path: path.to_owned(), source }
    }

    /// Puts the file's name before a complaint about its contents.
    #[must_use]
    pub fn in_file(self, path: &Path) -> Self {
        match self {
            Self::Input(cause) => Self::Input(format!("{}: {cause}", path.display())),
            other => other,
        }
    }
}

/// Returns an [`Error::Input`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::Error::Input(format!($($message)+)))
    };
}
pub(crate) use refuse;
