//! Solves the small rounds and writes the table that `captain` looks its moves up in. The largest
//! take a second or so each: too long for a move, and little to a build.

mod cfr;
#[path = "../src/cups.rs"]
#[expect(dead_code, reason = "the solver needs only the list of cups")]
mod cups;
#[path = "../src/endgame/layout.rs"]
mod layout;

use std::{env, error::Error, fs, path::Path};

use liars_dice_rules::{Bidding, RuleSet, Rules, Seat};

fn main() -> Result<(), Box<dyn Error>> {
    // The script is run again whenever it is compiled again; nothing else should cause that.
    println!("cargo::rerun-if-changed=build");
    let mut rows = Vec::new();
    for &set in RuleSet::KNOWN {
        for dice in [[1, 1], [2, 1], [1, 2], [5, 5]] {
            let Ok(opening) = Bidding::new(Rules::new(set), &dice, Seat(0), false) else {
                continue;
            };
            let Some(round) = layout::round(&opening) else { continue };
            let kinds = dice.map(|dice| kinds(set, dice));
            let iterations = if opening.total_dice() == 3 { 200 } else { 1000 };
            for play in cfr::solve(opening, &kinds, iterations) {
                let [a, b, c, d, e] = layout::key(round, &play.history, play.kind);
                let [high, low] = ((play.share * f32::from(u16::MAX)) as u16).to_be_bytes();
                let row: layout::Row = [a, b, c, d, e, layout::code(play.mv), high, low];
                rows.push(row);
            }
        }
    }
    rows.sort_unstable();
    let table = Path::new(&env::var_os("OUT_DIR").ok_or("no OUT_DIR")?).join("endgames");
    let column = |byte: usize| rows.iter().map(move |row| row[byte]);
    let bytes = Vec::from_iter((0..size_of::<layout::Row>()).flat_map(column));
    fs::write(table.with_extension("sum"), layout::checksum(&bytes).to_le_bytes())?;
    Ok(fs::write(table, bytes)?)
}

fn kinds(set: RuleSet, dice: u8) -> Vec<cfr::Kind> {
    let mut kinds: Vec<cfr::Kind> = Vec::new();
    for cup in cups::all(dice) {
        let Some(kind) = layout::kind(set, &cup.dice) else { continue };
        kinds.resize(kinds.len().max(kind + 1), cfr::Kind::default());
        kinds[kind] = (cup.dice.clone(), kinds[kind].1 + cup.chance);
    }
    kinds
}
