//! The GPU: one context, and the maker of everything that lives in it.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;
use std::time::Duration;
#[cfg(not(target_family = "wasm"))]
use std::time::Instant;

#[cfg(target_family = "wasm")]
use web_time::Instant;

use super::kernel::Compiled;
use super::programs::Programs;
use super::queue::Queue;
use super::{
    AnyArray, Api, Array, Block, Device, GpuOptions, Kernel, Limits, Observer, Shape, Source, Stage, Tally,
    Texel,
};
use crate::error::{Error, Result, refuse};
use crate::gl::{self, Context, Format, Scalar, Wanted};
use crate::glsl::Library;

/// A fifth of a second at 80 GFLOP/s, the slowest hardware with OpenGL 3.3. Watchdogs bite after two.
const HARDWARE_DRAW_BUDGET: u64 = 1 << 34;
/// A software driver has no watchdog, but an equally long draw would hold up a progress bar.
const SOFTWARE_DRAW_BUDGET: u64 = 1 << 31;

/// An OpenGL context with no window. Clones share it, and it stays on the thread that opened it.
#[derive(Clone)]
pub struct Gpu(pub(super) Rc<Shared>);

pub(super) struct Shared {
    options: GpuOptions,
    limits: Limits,
    library: Library,
    /// Programs by the text of their two stages, so that asking twice compiles once.
    programs: RefCell<Programs>,
    pub(super) queue: Queue,
    /// How many times the budget of a draw a dispatch has.
    pub(super) dispatch_width: u64,
    pub(super) passes: Cell<u64>,
    pub(super) compute_passes: Cell<u64>,
    pub(super) tally: RefCell<Tally>,
    compile_time: Cell<Duration>,
    pub(super) observer: RefCell<Option<Rc<RefCell<dyn Observer>>>>,
    context: Rc<Context>,
}

impl Gpu {
    /// Opens the best device: through EGL with no display, or failing that through a hidden window.
    /// `QUADPASS_DEVICE` in the environment picks another, as [`GpuOptions::device`] does.
    pub fn headless() -> Result<Self> {
        Self::open(&GpuOptions::default())
    }

    /// Opens a device as `options` say.
    pub fn open(options: &GpuOptions) -> Result<Self> {
        let wanted = Wanted { api: options.api, compute_shaders: options.stage == Stage::Compute };
        Self::new(options, || gl::open(options.device.as_deref(), wanted))
    }

    /// Computes in a browser's WebGL 2 context, which nothing but quadpass may use.
    #[cfg(target_family = "wasm")]
    pub fn webgl(context: web_sys::WebGl2RenderingContext, options: &GpuOptions) -> Result<Self> {
        let refused = |cause| Error::NoDriver(format!("this browser's WebGL cannot be used: {cause}"));
        Self::new(options, || Context::of_webgl(context).map_err(refused))
    }

    /// A mistake in the options is reported before any driver is opened.
    pub(crate) fn new(options: &GpuOptions, open: impl FnOnce() -> Result<Context>) -> Result<Self> {
        let (library, context) = (options.library()?, open()?);
        let usual_budget = if context.device.software { SOFTWARE_DRAW_BUDGET } else { HARDWARE_DRAW_BUDGET };
        let dispatch_width = match (options.stage, context.dispatch_width()?) {
            (Stage::Compute, None) => refuse!(
                "`Stage::Compute` needs the compute shaders of OpenGL 4.3, and {} has {}; use `Stage::Fragment`",
                context.device.renderer,
                context.device.version
            ),
            (_, width) => width.filter(|_| options.draw_budget.is_none()).unwrap_or(1),
        };
        Ok(Self(Rc::new(Shared {
            dispatch_width,
            compute_passes: Cell::new(0),
            limits: match (options.minimum_limits, context.device.api) {
                (false, _) => context.device.limits,
                (true, Api::Gl) => Limits::MINIMUM,
                (true, Api::Gles) => Limits::MINIMUM_ES,
            },
            options: options.clone(),
            library,
            programs: RefCell::default(),
            queue: Queue::new(options.draw_budget.unwrap_or(usual_budget)),
            passes: Cell::new(0),
            tally: RefCell::default(),
            compile_time: Cell::default(),
            observer: RefCell::default(),
            context: Rc::new(context),
        })))
    }

