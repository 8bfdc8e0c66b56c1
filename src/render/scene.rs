//! Particles in space. The vertex programs read the state textures, so no particle crosses the host.

use glam::{DVec2, Mat4, Vec3};

use super::camera::Camera;
use super::palette::{self, Stops};
use super::solids::Triangles;
use super::survey::Survey;
use super::{BACKGROUND, Canvas, Frame, Viewpoint, kernel, shader};
use crate::error::Result;
use crate::render::picture::{Form, Measure, Resident, Scene};
use crate::stream::{Array, Blend, DepthBuffer, Gpu, Kernel, Pass, Shape, Texel};

/// The way to the sun: in the world for lit scenes, and as the eye sees it for stars.
const SUN: Vec3 = Vec3::new(-0.36, 0.8, 0.48);
const STARLIGHT: Vec3 = Vec3::new(-0.36, 0.48, 0.8);
/// Where the eye first stands in a lit scene, in radians around the vertical and above the horizon.
const THREE_QUARTER_VIEW: DVec2 = DVec2::new(0.5, 0.36);
const SHADOW_MAP: Shape = Shape::plane(1024, 1024);
/// Pixels along the side of a texel of the glow.
const GLOW_COARSENESS: usize = 4;

type Vectors = Array<[f32; 4]>;

pub(crate) struct MeasuredScene<'a> {
    scene: &'a Scene<'a>,
    positions: Resident<'a, [f32; 4]>,
    velocities: Resident<'a, [f32; 4]>,
    survey: Survey,
    stops: Stops,
    solids: Vectors,
    solid_triangles: usize,
}

/// One drawing of a scene, by the eye or by the sun.
struct Shot<'a> {
    camera: &'a Camera,
    time: f32,
    range: [f32; 2],
    /// The radius of a particle on the stage.
    radius: f32,
    /// The rest are the uniforms of light.glsl.
    casting: bool,
    sun: Vec3,
    shadow_map: &'a Vectors,
    eye_to_shadow: Mat4,
}

impl<'a> MeasuredScene<'a> {
    pub(super) fn new(gpu: &Gpu, scene: &'a Scene<'a>) -> Result<Self> {
        let positions = scene.positions.on(gpu, "positions")?;
        let velocities = scene.velocities.on(gpu, "velocities")?;
        let survey = Survey::new(scene, &positions, &velocities)?;
        let triangles = Triangles::of(&scene.solids, survey.bounds);
        let solids = gpu.upload("solids", Shape::line(triangles.0.len()), &triangles.0)?;
        let stops = palette::stops(scene.palette);
        Ok(Self { scene, positions, velocities, survey, stops, solids, solid_triangles: triangles.len() })
    }

    pub(super) fn draw(&self, canvas: &Canvas, viewpoint: &mut Viewpoint) -> Result<Frame> {
        let (gpu, starry) = (&canvas.gpu, self.scene.form == Form::Stars);
        let framed = viewpoint.frame(self.survey.bounds);
        let eye = Camera::eye(
            framed,
            if starry { DVec2::ZERO } else { THREE_QUARTER_VIEW },
            canvas.size,
            viewpoint,
        );
        let nothing = gpu.zeros("nothing", Shape::plane(1, 1))?;
        let unlit = Shot {
            camera: &eye,
            time: viewpoint.dial as f32,
            range: viewpoint.colour_range(self.survey.range),
            radius: match self.scene.form {
                Form::Balls { radius } => radius / framed.radius() as f32,
                _ => (0.04 * (self.scene.count as f32).powf(-0.25)).min(0.022),
            },
            casting: false,
            sun: STARLIGHT,
            shadow_map: &nothing,
            eye_to_shadow: Mat4::IDENTITY,
        };
        let mut painted = canvas.plane::<[u8; 4]>("canvas", canvas.samples())?;
        let glow = if starry {
            self.shoot(&unlit, &mut painted)?;
            Some(self.glow(&unlit, canvas)?)
        } else {
            let sun = Camera::sun(framed, SUN);
            let mut shadow_map = gpu.zeros("shadow map", SHADOW_MAP)?;
            shadow_map.fill([1.0; 4])?;
            self.shoot(&Shot { camera: &sun, casting: true, ..unlit }, &mut shadow_map)?;
            let eye_to_shadow = sun.projection * sun.view * eye.view.inverse();
            let lit = Shot {
                sun: eye.view.transform_vector3(SUN),
                shadow_map: &shadow_map,
                eye_to_shadow,
                ..unlit
            };
            self.shoot(&lit, &mut painted)?;
            None
        };
        let compose = gpu.kernel(shader("compose.frag"))?;
        let mut frame = canvas.frame(|picture| {
            compose
                .pass()
                .read("canvas", &painted)
                .read("glow", glow.as_ref().unwrap_or(&nothing))
                .set("samples", canvas.samples() as i32)
                .set("background", BACKGROUND)
                .write(picture)
        })?;
        if !matches!(self.scene.form, Form::Cloth { .. }) {
            frame.legend(name_of(self.scene.measure), self.scene.palette, unlit.range);
        }
        Ok(frame)
    }

