//! A context is the driver's whole state: every texture and program belongs to one.
//!
//! A thread has one current context, and GL calls go to it whichever context they were meant for. So
//! each operation starts with [`Context::current`], which switches when another context has taken over.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicU64, Ordering};

use glow::HasContext;
use parking_lot::{ReentrantMutex, ReentrantMutexGuard};

use super::Api;
use super::device::Device;
use super::framebuffer::FramebufferCache;
use super::host::Host;
use super::loader::{Loaded, ResetStatus};
#[cfg(not(target_family = "wasm"))]
use super::loader::{Loader, load_functions};
use super::quirks::{Quirks, Turns};
use crate::error::{Error, Result};

/// What differs between EGL, GLX, WGL and CGL once a context exists.
pub(super) trait Platform {
    fn make_current(&self) -> Result<(), String>;
    fn release(&self);
    fn is_current(&self) -> bool {
        true
    }
    fn function(&self, name: &CStr) -> *const c_void;
}

thread_local! {
    /// The serial number of this thread's current context; 0 for none.
    static CURRENT: Cell<u64> = const { Cell::new(0) };
}

/// Held during each call to a driver whose contexts cannot work at the same time.
static TURN: ReentrantMutex<()> = ReentrantMutex::new(());
type Turn = Option<ReentrantMutexGuard<'static, ()>>;

/// For making contexts, before it is known whether their driver takes turns.
pub(super) fn in_turn<T>(work: impl FnOnce() -> T) -> T {
    let _turn = TURN.lock();
    work()
}

/// For when this thread's current context is about to change.
pub(super) fn forget_current() {
    CURRENT.set(0);
}

/// Who makes a context current, and whose state it holds between operations.
enum Owner {
    Us(Box<dyn Platform>),
    Host(Host),
}

/// An OpenGL context, set up for computing.
pub(crate) struct Context {
    pub(super) functions: glow::Context,
    pub(super) framebuffers: RefCell<FramebufferCache>,
    /// The buffer through which large uploads go, once there has been one.
    pub(super) staging: Cell<Option<glow::Buffer>>,
    /// What the last pass put in use, unless another may have been since.
    pub(super) program_in_use: Cell<Option<glow::Program>>,
    /// Whether the last use of a texture was a dispatch, whose stores nothing sees until a barrier.
    pub(super) has_unseen_stores: Cell<bool>,
    /// The calls made since recording began.
    pub(super) recorded: RefCell<Option<Vec<String>>>,
    pub(crate) device: Device,
    /// A uniform block's range must start at a multiple of this many bytes.
    pub(crate) block_alignment: usize,
    /// The core profile draws nothing without one, even if it has no attributes.
    vertex_array: glow::VertexArray,
    /// Bytes in live textures and buffers, and the most that there have been.
    memory: Cell<(usize, usize)>,
    reset_status: Option<ResetStatus>,
    /// An error flag that was taken so that a host would not see it, and that has not been reported yet.
    kept_error: Cell<u32>,
    lost: Cell<bool>,
    pub(crate) quirks: Quirks,
    serial: u64,
    owner: Owner,
    /// Taken when the context is dropped, and held until the fields above have gone.
    last_turn: Turn,
}

/// Proof that a context is current.
pub(super) struct Current<'a> {
    pub(super) context: &'a Context,
    turn: Turn,
}

