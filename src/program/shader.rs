//! A shader in any dialect, compiled, under the names that its author gave.

use std::collections::HashMap;

use smallvec::SmallVec;

use super::dialect::{Frame, NUDGE, OURS, Translation};
use super::uniforms;
use crate::error::{Error, Result, refuse};
use crate::stream::reflect::{Output, Sampler, Uniform};
use crate::stream::{AnyArray, Filter, Gpu, Kernel, Pass, ShaderText, Source, Value, ValueType};

/// With this macro, lib/fold.glsl finds the elements of a row or a plane too.
pub(super) const ANY_WIDTH: (&str, &str) = ("ANY_WIDTH", "1");

/// A kernel in any dialect: GLSL from 110 on, WebGL 1 or 2, or Shadertoy's.
///
/// Unnamed outputs are called `gl_FragColor`, as that of `mainImage` is too, and `gl_FragData[n]`.
///
/// ```
/// use quadpass::program::{Bindings, Shader};
/// use quadpass::{Gpu, Shape};
///
/// const OF_2007: &str = "uniform sampler2D texture;
///     uniform float gain;
///     void main() { gl_FragColor = gain * texture2D(texture, gl_TexCoord[0].st); }";
///
/// let gpu = Gpu::headless()?;
/// let shader = Shader::compile(&gpu, OF_2007.into(), None)?;
/// let y = gpu.upload("y", Shape::plane(2, 1), &[1.0f32, 2.0])?.into_any();
/// let mut x = gpu.zeros::<f32>("x", y.shape())?;
/// let mut bindings = Bindings::new(x.texture_size());
/// bindings.arrays.push(("texture", &y));
/// bindings.uniforms.push(("gain", &[3.0]));
/// shader.with_pass(&bindings, |pass| pass.write(&mut x))?;
/// assert_eq!(x.download()?, [3.0, 6.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shader {
    kernel: Kernel,
    pub(super) translation: Translation,
    samplers: Vec<Sampler>,
    uniforms: Vec<Uniform>,
    outputs: Vec<Output>,
    /// What the kernel calls those that it has another name for.
    in_kernel: HashMap<String, String>,
}

/// What a pass of a [`Shader`] is given.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bindings<'a> {
    /// The array of each sampler.
    pub arrays: Vec<(&'a str, &'a AnyArray)>,
    /// The numbers of each uniform, which are converted to its type. A matrix goes column by column.
    pub uniforms: Vec<(&'a str, &'a [f64])>,
    /// The width and height of the targets' textures, for Shadertoy's `iResolution`.
    pub size: [usize; 2],
    /// For Shadertoy's `iFrame` and `iTime`.
    pub step: u64,
}

impl Bindings<'_> {
    /// Nothing yet, at step 0, for targets of this `size`.
    pub fn new(size: [usize; 2]) -> Self {
        Self { arrays: Vec::new(), uniforms: Vec::new(), size, step: 0 }
    }
}

impl Shader {
    /// Compiles a fragment shader, with the user's vertex shader if there is one. Each has its own macros.
    pub fn compile(gpu: &Gpu, fragment: Source, vertex: Option<Source>) -> Result<Self> {
        let compile = |source: Source| {
            gpu.kernel(source).map_err(|error| match error {
                Error::Shader(log) => Error::Shader(log.replace(OURS, "")),
                other => other,
            })
        };
        let probe = |text: ShaderText| {
            Ok(compile(text.into())?
                .uniforms()
                .into_iter()
                .filter(|each| each.used > 0)
                .map(|each| each.name)
                .collect())
        };
        let translation = Translation::new(fragment, vertex, &gpu.options(), &probe)?;
        let kernel = compile(translation.source_with(translation.fragment.clone()))?;
        let (mut samplers, mut uniforms, mut outputs) =
            (kernel.samplers(), kernel.uniforms(), kernel.outputs().to_vec());
        uniforms.retain(|uniform| !translation.has_rectangles || uniform.name != NUDGE);
        let names = samplers
            .iter_mut()
            .map(|each| &mut each.name)
            .chain(uniforms.iter_mut().map(|each| &mut each.name));
        let mut in_kernel = HashMap::new();
        for name in names.chain(outputs.iter_mut().map(|each| &mut each.name)) {
            if name.contains(OURS) {
                let own = name.replace(OURS, "");
                in_kernel.insert(own.clone(), std::mem::replace(name, own));
            }
        }
        for output in outputs.iter_mut().filter(|output| output.kind.is_none()) {
            let declared =
                translation.outputs.iter().find(|(name, _)| output.name.split('[').next() == Some(name));
            output.kind = declared.and_then(|(_, kind)| ValueType::parse(kind.split('[').next()?));
        }
        let shader = Self { kernel, translation, samplers, uniforms, outputs, in_kernel };
        shader.check_interface().map(|()| shader)
    }

    fn check_interface(&self) -> Result<()> {
        if let Some((block, _)) = self.kernel.blocks().next() {
            refuse!(
                "{}: nothing can fill the uniform block '{block}'; use plain uniforms or a sampler",
                self.place(block)
            );
        }
        if self.outputs.is_empty() {
            refuse!(
                "{}: the shader writes no output; declare one, as in `out vec4 colour;`, and write to that",
                self.name()
            );
        }
        if let Some(Output { name, .. }) = self.outputs.iter().find(|output| output.kind.is_none()) {
            refuse!(
                "{}: macros hide the type of the output '{name}'; declare it once, with a plain type",
                self.place(name)
            );
        }
        Ok(())
    }

    /// The name of its fragment shader's file.
    pub fn name(&self) -> &str {
        self.translation.fragment.name()
    }

