//! The six systems.

use std::path::Path;

use quadpass::systems::{grid, life, nbody, particles, potential, qcd};
use quadpass::{Backend, Result, Shape, snapshot};

fn grid_denoise() {
    let _: fn(&Backend, &[grid::Field], grid::DenoiseSettings) -> Result<grid::Denoise> = grid::Denoise::new;
    let _: fn(&grid::Denoise) -> f64 = grid::Denoise::lambda;
    let _: fn(&grid::Denoise) -> f64 = grid::Denoise::dt;
    let _: fn(&mut grid::Denoise, u64) -> Result<()> = grid::Denoise::advance;
    let _: fn(&grid::Denoise) -> u64 = grid::Denoise::steps_done;
    let _: fn(&grid::Denoise) -> Result<Vec<grid::Field>> = grid::Denoise::channels;
}

fn grid_denoise_settings() {
    fields! { grid::DenoiseSettings, stencil: grid::Stencil, lambda: Option<f64>, dt: Option<f64> }
}

fn grid_field() {
    let _: fn(usize, usize, Vec<f64>) -> Result<grid::Field> = grid::Field::new;
    let _: fn(&grid::Field) -> usize = grid::Field::columns;
    let _: fn(&grid::Field) -> usize = grid::Field::rows;
    let _: fn(&grid::Field) -> &[f64] = grid::Field::values;
}

fn grid_field_sample<A: Fn(f64, f64) -> f64 + Sync>() {
    let _: fn(usize, usize, A) -> Result<grid::Field> = grid::Field::sample;
}

fn grid_heat() {
    let _: fn(&Backend, &grid::Field, &grid::HeatSettings) -> Result<grid::Heat> = grid::Heat::new;
    let _: fn(&grid::Heat) -> f64 = grid::Heat::dt;
    let _: fn(&mut grid::Heat, u64) -> Result<()> = grid::Heat::advance;
    let _: fn(&grid::Heat) -> u64 = grid::Heat::steps_done;
    let _: fn(&grid::Heat) -> Result<grid::Field> = grid::Heat::field;
    let _: fn(&grid::Heat) -> Option<grid::Convergence> = grid::Heat::convergence;
}

fn grid_heat_settings() {
    fields! {
        grid::HeatSettings, medium: grid::Medium, scheme: grid::Scheme, dt: Option<f64>,
        accuracy: grid::Accuracy
    }
}

fn grid_scheme() {
    let _ = [grid::Scheme::Explicit, grid::Scheme::Implicit];
}

fn grid_medium() {
    let _: fn(grid::Stencil) -> grid::Medium = grid::Medium::uniform;
    let _: fn(grid::Stencil, grid::Field) -> Result<grid::Medium> = grid::Medium::varying;
}

fn grid_stencil() {
    let _ = [grid::Stencil::FivePoint, grid::Stencil::NinePoint];
}

fn grid_poisson() {
    let _: fn(&Backend, &grid::Medium, usize, usize, grid::Accuracy) -> Result<grid::Poisson> =
        grid::Poisson::new;
    let _: fn(&mut grid::Poisson, &grid::Field) -> Result<grid::Solution> = grid::Poisson::solve;
    let _: fn(
        &mut grid::Poisson,
        &grid::Field,
        &mut dyn FnMut(usize, f64) -> Result<()>,
    ) -> Result<grid::Solution> = grid::Poisson::solve_with_progress;
}

fn grid_solution() {
    fields! { grid::Solution, field: grid::Field, convergence: grid::Convergence }
}

fn grid_accuracy() {
    fields! { grid::Accuracy, tolerance: Option<f64>, max_iterations: Option<usize> }
}

fn grid_convergence() {
    fields! { grid::Convergence, iterations: usize, residual: f64, tolerance: f64 }
    let _: fn(&grid::Convergence) -> bool = grid::Convergence::converged;
}

fn life_topology() {
    let _ = [life::Topology::Plane, life::Topology::Torus, life::Topology::Unbounded];
}

fn life_overrides() {
    fields! {
        life::Overrides, rule: Option<String>, size: Option<[u32; 2]>, topology: Option<life::Topology>
    }
}

