//! How a table was saved: its comments, its separator and its way of writing a number.

/// A row that starts with one of these is broken. Taken for a comment, it would vanish without a word.
const SPREADSHEET_ERRORS: [&str; 8] =
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"];

/// One line, sorted by what it may hold.
pub(super) enum Line<'a> {
    Blank,
    Comment(&'a str),
    Content(&'a str),
}

impl<'a> Line<'a> {
    pub(super) fn of(line: &'a str) -> Self {
        let start = line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if SPREADSHEET_ERRORS.iter().any(|error| start.starts_with(error)) {
            return Self::Content(line);
        }
        if let Some(comment) = ["#", "%", "!", "//", "```"].iter().find_map(|mark| start.strip_prefix(mark)) {
            return Self::Comment(comment.trim());
        }
        // Likewise a remark at the end of a line must follow a space.
        let content = [" #", "\t# "].iter().fold(line, |text, mark| text.split(mark).next().unwrap_or(text));
        let is_filler = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\u{1a}');
        if content.chars().all(is_filler) { Self::Blank } else { Self::Content(content) }
    }
}

/// What stands between two cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Separator {
    Character(char),
    Spaces,
}

impl Separator {
    /// The separator under which the most cells of these lines are numbers.
    pub(super) fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let content = |line| if let Line::Content(content) = Line::of(line) { Some(content) } else { None };
        let voters: Vec<&str> = lines.filter_map(content).collect();
        let score = |separator: &Self| -> i64 {
            let line_score = |line: &&str| -> i64 {
                let cells = separator.split(line).take(super::MAX_COLUMNS);
                // Titles and headers have no say, so a line never counts against a separator.
                cells.map(|cell| if number(cell).is_some() { 2 } else { -1 }).sum::<i64>().max(0)
            };
            voters.iter().map(line_score).sum()
        };
        // The last of equals wins: `0,5;1` is two numbers, not the comma's two and a bad cell.
        let candidates = [Self::Character(','), Self::Spaces, Self::Character('\t'), Self::Character(';')];
        let present = |separator: &Self| match *separator {
            Self::Character(mark) => voters.iter().any(|line| line.contains(mark)),
            Self::Spaces => true,
        };
        candidates.into_iter().filter(present).max_by_key(score).unwrap_or(Self::Spaces)
    }

    /// The cells of a line, without their quotes and without the empty ones at its end.
    pub(super) fn split(self, line: &str) -> impl Iterator<Item = &str> {
        // Where tabs part the cells, a space that does not break groups digits, as in `1 250`.
        let only_ascii = !line.is_ascii() && line.contains('\t');
        let separates = move |c: char| match self {
            Self::Character(mark) => c == mark,
            Self::Spaces => c.is_whitespace() && (c.is_ascii() || !only_ascii),
        };
        let mut quoted = false;
        let ends_cell = move |c: char| {
            quoted ^= c == '"';
            !quoted && separates(c)
        };
        line.trim_end_matches(move |c: char| separates(c) || c.is_whitespace())
            .split(ends_cell)
            .filter(move |cell| self != Self::Spaces || !cell.is_empty())
            .map(|cell| cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\u{feff}')))
    }
}

/// A cell's value. It may have a decimal comma, a typographic minus, or Fortran's `1.0D-03` and `1.0-103`.
pub(in crate::formats) fn number(cell: &str) -> Option<f64> {
    if let Ok(value) = cell.parse() {
        return Some(value);
    }
    let mut plain = String::with_capacity(cell.len() + 1);
    for (at, c) in cell.char_indices() {
        let digits_follow = |count: usize| {
            let rest = &cell[at + c.len_utf8()..];
            rest.bytes().take_while(u8::is_ascii_digit).count() >= count
        };
        match c {
            ',' if digits_follow(1) => plain.push('.'),
            'd' | 'D' => plain.push('e'),
            '\u{2212}' => plain.push('-'),
            '+' | '-' if cell.len() == at + 4 && digits_follow(3) && ends_mantissa(&plain) => {
                plain.extend(['e', c]);
            }
            other => plain.push(other),
        }
    }
    plain.parse().ok()
}

fn ends_mantissa(text: &str) -> bool {
    text.contains('.') && text.ends_with(|c: char| c.is_ascii_digit())
}
