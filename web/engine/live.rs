//! A program or a built-in system that runs as the visitor watches.

use quadpass::program::{CutLoop, Plan, Runner};
use quadpass::render::Painter;
use quadpass::systems::{Stepping, life, nbody, particles};
use quadpass::trace::Trace;
use quadpass::{Backend, Gpu, Variant};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::{Device, Result, program};

/// A trace goes to the page whole at each step, so a longer one starts anew.
const PASSES_IN_A_TRACE: u64 = 40;

enum Subject {
    Program(Box<Runner>),
    Life(Box<life::Life>),
    Cluster(Box<nbody::Simulation>),
    Water(Box<particles::Simulation>),
}

/// A run in progress.
#[wasm_bindgen]
pub struct Live {
    gpu: Gpu,
    subject: Subject,
    painter: Painter,
    /// The passes that have been inspected since it last ran freely.
    inspected: Option<Trace>,
}

#[wasm_bindgen]
impl Live {
    /// Starts the `program.toml` in a map of `files`.
    pub fn program(device: &Device, files: &str) -> Result<Self> {
        let mut runner = Runner::new(Plan::new(&device.0, &program(files)?)?)?;
        runner.set_up()?;
        Ok(Self::new(device, Subject::Program(runner.into())))
    }

    /// Starts `life`, `cluster` or `water`.
    pub fn system(device: &Device, name: &str) -> Result<Self> {
        let backend = Backend::Gl(device.0.clone(), Variant::Tuned);
        let subject = match name {
            "life" => {
                let mut torus = life::Overrides::default();
                (torus.size, torus.topology) = (Some([240; 2]), Some(life::Topology::Torus));
                Subject::Life(life::Life::new(&backend, &life::Pattern::soup(0.35, 1, &torus)?)?.into())
            }
            "cluster" => {
                let (stars, mut settings) = (nbody::plummer(512, 1)?, nbody::Settings::default());
                settings.softening = 1.0 / 64.0;
                Subject::Cluster(nbody::Simulation::new(&backend, &stars, &settings)?.into())
            }
            "water" => {
                let scene = particles::SceneFile::built_in("dam-break")?.with_count(1500)?.scene()?;
                Subject::Water(particles::Simulation::new(&backend, scene)?.into())
            }
            _ => return Err(JsError::new("there is no such system")),
        };
        Ok(Self::new(device, subject))
    }

    /// Goes on by about as much as suits one frame.
    pub fn advance(&mut self) -> Result<()> {
        self.inspected = None;
        Ok(match &mut self.subject {
            Subject::Program(runner) => runner.step(),
            Subject::Life(life) => life.advance(1),
            Subject::Cluster(cluster) => cluster.advance_towards(cluster.now() + 0.125, 8),
            Subject::Water(water) => water.advance(8),
        }?)
    }

    /// Runs a program's next pass, or a system's next step. Returns a trace that ends with it.
    pub fn inspect(&mut self) -> Result<String> {
        self.inspected.take_if(|trace| trace.passes().1 >= PASSES_IN_A_TRACE);
        let trace = self.inspected.get_or_insert_default();
        trace.select(1..=u64::MAX);
        trace.attach(&self.gpu);
        let result = match &mut self.subject {
            Subject::Program(runner) => runner.pass().map(drop),
            Subject::Life(life) => life.advance(1),
            Subject::Cluster(cluster) => cluster.advance_towards(cluster.now() + 0.125, 1),
            Subject::Water(water) => water.advance(1),
        };
        self.gpu.observe(None);
        result?;
        Ok(trace.data().to_string())
    }

    /// Its `place` in words. A program also has its `notes`, and says whether it is at the `end` that it asks for.
    pub fn status(&self) -> String {
        match &self.subject {
            Subject::Program(runner) => {
                let cut = |CutLoop { place, cap, .. }: &CutLoop| {
                    format!("{place}: this driver ends loops after {cap} iterations, so the result is wrong")
                };
                let notes = runner.plan().notes().iter().cloned().chain(runner.cut_loops().iter().map(cut));
                json!({
                    "place": format!("step {}", runner.steps()),
                    "end": runner.steps() == runner.plan().steps().unwrap_or(1),
                    "notes": Vec::from_iter(notes),
                })
            }
            Subject::Life(life) => json!({"place": format!("generation {}", life.now())}),
            Subject::Cluster(cluster) => json!({"place": format!("time {:.3}", cluster.now())}),
            Subject::Water(water) => json!({"place": format!("step {}", water.now())}),
        }
        .to_string()
    }

    /// The RGBA bytes of a square picture.
    pub fn paint(&mut self, side: usize) -> Result<Vec<u8>> {
        let picture = match &mut self.subject {
            Subject::Program(runner) => runner.picture(runner.plan().shown()),
            Subject::Life(life) => Stepping::picture(&mut **life),
            Subject::Cluster(cluster) => Stepping::picture(&mut **cluster),
            Subject::Water(water) => Stepping::picture(&mut **water),
        }?;
        Ok(self.painter.paint(&self.gpu, &picture, [side; 2])?)
    }

    /// The array that a program shows, after a whole number of steps.
    pub fn result(&mut self) -> Result<Saved> {
        let Subject::Program(runner) = &mut self.subject else {
            return Err(JsError::new("only a program has named arrays"));
        };
        // After single passes it may be part of the way through a step.
        if self.inspected.take().is_some() || runner.steps() == 0 {
            runner.step()?;
        }
        let array = runner.plan().array_shown_by(runner.plan().shown())?.to_owned();
        Ok(Saved { npy: runner.download(&array)?.to_npy()?, steps: runner.steps() as f64, array })
    }
}

impl Live {
    fn new(device: &Device, subject: Subject) -> Self {
        Self { gpu: device.0.clone(), subject, painter: Painter::default(), inspected: None }
    }
}

/// An array of a program after some steps, as the bytes of a .npy file.
#[wasm_bindgen(getter_with_clone)]
pub struct Saved {
    pub array: String,
    pub steps: f64,
    pub npy: Vec<u8>,
}
