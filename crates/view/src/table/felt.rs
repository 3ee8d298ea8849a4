//! The heading of the table and its middle: the standing bid, and then the count.

use liars_dice_language::{t, tn, tp};
use liars_dice_protocol::{RoundSoFar, Time};
use liars_dice_rules::{Bidding, Hand, Move, Outcome, RuleSet, Seat, words};

use super::{Die, RevealShow, TableView, Tone};
use crate::{Mood, Phrase};

/// The line above the table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Heading {
    /// The rule set.
    pub rules: &'static str,
    /// "round 3", once a round is dealt.
    pub round: Option<String>,
    /// In a one-die or palifico round, a banner that says what is different.
    pub special: Option<String>,
    /// Whether the last reveal has been checked. It is false again while the cups come up.
    pub is_fair: bool,
}

/// What lies in the middle of the table, from the top.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Felt {
    /// Who said what.
    pub caption: Phrase,
    /// The large picture.
    pub figure: Figure,
    /// What the picture means.
    pub note: Phrase,
    /// This round's bids so far, while the bidding goes on.
    pub trail: Vec<Move>,
    /// What a showdown costs, once the count is done.
    pub price: Option<String>,
    /// Whether it is a one-die or palifico round.
    pub special: bool,
}

/// The large picture on the felt.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Figure {
    /// There is none.
    #[default]
    Blank,
    /// Before the first bid: how many dice can be bid on, and a hidden die.
    InPlay(u8, Die),
    /// A bid: its quantity and face.
    Bid(u8, Die),
    /// Five dice that make a hand, with a label.
    Hand(String, Vec<Die>),
    /// A challenge, in capitals.
    Shout(String),
    /// The count so far, the quantity that was bid, and its face.
    Count(usize, u8, Die),
}

impl TableView {
    /// The line above the table.
    pub fn heading(&self, now: Time) -> Heading {
        let rules = self.rules().set.name();
        let Some(round) = self.shown() else {
            return Heading { rules, is_fair: self.is_fair(now), ..Heading::default() };
        };
        Heading {
            rules,
            round: Some(t!("round {round}", round = round.number)),
            special: special_banner(&round.bidding),
            is_fair: self.is_fair(now),
        }
    }

    fn is_fair(&self, now: Time) -> bool {
        let is_settled = self.reveal.as_ref().is_none_or(|reveal| reveal.is_decided(now));
        self.checked.is_some() && is_settled && self.halt.is_none()
    }

    /// The middle of the table.
    pub fn felt(&self, now: Time) -> Felt {
        let caption = |text| Felt { caption: Mood::Plain.say(text), ..Felt::default() };
        let felt = match (&self.reveal, &self.round) {
            (Some(reveal), _) => self.counting(reveal, now),
            (_, Some(round)) => self.bidding(round),
            _ if self.awaits_return() => caption(t!("Gathering the table…")),
            _ => caption(t!("Rolling…")),
        };
        Felt { special: self.shown().is_some_and(|round| round.bidding.is_special()), ..felt }
    }

    /// In `common-hand`, the hands from high to low, since nobody expects where the straights are.
    /// The standing call is notable, and those below it are quiet.
    pub fn ladder(&self) -> Vec<Phrase> {
        let standing =
            self.shown().and_then(|round| round.bidding.standing()).map(|(_, call)| call);
        let rung = |hand: Hand| {
            let mood = match Some(Move::Call(hand)).cmp(&standing) {
                std::cmp::Ordering::Equal => Mood::Notable,
                std::cmp::Ordering::Less => Mood::Quiet,
                std::cmp::Ordering::Greater => Mood::Plain,
            };
            mood.say(words::hand(Some(hand)))
        };
        Hand::ALL.into_iter().rev().filter(|_| self.calls_hands()).map(rung).collect()
    }

    fn bidding(&self, round: &RoundSoFar) -> Felt {
        let bidding = &round.bidding;
        let wild = words::wildness(self.rules(), bidding.aces_wild());
        let (caption, figure, note) = match (bidding.standing(), bidding.challenge()) {
            (Some((bidder, bid)), Some(challenge)) => {
                return self.shout(bidding.turn(), challenge, bidder, bid);
            }
            (Some((bidder, bid)), None) => {
                let note = match bidding.dice()[bidder] {
                    _ if self.calls_hands() => {
                        t!("36 columns" | "or better, in that cup alone").to_owned()
                    }
                    held if bidding.own_cup_only() => {
                        tn!(held, "in that cup of {n} die alone", "in that cup of {n} dice alone")
                    }
                    _ => t!(
                        "15 columns" | "of {total} dice · {wild}",
                        total = bidding.total_dice(),
                        wild
                    ),
                };
                let (who, said) = (self.speech.name(bidder), self.spoken(bid));
                let caption = match self.calls_hands() {
                    true => tp!(who, "You call {hand}", "{name} calls {hand}", hand = said),
                    false => tp!(who, "You bid {bid}", "{name} bids {bid}", bid = said),
                };
                (caption, self.claim(bid), note)
            }
            _ => {
                let note = match bidding.own_cup_only() {
                    true => t!("36 columns" | "bids are on the bidder's own cup").to_owned(),
                    false => t!("17 columns" | "dice in play · {wild}", wild),
                };
                let figure =
                    Figure::InPlay(bidding.max_quantity(), self.hidden_die(bidding.turn()));
                let opener = self.speech.name(bidding.turn());
                (tp!(opener, "You open the bidding", "{name} opens the bidding"), figure, note)
            }
        };
        let trail = round.moves.iter().map(|&(_, mv)| mv).collect();
        let (caption, note) = (Mood::Strong.say(caption), Mood::Plain.say(note));
        Felt { caption, figure, note, trail, ..Felt::default() }
    }

