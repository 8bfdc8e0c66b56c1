//! The hopping terms on a checkerboard: one pass each, from the sites of one parity onto the others.
//!
//! A solver then keeps the even sites only. That halves what it writes, and for Wilson quarks it more than
//! halves the iterations as well.

use super::atlas::{Atlas, source};
use super::dirac::{Fermion, Fields, Hop, Path, Term};
use super::gauge::Gauge;
use super::textures::{GlFields, Layout, Textures, bind_terms};
use crate::error::Result;
use crate::stream::{Gpu, Kernel, Variant};

pub(super) struct Tuned {
    gpu: Gpu,
    fields: GlFields,
    atlas: Atlas,
    /// One kernel for each number of terms fused with the hop, and a last that also updates the solution.
    /// Each is compiled when it is first needed.
    kernels: [Option<Kernel>; 4],
    /// The most terms that can be fused: Wilson's two take 21 texture units, and OpenGL 3.3 promises 16.
    most_terms: usize,
    /// Whether the squares that the last hop wrote are those of its whole result.
    squared: bool,
}

impl Tuned {
    pub(super) fn new(gpu: &Gpu, gauge: &Gauge, fermion: Fermion) -> Result<Self> {
        let layout = Layout { lattice: gauge.lattice, fermion, variant: Variant::Tuned };
        let fields_bound = (gpu.limits().texture_units - Atlas::TEXTURES) / layout.textures();
        Ok(Self {
            gpu: gpu.clone(),
            atlas: Atlas::upload(gpu, gauge)?,
            fields: GlFields::new(gpu, layout)?,
            kernels: Default::default(),
            most_terms: fields_bound - 1,
            squared: false,
        })
    }

    fn kernel(&mut self, terms: usize, step: bool) -> Result<Kernel> {
        let slot = &mut self.kernels[terms + usize::from(step)];
        if let Some(kernel) = slot {
            return Ok(kernel.clone());
        }
        let source = match self.fields.layout.fermion {
            Fermion::Wilson => source(&self.gpu, "qcd/wilson_tuned.frag"),
            Fermion::Staggered => {
                source(&self.gpu, "qcd/staggered_tuned.frag").define("STEP", u8::from(step))
            }
        };
        Ok(slot.insert(self.gpu.kernel(source.define("TERMS", terms))?).clone())
    }

    /// One pass. With a `step` (α, y), the spare triple receives y + α times the first term's field.
    fn draw(
        &mut self,
        hop: Hop,
        psi: &Textures,
        terms: &[Term<Textures>],
        step: Option<Term<Textures>>,
        result: &mut Textures,
    ) -> Result<()> {
        let fermion = self.fields.layout.fermion;
        // The staggered H† is −H. Wilson's is γ₅Hγ₅, and γ₅ exchanges the two halves of a spinor: it is the
        // same pass with each field's textures bound from the fourth one on.
        let (scale, first) = match (hop.adjoint, fermion) {
            (false, _) => (hop.scale, 0),
            (true, Fermion::Staggered) => (-hop.scale, 0),
            (true, Fermion::Wilson) => (hop.scale, 3),
        };
        let kernel = self.kernel(terms.len(), step.is_some())?;
        let mut pass = kernel.pass();
        self.atlas.bind(&mut pass).read_all("psi", starting_at(first, psi));
        pass.set("parity", hop.onto as i32).set("scale", scale as f32).cost(2 * fermion.flops());
        bind_terms(&mut pass, terms.iter().map(|&(weight, field)| (weight, starting_at(first, field))));
        let mut next_y = &mut [][..];
        if let Some((alpha, y)) = step {
            pass.read_all("y", y).set("alpha", alpha as f32);
            next_y = &mut self.fields.spare;
        }
        let (front, back) = result.split_at_mut(first);
        self.squared = true;
        pass.write((back, front, &mut self.fields.squares, next_y))
    }
}

impl Path for Tuned {
    type Fields = GlFields;
    const EVEN_ODD: bool = true;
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
        let (fused, left_over) = terms.split_at(terms.len().min(self.most_terms));
        self.draw(hop, psi, fused, None, result)?;
        for &term in left_over {
            self.fields.combine(term, 1.0, result)?;
            self.squared = false;
        }
        Ok(())
    }

    fn hop_and_step(
        &mut self,
        hop: Hop,
        psi: &Textures,
        terms: &[Term<Textures>; 2],
        result: &mut Textures,
        (alpha, y): (f64, &mut Textures),
    ) -> Result<()> {
        self.draw(hop, psi, terms, Some((alpha, y)), result)?;
        std::mem::swap(y, &mut self.fields.spare);
        Ok(())
    }

    fn norm2_of_hop(&mut self, (weight, _): Term<Textures>, result: &Textures) -> Result<f64> {
        // Only Wilson's terms can be left over.
        if self.squared {
            self.fields.sum_of_squares(1.0, weight)
        } else {
            self.fields.norm2(&[(1.0, result)])
        }
    }
}

/// All of `items`, starting at `first` and wrapping around.
fn starting_at<T>(first: usize, items: &[T]) -> impl Iterator<Item = &T> {
    items[first..].iter().chain(&items[..first])
}
