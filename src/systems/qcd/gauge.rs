//! A gauge configuration in host memory, as the files hold it and as every path starts from it.

use num_complex::Complex64 as Complex;
use rayon::prelude::*;

use super::lattice::{Lattice, Site};
use super::su3::Matrix;
use crate::error::{Result, refuse};

/// How far a link may be from SU(3). Files in f32 are within 1e-6.
const UNITARITY: f64 = 1e-5;

/// One SU(3) matrix U_μ(x) on the link from each site x to each of its four forward neighbours, in f64.
#[derive(Clone, PartialEq)]
pub struct Gauge {
    pub(super) lattice: Lattice,
    /// Sites in natural order, with the four directions of each together.
    pub(super) links: Vec<Matrix>,
}

impl Gauge {
    /// The free field: every link is the identity.
    ///
    /// # Errors
    /// If the host has too little memory for it.
    pub fn unit(lattice: Lattice) -> Result<Self> {
        Ok(Self { lattice, links: filled(4 * lattice.volume(), Matrix::IDENTITY)? })
    }

    /// A configuration of the given links, each a 3×3 matrix row by row. The four links of a site come together,
    /// along x, y, z and t. Among the sites, x runs fastest and t slowest.
    ///
    /// ```
    /// use quadpass::Backend;
    /// use quadpass::systems::qcd::{Complex64, Gauge, Lattice};
    ///
    /// // Every link turns the first two colours by opposite phases. They commute, so the plaquette is 1.
    /// let (phase, zero) = (Complex64::cis(0.3), Complex64::ZERO);
    /// let link = [[phase, zero, zero], [zero, phase.conj(), zero], [zero, zero, Complex64::ONE]];
    /// let lattice = Lattice::new([2, 2, 2, 4])?;
    /// let gauge = Gauge::from_links(lattice, vec![link; 4 * lattice.volume()])?;
    /// assert!((gauge.measure(&Backend::Cpu)?.plaquette() - 1.0).abs() < 1e-12);
    /// # Ok::<(), quadpass::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless there are four links for each site, and all are in SU(3) to within 10⁻⁵, as a file's must be.
    pub fn from_links(lattice: Lattice, links: Vec<[[Complex; 3]; 3]>) -> Result<Self> {
        let needed = 4 * lattice.volume();
        if links.len() != needed {
            refuse!(
                "a {lattice} lattice has {needed} links, four for each site, but {} were given",
                links.len()
            );
        }
        Self { lattice, links: links.into_iter().map(Matrix).collect() }.validated()
    }

    /// The links, in the order that [`from_links`](Self::from_links) takes.
    pub fn links(&self) -> impl ExactSizeIterator<Item = [[Complex; 3]; 3]> {
        self.links.iter().map(|link| link.0)
    }

    /// The lattice on which it lives.
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// Refuses links that are not in SU(3), and names the first.
    pub(super) fn validated(self) -> Result<Self> {
        let Some(first) = self.links.par_iter().position_first(|link| !is_su3(link)) else {
            return Ok(self);
        };
        let count = self.links.par_iter().filter(|link| !is_su3(link)).count();
        let link = &self.links[first];
        let fault = match link.unitarity_error() {
            error if error.is_infinite() => "is not unitary: it holds NaN or a huge number".to_owned(),
            error if error > UNITARITY => format!("is not unitary: U U† is off by {error:.1e}"),
            _ => format!("has the determinant {:.5}, as if a phase were folded into it", link.determinant()),
        };
        refuse!(
            "{count} of {} links are not in SU(3) to within {UNITARITY:e}; the first, from site {:?} along {}, \
             {fault}",
            self.links.len(),
            self.lattice.site(first / 4),
            ["x", "y", "z", "t"][first % 4],
        )
    }

    /// U_μ(x).
    #[inline]
    pub(super) fn link(&self, site: Site, mu: usize) -> &Matrix {
        &self.links[4 * self.lattice.index(site) + mu]
    }
}

impl std::fmt::Debug for Gauge {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Gauge").field("lattice", &self.lattice).finish_non_exhaustive()
    }
}

/// Means over a configuration, each of which is 1 on the free field.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Observables {
    /// ⅓ Re tr of the product of links around a square, over the three planes of space.
    pub plaquette_spatial: f64,
    /// The same over the three planes that include time.
    pub plaquette_temporal: f64,
    /// ⅓ Re tr of a link.
    pub link_trace: f64,
    /// ⅓ tr of the product of links once around time.
    pub polyakov: Complex,
}

impl Observables {
    /// The plaquette over all six planes.
    pub fn plaquette(&self) -> f64 {
        (self.plaquette_spatial + self.plaquette_temporal) / 2.0
    }
}

pub(super) fn is_su3(link: &Matrix) -> bool {
    // Rows that are each off by half the tolerance put the determinant off by one and a half.
    link.unitarity_error() <= UNITARITY && (link.determinant() - 1.0).norm() <= 2.0 * UNITARITY
}

/// `vec![value; count]` for the largest allocations, whose failure must be an error and not an abort.
pub(super) fn filled<T: Clone>(count: usize, value: T) -> Result<Vec<T>> {
    crate::host::filled(count, value, "one field of this lattice")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_from_data_keep_their_order_and_are_checked_as_a_file_s_are() {
        let lattice = Lattice::new([2, 4, 2, 2]).unwrap();
        let mut links: Vec<_> = Gauge::unit(lattice).unwrap().links().collect();
        let place = 4 * (1 + 2 * 3) + 2;
        links[place].rotate_left(1);
        let gauge = Gauge::from_links(lattice, links.clone()).unwrap();
        assert_eq!(gauge.link([1, 3, 0, 0], 2).0, links[place]);
        assert!(gauge.links().eq(links.iter().copied()));

        let refusal = |links: &[_]| Gauge::from_links(lattice, links.to_vec()).unwrap_err().to_string();
        assert!(refusal(&links[1..]).contains("has 128 links, four for each site, but 127"));
        links[place].swap(0, 1);
        assert!(refusal(&links).contains("from site [1, 3, 0, 0] along z, has the determinant -1"));
        links[0][0][0].re = f64::NAN;
        assert!(refusal(&links).contains("2 of 128 links"));
    }
}
