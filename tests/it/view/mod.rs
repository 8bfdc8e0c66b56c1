//! Pictures, movies, the window, the trace page and the course.

mod browser;
mod course;
mod files;
mod pixels;
mod trace;
mod trace_reading;
#[cfg(all(feature = "window", target_os = "linux"))]
mod wayland;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
#[cfg(all(feature = "window", target_os = "linux"))]
mod x11;
