//! Takes the place of `atomic` in a browser, which has no files to write.

use std::io::{self, Write};
use std::path::Path;

use crate::error::{Result, refuse};

pub(crate) enum AtomicFile {}

impl AtomicFile {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        refuse!("{}: a browser cannot write files", path.display())
    }

    pub(crate) fn commit(self) -> Result<()> {
        match self {}
    }
}

impl Write for AtomicFile {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        match *self {}
    }

    fn flush(&mut self) -> io::Result<()> {
        match *self {}
    }
}

pub(crate) fn write(path: &Path, _: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    AtomicFile::create(path)?.commit()
}
