//! A context that belongs to a host program. Each operation sets the host's state aside, puts the state for
//! computing in its place, and gives the host's back when it ends.

use std::cell::{Cell, RefCell};

use glow::HasContext;

use super::MAX_TARGETS;
use super::api::has_extension;
use super::loader::{Loader, load};
use super::object::Object;

/// Puts one piece of the host's state back.
type Restore = Box<dyn FnOnce(&glow::Context)>;

/// What would cull, clip, discard or alter fragments. A pass sets the depth test for itself.
const SWITCHED_OFF: [u32; 5] =
    [glow::CULL_FACE, glow::DEPTH_TEST, glow::DITHER, glow::POLYGON_OFFSET_FILL, glow::RASTERIZER_DISCARD];
const SWITCHED_OFF_ON_THE_DESKTOP: [u32; 4] =
    [glow::COLOR_LOGIC_OP, glow::DEPTH_CLAMP, glow::POLYGON_SMOOTH, glow::PROGRAM_POINT_SIZE];

/// Rows follow each other with no gap, in both directions.
const TIGHT_TRANSFERS: [(u32, i32); 8] = [
    (glow::PACK_ALIGNMENT, 1),
    (glow::PACK_ROW_LENGTH, 0),
    (glow::PACK_SKIP_PIXELS, 0),
    (glow::PACK_SKIP_ROWS, 0),
    (glow::UNPACK_ALIGNMENT, 1),
    (glow::UNPACK_ROW_LENGTH, 0),
    (glow::UNPACK_SKIP_PIXELS, 0),
    (glow::UNPACK_SKIP_ROWS, 0),
];
const TIGHT_TRANSFERS_ON_THE_DESKTOP: [(u32, i32); 2] =
    [(glow::PACK_SWAP_BYTES, 0), (glow::UNPACK_SWAP_BYTES, 0)];

/// The functions that glow lacks, for state that only desktop OpenGL has.
#[derive(Clone, Copy)]
struct Desktop {
    clamp_colour: unsafe extern "system" fn(u32, u32),
    point_size: unsafe extern "system" fn(f32),
    provoking_vertex: unsafe extern "system" fn(u32),
    clip_control: Option<unsafe extern "system" fn(u32, u32)>,
}

/// And for the state of each render target, which OpenGL ES has from 3.2 on.
#[derive(Clone, Copy)]
struct Indexed {
    is_enabled_at: unsafe extern "system" fn(u32, u32) -> u8,
    get_booleans_at: unsafe extern "system" fn(u32, u32, *mut u8),
}

pub(super) struct Host {
    desktop: Option<Desktop>,
    indexed: Option<Indexed>,
    has_clip_distances: bool,
    /// Operations nest, and only the outermost exchanges the state.
    depth: Cell<usize>,
    /// To be run from the last to the first.
    restores: RefCell<Vec<Restore>>,
}

impl Host {
    /// # Safety
    /// `loader` and `gl` are those of one context with OpenGL 3.3 or OpenGL ES 3.0.
    pub(super) unsafe fn new(gl: &glow::Context, loader: &mut Loader<'_>) -> Option<Self> {
        let glow::Version { major, minor, is_embedded, .. } = *gl.version();
        let has_clip_control = (major, minor) >= (4, 5) || has_extension(gl, "ARB_clip_control");
        let (mut desktop, mut indexed) = (None, None);
        // SAFETY: each field has the type that the specification gives its function.
        unsafe {
            if !is_embedded {
                desktop = Some(Desktop {
                    clamp_colour: load(loader, c"glClampColor")?,
                    point_size: load(loader, c"glPointSize")?,
                    provoking_vertex: load(loader, c"glProvokingVertex")?,
                    clip_control: load(loader, c"glClipControl").filter(|_| has_clip_control),
                });
            }
            if (major, minor) >= (3, 2) {
                indexed = Some(Indexed {
                    is_enabled_at: load(loader, c"glIsEnabledi")?,
                    get_booleans_at: load(loader, c"glGetBooleani_v")?,
                });
            }
        }
        let has_clip_distances = !is_embedded || has_extension(gl, "EXT_clip_cull_distance");
        Some(Self { desktop, indexed, has_clip_distances, depth: Cell::new(0), restores: RefCell::default() })
    }

