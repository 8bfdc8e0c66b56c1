//! Quark fields in textures: their layouts, and the linear algebra that both GL paths share.
//!
//! A field is one triple of RGBA textures, or two for Wilson quarks. A texel holds two complex numbers.

use num_complex::Complex64 as Complex;

use super::dirac::{Fermion, Fields, Term};
use super::lattice::{Lattice, Parity, Site};
use super::su3::Colour;
use crate::error::Result;
use crate::stream::reduce::{Operation, Reducer};
use crate::stream::{Array, Gpu, Kernel, Pass, Shape, Source, Variant};

pub(super) type Rgba = [f32; 4];
pub(super) type Textures = Vec<Array<Rgba>>;

pub(super) fn zeros(gpu: &Gpu, name: &str, shape: Shape, count: usize) -> Result<Textures> {
    (0..count).map(|index| gpu.zeros(&format!("{name}[{index}]"), shape)).collect()
}

/// Two complex numbers as a texel.
pub(super) fn rgba(first: Complex, second: Complex) -> Rgba {
    [first.re as f32, first.im as f32, second.re as f32, second.im as f32]
}

/// The first or the second complex number of a texel.
pub(super) fn complex(texel: Rgba, half: usize) -> Complex {
    Complex::new(texel[2 * half].into(), texel[2 * half + 1].into())
}

/// Binds `a` and `weight_a`, then `b` and `weight_b`, as far as there are terms.
pub(super) fn bind_terms<'a, T>(pass: &mut Pass<'a>, terms: impl IntoIterator<Item = (f64, T)>)
where
    T: IntoIterator<Item = &'a Array<Rgba>>,
{
    for ((weight, textures), (field, factor)) in terms.into_iter().zip([("a", "weight_a"), ("b", "weight_b")])
    {
        pass.read_all(field, textures).set(factor, weight as f32);
    }
}

/// Where each number of a field lies. The shaders' headers describe the four layouts.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) lattice: Lattice,
    pub(super) fermion: Fermion,
    pub(super) variant: Variant,
}

impl Layout {
    /// How many sites in x and in y share a texel. In the tuned layouts, half of them are of the other parity.
    fn cell(self) -> [usize; 2] {
        match (self.variant, self.fermion) {
            (Variant::Classic, Fermion::Wilson) => [1, 1],
            (Variant::Classic, Fermion::Staggered) | (Variant::Tuned, Fermion::Wilson) => [2, 1],
            (Variant::Tuned, Fermion::Staggered) => [2, 2],
        }
    }

    pub(super) fn shape(self) -> Shape {
        let ([lx, ly, lz, lt], [wide, high]) = (self.lattice.dims(), self.cell());
        Shape::plane(lx / wide * (ly / high), lz * lt)
    }

    pub(super) fn textures(self) -> usize {
        if self.fermion == Fermion::Wilson { 6 } else { 3 }
    }

    /// The coordinates of a site's texel.
    pub(super) fn texel(self, [x, y, z, t]: Site) -> [usize; 2] {
        let ([lx, _, lz, _], [wide, high]) = (self.lattice.dims(), self.cell());
        [x / wide + lx / wide * (y / high), z + lz * t]
    }

    /// The texture, and the half of the texel, for one spin and colour of a site.
    fn slot(self, [x, y, ..]: Site, spin: usize, colour: usize) -> (usize, usize) {
        match (self.fermion, self.variant) {
            (Fermion::Wilson, _) => (3 * (spin / 2) + colour, spin % 2),
            (Fermion::Staggered, Variant::Classic) => (colour, x % 2),
            (Fermion::Staggered, Variant::Tuned) if colour < 2 => (y % 2, colour),
            (Fermion::Staggered, Variant::Tuned) => (2, y % 2),
        }
    }

    /// Calls `visit` with the host's index, the texture, the texel and its half, for each number of a field.
    fn for_each(self, parity: Parity, mut visit: impl FnMut(usize, usize, usize, usize)) {
        let (spins, width) = (self.fermion.spins(), self.shape().extents()[0]);
        for (index, site) in self.lattice.sites().enumerate() {
            if self.variant == Variant::Classic || Parity::of(site) == parity {
                let [column, row] = self.texel(site);
                for number in 0..3 * spins {
                    let (texture, half) = self.slot(site, number / 3, number % 3);
                    visit(3 * spins * index + number, texture, column + width * row, half);
                }
            }
        }
    }
}

