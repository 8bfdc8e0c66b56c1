//! The grid's checks for `verify`.

use super::denoise::{Denoise, DenoiseSettings};
use super::field::Field;
use super::heat::{Heat, HeatSettings, Scheme};
use super::medium::{Matrix, Medium, Stencil};
use super::poisson::Poisson;
use super::solver::Accuracy;
use super::{classic, compare, paths};
use crate::error::Result;
use crate::render::picture::Picture;
use crate::solve::{self, Goal};
use crate::stream::{Backend, Gpu, Shape, Source, Variant};
use crate::verify::{Check, Comparison, F32_ROUNDING, sample};

/// Odd and even sides end differently in the packed layout and on every coarser grid.
const SHAPES: [(usize, usize); 3] = [(14, 11), (9, 12), (3, 6)];

pub(super) fn checks() -> Vec<Check> {
    let mut checks = Vec::new();
    for (stencil, channels) in [(Stencil::FivePoint, 1), (Stencil::NinePoint, 3)] {
        let name = |what: &str| format!("grid/{what}-{}", stencil.points());
        checks.extend(Check::both(name("heat"), on_each_shape(stencil, explicit_heat)));
        checks.extend(Check::both(name("denoise"), move |gpu, variant| {
            denoise(gpu, variant, stencil, channels)
        }));
        checks.extend(Check::both(name("poisson"), on_each_shape(stencil, poisson)));
        checks.extend(Check::both(name("implicit-heat"), on_each_shape(stencil, implicit_heat)));
        checks.push(Check::new(name("bands"), Variant::Classic, move |gpu| bands(gpu, stencil)));
        let cycle = on_each_shape(stencil, multigrid);
        checks.push(Check::new(name("multigrid"), Variant::Tuned, move |gpu| cycle(gpu, Variant::Tuned)));
    }
    checks.push(Check::new("grid/two-float-solution", Variant::Tuned, two_float_solution));
    checks.extend(Check::both("grid/picture", picture));
    checks.extend(Check::both("grid/copy", super::workloads::check_copy));
    checks
}

/// A random field, and a random coefficient for it.
struct Case {
    backend: Backend,
    stencil: Stencil,
    medium: Medium,
    field: Field,
}

impl Case {
    fn new(backend: Backend, stencil: Stencil, (columns, rows): (usize, usize)) -> Result<Self> {
        let medium = Medium::varying(stencil, random(1, columns, rows, 0.25..1.0)?)?;
        Ok(Self { backend, stencil, medium, field: random(2, columns, rows, -0.5..1.0)? })
    }

    fn matrix(&self, mass: f64) -> Result<Matrix> {
        self.medium.matrix(self.field.columns, self.field.rows, mass, 1.0)
    }
}

fn random(seed: u64, columns: usize, rows: usize, range: std::ops::Range<f32>) -> Result<Field> {
    Field::new(
        columns,
        rows,
        sample::floats(seed, columns * rows, range).into_iter().map(f64::from).collect(),
    )
}

fn on_each_shape(
    stencil: Stencil,
    check: fn(&Case) -> Result<Comparison>,
) -> impl Fn(&Gpu, Variant) -> Result<Comparison> + Clone {
    move |gpu, variant| {
        Comparison::worst_of(SHAPES.map(|shape| {
            let case = Case::new(Backend::Gl(gpu.clone(), variant), stencil, shape)?;
            Ok(check(&case)?.of(format!("a {}x{} grid", shape.0, shape.1)))
        }))
    }
}

fn heat(case: &Case, settings: &HeatSettings, steps: u64) -> Result<Comparison> {
    let mut heat = Heat::new(&case.backend, &case.field, settings)?;
    heat.advance(steps)?;
    compare::heat(&heat.field()?, heat.error_bound(), &case.field, settings, steps)
}

/// One step and two, since the tuned layout alternates.
fn explicit_heat(case: &Case) -> Result<Comparison> {
    let media = [Medium::uniform(case.stencil), case.medium.clone()];
    let settings = media.map(|medium| HeatSettings { medium, ..HeatSettings::default() });
    Comparison::worst_of(settings.iter().flat_map(|settings| [1, 2].map(|steps| heat(case, settings, steps))))
}

fn implicit_heat(case: &Case) -> Result<Comparison> {
    heat(
        case,
        &HeatSettings { medium: case.medium.clone(), scheme: Scheme::Implicit, ..HeatSettings::default() },
        1,
    )
}

fn denoise(gpu: &Gpu, variant: Variant, stencil: Stencil, channels: u64) -> Result<Comparison> {
    Comparison::worst_of(SHAPES.into_iter().map(|(columns, rows)| {
        let image =
            (0..channels).map(|seed| random(seed, columns, rows, 0.0..1.0)).collect::<Result<Vec<_>>>()?;
        let settings = DenoiseSettings { stencil, lambda: Some(0.2), dt: None };
        compare::denoise_step(&mut Denoise::new(&Backend::Gl(gpu.clone(), variant), &image, settings)?)
    }))
}

/// Defect correction converges with a wrong kernel too, only more slowly, so the iterations are limited.
fn poisson(case: &Case) -> Result<Comparison> {
    let (columns, rows) = (case.field.columns, case.field.rows);
    let max_iterations = match case.backend {
        // Three corrections, each within the number of unknowns that bounds conjugate gradients.
        Backend::Gl(_, Variant::Classic) => 3 * (columns - 2) * (rows - 2),
        // Each multigrid cycle gains about one digit.
        _ => 10,
    };
    let accuracy = Accuracy { tolerance: Some(1e-10), max_iterations: Some(max_iterations) };
    let solution = Poisson::new(&case.backend, &case.medium, columns, rows, accuracy)?.solve(&case.field)?;
    let residual = Comparison::scalar("the residual", solution.convergence.residual, 0.0, 1e-10);
    Ok(compare::poisson(&solution, &case.medium, &case.field)?.or_worse(residual))
}

