//! Pattern files. They are recognised by content, and read in two passes: the first finds where the
//! live cells lie, so that whatever is too large is refused before memory is taken for it.

mod contents;
#[cfg(any(test, fuzzing))]
mod fuzz;
mod life1;
mod line;
mod macrocell;
mod plaintext;
mod raster;
mod rle;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use glam::I64Vec2;

use self::contents::{Cells, Heading, Placement, States};
use self::line::{Line, Lines};
use super::bitmap::{Bitmap, MAX_COORDINATE, check_size};
use super::grid::Grid;
use super::pattern::{Overrides, Pattern};
use super::rect::Rect;
use super::rule::is_life_history;
use crate::error::{Error, Result, refuse};
use crate::formats::text::{WORD, decode, excerpt};
use crate::formats::{self, Input, MAX_STREAM_BYTES, Reading, atomic, image, npy};

/// The largest file that is read: the RLE of a 32768² soup fits.
const MAX_FILE_BYTES: u64 = 1 << 30;
/// The longest rule, with its grid. The longest MAP rules have 89 characters.
const MAX_RULE_BYTES: usize = 200;

/// Judges the size of a pattern that is about to be laid out.
pub(crate) type Admit<'a> = &'a dyn Fn(Rect) -> Result<()>;

impl Pattern {
    /// Reads RLE, plaintext, Life 1.05 or 1.06, macrocell or `.npy`, any of them gzipped, and places
    /// the cells where Golly would.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::parse_with(bytes, &Overrides::default())
    }

    /// As [`parse`](Self::parse), on another grid or under another rule.
    pub fn parse_with(bytes: &[u8], overrides: &Overrides) -> Result<Self> {
        Ok(parse(Input::of(bytes), overrides, &|_| Ok(()))?.value)
    }

    /// As [`parse_with`](Self::parse_with), from a file, or from standard input if `path` is `-`.
    pub fn read(path: &Path, overrides: &Overrides) -> Result<Self> {
        Ok(Self::read_if(path, overrides, &|_| Ok(()))?.value)
    }

    /// The same, unless `admit` refuses its [extent](Self::extent). A few bytes may describe a gigabyte of cells.
    pub(crate) fn read_if(path: &Path, overrides: &Overrides, admit: Admit) -> Result<Reading<Self>> {
        formats::load(path, MAX_FILE_BYTES, |input| parse(input, overrides, admit))
    }

    /// The thesis's pattern, on a 1024x1024 plane unless overridden.
    pub(crate) fn r_pentomino(overrides: &Overrides) -> Result<Self> {
        let (rule, grid) = overrides.apply_to_default()?;
        Self::parse(format!("x = 3, y = 3, rule = {rule}{grid}\nb2o$2o$bo!").as_bytes())
    }

    /// Replaces a file, wholly or not at all. The extension picks the format: `.rle` and `.rle.gz`
    /// keep everything; `.cells` (plaintext), `.png` and `.npy` keep the cells alone.
    pub fn write(&self, path: &Path) -> Result<()> {
        formats::by_extension(path, WRITERS)?(self, path)
    }

    /// Writes a PNG with the live cells black on white. Golly takes every pixel that is not white for alive.
    pub(crate) fn write_black_on_white(&self, path: &Path) -> Result<()> {
        raster::write_png(self, path, u8::MAX)
    }
}

fn parse(input: Input, overrides: &Overrides, admit: Admit) -> Result<Reading<Pattern>> {
    if input.start().starts_with(&[0x1f, 0x8b]) {
        return parse_unpacked(Input::of(&gunzip(input)?), overrides, admit);
    }
    parse_unpacked(input, overrides, admit)
}

