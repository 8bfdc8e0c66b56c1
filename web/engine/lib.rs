//! quadpass as the site's worker calls it. Whatever has a structure crosses as JSON.

mod examples;
mod fluid;
mod live;
mod marker;

use std::collections::BTreeMap;

use quadpass::program::Program;
use quadpass::systems::built_in_checks;
use quadpass::trace::Trace;
use quadpass::verify::{canary, session};
use quadpass::{Gpu, GpuOptions};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

use marker::Marker;

type Result<T> = std::result::Result<T, JsError>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

/// Without this, a panic would say only "unreachable".
#[wasm_bindgen(start)]
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

/// A GPU, with its compiled kernels.
#[wasm_bindgen]
pub struct Device(Gpu);

#[wasm_bindgen]
impl Device {
    /// `shaders` maps paths under glsl/ to the texts that replace them.
    #[wasm_bindgen(constructor)]
    pub fn new(context: WebGl2RenderingContext, shaders: &str) -> Result<Self> {
        let mut options = GpuOptions::default();
        options.shader_texts = texts(shaders)?.into_iter().collect();
        Ok(Self(Gpu::webgl(context, &options)?))
    }

    /// The keys of `verify`'s report that describe the driver.
    pub fn describe(&self) -> String {
        let device = self.0.device();
        json!({
            "renderer": device.renderer,
            "version": device.version,
            "api": device.api,
            "stage": "fragment",
            "limits": device.limits,
        })
        .to_string()
    }

    /// Fails on a driver that is broken outright.
    pub fn canary(&self) -> Result<()> {
        Ok(canary(&self.0).map(drop)?)
    }

    /// Runs the check at this place among [`checks`], for its `entry` in a report and, if asked, its `trace`.
    pub fn check(&self, place: usize, traced: bool) -> Result<String> {
        let checks = built_in_checks();
        let check = checks.get(place).ok_or_else(|| JsError::new("there is no such check"))?;
        let trace = traced.then(Trace::default);
        trace.iter().for_each(|trace| trace.attach(&self.0));
        let entry = session::entry(check, &self.0, trace.as_ref());
        self.0.observe(None);
        Ok(json!({"entry": entry?, "trace": trace.map(|trace| trace.data())}).to_string())
    }

    /// Runs the example of a `lesson` against the CPU path. The result has its `trace`, and any `failure`.
    pub fn example(&self, lesson: &str) -> Result<String> {
        let example = examples::of(lesson).ok_or_else(|| JsError::new("that lesson has no example"))?;
        Marker::run(&self.0, example)
    }

    /// The same for a student's fluid, after some `steps`. It and the `solution` are maps of files.
    pub fn fluid(&self, answer: &str, solution: &str, steps: u32, tolerance: f64) -> Result<String> {
        let programs = [program(answer)?, program(solution)?];
        Marker::run(&self.0, |marker| fluid::mark(marker, &programs, steps, tolerance))
    }
}

/// The `name` and the `kernel` of each check.
#[wasm_bindgen]
pub fn checks() -> String {
    let named = built_in_checks()
        .into_iter()
        .map(|check| json!({"name": check.name(), "kernel": check.variant().to_string()}));
    Value::from_iter(named).to_string()
}

/// The report of `quadpass verify`, from an entry for each check that has `filter` in its name.
#[wasm_bindgen]
pub fn report(filter: &str, entries: &str) -> Result<String> {
    let checks = Vec::from_iter(built_in_checks().into_iter().filter(|check| check.name().contains(filter)));
    let report = session::report(&checks, &serde_json::from_str::<Vec<_>>(entries)?);
    Ok(report.ok_or_else(|| JsError::new("the entries are not those of the checks"))?.to_string())
}

fn texts(map: &str) -> Result<BTreeMap<String, String>> {
    Ok(serde_json::from_str(map)?)
}

fn program(files: &str) -> Result<Program> {
    let files = texts(files)?.into_iter().map(|(path, text)| (path, text.into_bytes()));
    Ok(Program::from_files("program.toml", files)?)
}
