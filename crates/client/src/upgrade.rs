//! Version 1 of a browser's storage, which had a layout of its own, as the files of a store.
//!
//! | Record | What it held |
//! |---|---|
//! | `identity` | The player's secret key |
//! | `owner/TABLE`, `barrier/TOKEN` | Which tab could write a table's records |
//! | `table/TABLE` | How to find the table again, and what was agreed in its lobby |
//! | `card/TABLE/KEY`, `journal/TABLE/KEY/NUMBER` | A seat, and one frame of its journal |
//! | `game/GAME`, `log/GAME` | A past game's line in the history, and its log |
//! | `clubs/CLUB`, `club/CLUB/record/ID` | That the player was in a club, and one of its records |
//! | `club/CLUB/game/GAME`, `club/CLUB/logs/GAME` | A club game's outcome, and any logs of it |
//! | [`TABLES`], in local storage | The saved tables |

use std::collections::BTreeMap;

use liars_dice_club::{Evidence, Outcome};
use liars_dice_net::{Invite, Reach};
use liars_dice_protocol::{Genesis, Hash, Identity, Key, Signer, Terms, Text};
use serde::Deserialize;
use serde_json::{Value, from_slice, json};

use crate::{
    clubs::{games, records},
    files::{FORMAT, to_json},
    identity::{self, IdentityFile},
    logs,
    seats::SavedSeat,
    tables::{self, SavedTable, TablesFile},
    visit::{
        lobby_note::{self, LobbyNote},
        network::NetworkSettings,
    },
};

/// Every record of version 1 has the first of these names, or begins with one of the others.
pub const PREFIXES: [&str; 10] = [
    "identity", "owner/", "barrier/", "table/", "card/", "journal/", "game/", "log/", "clubs/",
    "club/",
];

/// The key of the saved tables in local storage.
pub const TABLES: &str = "liars-dice/tables-1";

/// What is to be stored in place of some records.
#[derive(Default)]
pub struct Upgrade {
    /// Each file's name and bytes and, for a log, when it was played, in milliseconds since 1970.
    pub files: Vec<(String, Vec<u8>, Option<u64>)>,
    /// Each journal's name, and its frames.
    pub journals: Vec<(String, Vec<Vec<u8>>)>,
    /// The records that are then of no more use. One that cannot be read is not among them.
    pub spent: Vec<String>,
}

/// Some records, by their names.
pub type Records = BTreeMap<String, Vec<u8>>;

/// Converts records by their names. The saved tables are among them, under [`TABLES`].
pub fn browser_v1(records: &Records) -> Upgrade {
    let mut upgrade = Upgrade::default();
    for (name, bytes) in records {
        if upgrade.convert(records, name, bytes).is_some() {
            upgrade.spent.push(name.clone());
        }
    }
    upgrade
}

impl Upgrade {
    /// `None` if the record is to be left where it is.
    fn convert(&mut self, all: &Records, name: &str, bytes: &[u8]) -> Option<()> {
        let file = match name.split('/').collect::<Vec<_>>()[..] {
            ["owner" | "barrier" | "game" | "clubs", _] | ["table", "bots"] => return Some(()),
            ["identity"] => {
                let secret = Identity::from_secret(bytes.try_into().ok()?);
                (identity::FILE.to_owned(), to_json(FORMAT, &IdentityFile { secret }))
            }
            ["table", code] => {
                let note: LobbyNote = from_slice(bytes).ok()?;
                (lobby_note::name(&code.parse().ok()?), to_json(FORMAT, &note))
            }
            ["card", table, key] => {
                let seat = seat(bytes, all.get(&format!("table/{table}")))?;
                let start = format!("journal/{table}/{key}/");
                let frames = all.iter().filter(|(name, _)| name.starts_with(&start));
                let (names, frames): (Vec<_>, _) =
                    frames.map(|it| (it.0.clone(), it.1.clone())).unzip();
                self.spent.extend(names);
                self.journals.push((seat.journal_name(), frames));
                (seat.card_name(), seat.to_json())
            }
            ["log", game] => {
                let secret = all.get("identity").and_then(|secret| secret[..].try_into().ok());
                let me = secret.map_or(Key::default(), |it| Identity::from_secret(it).key());
                let line =
                    all.get(&format!("game/{game}")).and_then(|it| from_slice::<Value>(it).ok());
                let played = line.and_then(|line| line["played"].as_u64());
                self.files.push((logs::name(game.parse().ok()?, me), bytes.to_vec(), played));
                return Some(());
            }
            ["club", club, "record", id] => {
                (records::name(&records::folder(club.parse().ok()?), id), bytes.to_vec())
            }
            ["club", club, "game", game] => {
                let (outcome, club): (Outcome, Hash) =
                    (from_slice(bytes).ok()?, club.parse().ok()?);
                let file = games::OutcomeFile { outcome };
                (games::outcome_name(&games::folder(club, game)), to_json(FORMAT, &file))
            }
            ["club", club, "logs", game] => {
                let (folder, mut evidence) =
                    (games::folder(club.parse().ok()?, game), Evidence::default());
                evidence.add_logs(bytes);
                let logs = evidence.logs().into_iter();
                self.files.extend(logs.map(|log| (games::log_name(&folder, &log), log, None)));
                return evidence.game().map(drop);
            }
            _ if name == TABLES => (tables::FILE.to_owned(), saved_tables(bytes)?),
            _ => return None,
        };
        self.files.push((file.0, file.1, None));
        Some(())
    }
}

fn seat(card: &[u8], note: Option<&Vec<u8>>) -> Option<SavedSeat> {
    #[derive(Deserialize)]
    struct Card {
        genesis: Genesis,
        secret: [u8; 32],
        bot: Option<String>,
        unanswered: u32,
    }
    let Card { genesis, secret, bot, unanswered } = from_slice(card).ok()?;
    let note: Value = note.and_then(|note| from_slice(note).ok()).unwrap_or_default();
    let invite = note["address"].as_str().and_then(|it| it.trim_start_matches('#').parse().ok());
    let reach = if invite.is_some() { Reach::Lan } else { Reach::Loopback };
    let mut network = NetworkSettings::loopback(invite.unwrap_or_else(Invite::generate));
    network.reach = reach;
    network.saved = Deserialize::deserialize(&note["network"]).unwrap_or_default();
    let (identity, journal) = (Identity::from_secret(&secret), Default::default());
    Some(SavedSeat { genesis, identity, bot, network: json!(network), unanswered, journal })
}

fn saved_tables(json: &[u8]) -> Option<Vec<u8>> {
    #[derive(Deserialize)]
    struct Table {
        name: Text,
        terms: Terms,
        code: Option<String>,
    }
    let convert = |Table { name, terms, code }| json!(SavedTable { name, terms, invite: code });
    let tables = from_slice::<Vec<Table>>(json).ok()?.into_iter().map(convert).collect();
    Some(to_json(FORMAT, &TablesFile { tables }))
}
