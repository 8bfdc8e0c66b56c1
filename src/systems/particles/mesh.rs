//! Triangle meshes: given as values, read from Wavefront OBJ, or built in.

use std::f64::consts::{PI, TAU};
use std::path::Path;

use glam::DVec3;

use super::scene::{Cuboid, LARGEST};
use crate::error::{Result, refuse};
use crate::formats::{self, Input, Lines};

const MAX_BYTES: u64 = 128 << 20;
const MAX_TRIANGLES: usize = 1 << 21;
const MAX_STATEMENT_BYTES: usize = 1 << 20;

/// Triangles, wound either way.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Mesh {
    pub(super) triangles: Vec<[DVec3; 3]>,
}

impl Mesh {
    pub(super) fn read(path: &Path) -> Result<Self> {
        formats::load(path, MAX_BYTES, Self::from_input)
    }

    /// From each triangle's three corners. Those without an area are dropped.
    pub(super) fn new(triangles: &[[[f64; 3]; 3]]) -> Result<Self> {
        if triangles.len() > MAX_TRIANGLES {
            refuse!("the mesh is past the limit of {MAX_TRIANGLES} triangles; simplify it");
        }
        if let Some(value) = triangles
            .as_flattened()
            .as_flattened()
            .iter()
            .find(|value| !(-LARGEST..=LARGEST).contains(*value))
        {
            refuse!("a vertex has the coordinate {value}; all must lie within ±{LARGEST:e}");
        }
        let corners = triangles.iter().map(|corners| corners.map(DVec3::from));
        let triangles: Vec<_> = corners.filter(|triangle| normal(triangle).is_some()).collect();
        if triangles.is_empty() {
            refuse!("there is no triangle with an area");
        }
        Ok(Self { triangles })
    }

    /// Parses OBJ. Only the vertices and faces count; polygons become fans of triangles.
    fn from_input(input: Input) -> Result<Self> {
        let geometry = geometry_only(Lines::new(input)?)?;
        let mut unread = geometry.as_bytes();
        let options = tobj::LoadOptions { triangulate: true, ..Default::default() };
        let models = match tobj::load_obj_buf(&mut unread, &options, |_| Ok(Default::default())) {
            Ok((models, _)) => models,
            Err(tobj::LoadError::FaceVertexOutOfBounds) => {
                refuse!("a face names a vertex that the file does not have; they count from 1")
            }
            Err(cause) => {
                let line = geometry[..geometry.len() - unread.len()].lines().count();
                refuse!("line {line}: {cause}; a vertex reads `v X Y Z`, and a face `f A B C`")
            }
        };
        let mut triangles = Vec::new();
        for tobj::Mesh { positions, indices, .. } in models.iter().map(|model| &model.mesh) {
            if let Some(value) = positions.iter().find(|value| !(-LARGEST..=LARGEST).contains(*value)) {
                refuse!("a vertex has the coordinate {value}; all must lie within ±{LARGEST:e}");
            }
            let vertex = |index: u32| DVec3::from_slice(&positions[3 * index as usize..]);
            triangles.extend(indices.chunks_exact(3).map(|face| [face[0], face[1], face[2]].map(vertex)));
        }
        triangles.retain(|triangle| normal(triangle).is_some());
        if triangles.is_empty() {
            refuse!("there is no face with an area; export the mesh as Wavefront OBJ, with its faces");
        }
        Ok(Self { triangles })
    }

