//! Gauge configurations on disk: NERSC, ILDG (LIME) and MILC.
//!
//! The three differ in their headers and checksums, and share the [`payload`]. Each reader checks the sizes
//! before it reads a link, then the checksum if there is one, then that every link is in SU(3).

#[cfg(any(test, fuzzing))]
mod fuzz;
mod ildg;
mod milc;
mod nersc;
mod payload;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::gauge::{Gauge, filled};
use super::lattice::Lattice;
use crate::error::{Error, Result, refuse};
use crate::formats::atomic;
use crate::formats::text::{WORD, excerpt};
use payload::Encoding;

/// A configuration, with what its file said of it.
#[derive(Debug)]
pub(crate) struct Loaded {
    pub(crate) gauge: Gauge,
    pub(crate) format: &'static str,
    /// The file's checksum, which the links matched.
    pub(crate) checksum: Option<String>,
    pub(crate) origin: Origin,
}

/// The chain that made a configuration, as far as its file records that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Origin {
    pub(crate) beta: Option<f64>,
    pub(crate) seed: Option<u64>,
}

impl Origin {
    /// Another program may keep anything under these names, and that must not cost the user the links.
    fn parse(beta: Option<&str>, seed: Option<&str>) -> Self {
        let beta =
            beta.and_then(|text| text.parse().ok()).filter(|beta: &f64| beta.is_finite() && *beta >= 0.0);
        Self { beta, seed: seed.and_then(|text| text.parse().ok()) }
    }

    /// The names and values that are known.
    fn entries(self) -> impl Iterator<Item = (&'static str, String)> {
        self.beta
            .map(|beta| ("beta", format!("{beta:?}")))
            .into_iter()
            .chain(self.seed.map(|seed| ("seed", seed.to_string())))
    }
}

/// How a configuration is written. The default is ILDG in full and in f64, which loses nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Storage {
    /// The kind of file.
    pub format: Format,
    /// Round to f32.
    pub single: bool,
    /// Leave out each link's third row. For NERSC only.
    pub two_rows: bool,
}

/// The kinds of file that can be written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// LIME records, with the SciDAC metadata and checksum.
    #[default]
    Ildg,
    /// A text header and the links.
    Nersc,
}

impl Storage {
    pub(crate) fn validate(self) -> Result<()> {
        if self.two_rows && self.format == Format::Ildg {
            refuse!("an ILDG file holds all three rows of each link; write NERSC to keep only two");
        }
        Ok(())
    }

    fn write(self, gauge: &Gauge, origin: Origin, out: &mut dyn Write) -> io::Result<()> {
        let encoding = Encoding {
            real_bytes: if self.single { 4 } else { 8 },
            rows: if self.two_rows { 2 } else { 3 },
            big_endian: true,
        };
        match self.format {
            Format::Ildg => ildg::write(gauge, origin, encoding, out),
            Format::Nersc => nersc::write(gauge, origin, encoding, out),
        }
    }
}

impl Gauge {
    /// Reads a NERSC, ILDG or MILC file, which is recognised by its content. `lattice` is needed only for
    /// a file that does not state its own.
    ///
    /// # Errors
    /// If the file is none of these, or its size, checksum or header contradicts its links, or a link is
    /// not in SU(3).
    pub fn read(path: &Path, lattice: Option<Lattice>) -> Result<Self> {
        Ok(load(path, lattice)?.gauge)
    }

    /// Like [`read`](Self::read), for a file that is in memory and states its lattice.
    ///
    /// # Errors
    /// Those of [`read`](Self::read).
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Ok(parse(&mut Cursor::new(bytes), None)?.gauge)
    }

    /// Writes a file, wholly or not at all.
    ///
    /// # Errors
    /// If the file cannot be written, or the format has no such storage.
    pub fn write(&self, path: &Path, storage: Storage) -> Result<()> {
        self.write_with_origin(path, storage, Origin::default())
    }

    pub(crate) fn write_with_origin(&self, path: &Path, storage: Storage, origin: Origin) -> Result<()> {
        storage.validate()?;
        atomic::write(path, |out| storage.write(self, origin, out))
    }
}

pub(crate) fn load(path: &Path, lattice: Option<Lattice>) -> Result<Loaded> {
    if !fs::metadata(path).map_err(Error::io(path))?.is_file() {
        refuse!("{}: this is a folder, a pipe or a device; name an ordinary file", path.display());
    }
    let mut file = File::open(path).map_err(Error::io(path))?;
    parse(&mut file, lattice).map_err(|error| error.in_file(path))
}

