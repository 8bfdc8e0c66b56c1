//! A pass as one C file on EGL. The code is `template.c`, and this fills in its tables.

use std::fmt::Write;

use super::{Case, Files};
use crate::error::Result;
use crate::replay::records::{ArrayRecord, Bytes};
use crate::stream::{AnyArray, Api, Blend, Filter, Format, Pass, Region, Scalar, ValueType, Wrap};
use crate::trace::Geometry;

pub(super) const NAME: &str = "repro.c";
/// A compiler takes about a hundred times as much memory.
const MAX_DATA_BYTES: usize = 16 << 20;

pub(super) fn files(case: &Case<'_>, pass: &Pass<'_>, targets: &[AnyArray]) -> Result<Files> {
    let (step, is_es) = (case.step, case.replay.gpu.device().api == Api::Gles);
    if is_es && case.difference.output_place == step.targets.len() {
        return Ok(Err("only the depth buffer differs, which OpenGL ES cannot read back".to_owned()));
    }
    let mut tables = Tables { case, data: Vec::new(), text: String::new() };
    let shaders = pass.shaders_for(&Vec::from_iter(targets))?;
    tables.draw(&shaders, is_es, &step.region.rectangles_in(&targets[0])?);
    tables.arrays(pass, is_es)?;
    tables.uniforms(pass, &targets[0])?;
    let bytes: usize = tables.data.iter().map(|&(data, _)| case.replay.recording.bytes(data).len()).sum();
    if bytes > MAX_DATA_BYTES {
        let (have, most) = (bytes.div_ceil(1 << 20), MAX_DATA_BYTES >> 20);
        return Ok(Err(format!(
            "the pass has {have} MiB of arrays, and a C file holds {most}; record a smaller run"
        )));
    }
    let (start, end) = include_str!("template.c").split_once("// The pass goes here.\n").unwrap_or_default();
    let (names, contents) = tables.contents();
    let text = [&case.story("//"), start, &names, &tables.text, end, &contents].concat();
    Ok(Ok(vec![(NAME.to_owned(), text.into_bytes())]))
}

struct Tables<'a> {
    case: &'a Case<'a>,
    /// The bytes of each C array, and how many words it has with its padding.
    data: Vec<(Bytes, usize)>,
    text: String,
}

/// Adds a line to the text.
macro_rules! put {
    ($tables:expr, $($line:tt)+) => {{
        let line = format!($($line)+);
        $tables.text += &(line + "\n");
    }};
}