    fn shout(&self, by: Seat, challenge: Move, bidder: Seat, bid: Move) -> Felt {
        Felt {
            caption: Mood::Strong.say(self.challenge(by, challenge)),
            figure: Figure::Shout(words::shouted(challenge).to_uppercase()),
            note: Mood::Plain.say(self.said(bidder, bid)),
            ..Felt::default()
        }
    }

    fn said(&self, bidder: Seat, bid: Move) -> String {
        tp!(self.speech.name(bidder), "You said {bid}", "{name} said {bid}", bid = self.spoken(bid))
    }

    pub(crate) fn challenge(&self, by: Seat, challenge: Move) -> String {
        match challenge {
            Move::Exact => tp!(self.speech.name(by), "You call exact!", "{name} calls exact!"),
            _ => tp!(self.speech.name(by), "You call liar!", "{name} calls liar!"),
        }
    }

    fn counting(&self, reveal: &RevealShow, now: Time) -> Felt {
        let (outcome, lifted) = (reveal.outcome, reveal.lifted(now));
        if lifted.is_empty() {
            return self.shout(outcome.challenger, outcome.challenge, outcome.bidder, outcome.bid);
        }
        let (figure, beads) = match outcome.bid {
            Move::Bid(bid) => {
                let counted = reveal.counted(now);
                let beads = "●".repeat(counted)
                    + &"○".repeat(usize::from(bid.quantity).saturating_sub(counted));
                (Figure::Count(counted, bid.quantity, self.die(bid.face, Tone::Lit)), beads)
            }
            _ if lifted.contains(&outcome.bidder) => {
                let cup =
                    reveal.cups[outcome.bidder].iter().map(|&face| Die::Face(face, Tone::Lit));
                let label = t!("the cup holds {hand}", hand = words::hand(outcome.hand));
                (Figure::Hand(label, cup.collect()), String::new())
            }
            call => (self.claim(call), String::new()),
        };
        let decided = reveal.is_decided(now);
        Felt {
            caption: Mood::Strong.say(self.said(outcome.bidder, outcome.bid)),
            figure,
            note: Mood::Notable.say(if decided { self.verdict(&outcome) } else { beads }),
            price: decided.then(|| self.speech.price(&reveal.round.bidding, &outcome, false)),
            ..Felt::default()
        }
    }

    /// What the cups made of the bid, and who was right.
    fn verdict(&self, outcome: &Outcome) -> String {
        let who = match was_right(outcome) {
            Some(seat) => tp!(self.speech.name(seat), "You were right.", "{name} was right."),
            None => {
                tp!(self.speech.name(outcome.challenger), "You were wrong.", "{name} was wrong.")
            }
        };
        format!("{} {who}", words::truth(outcome))
    }

    fn claim(&self, bid: Move) -> Figure {
        match bid {
            Move::Bid(bid) => Figure::Bid(bid.quantity, self.die(bid.face, Tone::Plain)),
            Move::Call(hand) => {
                let die = |face| if face == 0 { Die::Gone } else { Die::Face(face, Tone::Plain) };
                Figure::Hand(t!("a hand such as").into(), example(hand).map(die).into())
            }
            _ => Figure::Blank,
        }
    }
}

/// A wrong exact call does not make the bid true, so then nobody was.
pub(super) fn was_right(outcome: &Outcome) -> Option<Seat> {
    (outcome.challenge == Move::Liar || outcome.loser.is_none()).then(|| outcome.winner())
}

fn special_banner(bidding: &Bidding) -> Option<String> {
    let banner = match bidding.rules().set {
        RuleSet::Perudo => {
            t!("79 columns" | "PALIFICO: nothing is wild; the opening face is locked for everyone")
        }
        _ => t!("79 columns"
            | "ONE-DIE ROUND: nothing is wild; only players with one die may change the face"),
    };
    bidding.is_special().then(|| banner.to_owned())
}

/// Dice that make `hand`; 0 for one that plays no part.
fn example(hand: Hand) -> [u8; 5] {
    match hand {
        Hand::Pair => [4, 4, 0, 0, 0],
        Hand::TwoPair => [4, 4, 2, 2, 0],
        Hand::LowStraight => [1, 2, 3, 4, 5],
        Hand::ThreeOfAKind => [4, 4, 4, 0, 0],
        Hand::FullHouse => [4, 4, 4, 2, 2],
        Hand::HighStraight => [2, 3, 4, 5, 6],
        Hand::FourOfAKind => [4, 4, 4, 4, 0],
        Hand::FiveOfAKind => [4; 5],
    }
}