fn gunzip(input: Input) -> Result<Vec<u8>> {
    let limit = MAX_STREAM_BYTES >> 20;
    let too_long =
        || Error::Input(format!("the gzip stream unpacks to more than the limit of {limit} MiB; gunzip it"));
    if input.length() > Some(MAX_STREAM_BYTES) {
        return Err(too_long());
    }
    let packed = input.bytes()?;
    let unpack = |out: &mut dyn Write| match io::copy(
        &mut MultiGzDecoder::new(&*packed).take(MAX_STREAM_BYTES + 1),
        out,
    ) {
        Ok(length @ ..=MAX_STREAM_BYTES) => Ok(length as usize),
        Ok(_) => Err(too_long()),
        Err(cause) => refuse!("the gzip stream is damaged ({cause}); get the file again"),
    };
    // It is measured before it is held, since a small file can unpack to any length.
    let mut unpacked = Vec::with_capacity(unpack(&mut io::sink())?);
    unpack(&mut unpacked)?;
    Ok(unpacked)
}

fn parse_unpacked(input: Input, overrides: &Overrides, admit: Admit) -> Result<Reading<Pattern>> {
    if npy::is_npy(input.start()) {
        return build(raster::open(input)?, overrides, admit);
    }
    let start = text_of(input.start())?;
    if input.length() > Some(MAX_STREAM_BYTES) {
        check_stated_size(&start)?;
    }
    if start.trim_ascii_start().starts_with("[M2]") {
        return build(macrocell::open(Lines::new(&macrocell::read_text(input)?))?, overrides, admit);
    }
    let bytes = input.bytes()?;
    let text = decode(&bytes)?;
    let lines = Lines::new(&text);
    match Kind::of(&lines)? {
        Kind::Rle => build(rle::open(lines)?, overrides, admit),
        Kind::Plaintext => build(plaintext::open(lines), overrides, admit),
        Kind::Life1 => build(life1::open(lines), overrides, admit),
    }
}

/// A long file is read only if it starts with an RLE header whose size is within the limits.
fn check_stated_size(start: &str) -> Result<()> {
    let lines = Lines::new(start.rsplit_once('\n').map_or("", |(whole_lines, _)| whole_lines));
    let size = if matches!(Kind::of(&lines), Ok(Kind::Rle)) { rle::open(lines)?.1.size } else { None };
    let Some(size) = size else {
        refuse!(
            "this is larger than the limit of {} MiB for a pattern that states no size; save it as RLE",
            MAX_STREAM_BYTES >> 20
        );
    };
    check_size("the pattern", Rect::centred(size))
}

fn text_of(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if image::is_png(bytes) {
        refuse!("this is a PNG image; name a pattern file, such as RLE");
    }
    decode(bytes)
}

/// The formats that draw or list their cells as text.
enum Kind {
    Rle,
    Plaintext,
    Life1,
}

impl Kind {
    fn of(lines: &Lines) -> Result<Self> {
        let Some(mut first) = lines.clone().next() else {
            refuse!("there is nothing in it; name a pattern file")
        };
        if first.take("#MCell") {
            let game = lines.clone().find_map(|mut line| line.take("#GAME").then_some(line.rest()));
            let game = excerpt(&String::from_utf8_lossy(game.unwrap_or(b"Life")), WORD);
            refuse!("this is an MCell file ({game}), which quadpass does not read; save it as RLE in Golly");
        }
        let body = lines.clone().find(|line| !line.is_comment() && !plaintext::is_comment(line));
        let is_life1 = first.take_word("#Life") && first.take("1.0");
        Ok(match body {
            _ if is_life1 => Self::Life1,
            Some(line) if rle::starts_with(line) => Self::Rle,
            Some(_) if lines.clone().any(|mut line| line.take("#P ")) => Self::Life1,
            Some(_) => Self::Plaintext,
            None if plaintext::is_comment(&first) => Self::Plaintext,
            None => refuse!("there are only comments in it, and no cells"),
        })
    }
}

