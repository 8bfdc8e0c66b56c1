//! A pass of a program's file that draws: its arrays, its geometry and its uniforms.

use toml::{Spanned, Value};

use super::passes::{Pass, Planner};
use super::settings::{self, Change, Given};
use super::steps::{Draw, Extent, Op};
use crate::error::{Error, Result};
use crate::program::document::{Names, shown};
use crate::program::shader::{Shader, it_has};
use crate::stream::{Blend, Region, Scalar, ValueType};

const BLENDS: [(&str, Blend); 4] =
    [("replace", Blend::Replace), ("add", Blend::Add), ("min", Blend::Min), ("max", Blend::Max)];
/// OpenGL numbers vertices with an `int`.
const MAX_PRIMITIVES: usize = i32::MAX as usize / 3;

impl Planner<'_> {
    pub(super) fn add_draw(&mut self, spanned: &Pass) -> Result<()> {
        let (pass, document) = (spanned.get_ref(), self.document);
        let Some((_, shader)) = self.shaders.iter().find(|(own, _)| std::ptr::eq(*own, spanned)).cloned()
        else {
            return Ok(());
        };
        let (reads, writes) = (self.reads(spanned, &shader)?, self.writes(spanned, &shader)?);
        writes.iter().for_each(|&index| self.plan.arrays[index].is_written = true);
        let shape = self.plan.arrays[writes[0]].layout.shape;
        let (region, extent) = match &pass.region {
            Some(region) => {
                region.get_ref().within(shape).map_err(|cause| document.fault(region.span(), cause))?
            }
            None => (Region::all(), Extent::whole(shape)),
        };
        let extent = match (&pass.points, &pass.triangles) {
            (Some(_), Some(both)) => {
                return Err(document.fault(both.span(), "a pass draws points or triangles; keep one"));
            }
            (Some(count), None) => Extent::Points(self.primitives(count, &shader)?),
            (None, Some(count)) => Extent::Triangles(self.primitives(count, &shader)?),
            (None, None) => extent,
        };
        let blend = document.choice(&pass.blend, &BLENDS)?;
        let integers = writes
            .iter()
            .map(|&index| &self.plan.arrays[index])
            .find(|array| array.layout.scalar != Scalar::Float);
        if let Some((key, array)) = pass.blend.as_ref().filter(|_| blend != Blend::Replace).zip(integers) {
            let cause =
                format!("'{}' holds integers, which OpenGL does not blend; make it f32", shown(&array.name));
            return Err(document.fault(key.span(), cause));
        }
        let (fixed, changing) = Default::default();
        let mut draw =
            Draw { shader, reads, writes, fixed, changing, region, extent, blend, clears: pass.clear };
        self.add_values(spanned, &mut draw)?;
        self.plan.ops.push(Op::Draw(Box::new(draw)));
        Ok(())
    }

    /// Refuses a key of a table that is none of the shader's `names` for that `role`.
    fn check_names<T>(
        &self,
        table: &Names<T>,
        shader: &Shader,
        role: &str,
        names: Vec<&String>,
    ) -> Result<()> {
        let Some(key) = table.keys().find(|key| !names.contains(&key.get_ref())) else { return Ok(()) };
        let cause = format!("{} has no {role} '{}'; {}", shader.name(), shown(key.get_ref()), it_has(names));
        Err(self.document.fault(key.span(), cause))
    }

    /// The array of a sampler or an output, which the table under `key` names unless it has the same name.
    fn bound(
        &self,
        pass: &Pass,
        (key, table): (&str, &Names<String>),
        shader: &Shader,
        role: &str,
        name: &str,
    ) -> Result<usize> {
        if let Some((entry, array)) = table.get_key_value(name) {
            return self.array(array, entry.span());
        }
        self.plan.find(name).map_err(|_| {
            let entry = if name.contains('[') { format!("{name:?}") } else { name.to_owned() };
            let cause = format!(
                "no array is given for the {role} '{name}' ({}); add `{key} = {{ {entry} = \"ARRAY\" }}`",
                shader.place(name)
            );
            self.document.fault(pass.span(), cause)
        })
    }

    /// A complaint about the entry for `name` in a `table` of a pass, or about the pass if it has none.
    fn misfit(&self, pass: &Pass, table: &Names<String>, name: &str, cause: String) -> Error {
        self.document.fault(table.get_key_value(name).map_or(pass.span(), |(entry, _)| entry.span()), cause)
    }

    fn reads(&self, pass: &Pass, shader: &Shader) -> Result<Vec<(String, usize)>> {
        let (table, mut reads) = (&pass.get_ref().read, Vec::new());
        self.check_names(
            table,
            shader,
            "sampler",
            shader.samplers().iter().map(|each| &each.name).collect(),
        )?;
        for sampler in
            shader.samplers().iter().filter(|each| each.used || table.contains_key(each.name.as_str()))
        {
            let (name, index) =
                (&sampler.name, self.bound(pass, ("read", table), shader, "sampler", &sampler.name)?);
            let array = &self.plan.arrays[index];
            if sampler.used && array.layout.scalar != sampler.scalar {
                let [wanted, given] = [sampler.scalar, array.layout.scalar].map(Scalar::prefix);
                let (place, array) = (shader.place(name), shown(&array.name));
                let cause = format!(
                    "'{name}' is declared {wanted}sampler2D ({place}), but '{array}' needs {given}sampler2D; change that, or its `type`"
                );
                return Err(self.misfit(pass, table, name, cause));
            }
            reads.extend(sampler.used.then(|| (name.clone(), index)));
        }
        Ok(reads)
    }

    fn writes(&self, pass: &Pass, shader: &Shader) -> Result<Vec<usize>> {
        let (table, mut writes) = (&pass.get_ref().write, Vec::<usize>::new());
        self.check_names(table, shader, "output", shader.outputs().iter().map(|each| &each.name).collect())?;
        for (name, kind) in shader.outputs().iter().filter_map(|output| Some((&output.name, output.kind?))) {
            let index = self.bound(pass, ("write", table), shader, "output", name)?;
            let (array, first) =
                (&self.plan.arrays[index], &self.plan.arrays[*writes.first().unwrap_or(&index)]);
            let (layout, shown_name) = (array.layout, shown(&array.name));
            let is_wide_enough = kind.rows == layout.channels
                || shader.has_unnamed_outputs()
                || kind.rows.min(layout.channels) > 2;
            let cause = if writes.contains(&index) {
                format!("two outputs write '{shown_name}'; give each its own array")
            } else if kind.scalar != layout.scalar || !is_wide_enough {
                let (place, wanted) = (shader.place(name), ValueType::vector(layout.scalar, layout.channels));
                format!(
                    "'{name}' is declared {kind} ({place}), but '{shown_name}' holds {wanted}; change that, or its `channels` and `type`"
                )
            } else if layout.shape != first.layout.shape {
                let (other, size) = (shown(&first.name), first.layout.shape);
                format!(
                    "'{shown_name}' is {} and '{other}' is {size}; the arrays that one pass writes need one size",
                    layout.shape
                )
            } else {
                writes.push(index);
                continue;
            };
            return Err(self.misfit(pass, table, name, cause));
        }
        Ok(writes)
    }

    fn primitives(&self, count: &Spanned<Value>, shader: &Shader) -> Result<usize> {
        let number = match count.get_ref() {
            Value::String(array) => {
                Some(self.plan.arrays[self.array(array, count.span())?].layout.shape.len())
            }
            number => number.as_integer().and_then(|number| number.try_into().ok()),
        };
        let cause = match number {
            _ if shader.translation.vertex.is_none() => {
                "a vertex shader must place these; add `vertex = \"FILE\"`".to_owned()
            }
            _ if shader.translation.has_attributes => {
                "only the quad has attributes; place these by gl_VertexID".to_owned()
            }
            Some(number @ ..=MAX_PRIMITIVES) => return Ok(number),
            _ => format!(
                "give a whole number up to {MAX_PRIMITIVES}, or the name of an array to have one for each element"
            ),
        };
        Err(self.document.fault(count.span(), cause))
    }

    fn add_values(&mut self, pass: &Pass, draw: &mut Draw) -> Result<()> {
        let (shader, document) = (&draw.shader.clone(), self.document);
        let own = document.settings(&pass.get_ref().set)?;
        self.check_names(&own, shader, "uniform", shader.uniforms().iter().map(|each| &each.name).collect())?;
        for uniform in shader.uniforms() {
            let name = uniform.name.as_str();
            let in_file = |(key, setting): (&Spanned<String>, _)| {
                let (span, place) = (key.span(), shader.place(name));
                Given {
                    setting,
                    blame: Box::new(move |cause| {
                        document.fault(span.clone(), format!("'{name}' ({place}): {cause}"))
                    }),
                }
            };
            let callers =
                || self.program.uniforms.get(name).map(|setting| Given::by_caller(shader, name, setting));
            // The caller's value must reach some pass.
            let mut declaring = self.shaders.iter().filter(|(_, shader)| shader.uniform(name).is_some());
            let is_set_by_all = declaring.all(|(pass, _)| {
                document.settings(&pass.get_ref().set).is_ok_and(|own| own.contains_key(name))
            });
            let (change, given) = match own.get_key_value(name).map(in_file) {
                Some(own) => (None, callers().filter(|_| is_set_by_all).or(Some(own))),
                None => (
                    self.changes.get(name).copied(),
                    callers().or(self.uniforms.get_key_value(name).map(in_file)),
                ),
            };
            let outcome = settings::resolve(shader, uniform, change, given)?;
            if !self.plan.record(draw, name, outcome) {
                let remedy = match change {
                    Some(Change::Reduction { .. }) => {
                        "its reduction comes later, so give it a first value under [uniforms]"
                    }
                    _ => "add it under [uniforms], or to this pass's `set`",
                };
                let cause =
                    format!("nothing is given for the uniform '{name}' ({}); {remedy}", shader.place(name));
                return Err(document.fault(pass.span(), cause));
            }
        }
        Ok(())
    }
}
