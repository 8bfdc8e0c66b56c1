//! The value of `--set`, read as the type that the shader declares.

use super::data::to_word;
use crate::cli::run::tokens;
use crate::error::{Result, refuse};
use crate::formats::text::{WORD, excerpt};
use crate::stream::{Scalar, ValueType};

/// The numbers in `text`, and their bits. It is a list such as `1,2.5`, perhaps in brackets or inside a
/// constructor such as `vec2(…)`. The other arguments are the uniform's.
pub(super) fn parse(
    text: &str,
    kind: ValueType,
    len: Option<usize>,
    used: usize,
) -> Result<(Vec<f64>, Vec<u32>)> {
    let list = text.trim().strip_prefix(&format!("{kind}(")).unwrap_or(text);
    let items =
        list.split(|c: char| c.is_whitespace() || ",()[]".contains(c)).filter(|item| !item.is_empty());
    let (mut numbers, mut words) = (Vec::new(), Vec::new());
    for item in items {
        let number = number(item, kind.scalar);
        let Some((number, word)) = number.and_then(|number| Some((number, to_word(number, kind.scalar)?)))
        else {
            let item = excerpt(item, WORD);
            refuse!("it is declared {kind}, and `{item}` is not {}", description(kind.scalar));
        };
        numbers.push(number);
        words.push(word);
    }
    let (given, each) = (numbers.len(), kind.components());
    match len {
        Some(1) if each == 1 && given == 2 && kind.scalar == Scalar::Float => {
            refuse!("it is declared {kind}, which takes 1 number, not 2; the decimal sign is a point")
        }
        Some(1) if given != each => {
            refuse!("it is declared {kind}, which takes {}, not {given}", count(each))
        }
        Some(len) if given != each * len => {
            refuse!("it is declared {kind}[{len}], which takes {}, not {given}", count(each * len))
        }
        None if given < each * used.max(1) || given % each != 0 => {
            refuse!(
                "it takes {} for each {kind}, of which the shader reads {used}; {given} were given",
                count(each)
            )
        }
        _ => Ok((numbers, words)),
    }
}

fn count(numbers: usize) -> String {
    if numbers == 1 { "1 number".to_owned() } else { format!("{numbers} numbers joined by commas") }
}

/// A number as GLSL or a person writes it.
fn number(item: &str, scalar: Scalar) -> Option<f64> {
    match item.to_ascii_lowercase().as_str() {
        "true" if scalar == Scalar::Bool => Some(1.0),
        "false" if scalar == Scalar::Bool => Some(0.0),
        literal => match literal.strip_prefix('-') {
            Some(size) => tokens::number(size).map(|size| -size),
            None => tokens::number(literal.strip_prefix('+').unwrap_or(literal)),
        },
    }
}

fn description(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Float => "a finite number that f32 can hold",
        Scalar::Int => "a whole number from -2147483648 to 2147483647",
        Scalar::Uint => "a whole number from 0 to 4294967295",
        Scalar::Bool => "true or false",
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(kind: &str, len: Option<usize>, text: &str) -> Result<Vec<f64>, String> {
        let kind = ValueType::parse(kind).unwrap();
        parse(text, kind, len, len.unwrap_or(2))
            .map(|(numbers, _)| numbers)
            .map_err(|error| error.to_string())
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
