//! Users' own programs: arrays, and passes over them, with shaders in any dialect.
//!
//! A [`Program`] is a TOML file or one shader, with the caller's arrays and uniforms. A [`Plan`] is that compiled for a
//! GPU and checked. A [`Runner`] holds its state there, and takes a step or a pass at a time. `docs/programs.md`
//! describes the file. For a single kernel to keep and bind by name, there is [`Shader`]; and for a caller
//! that has no borrow checker, such as Python, [`KeptShader`].
//!
//! ```
//! use quadpass::Gpu;
//! use quadpass::program::{Data, Plan, Program, Runner};
//!
//! const PROGRAM: &str = r#"
//!     version = 1
//!     arrays = { u = {} }
//!
//!     [[pass]]
//!     shader = "scale.frag"
//!     write = { gl_FragColor = "u" }
//!     repeat = 3
//! "#;
//! const SCALE: &str = "uniform sampler2D u;
//!     uniform float factor;
//!     void main() { gl_FragColor = factor * texture2D(u, gl_TexCoord[0].st); }";
//!
//! let files = [("cube.toml", PROGRAM), ("scale.frag", SCALE)].map(|(name, text)| (name.into(), text.into()));
//! let mut program = Program::from_files("cube.toml", files)?;
//! program.input("u", Data::new(&[1, 2], vec![1.0f32, 5.0])?).set("factor", &[2.0]);
//! let mut runner = Runner::new(Plan::new(&Gpu::headless()?, &program)?)?;
//! runner.step()?;
//! assert!(runner.download("u")?.values().eq([8.0, 40.0]));
//! # Ok::<(), quadpass::Error>(())
//! ```

mod data;
mod definition;
mod dialect;
mod document;
mod expect;
mod files;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod layout;
mod plan;
mod runner;
mod shader;
mod uniforms;

pub(crate) use data::is_png;
pub use data::{Data, Numbers};
pub use definition::Program;
pub(crate) use dialect::OURS;
pub use expect::{Judgement, Tolerance};
pub use files::Input;
pub use layout::Layout;
pub use plan::{ArrayPlan, Plan};
pub use runner::{CutLoop, FirstNan, KeptArray, KeptShader, Passed, Runner};
pub use shader::{Bindings, Shader};
