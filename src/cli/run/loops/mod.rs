//! How often a shader's loops can turn, judged from its text.
//!
//! Some drivers end all loops, with no error, once a fragment has made a fixed number of iterations in
//! total. The estimate errs upwards: both sides of a branch count, `break` never happens, and a loop
//! that is not a plain counted `for` has no bound at all.

mod bounds;

use std::collections::HashMap;

use self::bounds::{Bounds, Names};
use crate::cli::run::tokens::{Text, Token, after_group, split};

/// Deeper nesting of loops and calls than this is given up on.
const MAX_DEPTH: usize = 32;

/// The most iterations that one fragment makes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Iterations {
    /// Infinite where the text shows no bound.
    pub(super) count: f64,
    /// Of the loop that contributes most.
    pub(super) line: usize,
}

impl Iterations {
    const NONE: Self = Self { count: 0.0, line: 0 };

    fn unbounded(at: &Token) -> Self {
        Self { count: f64::INFINITY, line: at.line }
    }

    fn plus(self, other: Self) -> Self {
        let line = if other.count > self.count { other.line } else { self.line };
        Self { count: self.count + other.count, line }
    }
}

/// `uniforms` are the values that the user set; no input is longer than `longest_side` either way.
pub(super) fn most_iterations(text: &Text, uniforms: &[(&str, &[f64])], longest_side: usize) -> Iterations {
    let names = Names::new(text, uniforms, longest_side);
    let mut walk = Walk { names, bodies: function_bodies(&text.code), known: HashMap::new() };
    for (name, body) in &text.macros {
        walk.bodies.entry(name).or_default().push(body);
    }
    walk.call("main", 0)
}

fn function_bodies<'a>(mut code: &'a [Token<'a>]) -> HashMap<&'a str, Vec<&'a [Token<'a>]>> {
    let opens = |code: &[Token], bracket| code.first().is_some_and(|token| token.text == bracket);
    let mut bodies: HashMap<_, Vec<_>> = HashMap::new();
    while let [name, rest @ ..] = code {
        code = rest;
        if !opens(code, "(") {
            continue;
        }
        // `#if` can leave a bracket with no partner. All that follows may then be a part of `main`.
        let Some((_, rest)) = after_group(code, "(") else {
            bodies.entry("main").or_default().push(code);
            break;
        };
        code = rest;
        if opens(code, "{") {
            let (body, rest) = after_group(code, "{").unwrap_or((code, &[]));
            bodies.entry(name.text).or_default().push(body);
            code = rest;
        }
    }
    bodies
}

struct Walk<'a> {
    names: Names<'a>,
    /// Of functions, with their overloads, and of macros.
    bodies: HashMap<&'a str, Vec<&'a [Token<'a>]>>,
    known: HashMap<&'a str, Iterations>,
}

impl<'a> Walk<'a> {
    fn call(&mut self, name: &'a str, depth: usize) -> Iterations {
        if let Some(known) = self.known.get(name) {
            return *known;
        }
        // GLSL has no recursion, so a name met again inside itself is another overload, counted below.
        self.known.insert(name, Iterations::NONE);
        let callers_counters = std::mem::take(&mut self.names.counters);
        let bodies = self.bodies.get(name).cloned().unwrap_or_default();
        let total =
            bodies.iter().fold(Iterations::NONE, |total, body| total.plus(self.code(body, depth + 1)));
        self.names.counters = callers_counters;
        self.known.insert(name, total);
        total
    }

    fn code(&mut self, mut code: &'a [Token<'a>], depth: usize) -> Iterations {
        let mut total = Iterations::NONE;
        while let [token, rest @ ..] = code {
            code = rest;
            if depth > MAX_DEPTH || matches!(token.text, "while" | "do") {
                return Iterations::unbounded(token);
            } else if token.text == "for" {
                let Some((header, rest)) = after_group(code, "(") else {
                    return Iterations::unbounded(token);
                };
                let body;
                (body, code) = rest.split_at(statement_length(rest));
                total = total.plus(self.for_loop(token, header, body, depth));
            } else if self.bodies.contains_key(token.text) {
                total = total.plus(self.call(token.text, depth));
            }
        }
        total
    }

    fn for_loop(&mut self, at: &Token, header: &'a [Token], body: &'a [Token], depth: usize) -> Iterations {
        let Some(counted) = self.counted(header).filter(|counted| !bounds::writes(body, counted.counter))
        else {
            return Iterations::unbounded(at);
        };
        self.names.counters.push((counted.counter, counted.visits));
        let inside = self.code(header, depth + 1).plus(self.code(body, depth + 1));
        self.names.counters.pop();
        if inside.count.is_infinite() {
            return inside;
        }
        // The turn that finds the condition false is counted too.
        Iterations { count: counted.turns * (1.0 + inside.count) + 1.0, line: at.line }
    }

    /// Understands `for (TYPE i = START; i < END; i += STEP)`, upwards or downwards.
    fn counted(&self, header: &'a [Token<'a>]) -> Option<Counted<'a>> {
        let [start, condition, advance] = split(header, ";")[..] else { return None };
        let equals = start.iter().position(|token| token.text == "=")?;
        let counter = start[..equals].last()?.text;
        let start = self.names.bounds(split(&start[equals + 1..], ",")[0])?;
        let [left, comparison, end @ ..] = split(condition, "&&")[0] else { return None };
        if left.text != counter || split(condition, "||").len() > 1 {
            return None;
        }
        let end = self.names.bounds(end)?;
        let step = self.step(split(advance, ",")[0], counter)?;
        let (distance, least_step) = match comparison.text {
            "<" | "<=" => (end.high - start.low, step.low),
            ">" | ">=" => (start.high - end.low, -step.high),
            _ => return None,
        };
        let steps = (distance / least_step).max(0.0);
        let turns = if comparison.text.ends_with('=') { steps.floor() + 1.0 } else { steps.ceil() };
        (least_step > 0.0).then_some(Counted { counter, visits: start.hull(end), turns })
    }

    fn step(&self, advance: &[Token], counter: &str) -> Option<Bounds> {
        let [first, second, amount @ ..] = advance else { return None };
        let operator = if first.text == counter { second } else { first };
        match operator.text {
            _ if first.text != counter && second.text != counter => None,
            "++" => Some(Bounds::exactly(1.0)),
            "--" => Some(Bounds::exactly(-1.0)),
            "+=" => self.names.bounds(amount),
            "-=" => self.names.bounds(amount).map(Bounds::negated),
            _ => None,
        }
    }
}

struct Counted<'a> {
    counter: &'a str,
    visits: Bounds,
    turns: f64,
}

/// The tokens in the statement that `code` starts with: up to a `;` or a `}` that no `else` follows.
fn statement_length(code: &[Token]) -> usize {
    let mut depth = 0;
    for (index, token) in code.iter().enumerate() {
        depth += token.nesting();
        let continues = code.get(index + 1).is_some_and(|next| next.text == "else");
        if depth == 0 && matches!(token.text, ";" | "}") && !continues {
            return index + 1;
        }
    }
    code.len()
}

#[cfg(test)]
mod tests;
