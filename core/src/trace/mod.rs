//! Watching the passes of a [`Gpu`]: any [`Observer`], and the [`Trace`] that makes a web page of them.
//!
//! ```
//! use quadpass_core::trace::Trace;
//! use quadpass_core::{Gpu, Shape};
//!
//! let (gpu, trace) = (Gpu::headless()?, Trace::default());
//! trace.attach(&gpu);
//! let ramp = gpu.kernel("#version 330 core\nout float x; void main() { x = gl_FragCoord.x; }")?;
//! ramp.pass().write(&mut gpu.zeros::<f32>("x", Shape::plane(8, 8))?)?;
//! let mut page = Vec::new();
//! trace.write(&mut page, "A ramp")?;
//! assert_eq!(trace.passes(), (1, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod excerpt;
mod failure;
mod page;
mod preparation;
mod selection;

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::{fmt, io};

use serde_json::{Value as Json, json};

use crate::check::{Comparison, witness};
use crate::error::Result;
use crate::gl::{Scalar, Value};
use crate::model::{AnyArray, Blend, Gpu, Pass, Region, Shape, Stage};
pub use crate::model::{Geometry, Observer, PassRecord, PassState};
use excerpt::Excerpts;
use failure::{Evidence, Failures, Layout};
use preparation::Preparations;
use selection::Selection;

/// The most GL calls and the most numbers of one uniform that a step lists.
const MAX_CALLS: usize = 400;
const MAX_NUMBERS: usize = 64;
/// Readbacks are selected as if they were the passes of a shader with this name.
const READBACK: &str = "glReadPixels";

/// The passes of a run, as one web page that needs nothing else.
///
/// For each pass it notes what was bound, the GL calls that were made, and the texels that went in and came out. Of
/// a long run it keeps a selection. It only reads, so the run's results stay the same to the bit.
#[derive(Default)]
pub struct Trace(Rc<RefCell<Recording>>);

impl Trace {
    /// Becomes the observer of `gpu`, in place of any other.
    pub fn attach(&self, gpu: &Gpu) {
        gpu.observe(Some(self.0.clone()));
        witness::appoint(&(self.0.clone() as _));
    }

    /// Keeps these passes, numbered from 1 as on the page, in place of its own selection.
    pub fn select(&self, passes: RangeInclusive<u64>) {
        self.0.borrow_mut().selection.chosen = Some(passes);
    }

    /// Notes that `subject` has failed, after the passes so far. The page opens on the first failure.
    ///
    /// If `worst` is from [`Comparison::within`] or [`exact`](Comparison::exact), on the thread that attached the
    /// trace, the page pictures both sides of that comparison and their difference.
    pub fn note_failure(&self, subject: &str, worst: &Comparison) {
        let mut recording = self.0.borrow_mut();
        let evidence = recording.failures.take_evidence(worst);
        recording.add_failure(subject, &worst.to_string(), evidence);
    }

    /// The same for two arrays of one `shape`, with up to four numbers in an element, whose `worst` number is at
    /// `index`. It needs no [`Gpu`].
    ///
    /// ```
    /// # use quadpass_core::{Shape, check::Comparison, trace::Trace};
    /// let (trace, actual, expected) = (Trace::default(), [1.0, 5.0], [1.0, 2.0]);
    /// let worst = Comparison::scalar("row 0, column 1", 5.0, 2.0, 0.1);
    /// trace.note_mismatch("x", &worst, 1, Shape::plane(2, 1), [&actual, &expected]);
    /// trace.write(std::io::sink(), "A test")?;
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn note_mismatch(
        &self,
        subject: &str,
        worst: &Comparison,
        index: usize,
        shape: Shape,
        [actual, expected]: [&[f64]; 2],
    ) {
        let evidence = (actual.len() == expected.len() && index < actual.len()).then(|| {
            Evidence::new(worst, index, Layout::of(shape, actual.len()), |at| [actual[at], expected[at]])
        });
        self.0.borrow_mut().add_failure(subject, &worst.to_string(), evidence);
    }

