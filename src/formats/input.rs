//! An input file, read once from its first byte to its last, and never past its limit.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::npy_header;
use crate::error::{Error, Result, refuse};

/// More than the header of any format takes.
const START_BYTES: usize = 64 << 10;
/// The most that may come with no stated length, as from a pipe.
pub(crate) const MAX_STREAM_BYTES: u64 = 128 << 20;

/// A file of which only the start has been read. A parser judges that and the length before it asks for the
/// rest, so that a file past a limit costs little to refuse.
pub(crate) struct Input<'a> {
    path: &'a Path,
    length: Option<u64>,
    held: &'a [u8],
    /// None if the whole file is held.
    rest: Option<&'a mut dyn Read>,
}

impl<'a> Input<'a> {
    /// A file that is in memory already.
    pub(crate) fn of(bytes: &'a [u8]) -> Self {
        Self { path: Path::new(""), length: Some(bytes.len() as u64), held: bytes, rest: None }
    }

    /// The first bytes, which hold any header.
    pub(crate) fn start(&self) -> &'a [u8] {
        &self.held[..self.held.len().min(START_BYTES)]
    }

    /// The length of the whole file. A long pipe states none.
    pub(crate) fn length(&self) -> Option<u64> {
        self.length
    }

    /// Whether nothing is left to read.
    pub(crate) fn is_held(&self) -> bool {
        self.rest.is_none()
    }

    /// The whole file. An array whose header and length disagree is refused unread.
    pub(crate) fn bytes(self) -> Result<Cow<'a, [u8]>> {
        let Some(rest) = self.rest else { return Ok(Cow::Borrowed(self.held)) };
        if let Some(length) = self.length {
            npy_header::check_length(self.held, length)?;
        }
        crate::host::require_memory(self.length.unwrap_or(0), "the file")?;
        let mut bytes = Vec::new();
        let room = bytes.try_reserve_exact(self.length.unwrap_or(0) as usize).map_err(io::Error::from);
        room.and_then(|()| self.held.chain(rest).read_to_end(&mut bytes)).map_err(Error::io(self.path))?;
        Ok(Cow::Owned(bytes))
    }

    /// The whole file, for a parser that need not hold it.
    pub(super) fn stream(self) -> Box<dyn Read + 'a> {
        match self.rest {
            Some(rest) => Box::new(self.held.chain(rest)),
            None => Box::new(self.held),
        }
    }
}

/// Parses a file, or standard input if `path` is `-`, and puts its name before any complaint. More than `limit`
/// bytes are refused.
pub(crate) fn load<T>(path: &Path, limit: u64, parse: impl FnOnce(Input) -> Result<T>) -> Result<T> {
    let parsed = if path == Path::new("-") {
        parse_within(shown(path), io::stdin().lock(), None, limit, parse)
    } else {
        let file = File::open(path).map_err(Error::io(path))?;
        let metadata = file.metadata().map_err(Error::io(path))?;
        if metadata.is_dir() {
            refuse!("{}: this is a folder; name a file", path.display());
        }
        parse_within(path, file, metadata.is_file().then_some(metadata.len()), limit, parse)
    };
    parsed.map_err(|error| error.in_file(shown(path)))
}

/// What messages call an input.
pub(crate) fn shown(path: &Path) -> &Path {
    if path == Path::new("-") { Path::new("standard input") } else { path }
}

fn parse_within<T>(
    path: &Path,
    mut source: impl Read,
    length: Option<u64>,
    limit: u64,
    parse: impl FnOnce(Input) -> Result<T>,
) -> Result<T> {
    let mut held = Vec::new();
    source.by_ref().take(START_BYTES as u64).read_to_end(&mut held).map_err(Error::io(path))?;
    // An array's header states the length that its pipe does not.
    let pipe_limit = || npy_header::stated_length(&held).unwrap_or(0).max(MAX_STREAM_BYTES);
    let most = if length.is_some() { limit } else { limit.min(pipe_limit()) };
    let too_large = || {
        let kind = if most == limit { "such a file" } else { "a pipe; save it, and name the file" };
        Error::Input(format!("this is larger than the limit of {} for {kind}", byte_count(most)))
    };
    if length.unwrap_or(0).max(held.len() as u64) > most {
        return Err(too_large());
    }
    if held.len() < START_BYTES {
        return parse(Input::of(&held));
    }
    let mut rest = source.take(most + 1 - held.len() as u64);
    let parsed = parse(Input { path, length, held: &held, rest: Some(&mut rest) });
    // To the parser, a file that was stopped at the limit looks cut short, or even whole.
    if rest.limit() == 0 { Err(too_large()) } else { parsed }
}

fn byte_count(bytes: u64) -> String {
    [(30, "GiB"), (20, "MiB"), (10, "KiB")]
        .into_iter()
        .find(|(shift, _)| bytes > 0 && bytes.trailing_zeros() >= *shift)
        .map_or_else(|| format!("{bytes} bytes"), |(shift, unit)| format!("{} {unit}", bytes >> shift))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole(input: Input) -> Result<Vec<u8>> {
        Ok(input.bytes()?.into_owned())
    }

    fn piped(source: impl Read, limit: u64) -> Result<Vec<u8>> {
        parse_within(Path::new("pipe"), source, None, limit, whole)
    }

    #[test]
    fn a_file_or_a_pipe_may_reach_its_limit_and_not_pass_it() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for limit in [1 << 10, 200 << 10] {
            let bytes: Vec<u8> = (0..=limit).map(|index| (index % 251) as u8).collect();
            std::fs::write(&file, &bytes).unwrap();
            assert!(load(file.path(), limit + 1, whole).unwrap() == bytes);
            assert!(piped(&bytes[..], limit + 1).unwrap() == bytes);
            for refused in [load(file.path(), limit, whole), piped(&bytes[..], limit)] {
                assert!(refused.unwrap_err().to_string().contains(&format!("limit of {} KiB", limit >> 10)));
            }
        }
    }

    #[test]
    fn an_endless_pipe_is_cut_off() {
        let error = piped(io::repeat(0), 1 << 60).unwrap_err().to_string();
        assert!(error.contains("limit of 128 MiB for a pipe"), "{error}");
    }

    #[test]
    fn an_arrays_header_says_how_long_its_pipe_or_its_file_may_be() {
        let count = MAX_STREAM_BYTES + 1;
        let start = npy_header::of_bytes(&[count as usize]);
        let bytes = piped(start.chain(io::repeat(0).take(count)), 1 << 30).unwrap();
        assert_eq!(bytes.len() as u64, start.len() as u64 + count);

        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &bytes[..2 * START_BYTES]).unwrap();
        assert!(load(file.path(), 1 << 30, whole).unwrap_err().to_string().contains("cut short"));
    }
}
