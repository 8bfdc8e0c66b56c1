//! The argument by which `verify` and `bench` pick from their lists.

use std::str::FromStr;

/// A workload, and the check of its kernels. Scripts look reports up by the released names, so each keeps its own,
/// and stands for the other in a filter.
const COUNTERPARTS: [[&str; 2]; 17] = [
    ["reduce/sum", "stream/reduce/sum"],
    ["reduce/sum", "stream/reduce"],
    ["life/day-and-night", "life/other-rule"],
    ["life/thesis", "life/plane"],
    ["nbody/hermite-single", "nbody/force-single"],
    ["nbody/hermite-double-single", "nbody/force-double-single"],
    ["nbody/block-steps", "nbody/block"],
    ["grid/heat-varying", "grid/heat-5"],
    ["grid/heat-varying-9", "grid/heat-9"],
    ["grid/poisson-varying", "grid/poisson-5"],
    ["grid/poisson-varying-9", "grid/poisson-9"],
    ["particles/uncoupled", "particles/motion"],
    ["qcd/wilson", "qcd/wilson-hop"],
    ["qcd/wilson-cg", "qcd/wilson-free-pion"],
    ["qcd/staggered", "qcd/staggered-hop"],
    ["qcd/staggered-cg", "qcd/staggered-free-pion"],
    ["qcd/sweep", "qcd/heat-bath"],
];

/// Pieces of names, with commas between them.
#[derive(Clone, Default)]
pub(super) struct Filter(Vec<String>);

impl Filter {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Which of `names` it picks, and the first piece that picks none: misspelt, that must not pass for something that
    /// was run. If `exact`, each piece is a whole name.
    pub(super) fn pick(&self, names: &[&str], exact: bool) -> (Vec<bool>, Option<&str>) {
        let (mut picked, mut unmatched) = (vec![false; names.len()], None);
        let matches = |piece: &str, name: &str| if exact { name == piece } else { name.contains(piece) };
        for piece in self.0.iter().map(String::as_str) {
            let pairs = COUNTERPARTS.iter().filter(|pair| pair.contains(&piece));
            let mut spellings = [piece].into_iter().chain(pairs.flatten().copied());
            match spellings.find(|spelling| names.iter().any(|name| matches(spelling, name))) {
                Some(found) => {
                    picked.iter_mut().zip(names).for_each(|(picked, name)| *picked |= matches(found, name))
                }
                None => _ = unmatched.get_or_insert(piece),
            }
        }
        (picked, unmatched)
    }
}

impl FromStr for Filter {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(text.split(',').map(str::trim).filter(|piece| !piece.is_empty()).map(String::from).collect()))
    }
}
