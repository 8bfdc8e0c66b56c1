//! A scene from a program's own values. They fill the same tables as a file does, and pass the same checks.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Spanned, Table, Value};

use super::tables::{Arrays, Document, Mesh, VERSION};
use super::values::Whole;
use super::{Scene, SceneFile};
use crate::error::{Error, Result, refuse};

/// Makes a [`Scene`] from values, with the tables, keys, defaults and limits of a scene file.
/// `docs/particles.md` lists them. No `version` is needed.
///
/// ```
/// use quadpass::Backend;
/// use quadpass::systems::particles::{SceneBuilder, Simulation};
///
/// let mut builder = SceneBuilder::default();
/// builder.set("count", 64).set("gravity", [0.0, -9.81, 0.0]).set("dt", 0.01);
/// builder.table("block").set("min", [0, 1, 0]).set("max", [1, 2, 1]);
/// builder.table("plane").set("normal", [0, 1, 0]).set("restitution", 0.5);
///
/// let mut rain = Simulation::new(&Backend::Cpu, builder.scene()?)?;
/// rain.advance(100)?;
/// assert!(rain.state()?.iter().all(|&[_x, y, ..]| 0.0 < y && y < 1.0));
/// # Ok::<(), quadpass::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct SceneBuilder {
    top_level: Table,
    /// With their names, in the order in which they were added.
    tables: Vec<(String, Table)>,
    arrays: Arrays,
    /// The first value that no key could take.
    mistake: Option<String>,
}

impl SceneBuilder {
    /// Sets a key of the latest [`table`](Self::table), or a top-level key if there is no table yet. The value is
    /// a number, a `bool`, a string, a path, or an array of those. Mistakes show when the scene is made.
    pub fn set(&mut self, key: &str, value: impl Serialize) -> &mut Self {
        let table = self.tables.last_mut().map_or(&mut self.top_level, |(_, table)| table);
        match Value::try_from(value) {
            Ok(value) => _ = table.insert(key.to_owned(), value),
            Err(cause) => _ = self.mistake.get_or_insert(format!("the value of {key:?}: {cause}")),
        }
        self
    }

    /// Adds a table, such as `"emitter"` or `"fluid"`, as its heading does in a file.
    pub fn table(&mut self, name: &str) -> &mut Self {
        self.tables.push((name.to_owned(), Table::new()));
        self
    }

    /// Adds the table `mesh`, with the corners of its triangles in place of a `file`.
    pub fn mesh(&mut self, triangles: Vec<[[f64; 3]; 3]>) -> &mut Self {
        self.arrays.triangles = Some(triangles);
        self.table("mesh")
    }

    /// Adds the table `field`, with values in place of a `file`: the numbers of `nodes` along x, y and z, and a
    /// force for each node, with x running fastest.
    pub fn field(&mut self, nodes: [usize; 3], forces: Vec<[f64; 3]>) -> &mut Self {
        self.arrays.vectors = Some((nodes, forces));
        // The table requires the key.
        self.table("field").set("file", "")
    }

    /// The scene, starting from its own emitters, blocks or cloth. An error names the table or the key at fault.
    pub fn scene(&self) -> Result<Scene> {
        self.description()?.scene()
    }

    /// The scene, starting from rows of `x y z vx vy vz`. See [`SceneFile::scene_from`].
    pub fn scene_from(&self, state: Vec<[f64; 6]>, step: usize) -> Result<Scene> {
        self.description()?.scene_from(state, step)
    }

    fn description(&self) -> Result<SceneFile> {
        if let Some(mistake) = &self.mistake {
            refuse!("{mistake}");
        }
        let tables = self.tables.iter().map(|(name, table)| (name.clone(), Value::Table(table.clone())));
        let mut entries = Entries {
            unread: self.top_level.clone().into_iter().chain(tables).collect(),
            places: Vec::new(),
        };
        let document = Document {
            _version: entries.plain("version")?.unwrap_or(Whole(VERSION)),
            count: entries.one("count")?,
            duration: entries.plain("duration")?,
            dt: entries.one("dt")?,
            integrator: entries.one("integrator")?,
            radius: entries.one("radius")?,
            seed: entries.plain("seed")?.unwrap_or_default(),
            gravity: entries.plain("gravity")?.unwrap_or_default(),
            drag: entries.plain("drag")?.unwrap_or_default(),
            emitter: entries.all("emitter")?,
            block: entries.all("block")?,
            force: entries.all("force")?,
            field: entries.one("field")?,
            container: entries.one("container")?,
            plane: entries.all("plane")?,
            sphere: entries.all("sphere")?,
            cuboid: entries.all("box")?,
            mesh: entries.mesh()?,
            cloth: entries.one("cloth")?,
            collisions: entries.one("collisions")?,
            fluid: entries.one("fluid")?,
            picture: entries.one("picture")?,
            arrays: self.arrays.clone(),
        };
        if self.arrays.vectors.is_some()
            && document.field.iter().any(|field| field.get_ref().file != Path::new(""))
        {
            refuse!("`field`: its forces are given; remove `file`");
        }
        if let Some((name, _)) = entries.unread.first() {
            refuse!("a scene has no top-level key or table called {name:?}");
        }
        Ok(SceneFile::without_text(document, entries.places))
    }
}

/// A builder's top-level keys and tables, on their way into a [`Document`].
struct Entries {
    unread: Vec<(String, Value)>,
    /// What errors call each entry that has been read. Its span starts at its index here.
    places: Vec<String>,
}

