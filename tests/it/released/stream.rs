//! The pass model.

use std::fmt::Display;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use quadpass::stream::{Device, LOOP_BUDGET, Limits, Targets, Texel, Value};
use quadpass::{
    Array, Backend, Blend, Block, Gpu, GpuOptions, Kernel, Pass, PingPong, Region, Result, Shape, Source,
    Variant, stream,
};

fn array<T: Texel>() {
    let _: fn(&Array<T>) -> &str = Array::<T>::name;
    let _: fn(&Array<T>) -> Shape = Array::<T>::shape;
    let _: fn(&Array<T>) -> [usize; 2] = Array::<T>::texture_size;
    let _: fn(&Array<T>) -> &Gpu = Array::<T>::gpu;
    let _: fn(&mut Array<T>, &[T]) -> Result<()> = Array::<T>::upload;
    let _: fn(&mut Array<T>, Region, &[T]) -> Result<()> = Array::<T>::upload_region;
    let _: fn(&mut Array<T>, T) -> Result<()> = Array::<T>::fill;
    let _: fn(&Array<T>) -> Result<Vec<T>> = Array::<T>::download;
    let _: fn(&Array<T>, Region, &mut [T]) -> Result<()> = Array::<T>::download_region;
}

fn backend() {
    let _: fn(Gpu, Variant) -> Backend = Backend::Gl;
    let _ = |it: Backend| match it {
        Backend::Gl(..) => (),
        Backend::Cpu => (),
    };
    let _: fn(&Backend) -> Option<&Gpu> = Backend::gpu;
}

fn backend_time<T, A: FnOnce() -> Result<T>>() {
    let _: fn(&Backend, A) -> Result<(T, Duration)> = Backend::time::<T>;
}

fn variant() {
    let _ = |it: Variant| match it {
        Variant::Classic => (),
        Variant::Tuned => (),
    };
    const _: [Variant; 2] = Variant::BOTH;
}

fn block<T: Texel>() {
    let _: fn(&mut Block<T>, usize, &[T]) -> Result<()> = Block::<T>::upload;
    let _: fn(&mut Block<T>, usize, &Array<T>) -> Result<()> = Block::<T>::copy_from;
}

fn source() {
    let _: fn(&str, &str) -> Source = Source::text;
}

fn source_file<A: Into<PathBuf>>() {
    let _: fn(A) -> Source = Source::file;
}

fn source_define<A: Display>() {
    let _: fn(Source, &str, A) -> Source = Source::define;
}

fn source_vertex<A: Into<Source>>() {
    let _: fn(Source, A) -> Source = Source::vertex;
}

fn gpu() {
    let _: fn() -> Result<Gpu> = Gpu::headless;
    let _: fn(&GpuOptions) -> Result<Gpu> = Gpu::open;
    let _: fn() -> Result<Vec<Device>> = Gpu::devices;
    let _: fn(&Gpu) -> &Device = Gpu::device;
    let _: fn(&Gpu) -> Limits = Gpu::limits;
    let _: fn(&Gpu, Shape) -> Result<[usize; 2]> = Gpu::texture_size;
    let _: fn(&Gpu) -> Result<()> = Gpu::finish;
    let _: fn(&Gpu) -> u64 = Gpu::passes;
    let _: fn(&Gpu) -> usize = Gpu::memory;
    let _: fn(&Gpu) -> usize = Gpu::peak_memory;
}

fn gpu_kernel<A: Into<Source>>() {
    let _: fn(&Gpu, A) -> Result<Kernel> = Gpu::kernel;
}

fn gpu_zeros<T: Texel>() {
    let _: fn(&Gpu, &str, Shape) -> Result<Array<T>> = Gpu::zeros::<T>;
    let _: fn(&Gpu, &str, Shape, &[T]) -> Result<Array<T>> = Gpu::upload::<T>;
    let _: fn(&Gpu, &str, &[T]) -> Result<Block<T>> = Gpu::block::<T>;
}

fn gpu_time<T, A: FnOnce() -> Result<T>>() {
    let _: fn(&Gpu, A) -> Result<(T, Duration)> = Gpu::time::<T>;
}

fn gpu_options() {
    fields! {
        GpuOptions, device: Option<String>, shaders: Option<PathBuf>, minimum_limits: bool,
        draw_budget: Option<u64>
    }
}

fn kernel() {
    let _: fn(&Kernel) -> Pass<'_> = Kernel::pass;
}

fn pass_read<'a, T: Texel>() {
    let _: for<'s> fn(&'s mut Pass<'a>, &str, &'a Array<T>) -> &'s mut Pass<'a> = Pass::<'a>::read::<T>;
    let _: for<'s> fn(&'s mut Pass<'a>, &str, &'a Block<T>, usize) -> &'s mut Pass<'a> =
        Pass::<'a>::block::<T>;
}

fn pass_read_all<'a, T: Texel, A: IntoIterator<Item = &'a Array<T>>>() {
    let _: for<'s> fn(&'s mut Pass<'a>, &str, A) -> &'s mut Pass<'a> = Pass::<'a>::read_all::<T>;
}

