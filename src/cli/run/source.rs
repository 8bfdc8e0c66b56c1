//! Reads the user's shader, and picks a vertex shader that gives it what it asks for.

use std::path::Path;

use crate::cli::run::tokens::{Text, Token};
use crate::error::{Result, refuse};
use crate::formats::text::{WORD, excerpt};
use crate::stream::{Source, foreign};

const BUILT_IN: &str = include_str!("../../../examples/kernels/drop.frag");

pub(super) fn read(path: Option<&Path>) -> Result<Source> {
    path.map_or_else(|| Ok(Source::text("drop.frag", BUILT_IN)), Source::read)
}

/// Some drivers link a shader whose input nothing feeds, and compute with garbage; so that is refused here.
pub(super) fn with_inputs(source: Source, replacements: Option<&Path>) -> Result<Source> {
    let code = source.expand(replacements)?;
    let text = Text::new(code.as_str());
    let mentions = |name: &str| {
        let tokens = text.code.iter().chain(text.macros.iter().flat_map(|(_, body)| body));
        tokens.filter(|token| token.text == name).count()
    };
    let mut coordinate = None;
    // A driver offers 32 inputs or so, and refuses a shader that declares more.
    for [kind, name] in inputs(&text.code).take(64).filter(|[_, name]| mentions(name.text) > 1) {
        if kind.text != "vec2" || coordinate.is_some_and(|first| first != name.text) {
            let (file, line, _) = code.origin(name.line).unwrap_or_default();
            refuse!(
                "{file}:{line}: nothing feeds the input '{}'; a shader is given gl_FragCoord and one `in vec2`, \
                 which runs from 0 to 1 across the output",
                excerpt(name.text, WORD)
            );
        }
        coordinate = Some(name.text);
    }
    Ok(match coordinate {
        Some(name) => foreign::with_coordinate(source, name),
        None => source,
    })
}

/// The type and name of each `in` variable. A function's parameter is followed by no semicolon.
fn inputs<'a>(code: &'a [Token<'a>]) -> impl Iterator<Item = [Token<'a>; 2]> {
    let statements = code.split(|token| token.text == ";");
    statements.filter_map(|statement| {
        let words =
            statement.iter().rev().filter(|token| !matches!(token.text, "highp" | "mediump" | "lowp"));
        let [name, kind, storage] = <[Token; 3]>::try_from(Vec::from_iter(words.take(3).copied())).ok()?;
        let is_ours = name.text != ")" && !name.text.starts_with("gl_");
        (matches!(storage.text, "in" | "varying") && is_ours).then_some([kind, name])
    })
}