    /// Draws everything that is opaque.
    fn shoot<T: Texel>(&self, shot: &Shot<'_>, target: &mut Array<T>) -> Result<()> {
        let gpu = &target.gpu().clone();
        let mut depth = DepthBuffer::new(gpu, target.shape())?;
        depth.clear()?;
        if self.solid_triangles > 0 {
            let solid = kernel(gpu, "solid.vert", "surface.frag")?;
            let mut pass = solid.pass();
            shot.camera.aim(&mut pass);
            shot.light(&mut pass).read("vertices", &self.solids).triangles(self.solid_triangles);
            pass.depth(&mut depth).write(&mut *target)?;
        }
        if let Form::Cloth { columns, rows } = self.scene.form {
            let cloth = kernel(gpu, "cloth.vert", "surface.frag")?;
            let mut pass = cloth.pass();
            shot.camera.aim(&mut pass);
            shot.light(&mut pass)
                .read("positions", &self.positions)
                .set("grid", [columns as i32, rows as i32]);
            pass.triangles(2 * columns.saturating_sub(1) * rows.saturating_sub(1))
                .depth(&mut depth)
                .write(target)
        } else {
            let spheres = kernel(gpu, "sprite.vert", "sprite.frag")?;
            let mut pass = self.sprites(&spheres, shot);
            shot.light(&mut pass)
                .set("luminous", self.scene.form == Form::Stars)
                .depth(&mut depth)
                .write(target)
        }
    }

    fn glow(&self, shot: &Shot<'_>, canvas: &Canvas) -> Result<Vectors> {
        const HALO_RADII: f32 = 12.0;
        let [width, height] = canvas.size.map(|side| side.div_ceil(GLOW_COARSENESS));
        let mut glow = canvas.gpu.zeros("glow", Shape::plane(width, height))?;
        let halos = kernel(&canvas.gpu, "sprite.vert", "glow.frag")?;
        // A halo's area goes as 1/sqrt(count), so that this keeps the light of them all the same.
        let strength = (5.0 / (self.scene.count as f32).sqrt()).min(0.25);
        self.sprites(&halos, &Shot { radius: HALO_RADII * shot.radius, ..*shot })
            .set("strength", strength)
            .blend(Blend::Add)
            .write(&mut glow)?;
        Ok(glow)
    }

    /// A pass with all that sprite.vert needs.
    fn sprites<'p>(&'p self, kernel: &'p Kernel, shot: &Shot<'_>) -> Pass<'p> {
        let mut pass = kernel.pass();
        shot.camera.aim(&mut pass);
        pass.read("positions", &self.positions)
            .read("velocities", &self.velocities)
            .read("measures", &self.survey.measures)
            .set("time", shot.time)
            .set("radius", shot.radius)
            .set("least_pixels", 0.75f32)
            .set("hide_negative_w", self.scene.hide_negative_w)
            .set("palette", &self.stops[..])
            .set("range", shot.range)
            .cost(4096)
            .triangles(self.scene.count);
        pass
    }
}

impl<'a> Shot<'a> {
    fn light<'p, 'bound>(&self, pass: &'p mut Pass<'bound>) -> &'p mut Pass<'bound>
    where
        'a: 'bound,
    {
        pass.set("casting", self.casting)
            .set("sun", self.sun.to_array())
            .read("shadow_map", self.shadow_map)
            .set("eye_to_shadow", self.eye_to_shadow.to_cols_array_2d())
    }
}

fn name_of(measure: Measure) -> &'static str {
    match measure {
        Measure::Dispersion => "dispersion",
        Measure::Density => "log density",
        Measure::Speed => "speed",
    }
}