impl Tables<'_> {
    fn draw(&mut self, shaders: &[String], is_es: bool, rectangles: &[[i32; 4]]) {
        let (step, is_compute) = (self.case.step, shaders.len() == 1);
        let (mode, vertices) = match step.geometry {
            Geometry::Points(count) => ("GL_POINTS", count),
            Geometry::Triangles(count) => ("GL_TRIANGLES", 3 * count),
            _ => ("GL_TRIANGLES", 6 * rectangles.len()),
        };
        let equation = match step.blend {
            Blend::Add => "GL_FUNC_ADD",
            Blend::Min => "GL_MIN",
            Blend::Max => "GL_MAX",
            _ => "0",
        };
        // As the library draws: quads and whole arrays in one go, and anything else once for each rectangle.
        let is_one_draw = !is_compute && (step.geometry == Geometry::Quad || step.region == Region::all());
        let areas = if is_one_draw {
            Vec::from_iter(rectangles.iter().copied().reduce(enclosing))
        } else {
            rectangles.into()
        };
        put!(self, "\n#define RENDERER {}", quoted(&self.case.replay.gpu.device().renderer));
        put!(self, "#define ES {}\n#define COMPUTE {}", u8::from(is_es), u8::from(is_compute));
        put!(
            self,
            "#define PRIMITIVE {mode}\n#define VERTICES {vertices}\n#define BLEND_EQUATION {equation}\n"
        );
        let rows = areas.iter().map(|[x, y, width, height]| format!("{{{x}, {y}, {width}, {height}}}, "));
        put!(self, "static const GLint AREAS[][4] = {{{}{{0}}}};\n", String::from_iter(rows));
        let kinds: &[_] = if is_compute { &["COMPUTE"] } else { &["VERTEX", "FRAGMENT"] };
        put!(self, "static const Shader SHADERS[] = {{");
        for (kind, text) in kinds.iter().zip(shaders) {
            let lines = text.split_inclusive('\n').map(|line| format!("\n     {}", quoted(line)));
            put!(self, "    {{GL_{kind}_SHADER,{}}},", String::from_iter(lines));
        }
        put!(self, "    {{0}},\n}};\n");
    }

    fn arrays(&mut self, pass: &Pass<'_>, is_es: bool) -> Result<()> {
        let (step, outputs) = (self.case.step, pass.kernel().outputs());
        put!(self, "static const Texture INPUTS[] = {{");
        for input in &step.inputs {
            let (texture, _) = self.texture(&input.variable, input)?;
            put!(self, "    {texture},");
        }
        put!(self, "    {{0}},\n}};\n\nstatic const Target TARGETS[] = {{");
        for (place, target) in step.outputs().enumerate() {
            let (array, bound) = (&target.before, self.case.difference.bounds[place]);
            let (name, attachment) = match outputs.get(place) {
                Some(output) => (&output.name, format!("GL_COLOR_ATTACHMENT{}", output.location)),
                None => (&array.variable, "GL_DEPTH_ATTACHMENT".to_owned()),
            };
            let (texture, words) = self.texture(name, array)?;
            let compared = if is_es && array.format == Format::Depth { 0 } else { array.shape.len() };
            let (expected, channels) = (self.name_of(target.after, words), target.channels);
            put!(
                self,
                "    {{{texture},\n     {attachment}, {expected}, {compared}, {channels}, {bound:?}}},"
            );
        }
        put!(self, "    {{.attachment = 0}},\n}};\n\nstatic const Block BLOCKS[] = {{");
        for (name, data) in &step.blocks {
            let words = self.case.replay.recording.bytes(*data).len().div_ceil(16).max(1) * 4;
            let data = self.name_of(*data, words);
            put!(self, "    {{{}, {data}, sizeof {data}}},", quoted(name));
        }
        put!(self, "    {{0}},\n}};\n");
        Ok(())
    }

    /// Its initialiser, and its size in words.
    fn texture(&mut self, name: &str, array: &ArrayRecord) -> Result<(String, usize)> {
        let ([width, height], format) = (self.case.replay.gpu.texture_size(array.shape)?, array.format);
        let words = width * height * format.bytes() / 4;
        let layout = ["RED", "RG", "RGB", "RGBA"][format.channels() - 1];
        let transfer = match (format, format.scalar()) {
            (Format::Colour, _) => "RGBA, GL_UNSIGNED_BYTE".to_owned(),
            (Format::Depth, _) => "DEPTH_COMPONENT, GL_FLOAT".to_owned(),
            (_, Scalar::Float) => format!("{layout}, GL_FLOAT"),
            (_, Scalar::Int) => format!("{layout}_INTEGER, GL_INT"),
            _ => format!("{layout}_INTEGER, GL_UNSIGNED_INT"),
        };
        let filter = if array.sampling.0 == Filter::Linear { "LINEAR" } else { "NEAREST" };
        let wrap = match array.sampling.1 {
            Wrap::Repeat => "REPEAT",
            Wrap::Mirror => "MIRRORED_REPEAT",
            _ => "CLAMP_TO_EDGE",
        };
        let (name, channels, data) = (quoted(name), format.channels(), self.name_of(array.data, words));
        let fields = format!(
            "{name}, {width}, {height}, {channels}, GL_{format}, GL_{transfer}, GL_{filter}, GL_{wrap}"
        );
        Ok((format!("{{{fields}, {data}}}"), words))
    }

    /// Those with initialisers are set too, since OpenGL ES has none.
    fn uniforms(&mut self, pass: &Pass<'_>, target: &AnyArray) -> Result<()> {
        let (step, mut all) = (self.case.step, pass.state().uniforms);
        let optimised_away = step.uniforms.iter().filter(|each| all.iter().all(|kept| kept.0 != each.name));
        all.extend(Vec::from_iter(optimised_away.map(|each| (&*each.name, each.kind, &each.words[..]))));
        let size = target.texture_size().map(|side| side as u32);
        let mut rectangles = step.region.rectangles_in(target)?;
        rectangles.resize(4, [0; 4]);
        all.push(("output_size", ValueType::vector(Scalar::Int, 2), &size));
        all.push(("output_rectangles", ValueType::vector(Scalar::Int, 4), bytemuck::cast_slice(&rectangles)));
        put!(self, "static void set_uniforms(GLuint program) {{");
        for (name, kind, words) in all {
            let (suffix, number) = match kind.scalar {
                Scalar::Float => ("f", "float"),
                Scalar::Uint => ("ui", "uint"),
                _ => ("i", "int"),
            };
            let (matrix, transposed) = if kind.columns > 1 { ("Matrix", "GL_FALSE, ") } else { ("", "") };
            let (name, rows, count) = (quoted(name), kind.rows, words.len() / kind.components());
            let numbers = Vec::from_iter(words.iter().map(|&word| literal(word, kind.scalar))).join(", ");
            put!(
                self,
                "    glUniform{matrix}{rows}{suffix}v(glGetUniformLocation(program, {name}), {count}, {transposed}\
                 (const GL{number}[]){{{numbers}}});"
            );
        }
        put!(self, "}}");
        Ok(())
    }

    fn name_of(&mut self, data: Bytes, words: usize) -> String {
        let place = self.data.iter().position(|&known| known == (data, words)).unwrap_or_else(|| {
            self.data.push((data, words));
            self.data.len() - 1
        });
        format!("DATA{place}")
    }

    /// The declarations of the C arrays, and their definitions, which go last since they are long.
    fn contents(&self) -> (String, String) {
        let (mut names, mut contents) = (String::new(), String::new());
        for (place, &(data, length)) in self.data.iter().enumerate() {
            let words = self.case.replay.recording.bytes(data).as_chunks::<4>().0;
            // C fills in the zeros at the end.
            let used = words.iter().rposition(|word| *word != [0; 4]).map_or(0, |last| last + 1);
            let _ = writeln!(names, "extern const uint32_t DATA{place}[{length}];");
            let _ = write!(
                contents,
                "\nconst uint32_t DATA{place}[{length}] = {{{}",
                if used == 0 { "0" } else { "" }
            );
            for (at, &word) in words[..used].iter().enumerate() {
                let gap = if at % 8 == 0 { "\n    " } else { " " };
                let _ = write!(contents, "{gap}{:#x},", u32::from_le_bytes(word));
            }
            contents += "};\n";
        }
        (names, contents)
    }
}

