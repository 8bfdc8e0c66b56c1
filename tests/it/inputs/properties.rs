//! No table loses, gains or reorders a body.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use quadpass::snapshot::{Body, Snapshot};
use quadpass::systems::particles::parse_state;

const QUANTITIES: [&str; 7] = ["m", "x", "y", "z", "vx", "vy", "vz"];
const NAMES: [&str; 10] =
    ["Sun", "Star #1", "#2", "HD 189733", "a, b; c", "two\nlines", "say \"x\"", "", "# 3", "mass"];
const TITLES: [&str; 4] = ["", "Cluster 47, run of 2007\n", "# made by a script\n\n", "% stars\n// more\n"];

/// A table, and the rows `m x y z vx vy vz` that it holds.
#[derive(Clone, Debug)]
struct Table {
    separator: char,
    top: String,
    cells: Vec<Vec<String>>,
    rows: Vec<[f64; 7]>,
    line_end: &'static str,
}

impl Table {
    fn text(&self) -> String {
        let lines = self.cells.iter().map(|cells| cells.join(&self.separator.to_string()) + self.line_end);
        self.top.clone() + &lines.collect::<String>()
    }
}

/// A name in quotes, where a program that writes tables would put them.
fn written(name: &str, separator: char) -> String {
    let name = if separator == ' ' { name.replace(['\n', '"'], "_") } else { name.to_owned() };
    let needs_quotes = name.contains([separator, '"', '\n']) || name.starts_with("# ");
    if needs_quotes || separator == ' ' { format!("\"{}\"", name.replace('"', "\"\"")) } else { name }
}

fn tables() -> impl Strategy<Value = Table> {
    let value = prop_oneof![(-9..9).prop_map(f64::from), -1e3..1e3, Just(0.0)];
    let rows = prop::collection::vec((1e-3..1e3, prop::array::uniform6(value), select(&NAMES[..])), 1..7);
    let order = Just((0..7).collect::<Vec<usize>>()).prop_shuffle();
    let style = (
        select(&[',', ';', '\t', ' '][..]),
        select(&TITLES[..]),
        select(&["\n", "\r\n", "\n\n", "\n# x\n"][..]),
    );
    (rows, order, style, 0..4, prop::option::of(0..=7_usize)).prop_map(
        |(mut bodies, order, (separator, title, line_end), header, name_at)| {
            // Between tabs, a column with nothing in it looks like indentation.
            if bodies.iter().all(|(_, _, name)| name.is_empty()) {
                bodies[0].2 = NAMES[0];
            }
            // Only names can say that the columns are in another order.
            let (order, name_at) = match header {
                0 | 1 => (order, name_at),
                2 => ((0..7).collect(), name_at.map(|_| 0)),
                _ => ((0..7).collect(), None),
            };
            let with_name = |mut cells: Vec<String>, name: String| {
                name_at.into_iter().for_each(|at| cells.insert(at, name.clone()));
                cells
            };
            let names = with_name(order.iter().map(|&at| QUANTITIES[at].to_owned()).collect(), "name".into());
            let header = match header {
                0 => names.join(&separator.to_string()) + "\n",
                1 => format!("# {}\n", names.join(" ")),
                2 => String::new(),
                _ => "0 1 2 3 4 5 6\n".replace(' ', &separator.to_string()),
            };
            let rows: Vec<[f64; 7]> =
                bodies.iter().map(|&(m, [x, y, z, u, v, w], _)| [m, x, y, z, u, v, w]).collect();
            let cells = rows.iter().zip(&bodies).map(|(row, (_, _, name))| {
                with_name(order.iter().map(|&at| row[at].to_string()).collect(), written(name, separator))
            });
            Table { separator, top: format!("{title}{header}"), cells: cells.collect(), rows, line_end }
        },
    )
}

fn read(text: &str) -> Result<Vec<[f64; 7]>, String> {
    let row = |&Body { mass, position: [x, y, z], velocity: [u, v, w] }: &Body| [mass, x, y, z, u, v, w];
    Ok(Snapshot::parse(text.as_bytes()).map_err(|error| error.to_string())?.bodies.iter().map(row).collect())
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_sound_table_gives_its_bodies_in_their_order(table in tables()) {
        let text = table.text();
        prop_assert_eq!(read(&text), Ok(table.rows.clone()), "{}", text);
        if table.top.contains("vx") {
            let states: Vec<[f64; 6]> = table.rows.iter().map(|&[_, state @ ..]| state).collect();
            prop_assert_eq!(parse_state(text.as_bytes()).unwrap(), states);
        }
    }

    #[test]
    fn a_row_with_spoilt_numbers_is_refused_and_never_skipped(
        mut table in tables(),
        (row, spoilt, surely) in (any::<Index>(), any::<[bool; 8]>(), any::<Index>()),
        filling in select(&["", "n/a", "#N/A", "-"][..]),
    ) {
        let cells = row.get_mut(&mut table.cells);
        let numeric: Vec<usize> = (0..cells.len()).filter(|&at| cells[at].parse::<f64>().is_ok()).collect();
        let (surely, kept) = (*surely.get(&numeric), numeric[(surely.index(7) + 1) % 7]);
        for at in numeric.into_iter().filter(|&at| at == surely || spoilt[at] && at != kept) {
            cells[at] = filling.to_owned();
        }
        let text = table.text();
        prop_assert!(read(&text).is_err(), "{}", text);
    }

    #[test]
    fn a_further_line_is_refused_or_changes_nothing(table in tables(), place: Index, kind in 0..6_usize) {
        let totals = Vec::from_iter((0..table.cells[0].len()).map(|column| {
            let sum: Option<f64> = table.cells.iter().map(|cells| cells[column].parse::<f64>().ok()).sum();
            sum.map_or("Total".to_owned(), |sum| sum.to_string())
        }));
        let words = ["end of data", "see note 3", "m x y z vx vy vz", "# 1 2 3 4 5 6 7", "7"];
        let line = words.get(kind).map_or(totals, |words| words.split(' ').map(str::to_owned).collect());
        // A line of numbers alone can be known as a sum only below several rows.
        prop_assume!(kind < 5 || line.contains(&"Total".to_owned()) || table.rows.len() >= 4);
        let mut longer = table.clone();
        longer.cells.insert(if kind == 5 { table.rows.len() } else { 1 + place.index(table.rows.len()) }, line);
        let text = longer.text();
        if let Ok(rows) = read(&text) {
            prop_assert_eq!(rows, table.rows, "{}", text);
        }
    }
}
