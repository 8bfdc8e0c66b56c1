//! The passes of a program's file, matched against their shaders and its arrays.

use std::collections::HashMap;
use std::ops::Range;

use toml::Spanned;

use super::Plan;
use super::arrays::Hints;
use super::settings::{self, Change};
use super::steps::{Loop, Op, Until};
use crate::error::{Error, Result, refuse};
use crate::program::definition::Program;
use crate::program::document::{Document, Names, PassTable, shown};
use crate::program::files::Files;
use crate::program::shader::{Shader, it_has};
use crate::program::uniforms::Setting;
use crate::stream::reduce::Operation;

/// Of a loop, and of a run.
const MAX_TURNS: u64 = 1_000_000_000;
const OPERATIONS: [(&str, Operation); 3] =
    [("sum", Operation::Sum), ("min", Operation::Min), ("max", Operation::Max)];

pub(super) type Pass = Spanned<PassTable>;

pub(super) struct Planner<'a> {
    pub(super) plan: &'a mut Plan,
    pub(super) program: &'a Program,
    pub(super) document: &'a Document,
    /// Each pass that draws, with its shader.
    pub(super) shaders: Vec<(&'a Pass, Shader)>,
    pub(super) uniforms: Names<Setting>,
    pub(super) changes: HashMap<String, Change>,
}

/// The passes, each followed by those inside it.
fn flattened(passes: &[Pass]) -> Vec<&Pass> {
    passes.iter().flat_map(|pass| [pass].into_iter().chain(flattened(&pass.get_ref().pass))).collect()
}

impl Plan {
    pub(super) fn add_document(
        &mut self,
        program: &Program,
        document: &Document,
        files: &Files,
    ) -> Result<()> {
        let tables = &document.tables;
        (self.name, self.text) = (document.path.display().to_string(), Some(document.text.clone()));
        if !program.feeds.is_empty() {
            refuse!(
                "`Program::feed` is for one shader; in {}, a pass reads and writes the same array",
                self.name
            );
        }
        if program.vertex.is_some() {
            refuse!("`Program::vertex` is for one shader; in {}, give the pass a `vertex`", self.name);
        }
        let all = [flattened(&tables.setup), flattened(&tables.pass)].concat();
        all.iter().try_for_each(|pass| check_keys(document, pass))?;
        let mut shaders = Vec::new();
        for &pass in &all {
            shaders.extend(
                self.compile_pass(program, document, files, pass.get_ref())?.map(|shader| (pass, shader)),
            );
        }
        if all.is_empty() {
            return Err(
                document.fault(0..0, "the program has no pass; add a table [[pass]] that names a `shader`")
            );
        }
        let channels = |array: &str| {
            shaders.iter().find_map(|(pass, shader)| {
                let is_its = |name: &String| pass.get_ref().write.get(name.as_str()).unwrap_or(name) == array;
                Some(shader.outputs().iter().find(|output| is_its(&output.name))?.kind?.rows)
            })
        };
        let is_shadertoy = shaders.iter().any(|(_, shader)| shader.translation.is_shadertoy);
        let folds = shaders.iter().any(|(_, shader)| shader.folds());
        self.add_arrays(program, document, files, &Hints { is_shadertoy, folds, channels: &channels })?;

        let uniforms = document.settings(&tables.uniforms)?;
        let mut planner =
            Planner { plan: self, program, document, shaders, uniforms, changes: HashMap::new() };
        planner.check_uniforms(&all)?;
        planner.add_all(&tables.setup)?;
        planner.plan.step_start = planner.plan.ops.len();
        planner.add_all(&tables.pass)?;

        self.steps = tables.steps.as_ref().map(|steps| turns(document, steps)).transpose()?;
        if let Some(name) = &tables.show {
            self.view(name.get_ref()).map_err(document.blame(name.span()))?;
            self.shown = Some(name.get_ref().clone());
        }
        self.add_expectations(program, document, files)
    }