impl Context {
    /// Takes over a new context. The error is a line for the list of what was tried.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn new(platform: Box<dyn Platform>, kind: &'static str) -> Result<Self, String> {
        forget_current();
        platform.make_current().map_err(|error| format!("the context cannot be made current: {error}"))?;
        // SAFETY: the context has just been made current, and the loader is its own.
        let loaded = unsafe { load_functions(&mut |name| platform.function(name)) };
        let loaded = loaded.inspect_err(|_| platform.release())?;
        // SAFETY: current, as above.
        unsafe { Self::set_up(platform, loaded, kind) }
    }

    /// # Safety
    /// The context of `loaded` is current, and is the `platform`'s.
    pub(super) unsafe fn set_up(
        platform: Box<dyn Platform>,
        loaded: Loaded,
        kind: &'static str,
    ) -> Result<Self, String> {
        // SAFETY: the caller's promise.
        let context = unsafe { Self::owned_by(Owner::Us(platform), loaded, kind)? };
        let gl = &context.functions;
        // SAFETY: current, as above.
        unsafe {
            gl.bind_vertex_array(Some(context.vertex_array));
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            // Left off, a point is one texel. On, as it always is on ES, the shader must give it a size.
            if context.device.api == Api::Gl {
                gl.disable(glow::PROGRAM_POINT_SIZE);
            }
            gl.enable(glow::SCISSOR_TEST);
            gl.disable(glow::DITHER);
        }
        CURRENT.set(context.serial);
        Ok(context)
    }

    /// Shares a host's context. The error is the cause.
    ///
    /// # Safety
    /// As for [`Gpu::adopt`](crate::Gpu::adopt).
    #[cfg(not(target_family = "wasm"))]
    pub(crate) unsafe fn adopt(loader: &mut Loader<'_>) -> Result<Self, String> {
        // SAFETY: the caller's promise.
        unsafe {
            let loaded = load_functions(loader)?;
            let host = Host::new(&loaded.functions, loader)
                .ok_or(format!("the loader lacks functions of {}", loaded.api))?;
            Self::owned_by(Owner::Host(host), loaded, "host")
        }
    }

    /// # Safety
    /// The context of `functions` is current.
    unsafe fn owned_by(
        owner: Owner,
        Loaded { functions, api, reset_status }: Loaded,
        kind: &'static str,
    ) -> Result<Self, String> {
        static SERIALS: AtomicU64 = AtomicU64::new(1);
        // SAFETY: the caller's promise.
        let (device, alignment, vertex_array) = unsafe {
            let alignment = functions.get_parameter_i32(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT);
            (Device::query(&functions, api, kind), alignment, functions.create_vertex_array()?)
        };
        #[cfg(target_family = "wasm")]
        let device = super::webgl::unmask(&functions, device);
        Ok(Self {
            functions,
            framebuffers: RefCell::default(),
            staging: Cell::default(),
            program_in_use: Cell::default(),
            has_unseen_stores: Cell::new(false),
            recorded: RefCell::default(),
            quirks: Quirks::of(&device),
            device,
            block_alignment: alignment.max(1) as usize,
            vertex_array,
            memory: Cell::default(),
            reset_status,
            kept_error: Cell::new(glow::NO_ERROR),
            lost: Cell::new(false),
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            owner,
            last_turn: None,
        })
    }

    pub(super) fn current(&self) -> Result<Current<'_>> {
        if self.lost.get() {
            return Err(Error::ContextLost);
        }
        let gl = Current { context: self, turn: self.wait_for_turn() };
        match &self.owner {
            Owner::Us(platform) if CURRENT.get() != self.serial => {
                CURRENT.set(0);
                platform.make_current().map_err(|_| self.mark_lost())?;
                CURRENT.set(self.serial);
            }
            Owner::Host(host) if host.enter() => {
                // The host's own mistakes must not be taken for ours.
                gl.take_flags();
                // SAFETY: the host keeps its context current.
                unsafe {
                    host.set_aside(&gl);
                    gl.bind_vertex_array(Some(self.vertex_array));
                }
            }
            _ => {}
        }
        Ok(gl)
    }

    /// Keeps a host's state aside until the result is dropped, for work that takes several operations.
    pub(crate) fn hold(&self) -> Result<impl Sized> {
        self.is_adopted().then(|| self.current()).transpose()
    }

    pub(crate) fn is_adopted(&self) -> bool {
        self.host().is_some()
    }

    pub(super) fn host(&self) -> Option<&Host> {
        match &self.owner {
            Owner::Us(_) => None,
            Owner::Host(host) => Some(host),
        }
    }

    fn wait_for_turn(&self) -> Turn {
        (self.quirks.turns != Turns::Never).then(|| TURN.lock())
    }

    /// Leaves the thread with no current context, if this one is it.
    pub(super) fn release(&self) {
        if let Owner::Us(platform) = &self.owner
            && CURRENT.get() == self.serial
        {
            // This flushes.
            let _turn = self.wait_for_turn();
            platform.release();
            CURRENT.set(0);
        }
    }

    /// Asks the driver whether this context is still current, so that the next operation switches back if it is not.
    pub(crate) fn reclaim(&self) {
        if matches!(&self.owner, Owner::Us(platform) if CURRENT.get() == self.serial && !platform.is_current())
        {
            forget_current();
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

    /// Explains the next call, if calls are being recorded.
    pub(super) fn remark(&self, text: &str) {
        self.recorded.borrow_mut().iter_mut().for_each(|calls| calls.push(format!("// {text}")));
    }

    /// Bytes now held in textures and buffers, and the most ever held.
    pub(crate) fn memory(&self) -> (usize, usize) {
        self.memory.get()
    }

    /// Runs `work`, whose textures and buffers do not count towards the most ever held.
    pub(crate) fn outside_the_peak<T>(&self, work: impl FnOnce() -> T) -> T {
        let (_, peak) = self.memory.get();
        let result = work();
        self.memory.set((self.memory.get().0, peak));
        result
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
        self.release();
        CURRENT.set(self.serial);
    }

    pub(crate) fn framebuffer_count(&self) -> usize {
        self.framebuffers.borrow().len()
    }
}

impl Current<'_> {
    /// For compiling, which is slow, and touches nothing that another context reads.
    pub(super) fn out_of_turn(mut self) -> Self {
        self.turn.take_if(|_| self.context.quirks.turns == Turns::ExceptToCompile);
        self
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

    /// The gravest error since the last call.
    fn take_errors(&self) -> u32 {
        std::cmp::max_by_key(self.context.kept_error.replace(glow::NO_ERROR), self.take_flags(), gravity)
    }

    /// Clears every error flag, and returns the gravest. A driver may keep several, and tell them in any order.
    fn take_flags(&self) -> u32 {
        /// A lost context may never stop reporting itself.
        const MOST_FLAGS: usize = 16;
        // SAFETY: current.
        let flags = std::iter::repeat_with(|| unsafe { self.get_error() }).take(MOST_FLAGS);
        #[cfg(target_family = "wasm")]
        let flags =
            flags.map(|flag| if flag == super::webgl::CONTEXT_LOST { glow::CONTEXT_LOST } else { flag });
        flags.take_while(|&flag| flag != glow::NO_ERROR).max_by_key(gravity).unwrap_or(glow::NO_ERROR)
    }
}

fn gravity(&flag: &u32) -> [bool; 3] {
    [flag == glow::CONTEXT_LOST, flag == glow::OUT_OF_MEMORY, flag != glow::NO_ERROR]
}

impl Drop for Current<'_> {
    fn drop(&mut self) {
        if let Some(host) = self.context.host()
            && host.leave()
        {
            self.wait_for_dispatches();
            self.context.kept_error.set(self.take_errors());
            host.restore(self);
        }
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
        self.last_turn = self.wait_for_turn();
        // A host's context outlives this one's objects.
        if self.is_adopted()
            && let Ok(gl) = self.current()
        {
            // SAFETY: current.
            unsafe {
                gl.delete_vertex_array(self.vertex_array);
                self.staging.get().into_iter().for_each(|buffer| gl.delete_buffer(buffer));
            }
        }
        // Mesa leaks a context that is destroyed while current.
        self.release();
    }
}