fn bands(gpu: &Gpu, stencil: Stencil) -> Result<Comparison> {
    let case = Case::new(Backend::Cpu, stencil, SHAPES[0])?;
    let (matrix, vector) = (case.matrix(0.5)?, case.field.inner());
    let shape = Shape::plane(vector.columns, vector.rows);
    let rounded: Vec<f32> = vector.values.iter().map(|&value| value as f32).collect();
    let mut product = gpu.zeros("product", shape)?;
    classic::assemble(gpu, &matrix)?.multiply(&gpu.upload("vector", shape, &rounded)?, &mut product)?;

    let mut expected = vector.zeros_like();
    expected.update(|x, y, _| matrix.row_times(&vector, x, y).0);
    // A row's magnitudes sum to at most 8.5; an entry takes 8 roundings, its product 1 and the sum 8.
    Ok(Comparison::within(product.download()?, expected.values, |_| 17.0 * F32_ROUNDING * 8.5))
}

/// One iteration of conjugate gradients, which is a multiple of one cycle, and a second with set scalars.
fn multigrid(case: &Case) -> Result<Comparison> {
    let matrix = case.matrix(1.0 / 16.0)?;
    let iterate = |backend: &Backend| -> Result<Field> {
        let (mut corrector, mut x) = (paths::corrector(backend, &matrix)?, case.field.zeros_like());
        corrector.load(&case.field.inner(), 1.0)?;
        solve::conjugate_gradients(
            &mut *corrector,
            Goal { tolerance: 0.0, max_iterations: 1 },
            &mut |_, _| Ok(()),
        )?;
        // After so good a cycle the true β is too small for a fault in the new direction to show.
        corrector.precondition(0.0)?;
        corrector.search(0.5)?;
        corrector.advance(0.25)?;
        corrector.add_solution(&mut x, 1.0)?;
        Ok(x)
    };
    let (actual, expected) = (iterate(&case.backend)?, iterate(&Backend::Cpu)?);
    // A residual is off by 17 roundings of its row's magnitudes, and the cycle magnifies that as A⁻¹ would.
    let (low, high) = expected.range();
    let magnitudes = (8.0 + matrix.mass) * high.max(-low);
    Ok(compare::fields(&actual, &expected, 17.0 * F32_ROUNDING * magnitudes / matrix.lowest_eigenvalue()))
}

/// What is drawn is the state, in the user's units.
fn picture(gpu: &Gpu, variant: Variant) -> Result<Comparison> {
    let backend = Backend::Gl(gpu.clone(), variant);
    let (columns, rows) = SHAPES[0];
    let image = (0..3).map(|seed| random(seed, columns, rows, 0.5..0.9)).collect::<Result<Vec<_>>>()?;
    let mut heat = Heat::new(&backend, &image[0], &HeatSettings::default())?;
    heat.advance(1)?;
    let denoise = Denoise::new(&backend, &image, DenoiseSettings::default())?;

    let mut drawn = Vec::new();
    if let (Picture::Heatmap(field), Picture::Photo(photo)) = (heat.picture()?, denoise.picture()?) {
        drawn = field.values.on(gpu, "field")?.download()?;
        let pixels = photo.on(gpu, "photo")?.download()?;
        drawn.extend((0..3).flat_map(|colour| pixels.iter().map(move |pixel| pixel[colour])));
    }
    let state = [heat.field()?].into_iter().chain(image).flat_map(|field| field.values);
    Ok(Comparison::within(drawn, state, |_| 3.0 * F32_ROUNDING))
}

/// Fails if the driver's compiler has simplified the compensated update away.
fn two_float_solution(gpu: &Gpu) -> Result<Comparison> {
    const ALPHA: f32 = 0.987_654_3;
    let shape = Shape::plane(4, 4);
    let [x, p] = [1, 2].map(|seed| sample::floats(seed, 4 * shape.len(), -1.0..1.0));
    let upload = |name, values| gpu.upload::<[f32; 4]>(name, shape, bytemuck::cast_slice(values));
    let (x_array, p_array, zero) =
        (upload("x", &x)?, upload("p", &p)?, gpu.zeros::<[f32; 4]>("zero", shape)?);
    let mut results = ["x high", "x low", "r"]
        .map(|name| gpu.zeros::<[f32; 4]>(name, shape))
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    let kernel = gpu.kernel(Source::library("grid/tuned/advance.frag"))?;
    let mut pass = kernel.pass();
    pass.read("x_high", &x_array).read("p", &p_array).set("alpha", ALPHA);
    pass.read("x_low", &zero).read("r", &zero).read("q", &zero).write(&mut results)?;

    let (high, low) = (results[0].download()?.into_flattened(), results[1].download()?.into_flattened());
    let actual = high.iter().zip(low).map(|(&high, low)| f64::from(high) + f64::from(low));
    let expected = x.iter().zip(&p).map(|(&x, &p)| f64::from(x) + f64::from(ALPHA) * f64::from(p));
    // The low part is below 2⁻¹⁰, and takes four roundings.
    Ok(Comparison::within(actual, expected, |_| 4.0 * F32_ROUNDING / 1024.0))
}
