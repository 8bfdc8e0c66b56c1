//! The traits that each type has, those that it gets by itself included.

use std::fmt::{Debug, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use quadpass::stream::{
    Device, Limits, Targets, Texel, Value, banded, compact, fft, gather, reduce, scan, scatter, sort,
};
use quadpass::systems::{grid, life, nbody, particles, potential, qcd};
use quadpass::{
    Array, Backend, Blend, Block, Error, Gpu, GpuOptions, Kernel, Pass, PingPong, Region, Shape, Source,
    Variant, snapshot,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// What a type that holds no OpenGL object has by itself.
trait Data: Send + Sync + UnwindSafe + RefUnwindSafe {}
impl<T: Send + Sync + UnwindSafe + RefUnwindSafe> Data for T {}

/// Each type meets the bounds in brackets, and is `Debug` and `Unpin` too.
macro_rules! implement {
    ([$($bounds:tt)+] => $($type:ty),+) => {
        const _: () = {
            const fn meets<T: Debug + Unpin + $($bounds)+>() {}
            $(meets::<$type>();)+
        };
    };
}

implement! { [Clone] => banded::Stencil, Backend, Gpu, Kernel }
implement! {
    [Data + Copy + Eq] =>
    banded::Product, reduce::Operation, scatter::Landing, scatter::Method, life::Topology
}
implement! {
    [Sized] =>
    banded::BandMatrix, compact::Compact<f32>, fft::Fft, gather::Gather<f32>, reduce::Reducer<f32>,
    scan::Scan<f32>, scatter::Shift<f32>, scatter::Scatter<f32>, sort::Sort<f32>, sort::SortPairs<f32, f32>,
    Array<f32>, Block<f32>, Pass<'static>, grid::Denoise, grid::Heat, grid::Poisson, life::Life,
    nbody::Simulation, particles::Simulation, qcd::Chain
}
implement! { [Data + Copy + Default + Display + Eq] => Variant, potential::Method }
implement! {
    [Data + Clone] =>
    Source, grid::Solution, particles::Scene, particles::SceneFile, potential::Density, qcd::Pion, qcd::Quarks
}
implement! { [Data + Clone + Default] => GpuOptions, grid::HeatSettings, grid::Medium }
implement! { [Data] => PingPong<f32> }
implement! { [Data + Clone + Default + Eq] => Region, life::Overrides }
implement! { [Data + Copy + Display + Eq] => Shape, qcd::Fermion }
implement! {
    [Data + Copy + Default + Eq] =>
    Blend, grid::Scheme, grid::Stencil, qcd::Format, qcd::Storage, qcd::Precision
}
implement! { [Data + Clone + Serialize] => Device }
implement! { [Data + Copy + Eq + Serialize] => Limits }
implement! { [Data + Copy] => Value<'static>, grid::Convergence, qcd::Ensemble }
implement! { [Data + Copy + Default] => grid::DenoiseSettings, grid::Accuracy }
implement! {
    [Data + Clone + PartialEq] =>
    grid::Field, nbody::Checkpoint, potential::Grid, qcd::Gauge, snapshot::Snapshot
}
implement! { [Data + Clone + Eq] => life::Pattern }
implement! { [Data + Copy + Default + DeserializeOwned + PartialEq + Serialize] => nbody::Diagnostics }
implement! {
    [Data + Copy + Default + DeserializeOwned + Eq + Serialize] =>
    nbody::Criterion, nbody::Integrator, nbody::Precision, nbody::Scheme
}
implement! { [Data + Clone + Default + DeserializeOwned + PartialEq + Serialize] => nbody::Settings }
implement! { [Data + Copy + PartialEq] => potential::Model, qcd::Observables }
implement! { [Data + Copy + Display + Eq + FromStr<Err = Error>] => qcd::Lattice }
implement! { [Display + Send + Sync + std::error::Error] => Error }
implement! { [Data + Clone + Eq + FromStr<Err = Error>] => snapshot::Columns }
implement! { [Data + Copy + Default + PartialEq] => snapshot::Body }

implement! { [for<'a> From<&'a str>] => Source }
implement! { [Into<Value<'static>>] => bool }
implement! {
    [Uniform] =>
    f32, [f32; 2], [f32; 3], [f32; 4], i32, [i32; 2], [i32; 3], [i32; 4], u32, [u32; 2], [u32; 3], [u32; 4],
    [[f32; 2]; 2], [[f32; 3]; 3], [[f32; 4]; 4]
}
implement! { [Texel] => f32, [f32; 2], [f32; 4], i32, [i32; 2], [i32; 4], u32, [u32; 2], [u32; 4], [u8; 4] }
implement! { [sort::Key] => f32, i32, u32 }

/// A uniform takes one of these, and an array of uniforms a slice of them.
trait Uniform {}
impl<T: Into<Value<'static>> + 'static> Uniform for T where for<'a> &'a [T]: Into<Value<'a>> {}

fn supertraits<T: Texel, K: sort::Key>() {
    fn texel<T: bytemuck::Pod>() {}
    fn key<K: Texel + PartialOrd + Send + Sync>() {}
    texel::<T>();
    key::<K>();
}

fn targets<A: Texel, T: Targets, const N: usize>() {
    fn is<T: Targets + ?Sized>() {}
    is::<Array<A>>();
    is::<&mut dyn Targets>();
    is::<&mut T>();
    is::<[T]>();
    is::<[T; N]>();
    is::<Vec<T>>();
    is::<(T, T)>();
    is::<(T, T, T)>();
    is::<(T, T, T, T)>();
    is::<(T, T, T, T, T)>();
    is::<(T, T, T, T, T, T)>();
    is::<(T, T, T, T, T, T, T)>();
    is::<(T, T, T, T, T, T, T, T)>();
}