fn life_pattern() {
    let _: fn(&[u8]) -> Result<life::Pattern> = life::Pattern::parse;
    let _: fn(&[u8], &life::Overrides) -> Result<life::Pattern> = life::Pattern::parse_with;
    let _: fn(&Path, &life::Overrides) -> Result<life::Pattern> = life::Pattern::read;
    let _: fn(f64, u64, &life::Overrides) -> Result<life::Pattern> = life::Pattern::soup;
    let _: fn(&life::Pattern, &Path) -> Result<()> = life::Pattern::write;
    let _: fn(&life::Pattern) -> String = life::Pattern::rule;
    let _: fn(&life::Pattern) -> u64 = life::Pattern::generation;
    let _: fn(&life::Pattern) -> u64 = life::Pattern::population;
}

fn life_pattern_live_cells(pattern: &life::Pattern) -> impl Iterator<Item = [i64; 2]> {
    life::Pattern::live_cells(pattern)
}

fn life() {
    let _: fn(&Backend, &life::Pattern) -> Result<life::Life> = life::Life::new;
    let _: fn(&Backend, &life::Pattern, u64) -> Result<life::Life> = life::Life::within;
    let _: fn(&mut life::Life, u64) -> Result<()> = life::Life::advance;
    let _: fn(&life::Life) -> u64 = life::Life::generation;
    let _: fn(&mut life::Life) -> Result<u64> = life::Life::population;
    let _: fn(&life::Life) -> Option<u64> = life::Life::touched_border;
    let _: fn(&mut life::Life) -> Result<life::Pattern> = life::Life::pattern;
}

fn nbody_checkpoint() {
    let _: fn(&Path) -> Result<nbody::Checkpoint> = nbody::Checkpoint::read;
    let _: fn(&[u8]) -> Result<nbody::Checkpoint> = nbody::Checkpoint::parse;
    let _: fn(&nbody::Checkpoint, &Path) -> Result<()> = nbody::Checkpoint::write;
    let _: fn(&nbody::Checkpoint) -> &nbody::Settings = nbody::Checkpoint::settings;
    let _: fn(&nbody::Checkpoint) -> f64 = nbody::Checkpoint::time;
}

fn nbody_diagnostics() {
    fields! {
        nbody::Diagnostics, time: f64, energy: f64, kinetic: f64, potential: f64, momentum: [f64; 3],
        angular_momentum: [f64; 3], virial_ratio: f64, lagrangian_radii: [f64; 5]
    }
    const _: [f64; 5] = nbody::Diagnostics::MASS_SHARES;
    let _: fn(&nbody::Diagnostics, &nbody::Diagnostics) -> f64 = nbody::Diagnostics::energy_error;
}

fn nbody_functions() {
    let _: fn(usize, u64) -> Result<snapshot::Snapshot> = nbody::plummer;
    let _: fn(usize, u64) -> Result<snapshot::Snapshot> = nbody::two_clusters;
}

fn nbody_criterion() {
    let _ = [nbody::Criterion::Aarseth, nbody::Criterion::Jerk];
}

fn nbody_integrator() {
    let _ = [nbody::Integrator::Hermite, nbody::Integrator::Rk2, nbody::Integrator::Leapfrog];
}

fn nbody_precision() {
    let _ = [nbody::Precision::DoubleSingle, nbody::Precision::Single];
}

fn nbody_scheme() {
    let _ = [nbody::Scheme::Block, nbody::Scheme::Shared, nbody::Scheme::Individual];
}

fn nbody_settings() {
    fields! {
        nbody::Settings, gravity: f64, softening: f64, integrator: nbody::Integrator, scheme: nbody::Scheme,
        criterion: nbody::Criterion, eta: f64, dt: Option<f64>, max_step: Option<f64>,
        precision: nbody::Precision, max_energy_error: f64
    }
}

