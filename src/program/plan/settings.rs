//! Where each uniform of a pass gets its value.

use super::steps::Draw;
use crate::error::{Error, Result, refuse};
use crate::program::dialect::Frame;
use crate::program::document::shown;
use crate::program::shader::Shader;
use crate::program::uniforms::{Setting, usual};
use crate::stream::Scalar;
use crate::stream::reflect::Uniform;

/// What sets a uniform anew as a program runs.
#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    Counter,
    /// Of an array with so many `channels`. One that has not `happened` yet needs a first value.
    Reduction {
        channels: usize,
        happened: bool,
    },
}

/// The value that a uniform is given, and who is to blame if it does not fit.
pub(super) struct Given<'a> {
    pub(super) setting: &'a Setting,
    pub(super) blame: Box<dyn Fn(String) -> Error + 'a>,
}

impl<'a> Given<'a> {
    pub(super) fn by_caller(shader: &'a Shader, name: &'a str, setting: &'a Setting) -> Self {
        let value =
            if let Setting::Text(text) = setting { format!("={}", shown(text)) } else { String::new() };
        let blame = move |cause| {
            Error::Input(format!("{}: `Program::set` {name}{value}: {cause}", shader.place(name)))
        };
        Self { setting, blame: Box::new(blame) }
    }

    pub(super) fn numbers(&self, uniform: &Uniform) -> Result<Vec<f64>> {
        self.setting.numbers(uniform).map_err(&self.blame)
    }
}

/// What a pass has for one uniform.
pub(super) enum Outcome {
    Fixed(Vec<f64>),
    /// With the value that it starts from, if it is given one.
    Changing(Option<Vec<f64>>),
    /// It is never read, or it has an initialiser or a usual value.
    Needless,
    Missing,
}

pub(super) fn resolve(
    shader: &Shader,
    uniform: &Uniform,
    change: Option<Change>,
    given: Option<Given<'_>>,
) -> Result<Outcome> {
    let (name, numbers) = (&uniform.name, given.map(|given| given.numbers(uniform)).transpose()?);
    let count = uniform.kind.components() * uniform.len.unwrap_or(uniform.used);
    let is_needed = uniform.used > 0 && !uniform.has_default && usual(&Frame::default(), uniform).is_none();
    Ok(match (change, numbers) {
        (Some(Change::Counter), _) if count != 1 || uniform.kind.scalar == Scalar::Bool => {
            refuse!("{}: to count, '{name}' must be one int, uint or float", shader.place(name))
        }
        (Some(Change::Reduction { channels, .. }), _)
            if count != channels || uniform.kind.scalar == Scalar::Bool =>
        {
            let kind = crate::stream::ValueType::vector(Scalar::Float, channels);
            refuse!(
                "{}: '{name}' gets a number for each channel of the array that is reduced; declare it {kind}",
                shader.place(name)
            )
        }
        (Some(Change::Counter), _) => Outcome::Changing(None),
        (Some(Change::Reduction { happened: false, .. }), None) if is_needed => Outcome::Missing,
        (Some(_), first) => Outcome::Changing(first),
        (None, Some(numbers)) => Outcome::Fixed(numbers),
        (None, None) if is_needed => Outcome::Missing,
        (None, None) => Outcome::Needless,
    })
}

impl super::Plan {
    /// Records the `outcome` for the uniform `name` of a pass. It returns false if the uniform has no value.
    pub(super) fn record(&mut self, draw: &mut Draw, name: &str, outcome: Outcome) -> bool {
        match outcome {
            Outcome::Fixed(numbers) => draw.fixed.push((name.to_owned(), numbers)),
            Outcome::Changing(first) => {
                draw.changing.push(name.to_owned());
                self.first_values.extend(first.map(|first| (name.to_owned(), first)));
            }
            Outcome::Needless => {}
            Outcome::Missing => return false,
        }
        true
    }
}

pub(super) fn refuse_a_set_counter(name: &str) -> Error {
    Error::Input(format!(
        "'{}' is given by both `Program::set` and `Program::counter`; keep one",
        shown(name)
    ))
}
