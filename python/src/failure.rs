//! The library's errors as Python's exceptions, whose classes are in `_errors.py`.

use pyo3::prelude::*;
use quadpass::Error;

pub type Outcome<T> = Result<T, Failure>;

/// Why a call failed. It can be made without the interpreter.
pub enum Failure {
    Library(Error),
    /// A `Gpu` was used where or when it cannot be.
    Misuse(&'static str),
    Python(PyErr),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let (class, message) = match failure {
            Failure::Python(error) => return error,
            Failure::Misuse(message) => ("StateError", message.to_owned()),
            Failure::Library(error) => match &error {
                Error::Io { path, source } => match source.raw_os_error() {
                    Some(number) => return raise("from_system", (number, path.as_os_str())),
                    None => ("InputError", error.to_string()),
                },
                Error::Input(_) | Error::Binding(_) => ("InputError", error.to_string()),
                Error::Shader(_) => ("ShaderError", error.to_string()),
                Error::Numerics(_) => ("NumericsError", error.to_string()),
                _ => ("DriverError", error.to_string()),
            },
        };
        raise("from_library", (class, message))
    }
}

/// The exception that a function of `_errors.py` makes of these `arguments`.
fn raise(function: &str, arguments: impl for<'py> pyo3::call::PyCallArgs<'py>) -> PyErr {
    Python::attach(|py| {
        let made = py.import("quadpass._errors").and_then(|module| module.call_method1(function, arguments));
        made.map_or_else(|error| error, PyErr::from_value)
    })
}

/// What `word` stands for, as the value of the argument `setting`.
pub fn choose<T: Copy>(setting: &str, word: &str, choices: &[(&str, T)]) -> Outcome<T> {
    let found = choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1);
    found.ok_or_else(|| {
        let words = Vec::from_iter(choices.iter().map(|choice| format!("{:?}", choice.0))).join(" or ");
        Error::Input(format!("{setting} is {word:?}; give {words}")).into()
    })
}
