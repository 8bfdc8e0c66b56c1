//! The grid's checks for `verify`.

mod solves;
mod steps;

use super::examples::noise;
use super::matrix::Matrix;
use super::{FaceMean, Field, Medium, Side, Stencil};
use crate::error::Result;
use crate::stream::{Backend, Gpu, Variant};
use crate::verify::{Check, Comparison};

const FIXED: Side = Side::Fixed;
const FREE: Side = Side::Insulated;

/// Columns, rows and sides. Odd and even counts end differently in the packed layout and on every coarser grid,
/// so each kind of side meets both, along both axes.
const GRIDS: [(usize, usize, [Side; 4]); 5] = [
    (14, 11, [FIXED; 4]),
    (9, 12, [FREE, FIXED, FIXED, FREE]),
    (3, 6, [FIXED, FREE, FREE, FIXED]),
    (12, 7, [FREE; 4]),
    (19, 4, [FIXED, FIXED, FREE, FREE]),
];

pub(super) fn checks() -> Vec<Check> {
    let mut checks = Vec::new();
    for stencil in [Stencil::FivePoint, Stencil::NinePoint] {
        let name = |what: &str| format!("grid/{what}-{}", stencil.points());
        let only = |what, variant, check| {
            let check = on_each_case(stencil, check);
            Check::new(name(what), variant, move |gpu| check(gpu, variant))
        };
        checks.extend(Check::both(name("heat"), on_each_case(stencil, steps::heat)));
        checks.extend(Check::both(name("denoise"), on_each_case(stencil, steps::denoise)));
        checks.extend(Check::both(name("poisson"), on_each_case(stencil, solves::poisson)));
        checks.extend(Check::both(name("implicit-heat"), on_each_case(stencil, solves::implicit_heat)));
        checks.push(only("bands", Variant::Classic, solves::bands));
        checks.push(only("multigrid", Variant::Tuned, solves::multigrid));
        checks.push(only("defect", Variant::Tuned, solves::defect));
        checks.push(only("two-float-steps", Variant::Tuned, steps::two_floats));
    }
    checks.push(Check::new("grid/iteration", Variant::Classic, |gpu| {
        on_each_case(Stencil::FivePoint, solves::classic_iteration)(gpu, Variant::Classic)
    }));
    checks.push(Check::new("grid/two-float-solution", Variant::Tuned, solves::two_float_solution));
    checks.push(Check::new("grid/widest", Variant::Tuned, steps::widest));
    checks.extend(Check::both("grid/picture", steps::picture));
    checks.extend(Check::both("grid/copy", super::workloads::check_copy));
    checks
}

/// A random field, and a medium for it.
struct Case {
    gpu: Gpu,
    backend: Backend,
    medium: Medium,
    field: Field,
}

impl Case {
    fn matrix(&self, mass: f64, gain: f64) -> Result<Matrix> {
        self.medium.matrix(self.field.columns, self.field.rows, mass, gain)
    }
}

/// The worst over every grid, with each kind of link that the stencil has.
fn on_each_case(
    stencil: Stencil,
    check: fn(&Case) -> Result<Vec<Comparison>>,
) -> impl Fn(&Gpu, Variant) -> Result<Comparison> + Clone {
    move |gpu, variant| {
        let mut comparisons = Vec::new();
        for (columns, rows, sides) in GRIDS {
            let varying = Medium::varying(stencil, noise(1, columns, rows, 0.25..1.0)?)?;
            let harmonic = varying.clone().with_face_mean(FaceMean::Harmonic).ok();
            let media = [
                ("constant", Some(Medium::uniform(stencil))),
                ("varying", Some(varying)),
                ("harmonic", harmonic),
            ];
            for (name, medium) in media {
                let Some(medium) = medium.map(|medium| medium.with_sides(sides)) else { continue };
                let (backend, field) =
                    (Backend::Gl(gpu.clone(), variant), noise(2, columns, rows, -0.5..1.0)?);
                let found = check(&Case { gpu: gpu.clone(), backend, medium, field })?;
                let whole = format!("a {columns}x{rows} grid with {name} k");
                comparisons.extend(found.into_iter().map(|each| Ok(each.of(&whole))));
            }
        }
        Comparison::worst_of(comparisons)
    }
}
