//! ILDG and SciDAC files: a sequence of LIME records, of which one holds the links and others describe them.

use std::io::{self, Write};

use super::payload::Encoding;
use super::{Input, Loaded, Origin, agreed_lattice, extent, hexadecimal, quoted, rotating_sums, verified};
use crate::error::{Result, refuse};
use crate::systems::qcd::gauge::Gauge;
use crate::systems::qcd::lattice::Lattice;

const MAGIC: [u8; 4] = [0x45, 0x67, 0x89, 0xab];
const RECORD_HEADER_BYTES: usize = 144;
/// The flags of the first and of the last record of a message.
const BEGIN: u16 = 0x8000;
const END: u16 = 0x4000;

/// How quadpass begins the record that describes the field.
const INFO: &str = "<info>SU(3) links";

const MAX_RECORDS: usize = 10_000;
const MAX_XML_BYTES: u64 = 1 << 20;

pub(super) fn recognises(start: &[u8]) -> bool {
    start.starts_with(&MAGIC)
}

pub(super) fn read(file: &mut Input, given: Option<Lattice>) -> Result<Loaded> {
    let records = list_records(file)?;
    let is_binary = |record: &&Record| ["ildg-binary-data", "scidac-binary-data"].contains(&&*record.kind);
    let binary = match records.iter().filter(is_binary).collect::<Vec<_>>()[..] {
        [binary] => binary,
        [] => refuse!("this LIME file has no ildg-binary-data or scidac-binary-data record, so no links"),
        ref many => refuse!("this LIME file holds {} fields; a configuration is exactly one", many.len()),
    };
    let format = Xml::read(file, &records, "ildg-format")?;
    let lattice = lattice(&format, &Xml::read(file, &records, "scidac-private-file-xml")?, given)?;
    let encoding = encoding(&format, lattice, binary.length)?;
    let sums = Xml::read(file, &records, "scidac-checksum")?;
    let bytes = file.read(binary.start, binary.length, "the record of the links")?;
    let checksum = match (sums.element("suma"), sums.element("sumb")) {
        (Some(a), Some(b)) => {
            Some(verified([hexadecimal("suma", a)?, hexadecimal("sumb", b)?], site_sums(&bytes, encoding))?)
        }
        _ if sums.0.is_empty() => None,
        _ => refuse!("the scidac-checksum record is damaged: it lacks suma or sumb"),
    };
    // Other programs fill this record as they like, and some at great length.
    let info = Xml::read(file, &records, "scidac-record-xml").ok().filter(|info| info.0.contains(INFO));
    let origin =
        info.map_or_else(Origin::default, |info| Origin::parse(info.element("beta"), info.element("seed")));
    Ok(Loaded { gauge: encoding.decode(lattice, &bytes)?, format: "ILDG", checksum, origin })
}

pub(super) fn write(
    gauge: &Gauge,
    origin: Origin,
    encoding: Encoding,
    out: &mut dyn Write,
) -> io::Result<()> {
    let bytes = encoding.encode(&gauge.links);
    let [x, y, z, t] = gauge.lattice.dims();
    let [suma, sumb] = site_sums(&bytes, encoding);
    let (bits, link_bytes) = (8 * encoding.real_bytes, encoding.link_bytes());
    let letter = if bits == 32 { 'F' } else { 'D' };
    // Programs that read through QIO want the four SciDAC records before the ILDG ones.
    let file = format!(
        "<scidacFile><version>1.1</version><spacetime>4</spacetime><dims>{x} {y} {z} {t} </dims>\
         <volfmt>0</volfmt></scidacFile>"
    );
    let record = format!(
        "<scidacRecord><version>1.1</version><date>unknown</date><recordtype>0</recordtype>\
         <datatype>QDP_{letter}3_ColorMatrix</datatype><precision>{letter}</precision><colors>3</colors>\
         <spins>1</spins><typesize>{link_bytes}</typesize><datacount>4</datacount></scidacRecord>"
    );
    let format = format!(
        "<ildgFormat xmlns=\"http://www.lqcd.org/ildg\"><version>1.0</version><field>su3gauge</field>\
         <precision>{bits}</precision><lx>{x}</lx><ly>{y}</ly><lz>{z}</lz><lt>{t}</lt></ildgFormat>"
    );
    let checksum = format!(
        "<scidacChecksum><version>1.0</version><suma>{suma:08x}</suma><sumb>{sumb:08x}</sumb></scidacChecksum>"
    );
    let origin: String = origin.entries().map(|(name, value)| format!("<{name}>{value}</{name}>")).collect();
    // Grid's reader aborts on a file with no logical name. This one depends on the links alone.
    let logical_name = format!("lfn://quadpass/{}/{suma:08x}{sumb:08x}", gauge.lattice);
    let xml = |body: &str| format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>{body}\0").into_bytes();
    write_record(out, "scidac-private-file-xml", BEGIN, &xml(&file))?;
    write_record(out, "scidac-file-xml", END, &xml("<title>quadpass gauge configuration</title>"))?;
    write_record(out, "scidac-private-record-xml", BEGIN, &xml(&record))?;
    write_record(out, "scidac-record-xml", 0, &xml(&format!("{INFO}{origin}</info>")))?;
    write_record(out, "ildg-format", 0, &xml(&format))?;
    write_record(out, "ildg-data-lfn", 0, logical_name.as_bytes())?;
    write_record(out, "ildg-binary-data", 0, &bytes)?;
    write_record(out, "scidac-checksum", END, &xml(&checksum))
}

