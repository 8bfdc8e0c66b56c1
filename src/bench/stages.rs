//! Whether a card would be far faster on the other stage. No query tells, so both are timed.

use super::{Scale, Waker, measure, probes};
use crate::error::Result;
use crate::stream::{Backend, Gpu, Stage, Variant};

/// Beyond what noise, or a change of clock between the two timings, explains.
const FAR_FASTER: f64 = 6.0;

/// The stage that `gpu` is not on, and its gain in arithmetic, if that is large. It takes a few tenths of a second.
pub(crate) fn faster_stage(gpu: &Gpu) -> Option<(Stage, f64)> {
    if gpu.device().software {
        return None;
    }
    // A stage that cannot be opened or timed is no advice.
    compare(gpu.stage(), |stage| seconds(gpu, stage).ok())
}

fn compare(ours: Stage, seconds: impl Fn(Stage) -> Option<f64>) -> Option<(Stage, f64)> {
    let other = if ours == Stage::Fragment { Stage::Compute } else { Stage::Fragment };
    let theirs = seconds(other)?;
    Some((other, seconds(ours)? / theirs)).filter(|&(_, gain)| gain > FAR_FASTER)
}

/// On a context of its own, so that no trace or count of the run sees it.
fn seconds(like: &Gpu, stage: Stage) -> Result<f64> {
    let mut options = like.options();
    (options.stage, options.shaders) = (stage, None);
    let gpu = Gpu::open(&options)?;
    let probe = probes::multiply_add(&gpu, Scale::FULL)?;
    Ok(measure(&Backend::Gl(gpu, Variant::Tuned), &Waker::default(), Scale::FULL, probe)?.fastest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_far_faster_stage_that_works_is_advised() {
        let card = |compute| move |stage| if stage == Stage::Compute { compute } else { Some(30.0) };
        assert_eq!(compare(Stage::Fragment, card(Some(1.0))), Some((Stage::Compute, 30.0)));
        assert_eq!(compare(Stage::Compute, card(Some(300.0))), Some((Stage::Fragment, 10.0)));
        assert_eq!(compare(Stage::Compute, card(Some(1.0))), None);
        assert_eq!(compare(Stage::Fragment, card(Some(15.0))), None);
        assert_eq!(compare(Stage::Fragment, card(None)), None);
    }
}
