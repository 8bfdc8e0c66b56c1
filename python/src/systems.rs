//! Life, the force sum and the reduction, each on any of the three paths.

use pyo3::prelude::*;
use quadpass::snapshot::Body;
use quadpass::stream::reduce::{self as reduction, Operation};
use quadpass::systems::life::{Life, Overrides, Pattern, Topology};
use quadpass::systems::nbody::{Settings, sum_forces};
use quadpass::{Backend, Result, Variant};

use crate::failure::{Outcome, choose};
use crate::gpu::Gpu;
use crate::interrupt::{self, GoOn};
use crate::memory::{Memory, MemoryMut};

pub const OPERATIONS: [(&str, Operation); 3] =
    [("sum", Operation::Sum), ("min", Operation::Min), ("max", Operation::Max)];
const TOPOLOGIES: [(&str, Topology); 2] = [("plane", Topology::Plane), ("torus", Topology::Torus)];

/// A `Gpu` and whether to take the classic path on it, or `None` for the CPU path.
type Path = Option<(Py<Gpu>, bool)>;

fn on<T: Send>(
    py: Python<'_>,
    path: Path,
    work: impl FnOnce(&Backend, GoOn<'_>) -> Result<T> + Send,
) -> Outcome<T> {
    let Some((gpu, is_classic)) = path else {
        return interrupt::on_cpu(py, |go_on| work(&Backend::Cpu, go_on));
    };
    gpu.get().handle.with(py, |contents| {
        let backend =
            Backend::Gl(contents.gpu.clone(), if is_classic { Variant::Classic } else { Variant::Tuned });
        interrupt::on_gpu(&contents.gpu, |go_on| work(&backend, go_on))
    })
}

/// Steps the grid of `cells`, which are 0 or 1, in place.
#[pyfunction]
pub fn life(
    py: Python<'_>,
    path: Path,
    mut cells: MemoryMut<u8>,
    size: [u32; 2],
    steps: u64,
    rule: String,
    topology: &str,
) -> Outcome<()> {
    let mut overrides = Overrides::default();
    (overrides.rule, overrides.size) = (Some(rule), Some(size));
    overrides.topology = Some(choose("topology", topology, &TOPOLOGIES)?);
    let (cells, [width, height]) = (&mut *cells, size.map(i64::from));
    on(py, path, |backend, go_on| {
        let start = Pattern::from_fn(|column, row| cells[row * width as usize + column] != 0, &overrides)?;
        let mut life = Life::new(backend, &start)?;
        match backend {
            Backend::Cpu => (0..steps).try_for_each(|_| go_on().and_then(|()| life.advance(1)))?,
            Backend::Gl(..) => life.advance(steps)?,
        }
        cells.fill(0);
        for [x, y] in life.pattern()?.live_cells() {
            cells[((y + height / 2) * width + x + width / 2) as usize] = 1;
        }
        Ok(())
    })
}

/// Replaces each row `m x y z vx vy vz` by `ax ay az jx jy jz potential`, and returns warnings.
#[pyfunction]
pub fn forces(
    py: Python<'_>,
    path: Path,
    mut rows: MemoryMut<f64>,
    softening: f64,
    gravity: f64,
) -> Outcome<Vec<String>> {
    let mut settings = Settings::default();
    (settings.softening, settings.gravity) = (softening, gravity);
    let rows = rows.as_chunks_mut().0;
    let body =
        |&[mass, x, y, z, vx, vy, vz]: &[f64; 7]| Body { mass, position: [x, y, z], velocity: [vx, vy, vz] };
    on(py, path, |backend, go_on| {
        let forces = sum_forces(backend, &Vec::from_iter(rows.iter().map(body)), &settings, go_on)?;
        rows.copy_from_slice(&forces.rows);
        Ok(forces.warnings)
    })
}

#[pyfunction]
pub fn reduce(py: Python<'_>, path: Path, values: Memory<f32>, op: &str) -> Outcome<f64> {
    let operation = choose("op", op, &OPERATIONS)?;
    on(py, path, |backend, _| reduction::slice(backend, operation, &values))
}
