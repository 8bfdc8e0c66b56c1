//! What a check of one run has shown, which may be nothing.

use super::Comparison;

/// The outcome of comparing a run with the CPU path, in one part or several.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    parts: Vec<Part>,
    /// Why agreement shows nothing, if it does not.
    doubt: Option<String>,
}

#[derive(Clone, Debug)]
struct Part {
    what: String,
    worst: Comparison,
    /// An error above this would have shown.
    bound: f64,
}

impl Verdict {
    /// `what` was compared, in words such as "every node after 20 steps".
    pub(crate) fn new(what: impl Into<String>, worst: Comparison) -> Self {
        Self { parts: vec![Part { what: what.into(), bound: worst.bound, worst }], doubt: None }
    }

    /// Nothing could be compared, for this `reason`.
    pub(crate) fn nothing(reason: impl Into<String>) -> Self {
        Self { parts: Vec::new(), doubt: Some(reason.into()) }
    }

    /// States the error that would have shown in any element, where each has a bound of its own.
    pub(crate) fn with_bound(mut self, bound: f64) -> Self {
        self.parts.iter_mut().for_each(|part| part.bound = bound);
        self
    }

    /// Holds the bound against the most that the run changed. If it is larger, a run that did nothing would
    /// agree too. An exact comparison is always sound, and a run of no steps has no need of this.
    pub(crate) fn against_change(mut self, change: f64) -> Self {
        if let Some(Part { what, bound, .. }) = self.parts.iter().find(|part| part.bound > change) {
            self.doubt = Some(format!(
                "for {what}, rounding could explain an error of {bound:.1e}, and the run changed at most \
                 {change:.1e}"
            ));
        }
        self
    }

    /// Two checks that must both show something.
    pub(crate) fn and(mut self, other: Self) -> Self {
        self.parts.extend(other.parts);
        Self { doubt: self.doubt.or(other.doubt), ..self }
    }

    /// Two checks of which one is enough. The other is then left out, unless it failed.
    pub(crate) fn or(self, other: Self) -> Self {
        match (self.doubt(), other.doubt()) {
            (None, Some(_)) => self,
            (Some(_), None) => other,
            _ => self.and(other),
        }
    }

    /// The element that comes nearest to its bound, or goes furthest past it.
    pub(crate) fn worst(&self) -> Comparison {
        let worst = self.parts.iter().map(|part| part.worst.clone()).reduce(Comparison::or_worse);
        worst.unwrap_or_else(|| Comparison::scalar("nothing", 0.0, 0.0, 0.0))
    }

    /// Why nothing was shown, if so. A failure always shows something.
    pub(crate) fn doubt(&self) -> Option<&str> {
        self.doubt.as_deref().filter(|_| self.worst().ok())
    }

    /// What was compared and how small an error would have shown, unless there is a [`doubt`](Self::doubt).
    pub(crate) fn compared(&self) -> Option<String> {
        let describe = |Part { what, bound, .. }: &Part| match bound {
            0.0 => format!("{what}, where any error would show"),
            _ => format!("{what}, where an error above {bound:.1e} would show"),
        };
        self.doubt().is_none().then(|| self.parts.iter().map(describe).collect::<Vec<_>>().join("; "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(error: f64, bound: f64, change: f64) -> Verdict {
        Verdict::new("u", Comparison::scalar("x", error, 0.0, bound)).against_change(change)
    }

    #[test]
    fn a_bound_past_the_change_shows_nothing_unless_it_is_exact_or_exceeded() {
        assert_eq!(verdict(0.1, 0.5, 2.0).compared().unwrap(), "u, where an error above 5.0e-1 would show");
        assert_eq!(verdict(0.1, 0.5, 0.4).compared(), None);
        assert_eq!(verdict(0.0, 0.0, 0.0).compared().unwrap(), "u, where any error would show");
        assert!(verdict(0.6, 0.5, 0.4).compared().is_some());
    }

    #[test]
    fn parts_need_all_or_any_to_be_sound_and_none_may_fail() {
        let [sound, loose, wrong] =
            [(0.1, 2.0), (0.1, 0.4), (0.6, 0.4)].map(|(e, c)| move || verdict(e, 0.5, c));
        assert_eq!(sound().and(loose()).compared(), None);
        assert_eq!(loose().or(sound()).compared(), sound().compared());
        assert_eq!(loose().or(Verdict::nothing("no twin")).compared(), None);
        for both in [sound().or(wrong()), wrong().or(loose()), loose().and(wrong())] {
            assert!(!both.worst().ok() && both.doubt().is_none());
        }
    }
}
