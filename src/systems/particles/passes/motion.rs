//! The pass that moves the particles. Its shader is compiled for the scene, so that a scene pays for
//! no force or boundary that it lacks.

use std::ops::Range;

use smallvec::SmallVec;

use super::super::maps::GLANCING;
use super::super::scene::{Coupling, FARTHEST, Material, Scene};
use super::maps::Maps;
use super::{CouplingPasses, State, Vectors, cloth, shader, vec3, vec4};
use crate::error::Result;
use crate::stream::{Gpu, Kernel, Pass, Shape, Variant};

/// The most steps in a pass of `steps.frag`. Its one write and its random numbers then cost little per step.
pub(in super::super) const BATCH: usize = 32;
/// The most force positions in a pass: one for each force in each step. More would overrun the uniforms that
/// OpenGL 3.3 promises.
const FORCE_PLACES: usize = 64;

pub(super) struct Motion {
    kernel: Kernel,
    /// Whether it is `steps.frag`.
    loops: bool,
    /// The most steps that one pass takes.
    pub(super) batch: usize,
    /// The length of the shader's array of that name.
    force_places: usize,
    lists: Lists,
    field: Option<Vectors>,
    pub(super) maps: Option<Maps>,
}

impl Motion {
    pub(super) fn new(gpu: &Gpu, variant: Variant, scene: &Scene) -> Result<Self> {
        let (lists, obstacle) =
            (Lists::of(scene), scene.boundaries.obstacle.as_ref().map(|(obstacle, _)| obstacle));
        let coupled = !matches!(scene.coupling, Coupling::None);
        let (source, most) = match variant {
            Variant::Tuned if !coupled => {
                (shader("steps.frag"), BATCH.min(FORCE_PLACES / scene.forces.len().max(1)))
            }
            Variant::Tuned if matches!(scene.coupling, Coupling::Cloth(_)) => {
                (shader("cloth_step.frag").define("UNROLLED", u8::from(!gpu.device().software)), 1)
            }
            _ => (shader("step.frag").define("COUPLED", u8::from(coupled)), 1),
        };
        let source = source
            .define("BATCH", most)
            .define("EMITTERS", scene.emitters.len())
            .define("FORCES", scene.forces.len())
            .define("FIELD", u8::from(scene.field.is_some()))
            .define("MAPS", obstacle.map_or(0, |obstacle| obstacle.views.frames.len()))
            .define("BOXES", lists.box_centres.len())
            .define("SPHERES", lists.spheres.len())
            .define("PLANES", lists.planes.len());
        let field = scene.field.as_ref().map(|field| {
            let [x, y, z] = field.nodes.as_usizevec3().to_array();
            let forces: Vec<_> = field.forces.iter().map(|&force| vec4(force, 0.0)).collect();
            gpu.upload("field", Shape::volume(x, y, z), &forces)
        });
        let maps = obstacle.map(|obstacle| Maps::draw(gpu, obstacle)).transpose()?;
        let batch = scene.emitters.iter().map(|emitter| emitter.lifetime).fold(most, usize::min);
        Ok(Self {
            kernel: gpu.kernel(source)?,
            loops: most > 1,
            batch,
            force_places: most * scene.forces.len(),
            lists,
            field: field.transpose()?,
            maps,
        })
    }

