//! A context is the driver's whole state: every texture and program belongs to one.
//!
//! A thread has one current context, and GL calls go to it whichever context they were meant for. So
//! each operation starts with [`Context::current`], which switches when another context has taken over.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicU64, Ordering};

use glow::HasContext;
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Robustness, Version};
use parking_lot::{ReentrantMutex, ReentrantMutexGuard};

use super::device::Device;
use super::framebuffer::FramebufferCache;
use crate::error::{Error, Result};

/// What differs between EGL, GLX, WGL and CGL once a context exists.
pub(super) trait Platform {
    fn make_current(&self) -> glutin::error::Result<()>;
    fn release(&self);
    fn function(&self, name: &CStr) -> *const c_void;
}

/// Makes a 3.3 core context with `create`: one that reports a GPU reset if the driver has such.
pub(super) fn create_core_context<C>(
    create: impl Fn(ContextAttributesBuilder) -> glutin::error::Result<C>,
) -> glutin::error::Result<C> {
    let core = || {
        ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .with_profile(GlProfile::Core)
    };
    create(core().with_robustness(Robustness::RobustLoseContextOnReset)).or_else(|_| create(core()))
}

thread_local! {
    /// The serial number of this thread's current context; 0 for none.
    static CURRENT: Cell<u64> = const { Cell::new(0) };
}

/// Held during each call to a driver whose contexts cannot work at the same time.
static TURN: ReentrantMutex<()> = ReentrantMutex::new(());
type Turn = Option<ReentrantMutexGuard<'static, ()>>;

type ResetStatus = unsafe extern "system" fn() -> u32;

/// An OpenGL 3.3 core context, set up for computing.
pub(crate) struct Context {
    pub(super) functions: glow::Context,
    pub(super) framebuffers: RefCell<FramebufferCache>,
    /// The buffer through which large uploads go, once there has been one.
    pub(super) staging: Cell<Option<glow::Buffer>>,
    /// The calls made since recording began.
    pub(super) recorded: RefCell<Option<Vec<String>>>,
    pub(crate) device: Device,
    /// A uniform block's range must start at a multiple of this many bytes.
    pub(crate) block_alignment: usize,
    /// Bytes in live textures and buffers, and the most that there have been.
    memory: Cell<(usize, usize)>,
    reset_status: Option<ResetStatus>,
    lost: Cell<bool>,
    pub(super) takes_turns: bool,
    serial: u64,
    platform: Box<dyn Platform>,
}

/// Proof that a context is current.
pub(super) struct Current<'a> {
    pub(super) context: &'a Context,
    _turn: Turn,
}

impl Context {
    /// Takes over a new context. The error is a line for the list of what was tried.
    pub(super) fn new(platform: Box<dyn Platform>, kind: &'static str) -> Result<Self, String> {
        static SERIALS: AtomicU64 = AtomicU64::new(1);
        CURRENT.set(0);
        platform.make_current().map_err(|error| format!("the context cannot be made current: {error}"))?;
        // SAFETY: the context has just been made current, and the loader is its own.
        let functions = unsafe { glow::Context::from_loader_function_cstr(|name| platform.function(name)) };
        // macOS ignores the version that was asked for.
        let version = functions.version();
        if version.is_embedded || (version.major, version.minor) < (3, 3) {
            platform.release();
            return Err(format!("the driver offers only OpenGL {}.{}", version.major, version.minor));
        }
        // SAFETY: current, as above.
        let (device, block_alignment) = unsafe {
            // The core profile draws nothing without a vertex array, even one with no attributes.
            functions.bind_vertex_array(Some(functions.create_vertex_array()?));
            functions.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            functions.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            // Left off, a point is one texel. On, its size is undefined unless the shader writes one.
            functions.disable(glow::PROGRAM_POINT_SIZE);
            functions.enable(glow::SCISSOR_TEST);
            functions.disable(glow::DITHER);
            let alignment = functions.get_parameter_i32(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT);
            (Device::query(&functions, kind), alignment.max(1) as usize)
        };
        let serial = SERIALS.fetch_add(1, Ordering::Relaxed);
        CURRENT.set(serial);
        Ok(Self {
            reset_status: load_reset_status(&functions, &*platform),
            functions,
            framebuffers: RefCell::default(),
            staging: Cell::default(),
            recorded: RefCell::default(),
            takes_turns: device.races_across_threads(),
            device,
            block_alignment,
            memory: Cell::default(),
            lost: Cell::new(false),
            serial,
            platform,
        })
    }

