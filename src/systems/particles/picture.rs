//! What a scene looks like.

use glam::DVec3;

use super::passes::{vec3, vec4};
use super::scene::{Boundaries, Coupling, Cuboid};
use super::simulation::{Path, Simulation};
use crate::error::Result;
use crate::render::picture::{self, Form, Measure, Palette, Picture, Solid};

impl Simulation {
    pub(crate) fn picture(&self) -> Result<Picture<'_>> {
        self.ensure_sound()?;
        let scene = &self.scene;
        let particles = match &self.path {
            Path::Gl(gl) => picture::Scene::new(&gl.state().positions, &gl.state().velocities),
            Path::Cpu(cpu) => picture::Scene::new(
                cpu.particles.iter().map(|p| vec4(p.position, p.age)).collect::<Vec<_>>(),
                cpu.particles.iter().map(|p| vec4(p.velocity, 0.0)).collect::<Vec<_>>(),
            ),
        };
        let balls = |size: f64| Form::Balls { radius: (size * scene.radius) as f32 };
        let (form, palette) = match &scene.coupling {
            Coupling::Cloth(cloth) if cloth.columns > 1 && scene.count >= 2 * cloth.columns => {
                (Form::Cloth { columns: cloth.columns, rows: scene.count / cloth.columns }, Palette::Heat)
            }
            // Drawn a little large, the particles close up into a surface.
            Coupling::Fluid(_) => (balls(1.4), Palette::Water),
            Coupling::None if scene.boundaries.obstacle.is_some() => (balls(1.0), Palette::Heat),
            Coupling::None => (balls(1.0), Palette::Water),
            _ => (balls(1.0), Palette::Viridis),
        };
        let container = scene.boundaries.container.map(|(walls, _)| walls);
        Ok(Picture::Scene(picture::Scene {
            form,
            palette,
            measure: Measure::Speed,
            range: scene.framing.speeds.map(|speeds| speeds.map(|speed| speed as f32)),
            // A negative age is a particle that waits in its emitter, or else a pin.
            hide_negative_w: !scene.emitters.is_empty(),
            solids: solids(&scene.boundaries),
            bounds: scene.framing.bounds.or(container).map(|bounds| corners(&bounds)),
            ..particles
        }))
    }
}

/// The boundaries that would not hide the particles: no wall, ceiling or hollow sphere.
fn solids(boundaries: &Boundaries) -> Vec<Solid> {
    let level = boundaries.planes_and_walls().filter(|(plane, _)| plane.normal == DVec3::Y);
    let floor = level.map(|(plane, _)| plane.offset as f32).reduce(f32::max).map(Solid::Floor);
    let outline = boundaries.container.iter().map(|(walls, _)| Solid::Outline(corners(walls)));
    let blocks = boundaries.boxes.iter().map(|(cuboid, _)| Solid::Block(corners(cuboid)));
    let balls = boundaries.spheres.iter().filter(|(sphere, _)| sphere.side > 0.0);
    let balls =
        balls.map(|(sphere, _)| Solid::Ball { centre: vec3(sphere.centre), radius: sphere.radius as f32 });
    let mesh = boundaries.obstacle.iter().map(|(obstacle, _)| &obstacle.mesh.triangles);
    let mesh =
        mesh.map(|triangles| Solid::Triangles(triangles.iter().map(|corners| corners.map(vec3)).collect()));
    floor.into_iter().chain(outline).chain(blocks).chain(balls).chain(mesh).collect()
}

fn corners(cuboid: &Cuboid) -> [[f32; 3]; 2] {
    [vec3(cuboid.min), vec3(cuboid.max)]
}
