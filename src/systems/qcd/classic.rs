//! The hopping terms in the layouts of Egri, Fodor, Hoelbling, Katz, Nógrádi and Szabó, "Lattice QCD as a
//! video game" (2007).
//!
//! Their operator takes all four directions in one pass, of up to 32 inputs, and so does ours on a driver that
//! grants as many. OpenGL 3.3 promises only 16. With those, each direction has a pass of its own, which adds
//! to the sum of those before it.

use glam::{Mat4, Vec4};
use num_complex::Complex64 as Complex;

use super::dirac::{Fermion, Fields, Hop, Path, Term, eta};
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
    /// Whether a pass takes all four directions.
    at_once: bool,
    directions: Vec<Direction>,
}

/// The textures of one direction.
struct Direction {
    links: Textures,
    /// The index texture of staggered quarks. Wilson links have room for theirs.
    neighbours: Option<Array<Rgba>>,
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
            return Ok(Self {
                neighbours: None,
                links: links(5, &|site, n| rgba(number(site, 2 * n), number(site, 2 * n + 1)))?,
            });
        }
        let second = |first: Site| lattice.ahead(first, 0);
        let sign = |site: Site| (eta(site, mu) * lattice.boundary_sign(site, mu)) as f32;
        let neighbours = |site: Site| {
            let places = rgba(place(lattice.ahead(second(site), mu)), place(lattice.behind(site, mu)));
            let signed = [site, second(site), lattice.behind(site, mu), lattice.behind(second(site), mu)];
            std::array::from_fn(|n| sign(signed[n]) * (places[n] + 1.0))
        };
        Ok(Self {
            links: links(6, &|site, n| rgba(entry(site, n), entry(second(site), n)))?,
            neighbours: Some(texture("neighbours", &neighbours)?),
        })
    }
}

impl Classic {
    pub(super) fn new(gpu: &Gpu, gauge: &Gauge, fermion: Fermion) -> Result<Self> {
        let inputs = match fermion {
            Fermion::Wilson => 6 + 4 * 5,
            Fermion::Staggered => 3 + 4 * (6 + 1),
        };
        Self::with_passes(gpu, gauge, fermion, inputs <= gpu.limits().texture_units)
    }

    /// With all directions `at_once`, or one at a time.
    pub(super) fn with_passes(gpu: &Gpu, gauge: &Gauge, fermion: Fermion, at_once: bool) -> Result<Self> {
        let layout = Layout { lattice: gauge.lattice, fermion, variant: Variant::Classic };
        let source = Source::library(match fermion {
            Fermion::Wilson => "qcd/wilson_classic.frag",
            Fermion::Staggered => "qcd/staggered_classic.frag",
        });
        Ok(Self {
            fields: GlFields::new(gpu, layout)?,
            kernel: gpu.kernel(source.define("DIRECTIONS", if at_once { 4 } else { 1 }))?,
            at_once,
            directions: (0..4).map(|mu| Direction::new(gpu, gauge, layout, mu)).collect::<Result<_>>()?,
        })
    }
}

/// Draws `hop` along some `directions`, for one `half` of a Wilson spinor or for a staggered field. A single
/// direction comes with its number and the sum `so_far`.
fn hop_along(
    kernel: &Kernel,
    directions: &[Direction],
    hop: Hop,
    (psi, half): (&Textures, usize),
    so_far: Option<(usize, &[Array<Rgba>])>,
    result: &mut [Array<Rgba>],
) -> Result<()> {
    let (scale, sense) = (hop.scale as f32, if hop.adjoint { -1.0 } else { 1.0 });
    // γ_t is 1 on the upper half and −1 on the lower. The others give each half ∓iσ times the other half. In H†
    // they all change sign.
    let sign = if half == 0 { sense } else { -sense };
    let gamma_same = [0, 1, 2, 3].map(|mu| if mu == TIME { sign } else { 0.0 });
    let gamma_other =
        [0, 1, 2, 3].map(|mu| if mu == TIME { Mat4::ZERO } else { -sign * I_SIGMA[mu] }.to_cols_array_2d());

    let mut pass = kernel.pass();
    pass.read_all("links", directions.iter().flat_map(|direction| &direction.links));
    if directions[0].neighbours.is_some() {
        pass.read_all("neighbours", directions.iter().flat_map(|direction| &direction.neighbours));
        pass.read_all("psi", psi).set("scale", sense * scale);
    } else {
        pass.read_all("same", &psi[3 * half..][..3]).read_all("other", &psi[3 - 3 * half..][..3]);
        pass.set("gamma_same", gamma_same).set("gamma_other", &gamma_other[..]).set("scale", scale);
    }
    if let Some((mu, sum)) = so_far {
        pass.set("direction", mu as i32).read_all("sum", sum);
    }
    pass.cost(COST * directions.len()).write(result)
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
        if self.at_once {
            for (half, result) in result.chunks_mut(3).enumerate() {
                hop_along(&self.kernel, &self.directions, hop, (psi, half), None, result)?;
            }
            return terms.iter().try_for_each(|&term| self.fields.combine(term, 1.0, result));
        }
        let term = |index: usize| terms.get(index).copied().unwrap_or((0.0, psi));
        self.fields.combine_into([term(0), term(1)], result)?;
        for (mu, direction) in self.directions.chunks(1).enumerate() {
            for (half, sum) in result.chunks_mut(3).enumerate() {
                hop_along(
                    &self.kernel,
                    direction,
                    hop,
                    (psi, half),
                    Some((mu, sum)),
                    &mut self.fields.spare,
                )?;
                sum.swap_with_slice(&mut self.fields.spare);
            }
        }
        Ok(())
    }
}
