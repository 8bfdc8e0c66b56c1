//! RLE headers as other programs write them.

use quadpass::systems::life::Pattern;

use super::golly;
use crate::support::Folder;

#[test]
fn a_header_means_what_it_means_to_golly() {
    let folder = Folder::new();
    for header in [
        "x = 0, y = 0, rule = B3/S23:P20,20",
        "x = 3, y = 0, rule = B3/S23:T0,11",
        "x = 30, y = 3, rule = B3/S23:T20,10",
        "x = 20, y = 3, rule = B3/S23:T20,10",
        "x = 100000, y = 100000, rule = B3/S23",
        "x = 100000000, y = 3, rule = B3/S23:T0,10",
        "x = 3, y = 3, h = 0, v = 0, rule = B36/S23",
        "x = 3, y = 3, rule = B36/S23:T8,8, h = 2",
        "#CXRLE Pos = 4,5\nx = 3, y = 3",
    ] {
        folder.write("a.rle", format!("{header}\nb2o$2o$bo!\n"));
        let (ours, theirs) =
            (Pattern::parse(&folder.read("a.rle")).unwrap(), golly::run(&folder.path("a.rle"), 0));
        assert_eq!((ours.rule(), ours.live_cells().collect()), (theirs.rule, theirs.cells), "{header}");
    }
}

#[test]
fn a_pentomino_that_states_no_size_dies_in_the_corner() {
    let folder = Folder::new();
    folder.write("a.rle", "x = 0, y = 0, rule = B3/S23:P20,20\nb2o$2o$bo!\n");
    assert_eq!(folder.json("life a.rle --steps 100 --backend cpu")["population"], 0);
}