impl Entries {
    /// Takes out every entry with this name, and checks its values.
    fn all<T: DeserializeOwned>(&mut self, name: &str) -> Result<Vec<Spanned<T>>> {
        let values: Vec<_> = self.unread.extract_if(.., |(key, _)| key == name).collect();
        let several = values.len() > 1;
        let read = |(number, (_, value)): (usize, (String, Value))| {
            let place = if several { format!("`{name}` number {number}") } else { format!("`{name}`") };
            let checked = value.try_into().map_err(|error: toml::de::Error| {
                Error::Input(format!("{place}: {}", error.to_string().trim().replace('\n', ", ")))
            })?;
            self.places.push(place);
            Ok(Spanned::new(self.places.len() - 1..self.places.len(), checked))
        };
        (1..).zip(values).map(read).collect()
    }

    fn one<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<Spanned<T>>> {
        let mut all = self.all(name)?;
        if all.len() > 1 {
            refuse!("a scene has at most one `{name}`, and this has {}", all.len());
        }
        Ok(all.pop())
    }

    fn plain<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>> {
        Ok(self.one(name)?.map(Spanned::into_inner))
    }

    /// `directions` is read by itself: it has a span of its own, which only text could supply within a table.
    fn mesh(&mut self) -> Result<Option<Spanned<Mesh>>> {
        let table = self.unread.iter_mut().find(|(name, _)| name == "mesh");
        let directions = table.and_then(|(_, table)| table.as_table_mut()?.remove_entry("directions"));
        let mut mesh = self.one::<Mesh>("mesh")?;
        if let Some(mesh) = &mut mesh {
            self.unread.extend(directions);
            mesh.get_mut().directions = self.one("directions")?;
        }
        Ok(mesh)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_values_of_a_file_give_the_scene_of_that_file() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/particles");
        for name in ["version-1", "version-1-balls", "version-1-cloth", "version-1-fluid"] {
            let file = SceneFile::read(&folder.join(name).with_extension("toml")).unwrap();
            let (mut builder, mut tables) = (SceneBuilder::default(), Vec::new());
            for (key, value) in file.text().parse::<Table>().unwrap() {
                match value {
                    Value::Table(_) => tables.push((key, value)),
                    Value::Array(items) if items[0].is_table() => {
                        tables.extend(items.into_iter().map(|item| (key.clone(), item)))
                    }
                    _ => _ = builder.set(&key, value),
                }
            }
            for (name, table) in tables {
                builder.table(&name);
                for (key, value) in table.as_table().unwrap() {
                    match key.as_str() {
                        "file" => builder.set(key, folder.join(value.as_str().unwrap())),
                        _ => builder.set(key, value),
                    };
                }
            }
            assert_eq!(format!("{:?}", builder.scene().unwrap()), format!("{:?}", file.scene().unwrap()));
        }
    }

    #[test]
    fn a_mesh_and_a_field_need_no_file() {
        let mut builder = SceneBuilder::default();
        builder.mesh(vec![[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[0.0; 3]; 3]]).set("height", 2);
        let forces = (0..24).map(|node| [f64::from(node), 0.0, 0.0]).collect();
        builder.field([2, 3, 4], forces).set("min", [0, 0, 0]).set("max", [1, 2, 3]).set("strength", 2);
        let scene = builder.scene_from(vec![[0.0; 6]], 0).unwrap();
        let force =
            super::super::super::cpu::external_forces(&scene, 0, [1.0, 1.0, 2.0].into()).nth(1).unwrap();
        assert!((force.x - 2.0 * (1.0 + 2.0 + 12.0)).abs() < 1e-9, "{force}");
        let mesh = scene.boundaries.obstacle.unwrap().0.mesh;
        assert_eq!((mesh.triangles.len(), mesh.bounds().size().y), (1, 2.0));
    }

    #[test]
    fn a_mistake_is_named_with_its_table() {
        let refused = |mistake: fn(&mut SceneBuilder) -> &mut SceneBuilder, expected: &[&str]| {
            let mut builder = SceneBuilder::default();
            builder.set("count", 8).table("block").set("min", [0, 0, 0]).set("max", [1, 1, 1]);
            let message = mistake(&mut builder).scene().unwrap_err().to_string();
            assert!(expected.iter().all(|words| message.contains(words)), "{message}");
        };
        refused(|scene| scene.set("jitter", f64::NAN), &["`block`: NaN is out of range", "`jitter`"]);
        refused(|scene| scene.set("count", 9), &["`block`: unknown field `count`"]);
        refused(|scene| scene.set("jitter", ()), &["the value of \"jitter\""]);
        refused(|scene| scene.table("blok"), &["\"blok\""]);
        refused(|scene| scene.table("picture").table("picture"), &["at most one `picture`"]);
        refused(
            |scene| scene.table("block").set("min", [0; 3]).set("max", [0; 3]),
            &["`block` number 2: this has no volume"],
        );
        refused(|scene| scene.table("mesh").set("directions", 7), &["`directions`: give 6"]);
        refused(|scene| scene.mesh(vec![[[f64::NAN; 3]; 3]]), &["`mesh`: a vertex has the coordinate NaN"]);
        refused(|scene| scene.mesh(Vec::new()), &["no triangle"]);
        refused(
            |scene| scene.field([2; 3], Vec::new()).set("min", [0; 3]).set("max", [1; 3]),
            &["`field`: a field of 2x2x2 needs"],
        );
        refused(
            |scene| scene.field([usize::MAX; 3], Vec::new()).set("min", [0; 3]).set("max", [1; 3]),
            &["past the limit"],
        );
    }
}
