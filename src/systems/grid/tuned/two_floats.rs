//! Explicit steps that are too small for f32 to keep: each value is the sum of two floats.

use super::super::explicit::{Diffusion, Rule, Stepper};
use super::super::field::Field;
use super::super::picture::State;
use super::explicit::channel_names;
use super::packing::{Packed, Packing, conductivity};
use crate::error::Result;
use crate::stream::{Gpu, Kernel, PingPong, Source};

/// Heat or denoising, with a pass for each channel.
pub(in super::super) struct TwoFloats {
    step: Kernel,
    /// What makes k anew for each step of denoising.
    edges: Option<(Kernel, Diffusion)>,
    packing: Packing,
    free_sides: [i32; 4],
    /// The high and the low part of each.
    channels: Vec<PingPong<[Packed; 2]>>,
    k: Packed,
}

impl TwoFloats {
    pub(in super::super) fn new(gpu: &Gpu, rule: &Rule, channels: &[Field]) -> Result<Self> {
        const STEP: &str = "grid/tuned/two_floats.frag";
        let packing = Packing::new(channels[0].columns, channels[0].rows);
        let zeros = |name: &str| gpu.zeros(name, packing.shape());
        let (step, edges, k) = match *rule {
            Rule::Heat(ref matrix) => (matrix.shader(STEP), None, conductivity(gpu, matrix, packing)?),
            Rule::Denoise(diffusion) => {
                let edges =
                    Source::library("grid/tuned/conductivity.frag").define("CHANNELS", channels.len());
                let edges = (gpu.kernel(edges.define("TWO_FLOATS", 1))?, diffusion);
                (
                    Source::library(STEP).define("STENCIL", diffusion.stencil.points()),
                    Some(edges),
                    zeros("k")?,
                )
            }
        };
        let upload = |(channel, name): (&Field, &&str)| {
            let spare = [zeros(&format!("{name} high'"))?, zeros(&format!("{name} low'"))?];
            Ok(PingPong::new(packing.upload_split(gpu, name, channel)?, spare))
        };
        Ok(Self {
            step: gpu.kernel(step.define("IMAGE", u8::from(edges.is_some())))?,
            edges,
            packing,
            free_sides: rule.unknowns(&channels[0]).free_sides(),
            channels: channels
                .iter()
                .zip(channel_names(channels.len()))
                .map(upload)
                .collect::<Result<_>>()?,
            k,
        })
    }
}

impl Stepper for TwoFloats {
    fn step(&mut self) -> Result<()> {
        let nodes = self.packing.nodes();
        if let Some((kernel, diffusion)) = &self.edges {
            let mut pass = kernel.pass();
            for (channel, name) in self.channels.iter().zip(channel_names(self.channels.len())) {
                pass.read(name, &channel.current()[0]).read(&format!("{name}_low"), &channel.current()[1]);
            }
            pass.set("dt", diffusion.dt as f32).set("inverse_lambda2", diffusion.inverse_lambda2());
            pass.set("nodes", nodes).write(&mut self.k)?;
        }
        self.channels.iter_mut().try_for_each(|channel| {
            channel.advance(|[high, low], new| {
                let mut pass = self.step.pass();
                pass.set("nodes", nodes).set("free_sides", self.free_sides);
                pass.read("k", &self.k).read("high", high).read("low", low).write(new)
            })
        })
    }

    fn read(&self) -> Result<Vec<Field>> {
        let read = |channel: &PingPong<[Packed; 2]>| {
            let [high, low] = channel.current();
            let (high, low) = (self.packing.download(high)?, self.packing.download(low)?);
            Ok(Field::tabulate(high.columns, high.rows, |x, y| high.at(x, y) + low.at(x, y)))
        };
        self.channels.iter().map(read).collect()
    }

    fn state(&self) -> State<'_> {
        self.packing.state([0, 1, 2].map(|n| &self.channels[n % self.channels.len()].current()[0]))
    }
}
