//! The hopping terms in the layouts of Egri, Fodor, Hoelbling, Katz, Nógrádi and Szabó, "Lattice QCD as a
//! video game" (2007).
//!
//! Their links fill 24 textures, or 20, and OpenGL 3.3 grants a pass only 16 in all. So each direction has a
//! pass of its own, which adds to the sum of those before it.

use glam::{Mat4, Vec4};
use num_complex::Complex64 as Complex;

use super::dirac::{Fermion, Hop, Path, Term, eta};
use super::gauge::Gauge;
use super::lattice::{Site, TIME};
use super::textures::{GlFields, Layout, Rgba, Textures, rgba};
use crate::error::Result;
use crate::stream::{Array, Gpu, Kernel, Source, Variant};

/// iσ_x, iσ_y and iσ_z, as real matrices on the four channels that hold two complex spins.
const I_SIGMA: [Mat4; 3] = [
    Mat4::from_cols(Vec4::W, Vec4::NEG_Z, Vec4::Y, Vec4::NEG_X),
    Mat4::from_cols(Vec4::NEG_Z, Vec4::NEG_W, Vec4::X, Vec4::Y),
    Mat4::from_cols(Vec4::Y, Vec4::NEG_X, Vec4::NEG_W, Vec4::Z),
];

/// Operations for one fragment and one direction, roughly.
const COST: usize = 600;

pub(super) struct Classic {
    fields: GlFields,
    kernel: Kernel,
    directions: Vec<Direction>,
}

/// The textures of one direction.
#[expect(clippy::large_enum_variant, reason = "there are only four, and all of one variant")]
enum Direction {
    Wilson { links: Textures },
    Staggered { links: Textures, neighbours: Array<Rgba>, signs: Array<Rgba> },
}

impl Direction {
    fn new(gpu: &Gpu, gauge: &Gauge, layout: Layout, mu: usize) -> Result<Self> {
        let lattice = gauge.lattice;
        // Texels are in the natural order of their sites. For staggered quarks, `texel` gets the first of two.
        let texture = |name: &str, texel: &dyn Fn(Site) -> Rgba| {
            let sites = lattice.sites().step_by(lattice.volume() / layout.shape().len());
            let name = format!("{name} along {}", ["x", "y", "z", "t"][mu]);
            gpu.upload(&name, layout.shape(), &sites.map(texel).collect::<Vec<_>>())
        };
        let links = |count: usize, texel: &dyn Fn(Site, usize) -> Rgba| -> Result<Textures> {
            (0..count).map(|n| texture(&format!("links[{n}]"), &|site| texel(site, n))).collect()
        };
        let entry = |site: Site, n: usize| gauge.link(site, mu).0[n / 3][n % 3];
        let place = |site: Site| {
            let [column, row] = layout.texel(site);
            Complex::new(column as f64, row as f64)
        };
        if layout.fermion == Fermion::Wilson {
            let number = |site: Site, n: usize| match n {
                0..9 => lattice.boundary_sign(site, mu) * entry(site, n),
                _ => place(lattice.ahead(site, mu)),
            };
            return Ok(Self::Wilson {
                links: links(5, &|site, n| rgba(number(site, 2 * n), number(site, 2 * n + 1)))?,
            });
        }
        let second = |first: Site| lattice.ahead(first, 0);
        let sign = |site: Site| (eta(site, mu) * lattice.boundary_sign(site, mu)) as f32;
        Ok(Self::Staggered {
            links: links(6, &|site, n| rgba(entry(site, n), entry(second(site), n)))?,
            neighbours: texture("neighbours", &|site| {
                rgba(place(lattice.ahead(second(site), mu)), place(lattice.behind(site, mu)))
            })?,
            signs: texture("signs", &|site| {
                [site, second(site), lattice.behind(site, mu), lattice.behind(second(site), mu)].map(sign)
            })?,
        })
    }
}

impl Classic {
    pub(super) fn new(gpu: &Gpu, gauge: &Gauge, fermion: Fermion) -> Result<Self> {
        let layout = Layout { lattice: gauge.lattice, fermion, variant: Variant::Classic };
        Ok(Self {
            fields: GlFields::new(gpu, layout)?,
            kernel: gpu.kernel(Source::library(match fermion {
                Fermion::Wilson => "qcd/wilson_classic.frag",
                Fermion::Staggered => "qcd/staggered_classic.frag",
            }))?,
            directions: (0..4).map(|mu| Direction::new(gpu, gauge, layout, mu)).collect::<Result<_>>()?,
        })
    }
}

impl Path for Classic {
    type Fields = GlFields;
    const EVEN_ODD: bool = false;
    const ATTAINABLE_RESIDUAL: f64 = GlFields::ATTAINABLE_RESIDUAL;

    fn fields(&mut self) -> &mut GlFields {
        &mut self.fields
    }

    fn hop(
        &mut self,
        hop: Hop,
        psi: &Textures,
        terms: &[Term<Textures>],
        result: &mut Textures,
    ) -> Result<()> {
        let term = |index: usize| terms.get(index).copied().unwrap_or((0.0, psi));
        self.fields.combine_into([term(0), term(1)], result)?;
        let (scale, sense) = (hop.scale as f32, if hop.adjoint { -1.0 } else { 1.0 });
        for (mu, direction) in self.directions.iter().enumerate() {
            for (half, sum) in result.chunks_mut(3).enumerate() {
                let mut pass = self.kernel.pass();
                match direction {
                    Direction::Wilson { links } => {
                        // γ_t is 1 on the upper half and −1 on the lower. The others give each half
                        // ∓iσ times the other half. In H† they all change sign.
                        let sign = if half == 0 { sense } else { -sense };
                        let (same, other) =
                            if mu == TIME { (sign, Mat4::ZERO) } else { (0.0, -sign * I_SIGMA[mu]) };
                        pass.read_all("same", &psi[3 * half..][..3])
                            .read_all("other", &psi[3 - 3 * half..][..3]);
                        pass.set("gamma_same", same).set("gamma_other", other.to_cols_array_2d());
                        pass.read_all("links", links).set("scale", scale);
                    }
                    Direction::Staggered { links, neighbours, signs } => {
                        pass.read_all("psi", psi).read("neighbours", neighbours).read("signs", signs);
                        pass.read_all("links", links).set("along_x", mu == 0).set("scale", sense * scale);
                    }
                }
                pass.read_all("sum", &*sum).cost(COST).write(&mut self.fields.spare)?;
                drop(pass);
                sum.swap_with_slice(&mut self.fields.spare);
            }
        }
        Ok(())
    }
}
