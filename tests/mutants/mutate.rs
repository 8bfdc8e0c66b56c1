//! Makes the mutants: every place in a computing shader where one of five small mistakes can be made.

use std::collections::HashMap;
use std::ops::Range;

use quadpass::ShaderSet;

use crate::code::{Code, SUM, Span};

/// Pictures and the benchmark's ceilings are no results, and the last two are the checks' own instruments.
const NOT_COMPUTING: [&str; 4] = ["render/", "bench/", "verify/", "stream/foreign/"];

pub struct Mutant {
    /// The file and a hash of the changed line, so that edits to other lines leave it alone.
    pub id: String,
    pub file: &'static str,
    original: &'static str,
    bytes: Range<usize>,
    replacement: String,
}

impl Mutant {
    pub fn all() -> Vec<Self> {
        let computes = |file: &str| !NOT_COMPUTING.iter().any(|folder| file.starts_with(folder));
        let files = ShaderSet::all_files().iter().filter(|(file, _)| computes(file));
        files.flat_map(|&(file, text)| Self::of(file, text)).collect()
    }

    fn of(file: &'static str, original: &'static str) -> Vec<Self> {
        let (code, mut twins) = (Code::new(original), HashMap::<String, u32>::new());
        let mutant = |(span, replacement): Edit| {
            let mut mutant =
                Self { id: String::new(), file, original, bytes: code.bytes(&span), replacement };
            let line = mutant.marked_line();
            let twin = twins.entry(line.clone()).and_modify(|count| *count += 1).or_default();
            mutant.id = format!("{file}:{:08x}", crc32fast::hash(format!("{twin}{line}").as_bytes()));
            mutant
        };
        edits(&code).into_iter().map(mutant).collect()
    }

    /// The whole file, with the mistake in it.
    pub fn text(&self) -> String {
        [&self.original[..self.bytes.start], &self.replacement, &self.original[self.bytes.end..]].concat()
    }

    pub fn line_number(&self) -> usize {
        self.original[..self.bytes.start].matches('\n').count() + 1
    }

    /// The line, with the change as `«old → new»`.
    pub fn marked_line(&self) -> String {
        let before = self.original[..self.bytes.start].rsplit('\n').next().unwrap_or_default();
        let after = self.original[self.bytes.end..].split('\n').next().unwrap_or_default();
        let after = after.split("//").next().unwrap_or_default();
        let line = format!("{before}«{} → {}»{after}", &self.original[self.bytes.clone()], self.replacement);
        Vec::from_iter(line.split_whitespace()).join(" ")
    }
}

type Edit = (Span, String);

fn edits(code: &Code<'_>) -> Vec<Edit> {
    let steering = Vec::from_iter(code.all().flat_map(|place| steering(code, place)));
    let elsewhere = |&place: &usize| !steering.iter().any(|span| span.contains(&place));
    let mistakes = [scale, drop_term, flip, move_index];
    let others = code.all().filter(elsewhere).flat_map(|place| mistakes.map(|make| make(code, place)));
    others.flatten().chain(code.all().filter_map(|place| shorten(code, place))).collect()
}

/// What moves the loop at `place` towards its end. It is only ever shortened, since a GPU may not survive a loop
/// that runs on.
fn steering(code: &Code<'_>, place: usize) -> Vec<Span> {
    let Some(condition) = code.loop_condition(place) else { return Vec::new() };
    let header = code.inside(place + 1);
    let body = if code.at(place) == "while" { code.inside(header.end + 1) } else { 0..0 };
    let tested = |name: &str| condition.clone().any(|place| code.at(place) == name);
    let steps =
        body.filter(|&place| ["=", "+=", "-="].contains(&code.at(place)) && tested(code.before(place)));
    steps.map(|place| place..code.operand_from(place + 1, 0).end).chain([header]).collect()
}

/// The operands that the operator at `place` brings into its chain: its right one, and the left one of the first.
fn operands(code: &Code<'_>, place: usize, level: u8) -> (Option<Span>, Span) {
    let left = code.operand_before(place, level);
    let is_first = code.binding(left.start.wrapping_sub(1)) != Some(level);
    (is_first.then_some(left), code.operand_from(place + 1, level))
}