    pub(super) fn current(&self) -> Result<Current<'_>> {
        if self.lost.get() {
            return Err(Error::ContextLost);
        }
        let turn = self.wait_for_turn();
        if CURRENT.get() != self.serial {
            CURRENT.set(0);
            self.platform.make_current().map_err(|_| self.mark_lost())?;
            CURRENT.set(self.serial);
        }
        Ok(Current { context: self, _turn: turn })
    }

    fn wait_for_turn(&self) -> Turn {
        self.takes_turns.then(|| TURN.lock())
    }

    /// Leaves the thread with no current context, if this one is it.
    pub(super) fn release(&self) {
        if CURRENT.get() == self.serial {
            // This flushes.
            let _turn = self.wait_for_turn();
            self.platform.release();
            CURRENT.set(0);
        }
    }

    /// Hands the queued draws to the GPU as one job, and does not wait for it.
    pub(crate) fn flush(&self) -> Result<()> {
        let gl = self.current()?;
        // SAFETY: current.
        unsafe { super::recorder::call!(gl, flush()) };
        Ok(())
    }

    /// Waits for every queued draw, and reports what went wrong in any of them.
    pub(crate) fn finish(&self) -> Result<()> {
        let gl = self.current()?;
        // SAFETY: current.
        unsafe { gl.finish() };
        gl.check(&"the queued passes")
    }

    /// Runs `work`, and returns the GL calls that it made.
    pub(crate) fn record<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<(T, Vec<String>)> {
        self.recorded.replace(Some(Vec::new()));
        let result = work();
        let calls = self.recorded.take().unwrap_or_default();
        Ok((result?, calls))
    }

    /// Bytes now held in textures and buffers, and the most ever held.
    pub(crate) fn memory(&self) -> (usize, usize) {
        self.memory.get()
    }

    pub(super) fn count_memory(&self, change: isize) {
        let (now, peak) = self.memory.get();
        let now = now.saturating_add_signed(change);
        self.memory.set((now, peak.max(now)));
    }

    /// A reset is reported only once, but every later result is as worthless as the first.
    pub(super) fn mark_lost(&self) -> Error {
        self.lost.set(true);
        Error::ContextLost
    }
}

#[cfg(test)]
impl Context {
    /// Acts as a reset does on a driver that cannot report one: calls do nothing and raise nothing.
    pub(crate) fn die(&self) {
        self.platform.release();
    }

    pub(crate) fn framebuffer_count(&self) -> usize {
        self.framebuffers.borrow().len()
    }
}

impl Current<'_> {
    /// For compiling, which is slow, and touches nothing that another context reads.
    pub(super) fn out_of_turn(self) -> Self {
        Self { context: self.context, _turn: None }
    }

    /// Turns the driver's error flags into an error about `subject`. The flags stay set until read, so
    /// it is enough to look after each allocation and before each result leaves the GPU.
    pub(super) fn check(&self, subject: &dyn std::fmt::Display) -> Result<()> {
        let error = self.take_errors();
        // SAFETY: current, and `reset_status` was loaded from this context.
        let reset = self.context.reset_status.map(|status| unsafe { status() });
        if error == glow::CONTEXT_LOST || reset.is_some_and(|status| status != glow::NO_ERROR) {
            return Err(self.context.mark_lost());
        }
        match error {
            glow::NO_ERROR => Ok(()),
            glow::OUT_OF_MEMORY => Err(Error::OutOfMemory(subject.to_string())),
            code => Err(Error::Driver(format!(
                "{} raised OpenGL error {code:#06x} for {subject}; `quadpass verify` shows whether the \
                 driver is sound",
                self.context.device.renderer
            ))),
        }
    }

    /// Why the driver made no object for `subject`. If it raised nothing, it no longer hears any call.
    pub(super) fn made_nothing(&self, subject: &dyn std::fmt::Display) -> Error {
        self.check(subject).err().unwrap_or_else(|| self.context.mark_lost())
    }

    /// Clears every error flag, and returns the gravest. A driver may keep several, and tell them in any order.
    fn take_errors(&self) -> u32 {
        /// A lost context may never stop reporting itself.
        const MOST_FLAGS: usize = 16;
        // SAFETY: current.
        let flags = std::iter::repeat_with(|| unsafe { self.get_error() }).take(MOST_FLAGS);
        let gravity = |&flag: &u32| (flag == glow::CONTEXT_LOST, flag == glow::OUT_OF_MEMORY);
        flags.take_while(|&flag| flag != glow::NO_ERROR).max_by_key(gravity).unwrap_or(glow::NO_ERROR)
    }
}

impl std::ops::Deref for Current<'_> {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.context.functions
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // Mesa leaks a context that is destroyed while current.
        self.release();
    }
}

/// The one extension that quadpass uses, and only where it exists: to learn of a GPU reset.
fn load_reset_status(functions: &glow::Context, platform: &dyn Platform) -> Option<ResetStatus> {
    if !functions.supported_extensions().contains("GL_ARB_robustness") {
        return None;
    }
    let address = platform.function(c"glGetGraphicsResetStatusARB");
    // SAFETY: the extension defines this function with this signature.
    (!address.is_null()).then(|| unsafe { std::mem::transmute::<*const c_void, ResetStatus>(address) })
}
