//! Version 1 of the scene format, key for key. `docs/particles.md` says what each one means.

use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;

use super::MAX_COUNT;
use super::values::{Fraction, NotNegative, Number, Pair, Positive, Vector, Whole};

pub(super) const VERSION: usize = 1;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    #[serde(rename = "version")]
    pub(super) _version: Whole<VERSION, VERSION>,
    pub(super) count: Option<Spanned<Whole<1, MAX_COUNT>>>,
    pub(super) duration: Option<Positive>,
    pub(super) dt: Option<Spanned<Positive>>,
    pub(super) integrator: Option<Spanned<Integrator>>,
    pub(super) radius: Option<Spanned<Positive>>,
    #[serde(default)]
    pub(super) seed: Whole<0, { u32::MAX as usize }>,
    #[serde(default)]
    pub(super) gravity: Vector,
    #[serde(default)]
    pub(super) drag: NotNegative,

    #[serde(default)]
    pub(super) emitter: Vec<Spanned<Emitter>>,
    #[serde(default)]
    pub(super) block: Vec<Spanned<Block>>,

    #[serde(default)]
    pub(super) force: Vec<Spanned<Force>>,
    pub(super) field: Option<Spanned<ForceField>>,

    pub(super) container: Option<Spanned<Cuboid>>,
    #[serde(default)]
    pub(super) plane: Vec<Spanned<Plane>>,
    #[serde(default)]
    pub(super) sphere: Vec<Spanned<Sphere>>,
    #[serde(default, rename = "box")]
    pub(super) cuboid: Vec<Spanned<Cuboid>>,
    pub(super) mesh: Option<Spanned<Mesh>>,

    pub(super) cloth: Option<Spanned<Cloth>>,
    pub(super) collisions: Option<Spanned<Collisions>>,
    pub(super) fluid: Option<Spanned<Fluid>>,

    pub(super) picture: Option<Spanned<Picture>>,

    #[serde(skip)]
    pub(super) arrays: Arrays,
}

/// What a builder can give in place of the `file` of a mesh or a field.
#[derive(Debug, Clone, Default)]
pub(super) struct Arrays {
    pub(super) triangles: Option<Vec<[[f64; 3]; 3]>>,
    /// With the nodes along x, y and z.
    pub(super) vectors: Option<([usize; 3], Vec<[f64; 3]>)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in super::super) enum Integrator {
    Euler,
    Leapfrog,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Emitter {
    pub(super) position: Vector,
    #[serde(default)]
    pub(super) radius: NotNegative,
    #[serde(default)]
    pub(super) velocity: Vector,
    #[serde(default)]
    pub(super) spread: NotNegative,
    pub(super) lifetime: Positive,
    pub(super) share: Option<Positive>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Block {
    pub(super) min: Vector,
    pub(super) max: Vector,
    #[serde(default)]
    pub(super) velocity: Vector,
    #[serde(default)]
    pub(super) spread: NotNegative,
    #[serde(default)]
    pub(super) jitter: Fraction,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Force {
    pub(super) position: Vector,
    pub(super) strength: Number,
    pub(super) softening: Positive,
    #[serde(default)]
    pub(super) velocity: Vector,
    pub(super) orbit: Option<Pair<Vector>>,
    pub(super) period: Option<Positive>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "struct Field")]
pub(super) struct ForceField {
    pub(super) file: PathBuf,
    pub(super) min: Vector,
    pub(super) max: Vector,
    pub(super) strength: Option<Number>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cuboid {
    pub(super) min: Vector,
    pub(super) max: Vector,
    #[serde(default)]
    pub(super) restitution: Fraction,
    #[serde(default)]
    pub(super) friction: NotNegative,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Plane {
    #[serde(default)]
    pub(super) point: Vector,
    pub(super) normal: Vector,
    #[serde(default)]
    pub(super) restitution: Fraction,
    #[serde(default)]
    pub(super) friction: NotNegative,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sphere {
    #[serde(alias = "center")]
    pub(super) centre: Vector,
    pub(super) radius: Positive,
    #[serde(default)]
    pub(super) hollow: bool,
    #[serde(default)]
    pub(super) restitution: Fraction,
    #[serde(default)]
    pub(super) friction: NotNegative,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Mesh {
    pub(super) file: Option<PathBuf>,
    pub(super) shape: Option<Shape>,
    pub(super) position: Option<Vector>,
    pub(super) height: Option<Positive>,
    pub(super) directions: Option<Spanned<Number>>,
    pub(super) resolution: Option<Whole<8, 1024>>,
    #[serde(default)]
    pub(super) restitution: Fraction,
    #[serde(default)]
    pub(super) friction: NotNegative,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Shape {
    Statue,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cloth {
    pub(super) corner: Vector,
    pub(super) edges: Pair<Vector>,
    #[serde(default)]
    pub(super) pins: Vec<Pair<Fraction>>,
    pub(super) sound_speed: Positive,
    pub(super) damping: Option<Fraction>,
    pub(super) shear: Option<Fraction>,
    pub(super) bend: Option<Fraction>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Collisions {
    pub(super) sound_speed: Positive,
    pub(super) restitution: Fraction,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Fluid {
    pub(super) sound_speed: Positive,
    pub(super) viscosity: Option<NotNegative>,
    pub(super) density: Option<Positive>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Picture {
    pub(super) min: Option<Vector>,
    pub(super) max: Option<Vector>,
    pub(super) speeds: Option<Pair<Number>>,
}
