//! A program that uses each item of version 0.1.0, with its exact signature, fields and traits.
//!
//! But for `includes`, the test is that this compiles. If it stops compiling, so do users' programs: change
//! the library, not these files. A generic function here has the bounds that were released, and no others.
#![allow(dead_code, clippy::type_complexity)]
#![allow(clippy::extra_unused_lifetimes, clippy::extra_unused_type_parameters)]

/// The struct has public fields of these names and types.
macro_rules! fields {
    ($struct:ty, $($field:ident: $type:ty),+) => {
        $(let _: fn($struct) -> $type = |it| it.$field;)+
    };
}

mod algorithms;
mod files;
mod includes;
mod stream;
mod systems;
mod traits;
