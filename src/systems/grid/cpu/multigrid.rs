//! The multigrid cycle in f64, a node at a time. `tuned/multigrid.rs` describes the method.

use super::super::boundary::Unknowns;
use super::super::field::{Field, Window, tabulate};
use super::super::matrix::Matrix;
use super::super::medium::{outflow, total};
use super::super::solver::{LevelTables, SMOOTHING_WEIGHTS};

/// How much of each corner of its coarse cell a fine node takes, as `[row][column]`. They sum to 1.
type Shares = [[f64; 2]; 2];

/// The grids from the finest down.
pub(in super::super) struct Multigrid {
    levels: Vec<Level>,
}

struct Level {
    unknowns: Unknowns,
    operator: Operator,
    /// The interpolation from the next level; empty on the last.
    shares: Vec<Shares>,
    rhs: Field,
    x: Field,
    scratch: Field,
}

enum Operator {
    Finest(Matrix),
    Coarse { weights: Vec<Window>, mass: Field },
}

impl Multigrid {
    pub(in super::super) fn new(matrix: &Matrix) -> Self {
        let mut levels = vec![Level::new(Operator::Finest(matrix.clone()), matrix.unknowns)];
        for (finer, &unknowns) in matrix.hierarchy()[1..].iter().enumerate() {
            let [columns, rows] = unknowns.nodes;
            let fine = &mut levels[finer];
            fine.shares = tabulate(fine.x.columns, fine.x.rows, |x, y| fine.shares_of(x, y));
            let mut mass = Field::zeros(columns, rows);
            fine.restrict(&mut mass, unknowns, |x, y| fine.operator.mass(x, y));
            let weights = tabulate(columns, rows, |x, y| {
                if unknowns.contains(x, y) { fine.coarse_weights(x, y) } else { Window::default() }
            });
            levels.push(Level::new(Operator::Coarse { weights, mass }, unknowns));
        }
        Self { levels }
    }

    /// Sets z ≈ A⁻¹r by one V-cycle.
    pub(in super::super) fn cycle(&mut self, r: &Field, z: &mut Field) {
        self.levels[0].rhs.values.copy_from_slice(&r.values);
        v_cycle(&mut self.levels);
        std::mem::swap(z, &mut self.levels[0].x);
    }

    /// What each coarse grid holds after a cycle.
    pub(in super::super) fn tables(&self) -> Vec<LevelTables> {
        let tables = |pair: &[Level]| {
            let (fine, Level { unknowns, operator, rhs, x, .. }) = (&pair[0], &pair[1]);
            let shares = |(x, y): (usize, usize)| fine.shares[y * fine.x.columns + x].concat();
            LevelTables {
                shares: fine.unknowns.each().flat_map(shares).collect(),
                links: unknowns.each().flat_map(|(x, y)| operator.weights(x, y).concat()).collect(),
                mass: Field::on(*unknowns, |x, y| operator.mass(x, y)),
                rhs: rhs.clone(),
                x: x.clone(),
            }
        };
        self.levels.windows(2).map(tables).collect()
    }
}

fn v_cycle(levels: &mut [Level]) {
    let Some((level, coarser)) = levels.split_first_mut() else { return };
    level.x.values.fill(0.0);
    level.smooth();
    if !coarser.is_empty() {
        level.scratch.update(level.unknowns, |x, y, _| {
            level.rhs.at(x, y) - level.operator.row_times(&level.x, x, y).0
        });
        let Level { rhs, unknowns, .. } = &mut coarser[0];
        level.restrict(rhs, *unknowns, |x, y| level.scratch.at(x, y));
        v_cycle(coarser);
        level.interpolate(&coarser[0].x);
    }
    level.smooth();
}

impl Operator {
    fn mass(&self, x: usize, y: usize) -> f64 {
        match self {
            Self::Finest(matrix) => matrix.mass * matrix.area(x, y),
            Self::Coarse { mass, .. } => mass.at(x, y),
        }
    }

    fn weights(&self, x: usize, y: usize) -> Window {
        match self {
            Self::Finest(matrix) => matrix.links(x, y),
            Self::Coarse { weights, mass } => weights[y * mass.columns + x],
        }
    }

    /// One element of Au, and half the sum of its row's magnitudes.
    #[inline]
    fn row_times(&self, u: &Field, x: usize, y: usize) -> (f64, f64) {
        match self {
            Self::Finest(matrix) => {
                let (product, diagonal) = matrix.row_times(u, x, y);
                (product, diagonal - self.mass(x, y) / 2.0)
            }
            Self::Coarse { weights, mass } => {
                let (weights, mass) = (&weights[y * mass.columns + x], mass.at(x, y));
                let attracting: f64 = weights.as_flattened().iter().map(|weight| weight.max(0.0)).sum();
                (mass * u.at(x, y) + outflow(weights, &u.window(x, y)), mass / 2.0 + attracting)
            }
        }
    }
}

impl Level {
    fn new(operator: Operator, unknowns: Unknowns) -> Self {
        let zeros = || Field::zeros(unknowns.nodes[0], unknowns.nodes[1]);
        Self { unknowns, operator, shares: Vec::new(), rhs: zeros(), x: zeros(), scratch: zeros() }
    }