    #[cfg(any(test, fuzzing))]
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        Self::from_input(Input::of(bytes))
    }

    /// A mesh that is read has only triangles with an area, within finite bounds.
    #[cfg(any(test, fuzzing))]
    pub(crate) fn fuzz(bytes: &[u8]) -> Result<()> {
        let mesh = Self::parse(bytes)?;
        assert!(
            !mesh.triangles.is_empty() && mesh.triangles.iter().all(|triangle| normal(triangle).is_some())
        );
        assert!(mesh.placed(None, Some(1.0))?.bounds().size().is_finite());
        Ok(())
    }

    /// A chess pawn of height 1 that stands on the origin. Its neck and collar make it concave.
    pub(super) fn statue() -> Self {
        const SECTORS: usize = 64;
        let foot =
            [(0.0, 0.0), (0.3, 0.0), (0.3, 0.05), (0.27, 0.07), (0.28, 0.1), (0.26, 0.14), (0.2, 0.18)];
        let stem =
            (1..=8).map(|i| f64::from(i) / 8.0).map(|t| (0.08 + 0.12 * (1.0 - t).powi(2), 0.18 + 0.42 * t));
        let collar = [(0.17, 0.61), (0.19, 0.635), (0.17, 0.66), (0.09, 0.685)];
        let head = (4..24).map(|i| PI * f64::from(i) / 24.0).map(|a| (0.16 * a.sin(), 0.84 - 0.16 * a.cos()));
        let outline: Vec<(f64, f64)> =
            foot.into_iter().chain(stem).chain(collar).chain(head).chain([(0.0, 1.0)]).collect();
        let turned = |(radius, height): (f64, f64), sector: usize| {
            let (sin, cos) = (TAU * (sector % SECTORS) as f64 / SECTORS as f64).sin_cos();
            DVec3::new(radius * cos, height, radius * sin)
        };
        let mut triangles = Vec::new();
        for (band, sector) in outline.windows(2).flat_map(|band| (0..SECTORS).map(move |s| (band, s))) {
            let [a, b] = [sector, sector + 1].map(|sector| turned(band[0], sector));
            let [c, d] = [sector, sector + 1].map(|sector| turned(band[1], sector));
            triangles.extend([[a, c, b], [b, c, d]]);
        }
        triangles.retain(|triangle| normal(triangle).is_some());
        Self { triangles }
    }

    /// Scaled to `height`, and moved so that the middle of its underside is at `position`.
    pub(super) fn placed(mut self, position: Option<DVec3>, height: Option<f64>) -> Result<Self> {
        let bounds = self.bounds();
        let scale = height.map_or(1.0, |height| height / bounds.size().y);
        if !(1.0 / LARGEST..=LARGEST).contains(&(scale * bounds.size().length())) {
            refuse!(
                "the mesh is too flat, small or large to be scaled to this `height`; change or remove it"
            );
        }
        let base = bounds.centre().with_y(bounds.min.y);
        for vertex in self.triangles.as_flattened_mut() {
            *vertex = position.unwrap_or(base) + scale * (*vertex - base);
        }
        Ok(self)
    }

    pub(super) fn bounds(&self) -> Cuboid {
        Cuboid::around(self.triangles.as_flattened().iter().copied())
    }
}

/// A triangle's unit normal, if it has an area.
pub(super) fn normal([a, b, c]: &[DVec3; 3]) -> Option<DVec3> {
    (b - a).cross(c - a).try_normalize()
}

