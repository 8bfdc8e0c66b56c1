//! MILC version 5: a 96-byte header in the writer's byte order, then full links in f32.

use super::payload::Encoding;
use super::{Input, Loaded, Origin, agreed_lattice, rotating_sums, verified};
use crate::error::{Result, refuse};
use crate::systems::qcd::lattice::Lattice;

const HEADER_BYTES: u64 = 96;
pub(super) const MAGIC: u32 = 20103;
/// Relatives that are refused by name.
const OTHER_MAGICS: [(u32, &str); 3] = [
    (0xe7da, "a MILC file older than version 5"),
    (0xd12a, "a MILC file older than version 5"),
    (0x7162_6434, "an FNAL file"),
];

/// The magic number at the start, and the encoding whose byte order it shows.
fn magic(start: &[u8]) -> Option<(u32, Encoding)> {
    [true, false].into_iter().find_map(|big_endian| {
        let encoding = Encoding { real_bytes: 4, rows: 3, big_endian };
        let word = encoding.words(start).next()?;
        (word == MAGIC || OTHER_MAGICS.iter().any(|(other, _)| word == *other)).then_some((word, encoding))
    })
}

pub(super) fn recognises(start: &[u8]) -> bool {
    magic(start).is_some()
}

pub(super) fn read(file: &mut Input, given: Option<Lattice>) -> Result<Loaded> {
    const ADVICE: &str = "load it with the MILC code and write it again with save_serial";
    let start = file.read(0, 4, "the magic number")?;
    let encoding = match magic(&start) {
        Some((MAGIC, encoding)) => encoding,
        other => {
            let known = OTHER_MAGICS.iter().find(|(word, _)| other.is_some_and(|(found, _)| found == *word));
            refuse!("this is {}, which is not read; {ADVICE}", known.map_or("no MILC file", |known| known.1))
        }
    };
    // The magic number, four extents, a time stamp of 16 words, the order of the sites and two checksums.
    let header: Vec<u32> = encoding.words(&file.read(0, HEADER_BYTES, "the MILC header")?).collect();
    let lattice = agreed_lattice([1, 2, 3, 4].map(|word| header[word] as usize), given)?;
    if header[21] != 0 {
        refuse!("this MILC file is a checkpoint with a site list, not in natural order; {ADVICE}");
    }
    let bytes = file.read_links(HEADER_BYTES, lattice, encoding)?;
    let checksum = match [header[22], header[23]] {
        [0, 0] => None,
        stored => Some(verified(stored, rotating_sums(encoding.words(&bytes)))?),
    };
    Ok(Loaded {
        gauge: encoding.decode(lattice, &bytes)?,
        format: "MILC",
        checksum,
        origin: Origin::default(),
    })
}
