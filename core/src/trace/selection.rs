//! Which steps of a long run are kept. A step is a pass or a readback.

use std::collections::HashMap;
use std::ops::RangeInclusive;

/// A run of no more steps than this is kept whole, if its texels fit.
const OPENING: usize = 64;
/// Enough for a reduction to halve the largest texture to one texel.
const FIRST_OF_EACH: u64 = 16;
const MAX_STEPS: usize = 240;
const MAX_TEXEL_BYTES: usize = 12 << 20;

#[derive(Default)]
pub(super) struct Selection {
    /// The passes that the user asked for.
    pub(super) chosen: Option<RangeInclusive<u64>>,
    /// How often each shader has been drawn.
    uses: HashMap<String, u64>,
    kept: usize,
    left_out: bool,
}

impl Selection {
    /// Counts a use of `shader` in or just after the pass of this `number`, when the texels kept so far take `bytes`.
    pub(super) fn keeps(&mut self, number: u64, shader: &str, bytes: usize) -> bool {
        if self.chosen.as_ref().is_some_and(|chosen| !chosen.contains(&number)) {
            return false;
        }
        let uses = match self.uses.get_mut(shader) {
            Some(uses) => uses,
            None => self.uses.entry(shader.to_owned()).or_default(),
        };
        *uses += 1;
        let keep = if self.kept >= MAX_STEPS || bytes >= MAX_TEXEL_BYTES {
            false
        } else if self.chosen.is_some() {
            true
        } else if 3 * self.kept >= 2 * MAX_STEPS || 3 * bytes >= 2 * MAX_TEXEL_BYTES {
            // The last of the room is for shaders that have not been seen yet.
            *uses <= 2
        } else {
            // Later passes come in pairs, in which the textures can be seen to swap.
            let landmark = uses.is_power_of_two() || (*uses - 1).is_power_of_two();
            (self.kept < OPENING && !self.left_out) || *uses <= FIRST_OF_EACH || landmark
        };
        self.kept += usize::from(keep);
        self.left_out |= !keep;
        keep
    }

    /// Tells the reader of the page what was kept.
    pub(super) fn statement(&self) -> String {
        if let Some((first, last)) = self.chosen.clone().map(RangeInclusive::into_inner) {
            let room =
                format!(", as far as {MAX_STEPS} steps and {} MiB of texels go", MAX_TEXEL_BYTES >> 20);
            let last = if last == u64::MAX { "the last".to_owned() } else { last.to_string() };
            return format!(
                "These are the passes {first} to {last}{}.",
                if self.left_out { &room } else { "" }
            );
        }
        if !self.left_out {
            return "Every pass and readback is here.".to_owned();
        }
        format!(
            "This is a selection: the first {OPENING} steps, the first {FIRST_OF_EACH} uses of each shader, \
             and then its uses 32 and 33, 64 and 65, and so on. A page holds at most {MAX_STEPS} steps and \
             {} MiB of texels; the last third of either goes only to the first two uses of a shader.",
            MAX_TEXEL_BYTES >> 20
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_its_opening_some_pairs_and_a_late_shader() {
        let mut selection = Selection::default();
        let kept: Vec<u64> = (1..=300).filter(|_| selection.keeps(1, "step", 0)).collect();
        assert_eq!(kept, (1..=65).chain([128, 129, 256, 257]).collect::<Vec<_>>());
        assert_eq!((1..=30).filter(|_| selection.keeps(1, "reduce", 0)).count(), 17);
        assert!(selection.statement().starts_with("This is a selection"));
    }

    #[test]
    fn chosen_passes_are_all_kept_and_no_others() {
        let mut selection = Selection { chosen: Some(1000..=1099), ..Selection::default() };
        assert!((1..=5000).filter(|&pass| selection.keeps(pass, "step", 0)).eq(1000..=1099));
        assert_eq!(selection.statement(), "These are the passes 1000 to 1099.");
    }

    #[test]
    fn neither_many_shaders_nor_large_textures_pass_the_bounds() {
        let mut selection = Selection::default();
        assert_eq!(
            (0..5000).filter(|step| selection.keeps(1, &(step / 10).to_string(), 0)).count(),
            MAX_STEPS
        );
        assert!(!Selection::default().keeps(1, "step", MAX_TEXEL_BYTES));
    }
}
