//! A recording's file: a line with its version, records, and a checksum. `docs/faults.md` describes it.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::records::{ArrayRecord, Bytes, KernelRecord, StageRecord, Step, Summary};
use crate::error::{Error, Result, refuse};
use crate::formats::text::{COMPLAINT, excerpt};
use crate::formats::{self, Input};
use crate::host;
use crate::stream::Format;

const MAGIC: &str = "quadpass recording ";
const VERSION: u32 = 1;

/// Of the whole file.
pub(super) const MAX_BYTES: usize = 256 << 20;
/// Of one record of JSON, which takes several times that once it is parsed.
const MAX_JSON_BYTES: usize = 4 << 20;
/// More than the arrays of a recording could place.
pub(super) const MAX_PRIMITIVES: usize = 1 << 28;
/// The most of each thing that a pass or a kernel lists. A driver grants fewer.
const MAX_LISTED: usize = 256;
const MAX_NAME_BYTES: usize = 4096;

const BYTES: u8 = b'B';
const KERNEL: u8 = b'K';
const PASS: u8 = b'P';
const SUMMARY: u8 = b'S';

/// The records so far.
#[derive(Default)]
pub(super) struct Writer {
    records: Vec<u8>,
    /// The number and the place of each record of bytes, by their checksum.
    known: HashMap<u32, Vec<(Bytes, Range<usize>)>>,
    stored: usize,
    /// Where the last whole pass ends.
    kept: usize,
}

impl Writer {
    /// Stores `bytes`, unless it has them.
    pub(super) fn bytes(&mut self, bytes: &[u8]) -> Bytes {
        let alike = self.known.entry(crc32fast::hash(bytes)).or_default();
        if let Some((number, _)) = alike.iter().find(|(_, place)| self.records[place.clone()] == *bytes) {
            return *number;
        }
        append(&mut self.records, BYTES, bytes);
        alike.push((self.stored, self.records.len() - bytes.len()..self.records.len()));
        self.stored += 1;
        self.stored - 1
    }

    pub(super) fn kernel(&mut self, kernel: &KernelRecord) {
        append(&mut self.records, KERNEL, &json(kernel));
    }

    /// Adds a pass, if it fits with all that was stored for it.
    pub(super) fn pass(&mut self, step: &Step) -> bool {
        append(&mut self.records, PASS, &json(step));
        if !self.is_full() {
            self.kept = self.records.len();
        }
        !self.is_full()
    }

    pub(super) fn is_full(&self) -> bool {
        const ROOM_FOR_THE_REST: usize = 4096;
        self.records.len() > MAX_BYTES - ROOM_FOR_THE_REST
    }

    pub(super) fn write(&self, mut out: impl Write, summary: &Summary) -> io::Result<()> {
        let (first_line, mut last) = (format!("{MAGIC}{VERSION}\n"), Vec::new());
        append(&mut last, SUMMARY, &json(summary));
        let mut checksum = crc32fast::Hasher::new();
        for part in [first_line.as_bytes(), &self.records[..self.kept], &last] {
            checksum.update(part);
            out.write_all(part)?;
        }
        out.write_all(&checksum.finalize().to_le_bytes())
    }
}

fn append(records: &mut Vec<u8>, kind: u8, contents: &[u8]) {
    records.push(kind);
    records.extend((contents.len() as u32).to_le_bytes());
    records.extend_from_slice(contents);
}

fn json(record: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(record).expect("a record has only strings and whole numbers")
}

/// A file whose records all fit each other.
#[derive(Default)]
pub(crate) struct Recording {
    file: Vec<u8>,
    stored: Vec<Range<usize>>,
    pub(super) kernels: Vec<KernelRecord>,
    pub(super) steps: Vec<Step>,
    pub(crate) summary: Summary,
}