    pub(crate) fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// Its samplers, with those that it never reads.
    pub fn samplers(&self) -> &[Sampler] {
        &self.samplers
    }

    /// Its plain uniforms, with those that it never reads.
    pub fn uniforms(&self) -> &[Uniform] {
        &self.uniforms
    }

    /// Its outputs, in the order in which a pass takes their arrays. The type of each is known.
    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// Hands `draw` a pass with the `bindings`, to give a region or the like and to write. Shadertoy's uniforms need
    /// not be among them, and the arrays of unnamed outputs may have fewer than four channels.
    pub fn with_pass<T>(
        &self,
        bindings: &Bindings<'_>,
        draw: impl FnOnce(&mut Pass<'_>) -> Result<T>,
    ) -> Result<T> {
        self.with_pass_of(&self.kernel, bindings, draw)
    }

    /// The same for a `kernel` that was made from this one.
    pub(super) fn with_pass_of<T>(
        &self,
        kernel: &Kernel,
        bindings: &Bindings<'_>,
        draw: impl FnOnce(&mut Pass<'_>) -> Result<T>,
    ) -> Result<T> {
        let given = |name: &str| bindings.uniforms.iter().find(|each| each.0 == name).map(|each| each.1);
        if let Some((name, _)) = bindings.uniforms.iter().find(|(name, _)| self.uniform(name).is_none()) {
            refuse!(
                "{} has no uniform '{name}'; {}",
                self.name(),
                it_has(self.uniforms.iter().map(|each| &each.name))
            );
        }
        let frame = || Frame {
            number: bindings.step,
            duration: given("iTimeDelta").and_then(|numbers| numbers.first().copied()),
            size: bindings.size,
            channel_sizes: ["iChannel0", "iChannel1", "iChannel2", "iChannel3"].map(|name| {
                bindings
                    .arrays
                    .iter()
                    .find(|each| each.0 == name)
                    .map_or([0; 2], |each| each.1.texture_size())
            }),
        };
        let mut values = SmallVec::<[_; 4]>::new();
        for uniform in self.uniforms.iter().filter(|uniform| uniform.used > 0) {
            let words = match given(&uniform.name) {
                Some(numbers) => uniforms::words(numbers, uniform),
                None => match uniforms::usual(&frame(), uniform) {
                    Some(numbers) => uniforms::words(&numbers, uniform),
                    None => continue,
                },
            };
            let complain =
                |cause| Error::Input(format!("{}: '{}': {cause}", self.place(&uniform.name), uniform.name));
            values.push((uniform, words.map_err(complain)?));
        }
        let mut pass = kernel.pass();
        for (name, array) in &bindings.arrays {
            pass.read_any(self.in_kernel(name), array);
        }
        for (uniform, words) in &values {
            pass.set(self.in_kernel(&uniform.name), Value::from_words(uniform.kind, words));
        }
        if self.translation.has_rectangles {
            pass.set(NUDGE, nudge(bindings));
        }
        if self.has_unnamed_outputs() {
            pass.drop_channels();
        }
        draw(&mut pass)
    }

    pub(super) fn in_kernel<'a>(&'a self, name: &'a str) -> &'a str {
        self.in_kernel.get(name).map_or(name, String::as_str)
    }

    pub(super) fn has_unnamed_outputs(&self) -> bool {
        self.outputs[0].name.starts_with("gl_Frag")
    }

    pub(super) fn uniform(&self, name: &str) -> Option<&Uniform> {
        self.uniforms.iter().find(|uniform| uniform.name == name)
    }

    /// The file and line that declare `name`, if any do.
    pub(super) fn declaration(&self, name: &str) -> Option<String> {
        self.translation.stages().find_map(|stage| {
            let (file, line, _) = stage.origin(stage.line_declaring(self.in_kernel(name))?)?;
            Some(format!("{file}:{line}"))
        })
    }

    pub(super) fn place(&self, name: &str) -> String {
        self.declaration(name).unwrap_or_else(|| self.name().to_owned())
    }

    /// Whether it finds elements as lib/fold.glsl does.
    pub(super) fn folds(&self) -> bool {
        self.translation.stages().flat_map(ShaderText::files).any(|(name, _)| name == "lib/fold.glsl")
    }

    /// Whether it would misread a texture whose width is no power of two, for want of the macro [`ANY_WIDTH`].
    pub(super) fn needs_any_width(&self) -> bool {
        let defines = |line: &str| {
            let words = line.split(|c: char| c.is_whitespace() || c == '#').filter(|word| !word.is_empty());
            words.take(2).eq(["define", ANY_WIDTH.0])
        };
        self.folds() && !self.translation.stages().any(|stage| stage.as_str().lines().any(defines))
    }
}

/// What to add to the coordinate of a rectangle texture, or a negative number to aim at the centre of its texel.
fn nudge(bindings: &Bindings<'_>) -> f32 {
    match bindings.arrays.iter().filter(|(_, array)| array.sampling().0 == Filter::Linear).count() {
        0 => -1.0,
        linear if linear == bindings.arrays.len() => 0.0,
        // The shader cannot tell its arrays apart. This is the least that may keep the nearest texel right.
        _ => 2_f32.powi(-20),
    }
}

/// For a complaint about a name that is not among `names`.
pub(super) fn it_has(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 24;
    let mut names = names.into_iter().map(|name| format!("'{}'", super::document::shown(name.as_ref())));
    let listed = Vec::from_iter(names.by_ref().take(MOST)).join(", ");
    match names.count() {
        0 if listed.is_empty() => "it has none".to_owned(),
        0 => format!("it has {listed}"),
        more => format!("it has {listed} and {more} more"),
    }
}