/// Each term of a sum, and each value that is assigned or returned and is no sum, times 1.001.
fn scale(code: &Code<'_>, place: usize) -> Vec<Edit> {
    let terms = if code.binding(place) == Some(SUM) {
        let (left, right) = operands(code, place, SUM);
        left.into_iter().chain([right]).collect()
    } else if ["=", "+=", "-=", "*=", "/=", "return"].contains(&code.at(place)) {
        let value = code.operand_from(place + 1, 0);
        let is_sum = code.binding(code.operand_from(place + 1, SUM).end) == Some(SUM);
        if is_sum || value.is_empty() { Vec::new() } else { vec![value] }
    } else {
        Vec::new()
    };
    let can_change = |term: &Span| {
        let text = code.quote(term);
        let is_whole =
            text.trim_end_matches('u').parse::<u64>().is_ok() || is_integer_type(code.at(term.start));
        !is_whole && text != "0.0" && !(term.len() == 4 && text.ends_with("(0.0)"))
    };
    let terms = terms.into_iter().filter(|term| can_change(term) && !declares_integers(code, place));
    terms.map(|term| (term.clone(), format!("1.001 * ({})", code.quote(&term)))).collect()
}

/// Whether `place` is in the declaration of an integer. Scaling one would not compile.
fn declares_integers(code: &Code<'_>, place: usize) -> bool {
    let start =
        (0..place).rev().find(|&place| [";", "{", "}"].contains(&code.at(place))).map_or(0, |end| end + 1);
    is_integer_type(code.at(start + usize::from(code.at(start) == "const")))
}

fn is_integer_type(name: &str) -> bool {
    ["int", "uint", "ivec", "uvec"].contains(&name.trim_end_matches(['2', '3', '4']))
}

/// Each operand of a sum or of a logical operator, and each statement that accumulates or only calls.
fn drop_term(code: &Code<'_>, place: usize) -> Vec<Edit> {
    match (code.at(place), code.binding(place)) {
        (sign @ ("+" | "-" | "&" | "|" | "^" | "&&" | "||"), Some(level)) => {
            let (left, right) = operands(code, place, level);
            let left = left.map(|left| left.start..place + usize::from(sign != "-"));
            left.into_iter().chain(Some(place..right.end)).map(|span| (span, String::new())).collect()
        }
        ("+=" | "-=" | "|=" | "^=" | "&=", _) => {
            vec![(place..code.operand_from(place + 1, 0).end, String::new())]
        }
        ("(", _)
            if code.is_word(place - 1) && [";", "{", "}", ")", "else"].contains(&code.before(place - 1)) =>
        {
            let call = place - 1..code.inside(place).end + 1;
            Vec::from_iter((code.at(call.end) == ";").then(|| (call, String::new())))
        }
        _ => Vec::new(),
    }
}

/// Each comparison negated, and each inequality with its edge on the other side.
fn flip(code: &Code<'_>, place: usize) -> Vec<Edit> {
    let others: &[&str] = match code.at(place) {
        "<" => &[">=", "<="],
        "<=" => &[">", "<"],
        ">" => &["<=", ">="],
        ">=" => &["<", ">"],
        "==" => &["!="],
        "!=" => &["=="],
        "lessThan" => &["greaterThanEqual", "lessThanEqual"],
        "lessThanEqual" => &["greaterThan", "lessThan"],
        "greaterThan" => &["lessThanEqual", "greaterThanEqual"],
        "greaterThanEqual" => &["lessThan", "greaterThan"],
        "equal" => &["notEqual"],
        "notEqual" => &["equal"],
        "min" => &["max"],
        "max" => &["min"],
        _ => &[],
    };
    others.iter().map(|&other| (place..place + 1, other.to_owned())).collect()
}

/// Each subscript, and the place of each fetch, moved by one.
fn move_index(code: &Code<'_>, place: usize) -> Vec<Edit> {
    let second_argument = || code.operand_from(code.operand_from(place + 2, 0).end + 1, 0);
    let (index, step) = match code.at(place) {
        "texelFetch" => (second_argument(), "ivec2(1, 0)"),
        "fetch" if !code.is_word(place - 1) => (second_argument(), "1"),
        _ => match code.subscript(place) {
            Some(index) => (index, "1"),
            None => return Vec::new(),
        },
    };
    let moved = match code.quote(&index).parse::<u32>() {
        Ok(constant) => constant.abs_diff(1).to_string(),
        Err(_) => format!("({}) + {step}", code.quote(&index)),
    };
    vec![(index, moved)]
}

/// Each counting loop without its last turn.
fn shorten(code: &Code<'_>, place: usize) -> Option<Edit> {
    let condition = code.loop_condition(place).filter(|_| code.at(place) == "for")?;
    let (counter, step) =
        (condition.start..condition.start + 1, condition.end + 1..code.inside(place + 1).end);
    let stride = match code.at(step.start + 1) {
        "+=" => code.quote(&(step.start + 2..step.end)),
        _ if !code.quote(&step).contains("++") => return None,
        _ if code.at(place + 2) == "uint" => "1u",
        _ => "1",
    };
    let counts_up = ["<", "<="].contains(&code.at(counter.end));
    counts_up.then(|| (counter.clone(), format!("{} + {stride}", code.quote(&counter))))
}
