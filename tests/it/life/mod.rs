//! `quadpass life`.

mod answers;
mod command;
mod golly;
mod headers;
mod patterns;
