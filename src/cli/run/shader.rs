//! The user's shader: compiling it, the names that it has, and complaints that point into it.

use super::loops::{self, Iterations};
use super::plan::Plan;
use crate::cli::report::tell;
use crate::cli::run::tokens::Text;
use crate::error::{Result, refuse};
use crate::stream::reflect::{Sampler, Uniform};
use crate::stream::{Gpu, Kernel, LOOP_BUDGET, Source, ValueType, foreign};

/// Twice the only cap that a driver is known to have.
const LONGEST_PROBE: u32 = 1 << 17;

/// What a name can be in a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Sampler,
    Uniform,
    Output,
}

impl Role {
    fn noun(self) -> &'static str {
        match self {
            Self::Sampler => "sampler",
            Self::Uniform => "uniform",
            Self::Output => "output",
        }
    }

    fn usage(self, name: &str) -> String {
        match self {
            Self::Sampler => format!("--input {name}=FILE"),
            Self::Uniform => format!("--set {name}=VALUE"),
            Self::Output => format!("--output {name}=FILE"),
        }
    }
}

/// An output whose type is known.
pub(super) struct Output {
    pub(super) name: String,
    pub(super) kind: ValueType,
}

pub(super) struct Shader {
    pub(super) kernel: Kernel,
    pub(super) samplers: Vec<Sampler>,
    pub(super) uniforms: Vec<Uniform>,
    /// In the order of their locations.
    pub(super) outputs: Vec<Output>,
    /// Of a texture on the device that it was compiled for.
    pub(super) longest_side: usize,
}

impl Shader {
    pub(super) fn compile(gpu: &Gpu, source: Source) -> Result<Self> {
        let kernel = gpu.kernel(source)?;
        let mut shader = Self {
            samplers: kernel.samplers(),
            uniforms: kernel.uniforms(),
            outputs: Vec::new(),
            longest_side: gpu.limits().texture_size,
            kernel,
        };
        if let Some((block, _)) = shader.kernel.blocks().next() {
            refuse!(
                "{}: no flag fills the uniform block '{block}'; use plain uniforms or a sampler",
                shader.place(block)
            );
        }
        if shader.kernel.outputs().is_empty() {
            refuse!(
                "{}: the shader writes no output; declare one, as in `out vec4 colour;`, and write to that \
                 (the core profile has no gl_FragColor)",
                shader.name()
            );
        }
        for output in shader.kernel.outputs() {
            let Some(kind) = output.kind else {
                let (place, name) = (shader.place(&output.name), &output.name);
                refuse!(
                    "{place}: macros hide the type of the output '{name}'; declare it once, with a plain type"
                );
            };
            shader.outputs.push(Output { name: output.name.clone(), kind });
        }
        Ok(shader)
    }

    pub(super) fn name(&self) -> &str {
        self.kernel.name()
    }

    pub(super) fn names(&self, role: Role) -> Vec<&str> {
        match role {
            Role::Sampler => self.samplers.iter().map(|sampler| sampler.name.as_str()).collect(),
            Role::Uniform => self.uniforms.iter().map(|uniform| uniform.name.as_str()).collect(),
            Role::Output => self.outputs.iter().map(|output| output.name.as_str()).collect(),
        }
    }

    /// The place of `name` in the list for its role. If `flag` named something else, says what there is.
    pub(super) fn find(&self, role: Role, name: &str, flag: &str) -> Result<usize> {
        let (names, noun) = (self.names(role), role.noun());
        if let Some(place) = names.iter().position(|known| *known == name) {
            return Ok(place);
        }
        let those =
            if names.is_empty() { "it has none".to_owned() } else { format!("it has {}", quoted(&names)) };
        let other = [Role::Sampler, Role::Uniform, Role::Output]
            .into_iter()
            .find(|&other| self.names(other).contains(&name));
        let hint = match other {
            Some(other) if flag == "--feed" => {
                format!(". '{name}' is its {}: write --feed OUTPUT=SAMPLER", other.noun())
            }
            Some(other) => format!(". '{name}' is its {}: write {}", other.noun(), other.usage(name)),
            None if role == Role::Output && self.declaration(name).is_some() => {
                format!(". {} declares it, but nothing is written to it", self.place(name))
            }
            None if name == "output_size" => ". That name is kept for the size of the outputs".to_owned(),
            None => String::new(),
        };
        refuse!("{flag}: {} has no {noun} '{name}'; {those}{hint}", self.name())
    }

    /// A complaint that nothing was given for `name`.
    pub(super) fn lacks(&self, role: Role, name: &str) -> String {
        format!(
            "{}: nothing is given for the {} '{name}'; add {}",
            self.place(name),
            role.noun(),
            role.usage(name)
        )
    }

    /// The file and line where `name` is declared.
    pub(super) fn place(&self, name: &str) -> String {
        self.line(self.declaration(name).unwrap_or(0))
    }

    /// The line, in the text that the driver saw, of the uniform or output `name`.
    fn declaration(&self, name: &str) -> Option<usize> {
        self.kernel.fragment_text().line_declaring(name)
    }

    fn line(&self, line: usize) -> String {
        let origin = self.kernel.fragment_text().origin(line);
        origin.map_or_else(|| self.name().to_owned(), |(file, line, _)| format!("{file}:{line}"))
    }

    fn text(&self) -> Text<'_> {
        Text::new(self.kernel.fragment_text().as_str())
    }

    pub(super) fn may_discard(&self) -> bool {
        self.kernel.fragment_text().as_str().contains("discard")
    }

    pub(super) fn most_iterations(&self, plan: &Plan) -> Iterations {
        let steps = [0.0, f64::from(plan.steps)];
        let set = plan.settings.iter().map(|setting| (setting.uniform, &setting.numbers[..]));
        let known = set.chain(plan.counter.map(|counter| (counter, &steps[..])));
        let known: Vec<_> =
            known.map(|(uniform, numbers)| (self.uniforms[uniform].name.as_str(), numbers)).collect();
        let sides = plan.inputs.iter().flat_map(|input| input.data.layout.size).chain(plan.size);
        loops::most_iterations(&self.text(), &known, sides.max().unwrap_or(1))
    }

    /// If this driver would end the loops before `iterations`, says so and returns its cap.
    pub(super) fn warn_of_long_loops(&self, gpu: &Gpu, iterations: Iterations) -> Result<Option<u32>> {
        if iterations.count <= LOOP_BUDGET as f64 {
            return Ok(None);
        }
        let wanted = LONGEST_PROBE.min(iterations.count as u32);
        let cap = foreign::iterations_granted(gpu, wanted)?;
        if cap >= wanted {
            return Ok(None);
        }
        let finding = match iterations.count {
            f64::INFINITY => "the text shows no bound on this loop".to_owned(),
            count => format!("the loops may make {count} iterations in one fragment"),
        };
        tell(
            "warning",
            format!(
                "{}: {finding}, and this driver silently ends all loops after {cap} iterations in total, \
             so the result may be wrong; spread the work over --steps, or use another --device",
                self.line(iterations.line)
            ),
        );
        Ok(Some(cap))
    }
}

pub(super) fn quoted(names: &[&str]) -> String {
    names.iter().map(|name| format!("'{name}'")).collect::<Vec<_>>().join(", ")
}
