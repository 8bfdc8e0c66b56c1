//! Pattern files. They are recognised by content, and read in two passes: the first finds where the
//! live cells lie, so that whatever is too large is refused before memory is taken for it.

#[cfg(any(test, fuzzing))]
mod fuzz;
mod life1;
mod macrocell;
mod plaintext;
mod raster;
mod rle;
#[cfg(test)]
mod tests;
mod text;

use std::borrow::Cow;
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use glam::I64Vec2;

use self::text::{Line, Lines, MAX_COORDINATE};
use super::bitmap::Bitmap;
use super::grid::Grid;
use super::pattern::{Admit, Overrides, Pattern};
use super::rect::Rect;
use super::rule::is_life_history;
use crate::error::{Result, refuse};
use crate::formats::text::{WORD, decode, excerpt};
use crate::formats::{self, MAX_STREAM_BYTES, Preview, atomic, image, npy};

/// The largest file that is read: the RLE of a 32768² soup fits.
const MAX_FILE_BYTES: u64 = 1 << 30;
/// The longest rule, with its grid. The longest MAP rules have 89 characters.
const MAX_RULE_BYTES: usize = 200;

/// What a file says besides its cells.
#[derive(Default)]
struct Heading<'a> {
    /// Read as far as the rule's first character.
    rule: Option<Line<'a>>,
    generation: u64,
    placement: Placement,
}

#[derive(Clone, Copy)]
enum Placement {
    /// The cell that the file calls (0, 0) lies here.
    At(I64Vec2),
    /// A box of this size, or as much larger as the cells need, lies in the middle of a bounded grid.
    /// On the unbounded plane it starts at the origin.
    Centred(I64Vec2),
}

impl Default for Placement {
    fn default() -> Self {
        Self::At(I64Vec2::ZERO)
    }
}

/// What the cell states of a file mean.
#[derive(Clone, Copy, PartialEq)]
enum States {
    Two,
    LifeHistory,
}

impl States {
    fn is_alive(self, state: i64) -> Result<bool, String> {
        match (self, state) {
            (_, 0 | 1) | (Self::LifeHistory, 2..=5) => Ok(state % 2 == 1),
            (Self::LifeHistory, 6) => {
                Err("LifeHistory's state 6 kills its neighbours, which no two-state rule does; erase it"
                    .into())
            }
            _ => Err(format!("a cell has state {state}, but quadpass runs only two states: dead and alive")),
        }
    }
}

/// The cells of a file, in the file's own coordinates.
trait Body {
    /// Calls `visit(x, y, length)` for each run of live cells.
    fn runs(&self, states: States, visit: &mut dyn FnMut(i64, i64, i64)) -> Result<()>;

    /// Checks the cells, and finds the smallest rectangle that holds the live ones.
    fn measure(&mut self, states: States) -> Result<Rect> {
        let mut bounds = Rect::default();
        self.runs(states, &mut |x, y, length| {
            bounds = bounds.union(Rect::new(I64Vec2::new(x, y), I64Vec2::new(length, 1)));
        })?;
        Ok(bounds)
    }
}

pub(super) fn read(path: &Path, overrides: &Overrides, admit: Admit) -> Result<Pattern> {
    formats::load(path, MAX_FILE_BYTES, screen, |bytes| parse(bytes, overrides, admit))
}

/// Refuses a pattern whose header states too large a size, a long file that states none, and a tree of too many
/// nodes.
fn screen(preview: Preview) -> Result<()> {
    match preview.start {
        [0x1f, 0x8b, ..] => return gunzip(preview.stream(), &mut io::sink()),
        start if npy::is_npy(start) => return raster::size(start).map(drop),
        _ => {}
    }
    let text = text_of(preview.start)?;
    let lines = Lines::new(text.rsplit_once('\n').map_or("", |(whole_lines, _)| whole_lines));
    match Kind::of(&lines) {
        Ok(Kind::Rle) if rle::open(lines)?.1.has_header => Ok(()),
        _ if preview.length.is_some_and(|length| length > MAX_STREAM_BYTES) => refuse!(
            "this is larger than the limit of {} MiB for a pattern that states no size; save it as RLE",
            MAX_STREAM_BYTES >> 20
        ),
        Ok(Kind::Macrocell) => macrocell::screen(preview),
        _ => Ok(()),
    }
}

pub(super) fn parse(bytes: &[u8], overrides: &Overrides, admit: Admit) -> Result<Pattern> {
    let [0x1f, 0x8b, ..] = bytes else { return parse_unpacked(bytes, overrides, admit) };
    let mut unpacked = Vec::new();
    gunzip(bytes, &mut unpacked)?;
    parse_unpacked(&unpacked, overrides, admit)
}

fn gunzip(packed: impl BufRead, out: &mut impl Write) -> Result<()> {
    match io::copy(&mut MultiGzDecoder::new(packed).take(MAX_STREAM_BYTES + 1), out) {
        Ok(..=MAX_STREAM_BYTES) => Ok(()),
        Ok(_) => {
            refuse!(
                "the gzip stream unpacks to more than the limit of {} MiB; gunzip it",
                MAX_STREAM_BYTES >> 20
            )
        }
        Err(cause) => refuse!("the gzip stream is damaged ({cause}); get the file again"),
    }
}

fn parse_unpacked(bytes: &[u8], overrides: &Overrides, admit: Admit) -> Result<Pattern> {
    if npy::is_npy(bytes) {
        return build(raster::open(bytes)?, overrides, admit);
    }
    let text = text_of(bytes)?;
    let lines = Lines::new(&text);
    match Kind::of(&lines)? {
        Kind::Rle => build(rle::open(lines)?, overrides, admit),
        Kind::Plaintext => build(plaintext::open(lines), overrides, admit),
        Kind::Life1 => build(life1::open(lines), overrides, admit),
        Kind::Macrocell => {
            macrocell::screen(Preview::of(text.as_bytes()))?;
            build(macrocell::open(lines)?, overrides, admit)
        }
    }
}

fn text_of(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if image::is_png(bytes) {
        refuse!("this is a PNG image; name a pattern file, such as RLE");
    }
    decode(bytes)
}

/// The formats that are text.
enum Kind {
    Rle,
    Plaintext,
    Life1,
    Macrocell,
}

impl Kind {
    fn of(lines: &Lines) -> Result<Self> {
        let Some(mut first) = lines.clone().next() else {
            refuse!("there is nothing in it; name a pattern file")
        };
        if first.take("[M2]") {
            return Ok(Self::Macrocell);
        }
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

fn build((heading, mut body): (Heading, impl Body), overrides: &Overrides, admit: Admit) -> Result<Pattern> {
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
    Ok(Pattern { rule, grid, generation: heading.generation, cells: cells.moved(origin) })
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
    let (origin, needed) = match placement {
        Placement::At(origin) => (origin, bounds.moved(origin)),
        Placement::Centred(_) if grid == Grid::UNBOUNDED => (I64Vec2::ZERO, bounds),
        Placement::Centred(size) => {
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
    ("png", raster::write_png),
    ("npy", raster::write_npy),
];

pub(super) fn write(pattern: &Pattern, path: &Path) -> Result<()> {
    formats::by_extension(path, WRITERS)?(pattern, path)
}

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
