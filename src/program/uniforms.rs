//! The value of a uniform, read as the type that the shader declares.

use smallvec::SmallVec;

use super::data::to_word;
use super::dialect::Frame;
use crate::formats::text::{WORD, excerpt};
use crate::stream::reflect::Uniform;
use crate::stream::{Scalar, ValueType};

/// A value whose type is not yet known.
#[derive(Clone, Debug)]
pub(super) enum Setting {
    Numbers(Vec<f64>),
    /// A list such as `1,2.5`, perhaps in brackets or inside a constructor such as `vec2(…)`.
    Text(String),
}

impl Setting {
    /// Its numbers, if they suit the `uniform`.
    pub(super) fn numbers(&self, uniform: &Uniform) -> Result<Vec<f64>, String> {
        let numbers = match self {
            Self::Numbers(numbers) => numbers.clone(),
            Self::Text(text) => parse(text, uniform.kind)?,
        };
        words(&numbers, uniform).map(|_| numbers)
    }
}

pub(super) fn parse(text: &str, kind: ValueType) -> Result<Vec<f64>, String> {
    let list = text.trim().strip_prefix(&format!("{kind}(")).unwrap_or(text);
    let items =
        list.split(|c: char| c.is_whitespace() || ",()[]".contains(c)).filter(|item| !item.is_empty());
    let read = |item| {
        let number = number(item, kind.scalar)
            .filter(|&number| number.is_finite() && to_word(number, kind.scalar).is_some());
        number.ok_or_else(|| unfit(&excerpt(item, WORD), kind))
    };
    items.map(read).collect()
}

/// The bits of `numbers` as the value of a `uniform`.
pub(super) fn words(numbers: &[f64], uniform: &Uniform) -> Result<SmallVec<[u32; 4]>, String> {
    check_count(numbers.len(), uniform.kind, uniform.len, uniform.used)?;
    let word = |&number| {
        to_word(number, uniform.kind.scalar).ok_or_else(|| unfit(&format!("{number:?}"), uniform.kind))
    };
    numbers.iter().map(word).collect()
}

/// What Shadertoy would give a uniform that has no other value. Its ports often declare `vec2 iResolution`.
pub(super) fn usual(frame: &Frame, uniform: &Uniform) -> Option<Vec<f64>> {
    let mut numbers = frame.value(&uniform.name).filter(|_| !uniform.has_default)?;
    numbers.truncate(uniform.kind.components() * uniform.len?);
    Some(numbers)
}

fn check_count(given: usize, kind: ValueType, len: Option<usize>, used: usize) -> Result<(), String> {
    let each = kind.components();
    let count = |numbers| {
        if numbers == 1 { "1 number".to_owned() } else { format!("{numbers} numbers joined by commas") }
    };
    Err(match len {
        Some(1) if each == 1 && given == 2 && kind.scalar == Scalar::Float => {
            format!("it is declared {kind}, which takes 1 number, not 2; the decimal sign is a point")
        }
        Some(1) if given != each => {
            format!("it is declared {kind}, which takes {}, not {given}", count(each))
        }
        // The driver drops the end of an array that is never read, and so may the user.
        Some(len) if given != each * len && (given != each * used || used == 0) => {
            format!("it is declared {kind}[{len}], which takes {}, not {given}", count(each * len))
        }
        None if given < each * used.max(1) || !given.is_multiple_of(each) => {
            format!(
                "it takes {} for each {kind}, of which the shader reads {used}; {given} were given",
                count(each)
            )
        }
        _ => return Ok(()),
    })
}

/// A number as GLSL or a person writes it.
fn number(item: &str, scalar: Scalar) -> Option<f64> {
    let item = item.to_ascii_lowercase();
    let (sign, size) =
        item.strip_prefix('-').map_or((1.0, item.strip_prefix('+').unwrap_or(&item)), |size| (-1.0, size));
    let size = match size.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits.trim_end_matches('u'), 16).ok().map(f64::from),
        None if size.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
            size.trim_end_matches(['u', 'f']).parse().ok()
        }
        None => item.parse::<bool>().ok().filter(|_| scalar == Scalar::Bool).map(f64::from),
    };
    size.map(|size| sign * size)
}

fn unfit(item: &str, kind: ValueType) -> String {
    let wanted = match kind.scalar {
        Scalar::Float => "a finite number that f32 can hold",
        Scalar::Int => "a whole number from -2147483648 to 2147483647",
        Scalar::Uint => "a whole number from 0 to 4294967295",
        Scalar::Bool => "true or false",
    };
    format!("it is declared {kind}, and `{item}` is not {wanted}")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(kind: &str, len: Option<usize>, text: &str) -> Result<Vec<f64>, String> {
        let kind = ValueType::parse(kind).unwrap();
        let numbers = parse(text, kind)?;
        check_count(numbers.len(), kind, len, len.unwrap_or(2)).map(|()| numbers)
    }

    #[test]
    fn numbers_are_read_as_people_and_glsl_write_them() {
        assert_eq!(read("vec2", Some(1), "vec2(.5f, -1e-2)").unwrap(), [0.5, -0.01]);
        assert_eq!(read("uvec2", Some(1), "[0xFFu 7u]").unwrap(), [255.0, 7.0]);
        assert_eq!(read("bvec3", Some(1), "True,false,1").unwrap(), [1.0, 0.0, 1.0]);
        assert_eq!(read("int", None, "1,+2,-3.0").unwrap(), [1.0, 2.0, -3.0]);
    }

    #[test]
    fn a_wrong_value_is_refused_with_what_is_wanted() {
        let cases = [
            ("float", Some(1), "0,5", "decimal sign"),
            ("float", Some(1), "1e39", "f32 can hold"),
            ("float", Some(1), "nan", "finite"),
            ("float", Some(1), "--1", "finite"),
            ("int", Some(1), "2.5", "whole number"),
            ("uint", Some(1), "-1", "from 0"),
            ("bool", Some(1), "2", "true or false"),
            ("mat2", Some(1), "1,2,3", "takes 4 numbers"),
            ("vec2", Some(3), "1,2", "vec2[3], which takes 6"),
            ("vec2", None, "1,2", "reads 2"),
        ];
        for (kind, len, text, cause) in cases {
            assert!(read(kind, len, text).unwrap_err().contains(cause), "{kind} {text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_printed_float_is_read_back(x in prop::num::f32::NORMAL, y in prop::num::f32::NORMAL) {
            let numbers = read("vec2", Some(1), &format!("{x:e}, {y}")).unwrap();
            prop_assert_eq!([numbers[0] as f32, numbers[1] as f32], [x, y]);
        }

        #[test]
        fn any_text_is_refused_or_has_the_right_count(text in "[-+0-9.,euxé() ]{0,12}") {
            prop_assert!(read("ivec2", Some(1), &text).ok().is_none_or(|numbers| numbers.len() == 2));
        }
    }
}
