//! What is to run, before any driver has seen it.

use std::path::Path;

use super::document::Document;
use super::expect::Tolerance;
use super::files::{Files, Input};
use super::uniforms::Setting;
use crate::error::{Result, refuse};
use crate::formats::{self, text};
use crate::stream::{Filter, Source, Variant, Wrap};

/// Of a shader, or of a program's file.
const MAX_BYTES: u64 = 1 << 20;

/// A program's file, or one shader, with whatever the caller adds. A later value for a name replaces an earlier one,
/// and any replaces the file's. [`Plan::new`](super::Plan::new) finds the mistakes.
#[derive(Clone, Debug)]
pub struct Program {
    pub(super) body: Body,
    pub(super) inputs: Named<Input>,
    pub(super) expected: Named<Input>,
    pub(super) uniforms: Named<Setting>,
    pub(super) defines: Named<String>,
    pub(super) filters: Named<Filter>,
    pub(super) wraps: Named<Wrap>,
    /// An output, and the sampler that it becomes.
    pub(super) feeds: Vec<(String, String)>,
    pub(super) vertex: Option<Source>,
    pub(super) counter: Option<String>,
    pub(super) size: Option<[usize; 2]>,
    pub(super) tolerance: Option<Tolerance>,
    pub(super) variant: Variant,
}

#[derive(Clone, Debug)]
pub(super) enum Body {
    Shader(Box<Source>),
    Document(Box<Document>, Files),
}

/// Values by name, in the order in which they were given.
#[derive(Clone, Debug)]
pub(super) struct Named<T>(pub(super) Vec<(String, T)>);

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Named<T> {
    pub(super) fn get(&self, name: &str) -> Option<&T> {
        self.0.iter().find(|each| each.0 == name).map(|each| &each.1)
    }

    pub(super) fn put(&mut self, name: &str, value: T) {
        match self.0.iter_mut().find(|each| each.0 == name) {
            Some(known) => known.1 = value,
            None => self.0.push((name.to_owned(), value)),
        }
    }
}

impl Program {
    /// Reads a program's file or a shader, as its content shows. `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        let text = Self::text_of(&Files::Disk, path)?;
        if path.is_file() && !Document::recognises(path, &text) {
            return Ok(Self::shader(Source::file(path)));
        }
        Self::parse(&formats::shown(path).to_string_lossy(), &text)
    }

    /// The same from a `text`, as if that were in the file `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let text = &*text::decode(text.as_bytes())?;
        Ok(match Document::recognises(Path::new(name), text) {
            true => Self::new(Body::Document(Box::new(Document::parse(Path::new(name), text)?), Files::Disk)),
            false => Self::shader(Source::text(name, text)),
        })
    }

    /// The same from the one called `name` among `files`, each a path and its bytes. The disk is never asked.
    pub fn from_files(name: &str, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Self> {
        let (path, files) = (Path::new(name), Files::in_memory(files));
        let text = Self::text_of(&files, path)?;
        Ok(match Document::recognises(path, &text) {
            true => Self::new(Body::Document(Box::new(Document::parse(path, &text)?), files)),
            false => Self::shader(files.shader(path, name)?),
        })
    }

    /// A program of one pass, with an array for each sampler and each output of a shader in any dialect.
    pub fn shader(source: Source) -> Self {
        Self::new(Body::Shader(Box::new(source)))
    }

    fn text_of(files: &Files, path: &Path) -> Result<String> {
        files.load(path, MAX_BYTES, |input| match input.start().starts_with(b"\x93NUMPY") {
            true => refuse!("this is a NumPy array, where a shader or a program should be"),
            false => Ok(text::decode(&input.bytes()?)?.into_owned()),
        })
    }

    fn new(body: Body) -> Self {
        let (inputs, expected, uniforms, defines, filters, wraps) = Default::default();
        let (feeds, vertex, counter, size, tolerance, variant) = Default::default();
        Self {
            body,
            inputs,
            expected,
            uniforms,
            defines,
            filters,
            wraps,
            feeds,
            vertex,
            counter,
            size,
            tolerance,
            variant,
        }
    }

    /// Whether it is one shader, with no program's file.
    pub fn is_shader(&self) -> bool {
        matches!(self.body, Body::Shader(_))
    }

    /// Fills an array at the start.
    pub fn input(&mut self, array: &str, input: impl Into<Input>) -> &mut Self {
        self.inputs.put(array, input.into());
        self
    }

    /// Gives the uniform `name` its numbers, in each shader that declares it. A pass keeps its own `set`, unless every
    /// such pass has one.
    pub fn set(&mut self, name: &str, numbers: &[f64]) -> &mut Self {
        self.uniforms.put(name, Setting::Numbers(numbers.to_vec()));
        self
    }

    /// The same from numbers as a person or GLSL writes them: `1,2.5`, `0xff`, `true` or `vec2(1, 2)`.
    pub fn set_text(&mut self, name: &str, text: &str) -> &mut Self {
        self.uniforms.put(name, Setting::Text(text.to_owned()));
        self
    }

    /// Defines a macro in every shader.
    pub fn define(&mut self, name: &str, value: &str) -> &mut Self {
        self.defines.put(name, value.to_owned());
        self
    }

    /// Chooses what `texture()` gives between an array's texels.
    pub fn filter(&mut self, array: &str, filter: Filter) -> &mut Self {
        self.filters.put(array, filter);
        self
    }

    /// Chooses what `texture()` gives beyond an array's edges.
    pub fn wrap(&mut self, array: &str, wrap: Wrap) -> &mut Self {
        self.wraps.put(array, wrap);
        self
    }

    /// For one shader: after each step, the `output` becomes the `sampler`'s array. That starts as zeros, if it has no
    /// input.
    pub fn feed(&mut self, output: &str, sampler: &str) -> &mut Self {
        self.feeds.push((output.to_owned(), sampler.to_owned()));
        self
    }

    /// For one shader: the vertex shader that goes with it.
    pub fn vertex(&mut self, vertex: Source) -> &mut Self {
        self.vertex = Some(vertex);
        self
    }

    /// Sets a uniform to the number of each step, from 0.
    pub fn counter(&mut self, uniform: &str) -> &mut Self {
        self.counter = Some(uniform.to_owned());
        self
    }

    /// The width and height of every array that has none of its own.
    pub fn size(&mut self, size: [usize; 2]) -> &mut Self {
        self.size = Some(size);
        self
    }

    /// States what an array should be at the end, for [`Runner::judge`](super::Runner::judge). It may have several
    /// expectations.
    pub fn expect(&mut self, array: &str, expected: impl Into<Input>) -> &mut Self {
        self.expected.0.push((array.to_owned(), expected.into()));
        self
    }

    /// How near every array must come to what is expected of it.
    pub fn tolerance(&mut self, tolerance: Tolerance) -> &mut Self {
        self.tolerance = Some(tolerance);
        self
    }

    /// Chooses the kernel that reduces arrays.
    pub fn variant(&mut self, variant: Variant) -> &mut Self {
        self.variant = variant;
        self
    }
}
