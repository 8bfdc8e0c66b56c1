//! `quadpass grid`.

mod checking;
mod denoise;
mod direct;
mod figures;
mod heat;
mod layers;
mod paper;
mod poisson;
mod precision;
mod refusals;
mod sides;

use crate::support::Folder;

/// The nodes of a test problem.
#[derive(Clone, Copy, Debug)]
struct Grid {
    columns: usize,
    rows: usize,
}

impl Grid {
    fn spacing(self) -> f64 {
        1.0 / (self.columns - 1) as f64
    }

    fn sample(self, function: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        let at = |index: usize| index as f64 * self.spacing();
        (0..self.columns * self.rows)
            .map(|node| function(at(node % self.columns), at(node / self.columns)))
            .collect()
    }

    /// Writes a function's samples to a file, and returns them.
    fn write(self, folder: &Folder, name: &str, function: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        let values = self.sample(function);
        folder.write_npy(name, &[self.rows as u64, self.columns as u64], values.clone());
        values
    }

    fn read(self, folder: &Folder, name: &str) -> Vec<f64> {
        let (shape, values) = folder.read_npy(name);
        assert_eq!(shape, [self.rows as u64, self.columns as u64]);
        values
    }
}

/// A coefficient that varies smoothly twenty-fold, and jumps ten-fold more at the rim of a disc.
fn rough_coefficient(x: f64, y: f64) -> f64 {
    let smooth = (1.5 * (5.0 * x + 1.0).sin() * (7.0 * y).cos()).exp();
    if (x - 0.4).hypot(y - 0.3) < 0.17 { 10.0 * smooth } else { smooth }
}

/// The largest difference, over the largest expected value.
fn relative_error(actual: &[f64], expected: &[f64]) -> f64 {
    assert!(actual.len() == expected.len() && actual.iter().all(|value| value.is_finite()));
    let error = actual.iter().zip(expected).map(|(a, e)| (a - e).abs()).fold(0.0, f64::max);
    error / expected.iter().map(|e| e.abs()).fold(0.0, f64::max)
}

#[test]
fn looking_writes_pictures_and_changes_no_result() {
    let folder = Folder::new();
    for problem in
        ["heat --steps 7", "heat --scheme implicit --steps 2", "denoise --steps 3 --backend cpu", "poisson"]
    {
        let command = format!("grid {problem} --size 27x19 --out u.npy");
        let passes = folder.json(&command)["passes"].clone();
        let unseen = folder.read("u.npy");
        let watched =
            folder.json(&format!("{command} --image u.png --movie u.gif --frames 3 --picture-size 200x150"));
        assert!(folder.read("u.npy") == unseen && watched["passes"] == passes, "{problem}");
        assert!(folder.read("u.png").starts_with(b"\x89PNG") && folder.read("u.gif").starts_with(b"GIF"));
        ["u.png", "u.gif"].into_iter().for_each(|name| std::fs::remove_file(folder.path(name)).unwrap());
    }
}
