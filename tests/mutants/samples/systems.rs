//! Sample runs of the six systems.

use std::fs::File;
use std::io::BufReader;

use quadpass::snapshot::Snapshot;
use quadpass::systems::{Stepping, grid, life, nbody, particles, potential, qcd};
use quadpass::{Backend, Gpu, Result, Shape, render};

use super::{EXACT, Results, SINGLE, Sample, noise, wide};

/// The floors for a picture, which is one level of 255, and for a solver that stops at a residual of 1e-10.
const PIXELS: f64 = 0.005;
const SOLVED: f64 = 1e-8;

pub fn samples() -> Vec<Sample> {
    [life(), nbody(), grid(), potential(), particles(), qcd()].into_iter().flatten().collect()
}

fn pixels(gpu: &Gpu, system: &mut impl Stepping, size: [usize; 2]) -> Result<Vec<f64>> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join("picture.png");
    render::write_png(gpu, &system.picture()?, size, &path)?;
    let file = BufReader::new(File::open(path).expect("the picture"));
    let (mut png, mut bytes) =
        (png::Decoder::new(file).read_info().expect("a PNG"), vec![0; 4 * size[0] * size[1]]);
    png.next_frame(&mut bytes).expect("a PNG");
    Ok(wide(bytes))
}

/// Some columns of a table, as one quantity.
fn columns<const N: usize>(rows: &[[f64; N]], range: std::ops::Range<usize>) -> Vec<f64> {
    rows.iter().flat_map(|row| row[range.clone()].to_vec()).collect()
}

fn life() -> Vec<Sample> {
    use life::Topology::{Plane, Torus, Unbounded};
    let soup = |path: &Backend, topology, rule: &str, size| {
        let mut board = life::Overrides::default();
        (board.topology, board.rule, board.size) = (Some(topology), Some(rule.to_owned()), Some(size));
        life::Life::new(path, &life::Pattern::soup(0.35, 7, &board)?)
    };
    let runs =
        [(Plane, "B3/S23", [300, 170]), (Torus, "B36/S23", [250, 90]), (Unbounded, "B3/S23", [60, 40])];
    let runs = runs.map(|(topology, rule, size)| {
        Sample::both(&format!("life/{topology:?}"), EXACT, move |_, path| {
            let mut life = soup(path, topology, rule, size)?;
            // Gliders must fly far before the unbounded plane grows.
            life.advance(if topology == Unbounded { 403 } else { 75 })?;
            let cells = life.pattern()?.live_cells().flatten().map(|at| at as f64).collect();
            let border = life.touched_border().map_or(-1.0, |generation| generation as f64);
            Ok(vec![cells, vec![life.population()? as f64, border]])
        })
    });
    let pictures = Sample::both("life/picture", PIXELS, move |gpu, path| {
        [[40, 30], [500, 300]]
            .iter()
            .map(|&size| pixels(gpu, &mut soup(path, Plane, "B3/S23", size)?, [96, 64]))
            .collect()
    });
    let unobserved = &["life/picture.frag", "life/packed_picture.frag", "life/footprint.glsl"];
    runs.into_iter().flatten().chain(pictures.map(|sample| Sample { unobserved, ..sample })).collect()
}

fn nbody_run(path: &Backend, start: &Snapshot, settings: &nbody::Settings, until: f64) -> Result<Results> {
    let mut run = nbody::Simulation::new(path, start, settings)?;
    run.advance_to(until)?;
    let (forces, bodies) = (run.forces()?, run.snapshot()?.bodies);
    let (places, speeds) =
        (bodies.iter().flat_map(|it| it.position), bodies.iter().flat_map(|it| it.velocity));
    Ok(vec![
        wide(places),
        wide(speeds),
        columns(&forces, 0..3),
        columns(&forces, 3..6),
        columns(&forces, 6..7),
    ])
}

