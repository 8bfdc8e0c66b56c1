//! The explicit schemes, four nodes a fragment.

use super::super::explicit::{Diffusion, Stepper};
use super::super::field::Field;
use super::super::matrix::Matrix;
use super::super::picture::State;
use super::packing::{Packed, Packing, conductivity};
use crate::error::Result;
use crate::stream::{Gpu, Kernel, Pass, PingPong, Source};

pub(in super::super) struct Heat {
    kernel: Kernel,
    /// The layout of the current u.
    packing: Packing,
    free_sides: [i32; 4],
    u: PingPong<Packed>,
    k: Conductivity,
}

enum Conductivity {
    Uniform(f32),
    /// In both layouts, by their shift.
    Varying(Box<[Packed; 2]>),
}

impl Heat {
    pub(in super::super) fn new(gpu: &Gpu, matrix: &Matrix, u: &Field) -> Result<Self> {
        let free_sides = matrix.unknowns.free_sides();
        let source = matrix
            .shader("grid/tuned/heat.frag")
            .define("INSULATED", u8::from(free_sides != [0; 4]))
            .define("UNIFORM_K", u8::from(matrix.is_uniform()));
        let packing = Packing::new(u.columns, u.rows);
        let k = if matrix.is_uniform() {
            Conductivity::Uniform(matrix.conductivity(0, 0) as f32)
        } else {
            Conductivity::Varying(Box::new([
                conductivity(gpu, matrix, packing)?,
                conductivity(gpu, matrix, packing.staggered())?,
            ]))
        };
        let u = PingPong::with_twin(packing.upload(gpu, "u", |x, y| u.at(x, y))?)?;
        Ok(Self { kernel: gpu.kernel(source)?, packing, free_sides, u, k })
    }
}

impl Stepper for Heat {
    fn step(&mut self) -> Result<()> {
        let next = self.packing.staggered();
        self.u.advance(|old, new| {
            let mut pass = self.kernel.pass();
            match &self.k {
                Conductivity::Uniform(k) => pass.set("uniform_k", *k),
                Conductivity::Varying(k) => pass.read("k", &k[self.packing.shift]),
            };
            pass.set("free_sides", self.free_sides);
            pass.set("nodes", next.nodes()).set("shift", next.shift as i32).read("u", old).write(new)
        })?;
        self.packing = next;
        Ok(())
    }

    fn read(&self) -> Result<Vec<Field>> {
        Ok(vec![self.packing.download(self.u.current())?])
    }

    fn state(&self) -> State<'_> {
        self.packing.state([self.u.current(); 3])
    }
}

pub(in super::super) struct Denoise {
    conductivity: Kernel,
    diffuse: Kernel,
    diffusion: Diffusion,
    packing: Packing,
    channels: PingPong<Vec<Packed>>,
    k: Packed,
}

impl Denoise {
    pub(in super::super) fn new(gpu: &Gpu, channels: &[Field], diffusion: Diffusion) -> Result<Self> {
        let packing = Packing::new(channels[0].columns, channels[0].rows);
        let names = channel_names(channels.len());
        let upload = |(channel, name): (&Field, &&str)| packing.upload(gpu, name, |x, y| channel.at(x, y));
        let twin = |name| gpu.zeros(&format!("{name}'"), packing.shape());
        let source = |path| Source::library(path).define("CHANNELS", channels.len());
        Ok(Self {
            conductivity: gpu.kernel(source("grid/tuned/conductivity.frag").define("TWO_FLOATS", 0))?,
            diffuse: gpu
                .kernel(source("grid/tuned/diffuse.frag").define("STENCIL", diffusion.stencil.points()))?,
            diffusion,
            packing,
            channels: PingPong::new(
                channels.iter().zip(names).map(upload).collect::<Result<_>>()?,
                names.iter().map(twin).collect::<Result<_>>()?,
            ),
            k: gpu.zeros("k", packing.shape())?,
        })
    }
}

impl Stepper for Denoise {
    fn step(&mut self) -> Result<()> {
        let nodes = self.packing.nodes();
        pass_over(&self.conductivity, self.channels.current())
            .set("dt", self.diffusion.dt as f32)
            .set("inverse_lambda2", self.diffusion.inverse_lambda2())
            .set("nodes", nodes)
            .write(&mut self.k)?;
        self.channels.advance(|old, new| {
            pass_over(&self.diffuse, old).set("nodes", nodes).read("k", &self.k).write(new)
        })
    }

    fn read(&self) -> Result<Vec<Field>> {
        self.channels.current().iter().map(|channel| self.packing.download(channel)).collect()
    }

    fn state(&self) -> State<'_> {
        let channels = self.channels.current();
        self.packing.state([0, 1, 2].map(|n| &channels[n % channels.len()]))
    }
}

fn pass_over<'a>(kernel: &'a Kernel, channels: &'a [Packed]) -> Pass<'a> {
    let mut pass = kernel.pass();
    for (channel, name) in channels.iter().zip(channel_names(channels.len())) {
        pass.read(name, channel);
    }
    pass
}

pub(super) fn channel_names(count: usize) -> &'static [&'static str] {
    if count == 1 { &["grey"] } else { &["red", "green", "blue"] }
}
