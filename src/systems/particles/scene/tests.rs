use std::path::Path;

use proptest::prelude::*;

use super::super::cpu::{self, Smoothing, Water};
use super::*;
use crate::error::{Error, Result};
use crate::testing::seeded;

fn fixture(name: &str) -> Scene {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/particles");
    SceneFile::read(&folder.join(name)).unwrap().scene().unwrap()
}

fn resolve(text: &str) -> Result<Scene> {
    SceneFile::parse(text.as_bytes())?.scene()
}

fn close(a: DVec3, b: [f64; 3]) -> bool {
    a.distance(b.into()) < 1e-12
}

#[test]
fn version_1_keeps_its_meaning() {
    let scene = fixture("version-1.toml");
    assert_eq!((scene.count, scene.steps(), scene.dt, scene.force_phase()), (30, 50, 0.01, 0.0));
    assert_eq!((scene.radius, scene.seed, scene.gravity.y, scene.drag), (0.02, 7, -9.81, 0.5));
    let jets: Vec<_> = scene.emitters.iter().map(|e| (e.end, e.lifetime, e.radius, e.spread)).collect();
    assert_eq!(jets, [(20, 20, 0.1, 0.25), (30, 30, 0.0, 0.0)]);
    assert!(close(scene.forces[0].position(1.0), [0.5, 2.0, 2.0]));
    assert_eq!((scene.forces[0].strength, scene.forces[0].softening), (-1.5, 0.3));
    // The field's file holds each node's own x, y and z index.
    let wind = cpu::external_forces(&scene, 0, DVec3::new(0.0, 0.5, 0.5)).nth(1).unwrap();
    assert!(close(wind, [3.0, 1.0, 1.5]), "{wind}");

    assert_eq!((scene.framing.bounds.unwrap().max.x, scene.framing.speeds), (2.0, Some([1.0, 4.0])));

    let Boundaries { obstacle, boxes, spheres, planes, container } = scene.boundaries;
    let (obstacle, on_mesh) = obstacle.unwrap();
    let materials = [container.unwrap().1, planes[0].1, spheres[0].1, boxes[0].1, on_mesh];
    let expected = [(0.9, 0.1), (0.8, 0.2), (0.7, 0.3), (0.6, 0.4), (0.5, 0.5)];
    assert_eq!(materials.map(|m| (m.restitution, m.friction)), expected);
    assert_eq!((planes[0].0.normal, planes[0].0.offset, spheres[0].0.side), (DVec3::Y, -0.5, -1.0));
    assert_eq!((obstacle.views.frames.len(), obstacle.views.resolution), (6, 32));
    assert!(close(obstacle.mesh.bounds().min, [0.75, 0.0, 0.75]));
}

#[test]
fn a_character_from_a_word_processor_is_named() {
    let complaint = |text: &str| SceneFile::parse(text.as_bytes()).unwrap_err().to_string();
    assert!(complaint("version =\u{a0}1").contains("U+00A0"));
    assert!(!complaint("version = # é").contains("ASCII"));
}

#[test]
fn the_limit_on_nesting_is_as_stated() {
    let complaint = |depth| {
        let text = format!("version = 1\ngravity = {}{}", "[".repeat(depth), "]".repeat(depth));
        SceneFile::parse(text.as_bytes()).unwrap_err().to_string()
    };
    assert!(complaint(81).contains("at most 80 deep") && !complaint(80).contains("deep"));
}

#[test]
fn version_1_keeps_its_couplings() {
    let Coupling::Cloth(cloth) = fixture("version-1-cloth.toml").coupling else { panic!("no cloth") };
    assert_eq!((cloth.columns, &cloth.pinned[..]), (5, &[0, 12][..]));
    assert_eq!((cloth.stiffness, cloth.damping, cloth.shear, cloth.bend), (400.0, 4.0, 0.5, 0.25));

    let scene = fixture("version-1-balls.toml");
    let Coupling::Collisions(balls) = &scene.coupling else { panic!("no collisions") };
    assert_eq!((scene.radius, balls.stiffness, balls.damping), (0.2, 400.0, 0.0));
    let last = scene.start()[7];
    assert!(
        (last.position - 0.75).abs().max_element() < 0.025 && last.velocity.distance(3.0 * DVec3::X) < 0.5
    );

    let Coupling::Fluid(fluid) = fixture("version-1-fluid.toml").coupling else { panic!("no fluid") };
    assert_eq!((fluid.sound_speed, fluid.viscosity, fluid.rest_density), (12.0, 0.01, 900.0));
    assert!((fluid.reach - 0.48).abs() < 1e-12);
}

#[test]
fn a_full_tank_starts_at_the_rest_density_up_to_its_corners() {
    let scene = fixture("version-1-fluid.toml");
    let Coupling::Fluid(fluid) = &scene.coupling else { panic!("no fluid") };
    let densities = Water::new(fluid, &scene.start(), Smoothing::Particles).densities;
    assert!(densities.iter().all(|density| (density - 1.0).abs() < 1e-12), "{densities:?}");
}

