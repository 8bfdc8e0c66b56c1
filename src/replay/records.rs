//! What a recording says of its driver, its kernels and its passes. Their JSON is a part of the file's format.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::stream::{Blend, Filter, Format, Region, Scalar, Shape, ValueType, Wrap};
use crate::trace::Geometry;

/// The number of a record of bytes, from 0.
pub(super) type Bytes = usize;

/// The last record.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(crate) renderer: String,
    pub(crate) version: String,
    pub(crate) stage: String,
    pub(crate) quadpass: String,
    /// All that the run made, kept or not.
    pub(crate) passes: u64,
    /// The pass for which there was no room.
    pub(crate) stopped_at: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct KernelRecord {
    pub(super) vertex: StageRecord,
    pub(super) fragment: StageRecord,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct StageRecord {
    /// With its macros and includes, as GLSL 3.30.
    pub(super) text: Bytes,
    /// What that was made from: the name and text of the shader's own file, then of the others.
    pub(super) files: Vec<(String, Bytes)>,
    pub(super) defines: Vec<(String, String)>,
    /// Whether the second file was pasted in before the first.
    pub(super) follows_another: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Step {
    /// From 1, as in a trace.
    pub(super) pass: u64,
    pub(super) kernel: usize,
    pub(super) uniforms: Vec<UniformRecord>,
    pub(super) blocks: Vec<(String, Bytes)>,
    pub(super) inputs: Vec<ArrayRecord>,
    pub(super) targets: Vec<TargetRecord>,
    pub(super) depth: Option<TargetRecord>,
    pub(super) region: Region,
    pub(super) geometry: Geometry,
    pub(super) blend: Blend,
    pub(super) cost: usize,
    pub(super) drops_channels: bool,
}

impl Step {
    /// All that it may change.
    pub(super) fn outputs(&self) -> impl Iterator<Item = &TargetRecord> {
        self.targets.iter().chain(&self.depth)
    }

    pub(super) fn primitives(&self) -> Option<usize> {
        if let Geometry::Points(count) | Geometry::Triangles(count) = self.geometry {
            Some(count)
        } else {
            None
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct UniformRecord {
    pub(super) name: String,
    #[serde(rename = "type", serialize_with = "by_name", deserialize_with = "value_type")]
    pub(super) kind: ValueType,
    pub(super) words: Vec<u32>,
    /// Whether that is its initialiser, which belongs to the shader and must change when that is replaced.
    pub(super) is_initial: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct ArrayRecord {
    /// The sampler or the output that it was bound to.
    pub(super) variable: String,
    pub(super) name: String,
    #[serde(serialize_with = "by_name", deserialize_with = "shape")]
    pub(super) shape: Shape,
    #[serde(serialize_with = "by_name", deserialize_with = "format")]
    pub(super) format: Format,
    pub(super) sampling: (Filter, Wrap),
    pub(super) data: Bytes,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct TargetRecord {
    pub(super) before: ArrayRecord,
    pub(super) after: Bytes,
    /// Those that the output fills. OpenGL leaves the fourth of a vec3 undefined.
    pub(super) channels: usize,
}

fn by_name<S: Serializer>(value: &impl std::fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

fn value_type<'de, D: Deserializer<'de>>(json: D) -> Result<ValueType, D::Error> {
    ValueType::parse(&String::deserialize(json)?)
        .ok_or_else(|| D::Error::custom("a uniform has no GLSL type"))
}

fn shape<'de, D: Deserializer<'de>>(json: D) -> Result<Shape, D::Error> {
    let extents: Result<Vec<usize>, _> = String::deserialize(json)?.splitn(3, 'x').map(str::parse).collect();
    match extents.as_deref() {
        Ok(&[len]) => Ok(Shape::line(len)),
        Ok(&[width, height]) => Ok(Shape::plane(width, height)),
        Ok(&[width, height, depth]) => Ok(Shape::volume(width, height, depth)),
        _ => Err(D::Error::custom("an array has no shape such as 64x64")),
    }
}

fn format<'de, D: Deserializer<'de>>(json: D) -> Result<Format, D::Error> {
    let name = String::deserialize(json)?;
    let words =
        [Scalar::Float, Scalar::Int, Scalar::Uint].map(|scalar| [1, 2, 4].map(|n| Format::Words(scalar, n)));
    let mut all = words.into_iter().flatten().chain([Format::Colour, Format::Depth]);
    all.find(|format| format.to_string() == name)
        .ok_or_else(|| D::Error::custom("an array has no known format"))
}
