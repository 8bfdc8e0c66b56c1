//! Cutting a line into its cells.

use std::collections::VecDeque;
use std::io::{self, Read};

use csv::StringRecord;

use super::number::number;

/// The most lines that a quoted cell may run over.
pub(super) const MAX_CELL_LINES: usize = 16;

/// What stands between two cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Separator {
    Character(u8),
    Spaces,
}

pub(super) enum Splitter {
    Csv(u8, Box<csv::Reader<Feed>>),
    Spaces,
}

impl Splitter {
    pub(super) fn new(separator: Separator) -> Self {
        let Separator::Character(mark) = separator else { return Self::Spaces };
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(mark)
            .from_reader(Feed::default());
        Self::Csv(mark, Box::new(reader))
    }

    /// That of the separator under which the most cells of these lines are numbers.
    pub(super) fn best_for(lines: &[&str]) -> Self {
        // The last of equals wins: `0,5;1` is two numbers, not the comma's two and a bad cell.
        let candidates = [Some(b','), None, Some(b'\t'), Some(b';')];
        let present = |mark: &Option<u8>| {
            mark.is_none_or(|mark| lines.iter().any(|line| line.contains(char::from(mark))))
        };
        let scored = |mark: Option<u8>| {
            let mut splitter = Self::new(mark.map_or(Separator::Spaces, Separator::Character));
            let (mut rows, mut text) = (Vec::new(), String::new());
            for line in lines {
                // After a stray quote, the rows below must still have their say.
                let is_row = !line.contains('"') && mark.is_some_and(|mark| line.contains(char::from(mark)));
                let goes_on = splitter.is_quote_open() && !is_row && text.lines().count() < MAX_CELL_LINES;
                rows.truncate(rows.len() - usize::from(goes_on));
                text = if goes_on { format!("{text}\n{line}") } else { line.to_string() };
                rows.push(splitter.split(&text));
            }
            (score(&rows), splitter)
        };
        let best = candidates.into_iter().filter(present).map(scored).max_by_key(|(score, _)| *score);
        best.map_or(Self::Spaces, |(_, splitter)| splitter)
    }

    pub(super) fn separator(&self) -> Separator {
        match self {
            Self::Csv(mark, _) => Separator::Character(*mark),
            Self::Spaces => Separator::Spaces,
        }
    }

    /// `text` may have line breaks only inside quotes.
    pub(super) fn split(&mut self, text: &str) -> StringRecord {
        let mut cells = StringRecord::with_capacity(text.len(), 8);
        match self {
            Self::Csv(_, reader) => {
                reader.get_mut().load(text);
                // Only bad UTF-8 or a failing source is an error. An empty line has no record at all.
                if !text.trim_start_matches('\u{feff}').is_empty() {
                    let _ = reader.read_record(&mut cells);
                }
            }
            Self::Spaces => split_at_spaces(text, &mut cells),
        }
        cells
    }

    /// Whether the last text ended inside a quoted cell, which then goes on in the next line.
    pub(super) fn is_quote_open(&self) -> bool {
        matches!(self, Self::Csv(_, reader) if reader.get_ref().ran_out)
    }
}

/// Two for each number, less one for each other cell. Titles and headers have no say, so no line counts against.
fn score(lines: &[StringRecord]) -> usize {
    let rows = || lines.iter().filter(|cells| cells.len() > 1);
    let (width, most_filled) = (rows().map(StringRecord::len).max(), rows().map(filled).max().unwrap_or(0));
    // Empty cells are missing values in a grid, and otherwise a sign of tabs that only line the columns up.
    let is_grid = rows().all(|cells| Some(cells.len()) == width)
        && (0..most_filled).all(|column| rows().any(|cells| !bare(&cells[column]).is_empty()));
    let line_score = |cells: &StringRecord| {
        let counted = cells.iter().take(filled(cells)).map(bare).filter(|cell| !(is_grid && cell.is_empty()));
        (3 * counted.clone().filter_map(number).count()).saturating_sub(counted.count())
    };
    lines.iter().map(line_score).sum()
}

/// Gives the CSV reader one record at a time, so that it never sees the comments between them.
#[derive(Default)]
pub(super) struct Feed {
    bytes: VecDeque<u8>,
    ran_out: bool,
}

impl Feed {
    fn load(&mut self, text: &str) {
        self.bytes.clear();
        self.bytes.extend(text.as_bytes());
        self.bytes.push_back(b'\n');
        self.ran_out = false;
    }
}

impl Read for Feed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // The reader asks for more than the line only inside quotes. Closing them keeps it fit for the next.
        if self.bytes.is_empty() {
            self.bytes.extend(b"\"\n");
            self.ran_out = true;
        }
        self.bytes.read(buffer)
    }
}

fn split_at_spaces(line: &str, cells: &mut StringRecord) {
    let has_tabs = line.contains('\t');
    for piece in line.split('\t').map(str::trim).filter(|piece| !piece.is_empty()) {
        // Between tabs, `Star 2` is one name, and a space that does not break groups digits, as in `1 250`.
        let is_name = has_tabs && piece.split(' ').next().and_then(number).is_none();
        let mut quoted = false;
        let ends_cell = |c: char| {
            quoted ^= c == '"';
            !is_name && !quoted && c.is_whitespace() && (c.is_ascii() || !has_tabs)
        };
        cells.extend(piece.split(ends_cell).filter(|cell| !cell.is_empty()));
    }
}

/// A cell without the spaces and quotes around it.
pub(super) fn bare(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\u{feff}' | '\x1a'))
}

/// How many cells there are, up to the last that is not empty.
pub(super) fn filled(cells: &StringRecord) -> usize {
    cells.len() - cells.iter().rev().take_while(|cell| bare(cell).is_empty()).count()
}
