//! The fluid in f64, written from its equations, and the stencils on a torus that it is made of. The gallery's tests
//! and the course's last exercise are marked against it.

/// A plane whose edges meet, with its channels side by side.
pub struct Torus<'a>(pub &'a [f64], pub [usize; 2]);

impl Torus<'_> {
    pub fn at(&self, [x, y]: [i32; 2], channel: usize) -> f64 {
        let [width, height] = self.1;
        let texel = y.rem_euclid(height as i32) as usize * width + x.rem_euclid(width as i32) as usize;
        self.0[texel * (self.0.len() / (width * height)) + channel]
    }

    pub fn around(&self, [x, y]: [i32; 2], channel: usize) -> f64 {
        [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]].iter().map(|&node| self.at(node, channel)).sum()
    }

    fn difference(&self, [x, y]: [i32; 2], axis: usize, channel: usize) -> f64 {
        let [dx, dy] = [[1, 0], [0, 1]][axis];
        self.at([x + dx, y + dy], channel) - self.at([x - dx, y - dy], channel)
    }

    fn between(&self, [x, y]: [f64; 2], channel: usize) -> f64 {
        let (i, j, s, t) = (x.floor() as i32, y.floor() as i32, x - x.floor(), y - y.floor());
        let row = |j| (1.0 - s) * self.at([i, j], channel) + s * self.at([i + 1, j], channel);
        (1.0 - t) * row(j) + t * row(j + 1)
    }
}

/// A plane with the `value` of each node and channel.
pub fn each(
    [width, height]: [usize; 2],
    channels: usize,
    value: impl Fn([i32; 2], usize) -> f64,
) -> Vec<f64> {
    let node = |texel: usize| [(texel % width) as i32, (texel / width) as i32];
    (0..width * height * channels).map(|index| value(node(index / channels), index % channels)).collect()
}

/// The state of `fluid/program.toml` on a square grid.
pub struct Fluid {
    pub side: usize,
    pub velocity: Vec<f64>,
    pub dye: Vec<f64>,
    pub pressure: Vec<f64>,
}

impl Fluid {
    const DT: f64 = 0.01;
    const SWEEPS: usize = 30;

    pub fn step(&mut self) {
        let (size, n) = ([self.side; 2], self.side as f64);
        let moved = self.carried(&self.velocity, 2);
        let slope = |node, axis| Torus(&moved, size).difference(node, axis, axis) * n / 2.0;
        let divergence = each(size, 1, |node, _| slope(node, 0) + slope(node, 1));
        for _ in 0..Self::SWEEPS {
            let (pressure, source) = (Torus(&self.pressure, size), Torus(&divergence, size));
            self.pressure =
                each(size, 1, |node, _| (pressure.around(node, 0) - source.at(node, 0) / (n * n)) / 4.0);
        }
        let gradient = |node, axis| Torus(&self.pressure, size).difference(node, axis, 0) * n / 2.0;
        self.velocity = each(size, 2, |node, axis| Torus(&moved, size).at(node, axis) - gradient(node, axis));
        self.dye = self.carried(&self.dye, 3);
    }

    fn carried(&self, quantity: &[f64], channels: usize) -> Vec<f64> {
        let (size, reach) = ([self.side; 2], Self::DT * self.side as f64);
        each(size, channels, |node, channel| {
            let origin =
                |axis: usize| f64::from(node[axis]) - reach * Torus(&self.velocity, size).at(node, axis);
            Torus(quantity, size).between([origin(0), origin(1)], channel)
        })
    }
}