pub(super) fn write_record(out: &mut dyn Write, kind: &str, flags: u16, data: &[u8]) -> io::Result<()> {
    let (version, length) = (1u16.to_be_bytes(), (data.len() as u64).to_be_bytes());
    let mut header = [&MAGIC[..], &version, &flags.to_be_bytes(), &length, kind.as_bytes()].concat();
    header.resize(RECORD_HEADER_BYTES, 0);
    out.write_all(&header)?;
    out.write_all(data)?;
    out.write_all(&[0; 8][..data.len().next_multiple_of(8) - data.len()])
}

fn site_sums(bytes: &[u8], encoding: Encoding) -> [u32; 2] {
    rotating_sums(bytes.chunks_exact(4 * encoding.link_bytes()).map(crc32fast::hash))
}

struct Record {
    kind: String,
    /// Where its data lie in the file.
    start: u64,
    length: u64,
}

fn list_records(file: &mut Input) -> Result<Vec<Record>> {
    let (mut records, mut place) = (Vec::new(), 0);
    while place < file.length {
        if records.len() == MAX_RECORDS {
            refuse!("the file has more LIME records than the limit of {MAX_RECORDS}");
        }
        let header = file.read(place, RECORD_HEADER_BYTES as u64, "the header of a LIME record")?;
        if !header.starts_with(&MAGIC) {
            refuse!("the file is damaged: a LIME record should start at byte {place}, and none does");
        }
        let name = header[16..].split(|&byte| byte == 0).next().unwrap_or_default();
        let record = Record {
            kind: String::from_utf8_lossy(name).trim().to_owned(),
            start: place + RECORD_HEADER_BYTES as u64,
            length: u64::from_be_bytes(header.as_chunks().0[1]),
        };
        file.require(record.start, record.length, &format!("the record {}", quoted(&record.kind)))?;
        place = record.start + record.length.next_multiple_of(8);
        records.push(record);
    }
    Ok(records)
}

/// The text of a record; empty if there is none. Real files hold malformed XML, which a parser would refuse.
struct Xml(String);

impl Xml {
    fn read(file: &mut Input, records: &[Record], kind: &str) -> Result<Self> {
        let Some(record) = records.iter().find(|record| record.kind == kind) else {
            return Ok(Self(String::new()));
        };
        if record.length > MAX_XML_BYTES {
            refuse!("the {kind} record has {} bytes, past the limit of {MAX_XML_BYTES}", record.length);
        }
        Ok(Self(String::from_utf8_lossy(&file.read(record.start, record.length, kind)?).into_owned()))
    }

    fn element(&self, name: &str) -> Option<&str> {
        let (_, rest) = self.0.split_once(&format!("<{name}>"))?;
        Some(rest.split_once('<')?.0.trim())
    }
}

fn lattice(format: &Xml, scidac: &Xml, given: Option<Lattice>) -> Result<Lattice> {
    let stated = ["lx", "ly", "lz", "lt"].map(|name| format.element(name));
    let extents: Vec<&str> = match (stated, scidac.element("dims"), given) {
        ([Some(x), Some(y), Some(z), Some(t)], _, _) => vec![x, y, z, t],
        (_, Some(dims), _) => dims.split_whitespace().collect(),
        (_, None, Some(given)) => return Ok(given),
        (_, None, None) => {
            refuse!("the file does not state its lattice; give it with the `lattice` of `Gauge::read`")
        }
    };
    let [x, y, z, t] = extents[..] else {
        refuse!("the lattice has {} dimensions; only four are read", extents.len());
    };
    agreed_lattice([extent("lx", x)?, extent("ly", y)?, extent("lz", z)?, extent("lt", t)?], given)
}

/// The encoding that `format` allows and that fills `length` bytes.
fn encoding(format: &Xml, lattice: Lattice, length: u64) -> Result<Encoding> {
    if let Some(field) = format.element("field").filter(|field| *field != "su3gauge") {
        refuse!("the field is {}; only su3gauge is read", quoted(field));
    }
    let rows = match format.element("rows") {
        None | Some("3") => 3,
        Some("2") => 2,
        Some(other) => refuse!("each link has {} rows; only 2 and 3 are read", quoted(other)),
    };
    let sizes: &[usize] = match format.element("precision") {
        None => &[4, 8],
        Some("32") => &[4],
        Some("64") => &[8],
        Some(other) => refuse!("the precision is {}; only 32 and 64 are read", quoted(other)),
    };
    let allowed = sizes.iter().map(|&real_bytes| Encoding { real_bytes, rows, big_endian: true });
    if let Some(encoding) = allowed.clone().find(|encoding| encoding.size(lattice) == length) {
        return Ok(encoding);
    }
    let needs: Vec<_> = allowed.map(|each| format!("{} for {each} links", each.size(lattice))).collect();
    refuse!(
        "the links take {length} bytes, but a {lattice} lattice needs {}; the extents are wrong, or the \
         group is not SU(3)",
        needs.join(" or ")
    )
}