fn parse(reader: &mut dyn Seekable, given: Option<Lattice>) -> Result<Loaded> {
    let mut file = Input { length: reader.seek(SeekFrom::End(0)).map_err(unreadable)?, reader };
    let start = file.read(0, file.length.min(64), "the first bytes")?;
    if nersc::recognises(&start) {
        nersc::read(&mut file, given)
    } else if ildg::recognises(&start) {
        ildg::read(&mut file, given)
    } else if milc::recognises(&start) {
        milc::read(&mut file, given)
    } else if start.starts_with(&[0x1f, 0x8b]) {
        refuse!("the file is compressed; unpack it with gunzip first")
    } else if start.starts_with(b"version https://git-lfs") {
        refuse!("this is a Git LFS pointer; fetch the configuration with `git lfs pull`")
    } else if start.is_empty() {
        refuse!("the file is empty")
    } else {
        refuse!("this is no gauge configuration: it starts like neither a NERSC, an ILDG nor a MILC file")
    }
}

trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

/// A file that is read piece by piece, so that no header can claim more memory than the file has bytes.
struct Input<'a> {
    reader: &'a mut dyn Seekable,
    length: u64,
}

impl Input<'_> {
    fn require(&self, start: u64, count: u64, what: &str) -> Result<()> {
        let left = self.length.saturating_sub(start);
        if count > left {
            refuse!(
                "the file is cut short: {what} needs {count} bytes from byte {start}, and {left} are left"
            );
        }
        Ok(())
    }

    fn read(&mut self, start: u64, count: u64, what: &str) -> Result<Vec<u8>> {
        self.require(start, count, what)?;
        let mut bytes = filled(usize::try_from(count).unwrap_or(usize::MAX), 0)?;
        self.reader.seek(SeekFrom::Start(start)).map_err(unreadable)?;
        self.reader.read_exact(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }

    /// The links that fill the file from `start` to its end.
    fn read_links(&mut self, start: u64, lattice: Lattice, encoding: Encoding) -> Result<Vec<u8>> {
        let (size, what) = (encoding.size(lattice), format!("a {lattice} lattice of {encoding} links"));
        if self.length > start + size {
            refuse!("the file is too long: {what} needs {size} bytes, and it has {}", self.length - start);
        }
        self.read(start, size, &what)
    }
}

fn unreadable(error: io::Error) -> Error {
    Error::Input(format!("the file cannot be read: {error}"))
}

/// The lattice that a file states, unless the user has given another.
fn agreed_lattice(dims: [usize; 4], given: Option<Lattice>) -> Result<Lattice> {
    let stated = Lattice::new(dims)?;
    match given {
        Some(given) if given != stated => {
            refuse!(
                "the file says that its lattice is {stated}, not {given}; leave out the `lattice` of `Gauge::read`"
            )
        }
        _ => Ok(stated),
    }
}

/// Returns a stored checksum as text, if the computed one matches it.
fn verified<const N: usize>(stored: [u32; N], computed: [u32; N]) -> Result<String> {
    let text = |words: [u32; N]| words.map(|word| format!("{word:08x}")).join(" ");
    if stored != computed {
        refuse!(
            "the checksum is wrong: the file says {}, and its links give {}; it is damaged, so get another copy",
            text(stored),
            text(computed)
        );
    }
    Ok(text(stored))
}

/// The checksum of MILC and of SciDAC: each word is rotated by its place, modulo 29 and modulo 31.
fn rotating_sums(words: impl Iterator<Item = u32>) -> [u32; 2] {
    words.enumerate().fold([0, 0], |[a, b], (place, word)| {
        [a ^ word.rotate_left((place % 29) as u32), b ^ word.rotate_left((place % 31) as u32)]
    })
}

/// A checksum as its header spells it.
fn hexadecimal(name: &str, text: &str) -> Result<u32> {
    match u32::from_str_radix(text.trim_start_matches("0x"), 16) {
        Ok(word) => Ok(word),
        Err(_) => refuse!("{name} is {}, which is no 32-bit hexadecimal number", quoted(text)),
    }
}

fn extent(name: &str, text: &str) -> Result<usize> {
    match text.parse() {
        Ok(extent) => Ok(extent),
        Err(_) => refuse!("{name} is {}, which is no extent of a lattice", quoted(text)),
    }
}

/// Text from a file, made short and harmless for a message.
fn quoted(text: &str) -> String {
    format!("{:?}", excerpt(text, WORD))
}