impl Recording {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        formats::load(path, MAX_BYTES as u64, Self::parse)
    }

    pub(super) fn parse(input: Input<'_>) -> Result<Self> {
        let mut next = check_version(input.start())?;
        host::require_memory(input.length().unwrap_or(0), "this recording")?;
        let mut recording = Self { file: input.bytes()?.into_owned(), ..Self::default() };
        let end = match recording.file.split_last_chunk() {
            Some((rest, checksum)) if crc32fast::hash(rest) == u32::from_le_bytes(*checksum) => rest.len(),
            _ => refuse!(
                "this recording is cut short or damaged, as its checksum shows; copy it again, as binary"
            ),
        };
        loop {
            let start = next;
            let damaged = |cause: String| {
                Error::Input(format!(
                    "this recording is damaged at byte {start}: {}",
                    excerpt(&cause, COMPLAINT)
                ))
            };
            let (kind, place) =
                recording.record_at(next, end).ok_or_else(|| damaged("it has no end".into()))?;
            next = place.end;
            recording.add(kind, place).map_err(damaged)?;
            match kind {
                SUMMARY if next == end => return Ok(recording),
                SUMMARY => return Err(damaged("it goes on after its end".into())),
                _ => {}
            }
        }
    }

    /// How many passes it holds.
    pub(crate) fn len(&self) -> usize {
        self.steps.len()
    }

    pub(super) fn bytes(&self, number: Bytes) -> &[u8] {
        &self.file[self.stored[number].clone()]
    }

    pub(super) fn text(&self, number: Bytes) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(number))
    }

    fn record_at(&self, start: usize, end: usize) -> Option<(u8, Range<usize>)> {
        let ([kind, length @ ..], rest) = self.file.get(start..end)?.split_first_chunk::<5>()?;
        let contents = rest.get(..u32::from_le_bytes(*length) as usize)?;
        Some((*kind, start + 5..start + 5 + contents.len()))
    }

    fn add(&mut self, kind: u8, place: Range<usize>) -> Result<(), String> {
        let contents = &self.file[place.clone()];
        match kind {
            // Each is stored once, so a file of empty ones is none of ours.
            BYTES if self.stored.len() > MAX_LISTED * (self.steps.len() + 4) => {
                return Err("no pass uses this".into());
            }
            BYTES => self.stored.push(place),
            KERNEL => {
                let kernel: KernelRecord = parse_json(contents)?;
                self.check_stage(&kernel.vertex).and_then(|()| self.check_stage(&kernel.fragment))?;
                require(self.kernels.len() <= self.steps.len(), "no pass uses a kernel")?;
                self.kernels.push(kernel);
            }
            PASS => {
                let step = parse_json(contents)?;
                self.check_step(&step)?;
                self.steps.push(step);
            }
            SUMMARY => self.summary = parse_json(contents)?,
            _ => return Err("no record is of this kind".into()),
        }
        Ok(())
    }

    fn length_of(&self, number: Bytes) -> Result<usize, String> {
        self.stored.get(number).map(Range::len).ok_or_else(|| "it names bytes that it has not stored".into())
    }

    fn check_stage(&self, stage: &StageRecord) -> Result<(), String> {
        /// That of a shader, with room for its macros.
        const MAX_TEXT_BYTES: usize = 2 << 20;
        require(stage.defines.len() <= 16 * MAX_LISTED, "a shader has too many macros")?;
        let least = 1 + usize::from(stage.follows_another);
        require(
            (least..=MAX_LISTED).contains(&stage.files.len()),
            "a shader has too few files, or too many",
        )?;
        for (name, text) in
            stage.files.iter().map(|(name, text)| (name.as_str(), *text)).chain([("", stage.text)])
        {
            let fits = name.len() <= MAX_NAME_BYTES && self.length_of(text)? <= MAX_TEXT_BYTES;
            require(fits, "a shader or its name is too long")?;
        }
        Ok(())
    }

    fn check_step(&self, step: &Step) -> Result<(), String> {
        require(step.kernel < self.kernels.len(), "a pass names a kernel that is not stored")?;
        require(!step.targets.is_empty(), "a pass writes nothing")?;
        let listed = step.inputs.len() + step.targets.len() + step.blocks.len();
        require(listed <= MAX_LISTED && step.targets.len() <= 8, "a pass has too many arrays")?;
        require(step.primitives().unwrap_or(0) <= MAX_PRIMITIVES, "a pass has too many points or triangles")?;
        for uniform in &step.uniforms {
            let is_whole =
                !uniform.words.is_empty() && uniform.words.len().is_multiple_of(uniform.kind.components());
            require(is_whole, "the numbers of a uniform do not fit its type")?;
        }
        for (_, data) in &step.blocks {
            require(self.length_of(*data)?.is_multiple_of(4), "a uniform block ends within a number")?;
        }
        step.inputs.iter().try_for_each(|array| self.check_array(array, array.data))?;
        for (place, target) in step.outputs().enumerate() {
            let array = &target.before;
            self.check_array(array, array.data).and_then(|()| self.check_array(array, target.after))?;
            require(
                (array.format == Format::Depth) == (place == step.targets.len()),
                "a depth buffer is out of place",
            )?;
            require((1..=array.format.channels()).contains(&target.channels), "a target lacks its channels")?;
        }
        Ok(())
    }

    fn check_array(&self, array: &ArrayRecord, data: Bytes) -> Result<(), String> {
        require(array.variable.len() <= MAX_NAME_BYTES, "a name is too long")?;
        let wanted = array.shape.len().checked_mul(array.format.bytes());
        require(wanted == Some(self.length_of(data)?), "the bytes of an array do not fit its shape")
    }
}

fn require(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}

fn parse_json<T: DeserializeOwned>(contents: &[u8]) -> Result<T, String> {
    require(contents.len() <= MAX_JSON_BYTES, "a record is too long")?;
    serde_json::from_slice(contents).map_err(|error| error.to_string().escape_debug().to_string())
}

/// Returns the length of the first line.
fn check_version(start: &[u8]) -> Result<usize> {
    let Some(rest) = start.strip_prefix(MAGIC.as_bytes()) else {
        refuse!("this is no recording of passes, which would begin with {:?}", MAGIC.trim_end());
    };
    let line = rest.split(|&byte| byte == b'\n').next().unwrap_or_default();
    match str::from_utf8(line).ok().and_then(|digits| digits.parse::<u32>().ok()) {
        Some(VERSION) => Ok(MAGIC.len() + line.len() + 1),
        Some(other) => {
            refuse!("this recording has version {other}, but this quadpass reads {VERSION}; upgrade quadpass")
        }
        None => refuse!("the first line of this recording is damaged; copy it again, as binary"),
    }
}
