//! Shaders as people publish them, turned into GLSL 3.30 core line for line.

mod inputs;
mod legacy;
mod shadertoy;
mod stage;
mod variables;
mod zeros;

pub(super) use shadertoy::Frame;
use stage::Stage;

use crate::error::Result;
use crate::stream::{GpuOptions, ShaderText, Source};

/// What starts each name that a translation makes. Taking it away gives the user's name back.
pub(crate) const OURS: &str = "quadpass_";
/// The uniform that says how a coordinate in texels is to be rounded; see ../glsl/rectangle.glsl.
pub(super) const NUDGE: &str = "quadpass_nudge";
/// What GLSL takes a text to be that does not say.
const OLDEST_VERSION: &str = "110";
const SHADERTOYS_VERSION: &str = "300 es";

/// Compiles a fragment shader, and lists the uniforms that the driver kept.
pub(super) type Probe<'a> = &'a dyn Fn(ShaderText) -> Result<Vec<String>>;

/// A file of ../glsl/ without its comments, as is all of a text that has been expanded.
pub(super) fn snippet(file: &str) -> String {
    file.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect()
}

/// Both stages in GLSL 3.30, and what their words show.
#[derive(Clone, Debug)]
pub(super) struct Translation {
    pub(super) fragment: ShaderText,
    /// The user's, if there is one.
    pub(super) vertex: Option<ShaderText>,
    /// Ours, if the shader reads a coordinate.
    quad: Option<Source>,
    /// The name and the type of each output, with macros expanded.
    pub(super) outputs: Vec<(String, String)>,
    pub(super) is_shadertoy: bool,
    pub(super) has_attributes: bool,
    pub(super) has_rectangles: bool,
    pub(super) discards: bool,
    /// The file and line of the first loop.
    pub(super) first_loop: Option<String>,
}

impl Translation {
    pub(super) fn new(
        fragment: Source,
        vertex: Option<Source>,
        options: &GpuOptions,
        probe: Probe<'_>,
    ) -> Result<Self> {
        let read = |source: Source, varying| -> Result<Stage> {
            let mut stage = Stage::new(options.expand(&source.clone().or_version(OLDEST_VERSION))?, probe)?;
            if stage.is_shadertoy() {
                stage = Stage::new(options.expand(&source.or_version(SHADERTOYS_VERSION))?, probe)?;
                stage.complete_shadertoy();
            } else {
                stage.free_taken_names();
                stage.name_outputs();
            }
            stage.modernise(varying);
            if stage.version < 330 {
                stage.start_variables_at_zero();
            }
            Ok(stage)
        };
        let mut fragment = read(fragment, "in")?;
        let mut vertex = vertex.map(|vertex| read(vertex, "out")).transpose()?;
        let (quad, has_attributes) = match &mut vertex {
            Some(vertex) => {
                fragment.feed_from(vertex, probe)?;
                (None, vertex.feed_attributes(fragment.has_rectangles())?)
            }
            None => (fragment.feed_by_default(probe)?, false),
        };
        let first_loop = |stage: &Stage| {
            let at =
                stage.tokens.iter().position(|token| matches!(token.text.as_str(), "for" | "while" | "do"));
            at.map(|at| stage.place(at))
        };
        let outputs = fragment.variables().into_iter().filter(|each| each.is("out"));
        Ok(Self {
            outputs: outputs.map(|each| (each.name, each.kind)).collect(),
            is_shadertoy: fragment.is_shadertoy(),
            has_rectangles: fragment.has_rectangles() || vertex.as_ref().is_some_and(Stage::has_rectangles),
            discards: fragment.has("discard"),
            first_loop: first_loop(&fragment).or_else(|| first_loop(vertex.as_ref()?)),
            fragment: fragment.translated(),
            vertex: vertex.as_ref().map(Stage::translated),
            quad,
            has_attributes,
        })
    }

    /// The kernel that has `fragment` in the place of its own.
    pub(super) fn source_with(&self, fragment: ShaderText) -> Source {
        let vertex = self.vertex.clone().map(Source::from).or_else(|| self.quad.clone());
        vertex.into_iter().fold(fragment.into(), Source::vertex)
    }

    pub(super) fn stages(&self) -> impl Iterator<Item = &ShaderText> {
        [&self.fragment].into_iter().chain(&self.vertex)
    }
}
