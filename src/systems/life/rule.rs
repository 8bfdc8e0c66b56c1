//! Birth and survival rules in Golly's notations, and the names of the kinds that are not run.

use std::fmt;

use crate::error::{Result, refuse};

/// Which counts of live neighbours give a live cell: bit n stands for n of the eight.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Rule {
    pub(crate) birth: u16,
    pub(crate) survival: u16,
}

impl Rule {
    pub(crate) const CONWAY: Self = Self { birth: 1 << 3, survival: (1 << 2) | (1 << 3) };

    /// Reads `B3/S23`, `b3s23`, `S23/B3`, `23/3`, `Life` and the like, with no grid after it.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let name = text.to_ascii_lowercase();
        if name.is_empty() || name == "life" || is_life_history(text) {
            return Ok(Self::CONWAY);
        }
        match (birth_and_survival(&name), foreign_kind(&name)) {
            (Some(rule), _) => Ok(rule),
            (None, Some(kind)) => refuse!(
                "{text} is {kind}; quadpass runs only two-state rules that count the eight neighbours, \
                 such as B3/S23"
            ),
            (None, None) => refuse!("{text:?} is not a rule; write one as B3/S23, with counts from 0 to 8"),
        }
    }

    pub(crate) fn next(self, alive: bool, neighbours: u8) -> bool {
        let counts = if alive { self.survival } else { self.birth };
        counts & (1 << neighbours) != 0
    }

    /// Whether this is a B0 rule, under which empty space comes to life.
    pub(crate) fn is_b0(self) -> bool {
        self.next(false, 0)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |alive| -> String {
            (0..=8).filter(|&count| self.next(alive, count)).map(|count| char::from(b'0' + count)).collect()
        };
        write!(out, "B{}/S{}", digits(false), digits(true))
    }
}

/// Whether this is Golly's Life with extra states for annotation, of which the odd ones are alive.
pub(crate) fn is_life_history(text: &str) -> bool {
    text.eq_ignore_ascii_case("LifeHistory")
}

fn birth_and_survival(name: &str) -> Option<Rule> {
    let (first, second) = match name.split_once('/') {
        Some(halves) => halves,
        None if name.starts_with(['b', 's']) => {
            name.split_at(name[1..].find(['b', 's']).map_or(name.len(), |place| place + 1))
        }
        None => return None,
    };
    // With no letters to say otherwise, survival comes first.
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let counts = |half: &str, letter: char| {
        let mut digits = half.strip_prefix(letter).unwrap_or(half).chars();
        digits.try_fold(0, |counts, digit| Some(counts | (1 << digit.to_digit(9)?)))
    };
    Some(Rule { birth: counts(birth, 'b')?, survival: counts(survival, 's')? })
}

fn foreign_kind(name: &str) -> Option<&'static str> {
    let made_of = |letters: &str| name.chars().all(|c| c.is_ascii_digit() || letters.contains(c));
    let numbered = |letter| name.strip_prefix(letter).is_some_and(|rest| rest.starts_with(char::is_numeric));
    let has_counts = numbered('b') || numbered('s') || name.contains('/');
    Some(if name.contains(',') && (numbered('r') || made_of(",")) {
        "a Larger than Life rule"
    } else if name.starts_with("map") && name.len() > 8 {
        "a MAP rule, which tells its neighbours apart"
    } else if numbered('w') {
        "one of Wolfram's one-dimensional rules"
    } else if name.matches('/').count() == 2 || numbered('g') {
        "a Generations rule"
    } else if has_counts && name.ends_with('h') {
        "a rule on the hexagonal neighbourhood"
    } else if has_counts && name.ends_with('v') {
        "a rule on the von Neumann neighbourhood"
    } else if has_counts && name.ends_with('l') {
        "a rule on a triangular neighbourhood"
    } else if made_of("bs/") {
        return None;
    } else if has_counts && made_of("bs/_-aceijknqrtwyz") {
        "an isotropic non-totalistic rule"
    } else if name.starts_with(char::is_alphabetic) && !name.contains('/') {
        "the name of a rule table, or of another rule that is not built in"
    } else {
        return None;
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_notation_means_what_it_does_in_golly() {
        let cases = [
            (
                ["B3/S23", "b3s23", "S23/B3", "23/3", "s23b3", "B3/23", "life", "LifeHistory"].as_slice(),
                "B3/S23",
            ),
            (&["B2/S", "B2", "/2", "b2s", "S/B2"], "B2/S"),
            (&["S23", "23/", "B/S32"], "B/S23"),
            (&["B876543210/S0"], "B012345678/S0"),
        ];
        for (texts, meaning) in cases {
            for text in texts {
                assert_eq!(Rule::parse(text).unwrap().to_string(), meaning, "{text}");
            }
        }
    }

    #[test]
    fn every_rule_survives_being_written() {
        for counts in 0..512 {
            let rule = Rule { birth: counts, survival: counts * 37 % 512 };
            assert_eq!(Rule::parse(&rule.to_string()).unwrap(), rule);
        }
    }

    #[test]
    fn other_rules_are_refused_by_name() {
        let cases = [
            ("345/2/4", "Generations"),
            ("B2/S/C3", "Generations"),
            ("B2-a/S12", "isotropic"),
            ("B3_S23-a4ei6", "isotropic"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("B2/S34H", "hexagonal"),
            ("B13/S012V", "von Neumann"),
            ("W22", "one-dimensional"),
            ("MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAA", "MAP"),
            ("WireWorld", "rule table"),
            ("Banks-I", "rule table"),
            ("B39/S23", "from 0 to 8"),
            ("B3/B3", "not a rule"),
            ("23", "not a rule"),
        ];
        for (text, name) in cases {
            let message = Rule::parse(text).unwrap_err().to_string();
            assert!(message.contains(name) && message.contains(text), "{message}");
        }
    }
}