    /// Starts an operation, and returns whether it is the outermost.
    pub(super) fn enter(&self) -> bool {
        self.depth.replace(self.depth.get() + 1) == 0
    }

    /// Ends an operation, and returns whether it was the outermost.
    pub(super) fn leave(&self) -> bool {
        self.depth.replace(self.depth.get() - 1) == 1
    }

    pub(super) fn restore(&self, gl: &glow::Context) {
        self.restores.borrow_mut().drain(..).rev().for_each(|restore| restore(gl));
    }

    fn later(&self, restore: impl FnOnce(&glow::Context) + 'static) {
        self.restores.borrow_mut().push(Box::new(restore));
    }

    /// Saves all that any operation changes or depends on, and gives it the values of a context of our own.
    ///
    /// # Safety
    /// The context is current, now and at [`restore`](Self::restore). The same goes for the methods below.
    pub(super) unsafe fn set_aside(&self, gl: &glow::Context) {
        // SAFETY: the caller's promise.
        unsafe {
            self.set_aside_bindings(gl);
            self.set_aside_rasteriser(gl);
            self.set_aside_desktop(gl);
            self.set_aside_blending(gl);
            // Uploads use whichever unit is active.
            self.set_aside_unit(gl, 0);
        }
    }

    /// Leaves that unit active.
    pub(super) unsafe fn set_aside_unit(&self, gl: &glow::Context, unit: u32) {
        // SAFETY: the caller's promise.
        unsafe {
            gl.active_texture(glow::TEXTURE0 + unit);
            let texture = gl.get_parameter_texture(glow::TEXTURE_BINDING_2D);
            let sampler = gl.get_parameter_sampler(glow::SAMPLER_BINDING);
            // A sampler object would override the texture's own filter.
            gl.bind_sampler(unit, None);
            self.later(move |gl| {
                gl.active_texture(glow::TEXTURE0 + unit);
                gl.bind_texture(glow::TEXTURE_2D, texture);
                gl.bind_sampler(unit, sampler);
            });
        }
    }

    pub(super) unsafe fn set_aside_block(&self, gl: &glow::Context, point: u32) {
        // SAFETY: the caller's promise.
        unsafe {
            let [buffer, start, size] =
                [glow::UNIFORM_BUFFER_BINDING, glow::UNIFORM_BUFFER_START, glow::UNIFORM_BUFFER_SIZE]
                    .map(|name| gl.get_parameter_indexed_i32(name, point));
            let buffer = glow::Buffer::numbered(buffer as u32);
            self.later(move |gl| match size {
                0 => gl.bind_buffer_base(glow::UNIFORM_BUFFER, point, buffer),
                _ => gl.bind_buffer_range(glow::UNIFORM_BUFFER, point, buffer, start, size),
            });
        }
    }

    pub(super) unsafe fn set_aside_image(&self, gl: &glow::Context, unit: u32) {
        // SAFETY: the caller's promise.
        unsafe {
            let [texture, level, layered, layer, access, format] = [
                glow::IMAGE_BINDING_NAME,
                glow::IMAGE_BINDING_LEVEL,
                glow::IMAGE_BINDING_LAYERED,
                glow::IMAGE_BINDING_LAYER,
                glow::IMAGE_BINDING_ACCESS,
                glow::IMAGE_BINDING_FORMAT,
            ]
            .map(|name| gl.get_parameter_indexed_i32(name, unit));
            let texture = glow::Texture::numbered(texture as u32);
            self.later(move |gl| {
                gl.bind_image_texture(
                    unit,
                    texture,
                    level,
                    layered != 0,
                    layer,
                    access as u32,
                    format as u32,
                );
            });
        }
    }

