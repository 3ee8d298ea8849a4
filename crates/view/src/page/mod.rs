//! The words that only the page in a browser needs.

pub mod label;
mod mishap;

use liars_dice_protocol::Genesis;
use liars_dice_rules::words;

pub use self::mishap::Mishap;
use crate::{Die, StartItem, Tone};

/// Who served the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Server {
    /// A player's terminal.
    Player,
    /// A relay, where a tab can open a table.
    Relay,
    /// Any other web host.
    Other,
}

/// The line that says where the page came from, and what that means.
pub fn provenance(host: &str, server: Option<Server>) -> String {
    let kind = match server {
        Some(Server::Player) => ", a player's computer",
        Some(Server::Relay) => ", a relay",
        _ => "",
    };
    format!("This page came from {host}{kind}. Whoever serves it could cheat with it.")
}

/// The name of an item of the start screen, and a word about it.
pub fn start_item(item: StartItem, server: Option<Server>) -> (&'static str, String) {
    let (name, about) = item.describe(0);
    let about = match item {
        StartItem::Play => "a game right now, with no network",
        StartItem::Open if server != Some(Server::Relay) => "only on a page that a relay serves",
        StartItem::Join => "by a link or an invite",
        StartItem::History => "review or replay a game, or verify a log",
        _ => &about,
    };
    (name, about.to_owned())
}

/// A game in a list: "pirates, with Ann and Bob".
pub fn game_title(genesis: &Genesis) -> String {
    format!(
        "{}, with {}",
        words::capital(genesis.terms.rules.set.name()),
        words::list(genesis.names())
    )
}

/// The command with which a terminal joins by this invite.
pub fn join_command(invite: &str) -> String {
    format!("liars-dice join {invite}")
}

/// What to ask before removing someone from a lobby.
pub fn removal(name: &str) -> String {
    format!("Remove {name} from the table?")
}

/// A row of dice as a screen reader should say it: "2, skull, 5 counts, 3 hidden".
pub fn dice_aloud(dice: &[Die]) -> String {
    let say = |face: String, tone| if tone == Tone::Lit { face + " counts" } else { face };
    let faces = dice.iter().filter_map(|die| match *die {
        Die::Face(face, tone) => Some(say(face.to_string(), tone)),
        Die::Skull(tone) => Some(say("skull".to_owned(), tone)),
        _ => None,
    });
    let hidden = dice.iter().filter(|die| matches!(die, Die::Hidden(_))).count();
    let hidden = (hidden > 0).then(|| format!("{} hidden", words::count(hidden, "die")));
    let said: Vec<String> = faces.chain(hidden).collect();
    if said.is_empty() { "no dice".to_owned() } else { said.join(", ") }
}

/// A wager that the player is owed.
pub fn debt(debtor: &str, wager: &str) -> String {
    format!("{debtor} owes you: {wager}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dice_are_read_out_without_their_empty_places() {
        let lifted = [Die::Face(2, Tone::Dull), Die::Skull(Tone::Lit), Die::Going, Die::Gone];
        assert_eq!(dice_aloud(&lifted), "2, skull counts");
        assert_eq!(dice_aloud(&[Die::Hidden(1), Die::Hidden(1), Die::Gone]), "2 dice hidden");
        assert_eq!(dice_aloud(&[Die::Gone]), "no dice");
    }
}