    /// Lists the devices that work.
    pub fn devices() -> Result<Vec<Device>> {
        gl::devices(None)
    }

    /// Lists the devices that work with one kind of OpenGL.
    pub fn devices_with(api: Api) -> Result<Vec<Device>> {
        gl::devices(Some(api))
    }

    /// The driver behind this context.
    pub fn device(&self) -> &Device {
        &self.0.context.device
    }

    /// Options that open the same device in the same way again, on another thread for instance.
    pub fn options(&self) -> GpuOptions {
        GpuOptions { device: Some(self.device().index.to_string()), ..self.0.options.clone() }
    }

    /// The limits in force: the device's, unless the minimum was asked for.
    pub fn limits(&self) -> Limits {
        self.0.limits
    }

    /// The width and height of the texture that an array of `shape` would have, if one can hold it.
    pub fn texture_size(&self, shape: Shape) -> Result<[usize; 2]> {
        let largest = self.limits().texture_size;
        match shape.texture_size(largest) {
            Some(size) => Ok(size),
            None => refuse!(
                "{shape} elements do not fit this device, whose largest texture is {largest}x{largest}; \
                 use a smaller size"
            ),
        }
    }

    /// Compiles a kernel from GLSL text or any other [`Source`]. The same source is not compiled again while a
    /// kernel holds it, or while it is among the last 64 that none holds.
    pub fn kernel(&self, source: impl Into<Source>) -> Result<Kernel> {
        let (vertex, fragment) = self.compiling(|| source.into().assemble(&self.0.library))?;
        let key = [vertex.text.clone(), fragment.text.clone()];
        if let Some(compiled) = self.0.programs.borrow_mut().get(&key) {
            return Ok(Kernel { gpu: self.clone(), compiled });
        }
        if self.device().api == Api::Gles {
            // Building may take a readback, and the wait for earlier passes is no part of compiling.
            self.finish()?;
        }
        let name = fragment.name().to_owned();
        let build = || self.compiling(|| Compiled::build(self, vertex, fragment));
        let compiled = Rc::new(self.observed_preparation(format_args!("Compile {name}"), build)?);
        self.0.programs.borrow_mut().insert(key, Rc::clone(&compiled));
        Ok(Kernel { gpu: self.clone(), compiled })
    }

    /// Makes an array of zeros.
    pub fn zeros<T: Texel>(&self, name: &str, shape: Shape) -> Result<Array<T>> {
        AnyArray::zeros(self, name, shape, T::FORMAT).map(Array::new)
    }

    /// Makes an array of zeros whose type is known only at run time. It has one, two or four channels.
    pub fn zeros_any(&self, name: &str, shape: Shape, format: Format) -> Result<AnyArray> {
        self.new_any(name, shape, format, false)
    }

    /// The same with these elements, as [`AnyArray::upload_bytes`] takes them.
    pub fn upload_any(&self, name: &str, shape: Shape, format: Format, bytes: &[u8]) -> Result<AnyArray> {
        let mut array = self.new_any(name, shape, format, true)?;
        array.upload_bytes(super::Region::all(), bytes)?;
        array.texture.check(&array).map(|()| array)
    }

    fn new_any(&self, name: &str, shape: Shape, format: Format, will_fill: bool) -> Result<AnyArray> {
        match format {
            Format::Colour | Format::Words(Scalar::Float | Scalar::Int | Scalar::Uint, 1 | 2 | 4) => {
                AnyArray::new(self, name, shape, format, will_fill)
            }
            _ => refuse!("array '{name}': an element is one, two or four floats or integers, not {format:?}"),
        }
    }

    /// Makes an array of `elements`.
    pub fn upload<T: Texel>(&self, name: &str, shape: Shape, elements: &[T]) -> Result<Array<T>> {
        let mut array = self.zeros(name, shape)?;
        array.upload(elements)?;
        array.raw.texture.check(&array.raw)?;
        Ok(array)
    }