fn nbody_simulation() {
    let _: fn(&Backend, &snapshot::Snapshot, &nbody::Settings) -> Result<nbody::Simulation> =
        nbody::Simulation::new;
    let _: fn(&Backend, nbody::Checkpoint) -> Result<nbody::Simulation> = nbody::Simulation::resume;
    let _: fn(&mut nbody::Simulation, f64) -> Result<()> = nbody::Simulation::advance_to;
    let _: fn(&nbody::Simulation) -> f64 = nbody::Simulation::time;
    let _: fn(&nbody::Simulation) -> u64 = nbody::Simulation::blocks;
    let _: fn(&nbody::Simulation) -> u64 = nbody::Simulation::interactions;
    let _: fn(&mut nbody::Simulation) -> Result<snapshot::Snapshot> = nbody::Simulation::snapshot;
    let _: fn(&mut nbody::Simulation) -> Result<Vec<[f64; 7]>> = nbody::Simulation::forces;
    let _: fn(&mut nbody::Simulation) -> Result<nbody::Diagnostics> = nbody::Simulation::diagnostics;
    let _: fn(&mut nbody::Simulation) -> Result<f64> = nbody::Simulation::energy_error;
    let _: fn(&mut nbody::Simulation) -> Result<nbody::Checkpoint> = nbody::Simulation::checkpoint;
}

fn particles_scene() {
    let _: fn(&particles::Scene) -> usize = particles::Scene::count;
    let _: fn(&particles::Scene) -> f64 = particles::Scene::dt;
    let _: fn(&particles::Scene) -> usize = particles::Scene::steps;
    let _: fn(&particles::Scene) -> f64 = particles::Scene::radius;
}

fn particles_scene_file_built_in_names() -> impl Iterator<Item = &'static str> {
    particles::SceneFile::built_in_names()
}

fn particles_scene_file() {
    let _: fn(&str) -> Result<particles::SceneFile> = particles::SceneFile::built_in;
    let _: fn(&Path) -> Result<particles::SceneFile> = particles::SceneFile::read;
    let _: fn(&[u8]) -> Result<particles::SceneFile> = particles::SceneFile::parse;
    let _: fn(&particles::SceneFile) -> &str = particles::SceneFile::text;
    let _: fn(particles::SceneFile, usize) -> Result<particles::SceneFile> = particles::SceneFile::with_count;
    let _: fn(&particles::SceneFile) -> Result<particles::Scene> = particles::SceneFile::scene;
    let _: fn(&particles::SceneFile, Vec<[f64; 6]>, usize) -> Result<particles::Scene> =
        particles::SceneFile::scene_from;
}

fn particles_simulation() {
    let _: fn(&Backend, particles::Scene) -> Result<particles::Simulation> = particles::Simulation::new;
    let _: fn(&particles::Simulation) -> &particles::Scene = particles::Simulation::scene;
    let _: fn(&particles::Simulation) -> usize = particles::Simulation::steps_done;
    let _: fn(&mut particles::Simulation, usize) -> Result<()> = particles::Simulation::advance;
    let _: fn(&particles::Simulation) -> Result<()> = particles::Simulation::ensure_sound;
    let _: fn(&particles::Simulation) -> Result<Vec<[f64; 6]>> = particles::Simulation::state;
    let _: fn(&mut particles::Simulation) -> Result<Option<u64>> = particles::Simulation::contacts;
    let _: fn(&mut particles::Simulation) -> Result<Option<Vec<[f64; 2]>>> =
        particles::Simulation::fluid_state;
}

fn particles_functions() {
    let _: fn(&[u8]) -> Result<Vec<[f64; 6]>> = particles::parse_state;
    let _: fn(&Path) -> Result<Vec<[f64; 6]>> = particles::read_state;
    let _: fn(&Path, &[[f64; 6]], Option<&[[f64; 2]]>) -> Result<()> = particles::write_state;
}

fn potential_density() {
    let _: fn(potential::Grid, f64) -> Result<potential::Density> = potential::Density::grid;
    let _: fn(potential::Model, usize, f64) -> Result<potential::Density> = potential::Density::model;
    let _: fn(&[snapshot::Body], usize, Option<f64>, Option<[f64; 3]>) -> Result<potential::Density> =
        potential::Density::bodies;
    let _: fn(&potential::Density) -> Shape = potential::Density::shape;
    let _: fn(&potential::Density) -> f64 = potential::Density::spacing;
    let _: fn(&potential::Density) -> [f64; 3] = potential::Density::centre;
    let _: fn(&potential::Density, &Backend, potential::Method) -> Result<potential::Grid> =
        potential::Density::potential;
}

