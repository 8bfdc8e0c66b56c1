//! Feeding each stage's inputs. Some drivers link a shader whose input nothing feeds, and compute with zeros; so
//! whatever cannot be fed is refused here.

use super::stage::Stage;
use super::variables::Variable;
use super::{OURS, Probe, snippet};
use crate::error::Result;
use crate::formats::text::{WORD, excerpt};
use crate::stream::Source;

/// A driver offers 32 inputs or so, and refuses a shader that declares more.
const MAX_INPUTS: usize = 64;
const COORDINATES: &str = "gl_TexCoord";
/// What the fixed pipeline gave a fragment, and no quad here has.
const FIXED_INPUTS: [&str; 3] = ["gl_Color", "gl_SecondaryColor", "gl_FogFragCoord"];
const WHAT_IS_GIVEN: &str = "without a vertex shader, a shader is given gl_FragCoord, gl_TexCoord[0] and one `in vec2`, \
                             which runs from 0 to 1 across the output";

impl Stage {
    fn inputs(&self, storage: &str) -> Vec<Variable> {
        let is_input = |each: &Variable| (each.is("in") || each.is(storage)) && !each.is("out");
        let variables = self.variables().into_iter();
        variables.filter(|each| is_input(each) && !each.name.starts_with("gl_")).take(MAX_INPUTS).collect()
    }

    /// Those of the `doubtful` inputs that a result depends on. The driver lists no inputs, but it does say which
    /// uniforms it kept.
    fn really_read(&self, mut doubtful: Vec<Variable>, probe: Probe<'_>) -> Result<Vec<Variable>> {
        if doubtful.is_empty() || doubtful.iter().any(|input| input.kind.is_empty()) {
            return Ok(doubtful);
        }
        let mut trial = self.clone();
        for input in self.inputs("varying").iter().filter(|input| !input.kind.is_empty()) {
            trial.redeclare(input, "uniform")?;
        }
        if self.has(COORDINATES) {
            let name = trial.adopt(COORDINATES);
            trial.prelude += &format!("uniform vec4 {name}[8];\n");
        }
        let kept = probe(trial.translated())?;
        doubtful.retain(|input| {
            kept.iter().any(|name| name.split(['[', '.']).next() == Some(self.renamed(&input.name)))
        });
        Ok(doubtful)
    }

    fn unfed(&self, at: usize, name: &str, remedy: &str) -> crate::Error {
        self.fault(at, format!("nothing feeds the input '{}'; {remedy}", excerpt(name, WORD)))
    }

    fn refuse_fixed_inputs(&self) -> Result<()> {
        let used = FIXED_INPUTS.iter().find_map(|name| Some((self.uses(name).next()?, name)));
        used.map_or(Ok(()), |(at, name)| Err(self.unfed(at, name, "use a uniform, or a varying of your own")))
    }

    fn declare_coordinates(&mut self, storage: &str, len: usize) {
        let name = self.adopt(COORDINATES);
        self.prelude += &format!("{storage} vec4 {name}[{len}];\n");
    }

    /// For a fragment shader that comes alone: the vertex shader that gives it a coordinate, if it reads one.
    pub(super) fn feed_by_default(&mut self, probe: Probe<'_>) -> Result<Option<Source>> {
        self.refuse_fixed_inputs()?;
        let inputs = self.inputs("varying");
        let is_coordinate = |input: &Variable| input.kind == "vec2" && !input.is_array && !input.is("flat");
        let mentioned = Vec::from_iter(inputs.iter().filter(|input| self.mentions(input)).cloned());
        let is_clear = matches!(&mentioned[..], [sole] if is_coordinate(sole));
        let read = if is_clear { mentioned.clone() } else { self.really_read(mentioned.clone(), probe)? };
        if let Some(unfed) = read.iter().find(|input| !is_coordinate(input)).or(read.get(1)) {
            return Err(self.unfed(unfed.at, &unfed.name, WHAT_IS_GIVEN));
        }
        // Qualifiers would have to match the vertex shader's, and a linker may miss what is idle but mentioned.
        if mentioned.len() > read.len() || read.iter().any(|input| input.qualifiers.len() > 1) {
            for input in inputs.iter().filter(|input| !input.kind.is_empty()) {
                self.redeclare(input, if read.iter().any(|fed| fed.at == input.at) { "in" } else { "" })?;
            }
        }
        let mut defines = Vec::from_iter(
            read.first().map(|fed| ("QUADPASS_COORDINATE", self.renamed(&fed.name).to_owned())),
        );
        if self.has(COORDINATES) {
            if let Some(at) =
                self.uses(COORDINATES).find(|at| [self.word(at + 2), self.word(at + 3)] != ["0", "]"])
            {
                return Err(self.unfed(at, &format!("{COORDINATES}[{}]", self.word(at + 2)), WHAT_IS_GIVEN));
            }
            self.declare_coordinates("in", 1);
            defines.push(("QUADPASS_COORDINATES", self.renamed(COORDINATES).to_owned()));
        }
        if defines.is_empty() {
            return Ok(None);
        }
        let quad = Source::library("stream/foreign/coordinate.vert")
            .define("QUADPASS_IN_TEXELS", u8::from(self.has_rectangles()));
        Ok(Some(defines.into_iter().fold(quad, |quad, (name, value)| quad.define(name, value))))
    }