    unsafe fn set_aside_bindings(&self, gl: &glow::Context) {
        // SAFETY: the caller's promise.
        unsafe {
            let drawn = gl.get_parameter_framebuffer(glow::DRAW_FRAMEBUFFER_BINDING);
            let read = gl.get_parameter_framebuffer(glow::READ_FRAMEBUFFER_BINDING);
            let program = gl.get_parameter_program(glow::CURRENT_PROGRAM);
            let vertices = gl.get_parameter_vertex_array(glow::VERTEX_ARRAY_BINDING);
            let unit = gl.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32;
            self.later(move |gl| {
                gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, drawn);
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, read);
                gl.use_program(program);
                gl.bind_vertex_array(vertices);
                gl.active_texture(unit);
            });
            for (target, name) in [
                (glow::PIXEL_PACK_BUFFER, glow::PIXEL_PACK_BUFFER_BINDING),
                (glow::PIXEL_UNPACK_BUFFER, glow::PIXEL_UNPACK_BUFFER_BINDING),
                (glow::UNIFORM_BUFFER, glow::UNIFORM_BUFFER_BINDING),
            ] {
                let buffer = gl.get_parameter_buffer(name);
                gl.bind_buffer(target, None);
                self.later(move |gl| gl.bind_buffer(target, buffer));
            }
            let desktop = TIGHT_TRANSFERS_ON_THE_DESKTOP.into_iter().filter(|_| self.desktop.is_some());
            for (name, ours) in TIGHT_TRANSFERS.into_iter().chain(desktop) {
                let theirs = gl.get_parameter_i32(name);
                gl.pixel_store_i32(name, ours);
                self.later(move |gl| gl.pixel_store_i32(name, theirs));
            }
        }
    }

    unsafe fn set_aside_rasteriser(&self, gl: &glow::Context) {
        let is_desktop = self.desktop.is_some();
        // SAFETY: the caller's promise, and no query here returns more values than its slice holds.
        unsafe {
            let off = (SWITCHED_OFF.into_iter())
                .chain(SWITCHED_OFF_ON_THE_DESKTOP.into_iter().filter(|_| is_desktop))
                .chain((glow::CLIP_DISTANCE0..=glow::CLIP_DISTANCE7).filter(|_| self.has_clip_distances));
            for (name, ours) in off.map(|name| (name, false)).chain([(glow::SCISSOR_TEST, true)]) {
                let theirs = gl.is_enabled(name);
                switch(gl, name, ours);
                self.later(move |gl| switch(gl, name, theirs));
            }
            let [viewport, scissor, [depth_test, ..]] =
                [glow::VIEWPORT, glow::SCISSOR_BOX, glow::DEPTH_FUNC].map(|name| numbers(gl, name));
            let (depth_mask, mut depths) = (gl.get_parameter_bool(glow::DEPTH_WRITEMASK), [0.0; 2]);
            gl.get_parameter_f32_slice(glow::DEPTH_RANGE, &mut depths);
            let set_depth = move |gl: &glow::Context, test, mask, [near, far]: [f32; 2]| {
                gl.depth_func(test);
                gl.depth_mask(mask);
                match is_desktop {
                    true => gl.depth_range_f64(near.into(), far.into()),
                    false => gl.depth_range_f32(near, far),
                }
            };
            set_depth(gl, glow::LESS, true, [0.0, 1.0]);
            self.later(move |gl| {
                set_depth(gl, depth_test as u32, depth_mask, depths);
                gl.viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
                gl.scissor(scissor[0], scissor[1], scissor[2], scissor[3]);
            });
        }
    }

    unsafe fn set_aside_desktop(&self, gl: &glow::Context) {
        let Some(Desktop { clamp_colour, point_size, provoking_vertex, clip_control }) = self.desktop else {
            return;
        };
        // SAFETY: the caller's promise.
        unsafe {
            let modes = [glow::POLYGON_MODE, glow::CLAMP_READ_COLOR, glow::PROVOKING_VERTEX]
                .map(|name| numbers(gl, name)[0] as u32);
            let size = gl.get_parameter_f32(glow::POINT_SIZE);
            let set = move |gl: &glow::Context, [polygons, clamp, provoking]: [u32; 3], size| {
                gl.polygon_mode(glow::FRONT_AND_BACK, polygons);
                clamp_colour(glow::CLAMP_READ_COLOR, clamp);
                provoking_vertex(provoking);
                point_size(size);
            };
            set(gl, [glow::FILL, glow::FIXED_ONLY, glow::LAST_VERTEX_CONVENTION], 1.0);
            self.later(move |gl| set(gl, modes, size));
            if let Some(clip_control) = clip_control {
                let [origin, depth] =
                    [glow::CLIP_ORIGIN, glow::CLIP_DEPTH_MODE].map(|name| gl.get_parameter_i32(name) as u32);
                clip_control(glow::LOWER_LEFT, glow::NEGATIVE_ONE_TO_ONE);
                self.later(move |_| clip_control(origin, depth));
            }
        }
    }

    /// Each render target may have its own mask and switch, and from OpenGL 4.0 and ES 3.2 on its own equation too.
    unsafe fn set_aside_blending(&self, gl: &glow::Context) {
        const EQUATION: [u32; 6] = [
            glow::BLEND_EQUATION_RGB,
            glow::BLEND_EQUATION_ALPHA,
            glow::BLEND_SRC_RGB,
            glow::BLEND_DST_RGB,
            glow::BLEND_SRC_ALPHA,
            glow::BLEND_DST_ALPHA,
        ];
        // SAFETY: the caller's promise, and a mask has four values.
        unsafe {
            let shared = EQUATION.map(|name| gl.get_parameter_i32(name) as u32);
            let (blends, mask) =
                (gl.is_enabled(glow::BLEND), numbers(gl, glow::COLOR_WRITEMASK).map(|bit| bit != 0));
            let targets = 0..gl.get_parameter_i32(glow::MAX_DRAW_BUFFERS).min(MAX_TARGETS as i32) as u32;
            for (target, indexed) in targets.filter_map(|target| Some((target, self.indexed?))) {
                let (blends, mut mask) = ((indexed.is_enabled_at)(glow::BLEND, target) != 0, [0; 4]);
                (indexed.get_booleans_at)(glow::COLOR_WRITEMASK, target, mask.as_mut_ptr());
                let own = (gl.version().major >= 4 || self.desktop.is_none())
                    .then(|| EQUATION.map(|name| gl.get_parameter_indexed_i32(name, target) as u32));
                self.later(move |gl| {
                    gl.color_mask_draw_buffer(target, mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
                    match blends {
                        true => gl.enable_draw_buffer(glow::BLEND, target),
                        false => gl.disable_draw_buffer(glow::BLEND, target),
                    }
                    if let Some(own) = own {
                        gl.blend_equation_separate_draw_buffer(target, own[0], own[1]);
                        gl.blend_func_separate_draw_buffer(target, own[2], own[3], own[4], own[5]);
                    }
                });
            }
            self.later(move |gl| {
                switch(gl, glow::BLEND, blends);
                gl.color_mask(mask[0], mask[1], mask[2], mask[3]);
                gl.blend_equation_separate(shared[0], shared[1]);
                gl.blend_func_separate(shared[2], shared[3], shared[4], shared[5]);
            });
            gl.color_mask(true, true, true, true);
        }
    }
}

/// # Safety
/// The context is current.
unsafe fn switch(gl: &glow::Context, name: u32, on: bool) {
    // SAFETY: the caller's promise.
    unsafe { if on { gl.enable(name) } else { gl.disable(name) } }
}

/// # Safety
/// The context is current, and the state `name` has at most four values.
unsafe fn numbers(gl: &glow::Context, name: u32) -> [i32; 4] {
    let mut values = [0; 4];
    // SAFETY: the caller's promise.
    unsafe { gl.get_parameter_i32_slice(name, &mut values) };
    values
}