    fn compile_pass(
        &self,
        program: &Program,
        document: &Document,
        files: &Files,
        pass: &PassTable,
    ) -> Result<Option<Shader>> {
        let find = |name: &Option<Spanned<String>>| {
            let find = |name: &Spanned<String>| {
                files
                    .shader(&document.beside(name.get_ref()), name.get_ref())
                    .map_err(document.blame(name.span()))
            };
            name.as_ref().map(find).transpose()
        };
        let Some(fragment) = find(&pass.shader)? else { return Ok(None) };
        let fragment = find(&document.tables.common)?
            .into_iter()
            .fold(fragment, |fragment, common| fragment.after(common));
        let defines = [document.defines(&document.tables.define)?, document.defines(&pass.define)?].concat();
        self.compile(program, (fragment, find(&pass.vertex)?), &defines).map(Some)
    }
}

/// A pass is one of three things, and a key of another would be ignored.
fn check_keys(document: &Document, spanned: &Pass) -> Result<()> {
    let pass = spanned.get_ref();
    let reduces = pass.reduce.is_some() || pass.of.is_some() || pass.into.is_some();
    let draws = pass.shader.is_some()
        || [pass.define.len(), pass.read.len(), pass.write.len(), pass.set.len()] != [0; 4]
        || [pass.vertex.is_some(), pass.region.is_some(), pass.blend.is_some(), pass.clear].contains(&true)
        || pass.points.is_some()
        || pass.triangles.is_some();
    let cause = match (draws, reduces, !pass.pass.is_empty()) {
        (true, false, false) if pass.shader.is_some() => return Ok(()),
        (false, true, false) if pass.reduce.is_some() && pass.of.is_some() && pass.into.is_some() => {
            return Ok(());
        }
        (false, false, true) => return Ok(()),
        (false, true, false) => "a reduction needs `reduce`, `of` and `into`",
        (_, false, false) => {
            "this pass names no `shader`; add one, or `reduce`, or passes of its own as [[pass.pass]]"
        }
        _ => "a pass draws a shader, reduces an array, or groups other passes; split this one",
    };
    Err(document.fault(spanned.span(), cause))
}

fn turns(document: &Document, count: &Spanned<u64>) -> Result<u64> {
    match *count.get_ref() {
        count @ 1..=MAX_TURNS => Ok(count),
        _ => Err(document.fault(count.span(), format!("give a whole number from 1 to {MAX_TURNS}"))),
    }
}

