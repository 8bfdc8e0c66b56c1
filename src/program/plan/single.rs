//! One shader as a program of one pass.

use super::settings::{self, Change, Given};
use super::steps::{Draw, Extent, Op};
use super::{ArrayPlan, Plan};
use crate::error::{Error, Result, refuse};
use crate::program::definition::Program;
use crate::program::layout::Layout;
use crate::program::shader::{ANY_WIDTH, Shader, it_has};
use crate::stream::{Scalar, Shape, Source, ValueType};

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
            Self::Sampler => format!("`Program::input` {name}=FILE"),
            Self::Uniform => format!("`Program::set` {name}=VALUE"),
            Self::Output => format!("`Runner::save` {name}=FILE"),
        }
    }

    fn names(self, shader: &Shader) -> Vec<&str> {
        match self {
            Self::Sampler => shader.samplers().iter().map(|sampler| sampler.name.as_str()).collect(),
            Self::Uniform => shader.uniforms().iter().map(|uniform| uniform.name.as_str()).collect(),
            Self::Output => shader.outputs().iter().map(|output| output.name.as_str()).collect(),
        }
    }

    fn lacking(self, shader: &Shader, name: &str) -> String {
        format!(
            "{}: nothing is given for the {} '{name}'; add {}",
            shader.place(name),
            self.noun(),
            self.usage(name)
        )
    }
}

/// If a `setting` named something that has no such `role`, says what there is.
pub(super) fn require(shader: &Shader, role: Role, name: &str, setting: &str) -> Result<()> {
    if role.names(shader).contains(&name) {
        return Ok(());
    }
    let other = [Role::Sampler, Role::Uniform, Role::Output]
        .into_iter()
        .find(|other| other.names(shader).contains(&name));
    let hint = match (other, shader.declaration(name)) {
        (Some(other), _) if setting == "`Program::feed`" => {
            format!(". '{name}' is its {}: write {setting} OUTPUT=SAMPLER", other.noun())
        }
        (Some(other), _) => format!(". '{name}' is its {}: write {}", other.noun(), other.usage(name)),
        (None, _) if name == "output_size" => ". That name is kept for the size of the outputs".to_owned(),
        (None, Some(place)) if role == Role::Output => {
            format!(". {place} declares it, but nothing is written to it")
        }
        (None, _) => String::new(),
    };
    let name = crate::program::document::shown(name);
    refuse!(
        "{setting}: {} has no {} '{name}'; {}{hint}",
        shader.name(),
        role.noun(),
        it_has(role.names(shader))
    )
}

impl Plan {
    pub(super) fn add_shader(&mut self, program: &Program, source: &Source) -> Result<()> {
        let stages = || (source.clone(), program.vertex.clone());
        let mut shader = self.compile(program, stages(), &[])?;
        shader.name().clone_into(&mut self.name);
        self.add_inputs(program, &shader)?;
        let mut shapes = self.arrays.iter().map(|array| array.layout.shape);
        if shapes.any(|shape| shape.rank() == 2 && !shape.extents()[0].is_power_of_two())
            && shader.needs_any_width()
        {
            shader = self.compile(program, stages(), &[(ANY_WIDTH.0.into(), ANY_WIDTH.1.into())])?;
        }
        let mut draw = Draw::plain(shader.clone());
        // What is not drawn would otherwise show the step before last.
        draw.clears = !draw.covers_its_region();
        self.add_values(program, &mut draw)?;

        let like = match (program.size, self.arrays.first()) {
            (Some([width, height]), _) => Layout::of(&[height, width], None, Scalar::Float)?,
            (None, Some(first)) => first.layout,
            (None, None) => refuse!(
                "{} has no input to take the size of its outputs from; add `Program::size` WxH",
                self.name
            ),
        };
        if like.require_fit(&self.gpu).is_err() {
            let side = self.gpu.limits().texture_size;
            refuse!("`Program::size`: this device's largest texture is {side}x{side}; give a smaller size");
        }
        for output in shader.outputs() {
            let kind = output.kind.unwrap_or(ValueType::vector(Scalar::Float, 4));
            draw.writes.push(self.arrays.len());
            let layout = Layout { channels: kind.rows, scalar: kind.scalar, ..like };
            self.arrays.push(ArrayPlan { is_written: true, ..ArrayPlan::zeros(&output.name, layout) });
        }
        program.feeds.iter().try_for_each(|(from, to)| self.feed(&shader, from, to, like.shape))?;
        self.add_sampling(program, &shader)?;
        for sampler in shader.samplers().iter().filter(|sampler| sampler.used) {
            draw.reads.push((sampler.name.clone(), self.find(&sampler.name)?));
        }
        draw.extent = Extent::whole(like.shape);
        self.ops.push(Op::Draw(Box::new(draw)));
        Ok(())
    }