/// The file's `v` and `f` lines, each still at its own line number, without colours, normals, texture
/// coordinates and comments. A fault in any of those should not cost the user the shape.
fn geometry_only(mut lines: Lines) -> Result<String> {
    let (mut kept, mut triangles) = (String::new(), 0);
    while let Some((number, mut line)) = lines.next().transpose()? {
        let mut line_count = 1;
        // A backslash at the end joins the next line to a statement, though not to a comment or a path.
        let is_geometry =
            matches!(line.split([' ', '\t', '\\']).find(|word| !word.is_empty()), Some("v" | "f"));
        let mut last = 0;
        while is_geometry
            && !line[last..].contains('#')
            && let Some(end) = line[last..].trim_end().strip_suffix('\\').map(str::len)
        {
            if line.len() > MAX_STATEMENT_BYTES {
                refuse!(
                    "line {number}, with those that continue it, is past the limit of {MAX_STATEMENT_BYTES} characters"
                );
            }
            last += end;
            line.truncate(last);
            line.extend([" ", &lines.next().transpose()?.unwrap_or_default().1]);
            line_count += 1;
        }
        let mut words = line.split('#').next().unwrap_or("").split_whitespace();
        match words.next() {
            Some("v") => kept.extend(["v"].into_iter().chain(words.take(3).flat_map(|word| [" ", word]))),
            Some("f") => {
                let corners = words.clone().count();
                if corners < 3 {
                    refuse!("line {number}: a face needs at least 3 vertices, and this has {corners}");
                }
                triangles += corners - 2;
                if triangles > MAX_TRIANGLES {
                    refuse!(
                        "line {number}: the mesh is past the limit of {MAX_TRIANGLES} triangles; simplify it"
                    );
                }
                kept.push('f');
                kept.extend(words.flat_map(|word| [" ", word.split('/').next().unwrap_or(word)]));
            }
            _ => {}
        }
        kept.extend(std::iter::repeat_n('\n', line_count));
    }
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    const SQUARE: &str = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nf 1 2 3 4\n";

    #[test]
    fn an_exporters_file_gives_the_same_triangles_as_a_plain_one() {
        let exported = "\u{feff}# made by\r\nmtllib gone.mtl\r\no Thing\r\nv 0 0 0 1 0 0\r\n\
                        v 2 0 0 # corner\r\nv\t2 1 0\r\nv 0 1 0\r\nvn 0 0 1\r\nusemtl\r\nl 1 2\r\n\
                        f -4/1/1 2//1 3/9 -1\r\n";
        let plain = Mesh::parse(SQUARE.as_bytes()).unwrap();
        assert_eq!(plain.triangles[1], [DVec3::ZERO, DVec3::new(2.0, 1.0, 0.0), DVec3::Y]);
        assert_eq!(Mesh::parse(exported.as_bytes()).unwrap(), plain);
        let continued = "# C:\\\nv 0 0 0 # C:\\\nv 2 \\\r\n 0\\ \n0\nv 2 1 0\nv 0 1 0\nf \\\n1 2 \\\n3 4\\";
        assert_eq!(Mesh::parse(continued.as_bytes()).unwrap(), plain);
    }

    #[test]
    fn faults_are_named() {
        for (text, cause) in [
            ("v 0 0 0\n\nv 1,5 0 0\n", "line 3"),
            ("v 0 \\\n0 0\nv x 0 0\n", "line 3"),
            ("v 0 0 0\nf 1 2\n", "line 2: a face needs"),
            ("v 0 0 0\nf 1 2 3\n", "a vertex that the file does not have"),
            ("v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "NaN"),
            ("solid cube\n", "no face"),
        ] {
            let error = Mesh::parse(text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_polygon_counts_as_its_triangles() {
        let polygon = format!("f{}\n", " 1".repeat(MAX_TRIANGLES / 8 + 2));
        let error = Mesh::parse(format!("{}{SQUARE}", polygon.repeat(8)).as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with("line 13: the mesh is past the limit"), "{error}");
    }

    #[test]
    fn a_mesh_is_placed_by_its_underside() {
        let mesh = Mesh::parse(SQUARE.as_bytes()).unwrap().placed(Some(DVec3::Z), Some(3.0)).unwrap();
        assert_eq!(mesh.bounds(), Cuboid { min: DVec3::new(-3.0, 0.0, 1.0), max: DVec3::new(3.0, 3.0, 1.0) });
    }

    proptest! {
        #![proptest_config(seeded(64))]
        #[test]
        fn any_lines_give_an_error_or_sound_triangles(
            text in "((v( (-?[0-9]|1e39|x)){2,4}|f( -?[0-9]{1,20}(/[0-9]?)?| [1-3]){2,5}|\\PC{0,6})\n){0,9}"
        ) {
            if let Ok(mesh) = Mesh::parse(format!("{SQUARE}{text}").as_bytes()) {
                prop_assert!(mesh.triangles.len() >= 2 && mesh.bounds().size().is_finite());
            }
        }
    }
}
