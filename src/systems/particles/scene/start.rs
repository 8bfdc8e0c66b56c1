//! Where the particles are before the first step.

use glam::DVec3;

use super::super::cpu::{Random, launch};
use super::{Coupling, Particle, Scene, tables};

#[derive(Debug, Clone)]
pub(super) enum Start {
    Emitters,
    Cloth,
    Blocks(Vec<tables::Block>),
    State(Vec<[f64; 6]>),
}

impl Scene {
    /// The particles before the first step.
    pub(in super::super) fn start(&self) -> Vec<Particle> {
        let moving = |position, velocity| Particle { position, velocity, age: 0.0 };
        let mut particles: Vec<Particle> = match (&self.start, &self.coupling) {
            (Start::State(rows), _) => {
                rows.iter().map(|row| moving(DVec3::from_slice(row), DVec3::from_slice(&row[3..]))).collect()
            }
            (Start::Blocks(blocks), _) => self.fill(blocks),
            (_, Coupling::Cloth(cloth)) => {
                (0..self.count).map(|index| moving(cloth.rest_position(index), DVec3::ZERO)).collect()
            }
            _ => (0..self.count).map(|index| self.waiting(index)).collect(),
        };
        if let Coupling::Cloth(cloth) = &self.coupling {
            for &pin in &cloth.pinned {
                particles[pin] = Particle { velocity: DVec3::ZERO, age: -1.0, ..particles[pin] };
            }
        }
        self.set_ages(&mut particles);
        particles
    }

    /// A particle that waits in its emitter's ball, which may reach through the container's wall.
    fn waiting(&self, index: usize) -> Particle {
        let mut particle = launch(self, index, 0);
        if let Some((walls, _)) = &self.boundaries.container {
            particle.position = particle.position.clamp(walls.min + self.radius, walls.max - self.radius);
        }
        particle
    }

    /// Spreads each emitter's launches evenly over a lifetime.
    fn set_ages(&self, particles: &mut [Particle]) {
        // Particles from a file are all under way, unless the file is this scene's own early state.
        let under_way = matches!(self.start, Start::State(_)) && self.first_step == 0;
        let mut first = 0;
        for emitter in &self.emitters {
            let lifetime = emitter.lifetime as i64;
            let own = &mut particles[first..emitter.end];
            let count = own.len() as i64;
            for (rank, particle) in (0..).zip(own) {
                let age = self.first_step as i64 - 1 - rank * lifetime / count;
                particle.age = if age < 0 && !under_way { age } else { age.rem_euclid(lifetime) } as f64;
            }
            first = emitter.end;
        }
    }

    /// Lays the particles on lattices, layer upon layer, giving each block its share by volume.
    fn fill(&self, blocks: &[tables::Block]) -> Vec<Particle> {
        let spacing = spacing(blocks, self.count);
        let mut particles = Vec::with_capacity(self.count);
        for (block, end) in blocks.iter().zip(share_out(blocks.iter().map(volume), self.count)) {
            let (first, size) = (particles.len(), block.max.0 - block.min.0);
            // A block that is thinner than the spacing has a single layer, which must cover it.
            let pitch = spacing.max((size.x * size.z / (end - first) as f64).sqrt());
            let [columns, rows] = [size.x, size.z].map(|edge| ((edge / pitch).round() as usize).max(1));
            let layers = (end - first).div_ceil(columns.saturating_mul(rows));
            let mut cell = size / DVec3::new(columns as f64, layers as f64, rows as f64);
            if let Coupling::Fluid(fluid) = &self.coupling {
                // Water must have its exact volume, though a last, partial layer then lies above the block.
                let headroom = fluid.tank.max.y - block.min.0.y;
                cell.y = (spacing.powi(3) / (cell.x * cell.z)).min(headroom / layers as f64);
            }
            particles.extend((0..end - first).map(|n| {
                let site = [n % columns, n / columns / rows, n / columns % rows].map(|along| along as f64);
                let mut random = Random::new(self.seed, first + n, 0);
                let offset = random.uniform() - 0.5;
                Particle {
                    position: block.min.0 + cell * (DVec3::from(site) + 0.5 + block.jitter.0 * offset),
                    velocity: block.velocity.0 + block.spread.0 * random.in_ball(),
                    age: 0.0,
                }
            }));
        }
        particles
    }
}

/// The edge of the cube that each of `count` particles has to itself in `blocks`.
pub(super) fn spacing(blocks: &[tables::Block], count: usize) -> f64 {
    (blocks.iter().map(volume).sum::<f64>() / count as f64).cbrt()
}

fn volume(block: &tables::Block) -> f64 {
    (block.max.0 - block.min.0).element_product()
}

/// Divides `count` in proportion to `shares`, and gives the index at which each part ends.
pub(super) fn share_out(
    shares: impl Iterator<Item = f64> + Clone,
    count: usize,
) -> impl Iterator<Item = usize> {
    let total: f64 = shares.clone().sum();
    shares.scan(0.0, move |so_far, share| {
        *so_far += share;
        Some((*so_far / total * count as f64).round() as usize)
    })
}