fn pass_set<'a, A: Into<Value<'a>>>() {
    let _: for<'s> fn(&'s mut Pass<'a>, &str, A) -> &'s mut Pass<'a> = Pass::<'a>::set;
}

fn pass<'a>() {
    let _: for<'s> fn(&'s mut Pass<'a>, Region) -> &'s mut Pass<'a> = Pass::<'a>::region;
    let _: for<'s> fn(&'s mut Pass<'a>, usize) -> &'s mut Pass<'a> = Pass::<'a>::points;
    let _: for<'s> fn(&'s mut Pass<'a>, usize) -> &'s mut Pass<'a> = Pass::<'a>::triangles;
    let _: for<'s> fn(&'s mut Pass<'a>, Blend) -> &'s mut Pass<'a> = Pass::<'a>::blend;
    let _: for<'s> fn(&'s mut Pass<'a>, usize) -> &'s mut Pass<'a> = Pass::<'a>::cost;
}

fn pass_write<'a, A: Targets>() {
    let _: fn(&mut Pass<'a>, A) -> Result<()> = Pass::<'a>::write;
}

fn ping_pong<S>() {
    let _: fn(S, S) -> PingPong<S> = PingPong::<S>::new;
    let _: fn(&PingPong<S>) -> &S = PingPong::<S>::current;
    let _: fn(&mut PingPong<S>) -> &mut S = PingPong::<S>::current_mut;
}

fn ping_pong_advance<S, A: FnOnce(&S, &mut S) -> Result<()>>() {
    let _: fn(&mut PingPong<S>, A) -> Result<()> = PingPong::<S>::advance;
}

fn ping_pong_of_arrays<T: Texel>() {
    let _: fn(Array<T>) -> Result<PingPong<Array<T>>> = PingPong::<Array<T>>::with_twin;
}

fn region() {
    let _: fn() -> Region = Region::all;
    let _: fn(usize) -> Region = Region::first;
    let _: fn(Range<usize>) -> Region = Region::elements;
    let _: fn(usize, usize, usize, usize) -> Region = Region::rectangle;
    let _: fn(usize) -> Region = Region::interior;
    let _: fn(usize) -> Region = Region::border;
    let _ = const { Region::all() };
    let _ = const { Region::first(1) };
    let _ = const { Region::elements(0..1) };
    let _ = const { Region::rectangle(1, 1, 1, 1) };
    let _ = const { Region::interior(1) };
    let _ = const { Region::border(1) };
}

fn shape() {
    let _: fn(usize) -> Shape = Shape::line;
    let _: fn(usize, usize) -> Shape = Shape::plane;
    let _: fn(usize, usize, usize) -> Shape = Shape::volume;
    let _: fn(Shape) -> [usize; 3] = Shape::extents;
    let _: fn(Shape) -> usize = Shape::rank;
    let _: fn(Shape) -> usize = Shape::len;
    let _: fn(Shape) -> bool = Shape::is_empty;
    let _ = const { Shape::line(1) };
    let _ = const { Shape::plane(1, 1) };
    let _ = const { Shape::volume(1, 1, 1) };
    let _ = const { Shape::extents(Shape::line(1)) };
    let _ = const { Shape::rank(Shape::line(1)) };
    let _ = const { Shape::len(Shape::line(1)) };
    let _ = const { Shape::is_empty(Shape::line(1)) };
}

fn blend() {
    let _ = [Blend::Replace, Blend::Add, Blend::Min, Blend::Max];
}

fn device() {
    fields! {
        Device, index: usize, renderer: String, vendor: String, version: String, software: bool,
        context: &'static str, limits: Limits
    }
}

fn limits() {
    fields! {
        Limits, texture_size: usize, texture_units: usize, render_targets: usize, uniform_components: usize,
        block_bytes: usize
    }
    const _: Limits = Limits::MINIMUM;
}

fn loop_budget() {
    const _: usize = LOOP_BUDGET;
}

fn also_under_stream() {
    let _: fn(stream::Array<f32>) -> Array<f32> = |it| it;
    let _: fn(stream::Backend) -> Backend = |it| it;
    let _: fn(stream::Variant) -> Variant = |it| it;
    let _: fn(stream::Block<f32>) -> Block<f32> = |it| it;
    let _: fn(stream::Source) -> Source = |it| it;
    let _: fn(stream::Gpu) -> Gpu = |it| it;
    let _: fn(stream::GpuOptions) -> GpuOptions = |it| it;
    let _: fn(stream::Kernel) -> Kernel = |it| it;
    let _: fn(stream::Pass) -> Pass = |it| it;
    let _: fn(stream::PingPong<f32>) -> PingPong<f32> = |it| it;
    let _: fn(stream::Region) -> Region = |it| it;
    let _: fn(stream::Shape) -> Shape = |it| it;
    let _: fn(stream::Blend) -> Blend = |it| it;
}