fn build(
    (heading, mut body): (Heading, impl Cells),
    overrides: &Overrides,
    admit: Admit,
) -> Result<Reading<Pattern>> {
    let stated = heading.rule.map_or(Ok(String::new()), rule_text)?;
    let (rule, grid) = overrides.apply(&stated).map_err(|error| match heading.rule {
        Some(line) if *overrides == Overrides::default() => line.error(error),
        _ => error,
    })?;
    let annotated = stated.split(':').next().is_some_and(is_life_history);
    let states = if annotated { States::LifeHistory } else { States::Two };

    let bounds = body.measure(states)?;
    let origin = place(heading.placement, bounds, grid)?;
    admit(grid.extent(bounds.moved(origin)))?;
    // A few bytes can describe a pattern that is within the limits, and would take all of a fuzzer's time.
    if cfg!(fuzzing) && bounds.area() > 1 << 20 {
        refuse!("the pattern is too large to fuzz");
    }
    let mut cells = Bitmap::new(bounds)?;
    body.runs(states, &mut |x, y, length| cells.set_run(x, y, length))?;
    let value = Pattern { rule, grid, generation: heading.generation, cells: cells.moved(origin) };
    Ok(Reading { notes: heading.notes, ..Reading::new(value, "pattern") })
}

fn rule_text(line: Line) -> Result<String> {
    if line.rest().len() > MAX_RULE_BYTES {
        return Err(line.error(format!("the rule is past the limit of {MAX_RULE_BYTES} characters")));
    }
    let text: String = String::from_utf8_lossy(line.rest()).split_whitespace().collect();
    Ok(excerpt(text.trim_end_matches(','), MAX_RULE_BYTES))
}

/// Where the file's cell (0, 0) goes, given the `bounds` of its live cells.
fn place(placement: Placement, bounds: Rect, grid: Grid) -> Result<I64Vec2> {
    let top_left = grid.extent(Rect::default()).start;
    let fits = |rect: Rect| grid.check_holds(rect).is_ok();
    let (origin, needed) = match placement {
        Placement::At(origin) => (origin, bounds.moved(origin)),
        _ if grid == Grid::UNBOUNDED => (I64Vec2::ZERO, bounds),
        Placement::Stated(size)
            if (size.min_element() == 0 || !fits(Rect::centred(size))) && fits(bounds.moved(top_left)) =>
        {
            (top_left, bounds.moved(top_left))
        }
        Placement::Centred(size) | Placement::Stated(size) => {
            let frame = Rect::centred(size.max(bounds.end));
            (frame.start, frame)
        }
    };
    if needed.start.abs().max((needed.end - 1).abs()).max_element() > MAX_COORDINATE {
        refuse!("the pattern reaches past the limit of {MAX_COORDINATE} cells from the origin");
    }
    grid.check_holds(needed)?;
    Ok(origin)
}

type Writer = fn(&Pattern, &Path) -> Result<()>;

const WRITERS: &[(&str, Writer)] = &[
    ("rle", |pattern, path| atomic::write(path, |out| rle::write(pattern, out))),
    ("rle.gz", write_gzipped_rle),
    ("cells", write_plaintext),
    ("txt", write_plaintext),
    ("png", |pattern, path| raster::write_png(pattern, path, 0)),
    ("npy", raster::write_npy),
];

/// Proves that `path` names a format, before the work of making a pattern.
pub(crate) fn check_extension(path: &Path) -> Result<()> {
    formats::by_extension(path, WRITERS).map(drop)
}

fn write_plaintext(pattern: &Pattern, path: &Path) -> Result<()> {
    atomic::write(path, |out| plaintext::write(pattern, out))
}

fn write_gzipped_rle(pattern: &Pattern, path: &Path) -> Result<()> {
    atomic::write(path, |out| {
        let mut packer = BufWriter::new(GzEncoder::new(out, Compression::default()));
        rle::write(pattern, &mut packer)?;
        packer.into_inner().map_err(|error| error.into_error())?.finish()?.flush()
    })
}
