//! Places in a run, and those at which it writes.

/// A place in a run: a number of steps, or a time.
pub(in crate::cli) trait Moment: Copy + PartialOrd + std::fmt::Display {
    /// The length of a single step, where there is such a thing.
    const STEP: Option<f64>;
    fn since(self, earlier: Self) -> f64;
    fn plus(self, span: f64) -> Self;
    /// The end of `count` intervals from here.
    fn after(self, count: u64, interval: f64) -> Self;
    /// In writing, with enough digits to tell apart moments that differ by `resolution`.
    fn text(self, resolution: f64) -> String;
}

impl Moment for u64 {
    const STEP: Option<f64> = Some(1.0);

    fn since(self, earlier: Self) -> f64 {
        self.saturating_sub(earlier) as f64
    }

    fn plus(self, span: f64) -> Self {
        self.saturating_add(span as u64)
    }

    fn after(self, count: u64, interval: f64) -> Self {
        self.saturating_add(count * interval as u64)
    }

    fn text(self, _: f64) -> String {
        self.to_string()
    }
}

impl Moment for f64 {
    const STEP: Option<f64> = None;

    fn since(self, earlier: Self) -> f64 {
        self - earlier
    }

    fn plus(self, span: f64) -> Self {
        self + span
    }

    /// The time that a person means: three times 0.1 is 0.3, not 0.30000000000000004.
    fn after(self, count: u64, interval: f64) -> Self {
        let span = count as f64 * interval;
        let (exact, size) = (self + span, self.abs().max(span));
        let decimals = (14.0 - size.log10().ceil()).clamp(0.0, 330.0) as usize;
        let tidy: f64 = format!("{exact:.decimals$}").parse().unwrap_or(exact);
        // Only the rounding of the sum may be undone: a third stays a third.
        if count > 0 && (tidy - exact).abs() <= 2.0 * f64::EPSILON * size { tidy + 0.0 } else { exact }
    }

    fn text(self, resolution: f64) -> String {
        match -resolution.log10().floor() {
            decimals @ -2.0..=8.0 => format!("{self:.*}", decimals as usize),
            _ if self == 0.0 => "0".to_owned(),
            _ => format!("{self:.3e}"),
        }
    }
}

/// Numbered outputs at equal intervals. Number 0 is at `origin`.
#[derive(Clone, Copy)]
pub(in crate::cli) struct Schedule<M> {
    pub(in crate::cli) origin: M,
    pub(in crate::cli) every: f64,
}

impl<M: Moment> Schedule<M> {
    /// The number and the moment of each output from `first` to `last`.
    pub(in crate::cli) fn between(self, first: M, last: M) -> impl Iterator<Item = (u64, M)> {
        let nearest = move |moment: M| (moment.since(self.origin) / self.every).round() as u64;
        let output = move |number| {
            let moment = self.origin.after(number, self.every);
            // An end time that is a multiple of the interval is one, whatever the last bit of the product says.
            let at_the_end = M::STEP.is_none() && moment.since(last).abs() <= 1e-9 * self.every;
            (number, if at_the_end { last } else { moment })
        };
        (nearest(first)..=nearest(last))
            .map(output)
            .filter(move |(_, moment)| (first..=last).contains(moment))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_times_are_the_decimals_that_a_person_means() {
        let times = |start: f64, every| [0, 1, 3, 7].map(|number| start.after(number, every));
        assert_eq!(times(0.0, 0.1), [0.0, 0.1, 0.3, 0.7]);
        assert_eq!(times(-0.3, 0.1), [-0.3, -0.2, 0.0, 0.4]);
        assert_eq!(times(0.0, 1e-21), [0.0, 1e-21, 3e-21, 7e-21]);
        assert_eq!(times(0.0, 1.0 / 3.0), [0.0, 1.0 / 3.0, 1.0, 7.0 * (1.0 / 3.0)]);
    }
}
