//! The fuzz target of all that `run` reads by itself, with no driver.

use super::{loops, source, uniforms};
use crate::cli::run::tokens::Text;
use crate::error::Result;
use crate::stream::Source;
use crate::stream::{Scalar, ValueType};

/// Reads `bytes` as a shader, and its first line as the value of `--set`.
pub(crate) fn parse(bytes: &[u8]) -> Result<()> {
    let code = quadpass_core::text::decode(bytes)?;
    assert!(loops::most_iterations(&Text::new(&code), &[("n", &[1000.0])], 1024).count >= 0.0);
    source::with_inputs(Source::text("fuzz.frag", &format!("#version 330 core\n{code}")), None)?;
    let kind = ValueType::vector(Scalar::Int, 2);
    let (numbers, words) = uniforms::parse(code.lines().next().unwrap_or_default(), kind, None, 1)?;
    assert!(numbers.into_iter().eq(words.into_iter().map(|word| f64::from(word.cast_signed()))));
    Ok(())
}
