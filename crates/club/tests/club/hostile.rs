//! What the fuzzer runs on a club's file. `tests/fuzz.sh` includes this file in its target.

use liars_dice_club::{Club, ClubRecord, Evidence, Standings, Statement, archive::Archive};
use liars_dice_protocol::{Identity, Key, Signer, wire};

/// Reads any bytes as an export, and panics if the table depends on the order of the records.
pub fn read_club(bytes: &[u8]) {
    let Ok(mut archive) = Archive::open(bytes) else { return };
    let mut records = std::mem::take(&mut archive.records);
    let id = archive.club;
    // A changed record fails its signature, so those of the tests' own keys are signed again.
    records.extend(bytes.split(|&byte| byte == b'\n').filter_map(|line| {
        let line: serde_json::Value = serde_json::from_slice(line).ok()?;
        let signer: Key = serde_json::from_value(line.get("signer")?.clone()).ok()?;
        let says: Statement = serde_json::from_value(line.get("says")?.clone()).ok()?;
        let secrets = (0..6_usize).map(|person| wire::hash("test identity", &person).0);
        let identity =
            secrets.map(|it| Identity::from_secret(&it)).find(|it| it.key() == signer)?;
        ClubRecord::from_json(ClubRecord::sign(&identity, id, says).to_json().as_bytes()).ok()
    }));

    let mut games: Vec<Evidence> = Vec::new();
    for (_, log) in archive.map_while(Result::ok) {
        // An export keeps the logs of one game together.
        if games.last_mut().is_none_or(|game| game.add_log(&log).is_err()) {
            let mut game = Evidence::default();
            games.extend(game.add_log(&log).ok().map(|()| game));
        }
    }
    let outcomes: Vec<_> = games.iter().filter_map(Evidence::outcome).collect();
    let table = |records| {
        let mut club = Club::new(id, records)?;
        outcomes.iter().for_each(|outcome| club.set_outcome(outcome.clone()));
        let tables = [1, club.season()].map(|season| Standings::of(&club, season));
        Some(tables.map(|it| (it.table(), it.sections(), it)))
    };
    assert_eq!(table(records.iter().rev().cloned().collect()), table(records));
}