fn potential_grid() {
    let _: fn(Shape, Vec<f64>) -> Result<potential::Grid> = potential::Grid::new;
    let _: fn(&potential::Grid) -> Shape = potential::Grid::shape;
    let _: fn(&potential::Grid) -> &[f64] = potential::Grid::values;
    let _: fn(&potential::Grid, [usize; 3]) -> f64 = potential::Grid::at;
    let _: fn(&potential::Grid) -> [usize; 3] = potential::Grid::centre;
}

fn potential_method() {
    let _ = [potential::Method::Fft, potential::Method::Direct];
}

fn potential_model() {
    let _: fn(f64) -> potential::Model = |radius| potential::Model::Uniform { radius };
    let _: fn(f64) -> potential::Model = |radius| potential::Model::Quadratic { radius };
    let _ = [potential::Model::Gaussian];
    let _: fn(potential::Model, f64) -> f64 = potential::Model::potential;
}

fn qcd_chain() {
    let _: fn(&Backend, &qcd::Gauge, qcd::Ensemble) -> Result<qcd::Chain> = qcd::Chain::new;
    let _: fn(&mut qcd::Chain) -> Result<f64> = qcd::Chain::sweep;
    let _: fn(&qcd::Chain) -> Result<qcd::Gauge> = qcd::Chain::gauge;
}

fn qcd_ensemble() {
    fields! { qcd::Ensemble, beta: f64, seed: u64, overrelaxations: usize }
    let _: fn(f64, u64) -> qcd::Ensemble = qcd::Ensemble::new;
    let _ = const { qcd::Ensemble::new(1.0, 1) };
}

fn qcd_fermion() {
    let _ = [qcd::Fermion::Wilson, qcd::Fermion::Staggered];
}

fn qcd_format() {
    let _ = [qcd::Format::Ildg, qcd::Format::Nersc];
}

fn qcd_storage() {
    fields! { qcd::Storage, format: qcd::Format, single: bool, two_rows: bool }
}

fn qcd_gauge() {
    let _: fn(&Path, Option<qcd::Lattice>) -> Result<qcd::Gauge> = qcd::Gauge::read;
    let _: fn(&[u8]) -> Result<qcd::Gauge> = qcd::Gauge::parse;
    let _: fn(&qcd::Gauge, &Path, qcd::Storage) -> Result<()> = qcd::Gauge::write;
    let _: fn(qcd::Lattice) -> Result<qcd::Gauge> = qcd::Gauge::unit;
    let _: fn(&qcd::Gauge) -> qcd::Lattice = qcd::Gauge::lattice;
    let _: fn(&qcd::Gauge, &Backend) -> Result<qcd::Observables> = qcd::Gauge::measure;
}

fn qcd_observables() {
    fields! {
        qcd::Observables, plaquette_spatial: f64, plaquette_temporal: f64, link_trace: f64,
        polyakov: qcd::Complex64
    }
    let _: fn(&qcd::Observables) -> f64 = qcd::Observables::plaquette;
}

fn qcd_lattice() {
    let _: fn([usize; 4]) -> Result<qcd::Lattice> = qcd::Lattice::new;
    let _: fn(qcd::Lattice) -> [usize; 4] = qcd::Lattice::dims;
    let _: fn(qcd::Lattice) -> usize = qcd::Lattice::volume;
}

fn qcd_pion() {
    fields! {
        qcd::Pion, shortfall: Option<&'static str>, correlator: Vec<f64>, residual: f64, iterations: usize,
        propagator: Vec<qcd::Complex64>
    }
    let _: fn(&qcd::Pion) -> Vec<f64> = qcd::Pion::effective_mass;
    let _: fn(&qcd::Pion, f64) -> Vec<f64> = qcd::Pion::uncertainty;
}

fn qcd_quarks() {
    fields! {
        qcd::Quarks, fermion: qcd::Fermion, parameters: Vec<f64>, precision: qcd::Precision,
        tolerance: Option<f64>, max_iterations: usize, keep_propagator: bool
    }
    let _: fn(qcd::Fermion, &[f64]) -> qcd::Quarks = qcd::Quarks::new;
}

fn qcd_functions() {
    let _: fn(&Backend, &qcd::Gauge, &qcd::Quarks) -> Result<Vec<qcd::Pion>> = qcd::pion;
}

fn qcd_precision() {
    let _ = [qcd::Precision::Mixed, qcd::Precision::Single];
}

fn qcd_complex(ours: qcd::Complex64) -> num_complex::Complex64 {
    ours
}
