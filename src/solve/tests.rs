use super::*;
use crate::Error;

/// Conjugate gradients in f32 on a diagonal matrix, whose solution and spectrum are plain to see.
#[derive(Default)]
struct Diagonal {
    matrix: Vec<f32>,
    jacobi: bool,
    x: Vec<f32>,
    r: Vec<f32>,
    z: Vec<f32>,
    p: Vec<f32>,
}

impl Diagonal {
    fn new(matrix: &[f32], b: &[f32]) -> Self {
        Self { matrix: matrix.to_vec(), r: b.to_vec(), p: vec![7.0; b.len()], ..Self::default() }
    }
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>().into()
}

impl Krylov for Diagonal {
    fn start(&mut self) -> Result<f64> {
        self.x = vec![0.0; self.r.len()];
        Ok(dot(&self.r, &self.r))
    }

    fn precondition(&mut self, _: f64) -> Result<f64> {
        self.z = self.r.iter().zip(&self.matrix).map(|(r, a)| if self.jacobi { r / a } else { *r }).collect();
        Ok(dot(&self.r, &self.z))
    }

    fn search(&mut self, beta: f64) -> Result<f64> {
        self.p = self.z.iter().zip(&self.p).map(|(z, p)| z + beta as f32 * p).collect();
        Ok(self.p.iter().zip(&self.matrix).map(|(p, a)| p * a * p).sum::<f32>().into())
    }

    fn advance(&mut self, alpha: f64) -> Result<f64> {
        for (i, p) in self.p.iter().enumerate() {
            self.x[i] += alpha as f32 * p;
            self.r[i] -= alpha as f32 * self.matrix[i] * p;
        }
        Ok(dot(&self.r, &self.r))
    }
}

/// The same matrix with its solution in f64.
struct Mixed {
    matrix: Vec<f32>,
    b: Vec<f64>,
    x: Vec<f64>,
    /// Added to every defect with alternating sign, as a rounding floor would be.
    noise: f64,
}

impl Mixed {
    fn new(matrix: &[f32], size: f64) -> Self {
        let b = (0..matrix.len()).map(|i| size * (0.3 + i as f64).cos()).collect();
        Self { matrix: matrix.to_vec(), b, x: vec![0.0; matrix.len()], noise: 0.0 }
    }

    fn defects(&self) -> Vec<f64> {
        (0..self.b.len()).map(|i| self.b[i] - f64::from(self.matrix[i]) * self.x[i] + self.noise).collect()
    }

    fn solve(&mut self, goal: Goal) -> Result<Outcome> {
        let rhs_norm = norm(&self.b);
        correct_defect(self, rhs_norm, goal, &mut |_, _| Ok(()))
    }
}

impl Correctable for Mixed {
    fn defect(&mut self) -> Result<f64> {
        self.noise = -self.noise;
        Ok(norm(&self.defects()))
    }

    fn correct(&mut self, scale: f64, goal: Goal, progress: Progress) -> Result<Outcome> {
        let b: Vec<f32> = self.defects().iter().map(|d| (d / scale) as f32).collect();
        let mut inner = Diagonal::new(&self.matrix, &b);
        let outcome = conjugate_gradients(&mut inner, goal, progress)?;
        self.x.iter_mut().zip(inner.x).for_each(|(x, c)| *x += scale * f64::from(c));
        Ok(outcome)
    }
}

const LOOSE: Goal = Goal { tolerance: 1e-5, max_iterations: 1000 };
const TIGHT: Goal = Goal { tolerance: 1e-14, max_iterations: 1000 };

fn ramp() -> Vec<f32> {
    (1..=60u8).map(f32::from).collect()
}

fn solve(vectors: &mut Diagonal, goal: Goal) -> Result<Outcome> {
    conjugate_gradients(vectors, goal, &mut |_, _| Ok(()))
}

#[test]
fn three_distinct_eigenvalues_take_three_iterations() {
    let mut vectors = Diagonal::new(&[1.0, 2.0, 4.0, 2.0, 1.0], &[1.0; 5]);
    let outcome = solve(&mut vectors, LOOSE).unwrap();
    assert_eq!((outcome.iterations, outcome.stop), (3, Stop::Converged));
    assert!(vectors.x.iter().zip(&vectors.matrix).all(|(x, a)| (x * a - 1.0).abs() < 1e-5));
}

#[test]
fn an_exact_preconditioner_takes_one_iteration() {
    let mut vectors = Diagonal { jacobi: true, ..Diagonal::new(&ramp(), &[1.0; 60]) };
    assert_eq!(solve(&mut vectors, LOOSE).unwrap().iterations, 1);
}

#[test]
fn a_zero_right_hand_side_is_solved_at_once() {
    let inner = solve(&mut Diagonal::new(&[1.0], &[0.0]), LOOSE);
    for outcome in [inner.unwrap(), Mixed::new(&ramp(), 0.0).solve(TIGHT).unwrap()] {
        assert_eq!((outcome.iterations, outcome.residual, outcome.stop), (0, 0.0, Stop::Converged));
    }
}

#[test]
fn a_negative_matrix_breaks_down_and_nan_is_an_error() {
    assert_eq!(solve(&mut Diagonal::new(&[-1.0], &[1.0]), LOOSE).unwrap().stop, Stop::Breakdown);
    assert_eq!(Mixed::new(&[-1.0], 1.0).solve(TIGHT).unwrap().stop, Stop::Breakdown);
    assert!(matches!(solve(&mut Diagonal::new(&[f32::NAN], &[1.0]), LOOSE), Err(Error::Numerics(_))));
    assert!(matches!(Mixed::new(&[1.0], f64::NAN).solve(TIGHT), Err(Error::Numerics(_))));
}

#[test]
fn correction_reaches_f64_accuracy_far_outside_the_range_of_f32() {
    for size in [1e-250, 1.0, 1e250] {
        let mut system = Mixed::new(&ramp(), size);
        let outcome = system.solve(TIGHT).unwrap();
        assert_eq!(outcome.stop, Stop::Converged);
        assert_eq!(outcome.residual, norm(&system.defects()) / norm(&system.b));
        assert!(outcome.residual <= 1e-14);
    }
}

#[test]
fn a_floor_stagnates_and_a_budget_is_kept() {
    let noisy = Mixed { noise: 1e-9, ..Mixed::new(&ramp(), 1.0) }.solve(TIGHT).unwrap();
    assert_eq!(noisy.stop, Stop::Stagnated);
    let short = Mixed::new(&ramp(), 1.0).solve(Goal { max_iterations: 45, ..TIGHT }).unwrap();
    assert_eq!((short.iterations, short.stop), (45, Stop::IterationLimit));
}

#[test]
fn progress_counts_across_rounds_and_can_interrupt() {
    let mut system = Mixed::new(&ramp(), 1.0);
    let mut counts = Vec::new();
    let result = correct_defect(&mut system, 1.0, TIGHT, &mut |count, _| {
        counts.push(count);
        if count < 60 { Ok(()) } else { Err(Error::Interrupted) }
    });
    assert!(matches!(result, Err(Error::Interrupted)));
    assert_eq!(counts, (1..=60).collect::<Vec<_>>());
}

/// Right even where the squares would over- or underflow.
fn norm(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |length, &value| value.hypot(length))
}
