//! The fuzz targets of all that a program reads by itself, with no driver.

use std::path::Path;

use super::dialect::Translation;
use super::document::Document;
use super::uniforms;
use crate::error::Result;
use crate::formats::text::decode;
use crate::stream::{GpuOptions, Scalar, Source, ValueType};

/// Each key of a program's file leads back to a line.
pub(crate) fn program(bytes: &[u8]) -> Result<()> {
    let text = decode(bytes)?;
    let _ = Document::recognises(Path::new(""), &text);
    let document = Document::parse(Path::new("fuzz.toml"), &text)?;
    let tables = &document.tables;
    document.defines(&tables.define)?;
    for pass in tables.setup.iter().chain(&tables.pass) {
        assert!(pass.span().start < text.len());
        document.settings(&pass.get_ref().set)?;
    }
    let settings = document.settings(&tables.uniforms)?;
    assert!(settings.keys().all(|key| document.fault(key.span(), "").to_string().starts_with("fuzz.toml:")));
    Ok(())
}

/// Reads `bytes` as a shader, alone and as both stages, and its first line as the value of a uniform. Every line of a
/// translation leads back to the file.
pub(crate) fn shader(bytes: &[u8]) -> Result<()> {
    let code = decode(bytes)?;
    let numbers = uniforms::parse(code.lines().next().unwrap_or_default(), ValueType::vector(Scalar::Int, 2));
    assert!(numbers.into_iter().flatten().all(|number| f64::from(number as i32) == number));
    let source = Source::text("fuzz.frag", &code);
    for vertex in [None, Some(source.clone())] {
        for stage in
            Translation::new(source.clone(), vertex, &GpuOptions::default(), &|_| Ok(Vec::new()))?.stages()
        {
            assert!(stage.as_str().trim_start().starts_with('#'));
            assert!(stage.origin(stage.as_str().lines().count()).is_some());
        }
    }
    Ok(())
}
