//! Checks of the stream library.

pub(crate) mod banded;
mod fft;
mod foreign;
mod gather;
mod passes;
#[cfg(test)]
mod properties;
mod reduce;
mod scan;
mod scatter;
mod sort;

use crate::verify::Check;

pub(crate) fn checks() -> Vec<Check> {
    let parts = [
        passes::checks(),
        reduce::checks(),
        gather::checks(),
        scatter::checks(),
        sort::checks(),
        scan::checks(),
        banded::checks(),
        fft::checks(),
        foreign::checks(),
    ];
    parts.into_iter().flatten().collect()
}
