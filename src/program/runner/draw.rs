//! One pass of a runner that draws: which texture it writes, and what that must hold beforehand.

use super::{FirstNan, Runner};
use crate::error::{Error, Result};
use crate::program::plan::steps::Op;
use crate::program::shader::Bindings;
use crate::stream::{Region, Scalar, foreign};

impl Runner {
    pub(super) fn draw(&mut self, at: usize) -> Result<()> {
        let Op::Draw(draw) = &self.plan.ops[at] else { return Ok(()) };
        self.values.extend(self.plan.counters.iter().map(|name| (name.clone(), vec![self.steps as f64])));
        let source =
            |index: usize| self.plan.arrays[index].fed_by.filter(|_| self.steps > 0).unwrap_or(index);
        let is_read = |index: usize| draw.reads.iter().any(|read| source(read.1) == index);
        for &index in draw.writes.iter().filter(|&&index| is_read(index)) {
            self.stores[index].add_spare(&self.plan.arrays[index])?;
        }
        let mut targets =
            Vec::from_iter(draw.writes.iter().map(|&index| self.stores[index].lend(is_read(index))));

        let mut bindings = Bindings { step: self.steps, ..Bindings::new(targets[0].texture_size()) };
        bindings.arrays.extend(
            draw.reads.iter().map(|(name, index)| (name.as_str(), self.stores[source(*index)].current())),
        );
        let changing =
            draw.changing.iter().filter_map(|name| Some((name.as_str(), &self.values.get(name)?[..])));
        bindings
            .uniforms
            .extend(draw.fixed.iter().map(|(name, numbers)| (name.as_str(), &numbers[..])).chain(changing));
        let (memo, covers) = (&mut self.memos[at], draw.covers_its_region());
        let drawn = (|| {
            memo.count_use(draw, &bindings, &mut targets, &mut self.granted, &mut self.cut_loops)?;
            for (target, &index) in targets.iter_mut().zip(&draw.writes) {
                let store = &self.stores[index];
                if draw.clears {
                    target.clear()?;
                } else if is_read(index)
                    && !(covers && (draw.region == Region::all() || store.last_writer == Some(at)))
                {
                    foreign::copy(store.current(), target)?;
                }
            }
            draw.shader.with_pass(&bindings, |pass| {
                memo.most_in_a_draw.inspect(|&most| _ = pass.at_most(most));
                draw.shape(pass).write(&mut targets)
            })
        })();

        for (target, &index) in targets.into_iter().zip(&draw.writes) {
            self.stores[index].take_back(target, drawn.is_ok() || !is_read(index));
            self.stores[index].last_writer = (drawn.is_ok() && is_read(index)).then_some(at);
        }
        drawn?;
        if self.stops_on_nan { self.look_for_nan(at) } else { Ok(()) }
    }

    fn look_for_nan(&mut self, at: usize) -> Result<()> {
        let Op::Draw(draw) = &self.plan.ops[at] else { return Ok(()) };
        for &index in
            draw.writes.iter().filter(|&&index| self.plan.arrays[index].layout.scalar == Scalar::Float)
        {
            let (array, shader) = (&self.plan.arrays[index], draw.shader.name());
            let data = self.plan.gpu.uncounted(|| array.layout.download(self.stores[index].current()))?;
            let Some(first) = data.values().position(f64::is_nan) else { continue };
            let (step, element) = (self.steps, array.layout.element(first));
            self.first_nan =
                Some(FirstNan { step, shader: shader.to_owned(), array: array.name.clone(), element });
            let when =
                if at < self.plan.step_start { "the set-up".to_owned() } else { format!("step {step}") };
            let pass = self.plan.ops[..=at].iter().skip(if at < self.plan.step_start {
                0
            } else {
                self.plan.step_start
            });
            let number = pass.filter(|op| matches!(op, Op::Draw(_) | Op::Reduce { .. })).count();
            let turn = self
                .turns
                .iter()
                .rfind(|&&turns| turns > 0)
                .map(|turns| format!(", in turn {} of its repeat,", turns + 1));
            return Err(Error::Numerics(format!(
                "in {when}, pass {number} ({shader}){} wrote the first NaN: to '{}', at {}",
                turn.unwrap_or_default(),
                array.name,
                array.layout.place(first)
            )));
        }
        Ok(())
    }
}