impl Planner<'_> {
    pub(super) fn array(&self, name: &str, span: Range<usize>) -> Result<usize> {
        self.plan
            .find(name)
            .map_err(|error| self.document.fault(span, format!("{error}. Declare it under [arrays]")))
    }

    /// Refuses a name that no shader has, and notes which ones will change.
    fn check_uniforms(&mut self, all: &[&Pass]) -> Result<()> {
        let mut known = Vec::from_iter(
            self.shaders.iter().flat_map(|(_, shader)| shader.uniforms()).map(|each| each.name.as_str()),
        );
        known.sort_unstable();
        known.dedup();
        let unknown = |name: &str| {
            let those = it_has(&known);
            (!known.contains(&name)).then(|| {
                format!("{} has no uniform '{}' in any shader; {those}", self.plan.name, shown(name))
            })
        };
        let (tables, program) = (&self.document.tables, self.program);
        let counters = all.iter().filter_map(|pass| pass.get_ref().counter.as_ref()).chain(&tables.counter);
        for name in self.uniforms.keys().chain(counters.clone()) {
            unknown(name.get_ref()).map_or(Ok(()), |cause| Err(self.document.fault(name.span(), cause)))?;
        }
        let callers = program.uniforms.0.iter().map(|each| (&each.0, "`Program::set`"));
        for (name, setting) in callers.chain(program.counter.iter().map(|name| (name, "`Program::counter`")))
        {
            unknown(name).map_or(Ok(()), |cause| Err(Error::Input(format!("{setting}: {cause}"))))?;
        }
        if let Some(name) = counters
            .map(Spanned::get_ref)
            .chain(&program.counter)
            .find(|name| program.uniforms.get(name).is_some())
        {
            return Err(settings::refuse_a_set_counter(name));
        }
        self.plan.counters.extend(tables.counter.iter().map(|name| name.get_ref().clone()));
        for pass in all.iter().map(|pass| pass.get_ref()) {
            if let (Some(of), Some(into)) = (&pass.of, &pass.into) {
                let channels = self.plan.arrays[self.array(of.get_ref(), of.span())?].layout.channels;
                if let Some(Change::Reduction { channels: other, .. }) = self
                    .changes
                    .insert(into.get_ref().clone(), Change::Reduction { channels, happened: false })
                    && other != channels
                {
                    return Err(self.document.fault(
                        into.span(),
                        "another reduction gives this uniform another number of channels; rename one",
                    ));
                }
            }
        }
        for name in &self.plan.counters {
            if self
                .changes
                .insert(name.clone(), Change::Counter)
                .is_some_and(|other| !matches!(other, Change::Counter))
            {
                refuse!(
                    "{}: '{}' both counts the steps and takes a reduction; rename one",
                    self.plan.name,
                    shown(name)
                );
            }
        }
        Ok(())
    }

    fn add_all(&mut self, passes: &[Pass]) -> Result<()> {
        passes.iter().try_for_each(|pass| self.add_repeated(pass))
    }

    fn add_repeated(&mut self, spanned: &Pass) -> Result<()> {
        let (pass, document, begin) = (spanned.get_ref(), self.document, self.plan.ops.len());
        let times = pass.repeat.as_ref().map_or(Ok(1), |count| turns(document, count))?;
        if let Some(name) = pass
            .counter
            .as_ref()
            .filter(|name| self.changes.insert(name.get_ref().clone(), Change::Counter).is_some())
        {
            return Err(document
                .fault(name.span(), "a reduction or another counter sets this uniform already; rename one"));
        }
        let until = pass.until.as_ref().map(|spanned| {
            let (until, inside) = (spanned.get_ref(), flattened(&pass.pass));
            let is_reduced = inside.iter().any(|pass| {
                pass.get_ref().into.as_ref().is_some_and(|into| *into.get_ref() == until.uniform)
            });
            let cause = match () {
                () if !is_reduced => {
                    "no reduction inside this group sets that uniform; add one as [[pass.pass]]"
                }
                () if pass.repeat.is_none() => "add `repeat`, the most turns that it may take",
                () if until.below.is_nan() || until.below <= 0.0 => "`below` must be above 0",
                () => {
                    return Ok(Until {
                        uniform: until.uniform.clone(),
                        below: until.below,
                        place: document.place(spanned.span()),
                    });
                }
            };
            Err(document.fault(spanned.span(), cause))
        });
        let counter = pass.counter.as_ref().map(|name| (name.get_ref().clone(), pass.count_from.into()));
        self.plan.ops.push(Op::Begin(Loop { times, counter, until: until.transpose()? }));
        match (&pass.of, &pass.into) {
            (Some(of), Some(into)) => {
                let (operation, of) =
                    (document.choice(&pass.reduce, &OPERATIONS)?, self.array(of.get_ref(), of.span())?);
                let channels = self.plan.arrays[of].layout.channels;
                self.changes.insert(into.get_ref().clone(), Change::Reduction { channels, happened: true });
                self.plan.ops.push(Op::Reduce { operation, of, into: into.get_ref().clone() });
            }
            _ if pass.shader.is_some() => self.add_draw(spanned)?,
            _ => self.add_all(&pass.pass)?,
        }
        self.plan.ops.push(Op::End(begin));
        pass.counter.iter().for_each(|name| _ = self.changes.remove(name.get_ref()));
        Ok(())
    }
}