fn enclosing(a: [i32; 4], b: [i32; 4]) -> [i32; 4] {
    let [x, y] = [0, 1].map(|axis| a[axis].min(b[axis]));
    let [right, top] = [0, 1].map(|axis| (a[axis] + a[axis + 2]).max(b[axis] + b[axis + 2]));
    [x, y, right - x, top - y]
}

fn literal(word: u32, scalar: Scalar) -> String {
    match (scalar, f32::from_bits(word)) {
        (Scalar::Float, number) if number.is_finite() => format!("{number:?}f"),
        (Scalar::Float, _) => format!("from_bits({word:#x})"),
        (Scalar::Uint, _) => format!("{word}u"),
        _ => word.cast_signed().to_string(),
    }
}

/// A string of C. A question mark could start a trigraph.
fn quoted(text: &str) -> String {
    let escape = |(at, byte): (usize, u8)| match byte {
        b'\n' => "\\n".to_owned(),
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b'?' if at > 0 && text.as_bytes()[at - 1] == b'?' => "\\?".to_owned(),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", String::from_iter(text.bytes().enumerate().map(escape)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_text_gets_out_of_its_string() {
        assert_eq!(super::quoted("a ? \"b\\\n??/é7"), r#""a ? \"b\\\n?\?/\303\2517""#);
    }
}
