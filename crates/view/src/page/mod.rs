//! The words that only the page in a browser needs.

pub mod label;

use liars_dice_language::{t, tn};
use liars_dice_rules::words;
use liars_dice_verify::history::Digest;

use crate::{Die, StartItem, Tone};

/// Who served the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Server {
    /// A player's terminal.
    Player,
    /// A relay, where a tab can open a table.
    Relay,
    /// A plain web host, whose tables meet on Nostr relays.
    Static,
}

/// Whether a tab can open a table from a page that came from there.
pub fn opens_tables(server: Option<Server>) -> bool {
    matches!(server, Some(Server::Relay | Server::Static))
}

/// The line that says where the page came from, and what that means.
pub fn provenance(host: &str, server: Option<Server>) -> String {
    let source = match server {
        Some(Server::Player) => t!("This page came from {host}, a player's computer.", host),
        Some(Server::Relay) => t!("This page came from {host}, a relay.", host),
        _ => t!("This page came from {host}.", host),
    };
    format!("{source} {}", t!("Whoever serves it could cheat with it."))
}

/// The name of an item of the start screen, and a word about it.
pub fn start_item(item: StartItem, server: Option<Server>) -> (&'static str, String) {
    let (name, about) = item.describe(0);
    let about = match item {
        StartItem::Play => t!("a game right now, with no network"),
        StartItem::Open if !opens_tables(server) => t!("only on a page from a web host or a relay"),
        StartItem::Join => t!("by a link or an invite"),
        StartItem::History => t!("past games, their reviews, and clubs"),
        _ => &about,
    };
    (name, about.to_owned())
}

/// A game in a list: "pirates, with Ann and Bob".
pub fn game_title(game: &Digest) -> String {
    let names = game.players.iter().map(|player| &player.name);
    t!("{rules}, with {names}", rules = words::capital(&game.rules), names = words::list(names))
}

/// What Enter will do with a typed move.
pub fn on_enter(spoken: &str) -> String {
    t!("Enter plays {spoken}.", spoken)
}

/// The text, with a left-to-right mark after each run of right-to-left letters. Without that, the
/// figures that follow an Arabic or a Hebrew name are drawn as a part of it, in reverse.
pub fn in_reading_order(text: &str) -> String {
    let runs_leftwards = |letter: char| matches!(u32::from(letter), 0x590..=0x8ff | 0xfb1d..=0xfdff | 0xfe70..=0xfefc | 0x10800..=0x10fff | 0x1e800..=0x1efff);
    let mut marked = String::new();
    for (at, letter) in text.char_indices() {
        marked.push(letter);
        let rest = text[at + letter.len_utf8()..].trim_start_matches([' ', '-', '\u{200c}']);
        if runs_leftwards(letter) && !rest.starts_with(runs_leftwards) {
            marked.push('\u{200e}');
        }
    }
    marked
}

/// What to ask before removing someone from a lobby.
pub fn removal(name: &str) -> String {
    t!("Remove {name} from the table?", name)
}

/// A row of dice as a screen reader should say it: "2, skull, 5 counts, 3 hidden".
pub fn dice_aloud(dice: &[Die]) -> String {
    let say = |face: String, tone| if tone == Tone::Lit { t!("{face} counts", face) } else { face };
    let faces = dice.iter().filter_map(|die| match *die {
        Die::Face(face, tone) => Some(say(face.to_string(), tone)),
        Die::Skull(tone) => Some(say(t!("skull").to_owned(), tone)),
        _ => None,
    });
    let hidden = dice.iter().filter(|die| matches!(die, Die::Hidden(_))).count();
    let hidden = (hidden > 0).then(|| tn!(hidden, "{n} die hidden", "{n} dice hidden"));
    let said: Vec<String> = faces.chain(hidden).collect();
    if said.is_empty() { t!("no dice").to_owned() } else { said.join(", ") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Colour;

    #[test]
    fn figures_after_a_right_to_left_name_keep_their_order() {
        assert_eq!(in_reading_order("בן עמי 1-0, سمير: 2"), "בן עמי\u{200e} 1-0, سمير\u{200e}: 2");
        assert_eq!(in_reading_order("Zoë 1-0"), "Zoë 1-0");
    }

    #[test]
    fn dice_are_read_out_without_their_empty_places() {
        let lifted = [Die::Face(2, Tone::Dull), Die::Skull(Tone::Lit), Die::Going, Die::Gone];
        assert_eq!(dice_aloud(&lifted), "2, skull counts");
        assert_eq!(
            dice_aloud(&[Die::Hidden(Colour::nth(1)), Die::Hidden(Colour::nth(1)), Die::Gone]),
            "2 dice hidden"
        );
        assert_eq!(dice_aloud(&[Die::Gone]), "no dice");
    }
}
