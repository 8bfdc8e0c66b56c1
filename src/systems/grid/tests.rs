use proptest::prelude::*;

use super::*;
use crate::stream::Backend;
use crate::testing::{backends, seeded};

fn solve(backend: &Backend, medium: &Medium, f: &Field) -> Solution {
    Poisson::new(backend, medium, f.columns, f.rows, Accuracy::default()).unwrap().solve(f).unwrap()
}

fn heat(backend: &Backend, initial: &Field, settings: &HeatSettings, steps: u64) -> Field {
    let mut heat = Heat::new(backend, initial, settings).unwrap();
    heat.advance(steps).unwrap();
    assert!(heat.convergence().is_none_or(|convergence| convergence.converged()));
    heat.field().unwrap()
}

#[track_caller]
fn assert_close(actual: &Field, expected: &Field, bound: f64) {
    let worst = compare::fields(actual, expected, bound);
    assert!(worst.ok(), "{worst}");
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_multigrid_is_fast_on_any_shape(columns in 3..70usize, rows in 3..70usize, nine: bool) {
        let stencil = if nine { Stencil::NinePoint } else { Stencil::FivePoint };
        let k = Field::tabulate(columns, rows, |x, y| if (x / 9 + y / 7) % 2 == 0 { 1.0 } else { 30.0 });
        let medium = Medium::varying(stencil, k).unwrap();
        let f = Field::sample(columns, rows, |x, _| 1.0 + x).unwrap();
        let [_, tuned, cpu] = backends();
        let solutions = [tuned, cpu].map(|backend| solve(&backend, &medium, &f));
        for Solution { convergence, .. } in &solutions {
            prop_assert!(convergence.converged() && convergence.iterations <= 16, "{convergence:?}");
        }
        assert_close(&solutions[0].field, &solutions[1].field, 1e-8 * solutions[1].field.range().1);
    }
}

#[test]
fn sources_and_coefficients_far_outside_f32_only_scale_the_solution() {
    let constant = |value: f64| Field::sample(12, 9, |_, _| value).unwrap();
    let plain = solve(&Backend::Cpu, &Medium::default(), &constant(1.0)).field;
    for backend in backends() {
        for (f, k) in [(1e90, 1e-45), (1e-200, 1e45), (0.0, 1.0)] {
            let medium = Medium::varying(Stencil::FivePoint, constant(k)).unwrap();
            let solution = solve(&backend, &medium, &constant(f));
            assert!(solution.convergence.converged());
            assert_close(
                &solution.field,
                &Field::tabulate(12, 9, |x, y| plain.at(x, y) * f / k),
                1e-10 * f / k,
            );
        }
    }
}

#[test]
fn explicit_heat_keeps_a_small_ripple_on_any_level_and_scale() {
    let ripple = Field::sample(12, 9, |x, y| (9.0 * x + 5.0 * y).sin()).unwrap();
    let plain = heat(&Backend::Cpu, &ripple, &HeatSettings::default(), 5);
    for backend in backends() {
        for (level, size) in [(300.0, 1e-4), (0.0, 1e80), (0.0, 1e-80), (7.0, 0.0)] {
            let moved = |field: &Field| Field::tabulate(12, 9, |x, y| level + size * field.at(x, y));
            assert_close(
                &heat(&backend, &moved(&ripple), &HeatSettings::default(), 5),
                &moved(&plain),
                1e-6 * size,
            );
        }
    }
}

#[test]
fn an_endless_implicit_step_ends_in_the_steady_state_and_a_tiny_one_changes_nothing() {
    let steady = Field::sample(12, 9, |x, y| 1.0 + x - 2.0 * y).unwrap();
    let mut initial = steady.clone();
    initial.update(boundary::Unknowns::new(12, 9, [Side::Fixed; 4]), |x, _, _| x as f64);
    for backend in backends() {
        for (dt, expected) in [(1e100, &steady), (1e-100, &initial)] {
            let settings = HeatSettings { scheme: Scheme::Implicit, dt: Some(dt), ..HeatSettings::default() };
            assert_close(&heat(&backend, &initial, &settings, 1), expected, 1e-8);
        }
    }
}

#[test]
fn one_solver_serves_many_sources_and_refuses_a_misfit() {
    let [first, second] = [1.0, -3.0].map(|slope| Field::sample(10, 8, |x, y| y + slope * x).unwrap());
    for backend in backends() {
        let mut poisson = Poisson::new(&backend, &Medium::default(), 10, 8, Accuracy::default()).unwrap();
        poisson.solve(&first).unwrap();
        assert_eq!(poisson.solve(&second).unwrap().field, solve(&backend, &Medium::default(), &second).field);
        assert!(
            poisson.solve(&Field::zeros(8, 10)).unwrap_err().to_string().contains("8 columns and 10 rows")
        );
    }
}

#[test]
fn norms_survive_squares_out_of_range() {
    let sizes = [2f64.powi(-1000), 1.0, 2f64.powi(1000)];
    let norms = Field::norms(boundary::Unknowns::all(2, 1), |_, rows| {
        *rows = sizes.map(|size| vec![3.0 * size, -4.0 * size])
    });
    assert_eq!(norms, sizes.map(|size| 5.0 * size));
}
