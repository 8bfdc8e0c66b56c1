//! Files in and out. Nothing here knows OpenGL.

#[cfg_attr(target_family = "wasm", path = "no_files.rs")]
pub(crate) mod atomic;
pub(crate) mod image;
mod input;
mod lines;
pub(crate) mod npy;
mod npy_header;
pub(crate) mod npy_rows;
pub(crate) mod number_table;
pub(crate) mod plot;
pub mod snapshot;
pub(crate) mod table;

use std::path::Path;

pub(crate) use input::{Input, MAX_STREAM_BYTES, load, shown};
pub(crate) use lines::Lines;
pub(crate) use quadpass_core::text;

use crate::error::{Result, refuse};

/// What a file holds, and how it was understood.
#[derive(Debug)]
pub(crate) struct Reading<T> {
    pub(crate) value: T,
    /// The format, or for a table its columns and where they are known from.
    pub(crate) layout: String,
    /// What the user should hear, since the file could have been meant otherwise.
    pub(crate) notes: Vec<String>,
}

impl<T> Reading<T> {
    pub(crate) fn new(value: T, layout: impl Into<String>) -> Self {
        Self { value, layout: layout.into(), notes: Vec::new() }
    }
}

/// Picks the format whose extension ends `path`, in any case. Extensions come without their first dot
/// (`"npy"`, `"rle.gz"`), and the longest match wins.
pub(crate) fn by_extension<T: Copy>(path: &Path, choices: &[(&str, T)]) -> Result<T> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let matches = choices.iter().filter(|(extension, _)| name.ends_with(&format!(".{extension}")));
    if let Some((_, format)) = matches.max_by_key(|(extension, _)| extension.len()) {
        return Ok(*format);
    }
    let endings: Vec<_> = choices.iter().map(|(extension, _)| format!(".{extension}")).collect();
    let listed = match endings.as_slice() {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => endings.concat(),
    };
    refuse!("{}: the extension picks the format; end the name in {listed}", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_extension_wins_and_a_wrong_one_lists_the_choices() {
        let choices = [("npy", 0), ("gz", 1), ("rle.gz", 2)];
        assert_eq!(by_extension(Path::new("a.b/X.NPY"), &choices).unwrap(), 0);
        assert_eq!(by_extension(Path::new("x.rle.gz"), &choices).unwrap(), 2);
        let error = by_extension(Path::new("npy"), &choices).unwrap_err().to_string();
        assert!(error.ends_with(".npy, .gz or .rle.gz"), "{error}");
    }
}