    /// Takes `steps`, at most a batch of them, in one pass.
    pub(super) fn run(
        &self,
        scene: &Scene,
        steps: Range<usize>,
        old: &State,
        coupler: Option<&mut (CouplingPasses, Vectors)>,
        new: &mut State,
    ) -> Result<()> {
        let times = steps.clone().map(|step| scene.force_time(step));
        let mut force_places: SmallVec<[[f32; 3]; FORCE_PLACES]> =
            times.flat_map(|time| scene.forces.iter().map(move |force| vec3(force.position(time)))).collect();
        force_places.resize(self.force_places, [0.0; 3]);
        let mut pass = old.pass(&self.kernel, scene.force_phase() * scene.dt);
        pass.set("dt", scene.dt as f32)
            .set("steps_done", steps.start as i32)
            .set("drag", scene.drag as f32)
            .set("gravity", vec3(scene.gravity))
            .set("clearance", scene.clearance() as f32)
            .set("limits2", [FARTHEST, scene.speed_limit()].map(|limit| (limit * limit) as f32))
            .set("force_places", &force_places[..]);
        self.lists.set(&mut pass, scene);
        if self.loops {
            pass.set("turns", steps.len() as i32);
        }
        if let (Some(array), Some(field)) = (&self.field, &scene.field) {
            pass.read("field", array).set("field_nodes", field.nodes.as_ivec3().to_array());
            pass.set("field_min", vec3(field.bounds.min)).set("field_max", vec3(field.bounds.max));
        }
        if let (Some(maps), Some((obstacle, surface))) = (&self.maps, &scene.boundaries.obstacle) {
            maps.frames.set(&mut pass, &obstacle.views);
            pass.read("maps", &maps.planes).set("mesh_centre", vec3(obstacle.views.centre));
            pass.set("mesh_material", material(surface)).set("glancing", GLANCING as f32);
        }
        let (cost, targets) = (500 * steps.len(), (&mut new.positions, &mut new.velocities));
        match coupler {
            Some((CouplingPasses::Cloth(springs), forces)) if springs.fused_with_step() => {
                springs.set(&mut pass, scene.count).cost(cost + cloth::COST).write((targets, forces))
            }
            Some((_, forces)) => pass.read("couplings", forces).cost(cost).write(targets),
            None => pass.cost(cost).write(targets),
        }
    }
}

/// The scene's emitters, forces and boundaries, as the shaders' uniform arrays take them.
struct Lists {
    emitter_mouths: Vec<[f32; 4]>,
    emitter_jets: Vec<[f32; 4]>,
    emitter_runs: Vec<[i32; 2]>,
    force_laws: Vec<[f32; 2]>,
    box_centres: Vec<[f32; 3]>,
    box_halves: Vec<[f32; 3]>,
    box_materials: Vec<[f32; 2]>,
    spheres: Vec<[f32; 4]>,
    sphere_materials: Vec<[f32; 2]>,
    planes: Vec<[f32; 4]>,
    plane_materials: Vec<[f32; 2]>,
}

impl Lists {
    fn of(scene: &Scene) -> Self {
        let (emitters, boxes, spheres) =
            (&scene.emitters, &scene.boundaries.boxes, &scene.boundaries.spheres);
        let planes = || scene.boundaries.planes_and_walls();
        Self {
            emitter_mouths: emitters.iter().map(|e| vec4(e.position, e.radius)).collect(),
            emitter_jets: emitters.iter().map(|e| vec4(e.velocity, e.spread)).collect(),
            emitter_runs: emitters.iter().map(|e| [e.end as i32, e.lifetime as i32]).collect(),
            force_laws: scene
                .forces
                .iter()
                .map(|f| [f.strength as f32, f.softening.powi(2) as f32])
                .collect(),
            box_centres: boxes.iter().map(|(cuboid, _)| vec3(cuboid.centre())).collect(),
            box_halves: boxes.iter().map(|(cuboid, _)| vec3(0.5 * cuboid.size())).collect(),
            box_materials: boxes.iter().map(|(_, surface)| material(surface)).collect(),
            spheres: spheres.iter().map(|(s, _)| vec4(s.centre, s.side * s.radius)).collect(),
            sphere_materials: spheres.iter().map(|(_, surface)| material(surface)).collect(),
            planes: planes().map(|(plane, _)| vec4(plane.normal, plane.offset)).collect(),
            plane_materials: planes().map(|(_, surface)| material(&surface)).collect(),
        }
    }

    fn set<'a>(&'a self, pass: &mut Pass<'a>, scene: &Scene) {
        if !scene.emitters.is_empty() {
            pass.set("seed", scene.seed)
                .set("emitter_mouths", &self.emitter_mouths[..])
                .set("emitter_jets", &self.emitter_jets[..])
                .set("emitter_runs", &self.emitter_runs[..]);
        }
        pass.set("force_laws", &self.force_laws[..])
            .set("box_centres", &self.box_centres[..])
            .set("box_halves", &self.box_halves[..])
            .set("box_materials", &self.box_materials[..])
            .set("spheres", &self.spheres[..])
            .set("sphere_materials", &self.sphere_materials[..])
            .set("planes", &self.planes[..])
            .set("plane_materials", &self.plane_materials[..]);
    }
}

fn material(material: &Material) -> [f32; 2] {
    [material.restitution as f32, material.friction as f32]
}
