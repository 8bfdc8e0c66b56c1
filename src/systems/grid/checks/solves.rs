//! Checks of the solvers. Defect correction gets there with a wrong kernel too, only later. So besides whole
//! solves, whose iterations are rationed, single iterations and the multigrid's tables are compared.

use super::super::compare::{self, strictly};
use super::super::examples::noise;
use super::super::field::fill_row;
use super::super::matrix::Matrix;
use super::super::solver::{Corrector, LevelTables};
use super::super::{Accuracy, Field, Heat, HeatSettings, Medium, Poisson, Scheme, Side, classic, cpu, tuned};
use super::Case;
use crate::error::Result;
use crate::stream::{Backend, Gpu, Shape, Source, Variant};
use crate::verify::{Comparison, F32_ROUNDING, sample};

/// The error of a product with the matrix, over the vector's largest value. A row's magnitudes sum to at most
/// 8.5; an entry takes 8 roundings, its product 1 and the sum 8.
const PRODUCT_ERROR: f64 = 17.0 * F32_ROUNDING * 8.5;
/// A share, a link or a mass is a sum of terms of one sign or nearly, each of which takes fewer roundings.
const SETUP_ERROR: f64 = 32.0 * F32_ROUNDING;

pub(super) fn poisson(case: &Case) -> Result<Vec<Comparison>> {
    if !case.medium.sides.contains(&Side::Fixed) {
        return Ok(Vec::new());
    }
    let (columns, rows) = (case.field.columns, case.field.rows);
    let max_iterations = match case.backend {
        // Three corrections, each within the number of nodes, which bounds conjugate gradients.
        Backend::Gl(_, Variant::Classic) => 3 * columns * rows,
        // A digit a cycle.
        _ => 11,
    };
    let accuracy = Accuracy { tolerance: Some(1e-10), max_iterations: Some(max_iterations) };
    let fixed = noise(3, columns, rows, -0.02..0.02)?;
    let mut poisson = Poisson::new(&case.backend, &case.medium, columns, rows, accuracy)?;
    poisson.set_fixed_values(&fixed)?;
    let solution = poisson.solve(&case.field)?;
    Ok(vec![
        strictly(&compare::poisson(&solution, &case.medium, &case.field, Some(&fixed))?),
        Comparison::scalar("the residual", solution.convergence.residual, 0.0, 1e-10),
    ])
}

pub(super) fn implicit_heat(case: &Case) -> Result<Vec<Comparison>> {
    if case.medium.field().is_none() {
        return Ok(Vec::new());
    }
    let settings =
        HeatSettings { medium: case.medium.clone(), scheme: Scheme::Implicit, ..HeatSettings::default() };
    let mut heat = Heat::new(&case.backend, &case.field, &settings)?;
    heat.advance(1)?;
    Ok(vec![strictly(&compare::heat(&heat, &case.backend, &case.field, &settings)?)])
}

fn vector(case: &Case, matrix: &Matrix) -> Field {
    let field = &case.field;
    Field::on(matrix.unknowns, |x, y| field.at(x, y))
}

fn times(matrix: &Matrix, vector: &Field) -> Field {
    Field::on(matrix.unknowns, |x, y| matrix.row_times(vector, x, y).0)
}

pub(super) fn bands(case: &Case) -> Result<Vec<Comparison>> {
    let (gpu, matrix) = (&case.gpu, case.matrix(0.5, 1.0)?);
    let shape = Shape::plane(matrix.columns, matrix.rows);
    let rounded: Vec<f32> = case.field.values.iter().map(|&value| value as f32).collect();
    let mut product = gpu.zeros("product", shape)?;
    classic::assemble(gpu, &matrix)?.multiply(&gpu.upload("vector", shape, &rounded)?, &mut product)?;
    Ok(vec![Comparison::within(product.download()?, times(&matrix, &case.field).values, |_| PRODUCT_ERROR)])
}

/// Two iterations from `b` with set scalars, since after a good cycle the true β is too small for a fault in
/// the new direction to show. Returns x, and the scalar products on the way.
fn iterate(vectors: &mut impl Corrector, b: &Field) -> Result<(Field, Vec<f64>)> {
    vectors.load(&|y, row| row.copy_from_slice(b.row(y)))?;
    let mut products = vec![vectors.start()?];
    for (beta, alpha) in [(0.0, 0.125), (0.5, 0.25)] {
        products.extend([vectors.precondition(1.0)?, vectors.search(beta)?, vectors.advance(alpha)?]);
    }
    let mut x = b.zeros_like();
    vectors.add_solution(&mut x, 1.0)?;
    Ok((x, products))
}

/// Within `share` of the largest expected value.
fn alike(name: impl std::fmt::Display, actual: &[f64], expected: &[f64], share: f64) -> Comparison {
    let bound = share * expected.iter().fold(0.0, |largest, value| value.abs().max(largest));
    Comparison::within(actual.iter().copied(), expected.iter().copied(), |_| bound).of(name)
}

/// With no preconditioner, x = (α₁ + α₂ (1 + β)) b − α₁ α₂ Ab.
pub(super) fn classic_iteration(case: &Case) -> Result<Vec<Comparison>> {
    let matrix = case.matrix(0.5, 1.0)?;
    let b = vector(case, &matrix);
    let ((x, _), ab) = (iterate(&mut classic::Vectors::new(&case.gpu, &matrix)?, &b)?, times(&matrix, &b));
    let expected = Field::on(matrix.unknowns, |x, y| b.at(x, y) / 2.0 - ab.at(x, y) / 32.0);
    Ok(vec![compare::fields(&x, &expected, PRODUCT_ERROR)])
}

