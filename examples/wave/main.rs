//! A seventh system, from the public API alone: waves on a drum.
//!
//! ```text
//! cargo run --example wave                  a picture and a trace, in target/wave/
//! cargo run --example wave -- verify wave   its check; any other command and flag of quadpass works too
//! cargo run --example wave -- bench wave    its workload, beside this driver's ceilings
//! cargo test --example wave
//! ```

use std::fs::{self, File};
use std::path::Path;
use std::process::ExitCode;

use quadpass::bench::{Scale, Trial, Work, Workload};
use quadpass::render::picture::{Heatmap, Palette, Picture, Values};
use quadpass::systems::{Stepping, System};
use quadpass::trace::Trace;
use quadpass::verify::{Check, Comparison, F32_ROUNDING};
use quadpass::{Array, Backend, Gpu, Kernel, PingPong, Region, Result, ShaderSet, Shape, Source, Variant};

// In a set, `--shaders` can replace it as it can quadpass's own.
quadpass::register_shaders!(ShaderSet::new(|| vec![("wave/step.frag", include_str!("step.frag"))]));

const WAVE: System = System::new(checks, workloads);
/// (speed · dt / h)².
const C2: f32 = 0.25;

struct Wave {
    side: usize,
    steps: u64,
    state: State,
}

/// The heights now and a step before.
enum State {
    Gl(Kernel, Box<PingPong<[Array<f32>; 2]>>),
    Cpu([Vec<f64>; 2]),
}

impl Wave {
    /// A drum at rest, with a bump of height 1 off its centre.
    fn new(backend: &Backend, side: usize) -> Result<Self> {
        let bump = |node: usize| {
            let [x, y] = [node % side, node / side].map(|index| index as f32 / (side - 1) as f32);
            (1.0 - ((x - 0.35).powi(2) + (y - 0.45).powi(2)) / 0.02).max(0.0).powi(3)
        };
        let (shape, heights) = (Shape::plane(side, side), Vec::from_iter((0..side * side).map(bump)));
        let state = match backend {
            Backend::Cpu => State::Cpu([(); 2].map(|()| heights.iter().map(|&u| u.into()).collect())),
            Backend::Gl(gpu, _) => {
                let start = [gpu.upload("u", shape, &heights)?, gpu.upload("u before", shape, &heights)?];
                let spare = [gpu.zeros("u'", shape)?, gpu.zeros("u before'", shape)?];
                State::Gl(
                    gpu.kernel(Source::library("wave/step.frag"))?,
                    Box::new(PingPong::new(start, spare)),
                )
            }
        };
        Ok(Self { side, steps: 0, state })
    }

    fn step(&mut self) -> Result<()> {
        match &mut self.state {
            State::Gl(kernel, arrays) => arrays.advance(|[u, before], next| {
                let mut pass = kernel.pass();
                pass.read("u", u)
                    .read("u_before", before)
                    .set("c2", C2)
                    .region(Region::interior(1))
                    .write(next)
            })?,
            State::Cpu([u, before]) => {
                let side = self.side;
                for node in (1..side - 1).flat_map(|y| (1..side - 1).map(move |x| y * side + x)) {
                    let laplacian =
                        u[node - 1] + u[node + 1] + u[node - side] + u[node + side] - 4.0 * u[node];
                    before[node] = 2.0 * u[node] - before[node] + f64::from(C2) * laplacian;
                }
                std::mem::swap(u, before);
            }
        }
        self.steps += 1;
        Ok(())
    }

    fn heights(&self) -> Result<Vec<f64>> {
        match &self.state {
            State::Gl(_, arrays) => Ok(arrays.current()[0].download()?.into_iter().map(f64::from).collect()),
            State::Cpu([u, _]) => Ok(u.clone()),
        }
    }

    /// Against the CPU twin. A step's roundings come to less than 16 of a number of size 1, and each acts as a
    /// push, whose effect grows no faster than the steps that follow.
    fn compare(&self) -> Result<Comparison> {
        let mut twin = Self::new(&Backend::Cpu, self.side)?;
        twin.advance_towards(self.steps, u64::MAX)?;
        let bound = 16.0 * F32_ROUNDING * (self.steps * (self.steps + 1) / 2) as f64;
        Ok(Comparison::within(self.heights()?, twin.heights()?, |_| bound))
    }
}

impl Stepping for Wave {
    type Time = u64;

    fn now(&self) -> u64 {
        self.steps
    }

    fn advance_towards(&mut self, until: u64, most_steps: u64) -> Result<()> {
        (0..until.saturating_sub(self.steps).min(most_steps)).try_for_each(|_| self.step())
    }

    fn picture(&mut self) -> Result<Picture<'_>> {
        let values = match &self.state {
            State::Gl(_, arrays) => Values::Gpu(&arrays.current()[0]),
            State::Cpu([u, _]) => {
                Values::Host(Shape::plane(self.side, self.side), u.iter().map(|&u| u as f32).collect())
            }
        };
        Ok(Heatmap::new("height", values, Palette::Temperature).into())
    }
}

fn checks() -> Vec<Check> {
    // Long enough for the wave to come back from the rim.
    vec![Check::new("wave/drum", Variant::Tuned, |gpu| {
        let mut wave = Wave::new(&Backend::Gl(gpu.clone(), Variant::Tuned), 23)?;
        wave.advance_towards(20, u64::MAX)?;
        wave.compare()
    })]
}

fn workloads() -> Vec<Workload> {
    vec![Workload::new("wave/step", "Gnode/s", |backend, scale: Scale| {
        let side = scale.side(2, 16, 512, 4096);
        let nodes = ((side - 2) * (side - 2)) as f64;
        let run = move |wave: &mut Wave| wave.step().map(|()| Work::fetching(nodes / 1e9, 6.0 * nodes, 4.0));
        Ok(Trial::new(format!("{side}x{side}"), Wave::new(backend, side)?, run, |wave| wave.compare()))
    })]
}

fn show(folder: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let (gpu, trace) = (Gpu::headless()?, Trace::default());
    trace.attach(&gpu);
    let mut wave = Wave::new(&Backend::Gl(gpu.clone(), Variant::Tuned), 128)?;
    wave.advance_towards(170, u64::MAX)?;
    fs::create_dir_all(folder)?;
    quadpass::render::write_png(&gpu, &wave.picture()?, [640, 560], &folder.join("wave.png"))?;
    trace.write(File::create(folder.join("trace.html"))?, "Waves on a drum")?;
    println!("wave.png and trace.html are in {}", folder.display());
    Ok(())
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    match std::env::args_os().len() {
        1 => show(Path::new("target/wave")).map(|()| ExitCode::SUCCESS),
        _ => Ok(quadpass::cli::main_with(std::env::args_os(), &[WAVE])),
    }
}

#[test]
fn the_shader_agrees_with_its_cpu_twin() -> Result<()> {
    quadpass::verify::require(&Gpu::headless()?, &checks())
}
