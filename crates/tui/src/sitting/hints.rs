//! The keys as the player is told of them. One list feeds both the key bar and the help page.

use liars_dice_rules::Move;

use super::{Overlay, Sitting, Stage};
use crate::{paint::Hint, reader, table::Table};

/// Every key at the table, for the help page. The key bar shows those that apply.
pub(super) const TABLE_KEYS: [(Hint, &str); 14] = [
    (("↑↓←→", "choose"), "step through the legal bids; or type one: 3x5, 3 5, three fives"),
    (("enter", "bid"), "make the bid shown"),
    (("l", "liar"), "then enter: call liar"),
    (("e", "exact"), "then enter: call exact, in perudo"),
    (("space", "skip"), "skip the reveal"),
    (("r", "rematch"), "after the game: play again at the same table"),
    (("tab", "chat"), "say something; page up shows all that was said"),
    (("x", "hide cup"), "hide your cup and your odds from the person beside you"),
    (("v", "verify"), "see what was checked in the last round"),
    (("b", "bids"), "list this round's bids"),
    (("i", "invite"), "show the invite, for a spectator or a player coming back"),
    (("w", "pause"), "pause: you time nobody out until you press it again"),
    (("q", "quit"), "leave, or step away and resume later"),
    (("?", "help"), "this page"),
];

impl Sitting {
    /// The keys that do something now.
    pub(super) fn hints(&self) -> Vec<Hint> {
        match (&self.overlay, &self.stage) {
            (Some(Overlay::Page(..)), _) => reader::KEYS.to_vec(),
            (Some(Overlay::Invite), _) => vec![("c", "copy"), ("esc", "back")],
            (Some(_), _) => vec![("y", "yes"), ("esc", "no")],
            _ if self.chat.is_some() => vec![("enter", "send"), ("esc", "cancel")],
            _ if !self.typed.is_empty() => vec![("enter", "confirm"), ("esc", "cancel")],
            (_, Stage::Outside(_)) => vec![("q", "give up")],
            (_, Stage::Lobby(lobby)) => lobby.hints(self.invitation.is_some()),
            (_, Stage::Table(table)) => self.table_hints(table),
        }
    }

    fn table_hints(&self, table: &Table) -> Vec<Hint> {
        let may = |mv| {
            table.prompts() && table.picker.as_ref().is_some_and(|p| p.bidding.check(mv).is_ok())
        };
        // On one's turn, the bar has room for little but the move.
        let idle = !table.prompts() && !table.is_over();
        let applies = |(key, _): &Hint| match *key {
            "↑↓←→" | "enter" => table.prompts(),
            "l" => may(Move::Liar),
            "e" => may(Move::Exact),
            "space" => table.show.is_some(),
            "r" => table.offers_rematch(),
            "tab" => table.me.is_some(),
            "x" => table.seems_in_play(),
            "v" => table.has_proof() && !table.prompts(),
            "b" => idle && table.show.is_none() && !table.awaits_return(),
            "i" => table.awaits_return() && self.invitation.is_some(),
            "w" => idle && table.seems_in_play() && table.terms().clock().is_some(),
            _ => true,
        };
        let worded = |hint| match hint {
            ("w", _) if table.awaits_return() => ("w", "start clock"),
            hint => hint,
        };
        TABLE_KEYS.into_iter().map(|(hint, _)| hint).filter(applies).map(worded).collect()
    }
}