/// With no mass, a light one and a heavy one; and with k so rough that coarse links turn negative.
pub(super) fn multigrid(case: &Case) -> Result<Vec<Comparison>> {
    let mut matrices = vec![case.matrix(1.0 / 16.0, 1.0)?, case.matrix(2.0, 1.0)?];
    if let Some(k) = case.medium.field().filter(|_| case.medium.sides.contains(&Side::Fixed)) {
        let rough = Medium::varying(case.medium.stencil, k.map(|k| k.powi(4)))?.with_sides(case.medium.sides);
        matrices.push(rough.with_face_mean(case.medium.face_mean)?.matrix(k.columns, k.rows, 0.0, 1.0)?);
    }
    let mut comparisons = Vec::new();
    for matrix in &matrices {
        let (mut actual, mut expected) = (tuned::Vectors::new(&case.gpu, matrix)?, cpu::Vectors::new(matrix));
        let b = vector(case, matrix);
        let [(x, products), (right_x, right_products)] =
            [iterate(&mut actual, &b)?, iterate(&mut expected, &b)?];
        let levels = actual.tables()?.into_iter().zip(expected.tables());
        comparisons.extend((1..).zip(levels).flat_map(|(depth, (a, e))| level(depth, &a, &e)));
        // The cycle magnifies the noise of each level's products no more than it does a random b.
        let share = PRODUCT_ERROR * matrix.hierarchy().len() as f64;
        comparisons.push(alike("x", &x.values, &right_x.values, share));
        let bound = |n: usize| 2.0 * share * right_products[n];
        comparisons
            .push(Comparison::within(products, right_products.clone(), bound).of("the scalar products"));
    }
    Ok(comparisons)
}

/// Each level adds its own errors to those of the finer ones.
fn level(depth: u32, actual: &LevelTables, expected: &LevelTables) -> [Comparison; 5] {
    let (setup, cycle) = (SETUP_ERROR * f64::from(depth), PRODUCT_ERROR * f64::from(depth + 1));
    [
        ("shares", &actual.shares, &expected.shares, setup),
        ("links", &actual.links, &expected.links, setup),
        ("masses", &actual.mass.values, &expected.mass.values, setup),
        ("right-hand side", &actual.rhs.values, &expected.rhs.values, cycle),
        ("correction", &actual.x.values, &expected.x.values, cycle),
    ]
    .map(|(name, actual, expected, share)| {
        alike(format_args!("the {name} of level {depth}"), actual, expected, share)
    })
}

/// For a b that x nearly solves, so that every digit of both shows. No factor is one that f32 holds.
pub(super) fn defect(case: &Case) -> Result<Vec<Comparison>> {
    let matrix = case.matrix(0.3, 0.7)?;
    let mut vectors = tuned::Vectors::new(&case.gpu, &matrix)?;
    let (x, _) = iterate(&mut vectors, &vector(case, &matrix))?;
    let (product, expected) = (times(&matrix, &x), vector(case, &matrix).map(|value| 1e-9 * value));
    let actual = vectors.defect_of(&|y, row| fill_row(row, |x| product.at(x, y) + expected.at(x, y)))?;
    // The product's error, for values of at most 1 that are rounded to two floats; and b is cut to 39 bits.
    let (low, high) = product.range();
    Ok(vec![compare::fields(
        &actual,
        &expected,
        PRODUCT_ERROR * F32_ROUNDING + high.max(-low) / 2f64.powi(39),
    )])
}

/// Fails if the driver's compiler has simplified the compensated update away.
pub(super) fn two_float_solution(gpu: &Gpu) -> Result<Comparison> {
    const ALPHA: f32 = 0.987_654_3;
    let shape = Shape::plane(4, 4);
    let [x, p, low] = [(1, 1.0), (2, 1.0), (3, 2f32.powi(-24))]
        .map(|(seed, most)| sample::floats(seed, 4 * shape.len(), -most..most));
    let upload = |name, values| gpu.upload::<[f32; 4]>(name, shape, bytemuck::cast_slice(values));
    let (x_high, x_low, p_array) = (upload("x high", &x)?, upload("x low", &low)?, upload("p", &p)?);
    let zeros = |name| gpu.zeros::<[f32; 4]>(name, shape);
    let mut results = [zeros("x high'")?, zeros("x low'")?, zeros("r'")?];
    let kernel = gpu.kernel(Source::library("grid/tuned/advance.frag"))?;
    let mut pass = kernel.pass();
    pass.read("x_high", &x_high).read("x_low", &x_low).read("p", &p_array).set("alpha", ALPHA);
    pass.read("r", &x_high).read("q", &p_array).write(&mut results)?;

    let parts = [results[0].download()?.into_flattened(), results[1].download()?.into_flattened()];
    let actual = parts[0].iter().zip(&parts[1]).map(|(&high, &low)| f64::from(high) + f64::from(low));
    let expected =
        (0..x.len()).map(|n| f64::from(x[n]) + f64::from(low[n]) + f64::from(ALPHA) * f64::from(p[n]));
    // The low part is below 2⁻²², and takes two roundings.
    Ok(Comparison::within(actual, expected, |_| 8.0 * F32_ROUNDING * F32_ROUNDING))
}
