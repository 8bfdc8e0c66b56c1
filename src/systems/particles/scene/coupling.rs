//! How particles act on one another, and the constants that follow from their number and size.
//!
//! Each coupling's stiffness is given as a speed of sound, which means the same at every resolution.

use std::f64::consts::PI;

use glam::DVec3;

use super::values::{Fraction, Pair};
use super::{Cuboid, tables};

#[derive(Debug, Clone)]
pub(in super::super) enum Coupling {
    None,
    Cloth(Cloth),
    Collisions(Collisions),
    Fluid(Fluid),
}

impl Coupling {
    pub(in super::super) fn sound_speed(&self) -> Option<f64> {
        match self {
            Self::None => None,
            Self::Cloth(cloth) => Some(cloth.sound_speed),
            Self::Collisions(collisions) => Some(collisions.sound_speed),
            Self::Fluid(fluid) => Some(fluid.sound_speed),
        }
    }
}

/// A sheet of particles, row after row. Springs join each to its four nearest neighbours, its four
/// diagonal ones (shear) and the four next but one (bend).
#[derive(Debug, Clone)]
pub(in super::super) struct Cloth {
    pub(in super::super) columns: usize,
    pub(in super::super) corner: DVec3,
    /// From a particle at rest to the next in its row, and to the next in its column.
    pub(in super::super) spacing: [DVec3; 2],
    pub(in super::super) shortest: f64,
    pub(in super::super) pinned: Vec<usize>,
    sound_speed: f64,
    pub(in super::super) stiffness: f64,
    pub(in super::super) damping: f64,
    /// The strengths of those springs, as shares of the nearest neighbours'.
    pub(in super::super) shear: f64,
    pub(in super::super) bend: f64,
}

impl Cloth {
    pub(super) fn new(table: &tables::Cloth, count: usize) -> Self {
        let (across, down) = (table.edges.0.0, table.edges.1.0);
        let columns = Self::columns(count, across.length() / down.length());
        let gaps = [columns - 1, count.div_ceil(columns) - 1].map(|gaps| gaps as f64);
        let spacing = [across / gaps[0].max(1.0), down / gaps[1].max(1.0)];
        let nearest = |pin: &Pair<Fraction>| {
            let (column, row) = ((pin.0.0 * gaps[0]).round() as usize, (pin.1.0 * gaps[1]).round() as usize);
            let index = row * columns + column;
            if index < count { index } else { index - columns }
        };
        // A single row or column has no springs across it.
        let used = (0..2).filter(|&edge| gaps[edge] > 0.0).map(|edge| spacing[edge].length());
        let shortest = used.reduce(f64::min).unwrap_or(across.length());
        let frequency = table.sound_speed.0 / shortest;
        Self {
            columns,
            corner: table.corner.0,
            spacing,
            shortest,
            pinned: table.pins.iter().map(nearest).collect(),
            sound_speed: table.sound_speed.0,
            stiffness: frequency * frequency,
            damping: 2.0 * table.damping.map_or(0.05, |ratio| ratio.0) * frequency,
            shear: table.shear.map_or(0.25, |share| share.0),
            bend: table.bend.map_or(0.02, |share| share.0),
        }
    }

    /// Near to square cells, with a full last row if `count` has a divisor that allows it.
    fn columns(count: usize, aspect: f64) -> usize {
        let ideal = (count as f64 * aspect).sqrt().clamp(1.0, count as f64);
        let unevenness = |columns: &usize| (*columns as f64 / ideal).ln().abs();
        let near = (ideal / 1.3).ceil() as usize..=(ideal * 1.3) as usize;
        near.filter(|&columns| count.is_multiple_of(columns))
            .min_by(|a, b| unevenness(a).total_cmp(&unevenness(b)))
            .unwrap_or(ideal.round() as usize)
    }

    pub(in super::super) fn rest_position(&self, index: usize) -> DVec3 {
        let (row, column) = (index / self.columns, index % self.columns);
        self.corner + column as f64 * self.spacing[0] + row as f64 * self.spacing[1]
    }
}

/// Balls that overlap push each other apart through a spring and a dashpot.
#[derive(Debug, Clone)]
pub(in super::super) struct Collisions {
    pub(in super::super) diameter: f64,
    sound_speed: f64,
    pub(in super::super) stiffness: f64,
    pub(in super::super) damping: f64,
}

impl Collisions {
    pub(super) fn new(table: &tables::Collisions, radius: f64) -> Self {
        let stiffness = (table.sound_speed.0 / (2.0 * radius)).powi(2);
        // A contact is half a swing of a damped oscillator, whose reduced mass is 1/2.
        let decay = table.restitution.0.max(f64::MIN_POSITIVE).ln().abs();
        let damping_ratio = decay / decay.hypot(PI);
        Self {
            diameter: 2.0 * radius,
            sound_speed: table.sound_speed.0,
            stiffness,
            damping: damping_ratio * (2.0 * stiffness).sqrt(),
        }
    }
}

/// Weakly compressible water. Densities are in units of the rest density.
#[derive(Debug, Clone)]
pub(in super::super) struct Fluid {
    /// The support radius: the distance at which the smoothing kernel ends.
    pub(in super::super) reach: f64,
    /// What a particle adds to the density at its own place.
    pub(in super::super) weight: f64,
    pub(in super::super) sound_speed: f64,
    /// The kinematic viscosity.
    pub(in super::super) viscosity: f64,
    pub(in super::super) rest_density: f64,
    /// The walls, in which the water is mirrored.
    pub(in super::super) tank: Cuboid,
}

impl Fluid {
    /// The reach in particle spacings, which gives about 57 neighbours.
    const REACH: f64 = 2.4;

    pub(super) fn new(table: &tables::Fluid, radius: f64, tank: Cuboid) -> Self {
        let reach = Self::REACH * 2.0 * radius;
        // Chosen so that the starting lattice has exactly the rest density.
        let sites = (0..125).map(|i| DVec3::new((i % 5).into(), (i / 5 % 5).into(), (i / 25).into()) - 2.0);
        let weight = 1.0 / sites.map(|site| Self::kernel(site.length() / Self::REACH)).sum::<f64>();
        Self {
            reach,
            weight,
            sound_speed: table.sound_speed.0,
            // Enough to damp sound at the scale of the particles, and less as they shrink.
            viscosity: table.viscosity.map_or(0.005 * reach * table.sound_speed.0, |given| given.0),
            rest_density: table.density.map_or(1000.0, |given| given.0),
            tank,
        }
    }

    /// Wendland's C² function of `q`, the distance over the support radius.
    pub(in super::super) fn kernel(q: f64) -> f64 {
        let rest = (1.0 - q).max(0.0);
        rest * rest * rest * rest * (1.0 + 4.0 * q)
    }

    /// Pressure over the rest density. Water under tension would clump, so there is none.
    pub(in super::super) fn pressure(&self, density: f64) -> f64 {
        self.sound_speed * self.sound_speed * (density - 1.0).max(0.0)
    }

    /// The distance between the nodes of the array in which the classic path adds up footprints.
    pub(in super::super) fn node_spacing(&self) -> f64 {
        self.reach / Self::NODES_IN_REACH as f64
    }

    pub(in super::super) const NODES_IN_REACH: usize = 4;
}