    /// The same for a failure that came before any comparison.
    pub fn note_error(&self, subject: &str, cause: &str) {
        self.0.borrow_mut().add_failure(subject, cause, None);
    }

    /// Notes the run's answer, in a sentence. The page shows it in its header and with its last step.
    pub fn note_answer(&self, answer: &str) {
        answer.clone_into(&mut self.0.borrow_mut().answer);
    }

    /// How many passes were kept, and how many were drawn.
    pub fn passes(&self) -> (usize, u64) {
        let recording = self.0.borrow();
        (recording.passes_kept, recording.passes)
    }

    /// Writes the page's HTML, under a `heading`.
    pub fn write(&self, mut out: impl io::Write, heading: &str) -> io::Result<()> {
        page::write(&mut out, &self.0.borrow().data(heading))
    }

    /// What the page's scripts are given, for a site that shares them.
    #[cfg(target_family = "wasm")]
    pub fn data(&self) -> Json {
        self.0.borrow().data("")
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Trace({} passes)", self.passes().1)
    }
}

#[derive(Default)]
struct Recording {
    renderer: String,
    selection: Selection,
    excerpts: Excerpts,
    failures: Failures,
    /// The name and the text of each shader file.
    files: Vec<(String, String)>,
    steps: Vec<Json>,
    /// All that the run has made, kept or not.
    passes: u64,
    readbacks: u64,
    passes_kept: usize,
    preparations: Preparations,
    answer: String,
}

impl Observer for Recording {
    fn wants(&mut self, pass: &Pass<'_>) -> bool {
        self.passes += 1;
        self.keeps(pass.kernel.compiled.name())
    }

    fn drawn(&mut self, PassRecord { pass, targets, stage, calls }: PassRecord<'_, '_>) -> Result<()> {
        let compiled = &pass.kernel.compiled;
        let mut inputs = Vec::new();
        for (unit, (input, array)) in compiled.inputs.iter().zip(pass.inputs.iter().flatten()).enumerate() {
            let several = compiled.inputs.iter().filter(|other| other.name == input.name).count() > 1;
            let name =
                if several { format!("{}[{}]", input.name, input.element) } else { input.name.clone() };
            inputs.push(self.binding(&format!("GL_TEXTURE{unit}"), &name, array)?);
        }
        let mut outputs = Vec::new();
        for (unit, (output, array)) in compiled.outputs.iter().zip(targets).enumerate() {
            let place = match stage {
                Stage::Fragment => format!("GL_COLOR_ATTACHMENT{}", output.location),
                Stage::Compute => format!("image unit {unit}"),
            };
            outputs.push(self.binding(&place, &output.name, array)?);
        }
        let [fragment, vertex] = [&compiled.fragment, &compiled.vertex].map(|stage| {
            stage.files.iter().map(|file| self.file_number(&file.name, &file.text)).collect::<Vec<_>>()
        });
        self.passes_kept += 1;
        self.steps.push(json!({
            "pass": self.passes,
            "readbacks": self.readbacks,
            "before": self.preparations.take(),
            "shader": compiled.name(),
            "draws": describe_geometry(pass, stage),
            "defines": compiled.fragment.defines,
            "fragment": fragment,
            "vertex": vertex,
            "uniforms": uniforms(pass),
            "inputs": inputs,
            "outputs": outputs,
            "calls": abridged(calls, MAX_CALLS),
        }));
        Ok(())
    }

    fn read_back(&mut self, array: &AnyArray, calls: Vec<String>) {
        self.failures.note_readback(array);
        self.readbacks += 1;
        if !self.keeps(READBACK) {
            return;
        }
        // A driver that fails here fails the run's own next readback too, which reports it.
        if let Ok(source) = self.binding("GL_COLOR_ATTACHMENT0", READBACK, array) {
            self.steps.push(json!({
                "after": self.passes,
                "readbacks": self.readbacks,
                "before": self.preparations.take(),
                "inputs": [source],
                "calls": abridged(calls, MAX_CALLS),
            }));
        }
    }

