//! The table at length: every bid of the round, who is playing, and what was checked.

use liars_dice_language::t;
use liars_dice_protocol::{Body, Player, Time, dice, round::Showdown};
use liars_dice_rules::{Move, Seat};

use super::TableView;
use crate::{Contacts, Mood, Phrase};

/// One move of the round on the screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BidView {
    /// Who made it.
    pub seat: Seat,
    /// Their whole name.
    pub name: String,
    /// The move.
    pub mv: Move,
    /// "true" or "bluff", once the cups are up.
    pub truth: Phrase,
}

/// Who sits in a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerView {
    /// The seat.
    pub seat: Seat,
    /// Their whole name.
    pub name: String,
    /// The fingerprint of their key, to compare aloud.
    pub fingerprint: String,
    /// How they are reached, or "you".
    pub link: Phrase,
    /// Whether they have been met before.
    pub mark: Phrase,
}

/// What this player's own copy of the game checked in the last showdown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// The sentence that leads to the checks.
    pub introduction: String,
    /// Each check that passed.
    pub checks: Vec<String>,
    /// From each seat's commitment to its faces.
    pub rows: Vec<ProofRow>,
    /// What this shows, and what it cannot.
    pub conclusion: &'static str,
}

/// From one seat's committed rolls to its faces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProofRow {
    /// The seat.
    pub seat: Seat,
    /// Its player's whole name.
    pub name: String,
    /// The start of the commitment.
    pub commit: String,
    /// The rolls, from 1 to 6.
    pub rolled: Vec<u8>,
    /// How far the beacon turned each.
    pub turned: Vec<u8>,
    /// The faces that came of it.
    pub faces: Vec<u8>,
}

impl ProofRow {
    /// The headings of `commit`, `rolled`, `turned` and `faces`.
    pub fn headings() -> [&'static str; 4] {
        [
            t!("column" | "commit"),
            t!("column" | "rolled"),
            t!("column" | "+ turned by"),
            t!("column" | "= cup"),
        ]
    }
}

/// Why nobody could have cheated, in three steps, each with its title.
pub fn fair_play() -> [(&'static str, &'static str); 3] {
    [
        (
            t!("Sealed"),
            t!(
                "Before each round, everyone seals their dice. A seal hides them, and fits no others."
            ),
        ),
        (
            t!("Shaken by all"),
            t!("Then everyone gives every die a secret turn, so nobody can choose a face."),
        ),
        (
            t!("Checked by you"),
            t!("When the cups come up, your own device checks each against its seal."),
        ),
    ]
}

impl TableView {
    /// What to say in place of an empty list of [`bids`](Self::bids).
    pub fn no_bids() -> &'static str {
        t!("No bids yet.")
    }

    /// The moves of the round on the screen.
    pub fn bids(&self, now: Time) -> Vec<BidView> {
        let open = self.reveal.as_ref().filter(|reveal| reveal.is_decided(now));
        let Some(round) = self.shown() else { return Vec::new() };
        let mut bidding = round.opening;
        let view = |&(seat, mv): &(Seat, Move)| {
            // A bid is judged as it was made, since a later one may have ended the aces' wildness.
            bidding = bidding.play(mv).unwrap_or(bidding);
            let truth = match open.filter(|_| !mv.is_challenge()) {
                Some(open) if bidding.holds(&open.cups, seat, mv) => {
                    Mood::Good.say(t!("a bid" | "true"))
                }
                Some(_) => Mood::Bad.say(t!("a bid" | "bluff")),
                None => Phrase::default(),
            };
            BidView { seat, name: self.names[seat].clone(), mv, truth }
        };
        round.moves.iter().map(view).collect()
    }

    /// Who sits in each seat. An appointed witness comes last.
    pub fn players(&self, contacts: &Contacts) -> Vec<PlayerView> {
        let view = |(seat, player): (Seat, &Player)| PlayerView {
            seat,
            name: self.names[seat].clone(),
            fingerprint: player.key.fingerprint(),
            link: match self.link_of(seat, contacts) {
                _ if self.own_seat() == Some(seat) => Mood::Plain.say(t!("a note" | "you")),
                link if link.is_empty() => contacts.route_to(player.key),
                link => link,
            },
            mark: match self.genesis.witness_seat() == Some(seat) {
                true => Mood::Quiet.say(t!("the witness")),
                false => contacts.mark_of(player.key, &player.name),
            },
        };
        Seat::each(self.genesis.signers()).map(view).collect()
    }

    /// What was checked in the last showdown, if there has been one.
    pub fn proof(&self) -> Option<Proof> {
        let (round, showdown, _) = self.checked.as_ref()?;
        Some(Proof {
            introduction: t!("Your own copy of the game checked round {round}:", round),
            checks: vec![
                t!(
                    "All {count} messages bear their player's signature.",
                    count = showdown.messages.len()
                ),
                t!("Every roll was committed before the cut, and its reveal matched.").to_owned(),
                t!(
                    "The beacon, {beacon}, mixes a secret of each player's, and turns each die.",
                    beacon = format_args!("{:.8}", showdown.beacon)
                ),
                t!("Every bid was legal and in turn, and the table agreed on the result.")
                    .to_owned(),
            ],
            rows: Seat::all(self.seat_count())
                .filter_map(|seat| self.arithmetic(showdown, seat))
                .collect(),
            conclusion: t!(
                "Past 6, a die wraps round to 1. If your own secret was random, nobody could \
                         choose a face. No check can show that players kept their cups to themselves."
            ),
        })
    }

    fn arithmetic(&self, showdown: &Showdown, seat: Seat) -> Option<ProofRow> {
        let bodies = || showdown.messages.iter().filter(|m| m.seat == seat).map(|m| &m.body);
        let commit = bodies().find_map(|body| match body {
            Body::Commit { rolls, .. } => Some(rolls),
            _ => None,
        })?;
        let rolls = bodies().find_map(|body| match body {
            Body::Reveal { rolls, .. } => Some(rolls),
            _ => None,
        })?;
        let turn = |index| dice::offset(showdown.beacon, self.genesis.players[seat].key, index);
        let held = showdown.opening.dice()[seat];
        let dice = || (0..held).zip(rolls).map(|(index, roll)| (roll % 6, turn(index)));
        Some(ProofRow {
            seat,
            name: self.names[seat].clone(),
            commit: format!("{commit:.8}"),
            rolled: dice().map(|(roll, _)| roll + 1).collect(),
            turned: dice().map(|(_, turn)| turn).collect(),
            faces: dice().map(|(roll, turn)| (roll + turn) % 6 + 1).collect(),
        })
    }
}
