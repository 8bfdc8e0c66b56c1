//! Carries a plan out: one upload, a pass for each step, one readback.

use super::data::{Data, to_word};
use super::plan::Plan;
use super::shader::Shader;
use crate::cli::progress::Progress;
use crate::error::Result;
use crate::stream::{AnyArray, Gpu, PingPong, Value};

/// Operations in a shader with no loop, or in one turn of a loop, roughly.
const USUAL_COST: usize = 64;
/// A guess for a loop with no bound. It only decides how long draws are split.
const UNKNOWN_ITERATIONS: usize = 256;
/// The host waits for the GPU this often, or the progress bar would show only what has been queued.
const STEPS_IN_FLIGHT: u32 = 64;

/// Returns each of the shader's outputs. `iterations` is the most that its loops make in a fragment.
pub(super) fn run(gpu: &Gpu, shader: &Shader, plan: &Plan, iterations: f64) -> Result<Vec<Data>> {
    let uploads =
        plan.inputs.iter().map(|input| input.data.upload(gpu, &shader.samplers[input.sampler].name));
    let stepper = Stepper {
        shader,
        plan,
        uploads: uploads.collect::<Result<_>>()?,
        cost: USUAL_COST.saturating_mul(
            if iterations.is_finite() { iterations as usize } else { UNKNOWN_ITERATIONS }.max(1),
        ),
        clears: shader.may_discard(),
    };
    let targets = |prime: &str| -> Result<Vec<AnyArray>> {
        let outputs = shader.outputs.iter().enumerate();
        outputs
            .map(|(place, output)| {
                plan.layout(shader, place).zeros(gpu, &(output.name.clone() + prime), output.kind.scalar)
            })
            .collect()
    };
    // A single step reads no earlier one, and needs no second set of targets.
    let before_the_first = if plan.steps > 1 { targets("'")? } else { Vec::new() };
    let mut outputs = PingPong::new(before_the_first, targets("")?);
    let progress = Progress::new("steps");
    for step in 0..plan.steps {
        outputs.advance(|old, new| stepper.step(step, old, new))?;
        if (step + 1) % STEPS_IN_FLIGHT == 0 {
            gpu.finish()?;
            progress.set(f64::from(step) / f64::from(plan.steps));
        }
    }
    outputs
        .current()
        .iter()
        .enumerate()
        .map(|(place, array)| Data::download(array, plan.layout(shader, place)))
        .collect()
}

struct Stepper<'a> {
    shader: &'a Shader,
    plan: &'a Plan,
    /// One for each of the plan's inputs.
    uploads: Vec<AnyArray>,
    cost: usize,
    /// A discarded fragment would otherwise show the step before last.
    clears: bool,
}

impl Stepper<'_> {
    fn step(&self, step: u32, old: &[AnyArray], new: &mut [AnyArray]) -> Result<()> {
        let Self { shader, plan, .. } = self;
        if self.clears {
            new.iter_mut().try_for_each(AnyArray::clear)?;
        }
        let counter = plan.counter.map(|place| {
            (place, [to_word(step.into(), shader.uniforms[place].kind.scalar).unwrap_or_default()])
        });
        let mut pass = shader.kernel.pass();
        for (input, upload) in plan.inputs.iter().zip(&self.uploads) {
            let sampler = &shader.samplers[input.sampler];
            let array = input.fed_by.filter(|_| step > 0).map_or(upload, |output| &old[output]);
            pass.read_any(&sampler.name, array);
        }
        let settings = plan.settings.iter().map(|setting| (setting.uniform, &setting.words[..]));
        for (place, words) in settings.chain(counter.as_ref().map(|(place, word)| (*place, &word[..]))) {
            let uniform = &shader.uniforms[place];
            pass.set(&uniform.name, Value::from_words(uniform.kind, words));
        }
        pass.cost(self.cost).write(new)
    }
}