    fn smooth(&mut self) {
        for weight in SMOOTHING_WEIGHTS {
            self.scratch.update(self.unknowns, |x, y, _| {
                let (product, scale) = self.operator.row_times(&self.x, x, y);
                self.x.at(x, y) + weight * (self.rhs.at(x, y) - product) / scale
            });
            std::mem::swap(&mut self.x, &mut self.scratch);
        }
    }

    /// Adds P times `coarse` to x.
    fn interpolate(&mut self, coarse: &Field) {
        let columns = self.x.columns;
        self.x.update(self.unknowns, |x, y, value| {
            let shares = &self.shares[y * columns + x];
            // A node on a line of the coarse grid takes nothing from the next one, which may not exist.
            let corner =
                |row: usize, column: usize| shares[row][column] * coarse.at((x + column) / 2, (y + row) / 2);
            value + corner(0, 0) + corner(0, 1) + corner(1, 0) + corner(1, 1)
        });
    }

    /// Sets `coarse` to Pᵀ times the fine values.
    fn restrict(&self, coarse: &mut Field, unknowns: Unknowns, fine: impl Fn(usize, usize) -> f64 + Sync) {
        coarse.update(unknowns, |column, row, _| {
            self.around(2 * column, 2 * row).map(|(x, y)| self.share(x, y, column, row) * fine(x, y)).sum()
        });
    }

    /// The entry of P for a fine node and a corner of its cell.
    fn share(&self, x: usize, y: usize, column: usize, row: usize) -> f64 {
        self.shares[y * self.x.columns + x][row - y / 2][column - x / 2]
    }

    /// A node's row of P, chosen so that as little as possible flows into the node.
    fn shares_of(&self, x: usize, y: usize) -> Shares {
        let by_position = |at: usize, nodes: usize| match at % 2 {
            0 => [1.0, 0.0],
            _ if at + 1 == nodes => [0.0, 1.0],
            _ => [0.5, 0.5],
        };
        let (across, up) = (by_position(x, self.x.columns), by_position(y, self.x.rows));
        let bilinear = up.map(|up| across.map(|across| across * up));
        if !self.unknowns.contains(x, y) {
            return bilinear;
        }
        let weights = self.operator.weights(x, y);
        let column = |x: usize| weights.iter().map(|row| row[x]).sum::<f64>().max(0.0);
        let row = |y: usize| weights[y].iter().sum::<f64>().max(0.0);
        let pulls = match (x % 2, y % 2) {
            (0, 0) => bilinear,
            (1, 0) => [[column(0), column(2)], [0.0, 0.0]],
            (0, 1) => [[row(0), 0.0], [row(2), 0.0]],
            _ => self.pulls_on_middle(x, y, &weights),
        };
        let sum: f64 = pulls.as_flattened().iter().sum();
        if sum > 0.0 { pulls.map(|row| row.map(|pull| pull / sum)) } else { bilinear }
    }

    /// The middle of a cell follows its eight neighbours, whose shares are already settled.
    fn pulls_on_middle(&self, x: usize, y: usize, weights: &Window) -> Shares {
        let mut pulls = Shares::default();
        for (near_x, near_y) in self.around(x, y).filter(|&near| near != (x, y)) {
            let (weight, shares) = (weights[near_y + 1 - y][near_x + 1 - x], self.shares_of(near_x, near_y));
            for (column, row) in corners(near_x, near_y) {
                pulls[row - y / 2][column - x / 2] += weight * shares[row - near_y / 2][column - near_x / 2];
            }
        }
        pulls
    }

    /// The links of an inner coarse node, from its row of PᵀAP.
    fn coarse_weights(&self, column: usize, row: usize) -> Window {
        let mut links = Window::default();
        for (x, y) in self.around(2 * column, 2 * row) {
            let share = self.share(x, y, column, row);
            let mut weights = self.operator.weights(x, y);
            weights[1][1] = -total(&weights);
            for (near_x, near_y) in self.around(x, y).filter(|_| share != 0.0) {
                let weight = share * weights[near_y + 1 - y][near_x + 1 - x];
                for (to_column, to_row) in corners(near_x, near_y) {
                    links[to_row + 1 - row][to_column + 1 - column] +=
                        weight * self.share(near_x, near_y, to_column, to_row);
                }
            }
        }
        links[1][1] = 0.0;
        links
    }

    /// A node and those of its eight neighbours that are on the grid.
    fn around(&self, x: usize, y: usize) -> impl Iterator<Item = (usize, usize)> {
        let along = |at: usize, nodes: usize| at.saturating_sub(1)..nodes.min(at + 2);
        along(y, self.x.rows).flat_map(move |y| along(x, self.x.columns).map(move |x| (x, y)))
    }
}

/// The one, two or four coarse nodes that a fine node lies on or between.
fn corners(x: usize, y: usize) -> impl Iterator<Item = (usize, usize)> {
    (y / 2..=y.div_ceil(2)).flat_map(move |row| (x / 2..=x.div_ceil(2)).map(move |column| (column, row)))
}
