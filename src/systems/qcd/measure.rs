//! The plaquette, the link trace and the Polyakov loop: a pass that gives each site's share, and a reduction.

use num_complex::Complex64 as Complex;

use super::atlas::{Atlas, PRODUCT_COST, source};
use super::cpu;
use super::gauge::{Gauge, Observables};
use super::lattice::Lattice;
use crate::error::Result;
use crate::stream::reduce::{Operation, Reducer};
use crate::stream::{Array, Backend, Gpu, Kernel, Shape, Variant};

impl Gauge {
    /// Measures the configuration.
    ///
    /// # Errors
    /// If the lattice does not fit the device, or the driver fails.
    pub fn measure(&self, backend: &Backend) -> Result<Observables> {
        let Backend::Gl(gpu, variant) = backend else { return Ok(cpu::measure(self)) };
        let atlas = Atlas::upload(gpu, self)?;
        let [plaquette_spatial, plaquette_temporal, link_trace] =
            PlaquetteReducer::new(gpu, *variant, self.lattice)?.means(&atlas)?;
        let polyakov = polyakov(gpu, *variant, self.lattice, &atlas)?;
        Ok(Observables { plaquette_spatial, plaquette_temporal, link_trace, polyakov })
    }
}

/// Measures plaquettes sweep after sweep, without allocating.
pub(super) struct PlaquetteReducer {
    kernel: Kernel,
    traces: Array<[f32; 4]>,
    sum: Reducer<[f32; 4]>,
}

impl PlaquetteReducer {
    pub(super) fn new(gpu: &Gpu, variant: Variant, lattice: Lattice) -> Result<Self> {
        let [lx, ly, lz, lt] = lattice.dims();
        let shape = Shape::plane(lx * ly, lz * lt);
        Ok(Self {
            kernel: gpu.kernel(source(gpu, "qcd/plaquette.frag"))?,
            traces: gpu.zeros("traces", shape)?,
            sum: Reducer::new(gpu, variant, Operation::Sum, shape)?,
        })
    }

    pub(super) fn plaquette(&mut self, atlas: &Atlas) -> Result<f64> {
        let [spatial, temporal, _] = self.means(atlas)?;
        Ok((spatial + temporal) / 2.0)
    }

    /// The spatial and the temporal plaquette, and the link trace.
    fn means(&mut self, atlas: &Atlas) -> Result<[f64; 3]> {
        atlas.bind(&mut self.kernel.pass()).cost(22 * PRODUCT_COST).write(&mut self.traces)?;
        let [spatial, temporal, links, _] = self.sum.channels(&self.traces)?;
        Ok([spatial / 9.0, temporal / 9.0, links / 12.0].map(|sum| sum / self.traces.shape().len() as f64))
    }
}

fn polyakov(gpu: &Gpu, variant: Variant, lattice: Lattice, atlas: &Atlas) -> Result<Complex> {
    let [lx, ly, lz, lt] = lattice.dims();
    let mut loops = gpu.zeros::<[f32; 4]>("loops", Shape::plane(lx * ly, lz))?;
    let kernel = gpu.kernel(source(gpu, "qcd/polyakov.frag"))?;
    atlas.bind(&mut kernel.pass()).cost(lt * PRODUCT_COST).write(&mut loops)?;
    let [re, im, ..] = Reducer::new(gpu, variant, Operation::Sum, loops.shape())?.channels(&loops)?;
    Ok(Complex::new(re, im) / (3 * lattice.slice_volume()) as f64)
}