#[test]
fn every_built_in_scene_takes_any_count_exactly() {
    for name in SceneFile::built_in_names() {
        for count in [23, 100, 1009, 5000] {
            let file = SceneFile::built_in(name).unwrap().with_count(count).unwrap();
            assert!(file.text().contains(&format!("\ncount = {count}\n")));
            let scene = file.scene().unwrap();
            let (particles, walls) = (scene.start(), scene.boundaries.container);
            assert_eq!(particles.len(), count, "{name}");
            assert!(
                particles.iter().all(|p| walls.is_none_or(|(walls, _)| walls.contains(p.position))),
                "{name}"
            );
        }
    }
}

const BLOCK: &str = "version = 1\ncount = 64\n[[block]]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\n";
const BALLS: &str = "[collisions]\nsound_speed = 10\nrestitution = 1\n";

#[test]
fn a_refusal_names_the_line_and_the_remedy() {
    let top = |line: &str| BLOCK.replace("count", &format!("{line}\ncount"));
    for (text, line, remedy) in [
        (top("gravty = [0, 1, 0]"), 2, "`gravity`"),
        (top("gravity = [0, 1]"), 2, "give three"),
        (top("gravity = [0, 1, 2, 3]"), 2, "give three"),
        (top("dt = nan"), 2, "from 1e-9 to 1e9"),
        (top("drag = -1"), 2, "from 0 to 1e9"),
        (top("drag = \"none\""), 2, "expected a number"),
        (top("integrator = \"rk4\""), 2, "`leapfrog`"),
        (top("dt = 0.1") + BALLS, 2, "use dt = 0.014 or less"),
        (top("integrator = \"euler\"") + BALLS, 2, "use integrator = \"leapfrog\""),
        (top("dt = 0.1\ndrag = 50\nintegrator = \"euler\""), 2, "lower the drag"),
        (BLOCK.replace("64", "1e12"), 2, "from 1 to 8388608"),
        (BLOCK.replace("version = 1", ""), 1, "`version = 1`"),
        (BLOCK.replace("[1, 1, 1]", "[1, 0, 1]"), 3, "make `max` exceed `min`"),
        (format!("{BLOCK}jiter = 1"), 6, "`jitter`"),
        (format!("{BLOCK}[[plane]]\nnormal = [0, 0, 0]"), 6, "point it"),
        (format!("{BLOCK}[[sphere]]\nradius = 1"), 6, "missing key `centre`"),
        (format!("{BLOCK}[fluid]\nsound_speed = 1"), 6, "add a [container]"),
        (format!("{BLOCK}{BALLS}[fluid]\nsound_speed = 1"), 9, "remove the others"),
        (format!("{BLOCK}[container]\nmin = [0, 0, 0]\nmax = [1, 0.5, 1]"), 3, "outside the [container]"),
        (format!("{BLOCK}[mesh]\nfile = \"absent.obj\""), 6, "absent.obj"),
        (BLOCK.to_owned() + &"[[plane]]\nnormal = [0, 1, 0]\n".repeat(9), 22, "at most 8"),
    ] {
        let error = resolve(&text).unwrap_err().to_string();
        assert!(error.starts_with(&format!("line {line}: ")) && error.contains(remedy), "{error}");
    }
    let later = resolve("version = 2\nnew_key = 1").unwrap_err().to_string();
    assert!(later.contains("upgrade quadpass"), "{later}");
}

#[test]
fn a_scene_saved_on_windows_is_the_same_scene() {
    let text = format!("\u{feff}{}", BLOCK.replace('\n', "\r\n"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        assert_eq!(
            SceneFile::parse(bytes).unwrap().scene().unwrap().start(),
            resolve(BLOCK).unwrap().start()
        );
    }
}

proptest! {
    #![proptest_config(seeded(64))]
    #[test]
    fn any_number_anywhere_gives_an_error_or_a_scene_that_starts(
        name in prop::sample::select(SceneFile::built_in_names().collect::<Vec<_>>()),
        place: prop::sample::Index,
        number in prop::sample::select(&["0", "-1", "1e-9", "1e9", "-1e9", "1e300", "nan", "inf", "[]"][..]),
    ) {
        let mut text = SceneFile::built_in(name).unwrap().with_count(50).unwrap().text().to_owned();
        let is_digit = |c: char| c.is_ascii_digit() || c == '.' || c == '-';
        let starts_number = |&i: &usize| text[i..].starts_with(is_digit) && text[..i].ends_with([' ', '[']);
        let starts: Vec<_> = (1..text.len()).filter(starts_number).collect();
        let start = *place.get(&starts);
        let end = start + text[start..].find(|c| !is_digit(c)).unwrap();
        text.replace_range(start..end, number);
        prop_assert!(matches!(SceneFile::fuzz(text.as_bytes()), Ok(()) | Err(Error::Input(_))));
    }
}
