//! Random numbers that depend only on the seed, the particle and the step, as a kernel's must.

use glam::DVec3;

/// The twin of `glsl/particles/lib/dice.glsl`.
pub(in super::super) struct Random(u32);

impl Random {
    pub(in super::super) fn new(seed: u32, index: usize, step: usize) -> Self {
        Self(scramble(scramble(scramble(seed) ^ step as u32).wrapping_add(index as u32)))
    }

    /// Three numbers between 0 and 1, of ten bits each.
    pub(in super::super) fn uniform(&mut self) -> DVec3 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        let bits = scramble(self.0);
        DVec3::from([0, 10, 20].map(|shift| (f64::from(bits >> shift & 1023) + 0.5) / 1024.0))
    }

    /// Nearly uniform in the unit ball. A sum of three uniform numbers is bell-shaped and never zero, which
    /// gives a direction; the largest of three has the density r², which gives the distance.
    pub(in super::super) fn in_ball(&mut self) -> DVec3 {
        let [x, y, z, distance] = [(); 4].map(|()| self.uniform());
        let direction = DVec3::new(x.element_sum(), y.element_sum(), z.element_sum()) - 1.5;
        distance.max_element() * direction.normalize()
    }
}

/// The finishing rounds of Appleby's MurmurHash3.
fn scramble(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ (bits >> 13)).wrapping_mul(0xc2b2_ae35);
    bits ^ (bits >> 16)
}
