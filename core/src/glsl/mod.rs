//! GLSL as text: finding a shader, expanding its includes, and reading its declarations.

mod assemble;
pub(crate) mod compute;
mod declarations;
mod depth;
mod es;
mod file;
mod library;
mod set;
mod source;
mod tokens;

pub use assemble::ShaderText;
pub(crate) use declarations::{Declaration, Declarations};
pub(crate) use es::EsStage;
pub(crate) use library::{Library, UsedFiles};
pub use set::ShaderSet;
pub use source::Source;
