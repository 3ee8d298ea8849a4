//! Solves the small rounds and writes the table that `captain` looks its moves up in. The largest
//! take a second or so each: too long for a move, and little to a build.

mod cfr;
#[path = "../src/cups.rs"]
#[expect(dead_code, reason = "the solver needs only the list of cups")]
mod cups;
#[path = "../src/endgame/record.rs"]
mod record;

use std::{env, error::Error, fs, path::Path};

use liars_dice_rules::{Bidding, RuleSet, Rules};

fn main() -> Result<(), Box<dyn Error>> {
    // The script is run again whenever it is compiled again; nothing else should cause that.
    println!("cargo::rerun-if-changed=build");
    let mut records = Vec::new();
    for &set in RuleSet::KNOWN {
        for dice in [[1, 1], [2, 1], [1, 2], [5, 5]] {
            let Ok(opening) = Bidding::new(Rules::new(set), &dice, 0, false) else { continue };
            let Some(round) = record::round(&opening) else { continue };
            let kinds = dice.map(|dice| kinds(set, dice));
            let iterations = if opening.total_dice() == 3 { 200 } else { 1000 };
            for play in cfr::solve(opening, &kinds, iterations) {
                let [a, b, c, d, e] = record::key(round, &play.history, play.kind);
                let [high, low] = ((play.share * f32::from(u16::MAX)) as u16).to_be_bytes();
                let record: record::Record = [a, b, c, d, e, record::code(play.mv), high, low];
                records.push(record);
            }
        }
    }
    records.sort_unstable();
    let table = Path::new(&env::var_os("OUT_DIR").ok_or("no OUT_DIR")?).join("endgames");
    let column = |byte: usize| records.iter().map(move |record| record[byte]);
    Ok(fs::write(table, Vec::from_iter((0..size_of::<record::Record>()).flat_map(column)))?)
}

fn kinds(set: RuleSet, dice: u8) -> Vec<cfr::Kind> {
    let mut kinds: Vec<cfr::Kind> = Vec::new();
    for cup in cups::all(dice) {
        let Some(kind) = record::kind(set, &cup.dice) else { continue };
        kinds.resize(kinds.len().max(kind + 1), cfr::Kind::default());
        kinds[kind] = (cup.dice.clone(), kinds[kind].1 + cup.chance);
    }
    kinds
}