pub(super) struct GlFields {
    gpu: Gpu,
    pub(super) layout: Layout,
    combine: Kernel,
    square: Kernel,
    /// A pass cannot update a triple in place, so it writes this one, and the two are swapped.
    pub(super) spare: Textures,
    /// Each texel's share of two scalar products.
    pub(super) squares: Array<[f32; 2]>,
    sum: Reducer<[f32; 2]>,
}

impl GlFields {
    /// The smallest relative residual worth asking of one solve in f32.
    pub(super) const ATTAINABLE_RESIDUAL: f64 = 2e-6;

    pub(super) fn new(gpu: &Gpu, layout: Layout) -> Result<Self> {
        Ok(Self {
            gpu: gpu.clone(),
            layout,
            combine: gpu.kernel(Source::library("qcd/combine.frag"))?,
            square: gpu.kernel(Source::library("qcd/squares.frag"))?,
            spare: zeros(gpu, "spare", layout.shape(), 3)?,
            squares: gpu.zeros("squares", layout.shape())?,
            sum: Reducer::new(gpu, layout.variant, Operation::Sum, layout.shape())?,
        })
    }

    /// Adds up the two channels of the squares, with these weights.
    pub(super) fn sum_of_squares(&mut self, first: f64, second: f64) -> Result<f64> {
        let sums = self.sum.channels(&self.squares)?;
        Ok(first * sums[0] + second * sums[1])
    }

    /// Sets result = a x + b y, where the result is neither of them.
    pub(super) fn combine_into(
        &self,
        [(a, x), (b, y)]: [Term<Textures>; 2],
        result: &mut Textures,
    ) -> Result<()> {
        for ((x, y), result) in x.chunks(3).zip(y.chunks(3)).zip(result.chunks_mut(3)) {
            let mut pass = self.combine.pass();
            bind_terms(&mut pass, [(a, x), (b, y)]);
            pass.write(result)?;
        }
        Ok(())
    }
}

impl Fields for GlFields {
    type FermionField = Textures;

    fn zeros(&self, name: &str) -> Result<Textures> {
        zeros(&self.gpu, name, self.layout.shape(), self.layout.textures())
    }

    fn upload(&self, values: &[Colour], parity: Parity, field: &mut Textures) -> Result<()> {
        let values = values.as_flattened();
        let mut images = vec![vec![[0.0; 4]; self.layout.shape().len()]; field.len()];
        self.layout.for_each(parity, |index, texture, texel, half| {
            let texel = &mut images[texture][texel];
            (texel[2 * half], texel[2 * half + 1]) = (values[index].re as f32, values[index].im as f32);
        });
        field.iter_mut().zip(images).try_for_each(|(texture, image)| texture.upload(&image))
    }

    fn download(&self, field: &Textures, parity: Parity, values: &mut [Colour]) -> Result<()> {
        let values = values.as_flattened_mut();
        let images = field.iter().map(Array::download).collect::<Result<Vec<_>>>()?;
        self.layout.for_each(parity, |index, texture, texel, half| {
            values[index] = complex(images[texture][texel], half);
        });
        Ok(())
    }

    fn combine(&mut self, (a, x): Term<Textures>, b: f64, y: &mut Textures) -> Result<()> {
        for (x, y) in x.chunks(3).zip(y.chunks_mut(3)) {
            let mut pass = self.combine.pass();
            bind_terms(&mut pass, [(a, x), (b, &*y)]);
            pass.write(&mut self.spare)?;
            drop(pass);
            y.swap_with_slice(&mut self.spare);
        }
        Ok(())
    }

    fn norm2(&mut self, terms: &[Term<Textures>]) -> Result<f64> {
        let mut triples =
            terms.iter().flat_map(|&(weight, field)| field.chunks(3).map(move |triple| (weight, triple)));
        let Some((weight_a, a)) = triples.next() else { return Ok(0.0) };
        let (weight_b, b) = triples.next().unwrap_or((0.0, a));
        self.square.pass().read_all("a", a).read_all("b", b).write(&mut self.squares)?;
        self.sum_of_squares(weight_a, weight_b)
    }
}