    /// Makes a uniform block of `elements`.
    pub fn block<T: Texel>(&self, name: &str, elements: &[T]) -> Result<Block<T>> {
        Block::new(self, name, elements)
    }

    /// Waits until every queued pass has run. A pass returns before that, so a timing needs this call.
    pub fn finish(&self) -> Result<()> {
        self.0.queue.note_idle();
        self.0.context.finish()
    }

    /// Call this before going on, if other code may have made a context of its own current on this thread. Passes would
    /// otherwise go to that one.
    pub fn reclaim(&self) {
        self.0.context.reclaim();
    }

    /// Where its kernels run.
    pub fn stage(&self) -> Stage {
        self.0.options.stage
    }

    /// Those of the [`passes`](Self::passes) that were dispatches.
    pub fn compute_passes(&self) -> u64 {
        self.0.compute_passes.get()
    }

    /// The draw calls and dispatches made so far.
    pub fn passes(&self) -> u64 {
        self.0.passes.get()
    }

    /// The bytes now held in arrays and blocks.
    pub fn memory(&self) -> usize {
        self.0.context.memory().0
    }

    /// The most bytes ever held in arrays and blocks at once.
    pub fn peak_memory(&self) -> usize {
        self.0.context.memory().1
    }

    /// Runs `work` and waits for its passes. The time is by the wall clock, since timer queries mislead on
    /// llvmpipe, and it leaves out the compiling of shaders.
    pub fn time<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<(T, Duration)> {
        self.finish()?;
        let (start, compiled_before) = (Instant::now(), self.0.compile_time.get());
        let result = work()?;
        self.finish()?;
        Ok((result, start.elapsed().saturating_sub(self.0.compile_time.get() - compiled_before)))
    }

    /// Runs `work` that is no part of the computation, such as a measurement. No observer sees it, and it is left
    /// out of [`passes`](Self::passes), the [`Tally`] and any [`time`](Self::time) that is being taken around it.
    pub fn uncounted<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.finish()?;
        let (passes, tally, left_out) = (self.passes(), *self.0.tally.borrow(), self.0.compile_time.get());
        let (start, compute_passes) = (Instant::now(), self.compute_passes());
        let result = self.unobserved(work).and_then(|result| self.finish().map(|()| result));
        self.0.compile_time.set(left_out + start.elapsed());
        self.0.passes.set(passes);
        self.0.compute_passes.set(compute_passes);
        self.0.tally.replace(tally);
        result
    }

    /// Runs passes that quadpass makes for itself, which show in none of the figures.
    pub(crate) fn aside<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.0.context.outside_the_peak(|| self.uncounted(work))
    }

    /// The vertex shader of those passes, which draw one triangle.
    pub(crate) fn cover() -> Source {
        Source::text("cover.vert", include_str!("cover.vert"))
    }

    /// The refusal of something that OpenGL ES leaves optional. `lack` follows the device's name.
    pub(super) fn unsupported(&self, need: impl fmt::Display, lack: impl fmt::Display) -> Error {
        let device =
            if self.0.options.minimum_limits { "the least OpenGL ES 3.0" } else { &self.device().renderer };
        Error::Unsupported(format!("{need}, and {device} {lack}"))
    }

    pub(super) fn too_few_targets(&self, kernel: &str) -> Error {
        let granted = self.limits().render_targets;
        self.unsupported(
            format_args!("{kernel} writes more than {granted} arrays in one pass"),
            format_args!("grants only {granted} render targets; use a narrower kernel"),
        )
    }

    pub(super) fn compiling<T>(&self, work: impl FnOnce() -> T) -> T {
        let (start, before) = (Instant::now(), self.0.compile_time.get());
        let result = work();
        self.0.compile_time.set(before + start.elapsed());
        result
    }

    pub(crate) fn context(&self) -> &Rc<Context> {
        &self.0.context
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Gpu({})", self.device().renderer)
    }
}