fn nbody() -> Vec<Sample> {
    use nbody::Integrator::{Hermite, Leapfrog, Rk2};
    use nbody::Precision::{DoubleSingle, Single};
    let run = |path: &Backend, integrator, precision, bodies| {
        let mut settings = nbody::Settings::default();
        (settings.integrator, settings.precision, settings.softening) = (integrator, precision, 0.05);
        settings.dt = (integrator != Hermite).then_some(1.0 / 128.0);
        nbody_run(path, &nbody::two_clusters(bodies, 3)?, &settings, 1.0 / 16.0)
    };
    let runs = [
        (Hermite, DoubleSingle),
        (Hermite, Single),
        (Leapfrog, DoubleSingle),
        (Leapfrog, Single),
        (Rk2, Single),
    ];
    let tuned = runs.map(|(integrator, precision)| {
        let name = format!("nbody/{integrator:?}-{precision:?}");
        Sample::tuned(&name, SINGLE, move |_, path| run(path, integrator, precision, 150))
    });
    let classic = [Hermite, Leapfrog, Rk2].map(|integrator| {
        let name = format!("nbody/{integrator:?}-few");
        let [classic, _] = Sample::both(&name, SINGLE, move |_, path| run(path, integrator, Single, 14));
        classic
    });
    // A pair this close is what the low words are for.
    let binaries = [Hermite, Leapfrog].map(|integrator| {
        Sample::tuned(&format!("nbody/{integrator:?}-binary"), SINGLE, move |_, path| {
            let mut start = nbody::plummer(20, 5)?;
            start.bodies[1].position = start.bodies[0].position.map(|x| x + 1e-4);
            start.bodies[1].velocity = [12.0, -12.0, 0.0];
            let mut settings = nbody::Settings::default();
            (settings.integrator, settings.dt) =
                (integrator, (integrator != Hermite).then_some(2f64.powi(-22)));
            nbody_run(path, &start, &settings, 2f64.powi(-18))
        })
    });
    tuned.into_iter().chain(classic).chain(binaries).collect()
}

fn grid() -> Vec<Sample> {
    let rough = |seed| grid::Field::new(45, 38, wide(noise(seed, 45 * 38).iter().map(|value| 0.2 + value)));
    let mut samples = Vec::new();
    for stencil in [grid::Stencil::FivePoint, grid::Stencil::NinePoint] {
        for varies in [false, true] {
            let name = format!("{stencil:?}{}", if varies { "-varying" } else { "" });
            let medium = move || {
                if varies {
                    grid::Medium::varying(stencil, rough(1)?)
                } else {
                    Ok(grid::Medium::uniform(stencil))
                }
            };
            let heat = move |path: &Backend, scheme, steps| {
                let mut settings = grid::HeatSettings::default();
                (settings.medium, settings.scheme) = (medium()?, scheme);
                let mut heat = grid::Heat::new(path, &rough(2)?, &settings)?;
                heat.advance(steps).map(|()| heat)
            };
            samples.extend(Sample::both(&format!("grid/heat-{name}"), SINGLE, move |_, path| {
                Ok(vec![heat(path, grid::Scheme::Explicit, 37)?.field()?.values().to_vec()])
            }));
            samples.extend(Sample::both(&format!("grid/poisson-{name}"), SOLVED, move |_, path| {
                let mut poisson = grid::Poisson::new(path, &medium()?, 45, 38, grid::Accuracy::default())?;
                Ok(vec![poisson.solve(&rough(3)?)?.field.values().to_vec()])
            }));
            if varies && stencil == grid::Stencil::FivePoint {
                samples.extend(Sample::both("grid/implicit", SINGLE, move |_, path| {
                    Ok(vec![heat(path, grid::Scheme::Implicit, 2)?.field()?.values().to_vec()])
                }));
                samples.extend(Sample::both("grid/picture", PIXELS, move |gpu, path| {
                    Ok(vec![pixels(gpu, &mut heat(path, grid::Scheme::Explicit, 2)?, [96, 64])?])
                }));
            }
        }
        let layered = move || -> Result<grid::Medium> {
            use grid::Side::{Fixed, Insulated};
            let medium = grid::Medium::varying(stencil, rough(1)?)?
                .with_sides([Insulated, Fixed, Insulated, Insulated]);
            Ok(medium.clone().with_face_mean(grid::FaceMean::Harmonic).unwrap_or(medium))
        };
        samples.extend(Sample::both(&format!("grid/wall-{stencil:?}"), SOLVED, move |_, path| {
            let mut poisson = grid::Poisson::new(path, &layered()?, 45, 38, grid::Accuracy::default())?;
            poisson.set_fixed_values(&rough(4)?)?;
            Ok(vec![poisson.solve(&rough(3)?)?.field.values().to_vec()])
        }));
        // The second step is so small that the tuned path keeps two floats.
        for (name, dt) in [("plate", None), ("tiny-step", Some(1e-6 / 3.0))] {
            samples.extend(Sample::both(&format!("grid/{name}-{stencil:?}"), SINGLE, move |_, path| {
                let mut settings = grid::HeatSettings::default();
                (settings.medium, settings.dt) = (layered()?, dt);
                let mut heat = grid::Heat::new(path, &rough(2)?, &settings)?;
                heat.advance(37)?;
                Ok(vec![heat.field()?.values().to_vec()])
            }));
        }
        for channels in [1, 3] {
            samples.extend(Sample::both(
                &format!("grid/denoise-{stencil:?}-{channels}"),
                SINGLE,
                move |_, path| {
                    let mut settings = grid::DenoiseSettings::default();
                    settings.stencil = stencil;
                    let image: Vec<_> = (0..channels).map(rough).collect::<Result<_>>()?;
                    let mut denoise = grid::Denoise::new(path, &image, settings)?;
                    denoise.advance(6)?;
                    Ok(denoise.channels()?.iter().map(|channel| channel.values().to_vec()).collect())
                },
            ));
        }
    }
    samples
}

