//! The NERSC archive format: lines of `KEY = VALUE` between two markers, and then the links.

use std::io::{self, Write};

use num_complex::{Complex32, Complex64};

use super::payload::Encoding;
use super::{Input, Loaded, Origin, agreed_lattice, extent, hexadecimal, quoted, verified};
use crate::error::{Result, refuse};
use crate::systems::qcd::cpu;
use crate::systems::qcd::gauge::{Gauge, is_su3};
use crate::systems::qcd::lattice::Lattice;
use crate::systems::qcd::su3::Matrix;

const MAX_HEADER_BYTES: u64 = 1 << 20;
/// How far the header's plaquette and link trace may be from those of the links.
const AGREEMENT: f64 = 1e-5;

const TWO_ROWS: &str = "4D_SU3_GAUGE";
const THREE_ROWS: &str = "4D_SU3_GAUGE_3x3";

pub(super) fn recognises(start: &[u8]) -> bool {
    start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start).trim_ascii_start().starts_with(b"BEGIN_HEADER")
}

pub(super) fn read(file: &mut Input, given: Option<Lattice>) -> Result<Loaded> {
    let header = Header::parse(&file.read(0, file.length.min(MAX_HEADER_BYTES), "the header")?)?;
    let lattice = header.lattice(given)?;
    let (mut encoding, order_is_stated) = header.encoding()?;
    let bytes = file.read_links(header.length, lattice, encoding)?;
    if !order_is_stated {
        // Writers disagree about a bare IEEE32 or IEEE64, but links are unitary in one byte order only.
        encoding.big_endian = is_su3(&encoding.link(&bytes));
    }
    let checksum = match header.value("CHECKSUM")? {
        Some(text) => Some(verify(hexadecimal("CHECKSUM", text)?, &bytes, encoding)?),
        None => None,
    };
    let gauge = encoding.decode(lattice, &bytes)?;
    let measured = cpu::measure(&gauge);
    header.confirm("PLAQUETTE", measured.plaquette())?;
    header.confirm("LINK_TRACE", measured.link_trace)?;
    let [beta, seed] = ["BETA", "SEED"].map(|key| header.value(key).ok().flatten());
    Ok(Loaded { gauge, format: "NERSC", checksum, origin: Origin::parse(beta, seed) })
}

pub(super) fn write(
    gauge: &Gauge,
    origin: Origin,
    encoding: Encoding,
    out: &mut dyn Write,
) -> io::Result<()> {
    let bytes = encoding.encode(&gauge.links);
    let measured = cpu::measure(gauge);
    writeln!(out, "BEGIN_HEADER\nHDR_VERSION = 1.0")?;
    writeln!(out, "DATATYPE = {}", if encoding.rows == 2 { TWO_ROWS } else { THREE_ROWS })?;
    writeln!(out, "STORAGE_FORMAT = 1.0")?;
    for (axis, extent) in (1..).zip(gauge.lattice.dims()) {
        writeln!(out, "DIMENSION_{axis} = {extent}")?;
    }
    for axis in 1..=4 {
        writeln!(out, "BOUNDARY_{axis} = PERIODIC")?;
    }
    writeln!(out, "LINK_TRACE = {:.12}", measured.link_trace)?;
    writeln!(out, "PLAQUETTE = {:.12}", measured.plaquette())?;
    writeln!(out, "CHECKSUM = {:08x}", word_sum(&bytes, encoding))?;
    writeln!(out, "ENSEMBLE_ID = quadpass\nSEQUENCE_NUMBER = 0\nCREATOR = quadpass")?;
    for (name, value) in origin.entries() {
        writeln!(out, "{} = {value}", name.to_uppercase())?;
    }
    let order = if encoding.big_endian { "BIG" } else { "LITTLE" };
    writeln!(out, "FLOATING_POINT = IEEE{}{order}\nEND_HEADER", 8 * encoding.real_bytes)?;
    out.write_all(&bytes)
}

pub(super) fn word_sum(bytes: &[u8], encoding: Encoding) -> u32 {
    encoding.words(bytes).fold(0, u32::wrapping_add)
}

fn verify(stored: u32, bytes: &[u8], encoding: Encoding) -> Result<String> {
    let computed = word_sum(bytes, encoding);
    if stored != computed && encoding.rows == 2 {
        // Some old writers sum the third rows as well, though they do not store them.
        let full = Encoding { rows: 3, ..encoding };
        for rebuild in [|link| link, with_third_row_in_f32] {
            let links = bytes.chunks_exact(encoding.link_bytes()).map(|link| rebuild(encoding.link(link)));
            if stored == links.map(|link| word_sum(&full.encode(&[link]), full)).fold(0, u32::wrapping_add) {
                return verified([stored], [stored]);
            }
        }
    }
    verified([stored], [computed])
}

