//! A kernel's samplers, uniforms and outputs, for a program that binds them by name at run time.
//!
//! ```
//! use quadpass_core::{Gpu, Shape};
//!
//! let gpu = Gpu::headless()?;
//! let kernel = gpu.kernel("#version 330 core\nout uvec2 place; void main() { place = uvec2(gl_FragCoord); }")?;
//! let output = &kernel.outputs()[0];
//! let format = output.format().expect("the type is plain");
//! let mut array = gpu.zeros_any(&output.name, Shape::plane(2, 1), format)?;
//! kernel.pass().write(&mut array)?;
//! assert_eq!(array.into_typed::<[u32; 2]>()?.download()?, [[0, 0], [1, 0]]);
//! # Ok::<(), quadpass_core::Error>(())
//! ```

use super::Kernel;
use crate::gl::{Format, Scalar, ValueType};
use crate::glsl::ShaderText;

/// The most elements that are listed of an array of samplers that is never read.
const MOST_UNUSED_ELEMENTS: usize = 32;

/// A sampler, or one element of an array of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sampler {
    /// As [`Pass::read_any`](super::Pass::read_any) takes it: `u`, or `layers[1]`.
    pub name: String,
    /// The kind of number in the arrays that it reads.
    pub scalar: Scalar,
    /// False if the driver optimised it away, so that it need not be bound.
    pub used: bool,
}

/// A plain uniform, or an array of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Uniform {
    /// An array's has no index.
    pub name: String,
    /// The type of one element.
    pub kind: ValueType,
    /// An array's declared length, or 1; unknown if it is an expression.
    pub len: Option<usize>,
    /// How many of its elements the driver kept.
    pub used: usize,
    /// Whether it has an initialiser, so that it need not be set.
    pub has_default: bool,
}

/// A fragment output, or one element of an array of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// Such as `force`, or `rows[1]`.
    pub name: String,
    /// Unknown if macros hide it.
    pub kind: Option<ValueType>,
    /// The colour attachment that it goes to.
    pub location: usize,
}

impl Output {
    /// The format of the arrays that it fits, if its type is known. A vec3 fills four channels.
    pub fn format(&self) -> Option<Format> {
        self.kind.map(|kind| Format::Words(kind.scalar, kind.rows.next_power_of_two()))
    }
}

impl Kernel {
    /// What messages call it: the name of its fragment shader.
    pub fn name(&self) -> &str {
        self.compiled.name()
    }

    /// Its fragment shader, as desktop OpenGL sees it.
    pub fn fragment_text(&self) -> &ShaderText {
        &self.compiled.fragment
    }

    /// Its vertex shader, as desktop OpenGL sees it.
    pub fn vertex_text(&self) -> &ShaderText {
        &self.compiled.vertex
    }

    /// The samplers that the driver kept, in the order of their texture units, and then those that it did not.
    pub fn samplers(&self) -> Vec<Sampler> {
        let compiled = &self.compiled;
        let kept = compiled.inputs.iter().map(|input| (&input.name, input.element, input.scalar, true));
        let declared =
            compiled.declared.iter().filter(|declared| declared.role() == "sampler").flat_map(|declared| {
                let scalar = [Scalar::Int, Scalar::Uint]
                    .into_iter()
                    .find(|scalar| declared.kind.starts_with(scalar.prefix()));
                let elements = 0..declared.len.unwrap_or(1).min(MOST_UNUSED_ELEMENTS);
                elements.map(move |element| (&declared.name, element, scalar.unwrap_or(Scalar::Float), false))
            });
        let mut samplers: Vec<Sampler> = Vec::new();
        for (root, element, scalar, used) in kept.chain(declared) {
            let is_array =
                element > 0 || compiled.declared.iter().any(|each| each.name == *root && each.is_array);
            let name = if is_array { format!("{root}[{element}]") } else { root.clone() };
            if samplers.iter().all(|known| known.name != name) {
                samplers.push(Sampler { name, scalar, used });
            }
        }
        samplers
    }

    /// The plain uniforms that the driver kept, and then those that it did not. Those of `lib/` are left out.
    pub fn uniforms(&self) -> Vec<Uniform> {
        let compiled = &self.compiled;
        let mut uniforms: Vec<Uniform> = Vec::new();
        for parameter in &compiled.parameters {
            let (name, used) = (parameter.uniform.name.clone(), parameter.uniform.len());
            let declared = compiled.declared.iter().find(|declared| declared.name == name);
            if !declared.is_some_and(|declared| declared.is_built_in()) {
                let (len, has_default) =
                    (declared.and_then(|each| each.elements()), parameter.default.is_some());
                uniforms.push(Uniform { name, kind: parameter.kind, len, used, has_default });
            }
        }
        for declared in compiled.declared.iter().filter(|declared| !declared.is_built_in()) {
            if let Some(kind) = ValueType::parse(&declared.kind)
                && uniforms.iter().all(|known| known.name != declared.name)
            {
                let (name, len, has_default) =
                    (declared.name.clone(), declared.elements(), declared.initialised);
                uniforms.push(Uniform { name, kind, len, used: 0, has_default });
            }
        }
        uniforms
    }

    /// The name and the size in bytes of each uniform block that the driver kept.
    pub fn blocks(&self) -> impl Iterator<Item = (&str, usize)> {
        self.compiled.blocks.iter().map(|(name, bytes)| (name.as_str(), *bytes))
    }

    /// The outputs, in the order in which [`Pass::write`](super::Pass::write) takes their arrays.
    pub fn outputs(&self) -> &[Output] {
        &self.compiled.outputs
    }
}