fn potential() -> Vec<Sample> {
    use potential::{Density, Grid, Method, Model};
    let solve = |path: &Backend, method| {
        let shape = Shape::volume(19, 12, 10);
        let densities = [
            Density::grid(Grid::new(shape, wide(noise(1, shape.len())))?, 0.5)?,
            Density::model(Model::Uniform { radius: 3.0 }, 9, 1.0)?,
            Density::model(Model::Quadratic { radius: 3.5 }, 10, 1.0)?,
            Density::model(Model::Gaussian, 9, 0.7)?,
            Density::bodies(&nbody::plummer(200, 2)?.bodies, 10, Some(0.4), None)?,
        ];
        densities.iter().map(|density| Ok(density.potential(path, method)?.values().to_vec())).collect()
    };
    let mut samples = vec![Sample::tuned("potential/fft", SINGLE, move |_, path| solve(path, Method::Fft))];
    samples.extend(Sample::both("potential/direct", SINGLE, move |_, path| solve(path, Method::Direct)));
    samples
}

fn particles() -> Vec<Sample> {
    use particles::SceneFile;
    let run = |path: &Backend, file: SceneFile, count, steps| -> Result<Results> {
        let mut simulation = particles::Simulation::new(path, file.with_count(count)?.scene()?)?;
        simulation.advance(steps)?;
        let state = simulation.state()?;
        let fluid = simulation.fluid_state()?.map(|fluid| [columns(&fluid, 0..1), columns(&fluid, 1..2)]);
        let contacts = simulation.contacts()?.map(|pairs| vec![pairs as f64]);
        let motion = [columns(&state, 0..3), columns(&state, 3..6)];
        Ok(motion.into_iter().chain(fluid.into_iter().flatten()).chain(contacts).collect())
    };
    let scenes = [
        ("fountain", 150, 540),
        ("statue", 60, 130),
        ("cloth", 100, 160),
        ("balls", 150, 60),
        ("dam-break", 300, 25),
    ];
    let built_in = scenes.map(|(name, count, steps)| {
        Sample::both(&format!("particles/{name}"), SINGLE, move |_, path| {
            run(path, SceneFile::built_in(name)?, count, steps)
        })
    });
    let every_key = Sample::both("particles/every-key", SINGLE, move |_, path| {
        run(path, SceneFile::read("tests/fixtures/particles/version-1.toml".as_ref())?, 300, 50)
    });
    built_in.into_iter().chain([every_key]).flatten().collect()
}

fn qcd() -> Vec<Sample> {
    use qcd::Fermion::{Staggered, Wilson};
    let chain = |path: &Backend, dims| {
        let mut chain =
            qcd::Chain::new(path, &qcd::Gauge::unit(qcd::Lattice::new(dims)?)?, qcd::Ensemble::new(5.7, 4))?;
        chain.sweep().and_then(|_| chain.gauge())
    };
    let parts = |z: &qcd::Complex64| [z.re, z.im];
    let mut samples = vec![Sample::tuned("qcd/generate", SINGLE, move |_, path| {
        let gauge = chain(path, [4, 2, 6, 4])?;
        let found = gauge.measure(path)?;
        let [re, im] = parts(&found.polyakov);
        let links = gauge.links().flatten().flatten().flat_map(|z| parts(&z)).collect();
        Ok(vec![links, vec![found.plaquette_spatial, found.plaquette_temporal, found.link_trace, re, im]])
    })];
    for (fermion, parameters) in [(Wilson, &[0.04][..]), (Staggered, &[1.5, 2.5])] {
        for (precision, tolerance) in [(qcd::Precision::Single, 1e-5), (qcd::Precision::Mixed, 1e-10)] {
            samples.extend(Sample::both(
                &format!("qcd/{fermion:?}-{precision:?}"),
                3.0 * tolerance,
                move |_, path| {
                    let mut quarks = qcd::Quarks::new(fermion, parameters);
                    (quarks.precision, quarks.tolerance, quarks.keep_propagator) =
                        (precision, Some(tolerance), true);
                    let pions = qcd::pion(path, &chain(&Backend::Cpu, [4, 2, 2, 6])?, &quarks)?;
                    Ok(pions.iter().map(|pion| pion.propagator.iter().flat_map(parts).collect()).collect())
                },
            ));
        }
    }
    samples
}
