//! The least and the most that an expression in a loop's header can be, by interval arithmetic.

use std::cell::Cell;
use std::collections::HashMap;

use crate::cli::run::tokens::{Text, Token, after_group, number, split};

/// Tokens looked at in all, so that macros that double at every level cannot take for ever.
const MAX_EFFORT: usize = 1_000_000;
const MAX_DEPTH: usize = 64;
/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 3] = [&["<<", ">>"], &["+", "-"], &["*", "/"]];
const NUMBER_TYPES: [&str; 12] =
    ["int", "uint", "float", "ivec2", "ivec3", "ivec4", "uvec2", "uvec3", "uvec4", "vec2", "vec3", "vec4"];

/// For a vector, the bounds hold every component.
#[derive(Debug, Clone, Copy)]
pub(super) struct Bounds {
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Bounds {
    pub(super) fn exactly(value: f64) -> Self {
        Self { low: value, high: value }
    }

    pub(super) fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(super) fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }

    fn holding(values: &[f64]) -> Option<Self> {
        values.iter().map(|&value| Self::exactly(value)).reduce(Self::hull)
    }

    fn combined(self, operator: &str, other: Self) -> Option<Self> {
        let apply = match operator {
            "+" => |a, b| a + b,
            "-" => |a, b| a - b,
            "*" => |a, b| a * b,
            "/" if other.low > 0.0 || other.high < 0.0 => |a, b| a / b,
            "<<" => |a: f64, b: f64| a * b.exp2(),
            ">>" => |a: f64, b: f64| a / b.exp2(),
            _ => return None,
        };
        let corners = [self.low, self.high].map(|a| [other.low, other.high].map(|b| apply(a, b)));
        Self::holding(corners.as_flattened()).filter(|bounds| (bounds.high - bounds.low).is_finite())
    }
}

/// What is known of the shader's names.
pub(super) struct Names<'a> {
    /// Those of the loops around the place being looked at, innermost last.
    pub(super) counters: Vec<(&'a str, Bounds)>,
    uniforms: HashMap<&'a str, Bounds>,
    /// `None` for a name that is declared twice or assigned to.
    definitions: HashMap<&'a str, Option<&'a [Token<'a>]>>,
    longest_side: usize,
    effort: Cell<usize>,
}

impl<'a> Names<'a> {
    pub(super) fn new(text: &'a Text, uniforms: &[(&'a str, &[f64])], longest_side: usize) -> Self {
        let mut definitions = HashMap::new();
        let mut define = |name, value| {
            definitions.entry(name).and_modify(|old| *old = None).or_insert(value);
        };
        for (name, body) in &text.macros {
            define(*name, Some(&body[..]));
        }
        let code = &text.code[..];
        for (index, token) in code.iter().enumerate().skip(1) {
            let declared = NUMBER_TYPES.contains(&code[index - 1].text);
            match &code[index + 1..] {
                [equals, rest @ ..] if declared && equals.text == "=" => {
                    let end = rest.iter().take(MAX_DEPTH).position(|token| token.text == ";");
                    define(token.text, end.map(|end| split(&rest[..end], ",")[0]));
                }
                _ if declared || is_written(code, index) => define(token.text, None),
                _ => {}
            }
        }
        // A parameter or a local may hide a uniform of the same name.
        let is_unique = |name: &str| {
            code.windows(2)
                .filter(|pair| NUMBER_TYPES.contains(&pair[0].text) && pair[1].text == name)
                .count()
                < 2
        };
        let uniforms = uniforms.iter().filter(|(name, _)| is_unique(name));
        let uniforms =
            uniforms.filter_map(|(name, values)| Some((*name, Bounds::holding(values)?))).collect();
        Self { counters: Vec::new(), uniforms, definitions, longest_side, effort: Cell::new(0) }
    }

    pub(super) fn bounds(&self, expression: &[Token]) -> Option<Bounds> {
        self.expression(expression, 0)
    }

    fn expression(&self, tokens: &[Token], depth: usize) -> Option<Bounds> {
        self.effort.set(self.effort.get() + tokens.len());
        if depth > MAX_DEPTH || self.effort.get() > MAX_EFFORT {
            return None;
        }
        let inner = |tokens| self.expression(tokens, depth + 1);
        if let Some(at) = OPERATORS.iter().find_map(|operators| last_binary(tokens, operators)) {
            return inner(&tokens[..at])?.combined(tokens[at].text, inner(&tokens[at + 1..])?);
        }
        match tokens {
            [sign, operand @ ..] if sign.text == "-" => inner(operand).map(Bounds::negated),
            [vector @ .., dot, _] if dot.text == "." => inner(vector),
            [word] => number(word.text).map(Bounds::exactly).or_else(|| self.name(word.text, depth)),
            [open, enclosed @ .., close] if open.text == "(" && close.text == ")" => inner(enclosed),
            [function, call @ ..] => match after_group(call, "(")? {
                (arguments, []) => self.call(function.text, arguments, depth),
                _ => None,
            },
            [] => None,
        }
    }

    fn name(&self, name: &str, depth: usize) -> Option<Bounds> {
        let counter =
            self.counters.iter().rev().find(|(counter, _)| *counter == name).map(|(_, bounds)| bounds);
        let known = counter.or(self.uniforms.get(name)).copied();
        known.or_else(|| self.expression((*self.definitions.get(name)?)?, depth + 1))
    }

    fn call(&self, function: &str, arguments: &[Token], depth: usize) -> Option<Bounds> {
        if function == "textureSize" {
            return Some(Bounds { low: 1.0, high: self.longest_side as f64 });
        }
        let arguments: Option<Vec<_>> =
            split(arguments, ",").into_iter().map(|argument| self.expression(argument, depth + 1)).collect();
        let all = arguments?.into_iter().reduce(Bounds::hull)?;
        match function {
            "min" | "max" | "clamp" | "float" => Some(all),
            _ if NUMBER_TYPES.contains(&function) || matches!(function, "floor" | "ceil" | "round") => {
                Some(Bounds { low: all.low.floor(), high: all.high.ceil() })
            }
            _ => None,
        }
    }
}

/// Whether `code` assigns to `name`.
pub(super) fn writes(code: &[Token], name: &str) -> bool {
    (0..code.len()).any(|index| code[index].text == name && is_written(code, index))
}

fn is_written(code: &[Token], index: usize) -> bool {
    let text = |index: usize| code.get(index).map_or("", |token| token.text);
    let next = if text(index + 1) == "." { text(index + 3) } else { text(index + 1) };
    let assigns = next.ends_with('=') && !matches!(next, "==" | "!=" | "<=" | ">=");
    assigns || [next, text(index.wrapping_sub(1))].iter().any(|operator| matches!(*operator, "++" | "--"))
}

/// The last of `operators` that is outside all brackets and has an operand before it.
fn last_binary(tokens: &[Token], operators: &[&str]) -> Option<usize> {
    let mut depth = 0;
    (1..tokens.len()).rev().find(|&index| {
        depth += tokens[index].nesting();
        let follows_operand =
            tokens[index - 1].text.ends_with(|c: char| c.is_alphanumeric() || "_.)]".contains(c));
        depth == 0 && follows_operand && operators.contains(&tokens[index].text)
    })
}