    /// For a fragment shader that comes with the user's `vertex` shader.
    pub(super) fn feed_from(&mut self, vertex: &mut Self, probe: Probe<'_>) -> Result<()> {
        self.refuse_fixed_inputs()?;
        let mut outputs = vertex.variables();
        outputs.retain(|each| (each.is("out") || each.is("varying")) && vertex.mentions(each));
        let is_fed = |input: &Variable| {
            outputs.iter().any(|output| match (&input.location, &output.location) {
                (Some(wanted), Some(given)) => wanted == given,
                (wanted, _) => wanted.is_none() && output.name == input.name,
            })
        };
        let doubtful =
            self.inputs("varying").into_iter().filter(|input| self.mentions(input) && !is_fed(input));
        let remedy = format!("write it in {}, and declare it alike in both", vertex.text.name());
        if let Some(unfed) = self.really_read(doubtful.collect(), probe)?.first() {
            return Err(self.unfed(unfed.at, &unfed.name, &remedy));
        }
        let (read, written) = (self.indices(COORDINATES), vertex.indices(COORDINATES));
        if let Some(written) = &written {
            let is_written = |at: &usize| {
                self.word(at + 2).parse().map_or(!written.is_empty(), |index| written.contains(&index))
            };
            if let Some(at) = self.uses(COORDINATES).find(|at| !is_written(at)) {
                return Err(self.unfed(at, &format!("{COORDINATES}[{}]", self.word(at + 2)), &remedy));
            }
        }
        if vertex.has(COORDINATES) {
            let last = read.zip(written).and_then(|(read, written)| read.into_iter().chain(written).max());
            let len = last.map_or(8, |last| last.min(7) + 1);
            self.declare_coordinates("in", len);
            vertex.declare_coordinates("out", len);
        }
        Ok(())
    }

    /// For a vertex shader: gives its attributes the corners of the quad, with no vertex buffer. It returns whether
    /// there were any. The coordinate is `in_texels`, or else runs from 0 to 1.
    pub(super) fn feed_attributes(&mut self, in_texels: bool) -> Result<bool> {
        let position = "vec4(2.0 * quadpass_corner / vec2(output_size) - 1.0, 0.0, 1.0)";
        let coordinate = if in_texels {
            "vec4(quadpass_corner, 0.0, 1.0)"
        } else {
            "vec4(quadpass_corner / vec2(output_size), 0.0, 1.0)"
        };
        let mut fills = String::new();
        for (fixed, value) in [("gl_Vertex", position), ("gl_MultiTexCoord0", coordinate)] {
            if self.has(fixed) || (fixed == "gl_Vertex" && self.has("ftransform")) {
                let name = self.adopt(fixed);
                self.prelude += &format!("vec4 {name};\n");
                fills += &format!("{name} = {value};\n");
            }
        }
        if self.has("ftransform") {
            let name = self.adopt("ftransform");
            self.prelude += &format!("vec4 {name}() {{ return {OURS}gl_Vertex; }}\n");
        }
        let attributes = self.inputs("attribute");
        let read = Vec::from_iter(attributes.iter().filter(|attribute| self.mentions(attribute)));
        let is_named = |attribute: &Variable, parts: &[&str]| {
            parts.iter().any(|part| attribute.name.to_lowercase().replace("vertex", "vert").contains(part))
        };
        // Only one is the corner: beside `aVertexPosition`, `aVertexColor` is not.
        let has_corner = self.has("gl_Vertex") || self.has("ftransform");
        let corner = read.iter().position(|each| is_named(each, &["pos"])).or_else(|| {
            let is_vertex = |each: &Variable| is_named(each, &["vert"]) && !is_named(each, &["uv", "coord"]);
            let is_sole = read.len() == 1 && fills.is_empty();
            read.iter().position(|each| is_sole || (!has_corner && is_vertex(each)))
        });
        let is_placed = corner.is_some() || has_corner || self.has("gl_VertexID");
        for (index, attribute) in read.iter().enumerate() {
            let is_coordinate = is_placed && is_named(attribute, &["uv", "coord", "tex"]);
            let value = match attribute.kind.as_str() {
                "vec2" | "vec3" | "vec4" if corner == Some(index) => position,
                "vec2" | "vec3" | "vec4" if is_coordinate => coordinate,
                _ => {
                    let remedy = "a vertex shader is given one position, as a vector; of several attributes, that has \
                                  `pos` in its name, and a texture coordinate has `uv` or `coord`";
                    return Err(self.unfed(attribute.at, &attribute.name, remedy));
                }
            };
            fills += &format!("{} = {}({value});\n", self.renamed(&attribute.name), attribute.kind);
        }
        if fills.is_empty() {
            return Ok(false);
        }
        attributes.iter().try_for_each(|attribute| self.redeclare(attribute, ""))?;
        for (name, declaration) in
            [("output_size", "ivec2 output_size"), ("output_rectangles", "ivec4 output_rectangles[4]")]
        {
            if !self.has(name) {
                self.epilogue += &format!("uniform {declaration};\n");
            }
        }
        self.adopt("main");
        self.epilogue += &snippet(include_str!("../glsl/attributes.glsl")).replace("FILLS", &fills);
        Ok(true)
    }
}