    fn add_inputs(&mut self, program: &Program, shader: &Shader) -> Result<()> {
        for (name, input) in &program.inputs.0 {
            require(shader, Role::Sampler, name, "`Program::input`")?;
            let sampler = shader.samplers().iter().find(|sampler| sampler.name == *name);
            let (scalar, gpu) = (sampler.map_or(Scalar::Float, |sampler| sampler.scalar), self.gpu.clone());
            // A shader that knows nothing of folding would misread what is folded.
            let lay_out = |axes: &[usize]| match Layout::of(axes, None, scalar)? {
                layout if layout.shape.rank() == 3 && !shader.folds() => Layout::refuse(axes),
                layout if layout.require_fit(&gpu).is_err() && shader.folds() => Ok(layout.folded()),
                layout => Ok(layout),
            };
            let array = self.read_array(name, input, scalar, shader.translation.is_shadertoy, &lay_out)?;
            self.arrays.push(array);
        }
        Ok(())
    }

    /// Lists all that is missing at once.
    fn add_values(&mut self, program: &Program, draw: &mut Draw) -> Result<()> {
        let shader = &draw.shader.clone();
        program
            .uniforms
            .0
            .iter()
            .try_for_each(|(name, _)| require(shader, Role::Uniform, name, "`Program::set`"))?;
        for (from, to) in &program.feeds {
            require(shader, Role::Output, from, "`Program::feed`")?;
            require(shader, Role::Sampler, to, "`Program::feed`")?;
        }
        if let Some(name) = &program.counter {
            require(shader, Role::Uniform, name, "`Program::counter`")?;
            program.uniforms.get(name).map_or(Ok(()), |_| Err(settings::refuse_a_set_counter(name)))?;
        }
        let is_given =
            |name: &str| self.find(name).is_ok() || program.feeds.iter().any(|feed| feed.1 == name);
        let unbound = shader.samplers().iter().filter(|sampler| sampler.used && !is_given(&sampler.name));
        let mut missing = Vec::from_iter(unbound.map(|sampler| Role::Sampler.lacking(shader, &sampler.name)));
        for uniform in shader.uniforms() {
            let name = &uniform.name;
            let given = program.uniforms.get(name).map(|setting| Given::by_caller(shader, name, setting));
            let change = self.counters.contains(name).then_some(Change::Counter);
            if !self.record(draw, name, settings::resolve(shader, uniform, change, given)?) {
                missing.push(Role::Uniform.lacking(shader, name));
            }
        }
        if missing.is_empty() { Ok(()) } else { Err(Error::Input(missing.join("\n"))) }
    }

    fn feed(&mut self, shader: &Shader, from: &str, to: &str, shape: Shape) -> Result<()> {
        let output = self.find(from)?;
        let written = self.arrays[output].layout;
        let declared =
            shader.samplers().iter().find(|sampler| sampler.name == to).map(|sampler| sampler.scalar);
        if declared != Some(written.scalar) {
            let (kind, sampler) =
                (ValueType::vector(written.scalar, written.channels), written.scalar.prefix());
            refuse!(
                "{}: '{from}' is declared {kind}, so to be fed from it '{to}' must be a {sampler}sampler2D",
                shader.place(to)
            );
        }
        if self.find(to).is_err() {
            self.arrays.push(ArrayPlan::zeros(to, written));
        }
        let input = self.find(to).map(|index| &mut self.arrays[index])?;
        if input.fed_by.replace(output).is_some() {
            refuse!("`Program::feed`: two outputs become '{to}'; keep one");
        }
        let own = input.layout.shape;
        if own != shape {
            refuse!(
                "`Program::feed` {from}={to}: the outputs are {shape}, but '{to}' starts as {own}; add `Program::size` {own}"
            );
        }
        Ok(())
    }

    /// A sampler and the output that feeds it are read alike, whichever is named.
    fn add_sampling(&mut self, program: &Program, shader: &Shader) -> Result<()> {
        for (name, setting) in program.sampled_names() {
            if !program.feeds.iter().any(|feed| feed.0 == name) {
                require(shader, Role::Sampler, name, setting)?;
            }
        }
        for index in 0..self.arrays.len() {
            let output = self.arrays[index].fed_by.unwrap_or(index);
            let together = self
                .arrays
                .iter()
                .enumerate()
                .filter(|(other, array)| array.fed_by.unwrap_or(*other) == output);
            let names = Vec::from_iter(together.map(|(_, array)| array.name.as_str()));
            let filters = Vec::from_iter(names.iter().filter_map(|name| program.filters.get(name)));
            let wraps = Vec::from_iter(names.iter().filter_map(|name| program.wraps.get(name)));
            if filters.windows(2).any(|pair| pair[0] != pair[1])
                || wraps.windows(2).any(|pair| pair[0] != pair[1])
            {
                refuse!(
                    "{} become one array, which has one filter and one wrap; give them alike",
                    names.join(" and ")
                );
            }
            let (filter, wrap) = (filters.first().copied().copied(), wraps.first().copied().copied());
            self.arrays[index].sample(filter.unwrap_or_default(), wrap.unwrap_or_default())?;
        }
        Ok(())
    }
}