/// The link as a writer that computes in f32 would rebuild it.
fn with_third_row_in_f32(Matrix([a, b, _]): Matrix) -> Matrix {
    let [a32, b32] = [a, b].map(|row| row.map(|entry| Complex32::new(entry.re as f32, entry.im as f32)));
    let third = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| (a32[i] * b32[j] - a32[j] * b32[i]).conj());
    Matrix([a, b, third.map(|entry| Complex64::new(entry.re.into(), entry.im.into()))])
}

struct Header {
    /// Keys may repeat. Those with empty values are left out.
    entries: Vec<(String, String)>,
    /// In bytes, up to the first link.
    length: u64,
}

impl Header {
    fn parse(bytes: &[u8]) -> Result<Self> {
        let mut header = Self { entries: Vec::new(), length: 0 };
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            header.length += line.len() as u64;
            if line.trim_ascii() == b"END_HEADER" {
                return Ok(header);
            }
            if let Some((key, value)) = String::from_utf8_lossy(line).split_once('=')
                && !value.trim().is_empty()
            {
                header.entries.push((key.trim().to_uppercase(), value.trim().trim_matches('"').to_owned()));
            }
        }
        if bytes.windows(10).any(|word| word == b"END_HEADER") {
            refuse!("END_HEADER must be alone on its line, with a line feed before it and after it");
        }
        refuse!("the NERSC header has no line END_HEADER within the limit of {MAX_HEADER_BYTES} bytes")
    }

    fn value(&self, key: &str) -> Result<Option<&str>> {
        let mut values = self.entries.iter().filter(|entry| entry.0 == key).map(|entry| entry.1.as_str());
        let Some(first) = values.next() else { return Ok(None) };
        if let Some(other) = values.find(|value| *value != first) {
            refuse!("the header gives {key} twice, as {} and as {}", quoted(first), quoted(other));
        }
        Ok(Some(first))
    }

    fn lattice(&self, given: Option<Lattice>) -> Result<Lattice> {
        let mut dims = [0; 4];
        for (axis, slot) in dims.iter_mut().enumerate() {
            let key = format!("DIMENSION_{}", axis + 1);
            *slot = match (self.value(&key)?, given) {
                (Some(text), _) => extent(&key, text)?,
                (None, Some(given)) => given.dims()[axis],
                (None, None) => {
                    refuse!("the header has no {key}; give the lattice with the `lattice` of `Gauge::read`")
                }
            };
        }
        agreed_lattice(dims, given)
    }

    /// The encoding, and whether its byte order is more than a guess.
    fn encoding(&self) -> Result<(Encoding, bool)> {
        let rows = match self.value("DATATYPE")?.unwrap_or(TWO_ROWS) {
            name if name.eq_ignore_ascii_case(TWO_ROWS) => 2,
            name if name.eq_ignore_ascii_case(THREE_ROWS) => 3,
            other => refuse!("DATATYPE is {}; only {TWO_ROWS} and {THREE_ROWS} are read", quoted(other)),
        };
        let name = self.value("FLOATING_POINT")?.unwrap_or("IEEE32BIG");
        let (real_bytes, big_endian) = match name.to_ascii_uppercase().as_str() {
            "IEEE32BIG" => (4, Some(true)),
            "IEEE64BIG" => (8, Some(true)),
            "IEEE32LITTLE" => (4, Some(false)),
            "IEEE64LITTLE" => (8, Some(false)),
            "IEEE32" => (4, None),
            "IEEE64" => (8, None),
            _ => {
                refuse!("FLOATING_POINT is {}; only IEEE32 and IEEE64, BIG or LITTLE, are read", quoted(name))
            }
        };
        Ok((Encoding { real_bytes, rows, big_endian: big_endian.unwrap_or(true) }, big_endian.is_some()))
    }

    /// A sum of words cannot see swapped extents or shuffled links; the header's means can.
    fn confirm(&self, key: &str, measured: f64) -> Result<()> {
        let Some(text) = self.value(key)? else { return Ok(()) };
        match text.parse::<f64>() {
            // Zero is what a writer leaves that has not measured it.
            Ok(stated) if stated == 0.0 || (stated - measured).abs() <= AGREEMENT => Ok(()),
            Ok(stated) => refuse!(
                "the header's {key} is {stated}, and the links give {measured:.10}; the header or the order \
                 of the links is wrong"
            ),
            Err(_) => refuse!("{key} is {}, which is no number", quoted(text)),
        }
    }
}