    fn prepared(&mut self, what: &str, calls: Vec<String>) {
        self.preparations.note(what, calls);
    }
}

impl Recording {
    fn data(&self, heading: &str) -> Json {
        json!({
            "command": heading,
            "renderer": self.renderer,
            "passes": self.passes,
            "readbacks": self.readbacks,
            "answer": self.answer,
            "selection": self.selection.statement(),
            "failures": self.failures.count,
            "files": self.files,
            "texels": self.excerpts.encoded(),
            "steps": self.steps,
        })
    }

    /// Whether the present step is kept. What prepared for it goes with it.
    fn keeps(&mut self, shader: &str) -> bool {
        let keeps = self.selection.keeps(self.passes, shader, self.excerpts.bytes());
        if !keeps {
            self.preparations = Preparations::default();
        }
        keeps
    }

    /// An array, the place in OpenGL that it was bound to, and the shader's name for that place.
    fn binding(&mut self, place: &str, variable: &str, array: &AnyArray) -> Result<Json> {
        self.renderer.clone_from(&array.gpu.device().renderer);
        let texture = &array.texture;
        let (area, texels) = self.excerpts.take(array)?;
        Ok(json!({
            "place": place,
            "variable": variable,
            "array": array.name,
            "shape": array.shape.to_string(),
            "elements": array.shape.len(),
            "folded": array.shape.rank() != 2,
            "texture": texture.number(),
            "format": texture.format.to_string(),
            "channels": texture.format.channels(),
            "size": [texture.width, texture.height],
            "area": area.to_gl(),
            "texels": texels,
        }))
    }

    fn file_number(&mut self, name: &str, text: &str) -> usize {
        self.files.iter().position(|file| file.0 == name && file.1 == text).unwrap_or_else(|| {
            self.files.push((name.to_owned(), text.to_owned()));
            self.files.len() - 1
        })
    }
}

fn describe_geometry(pass: &Pass<'_>, stage: Stage) -> String {
    let geometry = match pass.geometry {
        _ if stage == Stage::Compute => {
            "nothing: the same shader is dispatched as a compute shader".to_owned()
        }
        Geometry::Quad if pass.region == Region::all() => "a quad over the whole array".to_owned(),
        Geometry::Quad => "a quad over a region of the array".to_owned(),
        Geometry::Points(count) => format!("{count} points"),
        Geometry::Triangles(count) => format!("{count} triangles"),
    };
    match pass.blend {
        Blend::Replace => geometry,
        blend => format!("{geometry}, blended by {blend:?}"),
    }
}

/// The type, name and value of each uniform and block.
fn uniforms(pass: &Pass<'_>) -> Vec<[String; 3]> {
    let compiled = &pass.kernel.compiled;
    let given = compiled.parameters.iter().zip(pass.values.iter().flatten());
    let plain = given.map(|(each, value)| [each.kind.to_string(), each.uniform.name.clone(), spell(value)]);
    let blocks = compiled.blocks.iter();
    plain
        .chain(blocks.map(|(name, bytes)| ["block".to_owned(), name.clone(), format!("{bytes} bytes")]))
        .collect()
}

fn spell(value: &Value<'_>) -> String {
    let numbers = value.words().iter().map(|&word| match value.kind.scalar {
        Scalar::Float => format!("{:?}", f32::from_bits(word)),
        Scalar::Int => word.cast_signed().to_string(),
        Scalar::Uint => format!("{word}u"),
        Scalar::Bool => (word != 0).to_string(),
    });
    abridged(numbers.collect(), MAX_NUMBERS).join(", ")
}

fn abridged(mut items: Vec<String>, most: usize) -> Vec<String> {
    if items.len() > most {
        let left_out = items.drain(most..).count();
        items.push(format!("… and {left_out} more"));
    }
    items
}
