//! Makes a wrong shader safe to run. Data steers loops and indices, so a mistake anywhere could hang a GPU or
//! make it fault.

use quadpass::ShaderSet;
use quadpass::stream::LOOP_BUDGET;

use crate::code::Code;

/// `text`, with one budget of turns for all loops together, and with each computed index held to its array.
pub fn harnessed(file: &str, text: &str) -> String {
    let (code, arrays) = (Code::new(text), arrays_known_to(file));
    let mut inserts = Vec::new();
    for place in code.all() {
        if let Some(condition) = code.loop_condition(place) {
            let bytes = code.bytes(&condition);
            inserts.extend([(bytes.start, "(".to_owned()), (bytes.end, ") && --turns_left > 0".to_owned())]);
        }
        if let Some(index) = code.subscript(place).filter(|index| code.quote(index).parse::<u32>().is_err()) {
            let (name, bytes) = (code.before(place), code.bytes(&index));
            // What is no array is a vector or a matrix.
            let last = if arrays.contains(&name) { format!("{name}.length() - 1") } else { "3".to_owned() };
            inserts.extend([(bytes.start, "clamp(int(".to_owned()), (bytes.end, format!("), 0, {last})"))]);
        }
    }
    if text.starts_with("#version") {
        inserts
            .push((text.find('\n').unwrap_or_default(), format!("\nint turns_left = {};", 4 * LOOP_BUDGET)));
    }
    inserts.sort_by_key(|&(at, _)| at);
    let mut text = text.to_owned();
    inserts.iter().rev().for_each(|(at, insert)| text.insert_str(*at, insert));
    text
}

/// The arrays that `file` and its includes declare.
fn arrays_known_to(file: &str) -> Vec<&'static str> {
    let Some(&(_, text)) = ShaderSet::all_files().iter().find(|(path, _)| *path == file) else {
        return Vec::new();
    };
    let code = Code::new(text);
    let declared = code.all().filter(|&place| code.at(place) == "[" && code.subscript(place).is_none());
    let included = text.lines().filter_map(|line| line.strip_prefix("#include \"")?.split('"').next());
    declared.map(|place| code.before(place)).chain(included.flat_map(arrays_known_to)).collect()
}
