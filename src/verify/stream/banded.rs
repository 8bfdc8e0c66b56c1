//! Checks of the three products with a band matrix.

use crate::error::Result;
use crate::stream::banded::{self, BandMatrix, Product, Stencil};
use crate::stream::{Array, Gpu, Shape, Source, Variant};
use crate::verify::{Check, Comparison, F32_ROUNDING, sample};

const DRIFT: [f32; 2] = [0.25, -0.125];

/// The stored forms, and `None` for the matrix that is assembled on the fly.
pub(crate) const FORMS: [(&str, Option<Product>); 3] =
    [("gather", Some(Product::Gather)), ("scatter", Some(Product::Scatter)), ("on-the-fly", None)];

pub(super) fn checks() -> Vec<Check> {
    let check = |(name, form)| {
        Check::new(format!("stream/banded/{name}"), Variant::Tuned, move |gpu| {
            let shapes = [Shape::plane(3, 33), Shape::plane(37, 19)];
            // Five bands end within the second texture, and twelve fill three.
            let twelve = [Stencil::NINE_POINT, &[[2, 0], [-2, 1], [1, -3]]].concat();
            let cases = shapes.into_iter().zip([Stencil::FIVE_POINT, &twelve]);
            Comparison::worst_of(cases.map(|(shape, offsets)| product(gpu, form, shape, offsets)))
        })
    };
    FORMS.map(check).into()
}

pub(super) fn product(
    gpu: &Gpu,
    form: Option<Product>,
    shape: Shape,
    offsets: &[[i32; 2]],
) -> Result<Comparison> {
    let mut problem = DriftDiffusion::new(gpu, form, shape, offsets)?;
    problem.multiply()?;
    problem.judge()
}

/// The conductivity and the vector. They are made again to judge a product, so that the driver has no say in it.
fn inputs(shape: Shape) -> [Vec<f32>; 2] {
    [sample::floats(10, shape.len(), 0.5..2.0), sample::floats(11, shape.len(), -1.0..1.0)]
}

/// The matrix of `glsl/stream/banded/drift_diffusion.frag`, and a vector to multiply it by.
pub(crate) struct DriftDiffusion {
    offsets: Vec<[i32; 2]>,
    stencil: Stencil,
    stored: Option<BandMatrix>,
    conductivity: Array<f32>,
    vector: Array<f32>,
    product: Array<f32>,
}

impl DriftDiffusion {
    pub(crate) fn new(gpu: &Gpu, form: Option<Product>, shape: Shape, offsets: &[[i32; 2]]) -> Result<Self> {
        let [conductivity, vector] = inputs(shape);
        let (conductivity, vector) =
            (gpu.upload("conductivity", shape, &conductivity)?, gpu.upload("vector", shape, &vector)?);
        let stencil = Stencil::new(gpu, Source::library("stream/banded/drift_diffusion.frag"), offsets)?;
        let mut stored = form.map(|product| BandMatrix::new(&stencil, shape, product)).transpose()?;
        if let Some(matrix) = &mut stored {
            matrix.assemble(|pass| pass.read("conductivity", &conductivity).set("drift", DRIFT))?;
        }
        Ok(Self {
            offsets: offsets.to_vec(),
            stencil,
            stored,
            conductivity,
            vector,
            product: gpu.zeros("product", shape)?,
        })
    }

    pub(crate) fn multiply(&mut self) -> Result<()> {
        let Self { stencil, stored, conductivity, vector, product, .. } = self;
        match stored {
            Some(matrix) => matrix.multiply(vector, product),
            None => stencil.multiply(vector, product, |pass| {
                pass.read("conductivity", conductivity).set("drift", DRIFT)
            }),
        }
    }

    pub(crate) fn judge(&self) -> Result<Comparison> {
        let shape = self.vector.shape();
        let (width, [conductivity, vector]) = (shape.extents()[0], inputs(shape));
        let k = |[x, y]: [usize; 2], [dx, dy]: [i32; 2]| {
            f64::from(
                conductivity[y.wrapping_add_signed(dy as isize) * width + x.wrapping_add_signed(dx as isize)],
            )
        };
        // An entry is the difference of these two parts.
        let parts = |node, offset: [i32; 2]| match offset {
            [0, 0] => [8.0 * k(node, offset), 0.0],
            [dx, dy] => {
                let drift = f64::from(DRIFT[0]) * f64::from(dx) + f64::from(DRIFT[1]) * f64::from(dy);
                [drift, (k(node, [0, 0]) + k(node, offset)) / 2.0]
            }
        };
        let vector: Vec<f64> = vector.into_iter().map(f64::from).collect();
        let exact = banded::cpu(
            width,
            &self.offsets,
            |node, offset| {
                let [plus, minus] = parts(node, offset);
                plus - minus
            },
            &vector,
        );
        let sizes: Vec<f64> = vector.iter().map(|value| value.abs()).collect();
        let magnitudes = banded::cpu(
            width,
            &self.offsets,
            |node, offset| parts(node, offset).map(f64::abs).iter().sum(),
            &sizes,
        );
        // Three roundings make an entry, one its term, and one for each band the sum.
        let roundings = (4 + self.offsets.len()) as f64;
        Ok(Comparison::within(self.product.download()?, exact, |i| roundings * F32_ROUNDING * magnitudes[i])
            .of(shape))
    }
}
