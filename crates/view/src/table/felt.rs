//! The heading of the table and its middle: the standing bid, and then the count.

use liars_dice_protocol::Time;
use liars_dice_rules::{Bidding, Hand, Move, Seat, words};

use super::{Die, RevealShow, TableView, Tone};
use crate::{Mood, Phrase, RoundSoFar};

/// The line above the table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heading {
    /// The rule set.
    pub rules: &'static str,
    /// "round 3", once a round is dealt.
    pub round: Option<String>,
    /// In a one-die or palifico round, a banner that says what is different.
    pub special: Option<String>,
    /// "✓ round 2 verified", once one is.
    pub verified: Option<String>,
}

/// What lies in the middle of the table, from the top.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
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
#[non_exhaustive]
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
        let Some(round) = self.shown() else { return Heading { rules, ..Heading::default() } };
        let settled = self.reveal.as_ref().is_none_or(|reveal| reveal.is_decided(now));
        let checked = self.checked.as_ref().filter(|_| settled);
        Heading {
            rules,
            round: Some(format!("round {}", round.number)),
            special: special_banner(&round.bidding),
            verified: checked.map(|(number, ..)| format!("✓ round {number} verified")),
        }
    }

    /// The middle of the table.
    pub fn felt(&self, now: Time) -> Felt {
        let caption = |text| Felt { caption: Mood::Plain.say(text), ..Felt::default() };
        let felt = match (&self.reveal, &self.round) {
            (Some(reveal), _) => self.counting(reveal, now),
            (_, Some(round)) => self.bidding(round),
            _ if self.awaits_return() => caption("Gathering the table…"),
            _ => caption("Rolling…"),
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
                let verb = if self.calls_hands() { "call" } else { "bid" };
                let note = match bidding.dice()[bidder].into() {
                    _ if self.calls_hands() => "or better, in that cup alone".to_owned(),
                    held if bidding.own_cup_only() => {
                        format!("in that cup of {} alone", words::count(held, "die"))
                    }
                    _ => format!("of {} dice · {wild}", bidding.total_dice()),
                };
                (
                    format!("{} {}", self.speech.does(bidder, verb), self.spoken(bid)),
                    self.claim(bid),
                    note,
                )
            }
            _ => {
                let note = match bidding.own_cup_only() {
                    true => "bids are on the bidder's own cup".to_owned(),
                    false => format!("dice in play · {wild}"),
                };
                let figure = Figure::InPlay(bidding.max_quantity(), Die::Hidden(bidding.turn()));
                (format!("{} the bidding", self.speech.does(bidding.turn(), "open")), figure, note)
            }
        };
        let trail = round.moves.iter().map(|&(_, mv)| mv).collect();
        let (caption, note) = (Mood::Strong.say(caption), Mood::Plain.say(note));
        Felt { caption, figure, note, trail, ..Felt::default() }
    }

    fn shout(&self, by: Seat, challenge: Move, bidder: Seat, bid: Move) -> Felt {
        Felt {
            caption: Mood::Strong.say(format!("{} {challenge}!", self.speech.does(by, "call"))),
            figure: Figure::Shout(format!("{challenge}!").to_uppercase()),
            note: Mood::Plain.say(self.said(bidder, bid)),
            ..Felt::default()
        }
    }

    fn said(&self, bidder: Seat, bid: Move) -> String {
        format!("{} said {}", self.speech.who(bidder), self.spoken(bid))
    }

    fn counting(&self, reveal: &RevealShow, now: Time) -> Felt {
        let (outcome, lifted) = (reveal.outcome, reveal.lifted(now));
        if lifted.is_empty() {
            return self.shout(outcome.challenger, outcome.challenge, outcome.bidder, outcome.bid);
        }
        let (figure, beads) = match outcome.bid {
            Move::Bid(bid) => {
                let tally = reveal.tally(now);
                let beads = "●".repeat(tally)
                    + &"○".repeat(usize::from(bid.quantity).saturating_sub(tally));
                (Figure::Count(tally, bid.quantity, self.die(bid.face, Tone::Lit)), beads)
            }
            _ if lifted.contains(&outcome.bidder) => {
                let cup =
                    reveal.cups[outcome.bidder].iter().map(|&face| Die::Face(face, Tone::Lit));
                let label = format!("the cup holds {}", words::hand(outcome.hand));
                (Figure::Hand(label, cup.collect()), String::new())
            }
            call => (self.claim(call), String::new()),
        };
        let decided = reveal.is_decided(now);
        Felt {
            caption: Mood::Strong.say(self.said(outcome.bidder, outcome.bid)),
            figure,
            note: Mood::Notable.say(if decided { words::truth(&outcome) } else { &beads }),
            price: decided.then(|| self.speech.price(&reveal.round.bidding, &outcome)),
            ..Felt::default()
        }
    }

    fn claim(&self, bid: Move) -> Figure {
        match bid {
            Move::Bid(bid) => Figure::Bid(bid.quantity, self.die(bid.face, Tone::Plain)),
            Move::Call(hand) => {
                let die = |face| if face == 0 { Die::Gone } else { Die::Face(face, Tone::Plain) };
                Figure::Hand("a hand such as".into(), example(hand).map(die).into())
            }
            _ => Figure::Blank,
        }
    }
}

fn special_banner(bidding: &Bidding) -> Option<String> {
    let (name, rule) = words::special_round(bidding.rules());
    bidding.is_special().then(|| format!("{}: nothing is wild; {rule}", name.to_uppercase()))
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
