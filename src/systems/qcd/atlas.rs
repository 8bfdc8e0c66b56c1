//! A configuration on the GPU, as `checkerboard.glsl` lays it out, and the passes that update it.
//!
//! The paper does not generate configurations, so the same kernels serve as classic and as tuned.

use rayon::prelude::*;

use super::chain::Step;
use super::gauge::Gauge;
use super::lattice::{Lattice, Parity, Site};
use super::su3::Matrix;
use super::textures::{Textures, complex, rgba, zeros};
use crate::error::{Result, refuse};
use crate::stream::{Array, Gpu, Kernel, Pass, Region, Shape, Source};

/// Operations in the product of two links, with the fetching and rebuilding of one.
pub(super) const PRODUCT_COST: usize = 200;

/// A shader that includes `checkerboard.glsl`, with the shape of loop that suits this driver.
pub(super) fn source(gpu: &Gpu, path: &'static str) -> Source {
    Source::library(path).define("ROLLED", u8::from(gpu.device().software))
}

pub(super) struct Atlas {
    lattice: Lattice,
    links: Textures,
}

impl Atlas {
    pub(super) const TEXTURES: usize = 3;

    pub(super) fn upload(gpu: &Gpu, gauge: &Gauge) -> Result<Self> {
        let lattice = gauge.lattice;
        let mut links = zeros(gpu, "links", shape(lattice), Self::TEXTURES)?;
        let mut image = vec![[0.0; 4]; gauge.links.len()];
        for (column, texture) in links.iter_mut().enumerate() {
            for (site, links) in lattice.sites().zip(gauge.links.chunks_exact(4)) {
                for (mu, Matrix(rows)) in links.iter().enumerate() {
                    image[texel(lattice, site, mu)] = rgba(rows[0][column], rows[1][column]);
                }
            }
            texture.upload(&image)?;
        }
        Ok(Self { lattice, links })
    }

    /// The links as the kernels see them, which are unitary only to f32.
    pub(super) fn download(&self) -> Result<Gauge> {
        let columns = self.links.iter().map(Array::download).collect::<Result<Vec<_>>>()?;
        let (lattice, mut gauge) = (self.lattice, Gauge::unit(self.lattice)?);
        gauge.links.par_chunks_exact_mut(4).enumerate().for_each(|(index, links)| {
            let site = lattice.site(index);
            for (mu, link) in links.iter_mut().enumerate() {
                let texel = texel(lattice, site, mu);
                let row = |row| [0, 1, 2].map(|column| complex(columns[column][texel], row));
                *link = Matrix::from_two_rows(row(0), row(1));
            }
        });
        Ok(gauge)
    }

    /// Gives a pass what `checkerboard.glsl` declares.
    pub(super) fn bind<'a, 'p>(&'a self, pass: &'p mut Pass<'a>) -> &'p mut Pass<'a> {
        pass.read_all("links", &self.links).set("extent", self.lattice.dims().map(|extent| extent as i32))
    }
}

/// Refuses a lattice whose links are past the device's textures, before the host has made them.
pub(crate) fn check_fits(gpu: &Gpu, lattice: Lattice) -> Result<()> {
    let (texels, side) = (shape(lattice), gpu.limits().texture_size);
    if gpu.texture_size(texels).is_err() {
        refuse!(
            "the {texels} texels of a {lattice} lattice do not fit this device, whose largest texture is \
             {side}x{side}; give a smaller `Lattice`"
        );
    }
    Ok(())
}

fn shape(lattice: Lattice) -> Shape {
    let [width, height] = tile_size(lattice);
    Shape::plane(8 * width, height)
}

/// The sites of one parity.
fn tile_size(lattice: Lattice) -> [usize; 2] {
    let [lx, ly, lz, lt] = lattice.dims();
    [lx / 2 * ly, lz * lt]
}

fn tile_start(lattice: Lattice, mu: usize, parity: Parity) -> usize {
    (2 * mu + parity as usize) * tile_size(lattice)[0]
}

/// A link's place in the atlas, counted row by row.
fn texel(lattice: Lattice, site: Site, mu: usize) -> usize {
    let ([x, y, z, t], [lx, ly, lz, _]) = (site, lattice.dims());
    tile_start(lattice, mu, Parity::of(site)) + x / 2 + lx / 2 * y + 4 * lx * ly * (z + lz * t)
}

/// Heat bath and over-relaxation on an atlas.
pub(super) struct Updater {
    update: Kernel,
    place: Kernel,
    tile: Textures,
}

impl Updater {
    pub(super) fn new(gpu: &Gpu, lattice: Lattice) -> Result<Self> {
        let [width, height] = tile_size(lattice);
        Ok(Self {
            update: gpu.kernel(source(gpu, "qcd/update.frag"))?,
            place: gpu.kernel(Source::library("qcd/place.frag"))?,
            tile: zeros(gpu, "new links", Shape::plane(width, height), Atlas::TEXTURES)?,
        })
    }

    /// Replaces the links of one direction that start on the sites of one parity.
    pub(super) fn update(&mut self, atlas: &mut Atlas, step: Step, mu: usize, parity: Parity) -> Result<()> {
        let mut pass = self.update.pass();
        pass.set("heat_bath", step != Step::Overrelax);
        if let Step::HeatBath { beta, seed, sweep } = step {
            pass.set("beta", beta as f32).set("seed", [seed as u32, (seed >> 32) as u32]).set("sweep", sweep);
        }
        atlas.bind(&mut pass).set("mu", mu as i32).set("parity", parity as i32);
        pass.cost(30 * PRODUCT_COST).write(&mut self.tile)?;
        drop(pass);

        let (start, [width, height]) = (tile_start(atlas.lattice, mu, parity), tile_size(atlas.lattice));
        self.place
            .pass()
            .read_all("tile", &self.tile)
            .set("corner", [start as i32, 0])
            .region(Region::rectangle(start, 0, width, height))
            .write(&mut atlas.links)
    }
}
