//! Computing inside a context that the program has already, as one that draws with glutin, SDL or egui does.
//!
//! The host here is glutin on EGL, with no window, so this runs on Linux.
#![allow(unsafe_code)]

#[cfg(not(target_vendor = "apple"))]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use glow::HasContext;
    use glutin::api::egl::{device::Device, display::Display};
    use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::context::ContextAttributesBuilder;
    use glutin::prelude::GlDisplay;
    use quadpass::{Gpu, GpuOptions, Shape};

    // The host's own set-up, and some state that it cares about.
    let template =
        ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_surface_type(ConfigSurfaceTypes::empty());
    // SAFETY: no native window or display is involved, and the functions are loaded once the context is current.
    let (display, _context, gl) = unsafe {
        let display = Device::query_devices()?.find_map(|device| Display::with_device(&device, None).ok());
        let display = display.ok_or("no EGL device works")?;
        let config =
            display.find_configs(template.build())?.next().ok_or("the device offers no configuration")?;
        let context = display.create_context(&config, &ContextAttributesBuilder::new().build(None))?;
        let context = context.make_current_surfaceless()?;
        let gl = glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
        gl.viewport(0, 0, 640, 480);
        (display, context, gl)
    };

    // SAFETY: the loader is the context's own, and the context stays current until after `gpu` is dropped.
    let gpu = unsafe { Gpu::adopt(|name| display.get_proc_address(name), &GpuOptions::default())? };
    let y = gpu.upload("y", Shape::plane(2, 1), &[1.0f32, 2.0])?;
    let mut x = gpu.zeros::<f32>("x", y.shape())?;
    gpu.kernel(include_str!("add.frag"))?.pass().read("y", &y).read("z", &y).write(&mut x)?;
    assert_eq!(x.download()?, [2.0, 4.0]);

    // The host finds its state as it left it, and could draw the result with no readback.
    let mut viewport = [0; 4];
    // SAFETY: the context is current, and a viewport has four numbers.
    unsafe { gl.get_parameter_i32_slice(glow::VIEWPORT, &mut viewport) };
    assert_eq!(viewport, [0, 0, 640, 480]);
    println!("the sum is in texture {}", x.as_any().texture_id());
    Ok(())
}

#[cfg(target_vendor = "apple")]
fn main() -> Result<(), &'static str> {
    Err("macOS has no EGL; give `Gpu::adopt` the loader of your window's context")
}
